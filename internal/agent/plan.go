package agent

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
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
	// limited holds the calls that are sent only if they get a permit.
	limited []sending

	catalog []core.Tool
	// search is the tool that searches the catalog, if the model has one.
	search *core.Tool
	ledger *ledger
	// first holds the first of the reply's calls with each key, if it has been started or held for approval.
	first map[callKey]*core.CallState
}

// planCalls decides what to do with each open call. It stores no step, and acquiring a permit twice is harmless,
// so a plan that cannot be stored is simply made again.
func (r *Run) planCalls(ctx context.Context) (plan, error) {
	p := plan{ledger: r.transcript.ledger, first: map[callKey]*core.CallState{}}
	tools, err := r.Toolbox.Tools(ctx)
	if err != nil {
		return p, err
	}
	p.catalog, p.search = tools, r.searchTool(tools)
	p.noteStarted(r.transcript.open)
	for i, call := range r.transcript.open {
		offered := findTool(tools, call.Name)
		if p.search != nil && call.Name == p.search.Name {
			offered = p.search
		}
		if i >= maxCalls && call.Phase != core.CallAnswered {
			p.reject(call.Call, fmt.Sprintf("one reply may make at most %d calls", maxCalls))
		} else if err := r.planCall(ctx, &p, call, offered); err != nil {
			return p, err
		}
	}
	err = r.acquirePermits(ctx, &p)
	return p, err
}

// noteStarted fills in first before any call is decided, because any of a reply's equal calls may be the one that was started.
// If none was, the earliest that waits for a retry goes first, whichever is due first.
func (p *plan) noteStarted(calls []*core.CallState) {
	started := func(c *core.CallState) bool { return c.Sent != nil || c.Asked != nil }
	for _, call := range calls {
		if len(calls) == 1 || !started(call) && call.Phase != core.CallAwaitsRetry {
			continue
		}
		if key := keyOf(call.Name, call.Arguments); p.first[key] == nil || started(call) && !started(p.first[key]) {
			p.first[key] = call
		}
	}
}

// planCall decides what to do with one call. offered is its tool, or nil if the catalog has none of that name.
func (r *Run) planCall(ctx context.Context, p *plan, call *core.CallState, offered *core.Tool) error {
	//exhaustive:enforce
	switch call.Phase {
	case core.CallNew:
		if offered != nil || findTool(r.lastCatalog, call.Name) == nil || !r.Toolbox.ServerDown(call.Name) {
			return r.start(ctx, p, call, offered)
		}
		p.steps = append(p.steps, r.serverDown(call))
	case core.CallHeld:
		p.awaitDecision(call, !isItsTool(call, offered) && !r.Toolbox.ServerDown(call.Name))
	case core.CallApproved:
		if call.Sent == nil {
			return r.start(ctx, p, call, offered)
		}
		// Its handler has asked for the approval.
		if obstacle := retryObstacle(call, offered); obstacle != "" {
			p.reject(call.Call, obstacle)
		} else {
			p.send(sending{open: call, call: nextAttempt(call, nil), intent: new(nextStep(call, core.ToolResent))}, offered)
		}
	case core.CallDenied:
		p.steps = append(p.steps, call.NotCalled(core.CallRefused, strings.TrimSuffix("approval was denied: "+call.Last.Text, ": ")))
	case core.CallInFlight:
		return r.planInFlight(ctx, p, call, offered)
	case core.CallAwaitsRetry:
		return r.retry(ctx, p, call, offered)
	case core.CallAwaitsResult:
		p.awaitResult(call)
	case core.CallAnswered:
	}
	return nil
}

// planInFlight decides what to do with a call that an earlier write has sent.
func (r *Run) planInFlight(ctx context.Context, p *plan, call *core.CallState, offered *core.Tool) error {
	switch kind := call.Sent.ToolKind; {
	case kind == core.KindSubagent:
		child, steps, err := r.Toolbox.Subagent(ctx, call.Sent.ChildID)
		if err != nil {
			return err
		}
		p.awaitSubagent(call, child, steps)
	case kind == core.KindClient:
		p.awaitClient(call, r.Toolbox.ClientUntil().Add(core.ClientGrace))
	case kind == core.KindRecorded, kind == core.KindFollowUp && offered != nil && offered.Kind == core.KindFollowUp:
		// A recorded call has no effect, and a follow-up takes effect once for each call id, so running either again only fetches its outcome.
		p.invoke = append(p.invoke, call.Call)
	default:
		p.resume(call, offered)
	}
	return nil
}
