// Package upgrade tests that today's binary opens what a release stored, and finishes the work that it left.
//
// Each folder in testdata is a fixture: the three databases of a `nightshift dev` that was killed with work in every state.
// To record one, build the release and run:
//
//	NIGHTSHIFT_TEST_BINARY=/path/to/the/release go test ./e2e/upgrade -run TestRecord -record NAME
package upgrade

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/devstack/postgres"
)

type M = harness.M

// fixture is what a test needs to know besides the databases. Its keys and secrets were made for it, and open nothing else.
type fixture struct {
	EncryptionKey, APIKey string
	// Secrets has each tool's secret under its name, and the project's under "events".
	Secrets map[string]string
	// Jobs has the id of each job under its name.
	Jobs                    map[string]string
	ScheduleID, TriggerPath string
	// MinutelyID is a schedule that is due.
	MinutelyID string
	// Reads has the release's answer to a GET of each route.
	Reads map[string]json.RawMessage
	// Received is every request that the release had sent to the peers.
	Received []request
}

var databases = []string{"nightshift", "temporal", "temporal_visibility"}

// settings are the same for the release and for today's binary.
var settings = map[string]string{
	"OPENAI_BASE_URL": peersURL + "/v1", "NIGHTSHIFT_PUBLIC_URL": "https://nightshift.example",
}

// startPostgres runs the PostgreSQL of a stack's folder without the rest of the stack.
func startPostgres(t *testing.T, stackDir string) *postgres.Server {
	server, err := postgres.Start(t.Context(), filepath.Join(stackDir, "data", "postgres"))
	require.NoError(t, err)
	t.Cleanup(server.Stop)
	return server
}

// psqlCommand matches the lines of a dump that only psql understands.
var psqlCommand = regexp.MustCompile(`(?m)^\\(un)?restrict .*$`)

// save writes the fixture and its databases to a folder. The dumps are plain SQL, so loading them needs no pg_restore.
func (f fixture) save(t *testing.T, folder string, server *postgres.Server) {
	require.NoError(t, os.MkdirAll(folder, 0o755))
	for _, name := range databases {
		dump, err := exec.Command("pg_dump", "--no-owner", "--no-privileges", "--rows-per-insert=100", server.URL(name)).Output()
		require.NoError(t, err)
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		_, err = packer.Write(psqlCommand.ReplaceAll(dump, nil))
		require.NoError(t, err)
		require.NoError(t, packer.Close())
		require.NoError(t, os.WriteFile(filepath.Join(folder, name+".sql.gz"), packed.Bytes(), 0o644))
	}
	content, err := json.Marshal(f)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(folder, "fixture.json"), append(content, '\n'), 0o644))
}

// load makes a stack's folder from a fixture's.
func load(t *testing.T, folder string) (f fixture, stackDir string) {
	content, err := os.ReadFile(filepath.Join(folder, "fixture.json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(content, &f))

	stackDir = t.TempDir()
	server := startPostgres(t, stackDir)
	defer server.Stop()
	for _, name := range databases {
		packed, err := os.ReadFile(filepath.Join(folder, name+".sql.gz"))
		require.NoError(t, err)
		unpacker, err := gzip.NewReader(bytes.NewReader(packed))
		require.NoError(t, err)
		dump, err := io.ReadAll(unpacker)
		require.NoError(t, err)
		require.NoError(t, server.CreateDatabase(t.Context(), name))
		_, err = connect(t, server.URL(name)).Exec(t.Context(), string(dump))
		require.NoError(t, err)
	}
	db := connect(t, server.URL("nightshift"))
	f.postponeDeadlines(t, db)
	if f.hasEveryWait() {
		// An upgrade finds the database that the release used, and not a copy, which would count as restored.
		execute(t, db, `UPDATE continuity SET written_by = pg_current_xact_id()::xid, timeline = NULL,
			database_oid = (SELECT oid FROM pg_database WHERE datname = current_database())`)
	}
	for name, secret := range map[string]string{"encryption.key": f.EncryptionKey, "api.key": f.APIKey} {
		require.NoError(t, os.WriteFile(filepath.Join(stackDir, "data", name), []byte(secret), 0o600))
	}
	return f, stackDir
}

func connect(t testing.TB, databaseURL string) *pgx.Conn {
	conn, err := pgx.Connect(t.Context(), databaseURL)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

func execute(t *testing.T, db *pgx.Conn, sql string, args ...any) {
	_, err := db.Exec(t.Context(), sql, args...)
	require.NoError(t, err)
}

// devProject is the project that a stack makes for itself.
func devProject(t *testing.T, stack *harness.Stack) harness.Project {
	return stack.Owner(t, stack.ProjectID, stack.APIKey)
}
