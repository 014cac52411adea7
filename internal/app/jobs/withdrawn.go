package jobs

import (
	"context"
	"errors"
	"log/slog"
	"slices"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// endBatch is how many jobs are ended before their ends are announced.
const endBatch = 100

// AfterEdit announces what a change of definitions has done to a project's jobs, and ends those that have lost their grant.
// It goes on if the caller disconnects. The edit stands whatever happens here, so an error is only logged.
func (s *Service) AfterEdit(ctx context.Context, project uuid.UUID, effects store.Effects) {
	s.Announcer.Announce(effects.Changes)
	for why, ids := range effects.ToEnd {
		for some := range slices.Chunk(ids, endBatch) {
			if err := s.Announcer.Result(s.Store.EndMany(context.WithoutCancel(ctx), project, some, &why)); err != nil {
				slog.Warn("jobs that have lost their grant are left for their runs to end", "project_id", project, "error", err)
				return
			}
		}
	}
}

// endIfWithdrawn ends a job that was accepted for later just as its grant was withdrawn, too late for that edit to find it.
// If this fails, the job ends when it is due.
func (s *Service) endIfWithdrawn(ctx context.Context, job core.Job, plan core.Plan) {
	_, err := s.Store.GrantNow(ctx, job, plan)
	if why, withdrawn := errors.AsType[*core.Failure](err); withdrawn {
		err = s.Announcer.Result(s.Store.End(ctx, job.ID, why))
	}
	if err != nil {
		slog.Warn("a scheduled job's grant is left to be checked when it is due", "job_id", job.ID, "error", err)
	}
}

// checkNotWithdrawn refuses to retry a job that has lost its grant.
func (s *Service) checkNotWithdrawn(ctx context.Context, job core.Job, plan core.Plan) error {
	_, err := s.Store.GrantNow(ctx, job, plan)
	if why, withdrawn := errors.AsType[*core.Failure](err); withdrawn {
		return core.Errorf(core.Conflict, "%s, so its grant is withdrawn: submit a new job if the work is still wanted", why.Message)
	}
	return err
}
