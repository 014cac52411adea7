package console

import (
	"encoding/json"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// eventRow is an event. Unknown is the call that it reports, if it is a tool.outcome_unknown.
type eventRow struct {
	core.EventState
	Unknown *core.UnknownCall
}

func eventRowOf(e core.EventState) eventRow {
	row := eventRow{EventState: e}
	if e.Type == core.OutcomeUnknown {
		_ = json.Unmarshal(e.Data, &row.Unknown) // the card shows the data as it is too
	}
	return row
}

type eventsView struct {
	listView[eventRow]
	// URL is empty if the project has no events URL.
	URL      string
	Statuses []core.CallbackStatus
}

func (c *console) events(r *request) error {
	status, err := oneOf(r, "status", callbackStatuses)
	if err != nil {
		return err
	}
	hook, err := c.app.Definitions.EventsHook(r.Context(), r.caller)
	if err != nil && core.KindOf(err) != core.NotFound {
		return err
	}
	page, err := c.app.Records.Events(r.Context(), r.caller, core.EventFilter{Status: status}, r.paging())
	if err != nil {
		return err
	}
	return c.render(r, "events", "Events", eventsView{listOf(r, core.MapPage(page, eventRowOf)), hook.URL, callbackStatuses})
}

func (c *console) redeliverEvent(r *request) error {
	event, err := c.app.Records.RedeliverEvent(r.Context(), r.caller, r.PathValue("id"))
	if err != nil {
		return err
	}
	return c.done(r, notice{Text: "A redelivery of this " + event.Type + " event was asked for. Its card shows how that goes."})
}
