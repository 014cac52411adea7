package openai

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model"
	"github.com/nightshift-agents/nightshift/internal/model/wire"
)

func (p *protocol) Encode(b *wire.Buffer, req model.Request, quirks wire.Quirks) {
	b.Raw(`{"model":`).Str(strings.TrimPrefix(req.Model, Prefix)).Raw(`,"stream":true`)
	if quirks&noStreamOptions == 0 {
		b.Raw(`,"stream_options":{"include_usage":true}`)
	}
	if req.MaxOutputTokens > 0 {
		name := "max_tokens"
		if p.official || quirks&completionTokens != 0 {
			name = "max_completion_tokens"
		}
		b.Next().Str(name).Raw(":").Int(req.MaxOutputTokens)
	}
	if p.Formats(req) && quirks&wire.NoFormat == 0 {
		b.Raw(`,"response_format":{"type":"json_schema","json_schema":{"name":"result","strict":`).
			Raw(strconv.FormatBool(strict(gjson.ParseBytes(req.OutputSchema)))).Raw(`,"schema":`).Bytes(req.OutputSchema).Raw("}}")
	}
	if len(req.Tools) > 0 {
		b.Raw(`,"tools":[`)
		for _, tool := range req.Tools {
			b.Next().Raw(`{"type":"function","function":{"name":`).Str(wire.ToolName(tool.Name)).
				Raw(`,"description":`).Str(tool.Description).Raw(`,"parameters":`).Parameters(tool.Parameters).Raw("}}")
		}
		b.Raw("]")
	}
	b.Raw(`,"messages":[`)
	encodeMessages(b, req, quirks)
	b.Raw("]}")
}

func encodeMessages(b *wire.Buffer, req model.Request, quirks wire.Quirks) {
	if !wire.Blank(req.Instructions) {
		b.Raw(`{"role":"system","content":`).Str(req.Instructions).Raw("}")
	}
	var ids wire.CallIDs
	var said []string
	for i, m := range req.Messages {
		switch m.Role {
		case core.User:
			// Many chat templates refuse two user messages in a row.
			said = append(said, wire.Filled(m.Text))
			if i+1 == len(req.Messages) || req.Messages[i+1].Role != core.User {
				b.Next().Raw(`{"role":"user","content":`).Str(strings.Join(said, "\n\n")).Raw("}")
				said = said[:0]
			}
		case core.ToolRole:
			b.Next().Raw(`{"role":"tool","tool_call_id":`).Str(ids.Of(m)).Raw(`,"content":`).Str(wire.Filled(m.Text)).Raw("}")
		case core.Assistant:
			encodeAssistant(b.Next(), m, wire.NativeOf(m, req, quirks), &ids, quirks)
		}
	}
}

func encodeAssistant(b *wire.Buffer, m core.Message, native []byte, ids *wire.CallIDs, quirks wire.Quirks) {
	if native != nil && gjson.GetBytes(native, "tool_calls.#").Int() == int64(len(m.Calls)) {
		for i, id := range ids.Choose(m.Calls, true) {
			if id != m.Calls[i].ProviderID {
				native, _ = sjson.SetBytes(native, "tool_calls."+strconv.Itoa(i)+".id", id) // fails only for a bad path
			}
		}
		b.Bytes(native)
		return
	}
	openAssistant(b, m)
	if quirks&blankReasoning != 0 {
		b.Raw(`,"reasoning_content":""`)
	}
	if chosen := ids.Choose(m.Calls, false); len(chosen) > 0 {
		b.Raw(`,"tool_calls":[`)
		for i, call := range m.Calls {
			openCall(b.Next(), chosen[i], call).Raw("}}")
		}
		b.Raw("]")
	}
	b.Raw("}")
}

// openAssistant leaves the message open for more fields.
func openAssistant(b *wire.Buffer, m core.Message) *wire.Buffer {
	b.Raw(`{"role":"assistant","content":`)
	if len(m.Calls) > 0 && wire.Blank(m.Text) {
		return b.Raw("null")
	}
	return b.Str(wire.Filled(m.Text))
}

// openCall leaves both the call and its function open for more fields.
func openCall(b *wire.Buffer, id string, call core.Call) *wire.Buffer {
	return b.Raw(`{"id":`).Str(id).Raw(`,"type":"function","function":{"name":`).Str(wire.ToolName(call.Name)).
		Raw(`,"arguments":`).Str(wire.Arguments(call.Arguments))
}

// strict reports whether a schema suits strict mode, in which every object is closed and requires all of its properties.
// Any other schema is sent as guidance, unchanged.
func strict(schema gjson.Result) bool {
	if kind := schema.Get("type"); strings.Contains(kind.Raw, `"object"`) {
		if schema.Get("additionalProperties").Type != gjson.False || len(schema.Get("required").Array()) != len(schema.Get("properties").Map()) {
			return false
		}
	} else if !kind.Exists() && !schema.Get("anyOf").Exists() && !schema.Get("$ref").Exists() {
		return false
	}
	for key, value := range schema.ForEach {
		switch key.Str {
		case "allOf", "oneOf", "not", "if", "patternProperties", "dependentRequired", "dependentSchemas", "uniqueItems", "contains":
			return false
		case "items":
			if !strict(value) {
				return false
			}
		case "properties", "$defs", "definitions", "anyOf":
			for _, part := range value.ForEach {
				if !strict(part) {
					return false
				}
			}
		}
	}
	return true
}
