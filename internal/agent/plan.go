package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/schema"
)

const (
	// maxCalls is how many calls of one reply are run.
	maxCalls = 128
	// clientTimeout is how long a connected client may take over a call.
	clientTimeout = 10 * time.Minute
)

// plan is the next move for a reply's open calls: steps to store, then calls to run. wait is what holds up the others.
type plan struct {
	steps  []core.Step
	invoke []core.Call
	wait   *core.Wait
}

func (r *Run) planCalls(ctx context.Context) (plan, error) {
	var p plan
	tools, err := r.Toolbox.Tools(ctx)
	if err != nil {
		return p, err
	}
	for i, call := range r.transcript.open {
		var offered *core.Tool
		if at := slices.IndexFunc(tools, func(t core.Tool) bool { return t.Name == call.Name }); at >= 0 {
			offered = &tools[at]
		}
		switch {
		case call.returned != nil:
		case i >= maxCalls:
			p.refuse(call, fmt.Sprintf("one reply may make at most %d calls", maxCalls))
		case call.sent == nil:
			p.start(call, offered)
		case call.sent.ToolKind == core.KindSubagent:
			child, err := r.Toolbox.Subagent(ctx, call.sent.ChildID)
			if err != nil {
				return p, err
			}
			p.awaitSubagent(call, child)
		case call.sent.ToolKind == core.KindClient:
			p.awaitClient(call, r.Toolbox.ClientUntil().Add(core.ClientGrace))
		case call.sent.Repeatable && offered != nil && offered.Repeatable && offered.Kind == call.sent.ToolKind:
			p.invoke = append(p.invoke, call.Call)
		default:
			p.answer(call, core.OutcomeUnknown(call.Name, "the worker stopped while waiting for it"), true)
		}
	}
	return p, nil
}

// start decides a call that has not been sent. The catalog is consulted afresh after an approval.
func (p *plan) start(call *openCall, offered *core.Tool) {
	if call.asked != nil && !p.approved(call) {
		return
	}
	// The same words for a tool that exists but is not granted: the model learns nothing about it.
	if offered == nil || call.asked != nil && call.asked.ToolKind != offered.Kind {
		p.refuse(call, "no such tool is available")
		return
	}
	// Only an MCP server's schema can itself be unusable here, and that server checks its own arguments.
	if mismatch, ok := errors.AsType[*schema.Mismatch](schema.Validate(offered.Parameters, []byte(call.Arguments))); ok {
		p.refuse(call, fmt.Sprintf("its arguments are invalid (%v)", mismatch))
		return
	}
	step := core.Step{Kind: core.ToolCalled, CallID: call.ID, Tool: call.Name, ToolKind: offered.Kind, Arguments: core.Object(call.Arguments)}
	switch {
	case offered.ApprovalWindow > 0 && call.asked == nil:
		step.Kind, step.ExpiresAt = core.ApprovalAsked, core.Now().Add(offered.ApprovalWindow)
	case offered.Kind == core.KindClient:
		step.Kind, step.ExpiresAt = core.ClientAsked, core.Now().Add(clientTimeout)
	case offered.Kind == core.KindSubagent:
		step.ChildID = core.NewID()
	default:
		step.Repeatable = offered.Repeatable
		p.invoke = append(p.invoke, call.Call)
	}
	p.steps = append(p.steps, step)
}

// approved reports whether a held call may go on, and plans for it if not.
func (p *plan) approved(call *openCall) bool {
	switch decision := call.decided; {
	case decision == nil && time.Now().Before(call.asked.ExpiresAt):
		p.await(core.ForApproval, call.asked.ExpiresAt)
	case decision == nil:
		p.steps = append(p.steps, core.Step{Kind: core.ApprovalDecided, CallID: call.ID, Tool: call.Name, Text: "nobody decided before the request expired"})
	case !decision.Approved:
		p.refuse(call, strings.TrimSuffix("approval was denied: "+decision.Text, ": "))
	default:
		return true
	}
	return false
}

func (p *plan) awaitClient(call *openCall, goneAt time.Time) {
	cause, until := "the client disconnected", goneAt
	if call.sent.ExpiresAt.Before(goneAt) {
		cause, until = "the client took too long", call.sent.ExpiresAt
	}
	if time.Now().Before(until) {
		p.await(core.ForClient, until)
		return
	}
	p.answer(call, core.OutcomeUnknown(call.Name, cause), true)
}

func (p *plan) awaitSubagent(call *openCall, child core.Job) {
	switch {
	case !child.Status.Final():
		p.await(core.ForSubagents, time.Time{})
		p.wait.Children = append(p.wait.Children, child.Ref())
		return
	case child.Status == core.Completed:
		p.answer(call, string(child.Result), false)
	default:
		p.answer(call, fmt.Sprintf("'%s' %s (%s): %s", call.Name, child.Status, *child.ErrorCode, *child.Error), true)
	}
}

// await keeps the wait that needs looking at soonest.
func (p *plan) await(reason core.WaitReason, until time.Time) {
	if p.wait == nil {
		p.wait = &core.Wait{Reason: reason}
	}
	if !until.IsZero() && (p.wait.Until.IsZero() || until.Before(p.wait.Until)) {
		p.wait.Reason, p.wait.Until = reason, until
	}
}

func (p *plan) refuse(call *openCall, why string) {
	p.answer(call, fmt.Sprintf("'%s' was not called: %s.", call.Name, why), true)
}

func (p *plan) answer(call *openCall, text string, failed bool) {
	step := call.Returned(text, failed)
	if sent := call.sent; sent != nil {
		step.ToolKind, step.ChildID, step.DurationMS = sent.ToolKind, sent.ChildID, core.Millis(time.Since(sent.At))
	}
	p.steps = append(p.steps, step)
}
