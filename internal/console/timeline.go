package console

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// timeline is what a job did, on one axis of time.
type timeline struct {
	Spans   []*span
	TotalMS float64
}

// newTimeline takes a page of steps in order.
func newTimeline(job view.Job, steps core.Page[core.Entry]) timeline {
	var t timeline
	open := map[string]*span{}
	for _, e := range steps.Data {
		t.add(e, open)
	}
	for _, s := range open {
		switch {
		case steps.NextCursor != nil:
			s.Note = "continues on the next page"
		case job.FinishedAt != nil:
			s.Note, s.MS = "no answer before the job ended", max(core.Millis(job.FinishedAt.Sub(s.Start)), 0)
		default:
			s.Note, s.Open, s.MS = cmp.Or(s.awaits, "waiting"), true, core.Millis(time.Since(s.Start))
		}
	}
	return t
}

// add starts a span for a step, or adds the step to the span of its call. open holds the unanswered calls by id.
func (t *timeline) add(e core.Entry, open map[string]*span) {
	if e.Type == core.Accepted {
		return
	}
	s := open[e.CallID]
	if s == nil {
		s = spanOf(e)
		t.Spans = append(t.Spans, s)
	}
	if e.CallID == "" {
		return
	}
	if s.advance(e) {
		open[e.CallID] = s
	} else {
		delete(open, e.CallID)
	}
}

// addAttempts gives each call its HTTP attempts. They come newest first.
func (t *timeline) addAttempts(attempts []view.Delivery) {
	byCall := map[string][]view.Delivery{}
	for _, d := range slices.Backward(attempts) {
		byCall[d.CallID] = append(byCall[d.CallID], d)
	}
	for _, s := range t.Spans {
		if s.Kind == "tool" {
			s.Attempts = byCall[s.CallID]
		}
	}
}

// addCallbacks adds a span for each attempt at the callback. They come newest first.
func (t *timeline) addCallbacks(attempts []view.Delivery, historyURL func(workflow string) string) {
	for _, d := range slices.Backward(attempts) {
		s := endedAt(d.CreatedAt, d.DurationMS, d.ID.String(), "callback", fmt.Sprint("Callback, attempt ", d.Number))
		s.Failed, s.Note, s.Label, s.Text = d.Failed(), "no answer", "Reply", *cmp.Or(d.Error, &d.Response)
		if d.StatusCode != nil {
			s.Note = fmt.Sprint("HTTP ", *d.StatusCode)
		}
		if d.Host != "" {
			s.Note += " from " + d.Host
		}
		if d.Redelivery {
			s.Note += ", redelivered"
		}
		if d.WorkflowID != "" {
			s.TemporalURL = historyURL(d.WorkflowID)
		}
		t.Spans = append(t.Spans, s)
	}
}

// layOut positions the bars. A redelivery long after the job is drawn at the edge, so that it does not squash the rest.
func (t *timeline) layOut(job view.Job) {
	const thinnest = 0.8
	start := *cmp.Or(job.RunAt, &job.CreatedAt)
	for _, s := range t.Spans {
		if job.FinishedAt == nil || s.Start.Before(job.FinishedAt.Add(time.Minute)) {
			t.TotalMS = max(t.TotalMS, core.Millis(s.Start.Sub(start))+s.MS)
		}
	}
	scale := 100 / max(t.TotalMS, 1)
	for _, s := range t.Spans {
		s.X = min(max(core.Millis(s.Start.Sub(start))*scale, 0), 100-thinnest)
		s.Width = min(max(s.MS*scale, thinnest), 100-s.X)
	}
}
