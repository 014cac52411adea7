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

// SkippedJob is a job that a bulk retry left as it was.
type SkippedJob struct {
	JobID  uuid.UUID `json:"job_id" format:"uuid" doc:"The job that was selected."`
	Reason string    `json:"reason" doc:"What retrying it alone would have been refused with."`
}

// RetryAll retries each job that a request selects. If it is cut short, the same request finishes the work.
func (s *Service) RetryAll(ctx context.Context, caller core.Caller, r RetryRequest) (RetryReport, error) {
	ids, next, err := s.jobsToRetry(ctx, caller, r)
	report := RetryReport{Retried: []RetriedJob{}, Skipped: []SkippedJob{}, NextCursor: next}
	if err != nil {
		return report, err
	}
	for _, id := range ids {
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

func (s *Service) jobsToRetry(ctx context.Context, caller core.Caller, r RetryRequest) (ids []uuid.UUID, next *string, err error) {
	switch byID := len(r.JobIDs) > 0; {
	case byID && (r.JobFilter != core.JobFilter{} || r.Limit != 0 || r.Cursor != ""):
		return nil, nil, core.Invalidf("job_ids", "cannot be combined with filters: send one or the other")
	case byID:
		return r.JobIDs, nil, nil
	case r.Since.IsZero():
		return nil, nil, core.Invalidf("since", "is required without job_ids, so that no old job is run by mistake: give the time at which the outage began")
	case r.Status != "" && r.Status != core.Failed:
		return nil, nil, core.Invalidf("status", "must be failed or left out: no other job can be retried")
	}
	r.Status, r.NotRetried = core.Failed, true
	page, err := s.Store.Jobs(ctx, caller, r.JobFilter, core.Paging{Limit: cmp.Or(r.Limit, defaultRetries), Cursor: r.Cursor})
	return core.MapPage(page, func(job core.Job) uuid.UUID { return job.ID }).Data, page.NextCursor, err
}
