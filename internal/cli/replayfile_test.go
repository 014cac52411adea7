package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/cli/manifest"
	"github.com/nightshift-agents/nightshift/internal/core"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

func TestAReplaySendsAFilesGuardsAndNoSecret(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), manifest.DefaultName)
	require.NoError(t, os.WriteFile(path, []byte(`
tools: {lock: {url: private, secret: private, allow_repeats: true, pin: {id: {value: 12345678901234567890}}}}
mcp_servers:
  door: {url: private, headers: {A: private, B: {env: UNSET}}, tools: {open: {pin: {by: subject}}}}
  bank: {url: {env: UNSET}}
agents: {desk: {instructions: Help.}}`), 0o600))
	file, err := readReplayFile(ApplyOptions{File: path, Environment: manifest.Environment{Getenv: func(string) string { return "" }}})
	require.NoError(t, err)
	request, err := Session{}.requestFrom(t.Context(), file, "desk")
	require.NoError(t, err)
	rules, err := narrowed[nightshift.ToolRules](file.tools)
	require.NoError(t, err)

	assert.True(t, request.Tools[0].AllowRepeats)
	assert.Contains(t, string(request.MCPServers), `{"open":{"pin":{"by":"subject"}}}`)
	for _, sent := range []json.RawMessage{json.RawMessage(core.JSON(request)), rules} {
		assert.Contains(t, string(sent), `"pin":{"id":{"value":12345678901234567890}}`)
		assert.NotContains(t, string(sent), "private")
		assert.NotContains(t, string(sent), "null")
	}
}
