package console

import (
	"errors"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/jobs"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

var (
	jobStatuses      = []core.Status{core.Scheduled, core.Queued, core.Running, core.Waiting, core.Completed, core.Failed, core.Cancelled}
	jobSources       = []core.Source{core.FromAPI, core.FromSchedule, core.FromTrigger, core.FromParent, core.FromFollowUp, core.FromRerun}
	callbackStatuses = []core.CallbackStatus{core.CallbackPending, core.CallbackDelivered, core.CallbackFailed}
)

// jobRow is a job with the start of its query.
type jobRow struct {
	view.Job
	Query string
}

// jobRows reads a page of jobs for the template "job-rows".
func (c *console) jobRows(r *request, f core.JobFilter, p core.Paging) (core.Page[jobRow], error) {
	page, err := c.app.Jobs.List(r.Context(), r.caller, f, p)
	if err != nil {
		return core.Page[jobRow]{}, err
	}
	queries, err := c.app.Jobs.Queries(r.Context(), r.caller, core.MapPage(page, func(j view.Job) uuid.UUID { return j.ID }).Data)
	return core.MapPage(page, func(j view.Job) jobRow { return jobRow{j, queries[j.ID]} }), err
}

type jobsView struct {
	listView[jobRow]
	Filtered bool
	// Cancellable says that the list is filtered, and shows a job that has not ended.
	Cancellable bool
	// Filter has the list's parameters, for the form that cancels.
	Filter    map[string]string
	Statuses  []core.Status
	Sources   []core.Source
	Callbacks []core.CallbackStatus
	Ranges    []string
}

func (c *console) jobs(r *request) error {
	if id, err := uuid.Parse(r.field("job_id")); err == nil {
		return r.redirect(c.url("job", id))
	}
	var page core.Page[jobRow]
	filter, err := jobFilter(r)
	if err == nil {
		page, err = c.jobRows(r, filter, r.paging())
	}
	if err := r.showRefusal(err); err != nil {
		return err
	}
	if filter.ShortID != "" && len(page.Data) == 1 {
		return r.redirect(c.url("job", page.Data[0].ID))
	}
	data := jobsView{listView: listOf(r, page), Filtered: err != nil || filter != core.JobFilter{}, Statuses: jobStatuses, Sources: jobSources, Callbacks: callbackStatuses}
	data.Cancellable = data.Filtered && slices.ContainsFunc(page.Data, func(j jobRow) bool { return !j.Status.Final() })
	data.Filter = map[string]string{}
	for name := range r.Form {
		if value := r.field(name); value != "" && name != "cursor" {
			data.Filter[name] = value
		}
	}
	for _, w := range windows {
		data.Ranges = append(data.Ranges, w.Key)
	}
	return c.render(r, "jobs", "Jobs", data)
}

// cancelJobs cancels every open job that matches the list's filter, which the form repeats.
func (c *console) cancelJobs(r *request) error {
	filter, err := jobFilter(r)
	if err != nil {
		return err
	}
	which, cancelled := jobs.CancelRequest{JobFilter: filter}, 0
	for more := true; more; more = which.Cursor != "" {
		report, err := c.app.Jobs.CancelAll(r.Context(), r.caller, which)
		if err != nil {
			return err
		}
		cancelled, which.Cursor = cancelled+len(report.Cancelled), core.OrZero(report.NextCursor)
	}
	if cancelled == 0 {
		return c.done(r, notice{Text: "No open job matched, so nothing was cancelled.", Tone: "warn"})
	}
	return c.done(r, notice{Text: "You cancelled " + english.Plural(cancelled, "job", "") + "."})
}

func jobFilter(r *request) (f core.JobFilter, _ error) {
	f.Query, f.Agent, f.Subject, f.TenantID = r.field("query"), r.field("agent"), r.field("subject"), r.field("tenant_id")
	f.ErrorCode, f.ShortID = core.FailureCode(r.field("error_code")), r.field("job_id")
	if r.field("tool_errors") != "" {
		f.ToolErrors = new(true)
	}
	var errs [8]error
	f.Status, errs[0] = oneOf(r, "status", jobStatuses)
	f.Source, errs[1] = oneOf(r, "source", jobSources)
	f.CallbackStatus, errs[2] = oneOf(r, "callback_status", callbackStatuses)
	f.AgentVersion, errs[3] = r.number("agent_version")
	f.SessionID, errs[4] = r.optionalID("session_id")
	f.SourceID, errs[5] = r.optionalID("source_id")
	f.Period, errs[6] = r.period()
	if f.ShortID != "" && len(f.ShortID) != shortLength {
		errs[7] = core.Errorf(core.Invalid, "that is not a job's id: give the whole id, or its last %d characters", shortLength)
	}
	return f, errors.Join(errs[:]...)
}
