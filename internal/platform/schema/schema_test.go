package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const order = `{"type":"object","required":["id"],"additionalProperties":false,"properties":{
	"id":{"type":"integer","maximum":9007199254740992},"lines":{"type":"array","items":{"$ref":"#/$defs/line"}}},
	"$defs":{"line":{"type":"object","required":["sku"]}}}`

func TestCheck(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "other.json")
	require.NoError(t, os.WriteFile(file, []byte(`{"type":"object"}`), 0o600))
	for _, good := range []string{order, `{}`, `{"$schema":"http://json-schema.org/draft-07/schema#","definitions":{"a":{}},"properties":{"a":{"$ref":"#/definitions/a"}}}`} {
		assert.NoError(t, Check("parameters", core.Object(good)))
	}
	for source, want := range map[string]string{
		`{"properties":{"a":{"description":5}}}`:                 "not a usable JSON Schema",
		`{"type":"string"}`:                                      "must describe an object",
		`{"properties":{"a":{"type":"text"}}}`:                   "not a usable JSON Schema",
		`{"properties":{"a":{"required":true}}}`:                 "not a usable JSON Schema",
		`{"properties":{"a":{"pattern":"("}}}`:                   "not a usable JSON Schema",
		`{"$ref":"#/$defs/absent"}`:                              "not a usable JSON Schema",
		`{"$ref":"file://` + file + `"}`:                         "never loaded",
		`{"type":"object","type":"string"}`:                      "appears twice",
		`{"description":"` + strings.Repeat("a", MaxSize) + `"}`: "larger than 128 KiB",
	} {
		err := Check("parameters", core.Object(source))
		assert.Equal(t, core.Invalid, core.KindOf(err), core.Head(source, 80))
		assert.ErrorContains(t, err, want)
	}
}

func TestValidateNamesTheFieldAndTheReason(t *testing.T) {
	t.Parallel()
	require.NoError(t, Validate(core.Object(order), []byte(`{"id":9007199254740992,"lines":[{"sku":"a"}]}`)))
	for text, want := range map[string][2]string{
		`{"id":9007199254740993}`:              {"id", "maximum"},
		`{}`:                                   {"id", "missing property"},
		`{"id":1,"lines":[{"sku":1},{}]}`:      {"lines.1.sku", "missing property"},
		`{"id":1,"lines":[{"sku":1,"sku":2}]}`: {"lines.0.sku", "appears twice"},
		`{"id":1,"\u0069d":2}`:                 {"id", "appears twice"},
		`{"id":1e999999999}`:                   {"id", "more than 1000 digits"},
		`[]`:                                   {"", "not a JSON object"},
		`{"id":1}{"id":2}`:                     {"", "not valid JSON"},
		`{"id":` + strings.Repeat("9", 1001) + `}`: {"id", "more than 1000 digits"},
	} {
		mismatch, ok := errors.AsType[*Mismatch](Validate(core.Object(order), []byte(text)))
		require.True(t, ok, text)
		assert.Equal(t, want[0], mismatch.Field(), text)
		assert.Contains(t, mismatch.Reason, want[1])
	}
	assert.ErrorContains(t, Validate(nil, []byte(nested(101))), "nested more than 100 deep")
}

func nested(depth int) string {
	return strings.Repeat(`{"a":`, depth) + "1" + strings.Repeat("}", depth)
}

func TestASchemaWhoseAlternativesMultiplyIsStopped(t *testing.T) {
	t.Parallel()
	chain := `"d60":{}`
	for i := range 60 {
		chain += fmt.Sprintf(`,"d%d":{"allOf":[{"$ref":"#/$defs/d%[2]d"},{"$ref":"#/$defs/d%[2]d"}]}`, i, i+1)
	}
	const recursive = `"allOf":[{"properties":{"a":{"$ref":"#"}}},{"properties":{"a":{"$ref":"#"}}}]}`
	for _, source := range []string{`{"$ref":"#/$defs/d0","$defs":{` + chain + `}}`, `{` + recursive, `{"$schema":"http://json-schema.org/draft-07/schema#",` + recursive} {
		assert.ErrorContains(t, Validate(core.Object(source), []byte(nested(60))), "too many steps")
	}
	assert.NoError(t, Validate(core.Object(`{`+recursive), []byte(nested(3))), "each value gets its own steps")
	assert.NoError(t, Validate(core.Object(order), []byte(`{"id":1,"lines":[`+strings.Repeat(`{"sku":1},`, 60_000)+`{"sku":1}]}`)))
}

func TestFieldsFollowsReferencesAndBranches(t *testing.T) {
	t.Parallel()
	assert.Empty(t, Fields(nil))
	assert.Equal(t, map[string]bool{"id": true, "lines": false}, Fields(core.Object(order)))
	assert.Equal(t, map[string]bool{"parent": false, "a": true, "b": false}, Fields(core.Object(
		`{"$ref":"#/$defs/node","$defs":{"node":{"properties":{"parent":{"$ref":"#"}},"oneOf":[{"required":["a"]},{"properties":{"b":{}}}]}}}`)))
}

func TestWhateverAnEncoderWritesIsUnambiguous(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 1))
	var value func(depth int) any
	value = func(depth int) any {
		choices := []any{nil, true, random.NormFloat64() * 1e300, "{"}
		if depth > 0 {
			choices = append(choices, []any{value(depth - 1), "a", "a"}, map[string]any{"a": value(depth - 1), "A": "a"})
		}
		return choices[len(choices)-1-random.IntN(3)]
	}
	for range 200 {
		text := core.JSON(value(5))
		require.NoError(t, Validate(nil, fmt.Appendf(nil, `{"a":%s,"b":%[1]s}`, text)))
		require.ErrorContains(t, Validate(nil, fmt.Appendf(nil, `{"a":%s,"a":%[1]s}`, text)), "appears twice")
	}
}

func FuzzValidate(f *testing.F) {
	f.Add([]byte(order), []byte(`{"id":1,"lines":[{}]}`))
	f.Add([]byte(`{"$ref":"#"}`), []byte(`{"a":[1e5,{"a":null}]}`))
	f.Add([]byte(`{"properties":{"a":{"multipleOf":0.1,"enum":[1]}}}`), []byte(`{"a":1.0}`))
	f.Fuzz(func(t *testing.T, source, text []byte) {
		if err := Check("schema", source); err != nil {
			require.Equal(t, core.Invalid, core.KindOf(err))
			return
		}
		Fields(source)
		if err := Validate(source, text); err != nil {
			require.ErrorAs(t, err, new(*Mismatch))
		} else {
			require.True(t, json.Valid(text))
		}
	})
}
