package jobs

import (
	"context"
	"maps"
	"slices"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// Retry carries a failed job on from its transcript, in a new job, and returns that one. Asking again returns the same job.
func (s *Service) Retry(ctx context.Context, caller core.Caller, id uuid.UUID) (view.Job, error) {
	job, err := s.Store.Job(ctx, caller, id)
	if err == nil {
		job, err = s.retry(ctx, caller, job)
	}
	return view.OfJob(caller, job), err
}

func (s *Service) retry(ctx context.Context, caller core.Caller, job core.Job) (core.Job, error) {
	if err := checkRetriable(caller, job); err != nil {
		return core.Job{}, err
	}
	if job.RetriedBy != nil {
		retry, err := s.Store.Job(ctx, caller, *job.RetriedBy)
		if core.KindOf(err) == core.NotFound {
			err = core.Errorf(core.Conflict, "this job's retry has been deleted, and the record of its calls with it: submit a new job")
		}
		return retry, err
	}
	failed, err := s.Store.FailedJob(ctx, job.ID)
	if err != nil {
		return core.Job{}, err
	}
	if caller.Token != nil {
		if field := caller.Token.Shortfall(failed.Plan.Grant); field != "" {
			return core.Job{}, core.Errorf(core.Forbidden, "a retry runs under the job's own grant, and this token's %s does not cover that: mint one that does", field)
		}
	}
	if err := s.checkNotWithdrawn(ctx, job, failed.Plan); err != nil {
		return core.Job{}, err
	}
	subject, err := s.Store.EnabledSubject(ctx, job.ProjectID, failed.Plan.Grant)
	if err != nil {
		return core.Job{}, err
	}
	n, err := s.newRetry(ctx, subject.Revision, job, failed)
	if core.KindOf(err) != "" {
		return core.Job{}, core.Errorf(core.Conflict, "the job's agent cannot run it now: %v", err)
	} else if err != nil {
		return core.Job{}, err
	}
	n.RetryBy, n.TokenMinted = &caller, caller.Minted
	limits, err := s.Admission.LimitsOf(ctx, caller, subject.Revision)
	if err == nil {
		err = limits.Check(ctx, true)
	}
	if err != nil {
		return core.Job{}, err
	}
	return limits.Within(ctx, n, s.Accept)
}

func checkRetriable(caller core.Caller, job core.Job) error {
	switch {
	case !caller.Started(job):
		return ErrNotOwn
	case job.Status != core.Failed:
		return core.Errorf(core.Conflict, "only a failed job can be retried, and this one is %s", job.Status)
	case job.ParentJobID != nil:
		return core.Errorf(core.Conflict, "this job is a subagent, whose parent has been told that it failed: retry job %s if that failed too", job.ParentJobID)
	case job.Source == core.FromRerun:
		return core.Errorf(core.Conflict, "this job is a rerun: rerun its original again")
	}
	return nil
}

// newRetry builds a job like the failed one, under the agent's current definition, so that a budget or a model can be corrected first.
// It has no client tools, because no client is connected.
func (s *Service) newRetry(ctx context.Context, revision int64, job core.Job, failed store.FailedJob) (core.NewJob, error) {
	request := *failed.Steps[0].Request
	n, err := s.newJob(ctx, job.ProjectID, revision, core.JobTemplate{
		Agent: job.Agent, Inputs: request.Inputs, RunAs: failed.Plan.Grant, RequiredTools: failed.Plan.RequiredTools, Metadata: job.Metadata, Signed: failed.Plan.Signed,
	})
	if err != nil {
		return n, err
	}
	n.Plan.FirstTry, n.Plan.RulesVersion = failed.Plan.OriginOf(job).FirstTry, failed.Plan.RulesVersion
	for _, steps := range failed.Subagents {
		replies, _ := core.PastReplies(steps, true)
		request.Past = append(request.Past, replies...)
	}
	replies, unfinished := core.PastReplies(failed.Steps, false)
	request.Past, request.Retry = append(request.Past, replies...), &core.Retry{Of: job.ID, Code: *job.ErrorCode, Unfinished: unfinished}

	request.Inputs = n.Request.Inputs
	n.Request, n.Callback, n.MayBeRepeat = request, failed.Callback, failed.Restored
	n.Source, n.SourceID, n.SessionID, n.Visibility = job.Source, job.SourceID, job.SessionID, job.Visibility
	n.Receipts = []core.Receipt{{Key: core.Digest("retry", job.ID)}}
	return n, s.forgetFailed(ctx, job.ProjectID, request)
}

// forgetFailed lets a retry make the calls again whose unknown outcome has been resolved as failed.
func (s *Service) forgetFailed(ctx context.Context, project uuid.UUID, request core.Request) error {
	unknown := map[string]*core.Step{}
	for _, reply := range request.Past {
		for i, result := range reply.Results {
			if result.Outcome == core.CallUnknown {
				unknown[result.CallID] = &reply.Results[i]
			}
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	failed, err := s.Store.ResolvedAsFailed(ctx, project, slices.Collect(maps.Keys(unknown)))
	for _, id := range failed {
		result := unknown[id]
		result.Outcome, result.Undelivered, result.Repeatable = core.CallFailed, true, true
		request.Retry.Cleared = append(request.Retry.Cleared, result.Tool)
	}
	return err
}
