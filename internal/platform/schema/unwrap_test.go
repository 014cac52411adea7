package schema

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/nightshift-agents/nightshift/internal/core"
)

func TestJSONInAStringIsUnwrappedOnlyWhereNoStringFits(t *testing.T) {
	t.Parallel()
	source := core.Object(`{"type":"object","$defs":{"ids":{"type":"array","items":{"type":"integer"}}},"properties":{
		"ids":{"$ref":"#/$defs/ids"}, "note":{"type":"string"}, "any":{}, "on":{"type":"boolean"},
		"a.b":{"anyOf":[{"type":"object"},{"type":"null"}]},
		"either":{"anyOf":[{"type":"string","maxLength":2},{"type":"array"}]}}}`)
	for text, want := range map[string]string{
		`{ "note": "[1]", "any": "{}" }`:            `{ "note": "[1]", "any": "{}" }`,
		`{"note":"[1]","ids":"[9007199254740993]"}`: `{"note":"[1]","ids":[9007199254740993]}`,
		`{"ids":[1,"2"],"on":"true"}`:               `{"ids":[1,2],"on":true}`,
		`{"a.b":"{\"z\":1.10,\"a\":2}"}`:            `{"a.b":{"z":1.10,"a":2}}`,
		`"{\"ids\":\"[1]\"}"`:                       `{"ids":[1]}`,
		`{"either":"[1,2]"}`:                        "",
		`{"ids":"[1"}`:                              "",
		`{"ids":"[1],\"on\":true"}`:                 "",
		`{"ids":"{}"}`:                              "",
		`{"ids":["007"]}`:                           "",
		`{"a.b":"{\"a\":1,\"a\":2}"}`:               "",
		`"hello"`:                                   "",
		`[1]`:                                       "",
	} {
		got, err := Unwrap(source, []byte(text))
		if want == "" {
			want = text
			assert.IsType(t, &Mismatch{}, err, text)
		} else {
			assert.NoError(t, err, text)
		}
		assert.Equal(t, want, string(got))
	}
}

func TestEqualValuesHaveOneCanonicalText(t *testing.T) {
	t.Parallel()
	seen := map[string]bool{}
	for _, equal := range [][]string{
		{`0`, `-0`, `0.00`, `0e9`}, {`100`, `1e2`, `1E+2`, `100.0`, `0.1e3`}, {`-0.05`, `-5e-2`}, {`0.05`}, {`"100"`}, {`1e99999999`},
		{`{"a":[1.0],"b":"é"}`, ` {"b":"\u00e9","a":[1]}`}, {`[1,2]`}, {`[2,1]`}, {`{"a":`},
	} {
		want := string(Canonical([]byte(equal[0])))
		assert.False(t, seen[want], equal[0])
		seen[want] = true
		for _, text := range equal {
			assert.Equal(t, want, string(Canonical([]byte(text))), text)
		}
	}
}
