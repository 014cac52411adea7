package jobs

import (
	"context"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// SkippedJob is a job that a bulk retry or a bulk cancel left as it was.
type SkippedJob struct {
	JobID  uuid.UUID `json:"job_id" format:"uuid" doc:"The job that was selected."`
	Reason string    `json:"reason" doc:"Why it was left as it was."`
}

// selection is the jobs that a bulk action is asked for: those with the ids, or else a page of those that match the filter.
type selection struct {
	ids    []uuid.UUID
	filter core.JobFilter
	paging core.Paging
}

// selected returns the ids in a selection. prepare checks a filter for the action, and adds what the action implies.
func (s *Service) selected(ctx context.Context, caller core.Caller, which selection, prepare func(*selection) error) (core.Page[uuid.UUID], error) {
	if len(which.ids) > 0 {
		if (which.filter != core.JobFilter{} || which.paging != core.Paging{}) {
			return core.Page[uuid.UUID]{}, core.Invalidf("job_ids", "cannot be combined with filters: send one or the other")
		}
		return core.Page[uuid.UUID]{Data: which.ids}, nil
	}
	if err := prepare(&which); err != nil {
		return core.Page[uuid.UUID]{}, err
	}
	page, err := s.Store.Jobs(ctx, caller, which.filter, which.paging)
	return core.MapPage(page, func(job core.Job) uuid.UUID { return job.ID }), err
}
