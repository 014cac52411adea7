package reruns

import (
	"context"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/tool/rerun"
)

// Comparison says how a rerun that has ended differs from its original job.
func (s *Service) Comparison(ctx context.Context, caller core.Caller, id uuid.UUID) (view.Comparison, error) {
	again, err := s.withSteps(ctx, caller, id)
	switch {
	case err != nil:
		return view.Comparison{}, err
	case again.Job.Source != core.FromRerun:
		return view.Comparison{}, core.Errorf(core.Conflict, "this job is not a rerun: use the job_id that POST /v1/agents/jobs/{job_id}/rerun answers with")
	case !again.Job.Status.Final():
		return view.Comparison{}, core.Errorf(core.Conflict, "this rerun has not ended: wait for it")
	}
	original, err := s.withSteps(ctx, caller, *again.Job.SourceID)
	if err != nil {
		return view.Comparison{}, err
	}
	return rerun.Compare(original, again), nil
}

func (s *Service) withSteps(ctx context.Context, caller core.Caller, id uuid.UUID) (rerun.Transcript, error) {
	job, plan, err := s.Store.JobWithPlan(ctx, caller.ProjectID, id)
	if err != nil {
		return rerun.Transcript{}, err
	}
	steps, err := s.Store.StepsBetween(ctx, id, 0, job.LastSeq)
	return rerun.Transcript{Job: view.OfJob(caller, job), Steps: steps, Structured: plan.Agent.OutputSchema != nil}, err
}
