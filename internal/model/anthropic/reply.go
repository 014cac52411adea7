package anthropic

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model"
	"github.com/nightshift-agents/nightshift/internal/model/wire"
)

type assembler struct {
	req    model.Request
	blocks []*block
	// open finds the latest block by its index.
	open map[int64]*block
	stop string

	fresh, written, cached, output int64
}

type block struct {
	kind, id, name string
	// input came whole at the block's start. If partial came after it, that counts.
	input         string
	text, partial wire.Value
	// rest holds every other field: all of a thinking block, and what we don't know.
	rest wire.Value
}

func (a *assembler) Whole(answer gjson.Result) error {
	if !answer.Get("content").IsArray() {
		return wire.Rejection("the answer is not a message: check ANTHROPIC_BASE_URL")
	}
	for index, content := range answer.Get("content").ForEach {
		a.start(index.Int(), content)
	}
	a.stop = cmp.Or(answer.Get("stop_reason").Str, "end_turn")
	a.count(answer.Get("usage"))
	return nil
}

func (a *assembler) Event(event gjson.Result) (last bool, err error) {
	switch event.Get("type").Str {
	case "message_start":
		a.count(event.Get("message.usage"))
	case "content_block_start":
		a.start(event.Get("index").Int(), event.Get("content_block"))
	case "content_block_delta":
		b := a.open[event.Get("index").Int()]
		if b == nil {
			return false, wire.Broken("the model's stream skipped the start of a block")
		}
		a.fill(b, event.Get("delta"))
	case "message_delta":
		a.stop = cmp.Or(event.Get("delta.stop_reason").Str, a.stop)
		a.count(event.Get("usage"))
	case "message_stop":
		return true, nil
	}
	return false, nil
}

func (a *assembler) start(index int64, content gjson.Result) {
	if a.open == nil {
		a.open = map[int64]*block{}
	}
	b := &block{kind: content.Get("type").Str}
	a.open[index], a.blocks = b, append(a.blocks, b)
	a.fill(b, content)
}

func (a *assembler) fill(b *block, fields gjson.Result) {
	if !fields.IsObject() {
		return
	}
	call := b.kind == "tool_use"
	for key, value := range fields.ForEach {
		switch {
		case key.Str == "type" || value.Type == gjson.Null:
		case key.Str == "text" && b.kind == "text":
			b.text.Add(value)
			if a.req.OnText != nil && value.Str != "" {
				a.req.OnText(value.Str)
			}
		case key.Str == "partial_json":
			b.partial.Add(value)
		case key.Str == "input":
			b.input = value.Raw
		case key.Str == "id" && call:
			b.id = value.Str
		case key.Str == "name" && call:
			b.name = value.Str
		case key.Str == "citation":
			b.rest.AddField("citations", gjson.Parse("["+value.Raw+"]"))
		default:
			b.rest.AddField(key.Str, value)
		}
	}
}

func (a *assembler) count(usage gjson.Result) {
	wire.Raise(&a.fresh, usage.Get("input_tokens"))
	wire.Raise(&a.written, usage.Get("cache_creation_input_tokens"))
	wire.Raise(&a.cached, usage.Get("cache_read_input_tokens"))
	wire.Raise(&a.output, usage.Get("output_tokens"))
}

func (a *assembler) Reply(bool) (model.Reply, error) {
	stop := model.Done
	switch a.stop {
	case "":
		return model.Reply{}, wire.Broken("the model's stream ended early")
	case "model_context_window_exceeded":
		return model.Reply{}, &model.Error{Kind: model.Overflow, Reason: "the reply filled the model's context"}
	case "max_tokens", "pause_turn":
		stop = model.Truncated
	case "refusal":
		stop = model.Refused
	}
	usage := core.Usage{InputTokens: a.fresh + a.written + a.cached, CachedTokens: a.cached, OutputTokens: a.output}
	return model.Reply{Message: a.message(), Stop: stop, Usage: usage}, nil
}

// message has a native form only if Text and Calls don't say everything. Thinking that led to neither
// is not kept: it may be cut and unsigned, and a message may not end with it.
func (a *assembler) message() core.Message {
	m := core.Message{Role: core.Assistant}
	var text strings.Builder
	native, unusual := new(wire.Buffer).Raw("["), false
	for i, b := range a.blocks {
		input := cmp.Or(b.partial.String(), b.input)
		switch b.kind {
		case "":
			continue
		case "text":
			part := b.text.String()
			if text.WriteString(part); wire.Blank(part) {
				continue
			}
			openText(native.Next(), part)
			unusual = unusual || i > 0
		case "tool_use":
			call := wire.NewCall(b.id, b.name, input)
			m.Calls = append(m.Calls, call)
			openCall(native.Next(), call.ProviderID, call)
		default:
			if native.Next().Raw(`{"type":`).Str(b.kind); input != "" {
				native.Raw(`,"input":`).Raw(wire.Arguments(input))
			}
		}
		native.Fields(&b.rest).Raw("}")
		unusual = unusual || b.rest.Exists()
	}
	m.Text = text.String()
	if unusual && (len(m.Calls) > 0 || !wire.Blank(m.Text)) {
		m.Native = wire.NewNative(a.req, *native.Raw("]"))
	}
	return m
}
