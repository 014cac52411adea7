package workflows

import (
	"errors"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// DeliveryRetries times the quick attempts at a callback or a project event. Any later ones need no workflow.
var DeliveryRetries = temporal.RetryPolicy{InitialInterval: core.FirstQuickWait, BackoffCoefficient: core.QuickBackoff, MaximumAttempts: core.QuickAttempts}

// NotDelivered is the type of the error for an attempt that the receiver did not take. Its details are a core.DeliveryReport.
const NotDelivered = "NotDelivered"

// attemptTimeout adds time for PostgreSQL to that of the request.
const attemptTimeout = core.DeliveryTimeout + 2*time.Second

// DeliveryID is the id of the workflow that sends a delivery on its own.
func DeliveryID(delivery core.Delivery) string {
	return string(delivery.Kind) + "-" + delivery.ID.String()
}

// Delivery sends a redelivery, or a project event that is not a job's end.
func Delivery(ctx workflow.Context, delivery core.Delivery) (core.DeliveryReport, error) {
	ctx, _ = workflow.NewDisconnectedContext(ctx)
	return deliver(ctx, delivery), nil
}

// deliver makes a delivery's quick attempts. If some were lost to an outage of PostgreSQL, the delivery is still
// in the outbox afterwards, and the reconciler starts a Delivery workflow for the rest.
//
// The SDK spends a wait that is shorter than TaskTimeout inside the workflow task, and records neither the wait nor the attempt
// before it. So the first failure comes back to the workflow, and the policy's first wait is a timer, as the SDK makes the second.
func deliver(ctx workflow.Context, delivery core.Delivery) core.DeliveryReport {
	report, pause := attempt(ctx, delivery, "")
	if pause {
		// The context cannot be cancelled.
		_ = workflow.NewTimerWithOptions(ctx, DeliveryRetries.InitialInterval, workflow.TimerOptions{Summary: "before the " + string(delivery.Kind) + "'s retry"}).Get(ctx, nil)
		report, _ = attempt(ctx, delivery, "retry")
	}
	return report
}

// attempt sends a delivery under DeliveryRetries. pause says that the first attempt failed, and that the next is left to the caller.
func attempt(ctx workflow.Context, delivery core.Delivery, summary string) (report core.DeliveryReport, pause bool) {
	name := DeliverCallback
	if delivery.Kind == core.EventDelivery {
		name = deliverEvent
	}
	ctx = workflow.WithLocalActivityOptions(ctx, workflow.LocalActivityOptions{
		Summary: summary, StartToCloseTimeout: attemptTimeout, RetryPolicy: new(DeliveryRetries),
		// Without this, the SDK would allow all attempts together only the time of one.
		ScheduleToCloseTimeout: 24 * time.Hour,
	})
	err := workflow.ExecuteLocalActivity(ctx, name, delivery).Get(ctx, &report)
	if refusal, ok := errors.AsType[*temporal.ApplicationError](err); ok && refusal.Type() == NotDelivered {
		err = refusal.Details(&report)
		pause = refusal.NonRetryable() && report.Status == core.CallbackPending && len(report.Attempts) == 1
	}
	if err != nil {
		report.Status = core.CallbackPending
	}
	return report, pause
}
