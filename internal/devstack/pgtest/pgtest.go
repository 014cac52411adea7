// Package pgtest gives each test an empty database on a real PostgreSQL that its test binary shares.
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/devstack/postgres"
)

var (
	dir       string
	server    *postgres.Server
	startOnce = sync.OnceValue(start)
	databases atomic.Int64
)

// Main is the body of a TestMain: it runs the tests, removes the server and exits.
// The server starts on the first call of URL, so tests that need none do not wait for it.
func Main(m *testing.M) {
	var err error
	if dir, err = os.MkdirTemp("", "nightshift-pgtest-"); err != nil {
		fmt.Fprintln(os.Stderr, "pgtest:", err)
		os.Exit(1)
	}
	code := m.Run()
	if server != nil {
		server.Stop()
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// URL returns the connection string of a new, empty database, which is dropped when the test ends.
func URL(t testing.TB) string {
	t.Helper()
	if err := startOnce(); err != nil {
		t.Fatal("pgtest:", err)
	}
	name := fmt.Sprintf("test_%d", databases.Add(1))
	if err := server.CreateDatabase(context.Background(), name); err != nil {
		t.Fatal("pgtest:", err)
	}
	t.Cleanup(func() {
		if err := administer("DROP DATABASE IF EXISTS " + name + " WITH (FORCE)"); err != nil {
			t.Error("pgtest:", err)
		}
	})
	return server.URL(name)
}

func start() (err error) {
	if dir == "" {
		return errors.New("add to this package: func TestMain(m *testing.M) { pgtest.Main(m) }")
	}
	if server, err = postgres.Start(context.Background(), dir); err != nil {
		return err
	}
	// The data is thrown away, so no test waits for the disk. Benchmarks of writes need postgres.Start.
	return administer("ALTER SYSTEM SET fsync = off", "SELECT pg_reload_conf()")
}

func administer(statements ...string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, server.URL("postgres"))
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	for _, statement := range statements {
		if _, err := conn.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
