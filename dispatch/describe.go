package dispatch

import (
	"context"
	"log/slog"
	"strings"
	"time"

	"github.com/google/uuid"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflowservice/v1"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/workflows"
)

// queryTimeout is how long a description waits for a worker to answer the status query.
const queryTimeout = 700 * time.Millisecond

// WorkflowURL links to a job's history in Temporal UI.
func (d *Dispatcher) WorkflowURL(job uuid.UUID) string { return d.HistoryURL(workflows.JobID(job)) }

// HistoryURL links to a workflow's history in Temporal UI. It is empty if the UI's address is not set, or without a workflow.
func (d *Dispatcher) HistoryURL(workflowID string) string {
	if d.historyURL == "" || workflowID == "" {
		return ""
	}
	return d.historyURL + workflowID
}

func (d *Dispatcher) describe(ctx context.Context, job uuid.UUID) (*workflowservice.DescribeWorkflowExecutionResponse, error) {
	return d.client.DescribeWorkflowExecution(ctx, workflows.JobID(job), "")
}

// Describe asks Temporal, and through it the workflow, how a job stands.
func (d *Dispatcher) Describe(ctx context.Context, job core.Job) (view.Workflow, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	out := view.Workflow{WorkflowID: workflows.JobID(job.ID), Phase: "absent", TemporalUIURL: core.NonZero(d.WorkflowURL(job.ID))}
	described, err := d.describe(ctx, job.ID)
	if isNotFound(err) {
		return out, nil
	} else if err != nil {
		slog.Warn("a workflow could not be described", "job_id", job.ID, "error", err)
		return out, core.Errorf(core.Unavailable, "Temporal cannot be reached: try again, or poll the job, which does not need it")
	}
	info := described.GetWorkflowExecutionInfo()
	out.RunID, out.Status = info.GetExecution().GetRunId(), strings.ToLower(info.GetStatus().String())
	out.HistoryEvents, out.HistoryBytes = info.GetHistoryLength(), info.GetHistorySizeBytes()
	if pending := described.GetPendingActivities(); len(pending) > 0 {
		out.PendingActivity, out.Attempt = new(pending[0].GetActivityType().GetName()), new(int(pending[0].GetAttempt()))
	}

	// A query would wait for a workflow task that is under way. Such a task is in a local activity, and the job shows which.
	task := described.GetPendingWorkflowTask()
	switch inTask := task.GetState() == enums.PENDING_WORKFLOW_TASK_STATE_STARTED; {
	case info.GetStatus() != enums.WORKFLOW_EXECUTION_STATUS_RUNNING:
		out.Phase = "done"
	case inTask && job.Status.Final():
		out.Phase = "delivering"
	case inTask:
		out.Phase, out.PendingActivity, out.Attempt = "running", new(workflows.RunAgent), new(int(task.GetAttempt()))
	default:
		status := d.query(ctx, job.ID)
		if out.Phase = status.Phase; status.Phase == "waiting" {
			out.WaitingFor = status.Wait.Reason
		}
	}
	if out.Phase == "delivering" && job.Callback != nil && job.Callback.Status == core.CallbackPending {
		out.PendingActivity, out.Attempt = new(workflows.DeliverCallback), new(job.Callback.Attempts+1)
	}
	return out, nil
}

// query asks a job's workflow for its status, whose phase is "unknown" if no worker answers in time.
func (d *Dispatcher) query(ctx context.Context, job uuid.UUID) (status workflows.Status) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	answer, err := d.client.QueryWorkflow(ctx, workflows.JobID(job), "", workflows.StatusQuery)
	if err != nil || answer.Get(&status) != nil {
		return workflows.Status{Phase: "unknown"}
	}
	return status
}
