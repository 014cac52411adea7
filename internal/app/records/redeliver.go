package records

import (
	"context"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// RedeliverRequest says which failed callbacks or events to send again.
type RedeliverRequest struct {
	Since time.Time `json:"since" doc:"When the receiver's outage began."`
}

// Redelivered counts the callbacks or events that will be sent again.
type Redelivered struct {
	Count int64 `json:"count"`
}

// RedeliverFailed sends again every callback that failed since a time.
func (s *Service) RedeliverFailed(ctx context.Context, caller core.Caller, r RedeliverRequest) (Redelivered, error) {
	count, err := s.Store.RedeliverFailed(ctx, caller, core.CallbackDelivery, r.Since)
	return Redelivered{count}, err
}

// RedeliverEvent sends a project event again, with the same id and body, to the events URL as it now is.
func (s *Service) RedeliverEvent(ctx context.Context, caller core.Caller, id string) (core.EventState, error) {
	event, err := s.Event(ctx, caller, id)
	if err == nil {
		err = s.requireEventsURL(ctx, caller)
	}
	if err == nil {
		err = s.Announcer.Result(s.Store.RedeliverEvent(ctx, caller, core.ParseEventID(id)))
	}
	if err != nil {
		return event, err
	}
	return s.Event(ctx, caller, id)
}

// RedeliverFailedEvents sends again every project event that failed since a time.
func (s *Service) RedeliverFailedEvents(ctx context.Context, caller core.Caller, r RedeliverRequest) (Redelivered, error) {
	if err := s.requireEventsURL(ctx, caller); err != nil {
		return Redelivered{}, err
	}
	count, err := s.Store.RedeliverFailed(ctx, caller, core.EventDelivery, r.Since)
	return Redelivered{count}, err
}

func (s *Service) requireEventsURL(ctx context.Context, caller core.Caller) error {
	hook, err := s.Store.EventsHook(ctx, caller.ProjectID)
	if err == nil && hook == nil {
		return core.Errorf(core.Conflict, "%s", ErrNoEventsURL.Message)
	}
	return err
}

// ErrNoEventsURL means that the project has nowhere to send events.
var ErrNoEventsURL = core.Errorf(core.NotFound, "this project has no events URL: set one with PUT /api/projects/{project_id}/webhook")
