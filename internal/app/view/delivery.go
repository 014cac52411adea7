package view

import (
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Delivery is one logged attempt to send a tool call, a callback or a project event.
type Delivery struct {
	ID         uuid.UUID  `json:"id" format:"uuid"`
	Tool       string     `json:"tool,omitempty" doc:"The name that the tool had at the time."`
	ToolID     uuid.UUID  `json:"tool_id,omitzero" format:"uuid" doc:"The tool's id, which a rename does not change."`
	Event      string     `json:"event,omitempty" doc:"The type of the callback or project event."`
	JobID      *uuid.UUID `json:"job_id" format:"uuid" nullable:"true"`
	CallID     string     `json:"call_id,omitempty"`
	EventID    string     `json:"event_id,omitempty" doc:"The id of the callback or the event, which is the same on every attempt."`
	Subject    *string    `json:"subject"`
	Attempt    int        `json:"attempt" doc:"From 1. A redelivery starts at 1 again."`
	StatusCode *int       `json:"status_code" doc:"Null when no answer came."`
	Response   string     `json:"response" doc:"The start of the reply."`
	Error      *string    `json:"error"`
	DurationMS float64    `json:"duration_ms"`
	CreatedAt  time.Time  `json:"created_at"`

	Number        int        `json:"number" doc:"The attempt's place among all attempts at its call, callback or event, redeliveries included."`
	Redelivery    bool       `json:"redelivery,omitempty" doc:"Whether the attempt belongs to a redelivery."`
	Host          string     `json:"host,omitempty" doc:"Of a callback or an event: the receiver's host."`
	WorkflowID    string     `json:"workflow_id,omitempty" doc:"Of a callback or an event: the Temporal workflow that made the attempt. Only the first three attempts, and those of each redelivery, have one."`
	NextAttemptAt *time.Time `json:"next_attempt_at,omitempty" doc:"Of a callback or an event: the earliest time of the next attempt, if one was to follow."`
}

// OfAttempt returns what is shown of an attempt.
func OfAttempt(a core.Attempt) Delivery {
	return Delivery{
		ID: a.ID, Tool: a.Tool, ToolID: a.ToolID, Event: a.Event, JobID: a.JobID, CallID: a.CallID, EventID: a.EventID, Subject: a.Subject,
		Attempt: a.Attempt, StatusCode: a.StatusCode, Response: a.Response, Error: a.Error, DurationMS: a.DurationMS, CreatedAt: a.CreatedAt,
		Number: a.EarlierAttempts + a.Attempt, Redelivery: a.EarlierAttempts > 0, Host: a.Host, WorkflowID: a.WorkflowID, NextAttemptAt: a.NextAttemptAt,
	}
}

// Failed reports whether the attempt got anything but a complete 2xx response.
func (d Delivery) Failed() bool { return d.outcome().Failed() }

// Refused reports a 4xx that a working handler may give to one call.
func (d Delivery) Refused() bool { return d.outcome().Refused() }

func (d Delivery) outcome() core.Attempt {
	return core.Attempt{StatusCode: d.StatusCode, Error: d.Error}
}
