package core

import (
	"net/http"
	"time"

	"github.com/google/uuid"
)

// DeliveryTimeout bounds one attempt at a callback or a project event.
const DeliveryTimeout = 10 * time.Second

// Callback is where a job's end is reported.
type Callback struct {
	URL    string `json:"url"`
	Secret string `json:"secret,omitempty"`
}

// CallbackStatus is the fate of a callback or a project event.
type CallbackStatus string

// A callback's statuses.
const (
	CallbackPending   CallbackStatus = "pending"
	CallbackDelivered CallbackStatus = "delivered"
	CallbackFailed    CallbackStatus = "failed"
)

// CallbackState is a callback as a poll shows it.
type CallbackState struct {
	Status        CallbackStatus `json:"status" enum:"pending,delivered,failed" doc:"It is failed once no attempt is left."`
	Attempts      int            `json:"attempts" doc:"Redeliveries included."`
	NextAttemptAt *time.Time     `json:"next_attempt_at,omitempty" doc:"While it is pending after a failed attempt: the earliest time of the next."`
}

// CallbackBody is what a callback's receiver gets.
type CallbackBody struct {
	ID        string    `json:"id" doc:"Deduplicate on this."`
	Type      string    `json:"type" enum:"agent.job.completed,agent.job.failed" doc:"agent.job.failed is also for a job that was cancelled."`
	CreatedAt time.Time `json:"created_at"`
	JobID     uuid.UUID `json:"job_id" format:"uuid"`
	Status    Status    `json:"status" enum:"completed,failed,cancelled" doc:"The job's final status."`
	AgentType string    `json:"agent_type"`
	Result    Object    `json:"result" nullable:"true" doc:"As in the job. Null unless it completed."`
	Error     *string   `json:"error"`
	LatencyMS float64   `json:"latency_ms"`
	Metadata  Object    `json:"metadata,omitempty"`
}

// CallbackBody describes a final job. Nothing in it changes afterwards, so every attempt sends the same bytes.
func (j Job) CallbackBody() CallbackBody {
	kind := "agent.job.failed"
	if j.Status == Completed {
		kind = "agent.job.completed"
	}
	return CallbackBody{
		ID: EventID(j.ID), Type: kind, CreatedAt: *j.FinishedAt, JobID: j.ID, Status: j.Status,
		AgentType: j.AgentType, Result: j.Result, Error: j.Error, LatencyMS: *j.LatencyMS, Metadata: j.Metadata,
	}
}

// ToolCallBody is what a webhook tool's handler gets. Only Arguments comes from the model.
type ToolCallBody struct {
	Tool      string        `json:"tool"`
	Arguments Object        `json:"arguments"`
	Subject   string        `json:"subject"`
	Scope     *string       `json:"scope"`
	Roles     []string      `json:"roles"`
	TenantID  *string       `json:"tenant_id"`
	SessionID uuid.UUID     `json:"session_id" format:"uuid"`
	JobID     uuid.UUID     `json:"job_id" format:"uuid"`
	CallID    string        `json:"call_id" doc:"Unique, and the same on every retry."`
	RootJobID uuid.UUID     `json:"root_job_id" format:"uuid" doc:"The same as job_id, except in a subagent's call, where it is the job at the top."`
	Source    Source        `json:"source" enum:"api,schedule,trigger,follow_up" doc:"What started the job at the top."`
	Context   Object        `json:"context,omitempty" doc:"The grant's context, if it has one."`
	Approval  *CallApproval `json:"approval,omitempty" doc:"Only on a call that was held and approved."`
	ResultURL string        `json:"result_url,omitempty" doc:"Only for an async tool: where to post the result after answering 202. It is a secret, and the same on every retry."`
}

// DeliveryKind says what was sent.
type DeliveryKind string

// The three things that Nightshift sends.
const (
	ToolDelivery     DeliveryKind = "tool"
	CallbackDelivery DeliveryKind = "callback"
	EventDelivery    DeliveryKind = "event"
)

// Delivery names a callback or an event that waits in the outbox.
type Delivery struct {
	ID   uuid.UUID    `json:"id"`
	Kind DeliveryKind `json:"kind"`
}

// DeliveryReport is where a delivery stands. It enters Temporal's history, so it holds no URL and no reply.
type DeliveryReport struct {
	// Status is empty if the delivery had ended before.
	Status CallbackStatus `json:"status,omitempty"`
	// Attempts has the outcome of each attempt that was really made, such as "503 in 12ms".
	Attempts []string `json:"attempts,omitempty"`
}

// Slow reports whether the delivery has had its quick attempts, and is now retried without a workflow.
func (r DeliveryReport) Slow() bool {
	return r.Status == CallbackPending && len(r.Attempts) >= QuickAttempts
}

// Attempt is one HTTP attempt, as it is logged.
type Attempt struct {
	ID         uuid.UUID  `json:"id"`
	Tool       string     `json:"tool,omitempty"`
	ToolID     uuid.UUID  `json:"-"`
	Event      string     `json:"event,omitempty"`
	JobID      *uuid.UUID `json:"job_id"`
	CallID     string     `json:"call_id,omitempty"`
	EventID    string     `json:"event_id,omitempty"`
	Subject    *string    `json:"subject"`
	Attempt    int        `json:"attempt"`
	StatusCode *int       `json:"status_code"`
	Response   string     `json:"response"`
	Error      *string    `json:"error"`
	DurationMS float64    `json:"duration_ms"`
	CreatedAt  time.Time  `json:"created_at"`

	// The rest of what is logged is only for a callback or an event. view.Delivery describes it.
	EarlierAttempts int        `json:"earlier_attempts,omitempty"`
	Host            string     `json:"host,omitempty"`
	WorkflowID      string     `json:"workflow_id,omitempty"`
	NextAttemptAt   *time.Time `json:"next_attempt_at,omitempty"`

	// Final is set on the last attempt of a tool call, which counts toward that tool's health.
	Final bool `json:"-"`
}

// Failed reports whether the attempt got anything but a whole 2xx answer.
func (d Attempt) Failed() bool { return d.Error != nil || *d.StatusCode/100 != 2 }

// Answered reports whether the attempt got a whole answer that is not a 5xx.
func (d Attempt) Answered() bool { return d.Error == nil && *d.StatusCode < 500 }

// Refused reports a 4xx that a working handler may give to one call, as 404 for an order that does not exist. 401 and 405
// are not among them: they say that the secret or the URL is wrong.
func (d Attempt) Refused() bool {
	return d.Answered() && *d.StatusCode >= 400 && *d.StatusCode != http.StatusUnauthorized && *d.StatusCode != http.StatusMethodNotAllowed
}

// NonZero returns nil for the zero value, which JSON and SQL then write as null.
func NonZero[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}

// OrZero returns what p points to, or the zero value if p is nil.
func OrZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}
