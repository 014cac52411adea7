package rerun

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/tool/guard"
)

// GuardTrial judges the calls of past jobs by other guards. Its totals are in memory, and start at zero.
// A call that it stops counts toward none, unless somebody approved that call at the time.
type GuardTrial struct {
	// Tool returns a webhook or MCP tool with the guards to try.
	Tool func(name string) (core.Tool, bool)
	// Evidence returns the steps of a job's session that can be sources, oldest first. The job has no parent.
	Evidence func(root uuid.UUID) ([]core.Step, error)

	calls  []*pastCall
	totals core.Totals
}

// PastJob is a job or a subagent whose calls are judged. Its plan has its Event.
type PastJob struct {
	Job  core.Job
	Plan core.Plan
	// FailedAt says when each call whose outcome was unknown was resolved as failed.
	FailedAt map[string]time.Time
}

// pastCall is a call that the guards of its time decided, and what the trial makes of it.
type pastCall struct {
	view.GuardedCall
	of *PastJob
	// steps starts with the one that sent, held or refused the call.
	steps []core.Step
	state core.CallState
	tool  core.Tool
	// pinned is the call with the trial's pins filled in.
	pinned  core.Call
	charges []core.Charge
}

// Add takes the steps of one job, and returns how many calls it has found to judge. It keeps no result.
func (t *GuardTrial) Add(job *PastJob, steps []core.Step) (added int) {
	byID := map[string]*pastCall{}
	for _, step := range steps {
		if was := firstAction(step); was != "" && byID[step.CallID] == nil {
			if tool, ok := t.Tool(step.Tool); ok && cmp.Or(step.ToolKind, tool.Kind) == tool.Kind {
				byID[step.CallID] = &pastCall{of: job, tool: tool, GuardedCall: view.GuardedCall{
					JobID: job.Job.ID, RootJobID: job.Plan.OriginOf(job.Job).Root, CallID: step.CallID, Tool: step.Tool, Arguments: step.Arguments, CreatedAt: step.At, Was: was,
				}}
				t.calls = append(t.calls, byID[step.CallID])
			}
		}
		if c := byID[step.CallID]; c != nil {
			step.Text, step.Kept = "", ""
			c.steps = append(c.steps, step)
		}
	}
	return len(byID)
}

// firstAction returns what the guards did with a call, if the step is the first of that call to show it.
// A call that was invalid, out of reach or a repeat never came before them.
func firstAction(step core.Step) view.GuardAction {
	switch {
	case step.Kind == core.ToolCalled:
		return view.SendCall
	case step.Kind == core.ApprovalAsked:
		return view.HoldCall
	case step.Outcome == core.CallRefused && strings.HasPrefix(step.Text, "'"+step.Tool+"' was not sent."):
		return view.RefuseCall
	}
	return ""
}

// Report goes through all that happened to the calls, in the order of time.
func (t *GuardTrial) Report() (view.GuardReport, error) {
	type moment struct {
		at   time.Time
		call *pastCall
		// step is nil for the moment at which the call was resolved as failed.
		step *core.Step
	}
	var moments []moment
	for _, c := range t.calls {
		at := c.CreatedAt
		for i, step := range c.steps {
			// Steps that two clocks have dated keep their order.
			at = slices.MaxFunc([]time.Time{at, step.At}, time.Time.Compare)
			moments = append(moments, moment{at, c, &c.steps[i]})
		}
		if failed, ok := c.of.FailedAt[c.CallID]; ok {
			moments = append(moments, moment{failed, c, nil})
		}
	}
	slices.SortStableFunc(moments, func(a, b moment) int { return a.at.Compare(b.at) })
	t.totals = core.Totals{}
	for _, m := range moments {
		if m.step == nil {
			t.refund(m.call)
		} else if err := t.follow(m.call, *m.step); err != nil {
			return view.GuardReport{}, err
		}
	}
	return t.summary(), nil
}

// follow takes the next step of a call.
func (t *GuardTrial) follow(c *pastCall, step core.Step) error {
	before := c.state
	c.state.Advance(step)
	switch {
	case before.Last == nil:
		return t.judge(c, step)
	case c.state.Phase == core.CallDenied && (c.Action == view.HoldCall || before.Sent != nil):
		t.totals.Book(nil, []core.Charge{guard.Denial(c.of.Plan.OriginOf(c.of.Job), c.Tool, step.At)})
	case step.Kind == core.ToolCalled && c.Action == view.HoldCall && before.Phase == core.CallApproved:
		return t.judgeApproved(c, step)
	case step.Kind == core.ToolReturned && before.Sent != nil:
		sent := *before.Sent
		sent.Charges, before.Sent = c.charges, &sent
		if before.Refunds(step) != nil {
			t.refund(c)
		}
	}
	return nil
}

func (t *GuardTrial) refund(c *pastCall) {
	for _, charge := range c.charges {
		t.totals.Of(charge.Key).Refund(charge)
	}
	c.charges = nil
}

func (t *GuardTrial) summary() view.GuardReport {
	report, counts := view.GuardReport{Judged: len(t.calls), Calls: []view.GuardedCall{}}, map[view.GuardAction]int{}
	for _, c := range t.calls {
		if c.Changed {
			report.Changed++
		}
		if counts[c.Action]++; c.Changed || c.Action != view.SendCall {
			report.Calls = append(report.Calls, c.GuardedCall)
		}
	}
	report.Held, report.Refused, report.Pinned = counts[view.HoldCall], counts[view.RefuseCall], counts[view.PinCall]
	slices.SortStableFunc(report.Calls, func(a, b view.GuardedCall) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return report
}
