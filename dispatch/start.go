package dispatch

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/google/uuid"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/workflows"
)

// claimWait is how long a starter waits for a worker to take its job, or to find that it cannot, before it goes on to the next.
const claimWait = 2 * time.Second

// attributesRetry is how long workflows start without search attributes after the namespace has refused them.
const attributesRetry = time.Minute

// Start starts a job's workflow in its owner's turn. It keeps trying while Temporal is away.
func (d *Dispatcher) Start(job core.JobRef, owner core.Owner, source core.Source) {
	next, ok := d.starts.push(job, owner, source)
	if !ok {
		return
	}
	go func() {
		for ; ok && d.life.Err() == nil; next, ok = d.starts.next(next) {
			pause := d.startAndAwaitClaim(next)
			d.starts.done(next.job.ID)
			if pause > 0 {
				_ = core.Sleep(d.life, pause) // the loop ends if life has
			}
		}
	}()
}

// startAndAwaitClaim returns how long the starter should pause before its next job.
func (d *Dispatcher) startAndAwaitClaim(next start) (pause time.Duration) {
	job := next.job
	notices := d.bus.Subscribe(job.ID)
	defer notices.Close()
	for {
		began := time.Now()
		err := d.startWorkflow(d.life, job, next.source, client.StartWorkflowOptions{WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE})
		if err == nil {
			pause = d.pacer.pauseAfter(next.owner, time.Since(began))
			break
		}
		// If another process's reconciler got there first, the claim may have come already.
		if isAlreadyStarted(err) || d.life.Err() != nil {
			return 0
		}
		slog.Warn("a job's workflow has not started yet", "job_id", job.ID, "error", err)
		_ = core.Sleep(d.life, time.Second)
	}
	select {
	case <-notices.Ready:
	case <-time.After(claimWait):
	case <-d.life.Done():
	}
	return pause
}

// restart starts another workflow for a job that has had one, unless the job has been erased.
func (d *Dispatcher) restart(ctx context.Context, job uuid.UUID, opts client.StartWorkflowOptions) error {
	seen, err := d.store.Inspect(ctx, job)
	if core.KindOf(err) == core.NotFound {
		return nil
	} else if err != nil {
		return err
	}
	return d.startWorkflow(ctx, seen.Job.Ref(), seen.Job.Source, opts)
}

// startWorkflow starts a job's workflow. The options say what happens if it has one already.
func (d *Dispatcher) startWorkflow(ctx context.Context, job core.JobRef, source core.Source, opts client.StartWorkflowOptions) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	opts.ID, opts.TaskQueue, opts.StaticSummary = workflows.JobID(job.ID), workflows.TaskQueue, job.Agent
	opts.WorkflowExecutionErrorWhenAlreadyStarted, opts.WorkflowTaskTimeout, opts.EnableEagerStart = true, workflows.TaskTimeout, d.eagerStart
	// Temporal Cloud does not let a client list a namespace's search attributes, so a refused start is how their absence shows.
	if time.Now().UnixNano() >= d.plainUntil.Load() {
		described := opts
		described.TypedSearchAttributes = workflows.SearchAttributes(job, source)
		_, err := d.client.ExecuteWorkflow(ctx, described, workflows.AgentJob, job)
		if _, refused := errors.AsType[*serviceerror.InvalidArgument](err); !refused {
			return err
		}
		if d.plainUntil.Swap(time.Now().Add(attributesRetry).UnixNano()) == 0 {
			slog.Info("workflows start without search attributes until the namespace has them", "names", workflows.SearchAttributeNames, "error", err)
		}
	}
	_, err := d.client.ExecuteWorkflow(ctx, opts, workflows.AgentJob, job)
	return err
}

func isAlreadyStarted(err error) bool {
	_, ok := errors.AsType[*serviceerror.WorkflowExecutionAlreadyStarted](err)
	return ok
}
