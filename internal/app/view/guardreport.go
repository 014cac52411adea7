package view

import (
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// GuardAction is what guards and approval rules do with a call.
type GuardAction string

// The actions. PinCall sends the call with another value.
const (
	SendCall   GuardAction = "send"
	PinCall    GuardAction = "pin"
	HoldCall   GuardAction = "hold"
	RefuseCall GuardAction = "refuse"
)

// GuardReport says what some guards would have done with the calls of past jobs.
type GuardReport struct {
	Judged  int           `json:"judged" doc:"How many calls to webhook and MCP tools were judged."`
	Held    int           `json:"held" doc:"How many would have been held."`
	Refused int           `json:"refused" doc:"How many would have been refused."`
	Pinned  int           `json:"pinned" doc:"How many would have been sent with another value."`
	Changed int           `json:"changed" doc:"How many would have been treated otherwise than they were."`
	Calls   []GuardedCall `json:"calls" doc:"Oldest first. A call that was sent at once, and still would be, is left out."`
}

// GuardedCall is a past call with what some guards would have done with it.
type GuardedCall struct {
	JobID     uuid.UUID   `json:"job_id" format:"uuid" doc:"The job or the subagent that made it."`
	RootJobID uuid.UUID   `json:"root_job_id" format:"uuid" doc:"The job at the top."`
	CallID    string      `json:"call_id"`
	Tool      string      `json:"tool" doc:"The tool's name."`
	Arguments core.Object `json:"arguments" doc:"As the tool got them, or would have at the time."`
	CreatedAt time.Time   `json:"created_at" doc:"When the call was first sent, held or refused."`
	Was       GuardAction `json:"was" enum:"send,hold,refuse" doc:"What was done with it at the time."`
	Action    GuardAction `json:"action" enum:"send,pin,hold,refuse" doc:"What would have been done. pin: it is sent with another value. refuse includes a run that lacks a pin's value."`
	Reason    string      `json:"reason,omitempty" doc:"Why, unless it would have been sent as it was."`
	Changed   bool        `json:"changed" doc:"Whether its action, its approver or a pinned value differs from what it was."`
}
