package api

import (
	"context"

	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/app/definitions"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

type deliveriesInput struct {
	core.DeliveryFilter
	core.Paging
}

type projectEventsInput struct {
	core.EventFilter
	core.Paging
}

type byEvent struct {
	EventID string `path:"event_id" doc:"As in the event's body: evt_ and 32 hex digits."`
}

func deliveryRoutes(r routes, s *app.Services) {
	const callbacks, events = project + "/callbacks", project + "/webhook"
	attempts := func(kind core.DeliveryKind) func(context.Context, core.Caller, *deliveriesInput) (core.Page[view.Delivery], error) {
		return func(ctx context.Context, c core.Caller, in *deliveriesInput) (core.Page[view.Delivery], error) {
			return s.Records.Deliveries(ctx, c, kind, in.DeliveryFilter, in.Paging)
		}
	}
	handle(r, op{"GET " + callbacks + "/deliveries", core.ReadRecords, 200, "listCallbackDeliveries", "List attempts at callbacks"}, attempts(core.CallbackDelivery))
	handle(r, op{"POST " + callbacks + "/redeliver", core.RedeliverAll, 202, "redeliverCallbacks", "Send every failed callback again"}, fromBody(s.Records.RedeliverFailed))

	handle(r, op{"PUT " + events, core.ManageProject, 200, "setEventsURL", "Set the project's events URL"}, fromBody(s.Definitions.SetEventsHook))
	handle(r, op{"GET " + events, core.ReadRecords, 200, "getEventsURL", "Read the project's events URL"}, noInput(s.Definitions.EventsHook))
	handleNoContent(r, op{"DELETE " + events, core.ManageProject, 204, "deleteEventsURL", "Stop the project's events"},
		func(ctx context.Context, c core.Caller, _ *none) error { return s.Definitions.DeleteEventsHook(ctx, c) })
	handle(r, op{"POST " + events + "/rotate", core.ManageProject, 200, "rotateEventsSecret", "Rotate the project's webhook secret"},
		func(ctx context.Context, c core.Caller, in *body[*definitions.Rotation]) (definitions.Rotated, error) {
			return s.Definitions.RotateEventsHook(ctx, c, core.OrZero(in.Body))
		})
	handle(r, op{"GET " + events + "/deliveries", core.ReadRecords, 200, "listEventDeliveries", "List attempts at project events"}, attempts(core.EventDelivery))

	handle(r, op{"GET " + events + "/events", core.ReadRecords, 200, "listProjectEvents", "List project events, with how their delivery stands"},
		func(ctx context.Context, c core.Caller, in *projectEventsInput) (core.Page[core.EventState], error) {
			return s.Records.Events(ctx, c, in.EventFilter, in.Paging)
		})
	handle(r, op{"GET " + events + "/events/{event_id}", core.ReadRecords, 200, "getProjectEvent", "Read a project event, with how its delivery stands"},
		func(ctx context.Context, c core.Caller, in *byEvent) (core.EventState, error) {
			return s.Records.Event(ctx, c, in.EventID)
		})
	handle(r, op{"POST " + events + "/events/{event_id}/redeliver", core.RedeliverAll, 202, "redeliverProjectEvent", "Send a project event again"},
		func(ctx context.Context, c core.Caller, in *byEvent) (core.EventState, error) {
			return s.Records.RedeliverEvent(ctx, c, in.EventID)
		})
	handle(r, op{"POST " + events + "/redeliver", core.RedeliverAll, 202, "redeliverProjectEvents", "Send every failed project event again"}, fromBody(s.Records.RedeliverFailedEvents))
}
