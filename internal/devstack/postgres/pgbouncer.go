package postgres

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/devstack/port"
)

// ErrNoPgBouncer means that the program is not installed.
var ErrNoPgBouncer = errors.New("pgbouncer is not installed")

// PgBouncer is a running pooler, for tests.
type PgBouncer struct {
	// URL is the database's URL through the pooler.
	URL     string
	process *child
	claim   *port.Claim
}

// FindPgBouncer returns the program's path.
func FindPgBouncer() (string, error) {
	for _, name := range []string{"pgbouncer", "/usr/sbin/pgbouncer"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", ErrNoPgBouncer
}

// StartPgBouncer runs PgBouncer in front of a database, with its defaults but for the given lines of its settings file.
// A later start in the same dir has the same address.
func StartPgBouncer(ctx context.Context, dir, databaseURL string, settings ...string) (_ *PgBouncer, err error) {
	program, err := FindPgBouncer()
	if err != nil {
		return nil, err
	}
	database, err := url.Parse(databaseURL)
	if err != nil {
		return nil, err
	}
	home := folder(dir)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	owner, err := chooseAccount(home.data())
	if err != nil {
		return nil, err
	}
	p := &PgBouncer{}
	if p.claim, err = port.Kept(home.path("port"), 0); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			p.Kill()
		}
	}()

	cmd := owner.command(program)
	defer func() {
		for _, file := range cmd.ExtraFiles {
			_ = file.Close()
		}
	}()
	pass := func(name, content string) (string, error) {
		if err := errors.Join(os.WriteFile(home.path(name), []byte(content), 0o600), owner.chownTree(home.path(name))); err != nil {
			return "", err
		}
		file, err := os.Open(home.path(name))
		if err != nil {
			return "", err
		}
		return owner.passFile(cmd, file), nil
	}
	password, _ := database.User.Password()
	users, err := pass("users", fmt.Sprintf("%q %q\n", database.User.Username(), password))
	if err != nil {
		return nil, err
	}
	config, err := pass("pgbouncer.ini", fmt.Sprintf(
		"[databases]\n* = host=%s port=%s\n[pgbouncer]\nlisten_addr = %s\nlisten_port = %d\nunix_socket_dir =\nauth_file = %s\n%s\n",
		database.Hostname(), database.Port(), port.Host, p.claim.Number, users, strings.Join(settings, "\n")))
	if err != nil {
		return nil, err
	}
	cmd.Args = append(cmd.Args, config)
	if p.process, err = startChild(cmd, home.path("pgbouncer.log")); err != nil {
		return nil, err
	}
	database.Host = p.claim.Address()
	p.URL = database.String()
	return p, awaitReady(ctx, p.process, p.URL)
}

// Kill ends the pooler and all of its connections at once.
func (p *PgBouncer) Kill() {
	if p.process != nil {
		_ = p.process.cmd.Process.Kill()
		<-p.process.done
	}
	p.claim.Release()
}
