package cli

import (
	"context"
	"fmt"
	"strconv"
	"time"

	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

var eventListing = listing[nightshift.EventState]{
	heading: "EVENT CREATED TYPE STATUS ATTEMPTS LAST NEXT", empty: "No events.",
	row: func(e nightshift.EventState) []string {
		next := ""
		if !e.NextAttemptAt.IsZero() {
			next = clock(e.NextAttemptAt)
		}
		return []string{e.ID, clock(e.CreatedAt), e.Type, e.Status, strconv.Itoa(e.Attempts), e.LastOutcome, next}
	},
}

// ListEvents prints the newest project events that match.
func (s Session) ListEvents(ctx context.Context, filter nightshift.ListProjectEventsParams, limit int) error {
	filter.PageSize = pageSize(limit)
	return eventListing.show(s.Output, s.client.ListProjectEvents(ctx, filter), limit)
}

// RedeliverEvents sends one project event again. Given a time and no id, it sends every event that has failed since then.
func (s Session) RedeliverEvents(ctx context.Context, ids []string, since time.Time) error {
	if since.IsZero() != (len(ids) == 1) {
		return Usagef("give either an event's id or --since")
	}
	if since.IsZero() {
		event, err := s.client.RedeliverProjectEvent(ctx, ids[0])
		if err != nil {
			return err
		}
		return s.show(event, fmt.Sprintf("Sending event %s again.\n", event.ID))
	}
	sent, err := s.client.RedeliverProjectEvents(ctx, nightshift.RedeliverRequest{Since: since.UTC()})
	if err != nil {
		return err
	}
	return s.show(sent, fmt.Sprintf("Failed events being sent again: %d\n", sent.Count))
}
