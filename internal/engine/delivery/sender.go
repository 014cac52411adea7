// Package delivery sends callbacks and project events: one attempt for a workflow, and the slow attempts that follow those.
package delivery

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/google/uuid"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/telemetry"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// A callback that was handed over by Expect is used only if its first attempt follows at once, as it does in a short job.
// Any later, another worker may have made that attempt.
const (
	expectedFor = 500 * time.Millisecond
	maxExpected = 64
)

// Sender sends what the outbox holds.
type Sender struct {
	store  *store.Store
	client *webhook.Client
	// callbackHosts is checked again on sending, since the setting may have changed since the submit.
	callbackHosts webhook.HostList
	expected      *lru.Cache[uuid.UUID, expectation]
}

type expectation struct {
	store.Pending
	until time.Time
}

// NewSender returns a Sender.
func NewSender(db *store.Store, client *webhook.Client, callbackHosts webhook.HostList) *Sender {
	expected, _ := lru.New[uuid.UUID, expectation](maxExpected) // fails only on a size below 1
	return &Sender{store: db, client: client, callbackHosts: callbackHosts, expected: expected}
}

// Expect takes a delivery that has just been stored, which saves its first attempt from reading it.
func (s *Sender) Expect(pending store.Pending) {
	s.expected.Add(pending.ID, expectation{pending, time.Now().Add(expectedFor)})
}

func (s *Sender) pending(ctx context.Context, delivery core.Delivery, slow bool) (store.Pending, error) {
	if known, ok := s.expected.Peek(delivery.ID); ok && s.expected.Remove(delivery.ID) && time.Now().Before(known.until) {
		return known.Pending, nil
	}
	return s.store.Pending(ctx, delivery, slow)
}

// Attempt sends a delivery once, logs how that went, and decides what follows. A slow attempt has no workflowID.
func (s *Sender) Attempt(ctx context.Context, delivery core.Delivery, workflowID string) (core.DeliveryReport, error) {
	pending, err := s.pending(ctx, delivery, workflowID == "")
	if core.KindOf(err) == core.NotFound {
		return core.DeliveryReport{}, nil
	} else if err != nil {
		return core.DeliveryReport{}, err
	}
	if delivery.Kind == core.EventDelivery && pending.Event == nil {
		pending.Event = new(core.TurnStoppedEvent(pending.ID, pending.Job))
	}

	// From here on the attempt counts, so it gets its whole time and is logged, whatever happens to the activity.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), core.DeliveryTimeout+time.Minute)
	defer cancel()
	message, eventType := compose(pending)
	response := s.send(ctx, delivery.Kind, message)
	report := core.DeliveryReport{Status: core.CallbackFailed, Attempts: append(pending.Outcomes, describe(response))}
	attempt := response.Logged(len(report.Attempts))
	attempt.Event, attempt.EventID, attempt.JobID, attempt.Subject = eventType, message.ID, pending.JobID, pending.Job.Subject
	attempt.EarlierAttempts, attempt.Host, attempt.WorkflowID = pending.EarlierAttempts, hostOf(message.URL), workflowID

	failingFor := attempt.CreatedAt.Sub(*cmp.Or(pending.FailingSince, &attempt.CreatedAt))
	switch wait, again := pending.Retries.NextAttempt(attempt.Attempt, failingFor); {
	case response.OK():
		report.Status = core.CallbackDelivered
	case response.Retryable() && again:
		report.Status, attempt.NextAttemptAt = core.CallbackPending, new(attempt.CreatedAt.Add(wait))
	default:
		slog.Warn("delivery failed for good", "kind", delivery.Kind, "event_id", message.ID, "project_id", pending.ProjectID, "attempts", report.Attempts)
	}
	telemetry.DeliveryAttempted(delivery.Kind, report.Status)
	return report, s.store.LogAttempt(ctx, pending, attempt, report)
}

func (s *Sender) send(ctx context.Context, kind core.DeliveryKind, message webhook.Message) webhook.Response {
	switch {
	case message.URL == "":
		return webhook.Response{Blocked: true, Err: errors.New("the project no longer has an events URL")}
	case kind == core.CallbackDelivery && !s.callbackHosts.Allows(message.URL):
		return webhook.Response{Blocked: true, Err: errors.New("the host is not in CALLBACK_URL_ALLOWED_HOSTS")}
	}
	return s.client.Send(ctx, message)
}
