package tool

import (
	"context"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/tool/guard"
)

// retryDelays are the waits before the second and third attempt at an idempotent call that may have run.
var retryDelays = []time.Duration{250 * time.Millisecond, time.Second}

// attempt is what came of sending a call once.
type attempt struct {
	step core.Step
	// retryable reports a failure that may pass.
	retryable bool
	// later is set if the tool is known not to have run, and the call should be sent again after a wait.
	later *core.CallRetry
	// holdFor is the reason of a handler that has done nothing, and asks for an approval.
	holdFor string
	// logged is a webhook attempt's entry in the log of deliveries.
	logged *core.Attempt
}

// send calls a webhook or MCP tool. If the tool did not run and may later, it returns a ToolRetrying step and leaves the
// wait to the agent loop. An idempotent call that fails in another way gets two more attempts here.
func (i Invoker) send(ctx context.Context, e Entry, by Caller, call core.Call) core.Step {
	step := core.OrZero(call.Earlier)
	var log []core.Attempt
	for n := 0; ; n++ {
		var a attempt
		number := call.Attempts + n + 1
		if e.Kind == core.KindMCP {
			a = i.callMCP(ctx, e, by, call)
		} else {
			a = i.callWebhook(ctx, e.webhook, by, call, number)
			log = append(log, *a.logged)
		}
		// A later failure does not show that an earlier attempt had no effect.
		if step.Outcome == core.CallUnknown && a.step.Outcome == core.CallFailed && (a.retryable || a.step.Undelivered) {
			a.step = call.Answer(core.CallUnknown, step.Text)
		}
		a.step.Uncertain = a.step.Uncertain || a.step.Outcome == core.CallFailed && (step.Uncertain || step.Outcome == core.CallUnknown)
		// A call is held once at most, so a second 428 is a failure like any other.
		if a.holdFor != "" && call.Approval == nil && !a.step.Uncertain {
			step = e.Hold(call, e.Approver, a.holdFor)
			step.Retry, step.Deliveries = &core.CallRetry{Attempts: number}, log
			return step
		}
		if step = a.step; a.later != nil {
			step.Kind, step.ToolID, step.Retry, a.later.Attempts = core.ToolRetrying, e.ID, a.later, number
			break
		}
		if !a.retryable || !e.Repeatable || n == len(retryDelays) || core.Sleep(ctx, retryDelays[n]) != nil {
			break
		}
		now, ok := by.reloaded(ctx, e, call)
		if !ok {
			break
		}
		e = now
	}
	// A call counts against its handler's health once, however long it is tried, and not at all if Nightshift broke it off.
	if step.Deliveries = log; log != nil && ctx.Err() == nil && (call.Attempts == 0 || log[len(log)-1].Answered()) {
		log[len(log)-1].Final = true
	}
	return step
}

// reloaded returns an idempotent tool as it is now, with its current URL and secrets. It reports false if the call may no longer be sent.
func (c Caller) reloaded(ctx context.Context, e Entry, call core.Call) (Entry, bool) {
	catalog, err := c.Reload(ctx)
	now, found := catalog.Find(e.Name)
	heldNow, _ := guard.NeedsApproval(&now.Tool, call)
	heldBefore, _ := guard.NeedsApproval(&e.Tool, call)
	return now, err == nil && found && now.ID == e.ID && now.Repeatable && (heldBefore || !heldNow) && (now.ResultTimeout > 0) == (e.ResultTimeout > 0)
}
