// Package worker registers Nightshift's workflows and activities with Temporal.
package worker

import (
	"time"

	"go.temporal.io/sdk/client"
	sdk "go.temporal.io/sdk/worker"

	"github.com/nightshift-agents/nightshift/activities"
	"github.com/nightshift-agents/nightshift/workflows"
)

// Options sizes a worker.
type Options struct {
	// Slots is how many jobs and deliveries may run at once.
	Slots int
	// Grace is how long Stop waits for tool calls that have been sent.
	Grace time.Duration
	// OnFatal is told if the worker stops by itself.
	OnFatal func(error)
}

// New returns a worker that has not been started.
func New(c client.Client, acts *activities.Activities, opts Options) sdk.Worker {
	w := sdk.New(c, workflows.TaskQueue, sdk.Options{
		MaxConcurrentActivityExecutionSize: opts.Slots,
		MaxConcurrentActivityTaskPollers:   4,
		// With fewer, a batch would start workflows faster than their later tasks can be fetched, and those would pile up in Temporal.
		MaxConcurrentWorkflowTaskPollers: 32,
		// Below the ticker's interval, so that the SDK holds no heartbeat back.
		MaxHeartbeatThrottleInterval: activities.HeartbeatInterval - time.Second,
		// How long a task waits for a dead worker that had its workflow cached.
		StickyScheduleToStartTimeout: 2 * time.Second,
		WorkerStopTimeout:            opts.Grace,
		OnFatalError:                 opts.OnFatal,
	})
	RegisterWorkflows(w)
	w.RegisterActivity(acts)
	return w
}

// RegisterWorkflows registers every workflow, on a worker or a replayer.
func RegisterWorkflows(registry interface{ RegisterWorkflow(any) }) {
	registry.RegisterWorkflow(workflows.AgentJob)
	registry.RegisterWorkflow(workflows.Delivery)
	registry.RegisterWorkflow(workflows.ScheduledRun)
}
