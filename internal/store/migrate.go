package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/tern/v2/migrate"
)

//go:embed migrations/*.sql
var embedded embed.FS

var migrations, _ = fs.Sub(embedded, "migrations") // fails only on a malformed name

const (
	versionTable = "nightshift_schema_version"
	minPostgres  = 150000
)

// Migrate brings the schema up to date. Processes that call it at once take turns on an advisory lock.
func Migrate(ctx context.Context, databaseURL string) error {
	config, err := poolConfig(databaseURL)
	if err != nil {
		return err
	}
	conn, err := pgx.ConnectConfig(ctx, config.ConnConfig)
	if err != nil {
		return unreachable(err)
	}
	defer func() { _ = conn.Close(ctx) }()

	var server int
	if err := conn.QueryRow(ctx, "SELECT current_setting('server_version_num')::int").Scan(&server); err != nil {
		return err
	}
	if server < minPostgres {
		return fmt.Errorf("DATABASE_URL names PostgreSQL %d: use 15 or later", server/10000)
	}
	migrator, err := migrate.NewMigrator(ctx, conn, versionTable)
	if err != nil {
		return err
	}
	if err := migrator.LoadMigrations(migrations); err != nil {
		return err
	}
	// A newer schema is left alone, so that an old process can restart during a rolling upgrade.
	if version, err := migrator.GetCurrentVersion(ctx); err != nil || int(version) >= len(migrator.Migrations) {
		return err
	}
	return migrator.Migrate(ctx)
}
