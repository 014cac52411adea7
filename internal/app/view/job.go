// Package view holds what the API and the console show of stored things.
//
// A stored type may contain secrets, so it is never returned. Each type here lists the fields that a caller may see,
// and has one constructor that copies them. A field that is added to a stored type stays private until it is added here.
package view

import (
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Job is a job as a poll returns it.
type Job struct {
	ID          uuid.UUID           `json:"job_id" format:"uuid"`
	Status      core.Status         `json:"status" enum:"scheduled,queued,running,waiting,completed,failed,cancelled" doc:"completed, failed and cancelled are final."`
	Agent       string              `json:"agent"`
	AgentType   string              `json:"agent_type" doc:"The agent's name with underscores."`
	Result      core.Object         `json:"result" nullable:"true" doc:"Once completed: {\"text\": …}, or what the agent's output_schema describes."`
	Error       *string             `json:"error"`
	ErrorCode   *core.FailureCode   `json:"error_code" doc:"Why it failed or was cancelled, such as timeout or model_error."`
	LatencyMS   *float64            `json:"latency_ms" doc:"From acceptance, or from run_at, to the final state."`
	SessionID   uuid.UUID           `json:"session_id" format:"uuid"`
	ParentJobID *uuid.UUID          `json:"parent_job_id" format:"uuid" nullable:"true"`
	Subject     *string             `json:"subject"`
	TenantID    *string             `json:"tenant_id"`
	Source      core.Source         `json:"source" enum:"api,schedule,trigger,subagent,rerun,follow_up" doc:"What started it."`
	SourceID    *uuid.UUID          `json:"source_id" format:"uuid" nullable:"true" doc:"The schedule, the trigger, the job that this is a rerun of, or the job that began this chain of follow-ups."`
	CreatedAt   time.Time           `json:"created_at"`
	RunAt       *time.Time          `json:"run_at" doc:"When a job that was accepted for later is due."`
	FinishedAt  *time.Time          `json:"finished_at"`
	Model       *string             `json:"model" doc:"The model that gave the latest reply, which may be a fallback."`
	ModelCalls  int                 `json:"model_calls"`
	Usage       core.Usage          `json:"usage" doc:"This job's own; a subagent reports its own."`
	Cost        *core.Money         `json:"cost,omitempty" minimum:"0" doc:"Of this job's own model calls, if each had a price. For the project key only."`
	Metadata    core.Object         `json:"metadata" nullable:"true"`
	Callback    *core.CallbackState `json:"callback" doc:"Null without a callback_url."`

	RetryOf   *uuid.UUID `json:"retry_of,omitempty" format:"uuid" doc:"The failed job that this one carries on."`
	RetriedBy *uuid.UUID `json:"retried_by,omitempty" format:"uuid" doc:"The job that carries this failed one on."`

	AgentVersion *int `json:"agent_version" doc:"The version of the agent that it ran on. Null for a built-in agent, for a rerun on a given definition, and for a job from before there were versions."`

	Retrying         *core.Retrying         `json:"retrying" doc:"Set while a model call that failed is being made again."`
	Waiting          *core.JobWait          `json:"waiting,omitempty" doc:"What the job waits for, while its status is waiting."`
	ToolErrors       int                    `json:"tool_errors" doc:"How many of this job's tool results are errors."`
	UnknownCalls     int                    `json:"unknown_calls" doc:"How many of this job's calls have an unknown outcome that nobody has resolved."`
	VisibleToSubject bool                   `json:"visible_to_subject" doc:"Whether its subject's tokens can read it."`
	PendingApprovals []core.Approval        `json:"pending_approvals,omitempty" doc:"When one job is read while it waits."`
	UnavailableTools []core.UnavailableTool `json:"unavailable_tools,omitzero" doc:"For the project key only."`
	Decision         *DecisionOutcome       `json:"decision,omitempty" doc:"Only in the answer to a decision."`
}

// DecisionOutcome is the decision that stands for a held call.
type DecisionOutcome struct {
	Changed   bool   `json:"changed" doc:"False if the call had been decided the same way before, so that this request changed nothing."`
	Approved  bool   `json:"approved"`
	DecidedBy string `json:"decided_by"`
}

// OfJob returns what the caller may see of a job. An end-user is not told the names of tools that they were not granted,
// nor what the job cost the operator, nor the metadata and callback of a run that the project started.
func OfJob(caller core.Caller, j core.Job) Job {
	job := Job{
		ID: j.ID, Status: j.Status, Agent: j.Agent, AgentType: j.AgentType,
		Result: j.Result, Error: j.Error, ErrorCode: j.ErrorCode, LatencyMS: j.LatencyMS,
		SessionID: j.SessionID, ParentJobID: j.ParentJobID, Subject: j.Subject, TenantID: j.TenantID, Source: j.Source, SourceID: j.SourceID,
		CreatedAt: j.CreatedAt, RunAt: j.RunAt, FinishedAt: j.FinishedAt, Model: j.Model, ModelCalls: j.ModelCalls, Usage: j.Usage,
		Waiting: j.Waiting, ToolErrors: j.ToolErrors, UnknownCalls: j.UnknownCalls,
		VisibleToSubject: j.Visibility != core.Hidden, Retrying: j.Retrying, PendingApprovals: j.PendingApprovals,
		RetryOf: j.RetryOf, RetriedBy: j.RetriedBy,

		AgentVersion: j.AgentVersion,
	}
	if caller.Started(j) {
		job.Metadata, job.Callback = j.Metadata, j.Callback
	}
	if caller.Token == nil {
		job.UnavailableTools, job.Cost = j.UnavailableTools, j.Cost
	}
	return job
}

// OfStep returns what the caller may see of a step. An end-user is never shown a trigger's body.
func OfStep(caller core.Caller, step core.Step) core.Entry {
	entry := step.Entry()
	if caller.Token != nil {
		entry.Payload = ""
	}
	return entry
}
