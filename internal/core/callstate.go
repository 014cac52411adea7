package core

import (
	"cmp"

	"github.com/google/uuid"
)

// CallPhase says where a tool call stands. A switch that must decide every phase is marked exhaustive:enforce,
// so the linter names each one that a new phase, step or wait is missing from.
type CallPhase int

// The phases of a call. In the first four it has not run: it was never sent, or its handler asked for an approval.
const (
	// CallNew means that the model has asked for the call, and nothing has been decided.
	CallNew CallPhase = iota
	CallHeld
	CallApproved
	CallDenied
	// CallInFlight means that the call may have reached its tool, client or subagent, and has no answer.
	CallInFlight
	// CallAwaitsRetry means that the latest attempt did not run, and that another is due.
	CallAwaitsRetry
	// CallAwaitsResult means that an async tool has accepted the call.
	CallAwaitsResult
	CallAnswered
)

// After returns the phase that a step of a call leads to. It is the one place where steps become a call's state.
// approved is the decision of an ApprovalDecided step.
func (p CallPhase) After(step StepKind, approved bool) CallPhase {
	if p == CallAnswered {
		return p
	}
	//exhaustive:enforce
	switch step {
	case ApprovalAsked:
		return CallHeld
	case ApprovalDecided:
		if approved {
			return CallApproved
		}
		return CallDenied
	case ToolCalled, ToolResent, ClientAsked:
		return CallInFlight
	case ToolRetrying:
		return CallAwaitsRetry
	case ToolPending:
		return CallAwaitsResult
	case ToolReturned:
		return CallAnswered
	case ToolQueued, Accepted, Replied, RepairAsked, ModelRetrying, ModelFailed, Compacted:
	}
	return p
}

// CallState is a tool call with the steps that it has reached. Its Arguments are those that its tool gets, which may have been mended.
type CallState struct {
	Call
	// Written is the arguments as the model wrote them, without those that are pinned.
	Written string
	// Kind, ToolID and Repeatable describe the tool as the call first found it, as far as its steps say.
	Kind       ToolKind
	ToolID     uuid.UUID
	Repeatable bool
	Phase      CallPhase
	// Last is the step that led to Phase. It is nil for a new call.
	Last *Step
	// Queued says that the call has waited for a permit of its tool since Last.
	Queued bool
	// Asked, Decided and Sent are the request for approval, the decision and the first sending, and Retrying is the latest
	// attempt that did not run. Each is nil if there was none.
	Asked, Decided, Sent, Retrying *Step
}

// Advance adds one of the call's steps.
func (c *CallState) Advance(step Step) {
	if c.Phase == CallAnswered {
		return
	}
	c.Kind, c.ToolID, c.Repeatable = cmp.Or(c.Kind, step.ToolKind), cmp.Or(c.ToolID, step.ToolID), c.Repeatable || step.Repeatable
	if c.Queued = step.Kind == ToolQueued; c.Queued {
		return
	}
	step.Deliveries, step.Checks, step.Of = nil, nil, nil // they have been used, and the step may be copied
	if step.Retry != nil {
		c.Attempts = step.Retry.Attempts
	}
	c.Phase, c.Last = c.Phase.After(step.Kind, step.Approved), &step
	if step.Arguments != nil {
		c.Arguments = string(step.Arguments)
	}
	//exhaustive:enforce
	switch c.Phase {
	case CallHeld:
		c.Asked, c.Retrying = &step, nil
	case CallApproved, CallDenied:
		if c.Decided = &step; step.Approved && step.DecidedBy != "" {
			c.Approval = &CallApproval{DecidedBy: step.DecidedBy, DecidedAt: step.At}
		}
	case CallInFlight:
		c.Sent = cmp.Or(c.Sent, &step)
		c.Keep = c.Sent.Keep
	case CallAwaitsRetry:
		c.Retrying = &step
	case CallNew, CallAwaitsResult, CallAnswered:
	}
}

// Answered returns the call's result, or nil if it has none yet.
func (c *CallState) Answered() *Step {
	if c.Phase != CallAnswered {
		return nil
	}
	return c.Last
}

// Result returns what is known of a call whose job has stopped. cause says how it stopped, as in "the turn was stopped".
func (c *CallState) Result(cause string) Step {
	//exhaustive:enforce
	switch c.Phase {
	case CallAnswered, CallAwaitsRetry:
		return *c.Last
	case CallInFlight, CallAwaitsResult:
		return c.Unknown(cause, "")
	case CallNew, CallHeld, CallApproved, CallDenied:
	}
	return c.NotCalled(CallDropped, cause+" first")
}

// MayHaveActed reports whether a call that ends with a result did, or may have, taken effect.
func (c *CallState) MayHaveActed(result Step) bool {
	if c.Sent == nil {
		// After a restore of the database, a call can have an unknown outcome without any record of its sending.
		return result.Outcome == CallUnknown
	}
	return result.SentOutcome() == CallSucceeded || result.SentOutcome() == CallUnknown || result.Uncertain
}

// Refunds returns the charges that come back if the call ends with a result, because it is then known to have done nothing.
// An MCP server reports a crash just as it does a refusal, so its errors give nothing back.
func (c *CallState) Refunds(result Step) []Charge {
	if c.Sent == nil || c.MayHaveActed(result) || c.Kind == KindMCP && !result.Undelivered {
		return nil
	}
	return c.Sent.Charges
}

// NeedsResolving reports whether a result leaves somebody to find out what became of a side effect.
func (c *CallState) NeedsResolving(result Step) bool {
	return result.Outcome == CallUnknown && c.Kind.Remote() && !c.Repeatable
}

// StateOf returns the state of the call with an id, given steps that include its own.
func StateOf(callID string, steps []Step) *CallState {
	state := &CallState{Call: Call{ID: callID}}
	for _, step := range steps {
		if step.CallID == callID {
			state.Name = step.Tool
			state.Advance(step)
		}
	}
	return state
}

// CallsIn returns the state of each call among some steps, with the calls of each of the model's replies together.
func CallsIn(steps []Step) (replies [][]*CallState) {
	byID := map[string]*CallState{}
	for _, step := range steps {
		if state := byID[step.CallID]; state != nil {
			state.Advance(step)
		} else if step.Kind == Replied && len(step.Message.Calls) > 0 {
			reply := NewCalls(step.Message.Calls)
			for _, state := range reply {
				byID[state.ID] = state
			}
			replies = append(replies, reply)
		}
	}
	return replies
}

// NewCalls returns the states of calls that a model has just asked for.
func NewCalls(calls []Call) []*CallState {
	states := make([]*CallState, len(calls))
	for i, call := range calls {
		states[i] = &CallState{Call: call, Written: call.Arguments}
	}
	return states
}
