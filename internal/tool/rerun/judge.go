package rerun

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/tool/guard"
)

// quotedValue is how much of a pinned value a reason quotes, in characters.
const quotedValue = 100

// pin fills in the call's pinned arguments, and says which of them it had another value for.
func (c *pastCall) pin() (differences []string, obstacle string) {
	c.pinned = core.Call{ID: c.CallID, Name: c.Tool, Arguments: string(c.Arguments)}
	bound, obstacle := guard.Bind(c.tool, c.of.Plan)
	if obstacle != "" {
		return nil, "The tool is out of reach: " + obstacle + "."
	}
	for _, pin := range bound.Pinned {
		was := keyOf(c.pinned)
		var err error
		if c.pinned.Arguments, err = guard.Pin(c.pinned.Arguments, []core.Pinned{pin}); err != nil {
			return nil, fmt.Sprintf("Its arguments are invalid (%v).", err)
		}
		if keyOf(c.pinned) != was {
			differences = append(differences, fmt.Sprintf("A pin sets %s to %s, which is not what the call had.", strings.Join(pin.Path, "/"), core.Cut(string(pin.Value), quotedValue)))
		}
	}
	return differences, ""
}

// judge decides a call at the step that first sent, held or refused it.
func (t *GuardTrial) judge(c *pastCall, first core.Step) error {
	differences, obstacle := c.pin()
	if obstacle != "" {
		c.Action, c.Reason, c.Changed = view.RefuseCall, obstacle, c.Was != view.RefuseCall
		return nil
	}
	verdict, err := t.decide(c, first, nil)
	c.Action = map[guard.Action]view.GuardAction{guard.Send: view.SendCall, guard.Hold: view.HoldCall, guard.Refuse: view.RefuseCall}[verdict.Action]
	if c.Action == view.SendCall && len(differences) > 0 {
		c.Action = view.PinCall
	} else if c.Action == view.HoldCall && len(verdict.Reasons) == 0 {
		verdict.Reasons = []string{"The tool holds every call."}
	}
	c.Reason = strings.Join(append(differences, verdict.Reasons...), " ")
	otherApprover := c.Action == view.HoldCall && cmp.Or(verdict.Approver, core.ProjectApproves) != cmp.Or(first.Approver, core.ProjectApproves)
	c.Changed = c.Action != c.Was || otherApprover || len(differences) > 0
	return err
}

// judgeApproved decides a held call again at the step that sent it, as a run does. A limit may have filled up while it waited.
func (t *GuardTrial) judgeApproved(c *pastCall, sent core.Step) error {
	verdict, err := t.decide(c, sent, c.state.Decided)
	if verdict.Action != guard.Send && !c.Changed {
		c.Action, c.Reason, c.Changed = view.RefuseCall, verdict.Reason(), true
	}
	return err
}

// decide asks the guards about a call as things stood at one of its steps, and books its charges if they would send it.
func (t *GuardTrial) decide(c *pastCall, at core.Step, approval *core.Step) (verdict guard.Verdict, err error) {
	run := guard.Run{Origin: c.of.Plan.OriginOf(c.of.Job), Context: c.of.Plan.Grant.Context, Event: c.of.Plan.Event, Now: at.At}
	// Whether a repeat is withheld is for a rerun to show.
	run.Shared = false
	if len(c.tool.Guards.Sources) > 0 {
		if run.Evidence, err = t.Evidence(run.Root); err != nil {
			return verdict, err
		}
		run.Evidence = slices.DeleteFunc(slices.Clone(run.Evidence), func(step core.Step) bool {
			return step.JobID == at.JobID && step.Seq > at.Seq || step.JobID != at.JobID && step.At.After(at.At)
		})
	}
	verdict = guard.Decide(&c.tool, c.pinned, approval, run)
	if run.Exceeded = t.totals.Book(verdict.Checks, nil); run.Exceeded != nil {
		verdict = guard.Decide(&c.tool, c.pinned, approval, run)
	}
	if verdict.Action == guard.Send {
		c.charges = verdict.Charges
		t.totals.Book(nil, c.charges)
	}
	if sources := guard.SourceTools(c.tool.Guards); verdict.Unsourced && slices.ContainsFunc(run.Evidence, func(step core.Step) bool {
		return slices.Contains(sources, step.Tool) && step.Kept == "" && strings.HasSuffix(step.Text, core.CutMark)
	}) {
		verdict.Reasons = append(verdict.Reasons, "Only the start of a source's reply was kept, so the value may have been in it.")
	}
	return verdict, nil
}
