package workflows

import (
	"time"

	"github.com/google/uuid"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const (
	// shortestWait keeps a job from spinning while its worker's clock is behind Temporal's.
	shortestWait = 250 * time.Millisecond
	// longestWait closes the workflow of a job that was erased without a signal, which the reconciler no longer sees.
	longestWait = 24 * time.Hour
)

// jobRun is the state of one AgentJob.
type jobRun struct {
	Status
	job     core.JobRef
	wake    workflow.ReceiveChannel
	started map[uuid.UUID]bool
}

// runAgent runs the job until it is final or must wait. A short run ends within this workflow task, in a local activity.
// If that returns while the run is still going, or fails, an ordinary activity waits for the rest.
func (r *jobRun) runAgent(ctx workflow.Context) error {
	r.Phase = "running"
	// The run reads PostgreSQL afresh, which covers every signal so far.
	r.dropSignals()
	request := core.RunRequest{JobRef: r.job, LastSeq: r.LastSeq}
	local := workflow.WithLocalActivityOptions(ctx, workflow.LocalActivityOptions{
		Summary: r.job.Agent, StartToCloseTimeout: 2 * LocalPatience, RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 1},
	})
	if err := r.record(ctx, workflow.ExecuteLocalActivity(local, RunAgent, request)); err == nil && r.Stopped() {
		return nil
	}
	// The run enforces timeout_seconds itself, and the reconciler notices an attempt that is lost. This time-out is only a backstop.
	long := workflow.ActivityOptions{Summary: r.job.Agent, StartToCloseTimeout: 25 * time.Hour, RetryPolicy: persistent}
	return r.record(ctx, workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, long), RunAgent, request))
}

func (r *jobRun) dropSignals() {
	for r.wake.Len() > 0 {
		r.wake.ReceiveAsync(nil)
	}
}

// wait holds no worker slot. It ends on a signal, at the wait's time, or on a cancellation.
func (r *jobRun) wait(ctx workflow.Context) error {
	r.Phase = "waiting"
	r.startSubagents(ctx)

	timing, stopTimer := workflow.WithCancel(ctx)
	defer stopTimer()
	limit := longestWait
	if until := r.Wait.Until; !until.IsZero() {
		limit = max(until.Sub(workflow.Now(ctx)), shortestWait)
	}
	workflow.NewSelector(ctx).
		AddReceive(r.wake, func(workflow.ReceiveChannel, bool) {}).
		AddFuture(workflow.NewTimerWithOptions(timing, limit, workflow.TimerOptions{Summary: string(r.Wait.Reason)}), func(workflow.Future) {}).
		Select(ctx)
	return ctx.Err()
}

// startSubagents starts each child once. A child wakes its parent when it ends, and is ended with its parent in
// PostgreSQL, so its workflow is left alone to deliver what it owes.
func (r *jobRun) startSubagents(ctx workflow.Context) {
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	var starting []workflow.Future
	for _, child := range r.Wait.Children {
		if r.started[child.ID] {
			continue
		}
		r.started[child.ID] = true
		starting = append(starting, workflow.ExecuteChildWorkflow(workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{
			WorkflowID:            JobID(child.ID),
			WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE,
			ParentClosePolicy:     enums.PARENT_CLOSE_POLICY_ABANDON,
			StaticSummary:         child.Agent,
			TypedSearchAttributes: childAttributes(ctx, child),
		}), AgentJob, child).GetChildWorkflowExecution())
	}
	for _, start := range starting {
		_ = start.Get(ctx, nil) // fails if the child has a workflow already; the reconciler covers any other cause
	}
}

// end makes the job final after its workflow was cancelled or its activity could not be run.
func (r *jobRun) end(ctx workflow.Context, cause error) error {
	code := core.CodeInternal
	if temporal.IsCanceledError(cause) {
		code = core.CodeCancelled
	}
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	return r.record(ctx, workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, brief), endJob, r.job, code))
}

func (r *jobRun) record(ctx workflow.Context, result workflow.Future) error {
	var progress core.Progress
	if err := result.Get(ctx, &progress); err != nil {
		return err
	}
	progress.LastSeq = max(progress.LastSeq, r.LastSeq)
	r.Progress = progress
	return nil
}

// deliverOwed sends the callback and the event side by side, even for a cancelled workflow.
func (r *jobRun) deliverOwed(ctx workflow.Context) {
	r.Phase, r.Deliveries = "delivering", map[core.DeliveryKind]core.DeliveryReport{}
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	group := workflow.NewWaitGroup(ctx)
	for _, delivery := range r.Owed {
		group.Go(ctx, func(ctx workflow.Context) { r.Deliveries[delivery.Kind] = deliver(ctx, delivery) })
	}
	group.Wait(ctx)
}

// close gives the workflow the job's own final state. A callback's fate does not change it.
func (r *jobRun) close() (Status, error) {
	r.Phase, r.Owed = "done", nil
	r.dropSignals()
	switch r.Progress.Status {
	case core.Failed:
		return r.Status, temporal.NewNonRetryableApplicationError("the job failed", string(r.ErrorCode), nil, r.Status)
	case core.Cancelled:
		return r.Status, temporal.NewCanceledError(r.Status)
	}
	return r.Status, nil
}
