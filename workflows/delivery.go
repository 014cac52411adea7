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
func deliver(ctx workflow.Context, delivery core.Delivery) core.DeliveryReport {
	attempt := DeliverCallback
	if delivery.Kind == core.EventDelivery {
		attempt = deliverEvent
	}
	ctx = workflow.WithLocalActivityOptions(ctx, workflow.LocalActivityOptions{
		StartToCloseTimeout: attemptTimeout, RetryPolicy: new(DeliveryRetries),
		// Without this, the SDK would allow all attempts together only the time of one.
		ScheduleToCloseTimeout: 24 * time.Hour,
	})
	var report core.DeliveryReport
	err := workflow.ExecuteLocalActivity(ctx, attempt, delivery).Get(ctx, &report)
	if refusal, ok := errors.AsType[*temporal.ApplicationError](err); ok && refusal.Type() == NotDelivered {
		err = refusal.Details(&report)
	}
	if err != nil {
		report.Status = core.CallbackPending
	}
	return report
}
