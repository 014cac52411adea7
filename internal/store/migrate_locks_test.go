package store

import (
	"io/fs"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/tern/v2/migrate"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/devstack/pgtest"
)

// upgrade is a database with a table of notes, and one migration that has not run yet.
type upgrade struct {
	*testing.T
	url   string
	files fstest.MapFS
}

func newUpgrade(t *testing.T, next string) upgrade {
	u := upgrade{t, pgtest.URL(t), fstest.MapFS{"001_notes.sql": {Data: []byte("CREATE TABLE notes (id int)")}}}
	require.NoError(t, migrateFrom(t.Context(), u.url, u.files))
	u.files["002_next.sql"] = &fstest.MapFile{Data: []byte(next)}
	return u
}

func (u upgrade) start() <-chan error {
	done := make(chan error, 1)
	go func() { done <- migrateFrom(u.Context(), u.url, u.files) }()
	return done
}

// session runs sql on a new connection, and leaves that open.
func (u upgrade) session(sql string) *pgx.Conn {
	conn, err := pgx.Connect(u.Context(), u.url)
	require.NoError(u, err)
	u.Cleanup(func() { _ = conn.Close(u.Context()) })
	_, err = conn.Exec(u.Context(), sql)
	require.NoError(u, err)
	return conn
}

func (u upgrade) await(condition string) {
	conn := u.session("")
	require.Eventually(u, func() (holds bool) {
		return conn.QueryRow(u.Context(), "SELECT "+condition).Scan(&holds) == nil && holds
	}, time.Minute, 10*time.Millisecond, condition)
}

const (
	sessionsHere = " FROM pg_stat_activity WHERE datname = current_database()"
	lockWaiters  = sessionsHere + " AND wait_event_type = 'Lock'"
	indexNotes   = outsideTransaction + "\nCREATE INDEX CONCURRENTLY IF NOT EXISTS notes_by_id ON notes (id);"
	notesIndexed = "(SELECT indisvalid FROM pg_index WHERE indexrelid = to_regclass('notes_by_id'))"
)

func TestWritesGoOnWhileAMigrationWaitsForALongTransaction(t *testing.T) {
	t.Parallel()
	for sql, applied := range map[string]string{"ALTER TABLE notes ADD body text": "count(body) = 0 FROM notes", indexNotes: notesIndexed} {
		u := newUpgrade(t, sql)
		long := u.session("BEGIN; INSERT INTO notes VALUES (1)")
		first := u.start()
		u.await("EXISTS (SELECT" + lockWaiters + ")")
		second := u.start()
		u.session("SET statement_timeout = '1min'; INSERT INTO notes VALUES (2)")
		require.Empty(t, first)
		require.Empty(t, second)

		require.NoError(t, long.Close(t.Context()))
		require.NoError(t, <-first)
		require.NoError(t, <-second)
		u.await(applied)
	}
}

func TestAnInterruptedIndexIsBuiltAgain(t *testing.T) {
	t.Parallel()
	u := newUpgrade(t, indexNotes)
	long := u.session("BEGIN; INSERT INTO notes VALUES (1)")
	interrupted := u.start()
	u.await("EXISTS (SELECT" + lockWaiters + ")")
	u.session("SELECT pg_terminate_backend(pid)" + lockWaiters)
	require.Error(t, <-interrupted)
	u.await("NOT " + notesIndexed)

	require.NoError(t, long.Close(t.Context()))
	require.NoError(t, <-u.start())
	u.await(notesIndexed)
}

func TestAFailedMigrationIsReportedByName(t *testing.T) {
	t.Parallel()
	require.ErrorContains(t, <-newUpgrade(t, "ALTER TABLE absent ADD body text").start(), "002_next.sql")
}

func TestNewMigrationsBuildIndexesWithoutBlockingWrites(t *testing.T) {
	t.Parallel()
	const released = 21
	comment := regexp.MustCompile(`--.*`)
	index := regexp.MustCompile(`(?is)CREATE\s+(?:UNIQUE\s+)?INDEX\b.*?\bON\s+(\w+)`)
	names, err := migrate.FindMigrations(migrations)
	require.NoError(t, err)
	for _, name := range names[released:] {
		file, err := fs.ReadFile(migrations, name)
		require.NoError(t, err)
		sql := comment.ReplaceAllString(string(file), "")
		if !strings.Contains(string(file), outsideTransaction) {
			for _, match := range index.FindAllStringSubmatch(sql, -1) {
				assert.Regexp(t, `CREATE (UNLOGGED )?TABLE `+match[1]+`\b`, sql, "%s blocks writes to %s: see migrate.go", name, match[1])
			}
			continue
		}
		for statement := range strings.SplitSeq(strings.TrimRight(sql, "; \n"), ";") {
			assert.Regexp(t, `INDEX CONCURRENTLY IF (NOT )?EXISTS|VALIDATE CONSTRAINT`, statement, "%s: see migrate.go", name)
		}
	}
}
