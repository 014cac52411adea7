package dispatch

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflowservice/v1"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/engine/liveness"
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
		if err := liveness.RecordRestore(ctx, r.store, "job "+job.ID.String()+" is open, but its workflow has seen it end", 0); err != nil {
			return err
		}
	}
	if err := r.execute(ctx, job, enums.WORKFLOW_ID_REUSE_POLICY_ALLOW_DUPLICATE); !isAlreadyStarted(err) {
		return err
	}
	return nil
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
		Query: fmt.Sprintf("TaskQueue = '%s' AND WorkflowType = 'AgentJob' AND ExecutionStatus IN ('Completed', 'Failed') AND CloseTime > '%s'",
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
		if missing && time.Unix(id.Time().UnixTime()).After(continuity.RenewedAt) || !missing && !seen.Job.Status.Final() {
			return liveness.RecordRestore(ctx, r.store, "Temporal has seen job "+id.String()+" end, and the database has not", 0)
		}
	}
	return nil
}
