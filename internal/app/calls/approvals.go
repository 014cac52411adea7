package calls

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
	"github.com/nightshift-agents/nightshift/internal/tool"
)

// Decision answers an approval.
type Decision struct {
	Approved  bool   `json:"approved"`
	Note      string `json:"note,omitempty" maxLength:"4000" doc:"The model is told the note of a denial."`
	DecidedBy string `json:"decided_by,omitempty" maxLength:"256" doc:"Who decided, by your own id. It is recorded, and signed into the call. Default: key:KEY_ID. For a token it is always the subject."`
}

var errToolGone = core.Errorf(core.Conflict, "this call's tool has been deleted or is out of the job's reach, so nothing was decided: the job goes on without the call")

// Approvals lists the calls that wait for a decision in the jobs that the caller may see.
func (s *Service) Approvals(ctx context.Context, caller core.Caller, f core.ApprovalFilter, p core.Paging) (core.Page[core.Approval], error) {
	return s.Store.Approvals(ctx, caller, f, p)
}

// Decide approves or denies a held call. The first decision stands. Repeating it succeeds, so that a request can be
// retried, and the job that is returned says that nothing was changed.
func (s *Service) Decide(ctx context.Context, caller core.Caller, id uuid.UUID, callID string, d Decision) (view.Job, error) {
	var outcome view.DecisionOutcome
	job, err := s.Jobs.Act(ctx, caller, id, func(job core.Job) (err error) {
		if d.DecidedBy, err = decider(caller, d.DecidedBy); err == nil {
			outcome, err = s.decide(ctx, caller, job, callID, d)
		}
		return err
	})
	if err == nil {
		job.Decision = &outcome
	}
	return job, err
}

func (s *Service) decide(ctx context.Context, caller core.Caller, job core.Job, callID string, d Decision) (outcome view.DecisionOutcome, err error) {
	held, err := s.Store.HeldCall(ctx, job.ID, callID)
	if err != nil {
		return outcome, err
	}
	stock, err := s.stockFor(ctx, job.ProjectID, held)
	if err != nil {
		return outcome, err
	}
	current, found := tool.Decide(held.Plan, stock).Find(held.Asked.Tool)
	found = found && current.Held(held.Asked)
	approval := job.Approval(held.Asked)
	// A tool that has been handed to the project since the call was held is no longer the subject's to decide.
	if current.ApprovalWindow > 0 && current.Approver != core.SubjectApproves {
		approval.Approver = core.ProjectApproves
	}
	if err := checkDecider(caller, approval, held.Plan.Grant); err != nil {
		return outcome, err
	}

	down, gone := stock.ServerDown(approval.Tool), false
	respond := func() (core.Step, error) {
		if down && d.Approved {
			return core.Step{}, core.Errorf(core.Unavailable, "the tool's MCP server is down, so nothing was decided: approve the call when the server is back")
		}
		// The call is answered here, or the job would wait until it expires.
		if gone = !found && !down; gone {
			return core.Call{}.Answer(core.CallRefused, fmt.Sprintf("'%s' was not called: no such tool is available.", approval.Tool)), nil
		}
		outcome = view.DecisionOutcome{Changed: true, Approved: d.Approved, DecidedBy: d.DecidedBy}
		decision := core.Step{Kind: core.ApprovalDecided, Approved: d.Approved, Text: d.Note, DecidedBy: d.DecidedBy}
		if caller.Token != nil {
			decision.Approver = core.SubjectApproves
		}
		return decision, nil
	}
	err = s.answer(ctx, caller, job.ID, callID, core.ApprovalAsked, respond, func(first core.Step) error {
		switch {
		case first.Kind != core.ApprovalDecided:
			return core.Errorf(core.Conflict, "this call has been given up, so nothing was changed")
		case first.DecidedBy == "" && !first.At.Before(held.Asked.ExpiresAt):
			return expired(held.Asked)
		case first.Approved != d.Approved:
			return core.Errorf(core.Conflict, "this call has already been decided otherwise, and that stands")
		}
		outcome = view.DecisionOutcome{Approved: first.Approved, DecidedBy: first.DecidedBy}
		return nil
	})
	if err == nil && gone {
		err = errToolGone
	}
	return outcome, err
}

// stockFor returns the tools among which to look for a held call's. It contacts MCP servers only for an MCP tool.
func (s *Service) stockFor(ctx context.Context, project uuid.UUID, held store.HeldCall) (tool.Stock, error) {
	plan := held.Plan
	if held.Asked.ToolKind != core.KindMCP {
		plan.Grant.Capabilities = slices.DeleteFunc(slices.Clone(plan.Grant.Capabilities), func(c core.Capability) bool { return c == core.CanMCPTools })
	}
	return s.Registry.Stock(ctx, project, held.Revision, plan, true)
}

// decider returns the name that a decision is recorded under. Handlers trust it, so a token cannot choose it.
func decider(caller core.Caller, given string) (string, error) {
	if caller.Token == nil {
		return cmp.Or(strings.TrimSpace(given), caller.Name()), core.CheckLabel("decided_by", given)
	}
	if given != "" && given != caller.Token.Subject {
		return "", core.Invalidf("decided_by", "is always the subject when a token decides: leave it out, or decide with a project key")
	}
	return caller.Token.Subject, nil
}

// checkDecider refuses a token that may not decide a call of a run with the given grant. Any key that gets here may.
func checkDecider(caller core.Caller, a core.Approval, run core.Grant) error {
	switch token := caller.Token; {
	case token == nil:
	case a.Reason == core.RestoredReason:
		return core.Errorf(core.Forbidden, "the database was restored, so this job may have made the call already: decide with a project key")
	case a.Approver != core.SubjectApproves:
		return core.Errorf(core.Forbidden, `only the project decides this call: use an admin or an operator key, or set the tool's approver to "subject" for later calls`)
	case !token.Can(core.CanApprovals):
		return core.Errorf(core.Forbidden, "this token lacks the approvals capability: mint one that has it, or decide with a project key")
	case token.Shortfall(run) != "":
		return core.Errorf(core.Forbidden, "this token's grant does not cover the run's %s: mint one that does, or decide with a project key", token.Shortfall(run))
	}
	return nil
}
