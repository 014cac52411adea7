package agent

import (
	"fmt"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// awaitDecision waits for a held call's approval. One that expires counts as denied.
// A call whose tool is gone waits no longer.
func (p *plan) awaitDecision(call *core.CallState, toolGone bool) {
	if toolGone {
		p.reject(call.Call, noSuchTool)
		return
	}
	if until := call.Asked.ExpiresAt; time.Now().Before(until) {
		p.await(core.Wait{Reason: core.ForApproval, Until: until})
		return
	}
	p.steps = append(p.steps, core.Step{Kind: core.ApprovalDecided, CallID: call.ID, Tool: call.Name, Text: "nobody decided before the request expired"})
}

func (p *plan) awaitClient(call *core.CallState, goneAt time.Time) {
	cause, until := "the client disconnected", goneAt
	if call.Sent.ExpiresAt.Before(goneAt) {
		cause, until = "the client took too long", call.Sent.ExpiresAt
	}
	if time.Now().Before(until) {
		p.await(core.Wait{Reason: core.ForClient, Until: until})
		return
	}
	p.answerSent(call, call.Unknown(cause, ""))
}

// awaitResult waits for an async tool's result, which is stored from outside the run.
func (p *plan) awaitResult(call *core.CallState) {
	if until := call.Last.ExpiresAt; time.Now().Before(until) {
		p.await(core.Wait{Reason: core.ForResult, Tool: call.Name, Until: until})
		return
	}
	p.answerSent(call, call.Unknown("its result was not posted in time", ""))
}

func (p *plan) awaitSubagent(call *core.CallState, child core.Job, steps []core.Step) {
	if !child.Status.Final() {
		p.await(core.Wait{Reason: core.ForSubagents})
		p.wait.Children = append(p.wait.Children, child.Ref())
		return
	}
	if child.Status == core.Completed {
		p.answerSent(call, call.Returned(string(child.Result), false))
		return
	}
	ending := fmt.Sprintf("'%s' %s (%s): %s", call.Name, child.Status, *child.ErrorCode, *child.Error)
	// A subagent that failed before its first reply has called no tool. An erased one counts as cancelled.
	if child.Status == core.Failed && child.ModelCalls == 0 {
		p.answerSent(call, call.Returned(ending, true))
		return
	}
	p.answerSent(call, call.Unknown("the subagent stopped partway", core.Cut(ending, quotedResult)+callsOf(steps)))
}

// callsOf lists the side effects that a subagent had asked for when it stopped.
func callsOf(steps []core.Step) string {
	replies, _ := core.PastReplies(steps, true)
	if list := listCalls(replies, true); list != "" {
		return "\nIt had sent these calls, which must not be made again:" + list
	}
	return "\nIt had sent no call with a side effect."
}

// await keeps the wait that ends soonest.
func (p *plan) await(next core.Wait) {
	if p.wait == nil {
		p.wait = &next
	} else if !next.Until.IsZero() && (p.wait.Until.IsZero() || next.Until.Before(p.wait.Until)) {
		p.wait.Reason, p.wait.Tool, p.wait.Until = next.Reason, next.Tool, next.Until
	}
}

// answerSent plans the answer to a call that was sent by an earlier write.
func (p *plan) answerSent(call *core.CallState, answer core.Step) {
	answer.ToolKind, answer.ChildID, answer.DurationMS = call.Sent.ToolKind, call.Sent.ChildID, core.Millis(time.Since(call.Sent.At))
	p.steps = append(p.steps, answer)
}
