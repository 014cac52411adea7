package dispatch

import (
	"context"
	"log/slog"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/service"
	"github.com/nightshift-agents/nightshift/workflows"
)

// queryTimeout is how long a description waits for a worker to answer the status query.
const queryTimeout = 3 * time.Second

// WorkflowURL links to a job's history in Temporal UI. It is empty if the UI's address is not set.
func (d *Dispatcher) WorkflowURL(job uuid.UUID) string {
	if d.historyURL == "" {
		return ""
	}
	return d.historyURL + workflows.JobID(job)
}

// Describe asks Temporal, and through it the workflow, how a job stands.
func (d *Dispatcher) Describe(ctx context.Context, job uuid.UUID) (service.Workflow, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	view := service.Workflow{WorkflowID: workflows.JobID(job), Phase: "absent", TemporalUIURL: core.NonZero(d.WorkflowURL(job))}
	described, err := d.client.DescribeWorkflowExecution(ctx, view.WorkflowID, "")
	if isNotFound(err) {
		return view, nil
	} else if err != nil {
		slog.Warn("a workflow could not be described", "job_id", job, "error", err)
		return view, core.Errorf(core.Unavailable, "Temporal cannot be reached: try again, or poll the job, which does not need it")
	}
	info := described.GetWorkflowExecutionInfo()
	view.RunID, view.Status = info.GetExecution().GetRunId(), strings.ToLower(info.GetStatus().String())
	view.HistoryEvents, view.HistoryBytes = info.GetHistoryLength(), info.GetHistorySizeBytes()
	if pending := described.GetPendingActivities(); len(pending) > 0 {
		view.PendingActivity, view.Attempt = new(pending[0].GetActivityType().GetName()), new(int(pending[0].GetAttempt()))
	}

	ctx, cancel = context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	status := workflows.Status{Phase: "unknown"}
	if answer, err := d.client.QueryWorkflow(ctx, view.WorkflowID, "", workflows.StatusQuery); err == nil {
		if err := answer.Get(&status); err != nil {
			return view, err
		}
	}
	if view.Phase = status.Phase; status.Phase == "waiting" {
		view.WaitingFor = status.Wait.Reason
	}
	return view, nil
}
