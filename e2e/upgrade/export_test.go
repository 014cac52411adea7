package upgrade

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/sjson"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/seal"
)

// addTwins stores two copies of a table's first row under one name, as release 0.1.0 allowed, and returns their ids.
func addTwins(t *testing.T, f fixture, p harness.Project, table string) (ids []string) {
	keys, err := seal.Parse(f.EncryptionKey)
	require.NoError(t, err)
	conn := connect(t, p.Stack.Env["DATABASE_URL"])
	var sealed []byte
	require.NoError(t, conn.QueryRow(t.Context(), "SELECT data FROM "+table+" ORDER BY id").Scan(&sealed))
	for range 2 {
		id := core.NewID()
		document, err := keys.Open(sealed)
		require.NoError(t, err)
		for field, value := range map[string]string{"document.id": id.String(), "document.name": "twin"} {
			document, err = sjson.SetBytes(document, field, value)
			require.NoError(t, err)
		}
		_, err = conn.Exec(t.Context(), "INSERT INTO "+table+" (id, project_id, name, subject, data) VALUES ($1, $2, $3, 'user-1', $4)", id, p.ID, id.String(), keys.Seal(document))
		require.NoError(t, err)
		ids = append(ids, id.String())
	}
	return ids
}

// assertDefinitionsExport checks that stored schedules and triggers open and export, whether they have no name or share one.
func assertDefinitionsExport(t *testing.T, f fixture, p harness.Project) {
	twins := map[string][]string{"schedules": addTwins(t, f, p, "schedules"), "triggers": addTwins(t, f, p, "triggers")}
	nightshift := func(stdin []byte, args ...string) []byte {
		command, err := harness.Command(map[string]string{"NIGHTSHIFT_URL": p.URL, "NIGHTSHIFT_API_KEY": p.Key}, args...)
		require.NoError(t, err)
		command.Stdin = bytes.NewReader(stdin)
		output, err := command.CombinedOutput()
		require.NoError(t, err, "%s", output)
		return output
	}
	file := nightshift(nil, "export")
	assert.Contains(t, string(file), f.ScheduleID)
	for _, secret := range []string{triggerSecret, callbackSecret, mcpCredential, f.Secrets["charge"], f.Secrets["events"], "/hooks/"} {
		assert.NotContains(t, string(file), secret)
	}
	definitions := 16
	if f.hasEveryWait() {
		definitions += definitionsForWaits
	}
	assert.Regexp(t, fmt.Sprintf(`(?m)^No changes: %d unchanged\.\n\z`, definitions), string(nightshift(file, "apply", "-f", "-", "--prune")))

	for kind, ids := range twins {
		route := p.Base + "/" + kind + "/"
		assert.Contains(t, string(file), ids[0])
		assert.Contains(t, p.Do("DELETE", route+"twin", nil).Want(409).Text("detail"), ids[1])
		stored := p.Get(route + ids[0]).Want(200)
		assert.Equal(t, stored.Raw, p.Do("PUT", route+ids[0], stored.Raw).Want(200).Raw)
		p.Do("PATCH", route+ids[0], M{"query": "It keeps its name."}).Want(200)
		p.Do("PATCH", route+ids[0], M{"name": "first"}).Want(200)
		assert.Equal(t, ids[1], p.Get(route+"twin").Want(200).Text("id"))
	}
}
