package spec

import (
	"encoding/json"
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
)

func publishedTool() core.WebhookToolSpec {
	return core.WebhookToolSpec{ToolSpec: core.ToolSpec{Name: "a", Parameters: core.Object(`{"const":9007199254740993}`)}, URL: "u", TimeoutSeconds: 5, Idempotent: true}
}

func TestAPatchReplacesWhatItNamesAndNullResets(t *testing.T) {
	t.Parallel()
	spec, want := publishedTool(), publishedTool()
	want.URL, want.Idempotent = "v", false
	require.NoError(t, ApplyPatch(&spec, Patch(`{"url":"v","idempotent":null}`)))
	assert.Equal(t, want, spec)

	template := core.JobTemplate{RunAs: core.Grant{Subject: "u", AllowedTools: []string{}}}
	require.NoError(t, ApplyPatch(&template, Patch(`{"query":"q"}`)))
	assert.Equal(t, []string{}, template.RunAs.AllowedTools, "none must not become all")
}

func FuzzPatch(f *testing.F) {
	for _, patch := range []string{`{"url":"v"}`, `{"parameters":null}`, `{"timeout_seconds":"x"}`, `null`, `[]`, ``} {
		f.Add([]byte(patch))
	}
	f.Fuzz(func(t *testing.T, patch []byte) {
		spec := publishedTool()
		if err := ApplyPatch(&spec, patch); err != nil {
			require.Equal(t, core.Invalid, core.KindOf(err))
			require.Equal(t, publishedTool(), spec)
			return
		}
		var named, before, after map[string]json.RawMessage
		require.NoError(t, json.Unmarshal(patch, &named))
		require.NoError(t, json.Unmarshal(core.JSON(publishedTool()), &before))
		require.NoError(t, json.Unmarshal(core.JSON(spec), &after))
		// The API refuses a field that does not exist before it gets here.
		known := len(before)
		if maps.Copy(before, named); len(before) == known {
			for name := range named {
				before[name] = after[name]
			}
			assert.Equal(t, before, after)
		}
	})
}
