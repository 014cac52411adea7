package console

import (
	"context"
	"slices"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// unattendedKind has what the lists of schedules and of triggers differ in. V is the service's view of one, and Row the page's.
type unattendedKind[V, Row any] struct {
	// page and detail name the routes of the list and of one item. page also names the list's template.
	page, detail, title string
	list                func(context.Context, core.Caller, core.RunAsFilter, core.Paging) (core.Page[V], error)
	find                func(context.Context, core.Caller, string) (uuid.UUID, error)
	row                 func(*request, V) (Row, error)
}

// show renders a page of the list, or leads to the item that the query names.
func (k unattendedKind[V, Row]) show(c *console, r *request) error {
	if name := r.field("name"); name != "" {
		id, err := k.find(r.Context(), r.caller, name)
		if err == nil {
			return r.redirect(c.url(k.detail, id))
		}
		mistakes, err := core.MistakesIn(err)
		if err != nil {
			return err
		}
		r.refuse(mistakes[0])
	}
	page, err := k.list(r.Context(), r.caller, core.RunAsFilter{Subject: r.field("subject"), TenantID: r.field("tenant_id")}, r.paging())
	if err != nil {
		return err
	}
	data := listView[Row]{Items: make([]Row, len(page.Data)), Pager: pagerOf(r, page)}
	for i, item := range page.Data {
		if data.Items[i], err = k.row(r, item); err != nil {
			return err
		}
	}
	return c.render(r, k.page, k.title, data)
}

// lastRun is nil for a schedule or a trigger that has started no job.
func (c *console) lastRun(r *request, source uuid.UUID) (*view.Job, error) {
	page, err := c.app.Jobs.List(r.Context(), r.caller, core.JobFilter{SourceID: source}, core.Paging{Limit: 1})
	if len(page.Data) == 0 {
		return nil, err
	}
	return &page.Data[0], err
}

// agentChoices lists the project's agents by name. It keeps the current choice even if that agent is gone, so that a form never swaps it unasked.
func (c *console) agentChoices(r *request, current string) (names []string, err error) {
	agents, err := allPages(r, c.app.Definitions.Agents)
	for _, a := range agents {
		names = append(names, a.Name)
	}
	if current != "" && !slices.Contains(names, current) {
		names = append(names, current)
	}
	slices.Sort(names)
	return names, err
}
