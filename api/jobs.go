package api

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/app/calls"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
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
	core.JobFilter
	HasToolErrors optionalBool `query:"tool_errors" doc:"true: only jobs in which a tool's result was an error. false: only the others."`
	core.Paging
}

type approvalsInput struct {
	core.ApprovalFilter
	core.Paging
}

type callsInput struct {
	core.CallFilter
	core.Paging
}

type stepsInput struct {
	JobID uuid.UUID `path:"job_id" format:"uuid"`
	core.TranscriptQuery
}

type callInput[T any] struct {
	JobID  uuid.UUID `path:"job_id" format:"uuid"`
	CallID string    `path:"call_id"`
	Body   T
}

func fromJobID[O any](method func(context.Context, core.Caller, uuid.UUID) (O, error)) func(context.Context, core.Caller, *byJob) (O, error) {
	return func(ctx context.Context, c core.Caller, in *byJob) (O, error) { return method(ctx, c, in.JobID) }
}

func jobRoutes(r routes, s *app.Services) {
	handle(r, op{"GET /v1/agents/jobs", core.ReadJobs, 200, "listJobs", "List jobs"},
		func(ctx context.Context, c core.Caller, in *jobsInput) (core.Page[view.Job], error) {
			in.ToolErrors = in.HasToolErrors.given
			return s.Jobs.List(ctx, c, in.JobFilter, in.Paging)
		})
	handle(r, op{"GET " + job, core.ReadJobs, 200, "getJob", "Poll a job"},
		func(ctx context.Context, c core.Caller, in *pollInput) (view.Job, error) {
			return s.Streams.AwaitJob(ctx, c, in.JobID, time.Duration(in.Wait*float64(time.Second)))
		})
	handleNoContent(r, op{"DELETE " + job, core.ManageProject, 204, "deleteJob", "Delete a job that has ended"},
		func(ctx context.Context, c core.Caller, in *byJob) error { return s.Jobs.Delete(ctx, c, in.JobID) })
	handle(r, op{"POST " + job + "/cancel", core.ControlJobs, 200, "cancelJob", "Cancel a job and its subagents"}, fromJobID(s.Jobs.Cancel))
	handle(r, op{"POST /v1/agents/jobs/cancel", core.CancelAll, 200, "cancelJobs", "Cancel many jobs"}, fromBody(s.Jobs.CancelAll))
	handle(r, op{"POST " + job + "/retry", core.ControlJobs, 202, "retryJob", "Carry a failed job on from its transcript, in a new job"}, fromJobID(s.Jobs.Retry))
	handle(r, op{"POST /v1/agents/jobs/retry", core.RetryAll, 202, "retryJobs", "Retry many failed jobs"}, fromBody(s.Jobs.RetryAll))
	handle(r, op{"POST " + job + "/redeliver", core.ControlJobs, 202, "redeliverCallback", "Send a job's callback again"}, fromJobID(s.Jobs.Redeliver))
	handle(r, op{"GET " + job + "/workflow", core.ReadRecords, 200, "getWorkflow", "Describe a job's workflow, live from Temporal"}, fromJobID(s.Jobs.Workflow))
	handle(r, op{"GET " + job + "/steps", core.ReadRecords, 200, "listSteps", "Read a job's transcript"},
		func(ctx context.Context, c core.Caller, in *stepsInput) (core.Page[core.Entry], error) {
			return s.Jobs.Steps(ctx, c, in.JobID, in.TranscriptQuery)
		})
	handle(r, op{"POST " + job + "/tool-results/{call_id}", core.SubmitJobs, 200, "answerClientTool", "Answer a call to a client tool"},
		func(ctx context.Context, c core.Caller, in *callInput[calls.ToolResult]) (view.Job, error) {
			return s.Calls.AnswerClientTool(ctx, c, in.JobID, in.CallID, in.Body)
		})
	handle(r, op{"POST " + job + "/approvals/{call_id}", core.ControlJobs, 200, "decideApproval", "Approve or deny a held call"},
		func(ctx context.Context, c core.Caller, in *callInput[calls.Decision]) (view.Job, error) {
			return s.Calls.Decide(ctx, c, in.JobID, in.CallID, in.Body)
		})
	handle(r, op{"GET /v1/approvals", core.ReadJobs, 200, "listApprovals", "List the calls that wait for a decision"},
		func(ctx context.Context, c core.Caller, in *approvalsInput) (core.Page[core.Approval], error) {
			return s.Calls.Approvals(ctx, c, in.ApprovalFilter, in.Paging)
		})
	handle(r, op{"GET /v1/calls", core.ReadRecords, 200, "listUnknownCalls", "List the calls whose outcome is unknown"},
		func(ctx context.Context, c core.Caller, in *callsInput) (core.Page[core.UnknownCall], error) {
			return s.Calls.Unknown(ctx, c, in.CallFilter, in.Paging)
		})
	handle(r, op{"POST " + job + "/calls/{call_id}/resolve", core.ResolveCalls, 200, "resolveCall", "Say what became of a call whose outcome is unknown"},
		func(ctx context.Context, c core.Caller, in *callInput[calls.Resolution]) (core.UnknownCall, error) {
			return s.Calls.Resolve(ctx, c, in.JobID, in.CallID, in.Body)
		})
}
