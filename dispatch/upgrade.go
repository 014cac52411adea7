package dispatch

import (
	"context"
	"log/slog"
	"strings"

	"github.com/google/uuid"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"github.com/nightshift-agents/nightshift/workflows"
)

// This file clears up after release 0.1.0, whose workflows are on a task queue that no worker polls.

// isStranded reports whether a workflow is open on such a queue.
func isStranded(described *workflowservice.DescribeWorkflowExecutionResponse) bool {
	info := described.GetWorkflowExecutionInfo()
	return info.GetStatus() == enums.WORKFLOW_EXECUTION_STATUS_RUNNING && info.GetTaskQueue() != workflows.TaskQueue
}

// replaceWorkflow gives a job a new workflow, which goes on from the transcript. Temporal ends the old one in the same step,
// so no reconciler finds the job's workflow terminated.
func (d *Dispatcher) replaceWorkflow(ctx context.Context, job uuid.UUID) error {
	return d.restart(ctx, job, client.StartWorkflowOptions{WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_TERMINATE_EXISTING})
}

// terminateIfStranded makes way for a new workflow with the same id.
func (d *Dispatcher) terminateIfStranded(ctx context.Context, workflowID string) error {
	described, err := d.client.DescribeWorkflowExecution(ctx, workflowID, "")
	if isStranded(described) {
		err = d.client.TerminateWorkflow(ctx, workflowID, described.GetWorkflowExecutionInfo().GetExecution().GetRunId(), "Nightshift has been upgraded")
	}
	if isNotFound(err) {
		return nil
	}
	return err
}

// RemoveTemporalSchedules deletes the Temporal Schedules that release 0.1.0 made, and ends the workflows that they have started.
// One that is left does no harm, so a failure waits for the next start of a worker.
func (d *Dispatcher) RemoveTemporalSchedules(ctx context.Context) {
	if err := d.removeTemporalSchedules(ctx); err != nil && ctx.Err() == nil {
		slog.Warn("an earlier release's schedules may be left in Temporal", "error", err)
	}
}

func (d *Dispatcher) removeTemporalSchedules(ctx context.Context) error {
	schedules, err := d.client.ScheduleClient().List(ctx, client.ScheduleListOptions{})
	for err == nil && schedules.HasNext() {
		var entry *client.ScheduleListEntry
		if entry, err = schedules.Next(); err == nil && entry.WorkflowType.Name == "ScheduledRun" && strings.HasPrefix(entry.ID, "schedule-") {
			if err = d.removeTemporalSchedule(ctx, d.client.ScheduleClient().GetHandle(ctx, entry.ID)); isNotFound(err) {
				err = nil
			}
		}
	}
	return err
}

func (d *Dispatcher) removeTemporalSchedule(ctx context.Context, schedule client.ScheduleHandle) error {
	described, err := schedule.Describe(ctx)
	if err != nil {
		return err
	}
	for _, run := range described.Info.RunningWorkflows {
		if err := d.terminateIfStranded(ctx, run.WorkflowID); err != nil {
			return err
		}
	}
	return schedule.Delete(ctx)
}
