package core

import (
	"time"

	"github.com/google/uuid"
)

// Period selects rows by when they were created. A zero time leaves that end open.
type Period struct {
	Since time.Time `query:"since" json:"since,omitzero" doc:"Made at or after this time."`
	Until time.Time `query:"until" json:"until,omitzero" doc:"Made before this time."`
}

// JobFilter narrows a list of jobs, as its query, and a bulk retry or cancel, as its body. In every filter, a zero field matches everything.
type JobFilter struct {
	Status         Status         `query:"status" json:"status,omitempty" enum:"scheduled,queued,running,waiting,completed,failed,cancelled" doc:"Scheduled jobs are listed soonest first."`
	ErrorCode      FailureCode    `query:"error_code" json:"error_code,omitempty" maxLength:"64" doc:"Such as timeout or model_error."`
	Agent          string         `query:"agent" json:"agent,omitempty"`
	AgentVersion   int            `query:"agent_version" json:"agent_version,omitempty" minimum:"1" maximum:"1000000000" doc:"Each agent counts its own versions, so send agent too."`
	Subject        string         `query:"subject" json:"subject,omitempty"`
	TenantID       string         `query:"tenant_id" json:"tenant_id,omitempty"`
	CallbackStatus CallbackStatus `query:"callback_status" json:"callback_status,omitempty" enum:"pending,delivered,failed"`
	SessionID      uuid.UUID      `query:"session_id" json:"session_id,omitzero" format:"uuid"`
	ParentJobID    uuid.UUID      `query:"parent_job_id" json:"parent_job_id,omitzero" format:"uuid"`
	Source         Source         `query:"source" json:"source,omitempty" enum:"api,schedule,trigger,subagent,rerun,follow_up" doc:"What started the job. Reruns are listed only if this, source_id or session_id selects them."`
	SourceID       uuid.UUID      `query:"source_id" json:"source_id,omitzero" format:"uuid" doc:"A schedule, a trigger, or the job whose reruns or follow-ups to list."`
	RunBefore      time.Time      `query:"run_before" json:"run_before,omitzero" doc:"Only jobs whose run_at is before this time."`
	ToolErrors     *bool          `json:"tool_errors,omitempty" nullable:"true" doc:"true: only jobs in which a tool's result was an error. false: only the others."`
	Query          string         `query:"query" json:"query,omitempty" maxLength:"200" doc:"Only jobs whose query contains this text, in any case. A page searches at most 10,000 jobs, so follow next_cursor even if it is empty."`
	ShortID        string         `query:"short_id" json:"short_id,omitempty" minLength:"8" maxLength:"8" doc:"Only jobs whose id ends in these 8 characters, which is how the console shows it."`
	// NotRetried leaves out subagents, and the jobs that have been retried.
	NotRetried bool `json:"-"`
	// Open leaves out the jobs that have ended.
	Open bool `json:"-"`
	Period
}

// SessionFilter narrows a list of sessions.
type SessionFilter struct {
	Subject  string `query:"subject"`
	TenantID string `query:"tenant_id"`
	Period
}

// RunAsFilter narrows a list of schedules or triggers by their run_as.
type RunAsFilter struct {
	Subject  string `query:"subject" doc:"Only those whose run_as names this subject."`
	TenantID string `query:"tenant_id" doc:"Only those whose run_as names this tenant."`
}

// ApprovalFilter narrows a list of held calls.
type ApprovalFilter struct {
	Subject  string `query:"subject"`
	TenantID string `query:"tenant_id"`
	// JobID selects the calls of one job and its subagents.
	JobID uuid.UUID
}

// DeliveryFilter narrows a list of delivery attempts.
type DeliveryFilter struct {
	// Name is a tool's name, or the type of a callback or an event.
	Name   string
	JobID  uuid.UUID `query:"job_id" format:"uuid"`
	Failed bool      `query:"failed" doc:"Only attempts that got no 2xx."`
	Period
}

// UsageQuery says which jobs to sum, and what to group them by.
type UsageQuery struct {
	GroupBy      []string `query:"group_by" enum:"subject,tenant,agent,agent_version,model,day" doc:"Comma-separated. Without it, one total. agent_version groups by agent too."`
	Subject      string   `query:"subject"`
	TenantID     string   `query:"tenant_id"`
	Agent        string   `query:"agent"`
	AgentVersion int      `query:"agent_version" minimum:"1" maximum:"1000000000" doc:"Each agent counts its own versions, so send agent too."`
	Model        string   `query:"model"`
	Period
}

// TranscriptQuery asks for a page of a job's or a session's transcript.
type TranscriptQuery struct {
	Order string `query:"order" enum:"desc,asc" doc:"desc, the default, is newest first."`
	Paging
}
