package jobs

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
)

var agentWithInputs = core.Agent{Name: "desk", AgentSpec: core.AgentSpec{InputSchema: core.Object(`{"$ref":"#/$defs/inputs","$defs":{"inputs":{
	"type":"object","required":["owner"],"properties":{"owner":{"type":["string","null"]},"order_id":{"type":"integer"}}}}}`)}}

func TestInputs(t *testing.T) {
	t.Parallel()
	for body, want := range map[string]string{
		`{"query":"q","owner":"a","order_id":9007199254740993}`: `{"order_id":9007199254740993,"owner":"a"}`,
		`{"query":"q","owner":null,"order_id":null}`:            `{"owner":null}`,
		`{"query":"q"}`:                               "owner: missing property 'owner' (see the input_schema of desk)",
		`{"query":"q","owner":1}`:                     "owner: got number, want null or string (see the input_schema of desk)",
		`{"query":"q","owner":"a","orderId":1}`:       "orderId: is not a field: write order_id",
		`{"query":"q","owner":"a","Callback_URL":""}`: "Callback_URL: is not a field: write callback_url",
	} {
		var sub Submission
		require.NoError(t, json.Unmarshal([]byte(body), &sub))
		if inputs, err := CheckInputs(agentWithInputs, sub.Inputs); err != nil {
			assert.EqualError(t, err, want)
		} else {
			assert.Equal(t, want, string(inputs))
		}
	}
}

func TestDigestTellsPartsApart(t *testing.T) {
	t.Parallel()
	assert.NotEqual(t, core.Digest("ab", "c"), core.Digest("a", "bc"))
	assert.Equal(t, canonical([]byte(`{"b":1, "a":"\u0041"}`)), canonical([]byte(`{"a":"A","b":1}`)))
	assert.NotEqual(t, canonical([]byte(`9007199254740993`)), canonical([]byte(`9007199254740992`)))
}

func FuzzSubmission(f *testing.F) {
	f.Add([]byte(`{"query":"a\u0000b","owner":null,"metadata":{"n":1e400},"client_tools":[{"name":"a","parameters":{"type":"object"}}]}`))
	f.Add([]byte(`{"QUERY":"q","session_id":"0193b3a0-0000-7000-8000-000000000000"}`))
	f.Add([]byte(`null`))
	f.Fuzz(func(t *testing.T, body []byte) {
		var sub Submission
		if json.Unmarshal(body, &sub) != nil {
			return
		}
		var sent, inputs map[string]json.RawMessage
		require.NoError(t, json.Unmarshal(body, &sent))
		require.NoError(t, json.Unmarshal(core.JSON(sub.Inputs), &inputs))
		for _, name := range SubmitFields {
			assert.NotContains(t, inputs, name)
			delete(sent, name)
		}
		assert.Len(t, inputs, len(sent), "no field is dropped unseen")
		assert.True(t, json.Valid([]byte(canonical(core.JSON(sub)))))
		_, err := CheckInputs(agentWithInputs, sub.Inputs)
		_, ofTools := checkClientTools(core.KeyGrant(), sub.ClientTools, true)
		for _, err := range []error{err, ofTools} {
			assert.True(t, err == nil || core.KindOf(err) == core.Invalid, err)
		}
	})
}
