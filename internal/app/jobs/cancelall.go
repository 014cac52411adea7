package jobs

import (
	"cmp"
	"context"
	"fmt"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const defaultCancels = 1000

// CancelRequest selects the jobs to cancel: by their ids, or by the filters of the list of jobs.
type CancelRequest struct {
	JobIDs []uuid.UUID `json:"job_ids,omitempty" minItems:"1" maxItems:"1000" doc:"The jobs to cancel. Without it, at least one filter is required, and the filters select among the jobs that have not ended."`
	core.JobFilter
	Limit  int    `json:"limit,omitempty" minimum:"1" maximum:"1000" doc:"How many of the jobs that match to take, in the order of the list. Default 1,000."`
	Cursor string `json:"cursor,omitempty" maxLength:"100" doc:"The next_cursor of the answer before."`
}

// CancelReport says what a bulk cancel did with each job that it selected.
type CancelReport struct {
	Cancelled  []uuid.UUID  `json:"cancelled" doc:"The ids of the jobs that it cancelled."`
	Skipped    []SkippedJob `json:"skipped" doc:"The jobs that had ended, or do not exist."`
	NextCursor *string      `json:"next_cursor" doc:"Set if more jobs may match: send the request again with it as cursor."`
}

// CancelAll cancels each job that a request selects, with its subagents. It goes on if the caller disconnects.
func (s *Service) CancelAll(ctx context.Context, caller core.Caller, r CancelRequest) (CancelReport, error) {
	page, err := s.selected(ctx, caller, selection{r.JobIDs, r.JobFilter, core.Paging{Limit: r.Limit, Cursor: r.Cursor}}, onlyOpen)
	report := CancelReport{Cancelled: []uuid.UUID{}, Skipped: []SkippedJob{}, NextCursor: page.NextCursor}
	if err != nil || len(page.Data) == 0 {
		return report, err
	}
	ctx = context.WithoutCancel(ctx)
	if err := s.Store.Audit(ctx, caller, "jobs.cancel", fmt.Sprintf("%d selected", len(page.Data))); err != nil {
		return report, err
	}
	changes, err := s.Store.EndMany(ctx, caller.ProjectID, page.Data, cancelled)
	if err := s.Announcer.Result(changes, err); err != nil {
		return report, err
	}
	ended := map[uuid.UUID]bool{}
	for _, job := range changes.Ended {
		ended[job.ID] = true
	}
	for _, id := range page.Data {
		if ended[id] {
			report.Cancelled = append(report.Cancelled, id)
			continue
		}
		job, err := s.Store.Job(ctx, caller, id)
		if err == nil {
			err = core.Errorf(core.Conflict, "this job had ended as %s, and that stands", job.Status)
		} else if core.KindOf(err) == "" {
			return report, err
		}
		report.Skipped = append(report.Skipped, SkippedJob{JobID: id, Reason: err.Error()})
	}
	return report, nil
}

func onlyOpen(which *selection) error {
	switch {
	case which.filter == core.JobFilter{}:
		return core.Errorf(core.Invalid, "no filter is given, which would cancel every job: send job_ids, or a filter such as source_id or status")
	case which.filter.Status.Final():
		return core.Invalidf("status", "must be scheduled, queued, running, waiting or left out: a job that has ended cannot be cancelled")
	}
	which.filter.Open, which.paging.Limit = true, cmp.Or(which.paging.Limit, defaultCancels)
	return nil
}
