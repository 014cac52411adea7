package openai

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model"
	"github.com/nightshift-agents/nightshift/internal/model/wire"
)

func encode(official bool, req model.Request) gjson.Result {
	var b wire.Buffer
	(&protocol{official: official}).Encode(&b, req, 0)
	return gjson.ParseBytes(b)
}

func TestOnlyOpenAIGetsAFormatWithTools(t *testing.T) {
	t.Parallel()
	req := model.Request{OutputSchema: core.Object(`{"type":"object"}`), MaxOutputTokens: 9}
	assert.True(t, encode(false, req).Get("response_format").Exists())
	req.Tools = []core.ToolSpec{{Name: "f"}}
	assert.False(t, encode(false, req).Get("response_format").Exists())
	assert.True(t, encode(true, req).Get("response_format").Exists())
	assert.EqualValues(t, 9, encode(true, req).Get("max_completion_tokens").Int())
}

func TestStrictOnlyWhereTheSchemaAllows(t *testing.T) {
	t.Parallel()
	closed := func(property string) string {
		return `{"type":"object","additionalProperties":false,"required":["a"],"properties":{"a":` + property + `}}`
	}
	for schema, want := range map[string]bool{
		closed(`{"type":"array","items":` + closed(`{"type":"string"}`) + `}`): true,
		closed(`{"type":"array","items":{"type":"object"}}`):                   false,
		closed(`{}`): false,
		`{"type":"object","additionalProperties":false,"properties":{"a":{"type":"string"}}}`: false,
	} {
		format := encode(true, model.Request{OutputSchema: core.Object(schema)}).Get("response_format.json_schema")
		assert.Equal(t, want, format.Get("strict").Bool(), schema)
		assert.Equal(t, schema, format.Get("schema").Raw)
	}
}
