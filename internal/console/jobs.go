package console

import (
	"net/url"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

var (
	jobStatuses      = []core.Status{core.Queued, core.Running, core.Waiting, core.Completed, core.Failed, core.Cancelled}
	callbackStatuses = []core.CallbackStatus{core.CallbackPending, core.CallbackDelivered, core.CallbackFailed}
)

type jobsView struct {
	Jobs      []core.Job
	Pager     pager
	Filter    store.JobFilter
	Filtered  bool
	Query     url.Values
	Statuses  []core.Status
	Callbacks []core.CallbackStatus
	Windows   []window
}

func (c *console) jobs(v *visit) error {
	if id, err := v.optionalID("job_id"); err != nil {
		return err
	} else if id != uuid.Nil {
		return v.redirect(jobPath(id))
	}
	filter, err := jobFilter(v)
	if err != nil {
		return err
	}
	page, err := c.service.Jobs(v.Context(), v.caller, filter, v.paging())
	if err != nil {
		return err
	}
	return c.render(v, "jobs", "Jobs", jobsView{
		Jobs: page.Data, Pager: v.pager(page.NextCursor), Filter: filter, Filtered: filter != store.JobFilter{}, Query: v.Form,
		Statuses: jobStatuses, Callbacks: callbackStatuses, Windows: windows,
	})
}

func jobFilter(v *visit) (f store.JobFilter, err error) {
	f.Status, f.CallbackStatus = core.Status(v.field("status")), core.CallbackStatus(v.field("callback_status"))
	f.Agent, f.Subject = v.field("agent"), v.field("subject")
	switch {
	case f.Status != "" && !slices.Contains(jobStatuses, f.Status):
		return f, core.Invalidf("status", "must be one of %v", jobStatuses)
	case f.CallbackStatus != "" && !slices.Contains(callbackStatuses, f.CallbackStatus):
		return f, core.Invalidf("callback_status", "must be one of %v", callbackStatuses)
	case v.field("range") != "":
		w, err := windowOf(v.field("range"))
		if err != nil {
			return f, err
		}
		f.Since = time.Now().Add(-time.Duration(w.count) * w.step)
	}
	if f.SessionID, err = v.optionalID("session_id"); err != nil {
		return f, err
	}
	f.SourceID, err = v.optionalID("source_id")
	return f, err
}

func jobPath(id uuid.UUID) string { return Path + "/jobs/" + id.String() }
