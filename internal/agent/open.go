package agent

import (
	"cmp"
	"slices"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// isItsTool reports whether a tool of the call's name is the one that the call has waited for, if it has.
func isItsTool(call *core.CallState, t *core.Tool) bool {
	return t != nil && cmp.Or(call.Kind, t.Kind) == t.Kind && cmp.Or(call.ToolID, t.ID) == t.ID && (call.Asked == nil || t.Held(*call.Asked))
}

// stillOffered reports whether a tool is the one that a call was first sent to, as far as the call can tell.
func stillOffered(call *core.CallState, t *core.Tool) bool {
	return isItsTool(call, t) && (t.ResultTimeout > 0) == (call.Sent.ResultSecret != "")
}

// nextStep starts a further step of a call that has been sent.
func nextStep(call *core.CallState, kind core.StepKind) core.Step {
	return core.Step{Kind: kind, CallID: call.ID, Tool: call.Name, ToolKind: call.Sent.ToolKind}
}

// nextAttempt returns a call that has been sent, for another attempt. earlier is what the model would be told of those so far.
func nextAttempt(state *core.CallState, earlier *core.Step) core.Call {
	call := state.Call
	call.ResultSecret, call.Earlier = state.Sent.ResultSecret, earlier
	return call
}

// openCall returns the last reply's call with an id, or nil.
func (t *transcript) openCall(id string) *core.CallState {
	if i := slices.IndexFunc(t.open, func(c *core.CallState) bool { return c.ID == id }); i >= 0 {
		return t.open[i]
	}
	return nil
}

// advance adds a step to its call, and closes the reply's calls once all have a result.
func (t *transcript) advance(step core.Step) {
	call := t.openCall(step.CallID)
	if call == nil {
		return
	}
	if call.Advance(step); len(step.Found) > 0 {
		t.found = append(slices.DeleteFunc(t.found, func(name string) bool { return slices.Contains(step.Found, name) }), step.Found...)
	}
	if !slices.ContainsFunc(t.open, func(c *core.CallState) bool { return c.Phase != core.CallAnswered }) {
		if t.ledger != nil {
			t.ledger.add(t.open)
			t.missed.add(t.open)
		}
		last := slices.MaxFunc(t.open, func(a, b *core.CallState) int { return t.timeOf(*a.Last).Compare(t.timeOf(*b.Last)) })
		t.closeCalls()
		t.tellTimeIfStale(t.timeOf(*last.Last))
	}
}

// closeCalls adds the open calls' results in their order. A call without one is answered with what is known about it.
func (t *transcript) closeCalls() {
	for _, call := range t.open {
		result := call.Result("the turn was stopped")
		t.messages = append(t.messages, core.Message{Role: core.ToolRole, CallID: call.ID, Text: result.Text, Files: result.Files, IsError: result.IsError})
	}
	t.open = nil
}
