package jobs

import (
	"context"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/tool"
)

// grantFor returns the grant that a submit runs under: the caller's own, or the run_as of a project key.
func (s *Service) grantFor(ctx context.Context, caller core.Caller, sub Submission) (core.Grant, error) {
	switch {
	case sub.RunAs != nil && !caller.May(core.ActAsUsers):
		return core.Grant{}, &core.Error{Kind: core.Forbidden, Field: "run_as", Message: "needs an admin key: leave it out, and the job runs under the token's grant"}
	case len(sub.RequiredTools) > 0 && caller.Token != nil:
		// The answer would tell an end-user which tools the project has.
		return core.Grant{}, &core.Error{Kind: core.Forbidden, Field: "required_tools", Message: "needs a project key: leave it out, or submit with the key and run_as"}
	case sub.RunAs == nil:
		return caller.Grant(), nil
	}
	if err := sub.RunAs.Check("run_as."); err != nil {
		return core.Grant{}, err
	}
	_, err := s.Store.EnabledSubject(ctx, caller.ProjectID, *sub.RunAs)
	return *sub.RunAs, err
}

// checkRequiredTools refuses a plan that does not reach one of its required tools.
func (s *Service) checkRequiredTools(ctx context.Context, n core.NewJob, revision int64) error {
	if len(n.Plan.RequiredTools) == 0 {
		return nil
	}
	stock, err := s.Registry.Stock(ctx, n.ProjectID, revision, n.Plan, n.Streamed)
	if absent := tool.Decide(n.Plan, stock).Lacking(n.Plan.RequiredTools); err == nil && absent != nil {
		return core.Invalidf("required_tools", "%.100q is out of this run's reach: %s", absent.Name, absent.Reason)
	}
	return err
}

// checkSession refuses a session that the caller cannot continue. A job that runs as an end-user stays in that end-user's
// sessions, or its model would read somebody else's conversation, and erasing the end-user would miss the job.
func (s *Service) checkSession(ctx context.Context, caller core.Caller, sub Submission) error {
	session, err := s.Store.Session(ctx, caller, sub.SessionID)
	if as := sub.RunAs; err == nil && as != nil && (core.OrZero(session.Subject) != as.Subject || core.OrZero(session.TenantID) != as.TenantID) {
		return core.Invalidf("session_id", "is not a session of run_as's subject and tenant: continue one of theirs, or leave it out")
	}
	return err
}

// checkReach refuses a token's submit to an agent outside its grant. An agent that does not exist gets the same answer,
// so that a token cannot find out which agents do. lookup is the error from building the job.
func (s *Service) checkReach(grant core.Grant, a core.Agent, lookup error) error {
	builtin := a.Builtin
	if core.KindOf(lookup) == core.NotFound {
		_, builtin = s.Registry.Builtin(a.Name)
	} else if lookup != nil && core.KindOf(lookup) == "" {
		return lookup
	}
	if !grant.ReachesAgent(a.Name, builtin) {
		return core.Errorf(core.Forbidden, `this token reaches no agent %.80q: check the name, and mint a token whose allowed_agents has it or is ["*"]`, a.Name)
	}
	return lookup
}
