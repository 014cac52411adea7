package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
)

func randomValue(random *rand.Rand, depth int) any {
	list, object := []any{}, map[string]any{}
	for range random.IntN(4) * min(depth, 1) {
		item := randomValue(random, depth-1)
		list, object[[]string{"a", "b", "", "é\n", "\"<"}[random.IntN(5)]] = append(list, item), item
	}
	return []any{object, object, object, list, list, "a", "\\,\u2028😀", 1, json.Number("-1.50E2"), nil}[random.IntN(10)]
}

func TestMeteringChangesNoVerdict(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 1))
	type M = map[string]any
	var subschema func(depth int) any
	subschema = func(depth int) any {
		if depth == 0 {
			return []any{true, false, M{"type": "object"}, M{"type": "array"}, M{"const": 1}, M{"required": []string{"a"}}, M{"$ref": "#/$defs/d"}, M{"$dynamicRef": "#node"}}[random.IntN(8)]
		}
		s := M{}
		for range 1 + random.IntN(2) {
			one, two := subschema(depth-1), subschema(random.IntN(depth))
			s[[]string{"not", "if", "then", "else", "items", "contains", "additionalProperties", "unevaluatedProperties", "unevaluatedItems", "propertyNames"}[random.IntN(10)]] = one
			if name := []string{"allOf", "anyOf", "oneOf", "prefixItems", "properties"}[random.IntN(5)]; name == "properties" {
				s[name] = M{"a": two}
			} else {
				s[name] = []any{two, subschema(0)}
			}
		}
		return s
	}
	verdicts := map[bool]int{}
	for i := range 150 {
		document := M{"properties": M{"v": subschema(2)}, "$defs": M{"d": M{"$dynamicAnchor": "node", "items": subschema(1)}}}
		if i%3 == 0 {
			document["$schema"] = "http://json-schema.org/draft-07/schema#"
		}
		source, compiler := core.JSON(document), jsonschema.NewCompiler()
		parsed, _ := jsonschema.UnmarshalJSON(bytes.NewReader(source))
		require.NoError(t, compiler.AddResource(location, parsed))
		plain, err := compiler.Compile(location)
		require.NoError(t, err)
		for range 20 {
			value := M{"v": randomValue(random, 2)}
			valid := plain.Validate(value) == nil
			require.Equal(t, valid, Validate(source, core.JSON(value)) == nil, "%s\n%s", source, core.JSON(value))
			verdicts[valid]++
		}
	}
	assert.Greater(t, min(verdicts[true], verdicts[false]), 300)
}

func faultsIn(failure *jsonschema.ValidationError) int {
	if failure == errUnlisted {
		return 0
	}
	count := 1
	for _, cause := range failure.Causes {
		count += faultsIn(cause)
	}
	return count
}

func TestAValueThatIsWrongThroughoutKeepsFewFaults(t *testing.T) {
	t.Parallel()
	text := []byte(`{"a":[` + strings.Repeat("1,", 30_000) + `1]}`)
	for _, list := range []string{`{"items":{"type":"string"}}`, `{"items":false}`, `{"contains":{"const":2}}`, `{"items":{"anyOf":[false,{"minimum":2}]}}`} {
		source := core.Object(`{"properties":{"a":` + list + `}}`)
		var failure *jsonschema.ValidationError
		require.ErrorAs(t, validate(source, text), &failure)
		assert.Less(t, faultsIn(failure), maxFaults+10, list)
		assert.ErrorContains(t, asMismatch(failure), "a.0: ", list)
		may, doubt := MayMatch(source, text)
		assert.True(t, may && doubt != "", "an unlisted fault may be of a wrong type")
	}
	assert.NoError(t, Validate(core.Object(`{"properties":{"a":{"anyOf":[{"items":{"type":"string"}},{"items":{"type":"number"}}]}}}`), text))
}

func TestJSONPastALimitIsRefused(t *testing.T) {
	t.Parallel()
	var keys []byte
	for i := range maxKeys {
		keys = fmt.Appendf(keys, `"%d":0,`, i)
	}
	assert.EqualError(t, Unambiguous(fmt.Appendf(nil, `{"a":{%s"":0}}`, keys)), "a: has more than 150,000 keys")
	assert.EqualError(t, Unambiguous([]byte(`[`+strings.Repeat("0,", maxValues)+`0]`)), "has more than 2,000,000 values")
	assert.EqualError(t, Validate(core.Object(`{}`), []byte(`{"a":[`+strings.Repeat("{},", maxObjects)+`0]}`)), "has more than 100,000 objects")
	manyMistakes := `{"properties":{"` + strings.Repeat("a", 60_000) + `":{"required":[` + strings.Repeat("null,", 10_000) + `null]}}}`
	assert.ErrorContains(t, Check("parameters", core.Object(manyMistakes)), "shorter names")
}

func FuzzSorted(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 30 {
		text, _ := json.MarshalIndent(randomValue(random, 3), "", " ")
		f.Add(bytes.ReplaceAll(text, []byte(`"a":`), []byte(`"\u007a":`)))
	}
	for _, text := range []string{``, `{"b":[{"d":1,"c":{}},[]],"a":"\ud800\/` + "\xff\x7f" + `"}`, `"a\\"`, `1e5`} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if Unambiguous(text) != nil && len(text) > 0 {
			return
		}
		value, _ := jsonschema.UnmarshalJSON(bytes.NewReader(text))
		assert.Equal(t, string(core.JSON(value)), string(Sorted(text)))
	})
}
