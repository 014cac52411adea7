package console

import (
	"slices"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// A conversation shows turnsShown turns at a time, and the latest stepsPerPage steps of each.
const turnsShown = 20

// conversation is a page of the turns of a session, oldest first.
type conversation struct {
	Session uuid.UUID
	Turns   []turn
	// Pager's next page has the earlier turns.
	Pager pager
	// Open says that one of these turns has not ended.
	Open bool
	// Running is the first turn that is due and has not ended, or nil.
	Running *uuid.UUID
}

// turn is a job as the template "turn" shows it.
type turn struct {
	view.Job
	Asked *core.Entry
	Spans []*span
	// Approvals includes those of its subagents.
	Approvals []approvalView
	// Cut says that the job has earlier steps than these.
	Cut bool
}

// conversation reads the session that the request's session field names. It is zero without one.
func (c *console) conversation(r *request) (conversation, error) {
	session, err := r.optionalID("session")
	if err != nil || session == uuid.Nil {
		return conversation{}, err
	}
	if _, err := c.app.Jobs.Session(r.Context(), r.caller, session); err != nil {
		return conversation{}, err
	}
	return c.turnsOf(r, session)
}

func (c *console) turnsOf(r *request, session uuid.UUID) (talk conversation, _ error) {
	jobs, err := c.app.Jobs.List(r.Context(), r.caller, core.JobFilter{SessionID: session}, core.Paging{Limit: turnsShown, Cursor: r.field("cursor")})
	if err != nil {
		return talk, err
	}
	talk.Session, talk.Pager = session, pagerOf(r, jobs)
	for _, job := range slices.Backward(jobs.Data) {
		t, err := c.turn(r, job)
		if err != nil {
			return talk, err
		}
		talk.Turns, talk.Open = append(talk.Turns, t), talk.Open || !job.Status.Final()
		if talk.Running == nil && !job.Status.Final() && job.Status != core.Scheduled {
			talk.Running = &job.ID
		}
	}
	return talk, nil
}

func (c *console) turn(r *request, job view.Job) (turn, error) {
	steps, err := c.app.Jobs.Steps(r.Context(), r.caller, job.ID, core.TranscriptQuery{Paging: core.Paging{Limit: stepsPerPage}})
	if err != nil {
		return turn{}, err
	}
	slices.Reverse(steps.Data)
	t := turn{Job: job, Cut: steps.NextCursor != nil, Asked: askedIn(steps.Data)}
	t.Spans = newTimeline(job, core.Page[core.Entry]{Data: steps.Data}).Spans
	// The last reply is the result, which is shown laid out.
	if last := len(t.Spans) - 1; job.Result != nil && last >= 0 && t.Spans[last].Reply {
		t.Spans = t.Spans[:last]
	}
	t.Approvals, err = c.heldCallsOf(r, job)
	return t, err
}

// askedIn returns the job's request if the steps start with it.
func askedIn(steps []core.Entry) *core.Entry {
	if len(steps) == 0 || steps[0].Type != core.Accepted {
		return nil
	}
	return &steps[0]
}
