package cli

import (
	"cmp"
	"context"
	"fmt"
	"reflect"

	"github.com/nightshift-agents/nightshift/internal/core"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

// CancelJobs cancels the jobs that have the given ids, or all that match, and prints what has become of them.
func (s Session) CancelJobs(ctx context.Context, ids []string, which nightshift.CancelRequest) error {
	switch {
	case reflect.ValueOf(which).IsZero() == (len(ids) == 0):
		return Usagef("give either the ids of jobs or filters, such as --status scheduled")
	case len(ids) == 1:
		return s.cancelJob(ctx, ids[0])
	case len(ids) > 1:
		which.JobIDs = ids
	}
	all := nightshift.CancelReport{Cancelled: []string{}, Skipped: []nightshift.SkippedJob{}}
	var err error
	for more := true; more; more = which.Cursor != "" {
		var page nightshift.CancelReport
		page, err = s.client.CancelJobs(ctx, which)
		all.Cancelled, all.Skipped, which.Cursor = append(all.Cancelled, page.Cancelled...), append(all.Skipped, page.Skipped...), core.OrZero(page.NextCursor)
	}
	if err != nil && len(all.Cancelled) == 0 {
		return err
	}
	text := fmt.Sprintf("Jobs cancelled: %d\n", len(all.Cancelled))
	for _, job := range all.Skipped {
		text += fmt.Sprintf("Skipped %s: %s\n", job.JobID, job.Reason)
	}
	return cmp.Or(s.show(all, text), err)
}

func (s Session) cancelJob(ctx context.Context, id string) error {
	job, err := s.client.CancelJob(ctx, id)
	if err != nil {
		return err
	}
	if job.Final() && job.Status != nightshift.StatusCancelled {
		return s.show(job, fmt.Sprintf("Job %s had already %s, and that stands.\n", job.JobID, job.Status))
	}
	return s.show(job, fmt.Sprintf("Job %s is %s.\n", job.JobID, job.Status))
}
