package console

import (
	"cmp"
	"fmt"
	"strings"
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
	// HeldBecause is the reason of an approval. Why is the start of that, or of the reason that a call was not sent.
	HeldBecause, Why string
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
	phase        core.CallPhase
	// sentBack says that the call's handler answered 428, which asks for an approval. afterSentBack says that it had done so before this span.
	sentBack, afterSentBack bool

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
		// If a handler asked for the approval, the step's duration is that of its answer, and no part of the wait.
		s.Kind, s.Name, s.Start, s.expires = "approval", "Approval of "+e.Tool, e.CreatedAt, e.ExpiresAt
		s.HeldBecause, s.Why = e.Reason, summaryOf(e.Reason)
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
	s.phase = core.CallNew.After(e.Type, core.OrZero(e.Approved))
	//exhaustive:enforce
	switch s.phase {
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

// hold ends a tool's span at the step that holds its call for an approval.
func (s *span) hold(e core.Entry) {
	s.MS, s.Note = max(core.Millis(e.CreatedAt.Sub(s.Start)), e.DurationMS), "held for approval"
	if s.sentBack = s.phase == core.CallInFlight; s.sentBack {
		s.Note = "sent, and its handler asked for approval"
	}
	s.phase = core.CallHeld
}

// finish takes the step that answers a call, or decides on it.
func (s *span) finish(e core.Entry) {
	// An async result's duration counts from the first sending, which may be in an earlier span.
	if s.MS = max(core.Millis(e.CreatedAt.Sub(s.Start)), 0); !s.afterSentBack {
		s.MS = max(s.MS, e.DurationMS)
	}
	if e.Type == core.ToolReturned {
		s.Label, s.Text, s.Failed, s.Files, s.Note = "Result", *e.Result, e.IsError, e.Attachments, cmp.Or(s.troubleOf(e), s.Note)
		if e.Outcome == core.CallRefused || e.Outcome == core.CallWithheld {
			s.Why = summaryOf(s.Text)
		}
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
func (s *span) troubleOf(result core.Entry) string {
	switch result.Outcome {
	case core.CallUnknown:
		return "outcome unknown"
	case core.CallRefused, core.CallWithheld, core.CallDropped:
		if s.afterSentBack {
			return string(result.Outcome) + ", not sent again"
		}
		return string(result.Outcome) + ", never sent"
	}
	if result.Undelivered {
		return "not delivered"
	} else if result.IsError {
		return "error"
	}
	return ""
}

// summaryOf shortens a reason for a row of the timeline. That of a withheld call goes on to quote the earlier result.
func summaryOf(reason string) string {
	reason, _, _ = strings.Cut(reason, " The earlier result:")
	return core.Cut(reason, 300)
}
