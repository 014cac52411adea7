package core

import (
	"cmp"
	"time"

	"github.com/google/uuid"
)

// Entry is a step as callers see it: without the provider's own fields.
type Entry struct {
	JobID        uuid.UUID   `json:"job_id" format:"uuid"`
	Seq          int         `json:"seq" doc:"The step's number in its job, and its event's id in a stream."`
	Type         StepKind    `json:"type" enum:"job.accepted,message,tool.called,tool.returned,tool.queued,tool.retrying,tool.resent,tool.pending,client_tool.requested,approval.requested,approval.decided,repair.requested,context.compacted,model.retrying,model.failed" doc:"What happened."`
	CreatedAt    time.Time   `json:"created_at"`
	Role         Role        `json:"role,omitempty" enum:"user,assistant,tool" doc:"Who speaks in this step."`
	Text         string      `json:"text,omitempty" doc:"A query, a reply, a note, a summary or a model's error."`
	Inputs       Object      `json:"inputs,omitempty"`
	Attachments  []File      `json:"attachments,omitempty" doc:"The files of a query, or those that a tool answered with."`
	Payload      string      `json:"payload,omitempty" doc:"A trigger's body. Never shown to a token."`
	FollowUp     bool        `json:"follow_up,omitempty" doc:"Of job.accepted: the agent wrote this request to itself, so do not show it as the user's words."`
	RetryOf      *uuid.UUID  `json:"retry_of,omitempty" format:"uuid" doc:"Of job.accepted: the failed job whose request this repeats."`
	CallID       string      `json:"call_id,omitempty"`
	Tool         string      `json:"tool,omitempty"`
	ToolKind     ToolKind    `json:"tool_kind,omitempty" enum:"builtin,webhook,subagent,mcp,client,follow_up,recorded" doc:"Where the tool runs."`
	Arguments    Object      `json:"arguments,omitempty"`
	RawArguments string      `json:"raw_arguments,omitempty" doc:"What the model wrote in place of arguments, if that is not a JSON object."`
	Outcome      CallOutcome `json:"outcome,omitempty" enum:"succeeded,failed,unknown,refused,withheld,dropped" doc:"Of a tool call. A refused, withheld or dropped call was never sent."`
	Undelivered  bool        `json:"undelivered,omitempty" doc:"Of tool.returned: the tool never took the call, because it could not be reached, was too busy, or the call was invalid."`
	Result       *string     `json:"result,omitempty" doc:"Of tool.returned: what the model is told."`
	IsError      bool        `json:"is_error,omitempty"`
	Approved     *bool       `json:"approved,omitempty"`
	Approver     Approver    `json:"approver,omitempty" enum:"project,subject" doc:"Of approval.requested: who may decide."`
	DecidedBy    string      `json:"decided_by,omitempty" doc:"Of approval.decided. Absent if the request expired."`
	ChildJobID   *uuid.UUID  `json:"child_job_id,omitempty" format:"uuid" doc:"The subagent's job."`
	ExpiresAt    time.Time   `json:"expires_at,omitzero"`
	DurationMS   float64     `json:"duration_ms,omitempty"`
	Usage        *Usage      `json:"usage,omitempty"`
	Model        string      `json:"model,omitempty" doc:"The model that answered or failed."`
	Reason       string      `json:"reason,omitempty" doc:"Of model.retrying and tool.retrying: why the latest attempt failed. Of approval.requested: why the call is held. Of tool.pending: why no 202 was seen."`
	Attempts     int         `json:"attempts,omitempty" doc:"Of model.retrying and tool.retrying: how many attempts have failed."`
	Since        time.Time   `json:"since,omitzero" doc:"Of model.retrying and tool.retrying: when the first one failed."`
	RetryAt      time.Time   `json:"retry_at,omitzero" doc:"Of tool.retrying: when the call is sent again."`
}

// Entry returns the step's public form.
func (s Step) Entry() Entry {
	e := Entry{
		JobID: s.JobID, Seq: s.Seq, Type: s.Kind, CreatedAt: s.At, Text: s.Text,
		CallID: s.CallID, Tool: s.Tool, ToolKind: s.ToolKind, Arguments: s.Arguments, IsError: s.IsError,
		RawArguments: s.RawArguments, Outcome: s.Outcome, ExpiresAt: s.ExpiresAt, DurationMS: s.DurationMS, Usage: s.Usage,
		Model: s.Model, Attachments: s.Files,
	}
	if s.ChildID != uuid.Nil {
		e.ChildJobID = &s.ChildID
	}
	//exhaustive:enforce
	switch s.Kind {
	case ToolQueued, ToolResent, RepairAsked, ModelFailed:
	case Accepted:
		e.Role, e.Text, e.Inputs, e.Payload = User, s.Request.Query, s.Request.Inputs, s.Request.Untrusted
		e.Attachments, e.FollowUp = s.Request.Attachments, s.Request.FollowUp
		e.RetryOf = NonZero(OrZero(s.Request.Retry).Of)
	case Replied:
		e.Role, e.Text = Assistant, s.Message.Text
	case ToolCalled, ClientAsked:
		e.Role = Assistant
	case ToolReturned:
		e.Role, e.Text, e.Result = ToolRole, "", &s.Text
		e.Undelivered = s.Undelivered
	case ToolRetrying:
		e.Text, e.Outcome, e.IsError, e.Attachments = "", "", false, nil
		e.Reason, e.Attempts, e.Since, e.RetryAt = s.Retry.Reason, s.Retry.Attempts, s.Retry.Since, s.Retry.At
	case ToolPending:
		e.Reason = s.Reason
	case ModelRetrying:
		e.Reason, e.Attempts, e.Since = s.Retrying.Reason, s.Retrying.Attempts, s.Retrying.Since
	case ApprovalAsked:
		e.Approver, e.Reason = cmp.Or(s.Approver, ProjectApproves), s.Reason
	case ApprovalDecided:
		e.Approved, e.DecidedBy = &s.Approved, s.DecidedBy
	case Compacted:
		if s.ReplacesContext() {
			e.Text = s.Context[0].Text
		}
	}
	return e
}

// Streamed reports whether the step is sent to a job's event stream.
func (s Step) Streamed() bool {
	//exhaustive:enforce
	switch s.Kind {
	case Replied:
		return s.Message.Text != ""
	case ApprovalDecided, RepairAsked, Compacted, ModelFailed:
		return false
	case Accepted, ToolCalled, ToolReturned, ClientAsked, ApprovalAsked, ModelRetrying, ToolQueued, ToolRetrying, ToolResent, ToolPending:
	}
	return true
}

// The events of a stream that are not steps.
const (
	TextDeltaEvent   = "text.delta"
	JobFinishedEvent = "job.finished"
)

// TextDelta is a piece of a reply that is still being written.
type TextDelta struct {
	Text  string `json:"text" doc:"The next piece of the reply."`
	Reset bool   `json:"reset,omitempty" doc:"The model call starts again: drop the text since the last stored event."`
}

// Event is one server-sent event. Data is an Entry, a TextDelta or a Job. A live-only event has no ID.
type Event struct {
	ID   int
	Name string
	Data any
}

// A client counts as connected for ClientLease after its stream last said so,
// and has ClientGrace more to come back before a call to it is given up.
const (
	ClientLease = 12 * time.Second
	ClientGrace = 8 * time.Second
)
