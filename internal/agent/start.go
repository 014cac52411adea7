package agent

import (
	"context"
	"crypto/rand"
	"fmt"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/tool/guard"
)

// start decides a call that has not been sent. A call that was approved is checked again, against the catalog as it is then.
func (r *Run) start(ctx context.Context, p *plan, open *core.CallState, offered *core.Tool) error {
	call, refusal := checked(open, offered)
	key := keyOf(call.Name, call.Arguments)
	switch {
	case p.ledger.stuck(key):
		return core.Failf(core.CodeStuck, "the model kept making the same call to %.100q, in %d replies: "+
			"if the tool is meant to be called again and again, mark it idempotent", call.Name, maxRepeats+1)
	case refusal != "":
		p.reject(call, refusal)
		return nil
	case !offered.Repeatable && p.withhold(open, call, key, offered):
		return nil
	}
	p.first[key] = open
	verdict, err := r.judge(ctx, offered, call, open.Decided)
	if err != nil {
		return err
	}
	//exhaustive:enforce
	switch verdict.Action {
	case guard.Send:
		p.begin(open, call, offered, verdict)
	case guard.Hold:
		step := offered.Hold(call, verdict.Approver, verdict.Reason())
		step.Checks = verdict.Checks
		p.steps = append(p.steps, step)
	case guard.Refuse:
		p.stop(call.Unsent(core.CallRefused, fmt.Sprintf("'%s' was not sent. %s", call.Name, verdict.Reason())), verdict)
	case guard.Withhold:
		var earlier *core.Step
		if verdict.Repeat {
			earlier, err = r.resultInTree(ctx, key)
		}
		p.stop(withheld(call, verdict.Reasons[0], earlier), verdict)
	}
	return err
}

// stop plans the answer to a call that a guard keeps from being sent.
func (p *plan) stop(answer core.Step, verdict guard.Verdict) {
	answer.Reason = verdict.Reason()
	p.steps = append(p.steps, answer)
}

// begin plans the first sending of a call.
func (p *plan) begin(open *core.CallState, call core.Call, offered *core.Tool, verdict guard.Verdict) {
	call.Keep = offered.Keep
	step := core.Step{
		Kind: core.ToolCalled, CallID: call.ID, Tool: call.Name, ToolKind: offered.Kind, Arguments: core.Object(call.Arguments),
		Repeatable: offered.Repeatable, Keep: call.Keep, Checks: verdict.Checks, Charges: verdict.Charges,
	}
	switch {
	case offered.Kind == core.KindClient:
		step.Kind, step.ExpiresAt = core.ClientAsked, core.Now().Add(clientTimeout)
	case offered.Kind == core.KindSubagent:
		step.ChildID = core.NewID()
	case offered == p.search:
		p.steps = append(p.steps, step, searchResult(p.catalog, call))
		return
	default:
		if offered.ResultTimeout > 0 {
			call.ResultSecret = rand.Text()
			step.ResultSecret = call.ResultSecret
		}
		p.send(sending{open: open, call: call, intent: &step}, offered)
		return
	}
	p.steps = append(p.steps, step)
}
