package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/tern/v2/migrate"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Migrations run while other processes serve, so they are of two kinds.
//
// An ordinary file is one transaction. It waits only briefly for each lock, because every query on the table queues behind
// it, and is tried again until it gets them all. It keeps its locks until it commits, so it must not scan or rewrite a table
// that grows: add a column with no default or a constant one, and add a constraint as NOT VALID.
//
// An index on a table that already exists goes in a file of its own, which runs outside a transaction:
//
//	---- tern: disable-tx ----
//	CREATE INDEX CONCURRENTLY IF NOT EXISTS jobs_by_agent ON jobs (project_id, agent);
//	DROP INDEX CONCURRENTLY IF EXISTS jobs_by_project;
//
// Such a file waits for its locks without a limit, and starts again from its top if it is interrupted. So it holds only
// statements that block no writes and can be repeated: those two, and ALTER TABLE ... VALIDATE CONSTRAINT.
// The invalid index that an interrupted build leaves is dropped first.
//
//go:embed migrations/*.sql
var embedded embed.FS

var migrations, _ = fs.Sub(embedded, "migrations") // fails only on a malformed name

const (
	versionTable = "nightshift_schema_version"
	minPostgres  = 150000
	// migrationLock is the advisory lock that tern takes, in this release and in earlier ones.
	migrationLock      = int64(9628173550095224)
	outsideTransaction = "---- tern: disable-tx ----"
	// migrationLockTimeout is the longest that a migration makes other queries wait for a lock that it does not have yet.
	migrationLockTimeout = "200ms"
)

var concurrentIndex = regexp.MustCompile(`(?i)INDEX\s+CONCURRENTLY\s+IF\s+NOT\s+EXISTS\s+(\w+)`)

// Migrate brings the schema up to date. Processes that call it at once take turns.
func Migrate(ctx context.Context, databaseURL string) error {
	return migrateFrom(ctx, databaseURL, migrations)
}

func migrateFrom(ctx context.Context, databaseURL string, files fs.FS) error {
	d, err := connect(ctx, databaseURL, "")
	if err != nil {
		return err
	}
	defer d.Pool.Close()
	return d.migrate(ctx, files)
}

func (d *Database) migrate(ctx context.Context, files fs.FS) error {
	conn, err := d.Dial(ctx)
	if err != nil {
		return unreachable("DATABASE_URL", err)
	}
	defer func() { _ = conn.Close(ctx) }()

	var server int
	if err := conn.QueryRow(ctx, "SELECT current_setting('server_version_num')::int").Scan(&server); err != nil {
		return err
	}
	if server < minPostgres {
		return fmt.Errorf("DATABASE_URL names PostgreSQL %d: use 15 or later", server/10000)
	}
	names, err := migrate.FindMigrations(files)
	if err != nil {
		return err
	}
	for try := 1; ; try++ {
		// A newer schema is left alone, so that an old process can restart during a rolling upgrade.
		version, err := schemaVersion(ctx, conn)
		if err != nil || version >= len(names) {
			return err
		}
		if done, err := tryMigrating(ctx, conn, files); err != nil || done {
			return err
		}
		if try%20 == 0 {
			slog.WarnContext(ctx, "a migration is waiting for a long transaction, or for another process that migrates", "migration", names[version])
		}
		if err := core.Sleep(ctx, min(time.Duration(try)*50*time.Millisecond, time.Second)); err != nil {
			return err
		}
	}
}

// schemaVersion is 0 for an empty database.
func schemaVersion(ctx context.Context, conn *pgx.Conn) (version int, err error) {
	err = conn.QueryRow(ctx, "SELECT version FROM "+versionTable).Scan(&version)
	if sqlState(err) == undefinedTable {
		return 0, nil
	}
	return version, err
}

// tryMigrating applies the missing migrations. It reports false if a lock was not free.
func tryMigrating(ctx context.Context, conn *pgx.Conn, files fs.FS) (done bool, err error) {
	// A query that waited for this lock would hold a snapshot, and the holder's index build would wait for that in turn.
	var locked bool
	if err := conn.QueryRow(ctx, "SELECT pg_try_advisory_lock($1)", migrationLock).Scan(&locked); err != nil || !locked {
		return false, err
	}
	defer func() { _, _ = conn.Exec(ctx, "SELECT pg_advisory_unlock_all()") }() // fails only if the session, and so the lock, is gone

	migrator, err := migrate.NewMigrator(ctx, conn, versionTable)
	if err != nil {
		return false, err
	}
	if err := migrator.LoadMigrations(files); err != nil {
		return false, err
	}
	version, err := schemaVersion(ctx, conn)
	for ; err == nil && version < len(migrator.Migrations); version++ {
		next := migrator.Migrations[version]
		if err = prepareMigration(ctx, conn, next.UpSQL); err == nil {
			err = migrator.MigrateTo(ctx, next.Sequence)
		}
	}
	if state := sqlState(err); state == lockNotAvailable || state == deadlockDetected {
		_, _ = conn.Exec(ctx, interruptAutovacuum) // if it fails, the next tries wait for the vacuum to end
		return false, nil
	}
	return err == nil, err
}

// prepareMigration sets the session's time limits for one migration, and drops what an interrupted run of it left.
func prepareMigration(ctx context.Context, conn *pgx.Conn, sql string) error {
	lockTimeout := migrationLockTimeout
	if strings.Contains(sql, outsideTransaction) {
		lockTimeout = "0"
	}
	if _, err := conn.Exec(ctx, "SET lock_timeout = '"+lockTimeout+"'; SET statement_timeout = 0; SET"+limitIdleTransaction); err != nil {
		return err
	}
	for _, match := range concurrentIndex.FindAllStringSubmatch(sql, -1) {
		var invalid bool
		err := conn.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_index WHERE indexrelid = to_regclass($1) AND NOT indisvalid)", match[1]).Scan(&invalid)
		if err == nil && invalid {
			_, err = conn.Exec(ctx, "DROP INDEX CONCURRENTLY "+match[1])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// interruptAutovacuum waits, in a mode that blocks no reads or writes, for the tables that are being vacuumed.
// Autovacuum gives way only to a session that has waited for deadlock_timeout, which a migration never does.
const interruptAutovacuum = `
	SET LOCAL lock_timeout = '3s';
	DO $$ DECLARE vacuumed regclass; BEGIN
		FOR vacuumed IN SELECT relation FROM pg_locks JOIN pg_class ON oid = relation
			WHERE database = ` + thisDatabase + ` AND mode = 'ShareUpdateExclusiveLock' AND granted
				AND relkind = 'r' AND relnamespace = current_schema()::regnamespace
		LOOP
			EXECUTE format('LOCK %s IN SHARE UPDATE EXCLUSIVE MODE', vacuumed);
		END LOOP;
	END $$`
