package main

import (
	"context"
	"time"

	"github.com/tidwall/gjson"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
)

const emptyQueue = "empty"

// twoActivities has a job's shape and none of its work.
func twoActivities(ctx workflow.Context) error {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{StartToCloseTimeout: time.Minute})
	if err := workflow.ExecuteActivity(ctx, "first").Get(ctx, nil); err != nil {
		return err
	}
	return workflow.ExecuteActivity(ctx, "second").Get(ctx, nil)
}

// startEmpty gives the most that Nightshift's design could reach: an eager start from this process, no HTTP and no rows.
func (l *lab) startEmpty() (contestant, error) {
	_, temporal, err := l.newNamespace()
	if err != nil {
		return contestant{}, err
	}
	w := worker.New(temporal, emptyQueue, worker.Options{MaxConcurrentWorkflowTaskPollers: 32})
	w.RegisterWorkflow(twoActivities)
	w.RegisterActivityWithOptions(func() error { return nil }, activity.RegisterOptions{Name: "first"})
	w.RegisterActivityWithOptions(func(ctx context.Context) error {
		l.arrive(activity.GetInfo(ctx).WorkflowExecution.ID, gjson.Result{})
		return nil
	}, activity.RegisterOptions{Name: "second"})
	l.undo = append(l.undo, w.Stop)
	return contestant{name: "empty workflow", submit: func(task) (ticket, error) {
		id, arrived := l.expect()
		_, err := temporal.ExecuteWorkflow(context.Background(), client.StartWorkflowOptions{ID: id, TaskQueue: emptyQueue, EnableEagerStart: true}, twoActivities)
		return ticket{id, func() error { <-arrived; return nil }}, err
	}}, w.Start()
}
