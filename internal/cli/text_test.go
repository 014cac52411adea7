package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	_ "github.com/nightshift-agents/nightshift/internal/devstack/seeded"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

func TestTextSpellsOutWhatATerminalWouldObey(t *testing.T) {
	t.Parallel()
	assert.Equal(t, `\u001b[2J\u009b\u202e\u007f`+"\uFFFD é 👩‍💻\n\tend", Text("\x1b[2J\u009b\u202e\x7f\x9b é 👩‍💻\r\n\tend"))
}

func TestNoTextBreaksARowOrChangesInJSON(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.OneOf(rapid.Rune(), rapid.SampledFrom([]rune("\n\r\t\f\v\\\x1b\u0085\u202e")))).Draw(t, "text")
		assert.Equal(t, 2, strings.Count(table([][]string{{text, "a"}, {"b", text}}), "\n"))

		var out strings.Builder
		require.NoError(t, Output{Out: &out, JSON: true}.show(text, ""))
		assert.False(t, strings.ContainsFunc(out.String(), isTerminalControl))
		var back string
		require.NoError(t, json.Unmarshal([]byte(out.String()), &back))
		assert.Equal(t, text, back)
	})
}

func TestAWatchedAnswerIsShownWholeAndOnce(t *testing.T) {
	t.Parallel()
	for shown, deltas := range map[string][]nightshift.TextDelta{
		"Hello\n":      {{Text: "Hel"}, {Text: "lo"}},
		"Bye\nHello\n": {{Text: "Bye"}, {Reset: true}, {Text: "Hello"}},
		"lo\nHello\n":  {{Text: "lo"}},
	} {
		var out strings.Builder
		f := follower{Output: Output{Out: &out, Err: &strings.Builder{}, Live: true}}
		for _, delta := range deltas {
			f.showEvent(nightshift.Event{Delta: &delta})
		}
		f.showEvent(nightshift.Event{Type: nightshift.EventJobFinished})
		require.NoError(t, f.finish(nightshift.Job{Result: []byte(`{"text":"Hello"}`)}))
		assert.Equal(t, shown, out.String())
	}
}
