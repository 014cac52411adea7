package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/nightshift-agents/nightshift/internal/cli/manifest"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

// Replay says which jobs to rerun, on what, and which differences fail the command.
type Replay struct {
	// JobIDs names the jobs. Without any, they are the Last ones that match Filter.
	JobIDs []string
	Filter nightshift.ListJobsParams
	Last   int
	// File or Version says what to rerun them on. With neither, that is each agent's current version.
	File    string
	Getenv  func(string) string
	Version int
	// GuardsOnly judges the jobs' calls, and reruns none.
	GuardsOnly bool

	Concurrency int
	// Timeout is how long one rerun may take before it is cancelled.
	Timeout    time.Duration
	FailOn     []string
	AllowEmpty bool
}

// Replay reruns jobs, and prints how each differs from its original. However it ends, it leaves no rerun running.
func (s Session) Replay(ctx context.Context, r Replay) error {
	jobs, err := s.jobsToReplay(ctx, r)
	if err != nil {
		return err
	}
	var file replayFile
	if r.File != "" {
		if file, err = readReplayFile(ApplyOptions{File: r.File, Environment: manifest.Environment{Getenv: r.Getenv}}); err != nil {
			return err
		}
	}
	if len(jobs) == 0 && !r.AllowEmpty {
		return errors.New("no job matches, so nothing was checked: check --agent and the filters, or pass --allow-empty for a new agent")
	}
	var guards *nightshift.GuardReport
	if r.File != "" || r.GuardsOnly {
		if guards, err = s.judgeCalls(ctx, file, jobs); err != nil {
			return err
		}
	}
	if r.GuardsOnly {
		return cmp.Or(s.show(map[string]any{"guards": guards}, describeGuards(*guards, len(jobs))), guardsOutcome(guards, r.FailOn))
	}
	requests, err := s.rerunRequests(ctx, r, file, jobs)
	if err != nil {
		return err
	}
	s.note("Rerunning %s on recorded tool results. No tool is called.", count(len(jobs), "job"))

	results := make([]replayed, len(jobs))
	var progress sync.Mutex
	done := 0
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(r.Concurrency)
	for i, job := range jobs {
		group.Go(func() (err error) {
			if results[i], err = s.replayOne(groupCtx, job.JobID, requests[job.Agent], r.Timeout); err == nil {
				results[i].noteGuards(guards)
				progress.Lock()
				defer progress.Unlock()
				done++
				s.note("[%d/%d] %s %s", done, len(jobs), job.JobID, results[i].summary())
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	report := newReplayReport(results, guards)
	if err := s.show(report, report.text()); err != nil {
		return err
	}
	return report.outcome(r.FailOn)
}

func (s Session) jobsToReplay(ctx context.Context, r Replay) (jobs []nightshift.Job, err error) {
	for _, id := range r.JobIDs {
		job, err := s.client.GetJob(ctx, id)
		if err != nil {
			return nil, fmt.Errorf("job %s: %w", id, err)
		}
		jobs = append(jobs, job)
	}
	if len(jobs) > 0 {
		return jobs, nil
	}
	r.Filter.PageSize = pageSize(2 * r.Last)
	for job, err := range s.client.ListJobs(ctx, r.Filter) {
		if err != nil {
			return nil, err
		}
		// A job that was cancelled, or that no model answered, shows nothing to compare a rerun with. Guards judge any job's calls.
		if job.Status == nightshift.StatusCompleted || job.ModelCalls > 0 && (job.Status == nightshift.StatusFailed || r.GuardsOnly) {
			jobs = append(jobs, job)
		}
		if len(jobs) == r.Last {
			break
		}
	}
	return jobs, nil
}

// rerunRequests returns what to rerun the jobs on, by their agents' names.
func (s Session) rerunRequests(ctx context.Context, r Replay, file replayFile, jobs []nightshift.Job) (_ map[string]nightshift.RerunRequest, err error) {
	requests := map[string]nightshift.RerunRequest{}
	for _, job := range jobs {
		requests[job.Agent] = nightshift.RerunRequest{Version: r.Version}
	}
	if r.File == "" {
		return requests, nil
	}
	for agent := range requests {
		if requests[agent], err = s.requestFrom(ctx, file, agent); err != nil {
			return nil, err
		}
	}
	return requests, nil
}

// replayOne reruns a job. It returns an error only for a failure that the other jobs would meet too.
func (s Session) replayOne(ctx context.Context, job string, request nightshift.RerunRequest, timeout time.Duration) (replayed, error) {
	if err := ctx.Err(); err != nil {
		return replayed{}, err
	}
	comparison, err := s.rerun(ctx, job, request, timeout)
	problem, _ := errors.AsType[*nightshift.Problem](err)
	switch {
	case err == nil:
		return replayedAs(comparison), nil
	case errors.Is(err, errRerunTooSlow):
		return notReplayed(job, err.Error()), nil
	case problem != nil && (problem.Status == http.StatusNotFound || problem.Status == http.StatusConflict):
		return notReplayed(job, problem.Detail), nil
	}
	return replayed{}, err
}
