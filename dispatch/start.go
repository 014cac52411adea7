package dispatch

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/workflows"
)

// claimWait frees a place in the window if no worker takes the job.
const claimWait = 2 * time.Second

// Start starts a job's workflow in its project's turn. It keeps trying while Temporal is away.
func (d *Dispatcher) Start(job core.JobRef) {
	if !d.lanes.push(job) {
		return
	}
	go func() {
		for {
			next, at, ok := d.lanes.pop(job.Project, time.Now())
			if !ok || core.Sleep(d.life, time.Until(at)) != nil {
				return
			}
			d.lanes.done(next, d.start(next))
		}
	}()
}

// start returns how long it took for a worker to have the job, or zero if that says nothing about the load.
func (d *Dispatcher) start(job core.JobRef) time.Duration {
	notices := d.store.Bus.Subscribe(job.ID)
	defer notices.Close()
	began := time.Now()
	for {
		err := d.execute(job)
		if err == nil {
			break
		}
		// Another process's reconciler got there first, so no claim is to come.
		if _, started := errors.AsType[*serviceerror.WorkflowExecutionAlreadyStarted](err); started || d.life.Err() != nil {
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
	return time.Since(began)
}

func (d *Dispatcher) execute(job core.JobRef) error {
	ctx, cancel := context.WithTimeout(d.life, callTimeout)
	defer cancel()
	_, err := d.client.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
		ID: workflows.JobID(job.ID), TaskQueue: workflows.TaskQueue, StaticSummary: job.Agent,
		WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE, WorkflowExecutionErrorWhenAlreadyStarted: true,
		// How long a job is held up by a worker that died between two activities.
		WorkflowTaskTimeout: 5 * time.Second,
		EnableEagerStart:    true,
		Priority:            temporal.Priority{FairnessKey: job.Project.String()},
	}, workflows.AgentJob, job)
	return err
}

// noticeLightUsers asks PostgreSQL, because their jobs may come through any process.
func (d *Dispatcher) noticeLightUsers(ctx context.Context) (err error) {
	var present bool
	if batches := d.lanes.batches(); len(batches) > 0 {
		present, err = d.store.HasLightUser(ctx, time.Now().Add(-courtesy), lightJobs, batches)
	}
	d.lanes.yield(present)
	return err
}
