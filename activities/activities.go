// Package activities adapts the runner and the sender of deliveries to Temporal.
package activities

import (
	"context"
	"fmt"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/workflows"
)

// Activities is what a worker registers.
type Activities struct {
	Runner interface {
		Run(ctx context.Context, req core.RunRequest, patience time.Duration) (core.Progress, error)
		End(ctx context.Context, job core.JobRef, failure *core.Failure) (core.Progress, error)
	}
	Sender interface {
		Attempt(ctx context.Context, delivery core.Delivery, workflowID string) (core.DeliveryReport, error)
	}
}

// RunAgent runs a job until it is final or must wait. As a local activity it returns sooner if the run is long, and leaves it going.
func (a *Activities) RunAgent(ctx context.Context, req core.RunRequest) (core.Progress, error) {
	var patience time.Duration
	if activity.GetInfo(ctx).IsLocalActivity {
		patience = workflows.LocalPatience
	}
	progress, err := a.Runner.Run(ctx, req, patience)
	return progress, private(ctx, err)
}

// EndJob ends a job whose workflow cannot run it any further.
func (a *Activities) EndJob(ctx context.Context, job core.JobRef, code core.FailureCode) (core.Progress, error) {
	failure := core.Failf(code, "the job could not be run: see its workflow in Temporal")
	if code == core.CodeCancelled {
		failure = core.Failf(code, "the job was cancelled in Temporal")
	}
	progress, err := a.Runner.End(ctx, job, failure)
	return progress, private(ctx, err)
}

// DeliverCallback makes one attempt at a job's callback.
func (a *Activities) DeliverCallback(ctx context.Context, delivery core.Delivery) (core.DeliveryReport, error) {
	return a.deliver(ctx, delivery)
}

// DeliverEvent makes one attempt at a project event.
func (a *Activities) DeliverEvent(ctx context.Context, delivery core.Delivery) (core.DeliveryReport, error) {
	return a.deliver(ctx, delivery)
}

// deliver applies workflows.DeliveryRetries to the attempts in the log. Temporal's own count starts again when a worker dies.
func (a *Activities) deliver(ctx context.Context, delivery core.Delivery) (core.DeliveryReport, error) {
	report, err := a.Sender.Attempt(ctx, delivery, activity.GetInfo(ctx).WorkflowExecution.ID)
	if err != nil || report.Status == "" || report.Status == core.CallbackDelivered {
		return report, private(ctx, err)
	}
	made := len(report.Attempts)
	outcome := fmt.Sprintf("attempt %d: %s", made, report.Attempts[made-1])
	return report, temporal.NewApplicationErrorWithOptions(outcome, workflows.NotDelivered, temporal.ApplicationErrorOptions{
		// The workflow itself waits after the first attempt, so that its history shows that attempt.
		NonRetryable:   report.Status == core.CallbackFailed || report.Slow() || made == 1,
		NextRetryDelay: core.QuickWait(made),
		Details:        []any{report}, Category: temporal.ApplicationErrorCategoryBenign,
	})
}

// private logs an error and gives Temporal one that cannot quote anything.
func private(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	activity.GetLogger(ctx).Warn("an activity will be retried", "error", err)
	return temporal.NewApplicationErrorWithOptions("see the worker's log", "Interrupted", temporal.ApplicationErrorOptions{Category: temporal.ApplicationErrorCategoryBenign})
}
