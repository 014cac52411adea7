package dispatch

import (
	"context"
	"fmt"
	"strings"
	"time"

	"go.temporal.io/sdk/client"

	"github.com/google/uuid"
	"go.temporal.io/api/enums/v1"
	workflowpb "go.temporal.io/api/workflow/v1"
	"go.temporal.io/api/workflowservice/v1"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/engine/liveness"
	"github.com/nightshift-agents/nightshift/internal/store"
	"github.com/nightshift-agents/nightshift/workflows"
)

// A workflow closes by itself only after its job's end has been committed. If the job is open all the same, the database has been restored.

// reconcileFinished handles a job whose workflow has closed by itself.
func (r *Reconciler) reconcileFinished(ctx context.Context, job core.JobRef) error {
	seen, err := r.store.Inspect(ctx, job.ID)
	switch {
	case core.KindOf(err) == core.NotFound:
		return nil
	case err != nil:
		return err
	case seen.Job.Status.Final():
		return r.store.StopReconciling(ctx, job.ID)
	case !seen.Job.Restored():
		if err := r.recordLostEnd(ctx, seen.Job); err != nil {
			return err
		}
	}
	if err := r.restart(ctx, job.ID, client.StartWorkflowOptions{WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE}); !isAlreadyStarted(err) {
		return err
	}
	return nil
}

// recordLostEnd is called for an open job whose workflow has seen it end.
func (r *Reconciler) recordLostEnd(ctx context.Context, job core.Job) error {
	continuity, err := r.store.Continuity(ctx)
	if err != nil {
		return err
	}
	described, err := r.describe(ctx, job.ID)
	if err != nil {
		return err
	}
	if predatesRestore(job, described.GetWorkflowExecutionInfo(), continuity) {
		return r.store.MarkJobRestored(ctx, job.ID)
	}
	return liveness.RecordRestore(ctx, r.store, "job "+job.ID.String()+" is open, but its workflow has seen it end", 0)
}

// clockSkew is how far Temporal's clock may be ahead of PostgreSQL's.
const clockSkew = 5 * time.Second

// predatesRestore reports whether a job's workflow is left from before the restore that was last recorded, and so is no sign
// of another. A job that was still scheduled at the backup can meet such a workflow months later.
func predatesRestore(job core.Job, workflow *workflowpb.WorkflowExecutionInfo, continuity store.Continuity) bool {
	return (job.RunAt != nil || job.Restored()) && workflow.GetStartTime().AsTime().Before(continuity.RestoredAt.Add(clockSkew))
}

// laterWorkflows is how many of the latest workflows CheckForRestore compares with the database.
const laterWorkflows = 100

// CheckForRestore asks Temporal whether any job has ended since a worker last wrote to the database, without the database knowing of it.
// A worker calls it before it takes its lease. It finds the restore of a file-level backup, which looks like a plain restart from inside.
func (r *Reconciler) CheckForRestore(ctx context.Context) error {
	continuity, err := r.store.Continuity(ctx)
	if err != nil || continuity.RenewedAt.IsZero() {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 2*callTimeout)
	defer cancel()
	closed, err := r.client.ListWorkflow(ctx, &workflowservice.ListWorkflowExecutionsRequest{
		PageSize: laterWorkflows,
		Query: fmt.Sprintf("TaskQueue = '%s' AND WorkflowType = 'AgentJob' AND ExecutionStatus IN ('Completed', 'Failed', 'Canceled') AND CloseTime > '%s'",
			workflows.TaskQueue, continuity.RenewedAt.Format(time.RFC3339Nano)),
	})
	if err != nil {
		return err
	}
	for _, workflow := range closed.GetExecutions() {
		id, err := uuid.Parse(strings.TrimPrefix(workflow.GetExecution().GetWorkflowId(), workflows.JobIDPrefix))
		if err != nil {
			continue
		}
		seen, err := r.store.Inspect(ctx, id)
		missing := core.KindOf(err) == core.NotFound
		if err != nil && !missing {
			return err
		}
		// An older job may be missing because it was deleted.
		lost := missing && time.Unix(id.Time().UnixTime()).After(continuity.RenewedAt)
		reopened := !missing && !seen.Job.Status.Final() && !predatesRestore(seen.Job, workflow, continuity)
		if lost || reopened {
			return liveness.RecordRestore(ctx, r.store, "Temporal has seen job "+id.String()+" end, and the database has not", 0)
		}
	}
	return nil
}
