package console

import (
	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// sessionRow is a session with its latest turn, which is zero if all its jobs have been deleted.
type sessionRow struct {
	core.Session
	Latest jobRow
}

func (c *console) sessions(r *request) error {
	page, err := c.app.Jobs.Sessions(r.Context(), r.caller, core.SessionFilter{Subject: r.field("subject"), TenantID: r.field("tenant_id")}, r.paging())
	if err != nil {
		return err
	}
	latest := map[uuid.UUID]jobRow{}
	for _, s := range page.Data {
		turns, err := c.jobRows(r, core.JobFilter{SessionID: s.ID}, core.Paging{Limit: 1})
		if err != nil {
			return err
		}
		for _, job := range turns.Data {
			latest[s.ID] = job
		}
	}
	return c.render(r, "sessions", "Sessions", listOf(r, core.MapPage(page, func(s core.Session) sessionRow { return sessionRow{s, latest[s.ID]} })))
}

type sessionView struct {
	conversation
	About core.Session
}

func (c *console) sessionPage(r *request) error {
	about, err := c.app.Jobs.Session(r.Context(), r.caller, r.id())
	if err != nil {
		return err
	}
	talk, err := c.turnsOf(r, about.ID)
	if err != nil {
		return err
	}
	return c.render(r, "session", "Session "+short(about.ID), sessionView{talk, about})
}

func (c *console) deleteSession(r *request) error {
	if err := c.app.Jobs.DeleteSession(r.Context(), r.caller, r.id()); err != nil {
		return err
	}
	return c.doneAt(r, c.url("sessions"), notice{Text: "Session " + short(r.id()) + " was deleted, with its jobs."})
}
