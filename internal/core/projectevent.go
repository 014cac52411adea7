package core

import (
	"time"

	"github.com/google/uuid"
)

// The types of project event.
const (
	TurnStopped       = "turn.stopped"
	ScheduleFired     = "scheduled_task.fired"
	ApprovalRequested = "approval.requested"
	OutcomeUnknown    = "tool.outcome_unknown"
	ToolFailing       = "webhook_tool.failing"
	ToolRecovered     = "webhook_tool.recovered"
)

// ProjectEvent is what a project's events URL gets.
type ProjectEvent struct {
	ID        string    `json:"id" doc:"Deduplicate on this."`
	Type      string    `json:"type" enum:"turn.stopped,scheduled_task.fired,approval.requested,tool.outcome_unknown,webhook_tool.failing,webhook_tool.recovered" doc:"What happened."`
	CreatedAt time.Time `json:"created_at"`
	Data      Object    `json:"data" doc:"The details, which depend on the type."`
}

// EventState is a project event, and how its delivery stands.
type EventState struct {
	ProjectEvent
	Status        CallbackStatus `json:"status" enum:"pending,delivered,failed" doc:"It is failed once no attempt is left."`
	Attempts      int            `json:"attempts" doc:"Redeliveries included."`
	LastOutcome   string         `json:"last_outcome" doc:"What came of the latest attempt, such as \"503 in 12ms\" or \"no connection\"."`
	NextAttemptAt *time.Time     `json:"next_attempt_at,omitempty" doc:"While it is pending after a failed attempt: the earliest time of the next."`
}

// EventFilter narrows a list of project events.
type EventFilter struct {
	Status CallbackStatus `query:"status" enum:"pending,delivered,failed"`
	Type   string         `query:"type" doc:"Such as turn.stopped."`
	JobID  uuid.UUID      `query:"job_id" format:"uuid"`
	Period
}

// NewEvent is a project event that is about to be put in the outbox.
type NewEvent struct {
	ID uuid.UUID
	// JobID is the job that the event is deleted with, if any.
	JobID *uuid.UUID
	Body  ProjectEvent
}

func newEvent(job *uuid.UUID, kind string, data any) NewEvent {
	id := NewID()
	return NewEvent{ID: id, JobID: job, Body: ProjectEvent{ID: EventID(id), Type: kind, CreatedAt: Now(), Data: JSON(data)}}
}

// TurnStoppedEvent reports a final job. Nothing in it changes afterwards, so every attempt sends the same bytes.
func TurnStoppedEvent(id uuid.UUID, j Job) ProjectEvent {
	reason := string(j.Status)
	if j.ErrorCode != nil {
		reason = string(*j.ErrorCode)
	}
	data := map[string]any{
		"job_id": j.ID, "session_id": j.SessionID, "parent_job_id": j.ParentJobID, "agent": j.Agent, "subject": j.Subject,
		"tenant_id": j.TenantID, "source": j.Source, "source_id": j.SourceID, "status": j.Status, "reason": reason, "usage": j.Usage,
	}
	if j.Cost != nil {
		data["cost"] = j.Cost
	}
	return ProjectEvent{ID: EventID(id), Type: TurnStopped, CreatedAt: *j.FinishedAt, Data: JSON(data)}
}

// ScheduleFiredEvent reports the job that a schedule has started.
func ScheduleFiredEvent(j Job) NewEvent {
	return newEvent(&j.ID, ScheduleFired, map[string]any{
		"schedule_id": j.SourceID, "job_id": j.ID, "session_id": j.SessionID, "agent": j.Agent, "subject": j.Subject, "tenant_id": j.TenantID,
	})
}

// ApprovalRequestedEvent reports a call that waits for a decision.
func ApprovalRequestedEvent(a Approval) NewEvent { return newEvent(&a.JobID, ApprovalRequested, a) }

// OutcomeUnknownEvent reports a call that somebody has to resolve.
func OutcomeUnknownEvent(c UnknownCall) NewEvent { return newEvent(&c.JobID, OutcomeUnknown, c) }

// ToolHealthEvent reports that an attempt made its tool start or stop counting as failing.
func ToolHealthEvent(a Attempt, failingSince time.Time) NewEvent {
	kind := ToolFailing
	if !a.Failed() {
		kind = ToolRecovered
	}
	return newEvent(nil, kind, map[string]any{
		"tool": a.Tool, "failing_since": failingSince, "status_code": a.StatusCode, "error": a.Error, "job_id": a.JobID,
	})
}
