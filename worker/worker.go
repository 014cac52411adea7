// Package worker registers Nightshift's workflows and activities with Temporal.
package worker

import (
	"time"

	"go.temporal.io/sdk/client"
	sdk "go.temporal.io/sdk/worker"

	"github.com/nightshift-agents/nightshift/activities"
	"github.com/nightshift-agents/nightshift/workflows"
)

// unlimited turns off the SDK's limits on tasks. The runner limits jobs by project. A limit here would be shared by all projects,
// so one project's hanging callbacks or slow models could keep the others' tasks waiting.
const unlimited = 1_000_000

// Options says how a worker stops.
type Options struct {
	// Grace is how long Stop waits for the tasks in hand.
	Grace time.Duration
	// OnFatal is told if the worker stops by itself.
	OnFatal func(error)
}

// Start polls Nightshift's task queue until stop is called.
func Start(c client.Client, acts *activities.Activities, opts Options) (stop func(), err error) {
	w := sdk.New(c, workflows.TaskQueue, sdk.Options{
		// With fewer pollers, a batch would start workflows faster than their tasks can be fetched.
		MaxConcurrentWorkflowTaskPollers:        32,
		MaxConcurrentActivityTaskPollers:        4,
		MaxConcurrentWorkflowTaskExecutionSize:  unlimited,
		MaxConcurrentActivityExecutionSize:      unlimited,
		MaxConcurrentLocalActivityExecutionSize: unlimited,
		// This is how long a task waits for a dead worker that had its workflow cached.
		StickyScheduleToStartTimeout: 2 * time.Second,
		WorkerStopTimeout:            opts.Grace,
		OnFatalError:                 opts.OnFatal,
	})
	RegisterWorkflows(w)
	w.RegisterActivity(acts)
	return w.Stop, w.Start()
}

// RegisterWorkflows registers every workflow, on a worker or a replayer.
func RegisterWorkflows(registry interface{ RegisterWorkflow(any) }) {
	registry.RegisterWorkflow(workflows.AgentJob)
	registry.RegisterWorkflow(workflows.Delivery)
}
