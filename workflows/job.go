// Package workflows orchestrates jobs. It is deterministic and sees only ids, because PostgreSQL holds the content.
package workflows

import (
	"time"

	"github.com/google/uuid"
	"go.temporal.io/sdk/workflow"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// TaskQueue is the queue of all workflows. Those in flight are tied to its name.
const TaskQueue = "nightshift-2"

// TaskTimeout is how long Temporal waits for a worker that died in a workflow task.
const TaskTimeout = 5 * time.Second

// WakeSignal tells a job that what it waits for may have happened. The sender commits its change
// before it signals, so the signal needs no payload, and sending it twice is harmless.
const WakeSignal = "wake"

// StatusQuery answers with a Status.
const StatusQuery = "status"

// Status is what a job's workflow is doing, and its result when it closes.
type Status struct {
	// Phase is running, waiting, delivering or done.
	Phase string `json:"phase"`
	core.Progress
	Deliveries map[core.DeliveryKind]core.DeliveryReport `json:"deliveries,omitempty"`
}

// JobIDPrefix comes before a job's id in the id of its workflow.
const JobIDPrefix = "job-"

// JobID is the id of a job's workflow, so a job cannot have two.
func JobID(job uuid.UUID) string { return JobIDPrefix + job.String() }

// AgentJob is the life of a job: run the agent, wait whenever it asks to, and report the end.
func AgentJob(ctx workflow.Context, job core.JobRef) (Status, error) {
	run := &jobRun{job: job, wake: workflow.GetSignalChannel(ctx, WakeSignal), started: map[uuid.UUID]bool{}}
	if err := workflow.SetQueryHandler(ctx, StatusQuery, func() (Status, error) { return run.Status, nil }); err != nil {
		return run.Status, err
	}

	for !run.Progress.Status.Final() {
		if workflow.GetInfo(ctx).GetContinueAsNewSuggested() && ctx.Err() == nil {
			return run.Status, workflow.NewContinueAsNewError(ctx, AgentJob, job)
		}
		err := run.runAgent(ctx)
		if err == nil && run.Wait != nil {
			err = run.wait(ctx)
		}
		if err != nil {
			if err := run.end(ctx, err); err != nil {
				return run.Status, err
			}
		}
	}

	run.deliverOwed(ctx)
	return run.close()
}
