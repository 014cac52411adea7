package agent

import (
	"errors"
	"fmt"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/schema"
)

// checked returns a call with the arguments that its tool would get, or with the reason to refuse it.
func checked(open *core.CallState, offered *core.Tool) (call core.Call, refusal string) {
	call = open.Call
	// A tool that exists but is not granted gets the same words, so the model learns nothing about it.
	if offered == nil || open.Asked != nil && open.Asked.ToolKind != offered.Kind {
		return call, "no such tool is available"
	}
	arguments := []byte(call.Arguments)
	var err error
	if open.Asked == nil && open.Sent == nil {
		arguments, err = schema.Unwrap(offered.Parameters, arguments)
	} else { // what was approved or sent before is sent as it is, or not at all
		err = schema.Validate(offered.Parameters, arguments)
	}
	// Any other error means that the schema is unusable. Only an MCP server's can be, and that server checks its own arguments.
	if mismatch, ok := errors.AsType[*schema.Mismatch](err); ok {
		return call, fmt.Sprintf("its arguments are invalid (%v)", mismatch)
	}
	call.Arguments = string(arguments)
	return call, ""
}

// withhold reports whether a call would repeat a side effect, and then answers it with the earlier result.
// A repeat within one reply stays open until the first call has its result.
func (p *plan) withhold(open *core.CallState, call core.Call, key callKey) bool {
	earlier, reason := p.ledger.forbids(key)
	if first := p.first[key]; earlier == nil && first != nil && first != open {
		earlier, reason = first.Answered(), "the same call is earlier in this reply"
	}
	if earlier != nil {
		step := call.Unsent(core.CallWithheld, fmt.Sprintf("'%s' was withheld and not sent again: %s. The earlier result:\n%s", call.Name, reason, earlier.Text))
		step.IsError = earlier.IsError
		p.steps = append(p.steps, step)
	}
	return reason != ""
}

// reject refuses a call that cannot be sent as it is.
func (p *plan) reject(call core.Call, why string) {
	step := call.NotCalled(core.CallRefused, why)
	step.Undelivered = true
	p.steps = append(p.steps, step)
}
