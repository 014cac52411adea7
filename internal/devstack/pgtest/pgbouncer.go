package pgtest

import (
	"os"
	"testing"

	"github.com/nightshift-agents/nightshift/internal/devstack/postgres"
)

// NeedPgBouncer skips a test under -short, or if PgBouncer is not installed. In CI the latter is a failure.
func NeedPgBouncer(t testing.TB) {
	t.Helper()
	_, err := postgres.FindPgBouncer()
	switch {
	case testing.Short():
		t.Skip("it starts PgBouncer")
	case err != nil && os.Getenv("CI") == "true":
		t.Fatal(err)
	case err != nil:
		t.Skip(err)
	}
}

// Pooled returns a database's URL through a new PgBouncer with the given settings, which ends with the test.
func Pooled(t testing.TB, databaseURL string, settings ...string) string {
	t.Helper()
	NeedPgBouncer(t)
	pooler, err := postgres.StartPgBouncer(t.Context(), t.TempDir(), databaseURL, settings...)
	if err != nil {
		t.Fatal("pgtest:", err)
	}
	t.Cleanup(pooler.Kill)
	return pooler.URL
}
