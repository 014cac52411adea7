package jobs

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// ScheduleFollowUp implements tool.FollowUps. The follow-up continues its origin's session with the same grant,
// visibility, callback and metadata, and without client tools.
func (s *Service) ScheduleFollowUp(ctx context.Context, originID uuid.UUID, callID string, request core.Request, at func() (time.Time, error)) (core.Job, error) {
	origin, err := s.Store.StoredJob(ctx, originID)
	if err != nil {
		return core.Job{}, err
	}
	// This comes before every check, because a call that is run again after a crash must not be told that it failed.
	receipt := core.Receipt{Key: core.Digest("follow-up", origin.SessionID, callID)}
	if job, err := s.Store.Repeated(ctx, origin.ProjectID, receipt); core.KindOf(err) != core.NotFound {
		return job, err
	}
	n := core.NewJob{
		ID: core.NewID(), ProjectID: origin.ProjectID, SessionID: origin.SessionID, Source: core.FromFollowUp, SourceID: &origin.ID, ScheduledBy: origin.ID,
		Plan:    core.Plan{Agent: origin.Plan.Agent, Grant: origin.Plan.Grant, RequiredTools: origin.Plan.RequiredTools, Signed: origin.Plan.Signed, RulesVersion: origin.Plan.RulesVersion},
		Request: request, Visibility: origin.Visibility, Metadata: origin.Metadata, Callback: origin.Target,
		Receipts: []core.Receipt{receipt}, MayBeRepeat: origin.Restored(),
	}
	if origin.Source == core.FromFollowUp {
		n.SourceID = origin.SourceID
	}
	if n.RunAt, err = at(); err != nil {
		return core.Job{}, err
	}
	limits, err := s.Admission.LimitsOn(ctx, origin.Owner(), origin.Revision)
	if err != nil {
		return core.Job{}, err
	}
	return limits.Within(ctx, n, s.Accept)
}

// PendingFollowUps implements tool.FollowUps.
func (s *Service) PendingFollowUps(ctx context.Context, origin core.Job) (core.Page[core.FollowUp], error) {
	return s.Store.PendingFollowUps(ctx, origin)
}

// CancelFollowUp implements tool.FollowUps. Cancelling a follow-up twice succeeds.
func (s *Service) CancelFollowUp(ctx context.Context, origin core.Job, id uuid.UUID) error {
	followUp, err := s.Store.FollowUp(ctx, origin, id)
	switch {
	case err != nil || followUp.Status == core.Cancelled:
		return err
	case !followUp.Pending():
		return core.Errorf(core.Conflict, "this follow-up has started already, so it was not cancelled")
	}
	return s.Announcer.Result(s.Store.End(ctx, id, core.Failf(core.CodeCancelled, "the agent cancelled this follow-up")))
}
