package jobs

import (
	"cmp"
	"context"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const defaultRetries = 100

// RetryRequest selects the failed jobs to retry: by their ids, or by the filters of the list of jobs.
type RetryRequest struct {
	JobIDs []uuid.UUID `json:"job_ids,omitempty" minItems:"1" maxItems:"1000" doc:"The jobs to retry. Without it, since is required, and the filters select among the failed jobs that have not been retried."`
	core.JobFilter
	Limit  int    `json:"limit,omitempty" minimum:"1" maximum:"1000" doc:"How many of the jobs that match to take, newest first. Default 100."`
	Cursor string `json:"cursor,omitempty" maxLength:"100" doc:"The next_cursor of the answer before."`
}

// RetryReport says what a bulk retry did with each job that it selected.
type RetryReport struct {
	Retried    []RetriedJob `json:"retried" doc:"The jobs that have a retry."`
	Skipped    []SkippedJob `json:"skipped" doc:"The jobs that could not be retried."`
	NextCursor *string      `json:"next_cursor" doc:"Set if more jobs match: send the request again with it as cursor."`
}

// RetriedJob is a failed job, and the job that carries it on.
type RetriedJob struct {
	JobID     uuid.UUID `json:"job_id" format:"uuid" doc:"The failed job."`
	RetriedBy uuid.UUID `json:"retried_by" format:"uuid" doc:"The job that carries it on."`
}

// RetryAll retries each job that a request selects. If it is cut short, the same request finishes the work.
func (s *Service) RetryAll(ctx context.Context, caller core.Caller, r RetryRequest) (RetryReport, error) {
	page, err := s.selected(ctx, caller, selection{r.JobIDs, r.JobFilter, core.Paging{Limit: r.Limit, Cursor: r.Cursor}}, onlyRetriable)
	report := RetryReport{Retried: []RetriedJob{}, Skipped: []SkippedJob{}, NextCursor: page.NextCursor}
	if err != nil {
		return report, err
	}
	for _, id := range page.Data {
		switch retry, err := s.Retry(ctx, caller, id); {
		case err == nil:
			report.Retried = append(report.Retried, RetriedJob{JobID: id, RetriedBy: retry.ID})
		case core.KindOf(err) != "":
			report.Skipped = append(report.Skipped, SkippedJob{JobID: id, Reason: err.Error()})
		default:
			return report, err
		}
	}
	return report, nil
}

func onlyRetriable(which *selection) error {
	f := &which.filter
	switch {
	case f.Since.IsZero():
		return core.Invalidf("since", "is required without job_ids, so that no old job is run by mistake: give the time at which the outage began")
	case f.Status != "" && f.Status != core.Failed:
		return core.Invalidf("status", "must be failed or left out: no other job can be retried")
	}
	f.Status, f.NotRetried, which.paging.Limit = core.Failed, true, cmp.Or(which.paging.Limit, defaultRetries)
	return nil
}
