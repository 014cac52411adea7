package api

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/service"
	"github.com/nightshift-agents/nightshift/internal/store"
)

const job = "/v1/agents/jobs/{job_id}"

type byJob struct {
	JobID uuid.UUID `path:"job_id" format:"uuid"`
}

type pollInput struct {
	JobID uuid.UUID `path:"job_id" format:"uuid"`
	Wait  float64   `query:"wait" minimum:"0" maximum:"3600" doc:"Hold the request for up to this many seconds, until the job is final or waiting."`
}

type jobsInput struct {
	store.JobFilter
	core.Paging
}

type stepsInput struct {
	JobID uuid.UUID `path:"job_id" format:"uuid"`
	store.Reading
}

type callInput[T any] struct {
	JobID  uuid.UUID `path:"job_id" format:"uuid"`
	CallID string    `path:"call_id"`
	Body   T
}

func ofJob[O any](method func(context.Context, core.Caller, uuid.UUID) (O, error)) func(context.Context, core.Caller, *byJob) (O, error) {
	return func(ctx context.Context, c core.Caller, in *byJob) (O, error) { return method(ctx, c, in.JobID) }
}

func jobRoutes(r routes, s *service.Service) {
	answer(r, op{"GET /v1/agents/jobs", 200, "listJobs", "List jobs"},
		func(ctx context.Context, c core.Caller, in *jobsInput) (core.Page[core.Job], error) {
			return s.Jobs(ctx, c, in.JobFilter, in.Paging)
		})
	answer(r, op{"GET " + job, 200, "getJob", "Poll a job"},
		func(ctx context.Context, c core.Caller, in *pollInput) (core.Job, error) {
			return s.AwaitJob(ctx, c, in.JobID, time.Duration(in.Wait*float64(time.Second)))
		})
	remove(r, job, "deleteJob", "Delete a job that has ended (project key only)",
		func(ctx context.Context, c core.Caller, in *byJob) error { return s.DeleteJob(ctx, c, in.JobID) })
	answer(r, op{"POST " + job + "/cancel", 200, "cancelJob", "Cancel a job and its subagents"}, ofJob(s.CancelJob))
	answer(r, op{"POST " + job + "/redeliver", 202, "redeliverCallback", "Send a job's callback again"}, ofJob(s.Redeliver))
	answer(r, op{"GET " + job + "/workflow", 200, "getWorkflow", "Describe a job's workflow, live from Temporal (project key only)"}, ofJob(s.Workflow))
	answer(r, op{"GET " + job + "/steps", 200, "listSteps", "Read a job's transcript (project key only)"},
		func(ctx context.Context, c core.Caller, in *stepsInput) (core.Page[core.Entry], error) {
			return s.Steps(ctx, c, in.JobID, in.Reading)
		})
	answer(r, op{"POST " + job + "/tool-results/{call_id}", 200, "answerClientTool", "Answer a call to a client tool"},
		func(ctx context.Context, c core.Caller, in *callInput[service.ToolResult]) (core.Job, error) {
			return s.AnswerClientTool(ctx, c, in.JobID, in.CallID, in.Body)
		})
	answer(r, op{"POST " + job + "/approvals/{call_id}", 200, "decideApproval", "Approve or deny a held call"},
		func(ctx context.Context, c core.Caller, in *callInput[service.Decision]) (core.Job, error) {
			return s.Decide(ctx, c, in.JobID, in.CallID, in.Body)
		})
	answer(r, op{"GET /v1/approvals", 200, "listApprovals", "List the calls that wait for a decision"}, query(s.Approvals))
}
