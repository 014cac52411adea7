package core

import (
	"time"

	"github.com/google/uuid"
)

// UnknownCall is a call that may or may not have taken effect. Somebody has to find out, and resolve it.
type UnknownCall struct {
	JobID      uuid.UUID   `json:"job_id" format:"uuid"`
	CallID     string      `json:"call_id"`
	SessionID  uuid.UUID   `json:"session_id" format:"uuid"`
	Agent      string      `json:"agent"`
	Subject    *string     `json:"subject"`
	TenantID   *string     `json:"tenant_id"`
	Tool       string      `json:"tool"`
	Arguments  Object      `json:"arguments"`
	Outcome    CallOutcome `json:"outcome" enum:"unknown,succeeded,failed" doc:"unknown until the call is resolved."`
	Reason     string      `json:"reason" doc:"Why its outcome is unknown."`
	CreatedAt  time.Time   `json:"created_at" doc:"When the outcome became unknown."`
	ResolvedBy string      `json:"resolved_by,omitempty" doc:"Who resolved it."`
	ResolvedAt time.Time   `json:"resolved_at,omitzero" doc:"When it was resolved."`
}

// UnknownCall describes one of the job's calls, given the result that leaves its outcome unknown.
func (j Job) UnknownCall(call Call, result Step) UnknownCall {
	return UnknownCall{
		JobID: j.ID, CallID: call.ID, SessionID: j.SessionID, Agent: j.Agent, Subject: j.Subject, TenantID: j.TenantID,
		Tool: call.Name, Arguments: Object(call.Arguments), Outcome: CallUnknown, Reason: result.Reason, CreatedAt: Now(),
	}
}

// CallFilter narrows a list of calls whose outcome is or was unknown.
type CallFilter struct {
	Outcome  string `query:"outcome" enum:"unknown,resolved" doc:"unknown, the default, lists the calls that somebody has yet to resolve."`
	Subject  string `query:"subject"`
	TenantID string `query:"tenant_id"`
	// JobID selects the calls of one job and its subagents.
	JobID uuid.UUID `query:"job_id" format:"uuid" doc:"Only the calls of this job and its subagents."`
}
