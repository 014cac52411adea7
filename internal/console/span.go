package console

import (
	"cmp"
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// span is one row of a timeline: a model call, an approval, a tool call with its result, or a callback attempt.
type span struct {
	ID, Kind, Name string
	// Note is a few words on how it went.
	Note   string
	Failed bool
	// Open says that it has not ended. awaits says for what it waits then.
	Open   bool
	awaits string
	Start  time.Time
	MS     float64

	CallID    string
	Arguments core.Object
	// RawArguments are arguments that are not JSON.
	RawArguments string
	Attempts     []view.Delivery
	Child        *uuid.UUID
	expires      time.Time

	// Label says what Text is. Reply is set if it is the agent's own words.
	Label, Text string
	Reply       bool
	Files       []core.File
	Model       string
	TemporalURL string
	// X and Width place its bar, in percent of the axis.
	X, Width float64
}

// endedAt returns a span that ends at end and lasted ms milliseconds.
func endedAt(end time.Time, ms float64, id, kind, name string) *span {
	return &span{ID: id, Kind: kind, Name: name, MS: ms, Start: end.Add(-time.Duration(ms * float64(time.Millisecond)))}
}

// spanOf returns the span that a step starts.
func spanOf(e core.Entry) *span {
	s := endedAt(e.CreatedAt, e.DurationMS, fmt.Sprint(e.JobID, "-", e.Seq), "model", "Model call")
	s.Label, s.Text, s.Model, s.CallID, s.Arguments, s.RawArguments = "Reply", e.Text, e.Model, e.CallID, e.Arguments, e.RawArguments
	if e.Usage != nil {
		s.Note = fmt.Sprintf("%s in · %s out", count(e.Usage.InputTokens), count(e.Usage.OutputTokens))
	}
	switch e.Type {
	case core.Replied:
		if s.Reply = true; e.Usage == nil {
			s.Kind, s.Name = "agent", "Answer without a model"
		}
	case core.Compacted:
		s.Name, s.Label = "Context compacted", "Summary"
	case core.ModelRetrying:
		s.Name, s.Failed, s.Label, s.Text, s.Note = "Model call failed", true, "Error", e.Reason, fmt.Sprintf("attempt %d, tried again", e.Attempts)
	case core.ModelFailed:
		s.Name, s.Failed, s.Label = "Model call failed", true, "Error"
	case core.RepairAsked:
		s.Kind, s.Name, s.Failed, s.Label = "agent", "Answer sent back for repair", true, "What Nightshift asked of the model"
	case core.ApprovalAsked, core.ApprovalDecided:
		s.Kind, s.Name, s.expires = "approval", "Approval of "+e.Tool, e.ExpiresAt
	default:
		if s.Kind, s.Name, s.Note = "tool", e.Tool, string(e.ToolKind); e.ToolKind == core.KindSubagent {
			s.Kind = "subagent"
		}
	}
	return s
}

// advance takes a step of the span's call, and reports whether the span is still open.
func (s *span) advance(e core.Entry) (open bool) {
	s.Child, s.awaits = cmp.Or(s.Child, e.ChildJobID), ""
	if e.Type == core.ToolQueued {
		s.awaits = "waits for its turn under max_concurrency"
	}
	//exhaustive:enforce
	switch core.CallNew.After(e.Type, core.OrZero(e.Approved)) {
	case core.CallApproved, core.CallDenied, core.CallAnswered:
		s.finish(e)
		return false
	case core.CallAwaitsRetry:
		s.awaits = fmt.Sprintf("is sent again at %s: %s", e.RetryAt.UTC().Format("15:04:05 UTC"), e.Reason)
	case core.CallAwaitsResult:
		s.awaits = "waits for its result until " + stamp(e.ExpiresAt)
	case core.CallNew, core.CallHeld, core.CallInFlight:
	}
	return true
}

// finish takes the step that answers a call, or decides on it.
func (s *span) finish(e core.Entry) {
	s.MS = max(core.Millis(e.CreatedAt.Sub(s.Start)), e.DurationMS)
	if e.Type == core.ToolReturned {
		s.Label, s.Text, s.Failed, s.Files, s.Note = "Result", *e.Result, e.IsError, e.Attachments, cmp.Or(troubleOf(e), s.Note)
		if s.Kind == "approval" {
			s.Note = "not decided"
		}
		return
	}
	switch s.Label, s.Text, s.Failed = "Note", e.Text, !*e.Approved; {
	case *e.Approved:
		s.Note = "approved"
	case e.DecidedBy == "" && !e.CreatedAt.Before(s.expires):
		s.Note = "expired"
	default:
		s.Note = "denied"
	}
	if e.DecidedBy != "" {
		s.Note += " by " + e.DecidedBy
	}
}

// troubleOf says in a word or two what went wrong with a call, or is empty if nothing did.
func troubleOf(result core.Entry) string {
	switch result.Outcome {
	case core.CallUnknown:
		return "outcome unknown"
	case core.CallRefused, core.CallWithheld, core.CallDropped:
		return string(result.Outcome) + ", never sent"
	}
	if result.Undelivered {
		return "not delivered"
	} else if result.IsError {
		return "error"
	}
	return ""
}
