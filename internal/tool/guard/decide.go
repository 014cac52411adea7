// Package guard decides whether a tool call is sent, held for a person or refused. It does no I/O: a verdict names the totals that
// must have room, whoever stores the call checks them, and the call is decided again if one has none.
package guard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/schema"
)

// Run is what is known of the run that makes a call.
type Run struct {
	core.Origin
	Context, Event core.Object
	// Evidence holds requests that the subject or the project wrote, and the results of tools.
	Evidence []core.Step
	// Exceeded has the totals that were found to have no room for the call.
	Exceeded map[uuid.UUID]core.Excess
	Now      time.Time
}

// Action is what becomes of a call. Of two, the higher wins.
type Action int

// The actions. Withhold is for a call that would repeat a side effect.
const (
	Send Action = iota
	Hold
	Refuse
	Withhold
)

// Verdict is the decision on a call.
type Verdict struct {
	Action Action
	// Reasons are sentences that say why the call is not sent. There are none if its tool holds every call.
	Reasons []string
	// Approver decides a held call.
	Approver core.Approver
	// Unsourced says that more evidence could change the verdict.
	Unsourced bool
	// Repeat says that another job of the tree has made the call.
	Repeat bool
	// Checks must pass for the verdict to stand. Charges are booked if the call is sent.
	Checks  []core.Check
	Charges []core.Charge
}

// Reason says why the call is not sent.
func (v Verdict) Reason() string { return strings.Join(v.Reasons, " ") }

// judgement is a verdict in the making.
type judgement struct {
	Verdict
	Run
	tool      *core.Tool
	call      core.Call
	arguments gjson.Result
	// approval is the decision that let the call go on, if it has been held.
	approval *core.Step
}

// Decide judges a call whose arguments match its tool's schema, with the pinned ones filled in.
// approval is the step that approved the call, or nil.
func Decide(t *core.Tool, call core.Call, approval *core.Step, run Run) Verdict {
	j := &judgement{Run: run, tool: t, call: call, arguments: gjson.Parse(call.Arguments), approval: approval}
	j.Approver = t.Approver
	j.checkSources()
	if held, reason := NeedsApproval(t, call); held {
		j.needs(Hold, t.Approver, reason)
	}
	j.checkLimits()
	if t.Kind.Remote() {
		j.checkHistory()
	}
	return j.Verdict
}

// NeedsApproval reports whether a tool's approval rule holds a call. It gives a reason unless the tool holds all its calls.
func NeedsApproval(t *core.Tool, call core.Call) (held bool, reason string) {
	if t.ApprovalWindow == 0 || t.ApprovalWhen == nil {
		return t.ApprovalWindow > 0, ""
	}
	held, doubt := schema.MayMatch(t.ApprovalWhen, []byte(call.Arguments))
	if doubt != "" {
		return held, fmt.Sprintf("The tool's approval_when cannot judge these arguments (%s).", doubt)
	}
	return held, "The arguments match the tool's approval_when."
}

// onBreach returns the action for a breach of one of the tool's guards, which may have a choice of its own.
func (j *judgement) onBreach(own core.OnBreach) Action {
	if cmp.Or(own, j.tool.Guards.OnBreach) == core.RefuseBreach {
		return Refuse
	}
	return Hold
}

// waived reports whether the call's approval is all that a rule asks for. The subject's approval does not stand in for the project's.
func (j *judgement) waived(action Action, approver core.Approver) bool {
	return action == Hold && j.approval != nil && (j.approval.Approver != core.SubjectApproves || approver == core.SubjectApproves)
}

// needs records that a rule stops the call. approver is who may let it go on, if it is held.
func (j *judgement) needs(action Action, approver core.Approver, reason string) {
	if j.waived(action, approver) {
		return
	}
	if action == Hold && j.approval != nil {
		action, reason = Refuse, strings.TrimSpace(reason+" That needs the project's approval, which a new call will ask for.")
	}
	if action > j.Action {
		j.Action, j.Reasons = action, nil
	}
	if action == j.Action && reason != "" && !slices.Contains(j.Reasons, reason) {
		j.Reasons = append(j.Reasons, reason)
	}
	if approver != core.SubjectApproves {
		j.Approver = core.ProjectApproves
	}
}

// require makes the verdict depend on a total. If that has no room, the call gets the action, for the reason that explain gives.
func (j *judgement) require(check core.Check, action Action, approver core.Approver, explain func(core.Excess) string) {
	if excess, exceeded := j.Exceeded[check.Key]; exceeded {
		j.needs(action, approver, explain(excess))
	} else if !j.waived(action, approver) {
		j.Checks = append(j.Checks, check)
	}
}
