package jobs

import (
	"context"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// StartScheduled starts a job under its agent's definition of today. A job that may not run any more fails, and so
// sends its callback and its event. A disabled subject is noticed by the run, as for any job.
func (s *Service) StartScheduled(ctx context.Context, id uuid.UUID) error {
	job, err := s.Store.StoredJob(ctx, id)
	if core.KindOf(err) == core.NotFound {
		return nil
	} else if err != nil {
		return err
	}
	start := store.Start{Job: job.Job, Plan: job.Plan}
	start.Plan.Trace = "" // the trace of the submit ended long ago
	defined, err := s.Registry.Agent(ctx, job.ProjectID, job.Revision, job.Agent)
	switch {
	case core.KindOf(err) != "":
		start.FailAtOnce = core.Failf(core.CodeAgentMissing, "%v", err)
	case err != nil:
		return err
	default:
		start.Plan.Agent = defined
	}
	if job.Visibility == core.Own && start.FailAtOnce == nil {
		if err := s.applyUserLimits(ctx, job, &start); err != nil {
			return err
		}
	}
	return s.Announcer.Result(s.Store.StartScheduled(ctx, start))
}

// applyUserLimits holds an end-user's own job to the limits of the day on which it runs, so that run_at is no way around them.
func (s *Service) applyUserLimits(ctx context.Context, job store.StoredJob, start *store.Start) error {
	limits, err := s.Admission.LimitsOn(ctx, job.Owner(), job.Revision)
	if err != nil {
		return err
	}
	if err = limits.CheckTokens(ctx); core.KindOf(err) == core.TooMany {
		start.FailAtOnce = core.Failf(core.CodeLimitReached, "%v", err)
		return nil
	}
	start.OpenLimits = limits.OpenJobs()
	return err
}
