package agent

import (
	"errors"
	"fmt"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/schema"
	"github.com/nightshift-agents/nightshift/internal/tool/guard"
)

// noSuchTool is also said of a tool that exists but is not granted, so that the model learns nothing about it.
const noSuchTool = "no such tool is available"

// checked returns a call with the arguments that its tool would get, or with the reason to refuse it.
func checked(open *core.CallState, offered *core.Tool) (call core.Call, refusal string) {
	call = open.Call
	if !isItsTool(open, offered) {
		return call, noSuchTool
	}
	arguments, err := mended(offered, call.Arguments)
	// What was approved or sent before is sent as it is, or not at all.
	if open.Asked != nil || open.Sent != nil {
		if err == nil && keyOf("", string(arguments)) != keyOf("", call.Arguments) {
			return call, "the tool has changed since, so that its arguments are invalid"
		}
		arguments = []byte(call.Arguments)
	}
	// Any other error means that the schema is unusable. Only an MCP server's can be, and that server checks its own arguments.
	if mismatch, ok := errors.AsType[*schema.Mismatch](err); ok {
		return call, fmt.Sprintf("its arguments are invalid (%v)", mismatch)
	}
	call.Arguments = string(arguments)
	return call, ""
}

// mended returns a call's arguments with the pinned ones filled in, and with any JSON that the model wrapped in a string unwrapped.
func mended(t *core.Tool, written string) ([]byte, error) {
	if len(t.Pinned) == 0 {
		return schema.Unwrap(t.Parameters, []byte(written))
	}
	object, err := schema.Unwrap(nil, []byte(written))
	if err != nil {
		return object, err
	}
	pinned, err := guard.Pin(string(object), t.Pinned)
	if err != nil {
		return object, err
	}
	return schema.Unwrap(t.Accepts, []byte(pinned))
}

// withhold reports whether a call would repeat a side effect, and then answers it with the earlier result.
// A repeat within one reply stays open until the first call has its result.
func (p *plan) withhold(open *core.CallState, call core.Call, key callKey, offered *core.Tool) bool {
	earlier, reason := p.ledger.forbids(key, offered.Guards.AllowRepeats)
	if first := p.first[key]; earlier == nil && first != nil && first != open {
		earlier, reason = first.Answered(), "the same call is earlier in this reply"
	}
	if earlier != nil {
		p.steps = append(p.steps, withheld(call, reason, earlier))
	}
	return reason != ""
}

// withheld answers a call that would repeat a side effect, with the earlier result if that is known.
func withheld(call core.Call, reason string, earlier *core.Step) core.Step {
	text := fmt.Sprintf("'%s' was withheld and not sent again: %s.", call.Name, reason)
	if earlier == nil {
		return call.Unsent(core.CallWithheld, text)
	}
	step := call.Unsent(core.CallWithheld, text+" The earlier result:\n"+earlier.Text)
	step.IsError = earlier.IsError
	return step
}

// reject refuses a call that cannot be sent as it is.
func (p *plan) reject(call core.Call, why string) {
	step := call.NotCalled(core.CallRefused, why)
	step.Undelivered = true
	p.steps = append(p.steps, step)
}
