package scriptfile

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/nightshift-agents/nightshift/internal/core"
	_ "github.com/nightshift-agents/nightshift/internal/devstack/seeded"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

const script = `
- when: cancel (A-\d+)
  replies:
    - say: One moment.
      calls:
        - tool: cancel_order
          arguments: {order_id: "${1}", id: 123456789012345678901234567890, day: 2027-01-02, zip: 01234, gift: True, note: ~}
        - tool: ping
    - say: "Done: ${result}. That is $5, ${2}."
      word_delay: 20ms
- when: ^triage
  replies:
    - say: not JSON
    - say: {urgent: true}
- when: ^echo (.*)
  replies:
    - calls: [{tool: echo, arguments: {text: "${1}"}}]
- when: fail
  replies: [{error: out of order}]
`

func write(t *testing.T, content string) string {
	file := filepath.Join(t.TempDir(), "script.yaml")
	require.NoError(t, os.WriteFile(file, []byte(content), 0o600))
	return file
}

func user(query string) core.Message {
	return core.Message{Role: core.User, Text: query + "\n\n[Time: Saturday, 2027-01-02 03:00 +00:00, UTC]"}
}

// requestOf sends messages over the wire, as a worker does.
func requestOf(t require.TestingT, messages ...core.Message) scripted.Request {
	var wire []map[string]any
	for i, m := range messages {
		wire = append(wire, map[string]any{"role": m.Role, "content": cmp.Or(m.Text, "a reply")})
		if m.Role == core.ToolRole {
			wire[i]["tool_call_id"] = fmt.Sprint("call_", i)
			wire[i-1]["tool_calls"] = []any{map[string]any{"id": wire[i]["tool_call_id"], "type": "function", "function": map[string]any{"name": "a", "arguments": "{}"}}}
		}
	}
	req, err := scripted.Parse(scripted.OpenAI, string(core.JSON(map[string]any{"model": "m", "stream": true, "messages": wire})))
	require.NoError(t, err)
	return req
}

func TestAScriptIsPlayedByHowFarTheRequestHasCome(t *testing.T) {
	t.Parallel()
	file := write(t, script)
	ask := func(messages ...core.Message) scripted.Turn {
		return Script(file)(t.Context(), requestOf(t, messages...))
	}
	replied, result := core.Message{Role: core.Assistant}, core.Message{Role: core.ToolRole, Text: "cancelled ${1}"}

	assert.Equal(t, scripted.Turn{Chunks: []string{"One ", "moment."}, Calls: []scripted.Call{
		{Name: "cancel_order", Arguments: `{"day":"2027-01-02","gift":true,"id":123456789012345678901234567890,"note":null,"order_id":"A-7","zip":"01234"}`},
		{Name: "ping", Arguments: "{}"},
	}}, ask(user("triage"), replied, user("Please CANCEL A-7.")))

	second := ask(user("cancel A-7"), replied, result)
	assert.Equal(t, "Done: cancelled ${1}. That is $5, ${2}.", strings.Join(second.Chunks, ""))
	assert.Equal(t, 20*time.Millisecond, second.ChunkDelay)

	assert.Equal(t, `{"urgent":true}`, ask(user("triage this"), replied, core.Message{Role: core.User, Text: "That was not JSON."}).Text)
	assert.Equal(t, "out of order", ask(user("fail")).Error)
	assert.Contains(t, ask(user("cancel A-7"), replied, result, replied, result).Error, "line 2: the model is asked for reply 3")
	assert.Contains(t, ask(user("hello")).Error, `no rule matches "hello"`)

	require.NoError(t, os.WriteFile(file, []byte(`[{"replies": [{"say": "${0}!"}]}]`), 0o600))
	assert.Equal(t, []string{"hello!"}, ask(user("hello")).Chunks)
}

func TestAnyTextReachesTheArgumentsAsText(t *testing.T) {
	t.Parallel()
	play := Script(write(t, script))
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		turn := play(t.Context(), requestOf(t, user("echo "+text)))
		require.Equal(t, text, gjson.Get(turn.Calls[0].Arguments, "text").Str)
	})
}

func TestAMistakeNamesItsLine(t *testing.T) {
	t.Parallel()
	for content, want := range map[string]string{
		"":                                         "write a list of rules",
		"rules: []":                                "write a list of rules",
		"- hello":                                  "line 1: a rule has the fields when, replies",
		"- when: a":                                "line 1: a rule needs a list of replies",
		"- when: (\n  replies: [{say: a}]":         "line 1: when: error parsing regexp: missing closing ): `(`",
		"- when: [a]\n  replies: [{say: a}]":       "line 1: when must be a regular expression",
		"- replies:\n  - text: a":                  `line 2: "text" is not a field: a reply has the fields say,`,
		"- replies:\n  - delay: 1s":                "line 2: a reply needs say",
		"- replies:\n  - {say: a, error: b}":       "line 2: a reply needs say",
		"- replies:\n  - {say: a, delay: 1}":       "line 2: ",
		"- replies:\n  - calls: [{arguments: {}}]": "line 2: a call needs a tool",
		"- replies:\n  - calls: [{tool: a, arguments: 1}]": "line 2: arguments must be a mapping",
		"- replies:\n  - say: &a [*a]":                     "line 2: anchor 'a' value contains itself",
		"- replies:\n  - say: a: b":                        "line 2: ",
	} {
		assert.ErrorContains(t, Check(write(t, content)), "script.yaml: "+want, content)
	}
	assert.ErrorIs(t, Check("no-such-file"), os.ErrNotExist)
}
