package cli

import (
	"cmp"
	"context"
	"strconv"

	"github.com/nightshift-agents/nightshift/internal/core"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

var triggerListing = listing[nightshift.Trigger]{
	heading: "ID NAME SIGNATURE AGENT SUBJECT TENANT RATE PROBLEM", empty: "No triggers.",
	row: func(t nightshift.Trigger) []string {
		return []string{
			t.ID, t.Name, t.Signature, t.Agent, cmp.Or(t.RunAs.Subject, t.SubjectPrefix+fromEvent(t.SubjectFrom)), cmp.Or(t.RunAs.TenantID, fromEvent(t.TenantFrom)),
			strconv.Itoa(t.RateLimitPerMinute) + "/min", core.OrZero(t.Problem).Message,
		}
	},
}

// fromEvent shows where in each event a value comes from, if it does.
func fromEvent(place string) string {
	if place == "" {
		return ""
	}
	return "{" + place + "}"
}

var inboundListing = listing[nightshift.InboundRequest]{
	heading: "TIME OUTCOME EVENT EVENT_ID JOB REASON", empty: "No requests.",
	row: func(r nightshift.InboundRequest) []string {
		return []string{clock(r.CreatedAt), r.Outcome, r.Event, snippet(r.EventID), r.JobID, r.Reason}
	},
}

// ListTriggers prints the triggers that match.
func (s Session) ListTriggers(ctx context.Context, filter nightshift.ListTriggersParams) error {
	filter.PageSize = pageSize(0)
	return triggerListing.show(s.Output, s.client.ListTriggers(ctx, filter), 0)
}

// ShowTrigger prints all of a trigger, with its URL.
func (s Session) ShowTrigger(ctx context.Context, id string) error {
	trigger, err := s.client.GetTrigger(ctx, id)
	if err != nil {
		return err
	}
	return s.show(trigger, indented(core.JSON(trigger))+"\n")
}

// ListTriggerRequests prints what became of a trigger's newest requests.
func (s Session) ListTriggerRequests(ctx context.Context, id string, filter nightshift.ListTriggerRequestsParams, limit int) error {
	filter.PageSize = pageSize(limit)
	return inboundListing.show(s.Output, s.client.ListTriggerRequests(ctx, id, filter), limit)
}

// RotateTrigger prints a trigger's new URL, and nothing else, to Out.
func (s Session) RotateTrigger(ctx context.Context, id string) error {
	trigger, err := s.client.RotateTrigger(ctx, id)
	if err != nil {
		return err
	}
	defer s.note("The old URL now answers 404, so give this one to the sender. The secret is the same.")
	return s.show(trigger, trigger.URL+"\n")
}

// DeleteTrigger removes a trigger, and cancels its open jobs.
func (s Session) DeleteTrigger(ctx context.Context, id string) error {
	return s.client.DeleteTrigger(ctx, id)
}
