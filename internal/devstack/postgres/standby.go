package postgres

import (
	"context"
	"fmt"
	"os"
	"os/exec"
)

// StartStandby copies the server into dir, and returns the copy once it is read-only and streams the server's changes.
func (s *Server) StartStandby(ctx context.Context, dir string) (*Server, error) {
	to := folder(dir)
	backup := exec.CommandContext(ctx, s.programs.path("pg_basebackup"),
		"--dbname", s.URL("postgres"), "--pgdata", to.data(), "--write-recovery-conf", "--checkpoint=fast", "--no-sync")
	if output, err := backup.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("pg_basebackup: %w: %s", err, output)
	}
	if err := os.WriteFile(to.path("password"), []byte(s.password), 0o600); err != nil {
		return nil, err
	}
	standby, err := Start(ctx, dir)
	if err != nil {
		return nil, err
	}
	err = execute(ctx, s.URL("postgres"), `
		SET statement_timeout = '1min';
		DO $$ BEGIN
			WHILE NOT EXISTS (SELECT FROM pg_stat_replication WHERE state = 'streaming' AND application_name <> 'pg_basebackup') LOOP
				PERFORM pg_sleep(0.01), pg_stat_clear_snapshot();
			END LOOP;
		END $$`)
	if err != nil {
		standby.Stop()
		return nil, fmt.Errorf("the standby does not stream: %w", err)
	}
	return standby, nil
}

// Promote makes a standby a primary, on a new timeline.
func (s *Server) Promote(ctx context.Context) error {
	return execute(ctx, s.URL("postgres"), "SELECT pg_promote()")
}
