package anthropic

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model"
	"github.com/nightshift-agents/nightshift/internal/model/wire"
)

const (
	defaultMaxTokens = 8192
	cacheMark        = `,"cache_control":{"type":"ephemeral"}`
)

func (*protocol) Encode(b *wire.Buffer, req model.Request, quirks wire.Quirks) {
	b.Raw(`{"model":`).Str(strings.TrimPrefix(req.Model, Prefix)).
		Raw(`,"stream":true,"max_tokens":`).Int(cmp.Or(req.MaxOutputTokens, defaultMaxTokens))
	if schema := outputSchema(req.OutputSchema); schema != nil && quirks&wire.NoFormat == 0 {
		b.Raw(`,"output_config":{"format":{"type":"json_schema","schema":`).Bytes(schema).Raw("}}")
	}
	encodeTools(b, req)
	if !wire.Blank(req.Instructions) {
		openText(b.Raw(`,"system":[`), req.Instructions).Raw(cacheMark + "}]")
	}
	b.Raw(`,"messages":[`)
	encodeMessages(b, req, quirks)
	b.Raw("]}")
}

// encodeTools declares and forbids a tool if none is offered but the history has calls, which needs one.
func encodeTools(b *wire.Buffer, req model.Request) {
	tools := req.Tools
	if len(tools) == 0 {
		i := slices.IndexFunc(req.Messages, func(m core.Message) bool { return len(m.Calls) > 0 })
		if i < 0 {
			return
		}
		tools = []core.ToolSpec{{Name: req.Messages[i].Calls[0].Name, Description: "No longer available."}}
		b.Raw(`,"tool_choice":{"type":"none"}`)
	}
	b.Raw(`,"tools":[`)
	for _, tool := range tools {
		b.Next().Raw(`{"name":`).Str(wire.ToolName(tool.Name)).Raw(`,"description":`).Str(tool.Description).
			Raw(`,"input_schema":`).Parameters(tool.Parameters).Raw("}")
	}
	b.Raw("]")
}

// encodeMessages joins neighbours from the same side, since a reply's results must all be in the next message.
// It marks two ends for the cache: this request's, and the last one's, which a step with many calls
// would put beyond the provider's look-back.
func encodeMessages(b *wire.Buffer, req model.Request, quirks wire.Quirks) {
	messages := req.Messages
	if n := len(messages); n == 0 || messages[n-1].Role == core.Assistant {
		messages = append(slices.Clip(messages), core.Message{Role: core.User, Text: "Continue."})
	}
	lastEnd := len(messages) - 1
	for lastEnd >= 0 && messages[lastEnd].Role != core.Assistant {
		lastEnd--
	}
	lastEnd--

	var ids wire.CallIDs
	for i, m := range messages {
		if i == 0 || side(m) != side(messages[i-1]) {
			b.Next().Raw(`{"role":"`).Raw(side(m)).Raw(`","content":[`)
		}
		if m.Role == core.Assistant {
			chosen := ids.Choose(m.Calls, false)
			if !encodeNative(b, m, wire.NativeOf(m, req, quirks), chosen) {
				encodeAssistant(b, m, chosen)
			}
		} else {
			openUserBlock(b.Next(), m, &ids)
			if i == lastEnd || i == len(messages)-1 {
				b.Raw(cacheMark)
			}
			b.Raw("}")
		}
		if i == len(messages)-1 || side(m) != side(messages[i+1]) {
			b.Raw("]}")
		}
	}
}

func side(m core.Message) string {
	if m.Role == core.Assistant {
		return "assistant"
	}
	return "user"
}

func openUserBlock(b *wire.Buffer, m core.Message, ids *wire.CallIDs) {
	if m.Role == core.User {
		openText(b, m.Text)
		return
	}
	b.Raw(`{"type":"tool_result","tool_use_id":`).Str(ids.Of(m))
	openText(b.Raw(`,"content":[`), m.Text).Raw("}]")
	if m.IsError {
		b.Raw(`,"is_error":true`)
	}
}

func encodeAssistant(b *wire.Buffer, m core.Message, ids []string) {
	if len(m.Calls) == 0 || !wire.Blank(m.Text) {
		openText(b.Next(), m.Text).Raw("}")
	}
	for i, call := range m.Calls {
		openCall(b.Next(), ids[i], call).Raw("}")
	}
}

// encodeNative appends the blocks as they came. It appends nothing unless they hold the message's calls.
func encodeNative(b *wire.Buffer, m core.Message, native []byte, ids []string) bool {
	start, calls := len(*b), 0
	for _, block := range gjson.ParseBytes(native).ForEach {
		raw := block.Raw
		if block.Get("type").Str == "tool_use" {
			if calls < len(ids) && ids[calls] != m.Calls[calls].ProviderID {
				raw, _ = sjson.Set(raw, "id", ids[calls]) // fails only for a bad path
			}
			calls++
		}
		b.Next().Raw(raw)
	}
	if calls != len(ids) {
		*b = (*b)[:start]
	}
	return len(*b) > start
}

func openText(b *wire.Buffer, text string) *wire.Buffer {
	return b.Raw(`{"type":"text","text":`).Str(wire.Filled(text))
}

func openCall(b *wire.Buffer, id string, call core.Call) *wire.Buffer {
	return b.Raw(`{"type":"tool_use","id":`).Str(id).Raw(`,"name":`).Str(wire.ToolName(call.Name)).
		Raw(`,"input":`).Raw(wire.Arguments(call.Arguments))
}
