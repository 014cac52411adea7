package agent

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/tool/guard"
)

// A call that did not run waits for half as long as it has been failing, within these bounds.
const (
	shortestRetry = 500 * time.Millisecond
	longestRetry  = 10 * time.Second
)

// schedule sets the time of the next attempt on a ToolRetrying step. If there is no time for one, it answers the call instead.
func (r *Run) schedule(call *core.CallState, step core.Step) core.Step {
	now, retry := core.Now(), *step.Retry
	retry.Since = now
	if call.Retrying != nil {
		retry.Since = call.Retrying.Retry.Since
	}
	deadline := retry.Since.Add(r.RetryWindow)
	pause := min(max(now.Sub(retry.Since)/2, shortestRetry), longestRetry)
	// The jitter spreads out the calls that failed together. The last attempt is made at the deadline.
	pause = min(pause+rand.N(pause/5), deadline.Sub(now))
	retry.At = now.Add(max(pause, retry.Asked))
	step.Retry, step.Repeatable = &retry, call.Sent != nil && call.Sent.Repeatable

	switch {
	case !now.Before(deadline):
		return givenUp(step, "the time for retries ran out")
	case retry.At.After(deadline):
		return givenUp(step, "the tool asked for a longer wait than is allowed")
	}
	return step
}

// givenUp answers a call with what its ToolRetrying step says, and with why there is no further attempt.
func givenUp(retrying core.Step, why string) core.Step {
	call := core.Call{ID: retrying.CallID, Name: retrying.Tool}
	answer := call.Answer(retrying.Outcome, fmt.Sprintf("%s\nIt was given up after attempt %d: %s.", retrying.Text, retrying.Retry.Attempts, why))
	answer.Undelivered, answer.ToolKind, answer.Deliveries = retrying.Undelivered, retrying.ToolKind, retrying.Deliveries
	answer.Arguments, answer.RawArguments, answer.Uncertain = retrying.Arguments, retrying.RawArguments, retrying.Uncertain
	answer.DurationMS = core.Millis(time.Since(retrying.Retry.Since))
	return answer
}

// retry plans a call whose latest attempt did not run. The next attempt is checked against the catalog as it is then.
func (r *Run) retry(ctx context.Context, p *plan, call *core.CallState, offered *core.Tool) error {
	last := *call.Retrying
	switch {
	case last.Retry.OutlastsStream() && last.Seq > 0 && last.Seq <= r.GiveUpSeq:
		p.steps = append(p.steps, givenUp(last, "someone is waiting for the answer"))
	case time.Now().Before(last.Retry.At):
		p.await(core.Wait{Reason: core.ForRetry, Tool: call.Name, Until: last.Retry.At})
	case offered == nil && r.Toolbox.ServerDown(call.Name):
		p.steps = append(p.steps, r.serverDown(call))
	case call.Sent == nil:
		return r.start(ctx, p, call, offered)
	default:
		if obstacle := retryObstacle(call, offered); obstacle != "" {
			p.steps = append(p.steps, givenUp(last, obstacle))
		} else {
			p.send(sending{open: call, call: nextAttempt(call, &last), intent: new(nextStep(call, core.ToolResent))}, offered)
		}
	}
	return nil
}

// serverDown counts one failed attempt at a call whose tool has left the catalog because its MCP server is down.
// The server may have gone down as the model was choosing the tool, before the call was ever sent.
func (r *Run) serverDown(call *core.CallState) core.Step {
	const reason = "its MCP server is down"
	step, attempts := call.NotCalled(core.CallFailed, reason), 1
	step.Kind, step.ToolKind, step.Undelivered = core.ToolRetrying, core.KindMCP, true
	if call.Retrying != nil {
		step, attempts = *call.Retrying, call.Retrying.Retry.Attempts+1
	}
	step.Seq, step.Retry = 0, &core.CallRetry{Reason: reason, Attempts: attempts}
	return r.schedule(call, step)
}

// retryObstacle says why a call may not be sent to its tool as that is now, or returns "".
func retryObstacle(open *core.CallState, offered *core.Tool) string {
	if !stillOffered(open, offered) {
		return "the tool has been withdrawn or changed"
	}
	call, refusal := checked(open, offered)
	if held, _ := guard.NeedsApproval(offered, call); held && open.Asked == nil {
		return "the tool now needs an approval"
	}
	if open.Last.Outcome == core.CallUnknown && !offered.Repeatable {
		return "the tool is no longer idempotent"
	}
	return refusal
}
