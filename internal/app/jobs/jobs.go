// Package jobs accepts jobs, whatever starts them, and reads, cancels and retries them and their conversations.
package jobs

import (
	"context"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/admission"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/engine/announce"
	"github.com/nightshift-agents/nightshift/internal/engine/registry"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// Engine is what is needed of Temporal beyond what is announced.
type Engine interface {
	Describe(ctx context.Context, job core.Job) (view.Workflow, error)
	WorkflowURL(job uuid.UUID) string
	HistoryURL(workflowID string) string
}

// Service holds the use cases.
type Service struct {
	Store         *store.Store
	Registry      *registry.Cache
	Announcer     *announce.Announcer
	Admission     *admission.Control
	Engine        Engine
	Webhooks      *webhook.Client
	CallbackHosts webhook.HostList
}

// Get reads a job, with the approvals that it waits for.
func (s *Service) Get(ctx context.Context, caller core.Caller, id uuid.UUID) (view.Job, error) {
	job, err := s.Store.Job(ctx, caller, id)
	if job.Status == core.Waiting {
		var pending core.Page[core.Approval]
		pending, err = s.Store.Approvals(ctx, caller, core.ApprovalFilter{JobID: id}, core.Paging{Limit: 1000})
		job.PendingApprovals = pending.Data
	}
	return view.OfJob(caller, job), err
}

// List lists the jobs that the caller may see.
func (s *Service) List(ctx context.Context, caller core.Caller, f core.JobFilter, p core.Paging) (core.Page[view.Job], error) {
	page, err := s.Store.Jobs(ctx, caller, f, p)
	return core.MapPage(page, func(job core.Job) view.Job { return view.OfJob(caller, job) }), err
}

// Act runs act on a job that the caller may see, and returns the job's state afterwards.
func (s *Service) Act(ctx context.Context, caller core.Caller, id uuid.UUID, act func(core.Job) error) (view.Job, error) {
	job, err := s.Store.Job(ctx, caller, id)
	if err == nil {
		err = act(job)
	}
	if err != nil {
		return view.Job{}, err
	}
	return s.Get(ctx, caller, id)
}

// ErrNotOwn refuses a token's action on a run that the project has only made visible to it.
var ErrNotOwn = core.Errorf(core.Forbidden, "the project started this job, so a token cannot change it: use a project key")

var cancelled = core.Failf(core.CodeCancelled, "the job was cancelled")

// Cancel ends a job and its subagents at once. A job that has ended stays as it is.
func (s *Service) Cancel(ctx context.Context, caller core.Caller, id uuid.UUID) (view.Job, error) {
	return s.Act(ctx, caller, id, func(job core.Job) error {
		if !caller.Started(job) {
			return ErrNotOwn
		}
		return s.Announcer.Result(s.Store.End(ctx, id, cancelled))
	})
}

// Delete deletes a job that has ended, which takes its turn out of the conversation.
func (s *Service) Delete(ctx context.Context, caller core.Caller, id uuid.UUID) error {
	job, err := s.Store.Job(ctx, caller, id)
	if err != nil {
		return err
	}
	return s.Store.DeleteJob(ctx, caller, job)
}

// Steps lists everything that a job did.
func (s *Service) Steps(ctx context.Context, caller core.Caller, id uuid.UUID, r core.TranscriptQuery) (core.Page[core.Entry], error) {
	if _, err := s.Store.Job(ctx, caller, id); err != nil {
		return core.Page[core.Entry]{}, err
	}
	page, err := s.Store.Steps(ctx, id, r)
	return core.MapPage(page, core.Step.Entry), err
}

// Workflow describes a job's workflow.
func (s *Service) Workflow(ctx context.Context, caller core.Caller, id uuid.UUID) (view.Workflow, error) {
	job, err := s.Store.Job(ctx, caller, id)
	if err != nil {
		return view.Workflow{}, err
	}
	return s.Engine.Describe(ctx, job)
}

// WorkflowURL links to a job's history in Temporal UI, or is empty.
func (s *Service) WorkflowURL(id uuid.UUID) string { return s.Engine.WorkflowURL(id) }

// HistoryURL links to any workflow's history in Temporal UI, or is empty.
func (s *Service) HistoryURL(workflowID string) string { return s.Engine.HistoryURL(workflowID) }

// Redeliver sends a final job's callback again.
func (s *Service) Redeliver(ctx context.Context, caller core.Caller, id uuid.UUID) (view.Job, error) {
	return s.Act(ctx, caller, id, func(job core.Job) error {
		switch {
		case !caller.Started(job):
			return ErrNotOwn
		case job.Callback == nil:
			return core.Errorf(core.Conflict, "this job was submitted without a callback_url: poll it instead")
		case !job.Status.Final():
			return core.Errorf(core.Conflict, "this job has not ended: its callback is sent when it does")
		}
		return s.Announcer.Result(s.Store.Redeliver(ctx, id))
	})
}
