package dispatch

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"
	"golang.org/x/sync/errgroup"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/engine/announce"
	"github.com/nightshift-agents/nightshift/internal/platform/poll"
	"github.com/nightshift-agents/nightshift/internal/store"
	"github.com/nightshift-agents/nightshift/workflows"
)

// Each round takes at most roundSize rows of each kind, and checks roundWidth of them at a time.
const (
	roundEvery = time.Second
	roundSize  = 200
	roundWidth = 8
)

// Reconciler compares Temporal with PostgreSQL, and does whatever a crash or an outage left undone.
// Any number of processes may run one.
type Reconciler struct {
	*Dispatcher
	announcer *announce.Announcer
}

// NewReconciler returns a reconciler that has not started.
func NewReconciler(dispatcher *Dispatcher, announcer *announce.Announcer) *Reconciler {
	return &Reconciler{Dispatcher: dispatcher, announcer: announcer}
}

// Run reconciles until ctx ends.
func (r *Reconciler) Run(ctx context.Context) {
	var err error
	poll.Every(ctx, roundEvery, "reconciling", func(ctx context.Context) error {
		// Taking a row puts off its next look, so none is taken while Temporal is away.
		if err != nil && !r.temporalAnswers(ctx) {
			return err
		}
		err = errors.Join(
			r.pacer.update(ctx, r.store.JobsSince, r.starts.batches()),
			round(ctx, r.store.TakeDueJobs, r.reconcileJob),
			round(ctx, r.store.TakeDueDeliveries, r.reconcileDelivery))
		return err
	})
}

func (r *Reconciler) temporalAnswers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	_, err := r.describe(ctx, uuid.Nil)
	return isNotFound(err)
}

// round stops at the first error, which is nearly always an outage. The rows that it skips come due again.
func round[T any](ctx context.Context, take func(context.Context, int) ([]T, error), handle func(context.Context, T) error) error {
	due, err := take(ctx, roundSize)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(roundWidth)
	for _, item := range due {
		group.Go(func() error {
			ctx, cancel := context.WithTimeout(ctx, callTimeout)
			defer cancel()
			return handle(ctx, item)
		})
	}
	return group.Wait()
}

func (r *Reconciler) reconcileJob(ctx context.Context, job store.DueJob) error {
	if r.starts.has(job.ID) {
		return nil
	}
	described, err := r.describe(ctx, job.ID)
	if isNotFound(err) {
		// It was never started, or was lost with Temporal's data. A new workflow goes on from the transcript.
		r.Start(job.JobRef, queueOwner(job), job.Source)
		return nil
	} else if err != nil {
		return err
	}
	if isStranded(described) {
		return r.replaceWorkflow(ctx, job.ID)
	}
	switch described.GetWorkflowExecutionInfo().GetStatus() {
	case enums.WORKFLOW_EXECUTION_STATUS_RUNNING:
		if job.Wake {
			r.Wake(job.ID)
		}
		if job.Held {
			return nil
		}
		return r.retryRunAgent(ctx, described)
	case enums.WORKFLOW_EXECUTION_STATUS_TERMINATED, enums.WORKFLOW_EXECUTION_STATUS_TIMED_OUT:
		changes, err := r.store.End(ctx, job.ID, core.Failf(core.CodeTerminated, "the job's workflow was terminated in Temporal"))
		if err != nil {
			return err
		}
		r.announcer.Announce(changes)
		return r.store.StopReconciling(ctx, job.ID)
	}
	return r.reconcileFinished(ctx, job.JobRef)
}

// queueOwner says in whose turn a job's workflow starts. A project's jobs that have ended without one, as cancelled scheduled
// jobs have, share one turn whatever their subjects, so that they stand in front of no job that has work to do.
func queueOwner(job store.DueJob) core.Owner {
	if job.Ended {
		return core.Owner{Project: job.Project, Subject: endedSubject}
	}
	return core.Owner{Project: job.Project, Tenant: job.Tenant, Subject: job.Subject}
}

// retryRunAgent has Temporal retry a RunAgent that waits for a run that is over. Its worker has died, or its answer was lost.
// If the answer is merely on its way, the next attempt gives the same one.
func (r *Reconciler) retryRunAgent(ctx context.Context, described *workflowservice.DescribeWorkflowExecutionResponse) error {
	info := described.GetWorkflowExecutionInfo()
	for _, pending := range described.GetPendingActivities() {
		if pending.GetActivityType().GetName() != workflows.RunAgent || pending.GetState() != enums.PENDING_ACTIVITY_STATE_STARTED {
			continue
		}
		err := r.client.CompleteActivityByIDWithOptions(ctx, client.CompleteActivityByIDOptions{
			Namespace: r.namespace, WorkflowID: info.GetExecution().GetWorkflowId(), RunID: info.GetExecution().GetRunId(), ActivityID: pending.GetActivityId(),
			Err: temporal.NewApplicationErrorWithOptions("this attempt did not report the end of the job's run", "Lost",
				temporal.ApplicationErrorOptions{Category: temporal.ApplicationErrorCategoryBenign}),
		})
		if !isNotFound(err) {
			return err
		}
	}
	return nil
}

func (r *Reconciler) reconcileDelivery(ctx context.Context, delivery store.DueDelivery) error {
	if delivery.Job == nil {
		if err := r.terminateIfStranded(ctx, workflows.DeliveryID(delivery.Delivery)); err != nil {
			return err
		}
		r.Deliver(delivery.Delivery)
		return nil
	}
	described, err := r.describe(ctx, *delivery.Job)
	switch {
	case err != nil && !isNotFound(err):
		return err
	case isStranded(described):
		return r.replaceWorkflow(ctx, *delivery.Job)
	case described.GetWorkflowExecutionInfo().GetStatus() == enums.WORKFLOW_EXECUTION_STATUS_RUNNING:
		return r.retryRunAgent(ctx, described)
	}
	return r.store.StopReconciling(ctx, *delivery.Job)
}
