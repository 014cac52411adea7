package provider

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/nightshift-agents/nightshift/internal/core"
	_ "github.com/nightshift-agents/nightshift/internal/devstack/seeded"
	"github.com/nightshift-agents/nightshift/internal/model"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

func odd(values ...string) *rapid.Generator[string] {
	return rapid.OneOf(rapid.SampledFrom(append(values, "", " \n", "\x00", "\xff", strings.Repeat("x", 70))), rapid.String())
}

func TestEveryTranscriptIsValidOnEveryProtocol(t *testing.T) {
	t.Parallel()
	natives := []core.Message{
		mustOnce(t, serve(t, answering(opaqueChunks)), ask(gpt)).Message,
		mustOnce(t, serve(t, answering(opaqueEvents)), ask(claude)).Message,
		mustOnce(t, serve(t, answering(opaqueResponse)), ask(responder)).Message,
	}
	router, rec := play(t, scripted.Say("ok"))
	call := rapid.Custom(func(t *rapid.T) core.Call {
		return core.Call{ProviderID: odd("a", "toolu_1", "functions.f:0").Draw(t, "id"), Name: odd("f", "a.b").Draw(t, "name"),
			Arguments: odd("{}", x1, "[]", "null", `{"a":`, "{\"a\":\"\xff\"}", "{}{}").Draw(t, "arguments")}
	})
	files := rapid.SliceOfN(rapid.SampledFrom([]core.File{photo, invoice, notes}), 0, 2)
	rapid.Check(t, func(t *rapid.T) {
		req := model.Request{LoadFile: loadFile, Instructions: odd().Draw(t, "instructions"), Messages: []core.Message{{Role: core.User, Text: odd().Draw(t, "query")}}}
		for _, name := range rapid.SliceOfDistinct(odd("f"), rapid.ID).Draw(t, "tools") {
			req.Tools = append(req.Tools, core.ToolSpec{Name: name, Parameters: core.Object(rapid.SampledFrom([]string{"", "{}", `{"oneOf":[]}`, oddSchema}).Draw(t, "schema"))})
		}
		results := 0
		for _, kind := range rapid.SliceOfN(rapid.IntRange(0, 5), 0, 12).Draw(t, "kinds") {
			m := core.Message{Role: core.User, Text: odd().Draw(t, "text")}
			if kind < len(natives) {
				m = natives[kind]
				m.Calls = slices.Clone(m.Calls[:rapid.IntRange(0, 1).Draw(t, "kept")])
			} else if kind < 5 {
				m.Role, m.Calls = core.Assistant, rapid.SliceOfN(call, 0, 3).Draw(t, "calls")
			}
			if m.Role == core.User {
				m.Files = files.Draw(t, "attachments")
			}
			req.Messages = append(req.Messages, m)
			for i := range m.Calls {
				m.Calls[i].ID = core.NewCallID()
				req.Messages = append(req.Messages, core.Message{Role: core.ToolRole, CallID: m.Calls[i].ID, Text: odd().Draw(t, "result"), IsError: rapid.Bool().Draw(t, "failed"), Files: files.Draw(t, "files")})
				results++
			}
		}
		for _, req.Model = range everyModel {
			_, err := router.Complete(context.Background(), req)
			require.NoError(t, err, "%#v", err)
			got := rec.last()
			require.Len(t, slices.DeleteFunc(got.Messages, func(m core.Message) bool { return m.Role != core.ToolRole }), results)
			require.Len(t, got.Tools, len(req.Tools))
		}
	})
}

// FuzzAnswer holds that whatever a server answers is a failure with a kind, or a message that can be stored and sent back.
func FuzzAnswer(f *testing.F) {
	for _, body := range callStreams {
		f.Add(body)
	}
	f.Add(opaqueChunks)
	f.Add(opaqueEvents)
	f.Add(opaqueResponse)
	f.Add(`{"content":` + opaqueBlocks + `}`)
	f.Add(sse(delta(`"deep":`+strings.Repeat("[", 9996)+strings.Repeat("]", 9996)), finished))
	var answer atomic.Value
	fuzzed := serve(f, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, answer.Load().(string)) }))
	checking := serve(f, scripted.Script(func(context.Context, scripted.Request) scripted.Turn { return scripted.Say("ok") }))
	f.Fuzz(func(t *testing.T, body string) {
		answer.Store(body)
		for _, name := range everyModel {
			reply, err := once(t, fuzzed, ask(name))
			if err != nil {
				require.NotEmpty(t, failureOf(t, err).Kind)
				continue
			}
			require.Positive(t, reply.Usage.TotalTokens)
			mustOnce(t, checking, continued(t, ask(name), reply.Message))
		}
	})
}
