package console

import (
	"fmt"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

const (
	// stepsPerPage keeps the page of a job with thousands of steps small.
	stepsPerPage = 200
	// maxAttemptsShown is how many of a job's latest tool attempts, and of its latest callback attempts, its page reads.
	maxAttemptsShown = 500
	maxRelatedShown  = 10
)

type jobView struct {
	view.Job
	// Asked is the job's request. It is nil on all but the first page of steps.
	Asked     *core.Entry
	Timeline  timeline
	Pager     pager
	Approvals []approvalView
	// Unknown holds the calls of the job and its subagents whose outcome is or was unknown.
	Unknown jobUnknowns
	// Related holds the job's follow-ups and reruns.
	Related core.Page[jobRow]
	Rerun   *rerunOffer
	// Receiver is the host that the callback was last sent to.
	Receiver    string
	TemporalURL string
	// Live says that the page can still change.
	Live bool
}

func (c *console) job(r *request) error {
	job, err := c.app.Jobs.Get(r.Context(), r.caller, r.id())
	if err != nil {
		return err
	}
	data := jobView{Job: job, Live: !job.Status.Final() || job.Callback != nil && job.Callback.Status == core.CallbackPending}
	// A job has no workflow until it is due.
	if job.Status != core.Scheduled {
		data.TemporalURL = c.app.Jobs.WorkflowURL(job.ID)
	}
	if err := c.readTimeline(r, &data); err != nil {
		return err
	}
	if data.Approvals, err = c.heldCallsOf(r, job); err != nil {
		return err
	}
	if data.Unknown, err = c.unknownCallsOf(r, job.ID); err != nil {
		return err
	}
	data.Timeline.addResolutions(data.Unknown.Calls)
	if data.Related, err = c.jobRows(r, core.JobFilter{SourceID: job.ID}, core.Paging{Limit: maxRelatedShown}); err != nil {
		return err
	}
	if data.Rerun, err = c.offerRerun(r, job); err != nil {
		return err
	}
	return c.render(r, "job", "Job "+short(job.ID), data)
}

func (c *console) readTimeline(r *request, data *jobView) error {
	steps, err := c.app.Jobs.Steps(r.Context(), r.caller, data.ID, core.TranscriptQuery{Order: "asc", Paging: core.Paging{Limit: stepsPerPage, Cursor: r.field("cursor")}})
	if err != nil {
		return err
	}
	attempts := func(kind core.DeliveryKind) ([]view.Delivery, error) {
		page, err := c.app.Records.Deliveries(r.Context(), r.caller, kind, core.DeliveryFilter{JobID: data.ID}, core.Paging{Limit: maxAttemptsShown})
		return page.Data, err
	}
	calls, err := attempts(core.ToolDelivery)
	if err != nil {
		return err
	}
	callbacks, err := attempts(core.CallbackDelivery)
	if err != nil {
		return err
	}
	data.Asked, data.Pager, data.Timeline = askedIn(steps.Data), pagerOf(r, steps), newTimeline(data.Job, steps)
	data.Timeline.addAttempts(calls)
	if len(callbacks) > 0 {
		data.Receiver = callbacks[0].Host
	}
	if steps.NextCursor == nil {
		data.Timeline.addCallbacks(callbacks, c.app.Jobs.HistoryURL)
	}
	data.Timeline.layOut(data.Job)
	return nil
}

func (c *console) cancel(r *request) error {
	job, err := c.app.Jobs.Cancel(r.Context(), r.caller, r.id())
	if err != nil {
		return err
	} else if job.Status != core.Cancelled {
		return c.done(r, notice{Text: fmt.Sprintf("Nothing was changed: the job had already %s.", job.Status), Tone: "warn"})
	}
	return c.done(r, notice{Text: "The job is cancelled."})
}

func (c *console) redeliver(r *request) error {
	if _, err := c.app.Jobs.Redeliver(r.Context(), r.caller, r.id()); err != nil {
		return err
	}
	return c.done(r, notice{Text: "You asked for a redelivery. The timeline shows how each attempt goes."})
}

func (c *console) retry(r *request) error {
	job, err := c.app.Jobs.Retry(r.Context(), r.caller, r.id())
	if err != nil {
		return err
	}
	return c.doneAt(r, c.url("job", job.ID), notice{Text: fmt.Sprintf("This job carries on from where job %s failed.", short(r.id()))})
}
