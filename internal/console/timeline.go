package console

import (
	"cmp"
	"fmt"
	"net/http"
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
	open, sentBack := map[string]*span{}, map[string]bool{}
	for _, e := range steps.Data {
		t.add(e, open, sentBack)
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

// add starts a span for a step, or adds the step to the span of its call. open holds the unanswered calls by id,
// and sentBack those whose handlers have asked for an approval.
func (t *timeline) add(e core.Entry, open map[string]*span, sentBack map[string]bool) {
	if e.Type == core.Accepted {
		return
	}
	s := open[e.CallID]
	if s != nil && e.Type == core.ApprovalAsked {
		s.hold(e)
		sentBack[e.CallID], s = s.sentBack, nil
	}
	if s == nil {
		s = spanOf(e)
		if s.afterSentBack = sentBack[e.CallID]; s.afterSentBack && e.Type == core.ToolResent {
			s.Note = "sent again, with the approval"
		}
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
		if s.Kind != "tool" || s.phase == core.CallHeld && !s.sentBack {
			continue
		}
		own := byCall[s.CallID]
		if s.sentBack {
			own = own[:1+slices.IndexFunc(own, func(d view.Delivery) bool { return core.OrZero(d.StatusCode) == http.StatusPreconditionRequired })]
		}
		s.Attempts, byCall[s.CallID] = own, byCall[s.CallID][len(own):]
	}
}

// addResolutions says of each call whose outcome was unknown what it has been resolved as.
func (t *timeline) addResolutions(calls []core.UnknownCall) {
	for _, call := range calls {
		for _, s := range t.Spans {
			if s.CallID == call.CallID && s.phase == core.CallAnswered && call.Outcome != core.CallUnknown {
				s.Note, s.Failed = s.Note+", then resolved as "+string(call.Outcome), call.Outcome == core.CallFailed
			}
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
