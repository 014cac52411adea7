// Code generated from sdk/openapi.json by `.ci/sdks generate`. DO NOT EDIT.

package nightshift

import (
	"encoding/json"
	"time"
)

// Agent is the API's object of that name.
type Agent struct {
	// Whether it comes with Nightshift.
	Builtin bool `json:"builtin"`
	// The client tools that it may call beside those in tools. A submit defines them, so these names are not checked.
	ClientTools []string `json:"client_tools,omitzero"`
	// Compact past this size. Only for servers that drop old messages instead of reporting an overflow.
	ContextTokens int `json:"context_tokens,omitzero"`
	// Shown to a parent agent that may delegate to this one.
	Description string `json:"description,omitzero"`
	// Asked in order while the model has an outage or its credit is spent.
	FallbackModels []string `json:"fallback_models,omitzero"`
	// Its id, which never changes.
	ID string `json:"id,omitzero"`
	// JSON Schema of the agent's own top-level submit fields.
	InputSchema json.RawMessage `json:"input_schema,omitzero"`
	// The system prompt.
	Instructions string `json:"instructions"`
	// Cost of the whole job, in the currency of NIGHTSHIFT_MODEL_PRICES, which must price the agent's models. Default: no limit.
	MaxCost float64 `json:"max_cost,omitzero"`
	// Longest single reply. Default: the provider's, or 32000 on Anthropic.
	MaxOutputTokens int `json:"max_output_tokens,omitzero"`
	// Model calls, subagents' included. Default 25.
	MaxSteps int `json:"max_steps,omitzero"`
	// Input and output tokens of the whole job. Default: no limit.
	MaxTokens int `json:"max_tokens,omitzero"`
	// PROVIDER/NAME, such as openai/NAME or anthropic/NAME. Default: NIGHTSHIFT_MODEL.
	Model string `json:"model,omitzero"`
	// Its name.
	Name string `json:"name"`
	// JSON Schema of the result, which is an object.
	OutputSchema json.RawMessage `json:"output_schema,omitzero"`
	// Default: the provider's. Left out for a model that takes none. Values: none, minimal, low, medium, high, xhigh, max.
	ReasoningEffort string `json:"reasoning_effort,omitzero"`
	// Agents that this one may call as tools.
	Subagents []string `json:"subagents,omitzero"`
	// Default: the provider's. Left out for a model that takes none.
	Temperature *float64 `json:"temperature,omitzero"`
	// Running time; waiting does not count. Default 1800.
	TimeoutSeconds int `json:"timeout_seconds,omitzero"`
	// Narrows the catalog to these names. Absent: all that the grant reaches.
	Tools []string `json:"tools,omitzero"`
	// Rises with each change, from 1. A built-in agent has none.
	Version int `json:"version,omitzero"`
}

// AgentSpec is the API's object of that name.
type AgentSpec struct {
	// The client tools that it may call beside those in tools. A submit defines them, so these names are not checked.
	ClientTools []string `json:"client_tools,omitzero"`
	// Compact past this size. Only for servers that drop old messages instead of reporting an overflow.
	ContextTokens int `json:"context_tokens,omitzero"`
	// Shown to a parent agent that may delegate to this one.
	Description string `json:"description,omitzero"`
	// Asked in order while the model has an outage or its credit is spent.
	FallbackModels []string `json:"fallback_models,omitzero"`
	// JSON Schema of the agent's own top-level submit fields.
	InputSchema json.RawMessage `json:"input_schema,omitzero"`
	// The system prompt.
	Instructions string `json:"instructions"`
	// Cost of the whole job, in the currency of NIGHTSHIFT_MODEL_PRICES, which must price the agent's models. Default: no limit.
	MaxCost float64 `json:"max_cost,omitzero"`
	// Longest single reply. Default: the provider's, or 32000 on Anthropic.
	MaxOutputTokens int `json:"max_output_tokens,omitzero"`
	// Model calls, subagents' included. Default 25.
	MaxSteps int `json:"max_steps,omitzero"`
	// Input and output tokens of the whole job. Default: no limit.
	MaxTokens int `json:"max_tokens,omitzero"`
	// PROVIDER/NAME, such as openai/NAME or anthropic/NAME. Default: NIGHTSHIFT_MODEL.
	Model string `json:"model,omitzero"`
	// JSON Schema of the result, which is an object.
	OutputSchema json.RawMessage `json:"output_schema,omitzero"`
	// Default: the provider's. Left out for a model that takes none. Values: none, minimal, low, medium, high, xhigh, max.
	ReasoningEffort string `json:"reasoning_effort,omitzero"`
	// Agents that this one may call as tools.
	Subagents []string `json:"subagents,omitzero"`
	// Default: the provider's. Left out for a model that takes none.
	Temperature *float64 `json:"temperature,omitzero"`
	// Running time; waiting does not count. Default 1800.
	TimeoutSeconds int `json:"timeout_seconds,omitzero"`
	// Narrows the catalog to these names. Absent: all that the grant reaches.
	Tools []string `json:"tools,omitzero"`
}

// AgentVersion is the API's object of that name.
type AgentVersion struct {
	// The fields that differ from the version before. Empty for version 1.
	Changed []string `json:"changed"`
	// The client tools that it may call beside those in tools. A submit defines them, so these names are not checked.
	ClientTools []string `json:"client_tools,omitzero"`
	// Compact past this size. Only for servers that drop old messages instead of reporting an overflow.
	ContextTokens int `json:"context_tokens,omitzero"`
	// When it was created.
	CreatedAt time.Time `json:"created_at"`
	// Shown to a parent agent that may delegate to this one.
	Description string `json:"description,omitzero"`
	// Asked in order while the model has an outage or its credit is spent.
	FallbackModels []string `json:"fallback_models,omitzero"`
	// JSON Schema of the agent's own top-level submit fields.
	InputSchema json.RawMessage `json:"input_schema,omitzero"`
	// The system prompt.
	Instructions string `json:"instructions"`
	// The key that saved it. Null for a definition from before there were versions.
	KeyID *string `json:"key_id"`
	// Cost of the whole job, in the currency of NIGHTSHIFT_MODEL_PRICES, which must price the agent's models. Default: no limit.
	MaxCost float64 `json:"max_cost,omitzero"`
	// Longest single reply. Default: the provider's, or 32000 on Anthropic.
	MaxOutputTokens int `json:"max_output_tokens,omitzero"`
	// Model calls, subagents' included. Default 25.
	MaxSteps int `json:"max_steps,omitzero"`
	// Input and output tokens of the whole job. Default: no limit.
	MaxTokens int `json:"max_tokens,omitzero"`
	// PROVIDER/NAME, such as openai/NAME or anthropic/NAME. Default: NIGHTSHIFT_MODEL.
	Model string `json:"model,omitzero"`
	// Its name.
	Name string `json:"name"`
	// JSON Schema of the result, which is an object.
	OutputSchema json.RawMessage `json:"output_schema,omitzero"`
	// Default: the provider's. Left out for a model that takes none. Values: none, minimal, low, medium, high, xhigh, max.
	ReasoningEffort string `json:"reasoning_effort,omitzero"`
	// Agents that this one may call as tools.
	Subagents []string `json:"subagents,omitzero"`
	// Default: the provider's. Left out for a model that takes none.
	Temperature *float64 `json:"temperature,omitzero"`
	// Running time; waiting does not count. Default 1800.
	TimeoutSeconds int `json:"timeout_seconds,omitzero"`
	// Narrows the catalog to these names. Absent: all that the grant reaches.
	Tools []string `json:"tools,omitzero"`
	// Counts from 1.
	Version int `json:"version"`
}

// ApplyRequest is the API's object of that name.
type ApplyRequest struct {
	// What nightshift.yaml holds, with the values of secrets in place of {env: NAME}. /nightshift.schema.json describes it.
	Definitions json.RawMessage `json:"definitions"`
	// Checks the definitions and answers the plan, but changes nothing.
	DryRun bool `json:"dry_run"`
	// Lets prune delete more than 5 definitions even if that is more than it leaves.
	Force bool `json:"force"`
	// Deletes what the project has and the definitions lack, in the sections that they have.
	Prune bool `json:"prune"`
}

// Approval is the API's object of that name.
type Approval struct {
	// The agent's name.
	Agent string `json:"agent"`
	// Whether only a project key may decide, or the subject too. Values: project, subject.
	Approver string `json:"approver"`
	// The arguments that the model gave the tool.
	Arguments json.RawMessage `json:"arguments"`
	// The tool call's id, which is the same on every attempt.
	CallID string `json:"call_id"`
	// When it expires.
	ExpiresAt time.Time `json:"expires_at"`
	// The job's id.
	JobID string `json:"job_id"`
	// Why the call is held, unless its tool holds every call: approval_when, a guard, an earlier denial, its handler, or a restore of the database.
	Reason string `json:"reason,omitzero"`
	// When the call was held.
	RequestedAt time.Time `json:"requested_at"`
	// The end-user, by your own id.
	Subject string `json:"subject"`
	// The end-user's organisation. The same subject in two tenants is two people.
	TenantID *string `json:"tenant_id"`
	// The tool's name.
	Tool string `json:"tool"`
}

// AuditEntry is the API's object of that name.
type AuditEntry struct {
	// What was done, such as webhook_tool.rotate.
	Action string `json:"action"`
	// When it was created.
	CreatedAt time.Time `json:"created_at"`
	// Who approved or denied a call.
	DecidedBy string `json:"decided_by,omitzero"`
	// Its id, which never changes.
	ID string `json:"id"`
	// Null for a command run on the server, and for an end-user's decision.
	KeyID *string `json:"key_id"`
	// (erased) in place of the id of a subject that has been erased.
	Target string `json:"target"`
	// The tenant of the subject, or of the call that was decided.
	TenantID string `json:"tenant_id,omitzero"`
}

// CallApproval is the API's object of that name.
type CallApproval struct {
	// When the call was approved.
	DecidedAt time.Time `json:"decided_at"`
	// Who approved or denied the call.
	DecidedBy string `json:"decided_by"`
}

// CallbackBody is the API's object of that name.
type CallbackBody struct {
	// The agent's name with underscores.
	AgentType string `json:"agent_type"`
	// When it was created.
	CreatedAt time.Time `json:"created_at"`
	// What went wrong, in words.
	Error *string `json:"error"`
	// Deduplicate on this.
	ID string `json:"id"`
	// The job's id.
	JobID string `json:"job_id"`
	// From acceptance to the final state, in milliseconds.
	LatencyMS float64 `json:"latency_ms"`
	// An object of yours, of at most 16 KiB, which comes back in the job and its callback.
	Metadata json.RawMessage `json:"metadata,omitzero"`
	// As in the job. Null unless it completed.
	Result json.RawMessage `json:"result"`
	// The job's final status. Values: completed, failed, cancelled.
	Status string `json:"status"`
	// agent.job.failed is also for a job that was cancelled. Values: agent.job.completed, agent.job.failed.
	Type string `json:"type"`
}

// CallbackState is the API's object of that name.
type CallbackState struct {
	// Redeliveries included.
	Attempts int `json:"attempts"`
	// While it is pending after a failed attempt: the earliest time of the next.
	NextAttemptAt time.Time `json:"next_attempt_at,omitzero"`
	// It is failed once no attempt is left. Values: pending, delivered, failed.
	Status string `json:"status"`
}

// CancelReport is the API's object of that name.
type CancelReport struct {
	// The ids of the jobs that it cancelled.
	Cancelled []string `json:"cancelled"`
	// Set if more jobs may match: send the request again with it as cursor.
	NextCursor *string `json:"next_cursor"`
	// The jobs that had ended, or do not exist.
	Skipped []SkippedJob `json:"skipped"`
}

// CancelRequest is the API's object of that name.
type CancelRequest struct {
	// The agent's name.
	Agent string `json:"agent,omitzero"`
	// Each agent counts its own versions, so send agent too.
	AgentVersion int `json:"agent_version,omitzero"`
	// Only the jobs whose callback has this status. Values: pending, delivered, failed.
	CallbackStatus string `json:"callback_status,omitzero"`
	// The next_cursor of the answer before.
	Cursor string `json:"cursor,omitzero"`
	// Such as timeout or model_error.
	ErrorCode string `json:"error_code,omitzero"`
	// The jobs to cancel. Without it, at least one filter is required, and the filters select among the jobs that have not ended.
	JobIDs []string `json:"job_ids,omitzero"`
	// How many of the jobs that match to take, in the order of the list. Default 1,000.
	Limit int `json:"limit,omitzero"`
	// The job that called this one as a subagent.
	ParentJobID string `json:"parent_job_id,omitzero"`
	// Only jobs whose query contains this text, in any case. A page searches at most 10,000 jobs, so follow next_cursor even if it is empty.
	Query string `json:"query,omitzero"`
	// Only jobs whose run_at is before this time.
	RunBefore time.Time `json:"run_before,omitzero"`
	// The conversation. Submit with it to add a turn.
	SessionID string `json:"session_id,omitzero"`
	// Only jobs whose id ends in these 8 characters, which is how the console shows it.
	ShortID string `json:"short_id,omitzero"`
	// Made at or after this time.
	Since time.Time `json:"since,omitzero"`
	// What started the job. Reruns are listed only if this, source_id or session_id selects them. Values: api, schedule, trigger, subagent, rerun, follow_up.
	Source string `json:"source,omitzero"`
	// A schedule, a trigger, or the job whose reruns or follow-ups to list.
	SourceID string `json:"source_id,omitzero"`
	// Scheduled jobs are listed soonest first. Values: scheduled, queued, running, waiting, completed, failed, cancelled.
	Status string `json:"status,omitzero"`
	// The end-user, by your own id.
	Subject string `json:"subject,omitzero"`
	// The end-user's organisation. The same subject in two tenants is two people.
	TenantID string `json:"tenant_id,omitzero"`
	// true: only jobs in which a tool's result was an error. false: only the others.
	ToolErrors *bool `json:"tool_errors,omitzero"`
	// Made before this time.
	Until time.Time `json:"until,omitzero"`
}

// Code is the API's object of that name.
type Code struct {
	// False for a category heading, a modifier, or a code that was terminated or deleted.
	Billable bool `json:"billable"`
	// The code, as it is billed.
	Code string `json:"code"`
	// The code's title in its edition.
	Description string `json:"description"`
	// The edition that it comes from.
	Edition string `json:"edition"`
	// The code set. Values: icd10cm, icd10pcs, msdrg, hcpcs, cpt.
	System string `json:"system"`
	// True if the code matches the query poorly. The answer never names such a code.
	Weak bool `json:"weak"`
}

// ComparedCall is the API's object of that name.
type ComparedCall struct {
	// As the tool got them, or would have.
	Arguments json.RawMessage `json:"arguments,omitzero"`
	// added: only the rerun made it, so it got no recorded result. removed: only the original did. moved: it now follows a call that it came before. Values: same, added, removed, moved.
	Change string `json:"change"`
	// What the model wrote in place of arguments, if that is not a JSON object.
	RawArguments string `json:"raw_arguments,omitzero"`
	// The tool's name.
	Tool string `json:"tool"`
}

// Comparison is the API's object of that name.
type Comparison struct {
	// What differs. status includes the error_code. result is compared only if both completed and either has an output_schema. Values: tool_calls, status, result.
	Changes []string `json:"changes"`
	// The job that was rerun.
	Original Job `json:"original"`
	// Its rerun.
	Rerun Job `json:"rerun"`
	// The calls that only the original made, and then all of the rerun's, in order.
	ToolCalls []ComparedCall `json:"tool_calls"`
	// inconclusive if the rerun was cancelled, or its model or Nightshift failed. Values: same, changed, inconclusive.
	Verdict string `json:"verdict"`
}

// Decision is the API's object of that name.
type Decision struct {
	// Whether the call may be sent.
	Approved bool `json:"approved"`
	// Who decided, by your own id. It is recorded, and signed into the call. Default: key:KEY_ID. For a token it is always the subject.
	DecidedBy string `json:"decided_by,omitzero"`
	// The model is told the note of a denial.
	Note string `json:"note,omitzero"`
}

// DecisionOutcome is the API's object of that name.
type DecisionOutcome struct {
	// Whether the call may be sent.
	Approved bool `json:"approved"`
	// False if the call had been decided the same way before, so that this request changed nothing.
	Changed bool `json:"changed"`
	// Who approved or denied the call.
	DecidedBy string `json:"decided_by"`
}

// DefinitionName is the API's object of that name.
type DefinitionName struct {
	// The id of a schedule or a trigger that has no name of its own.
	Name string `json:"name,omitzero"`
	// The part of the file that it is in, such as `tools`. Values: settings, events, tools, mcp_servers, agents, schedules, triggers.
	Section string `json:"section"`
}

// Definitions is the API's object of that name.
type Definitions struct {
	// What nightshift.yaml holds, with the values of secrets in place of {env: NAME}. /nightshift.schema.json describes it.
	Definitions json.RawMessage `json:"definitions"`
}

// Delivery is the API's object of that name.
type Delivery struct {
	// From 1. A redelivery starts at 1 again.
	Attempt int `json:"attempt"`
	// The tool call's id, which is the same on every attempt.
	CallID string `json:"call_id,omitzero"`
	// When it was created.
	CreatedAt time.Time `json:"created_at"`
	// How long it took, in milliseconds.
	DurationMS float64 `json:"duration_ms"`
	// What went wrong, in words.
	Error *string `json:"error"`
	// The type of the callback or project event.
	Event string `json:"event,omitzero"`
	// The id of the callback or the event, which is the same on every attempt.
	EventID string `json:"event_id,omitzero"`
	// Of a callback or an event: the receiver's host.
	Host string `json:"host,omitzero"`
	// Its id, which never changes.
	ID string `json:"id"`
	// The job's id.
	JobID *string `json:"job_id"`
	// Of a callback or an event: the earliest time of the next attempt, if one was to follow.
	NextAttemptAt time.Time `json:"next_attempt_at,omitzero"`
	// The attempt's place among all attempts at its call, callback or event, redeliveries included.
	Number int `json:"number"`
	// Whether the attempt belongs to a redelivery.
	Redelivery bool `json:"redelivery"`
	// The start of the reply.
	Response string `json:"response"`
	// Null when no answer came.
	StatusCode *int `json:"status_code"`
	// The end-user, by your own id.
	Subject *string `json:"subject"`
	// The name that the tool had at the time.
	Tool string `json:"tool,omitzero"`
	// The tool's id, which a rename does not change.
	ToolID string `json:"tool_id,omitzero"`
	// Of a callback or an event: the Temporal workflow that made the attempt. Only the first three attempts, and those of each redelivery, have one.
	WorkflowID string `json:"workflow_id,omitzero"`
}

// Edition is the API's object of that name.
type Edition struct {
	// How many codes the edition before did not have.
	Added int `json:"added"`
	// The first 1,000. Empty for a set's first edition.
	AddedCodes []string `json:"added_codes"`
	// Answers come from this edition.
	Current bool `json:"current"`
	// Such as FY2027, FY2027 April or October 2026; undated if the file gave no date; sample for the sample.
	Edition string `json:"edition"`
	// When it was loaded.
	ImportedAt time.Time `json:"imported_at"`
	// How many codes of the edition before it lacks.
	Removed int `json:"removed"`
	// The first 1,000.
	RemovedCodes []string `json:"removed_codes"`
	// Entries whose text, billability, termination date or details changed.
	Revised int `json:"revised"`
	// The first 1,000.
	RevisedCodes []string `json:"revised_codes"`
	// The file's name.
	Source string `json:"source"`
	// The code set or reference file. Values: icd10cm, icd10pcs, msdrg, hcpcs, cpt, icd10cm_tabular, icd10cm_index, icd10cm_external_causes, icd10cm_neoplasms, cpt_descriptions, fee_schedule, gpci, locality_counties, facilities.
	System string `json:"system"`
	// Entries in the edition.
	Total int `json:"total"`
	// The first day in force, if known.
	ValidFrom *string `json:"valid_from"`
	// The last day in force, if known.
	ValidThrough *string `json:"valid_through"`
}

// Entry is the API's object of that name.
type Entry struct {
	// Whether the call may be sent.
	Approved bool `json:"approved"`
	// Of approval.requested: who may decide. Values: project, subject.
	Approver string `json:"approver,omitzero"`
	// The arguments that the model gave the tool.
	Arguments json.RawMessage `json:"arguments,omitzero"`
	// The files of a query, or those that a tool answered with.
	Attachments []File `json:"attachments,omitzero"`
	// Of model.retrying and tool.retrying: how many attempts have failed.
	Attempts int `json:"attempts,omitzero"`
	// The tool call's id, which is the same on every attempt.
	CallID string `json:"call_id,omitzero"`
	// The subagent's job.
	ChildJobID string `json:"child_job_id,omitzero"`
	// When it was created.
	CreatedAt time.Time `json:"created_at"`
	// Of approval.decided. Absent if the request expired.
	DecidedBy string `json:"decided_by,omitzero"`
	// How long it took, in milliseconds.
	DurationMS float64 `json:"duration_ms,omitzero"`
	// When it expires.
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	// Of job.accepted: the agent wrote this request to itself, so do not show it as the user's words.
	FollowUp bool `json:"follow_up"`
	// The agent's own inputs, as its `input_schema` describes them.
	Inputs json.RawMessage `json:"inputs,omitzero"`
	// Whether the model is told that the call failed.
	IsError bool `json:"is_error"`
	// The job's id.
	JobID string `json:"job_id"`
	// The model that answered or failed.
	Model string `json:"model,omitzero"`
	// Of a tool call. A refused, withheld or dropped call was never sent. Values: succeeded, failed, unknown, refused, withheld, dropped.
	Outcome string `json:"outcome,omitzero"`
	// A trigger's body. Never shown to a token.
	Payload string `json:"payload,omitzero"`
	// What the model wrote in place of arguments, if that is not a JSON object.
	RawArguments string `json:"raw_arguments,omitzero"`
	// Of model.retrying and tool.retrying: why the latest attempt failed. Of approval.requested: why the call is held. Of tool.pending: why no 202 was seen.
	Reason string `json:"reason,omitzero"`
	// Of tool.returned: what the model is told.
	Result string `json:"result,omitzero"`
	// Of tool.retrying: when the call is sent again.
	RetryAt time.Time `json:"retry_at,omitzero"`
	// Of job.accepted: the failed job whose request this repeats.
	RetryOf string `json:"retry_of,omitzero"`
	// Who speaks in this step. Values: user, assistant, tool.
	Role string `json:"role,omitzero"`
	// The step's number in its job, and its event's id in a stream.
	Seq int `json:"seq"`
	// Of model.retrying and tool.retrying: when the first one failed.
	Since time.Time `json:"since,omitzero"`
	// A query, a reply, a note, a summary or a model's error.
	Text string `json:"text,omitzero"`
	// The tool's name.
	Tool string `json:"tool,omitzero"`
	// Where the tool runs. Values: builtin, webhook, subagent, mcp, client, follow_up, recorded.
	ToolKind string `json:"tool_kind,omitzero"`
	// What happened. Values: job.accepted, message, tool.called, tool.returned, tool.queued, tool.retrying, tool.resent, tool.pending, client_tool.requested, approval.requested, approval.decided, repair.requested, context.compacted, model.retrying, model.failed.
	Type string `json:"type"`
	// Of tool.returned: the tool never took the call, because it could not be reached, was too busy, or the call was invalid.
	Undelivered bool `json:"undelivered"`
	// The tokens that the model read and wrote.
	Usage Usage `json:"usage,omitzero"`
}

// Estimate is the API's object of that name.
type Estimate struct {
	// The physician's fee in US dollars, the patient's share included. It leaves out what a hospital is paid.
	Amount float64 `json:"amount"`
	// The cap on imaging lowered the amount.
	Capped bool `json:"capped"`
	// The setting that was priced. Values: office, outpatient, inpatient.
	CareSetting string `json:"care_setting"`
	// The code that was priced.
	Code string `json:"code"`
	// Dollars for each relative value unit.
	ConversionFactor float64 `json:"conversion_factor"`
	// The edition of the fee schedule.
	Edition string `json:"edition"`
	// Days of follow-up care that the fee includes (000, 010, 090), or XXX, YYY, ZZZ or MMM.
	GlobalPeriod string `json:"global_period"`
	// The locality's geographic practice cost indices. Work has its floor.
	Indices FeeParts `json:"indices"`
	// Null for the national amount, which is given when there is no ccn.
	Locality *Locality `json:"locality"`
	// The modifier that was priced.
	Modifier string `json:"modifier,omitzero"`
	// 1, except for a service on both sides (modifier 50).
	Multiplier float64 `json:"multiplier"`
	// Relative value units. If the imaging cap applies, these are the cap's.
	Rvus FeeParts `json:"rvus"`
	// The fee schedule's status: A, R or T.
	Status string `json:"status"`
}

// EventState is the API's object of that name.
type EventState struct {
	// Redeliveries included.
	Attempts int `json:"attempts"`
	// When it was created.
	CreatedAt time.Time `json:"created_at"`
	// The details, which depend on the type.
	Data json.RawMessage `json:"data"`
	// Deduplicate on this.
	ID string `json:"id"`
	// What came of the latest attempt, such as "503 in 12ms" or "no connection".
	LastOutcome string `json:"last_outcome"`
	// While it is pending after a failed attempt: the earliest time of the next.
	NextAttemptAt time.Time `json:"next_attempt_at,omitzero"`
	// It is failed once no attempt is left. Values: pending, delivered, failed.
	Status string `json:"status"`
	// What happened. Values: turn.stopped, scheduled_task.fired, approval.requested, tool.outcome_unknown, webhook_tool.failing, webhook_tool.recovered.
	Type string `json:"type"`
}

// EventsHook is the API's object of that name.
type EventsHook struct {
	// Only when the URL is first set.
	Secret string `json:"secret,omitzero"`
	// An HTTPS address. In development, HTTP on localhost is allowed too.
	URL string `json:"url"`
}

// EventsURL is the API's object of that name.
type EventsURL struct {
	// An HTTPS address. In development, HTTP on localhost is allowed too.
	URL string `json:"url"`
}

// Facility is the API's object of that name.
type Facility struct {
	// The street address.
	Address string `json:"address"`
	// The CMS Certification Number.
	CCN string `json:"ccn"`
	// The city.
	City string `json:"city"`
	// The county, which decides the payment locality.
	County string `json:"county"`
	// Its name.
	Name string `json:"name"`
	// The kind of owner, as CMS names it.
	Ownership string `json:"ownership"`
	// The state's two letters.
	State string `json:"state"`
	// The kind of hospital, as CMS names it.
	Type string `json:"type"`
	// The ZIP code.
	Zip string `json:"zip"`
}

// FeeParts is the API's object of that name.
type FeeParts struct {
	// The cost of liability insurance.
	Malpractice float64 `json:"malpractice"`
	// The cost of running the practice.
	PracticeExpense float64 `json:"practice_expense"`
	// The physician's work.
	Work float64 `json:"work"`
}

// FieldChange is the API's object of that name.
type FieldChange struct {
	// Absent if it goes back to its default. A secret is shown as (stored).
	After json.RawMessage `json:"after,omitzero"`
	// Absent if it had its default. A secret is shown as (stored).
	Before json.RawMessage `json:"before,omitzero"`
	// The field's name.
	Field string `json:"field"`
}

// FieldError is the API's object of that name.
type FieldError struct {
	// The field's path in the body, or the parameter's name.
	Field string `json:"field"`
	// What is wrong with it, and the fix.
	Message string `json:"message"`
}

// File is the API's object of that name.
type File struct {
	// The file's id, for a submit's `attachments`.
	FileID string `json:"file_id"`
	// image/png, image/jpeg, image/webp, image/gif, application/pdf or text/plain.
	MediaType string `json:"media_type"`
	// Its name.
	Name string `json:"name,omitzero"`
	// In bytes.
	Size int `json:"size"`
}

// FileInfo is the API's object of that name.
type FileInfo struct {
	// When it was created.
	CreatedAt time.Time `json:"created_at"`
	// When the file is deleted unless a job uses it. Null once one does: it is then deleted with its last job.
	ExpiresAt *time.Time `json:"expires_at"`
	// The file's id, for a submit's `attachments`.
	FileID string `json:"file_id"`
	// image/png, image/jpeg, image/webp, image/gif, application/pdf or text/plain.
	MediaType string `json:"media_type"`
	// Its name.
	Name string `json:"name,omitzero"`
	// Of the content, in hex.
	SHA256 string `json:"sha256"`
	// In bytes.
	Size int `json:"size"`
	// The end-user, by your own id.
	Subject *string `json:"subject"`
	// The end-user's organisation. The same subject in two tenants is two people.
	TenantID *string `json:"tenant_id"`
}

// Grant is the API's object of that name.
type Grant struct {
	// The agents that a token may submit to, or ["*"] for all. Absent: only the built-in ones. A run_as ignores it.
	AllowedAgents []string `json:"allowed_agents,omitzero"`
	// Absent: all that the capabilities reach. Empty: none.
	AllowedTools []string `json:"allowed_tools,omitzero"`
	// Default: none. Values: webhook_tools, client_tools, mcp_tools, subagents, follow_ups, approvals.
	Capabilities []string `json:"capabilities,omitzero"`
	// Facts that your backend vouches for, at most 4 KiB. The model is told them, guards can use them, and they are signed into calls.
	Context json.RawMessage `json:"context,omitzero"`
	// Passed to your handlers as they are.
	Roles []string `json:"roles,omitzero"`
	// Passed to your handlers as it is.
	Scope string `json:"scope,omitzero"`
	// The end-user, by your own id. Required, except on a trigger that has subject_from.
	Subject string `json:"subject,omitzero"`
	// The end-user's organisation. The same subject in two tenants is two people.
	TenantID string `json:"tenant_id,omitzero"`
	// The end-user's IANA time zone, such as Europe/Berlin. The model is told the time in it, and follow-ups are set in it. Default: UTC, or a schedule's own.
	Timezone string `json:"timezone,omitzero"`
}

// GuardReport is the API's object of that name.
type GuardReport struct {
	// Oldest first. A call that was sent at once, and still would be, is left out.
	Calls []GuardedCall `json:"calls"`
	// How many would have been treated otherwise than they were.
	Changed int `json:"changed"`
	// How many would have been held.
	Held int `json:"held"`
	// How many calls to webhook and MCP tools were judged.
	Judged int `json:"judged"`
	// How many would have been sent with another value.
	Pinned int `json:"pinned"`
	// How many would have been refused.
	Refused int `json:"refused"`
}

// GuardedCall is the API's object of that name.
type GuardedCall struct {
	// What would have been done. pin: it is sent with another value. refuse includes a run that lacks a pin's value. Values: send, pin, hold, refuse.
	Action string `json:"action"`
	// As the tool got them, or would have at the time.
	Arguments json.RawMessage `json:"arguments"`
	// The tool call's id, which is the same on every attempt.
	CallID string `json:"call_id"`
	// Whether its action, its approver or a pinned value differs from what it was.
	Changed bool `json:"changed"`
	// When the call was first sent, held or refused.
	CreatedAt time.Time `json:"created_at"`
	// The job or the subagent that made it.
	JobID string `json:"job_id"`
	// Why, unless it would have been sent as it was.
	Reason string `json:"reason,omitzero"`
	// The job at the top.
	RootJobID string `json:"root_job_id"`
	// The tool's name.
	Tool string `json:"tool"`
	// What was done with it at the time. Values: send, hold, refuse.
	Was string `json:"was"`
}

// Guards is the API's object of that name.
type Guards struct {
	// Lets a job make the same call again once another side effect has succeeded, as in lock, unlock, lock.
	AllowRepeats bool `json:"allow_repeats"`
	// Count calls, or add up an argument, across jobs and workers.
	Limits []Limit `json:"limits,omitzero"`
	// hold, the default, waits for the project's approval. refuse tells the model that the call was not sent. Values: hold, refuse.
	OnBreach string `json:"on_breach,omitzero"`
	// Fills arguments that the model never sees. Maps an argument to subject, tenant_id, context.NAME, trigger:POINTER or {"value": …}.
	Pin json.RawMessage `json:"pin,omitzero"`
	// Maps an argument to the places where its value may have come from: request, context.NAME, trigger:POINTER or TOOL:POINTER.
	Sources map[string][]string `json:"sources,omitzero"`
}

// GuardsRequest is the API's object of that name.
type GuardsRequest struct {
	// Their subagents' calls are judged too. Limits add up these jobs' calls alone.
	JobIDs []string `json:"job_ids,omitzero"`
	// The same for MCP servers.
	MCPServers json.RawMessage `json:"mcp_servers,omitzero"`
	// By a webhook tool's name. A tool that is not here is judged as it is stored.
	Tools json.RawMessage `json:"tools,omitzero"`
}

// Heading is the API's object of that name.
type Heading struct {
	// The payer or agency. A check names it as its payer.
	Publisher string `json:"publisher"`
	// Where the document was published. It is never opened.
	SourceURL string `json:"source_url,omitzero"`
	// What the document is about. Only prior_auth lists are used in checks. Values: prior_auth, coverage, 340b.
	Topic string `json:"topic"`
	// The first day in force.
	ValidFrom string `json:"valid_from"`
	// The last day in force. Default: until a later version takes effect.
	ValidThrough string `json:"valid_through,omitzero"`
}

// Health is the API's object of that name.
type Health struct {
	// Always ok. A process that is not well answers another status code. Values: ok.
	Status string `json:"status"`
}

// InboundRequest is the API's object of that name.
type InboundRequest struct {
	// When it was created.
	CreatedAt time.Time `json:"created_at"`
	// The event's type, if its sender gives one. Absent unless the signature was right.
	Event string `json:"event,omitzero"`
	// The sender's id for the delivery. Absent unless the signature was right.
	EventID string `json:"event_id,omitzero"`
	// Its id, which never changes.
	ID string `json:"id"`
	// The job that the request started, or that its first delivery did.
	JobID string `json:"job_id,omitzero"`
	// Only a refused request got an error status. Values: started, duplicate, ignored, refused.
	Outcome string `json:"outcome"`
	// Why no job was started, or why its start was put off.
	Reason string `json:"reason,omitzero"`
	// Set if the job was held: the earliest that it starts.
	RunAt time.Time `json:"run_at,omitzero"`
}

// Job is the API's object of that name.
type Job struct {
	// The agent's name.
	Agent string `json:"agent"`
	// The agent's name with underscores.
	AgentType string `json:"agent_type"`
	// The version of the agent that it ran on. Null for a built-in agent, for a rerun on a given definition, and for a job from before there were versions.
	AgentVersion *int `json:"agent_version"`
	// Null without a callback_url.
	Callback *CallbackState `json:"callback"`
	// Of this job's own model calls, if each had a price. For the project key only.
	Cost *float64 `json:"cost,omitzero"`
	// When it was created.
	CreatedAt time.Time `json:"created_at"`
	// Only in the answer to a decision.
	Decision DecisionOutcome `json:"decision,omitzero"`
	// What went wrong, in words.
	Error *string `json:"error"`
	// Why it failed or was cancelled, such as timeout or model_error.
	ErrorCode *string `json:"error_code"`
	// When it ended.
	FinishedAt *time.Time `json:"finished_at"`
	// The job's id.
	JobID string `json:"job_id"`
	// From acceptance, or from run_at, to the final state.
	LatencyMS *float64 `json:"latency_ms"`
	// An object of yours, of at most 16 KiB, which comes back in the job and its callback.
	Metadata json.RawMessage `json:"metadata"`
	// The model that gave the latest reply, which may be a fallback.
	Model *string `json:"model"`
	// How many times a model replied.
	ModelCalls int `json:"model_calls"`
	// The job that called this one as a subagent.
	ParentJobID *string `json:"parent_job_id"`
	// When one job is read while it waits.
	PendingApprovals []Approval `json:"pending_approvals,omitzero"`
	// Once completed: {"text": …}, or what the agent's output_schema describes.
	Result json.RawMessage `json:"result"`
	// The job that carries this failed one on.
	RetriedBy string `json:"retried_by,omitzero"`
	// The failed job that this one carries on.
	RetryOf string `json:"retry_of,omitzero"`
	// Set while a model call that failed is being made again.
	Retrying *Retrying `json:"retrying"`
	// When a job that was accepted for later is due.
	RunAt *time.Time `json:"run_at"`
	// The conversation. Submit with it to add a turn.
	SessionID string `json:"session_id"`
	// What started it. Values: api, schedule, trigger, subagent, rerun, follow_up.
	Source string `json:"source"`
	// The schedule, the trigger, the job that this is a rerun of, or the job that began this chain of follow-ups.
	SourceID *string `json:"source_id"`
	// completed, failed and cancelled are final. Values: scheduled, queued, running, waiting, completed, failed, cancelled.
	Status string `json:"status"`
	// The end-user, by your own id.
	Subject *string `json:"subject"`
	// The end-user's organisation. The same subject in two tenants is two people.
	TenantID *string `json:"tenant_id"`
	// How many of this job's tool results are errors.
	ToolErrors int `json:"tool_errors"`
	// For the project key only.
	UnavailableTools []UnavailableTool `json:"unavailable_tools,omitzero"`
	// How many of this job's calls have an unknown outcome that nobody has resolved.
	UnknownCalls int `json:"unknown_calls"`
	// This job's own; a subagent reports its own.
	Usage Usage `json:"usage"`
	// Whether its subject's tokens can read it.
	VisibleToSubject bool `json:"visible_to_subject"`
	// What the job waits for, while its status is waiting.
	Waiting JobWait `json:"waiting,omitzero"`
}

// JobWait is the API's object of that name.
type JobWait struct {
	// What the job waits for. Values: approval, client_tool, subagents, tool_result, tool_retry, tool_concurrency.
	Reason string `json:"reason"`
	// With tool_result, tool_retry and tool_concurrency.
	Tool string `json:"tool,omitzero"`
	// When the wait expires, or the call is tried again.
	Until time.Time `json:"until,omitzero"`
}

// Key is the API's object of that name.
type Key struct {
	// When it was created.
	CreatedAt time.Time `json:"created_at"`
	// Its id, which never changes.
	ID string `json:"id"`
	// Its name.
	Name string `json:"name"`
	// The key's first characters, to tell it by.
	Prefix string `json:"prefix"`
	// admin may do everything, operator is for staff, and deploy is for CI. Values: admin, operator, deploy.
	Role string `json:"role"`
}

// KeyNamePatch is the API's object of that name. Each field that is sent replaces the old value whole. null resets it.
type KeyNamePatch struct {
	// Its name.
	Name *string `json:"name,omitzero"`
}

// KeyRequest is the API's object of that name.
type KeyRequest struct {
	// Its name.
	Name string `json:"name,omitzero"`
	// admin, the default, can do everything. operator reads, approves, cancels and redelivers. deploy defines agents, tools and MCP servers. Values: admin, operator, deploy.
	Role string `json:"role,omitzero"`
}

// Limit is the API's object of that name.
type Limit struct {
	// Keeps a total for each value of these arguments.
	By []string `json:"by,omitzero"`
	// The highest total that is allowed.
	Max float64 `json:"max"`
	// Default: the tool's on_breach. Values: hold, refuse.
	OnBreach string `json:"on_breach,omitzero"`
	// Whose calls share a total. job covers its subagents and retries. Default: subject. Values: job, session, subject, tenant, project.
	Per string `json:"per,omitzero"`
	// The argument to add up. Absent: calls are counted.
	Sum string `json:"sum,omitzero"`
	// How long a call counts. Absent: for ever.
	WindowSeconds int `json:"window_seconds,omitzero"`
}

// ListRow is the API's object of that name.
type ListRow struct {
	// A code such as G0121, or a range such as 70551-70553.
	Code string `json:"code"`
	// The rest of the row, such as its conditions. They are kept and not applied.
	Description string `json:"description,omitzero"`
	// Its row in the source. Default: its place in the list.
	Row int `json:"row,omitzero"`
	// Its sheet in the source workbook.
	Sheet string `json:"sheet,omitzero"`
}

// Locality is the API's object of that name.
type Locality struct {
	// The number of its Medicare Administrative Contractor.
	Contractor string `json:"contractor"`
	// Its name.
	Name string `json:"name"`
	// CMS's number for the locality.
	Number string `json:"number"`
	// The state's two letters.
	State string `json:"state"`
}

// MCPServer is the API's object of that name.
type MCPServer struct {
	// Tools that need no approval, by the server's own names.
	ApprovalExcept []string `json:"approval_except,omitzero"`
	// An approval counts as denied after this. Default: 24 hours.
	ApprovalTimeoutSeconds int `json:"approval_timeout_seconds,omitzero"`
	// A JSON Schema. Holds only the calls whose arguments match it, or cannot be judged by it. It turns requires_approval on.
	ApprovalWhen json.RawMessage `json:"approval_when,omitzero"`
	// project, the default: only an admin or an operator key decides. subject: the end-user's token may too. Values: project, subject.
	Approver string `json:"approver,omitzero"`
	// When it was created.
	CreatedAt time.Time `json:"created_at"`
	// The values are secret and never returned.
	HeaderNames []string `json:"header_names"`
	// Its id, which never changes.
	ID string `json:"id"`
	// Its name.
	Name string `json:"name"`
	// Holds calls until they are approved.
	RequiresApproval bool `json:"requires_approval"`
	// The guards of its tools, by the server's own names.
	Tools json.RawMessage `json:"tools,omitzero"`
	// An HTTPS address. In development, HTTP on localhost is allowed too.
	URL string `json:"url"`
}

// MCPServerDefinition is the API's object of that name.
type MCPServerDefinition struct {
	// Tools that need no approval, by the server's own names.
	ApprovalExcept []string `json:"approval_except,omitzero"`
	// An approval counts as denied after this. Default: 24 hours.
	ApprovalTimeoutSeconds int `json:"approval_timeout_seconds,omitzero"`
	// A JSON Schema. Holds only the calls whose arguments match it, or cannot be judged by it. It turns requires_approval on.
	ApprovalWhen json.RawMessage `json:"approval_when,omitzero"`
	// project, the default: only an admin or an operator key decides. subject: the end-user's token may too. Values: project, subject.
	Approver string `json:"approver,omitzero"`
	// Headers that keep their stored values. Any other that is not in headers is removed.
	HeaderNames []string `json:"header_names,omitzero"`
	// Sent with every request. Secret.
	Headers map[string]string `json:"headers,omitzero"`
	// Its tools are named NAME__TOOL.
	Name string `json:"name,omitzero"`
	// Holds calls until they are approved.
	RequiresApproval bool `json:"requires_approval"`
	// The guards of its tools, by the server's own names.
	Tools json.RawMessage `json:"tools,omitzero"`
	// Its streamable HTTP endpoint.
	URL string `json:"url"`
}

// MCPServerPatch is the API's object of that name. Each field that is sent replaces the old value whole. null resets it.
type MCPServerPatch struct {
	// Tools that need no approval, by the server's own names.
	ApprovalExcept []string `json:"approval_except,omitzero"`
	// An approval counts as denied after this. Default: 24 hours.
	ApprovalTimeoutSeconds *int `json:"approval_timeout_seconds,omitzero"`
	// A JSON Schema. Holds only the calls whose arguments match it, or cannot be judged by it. It turns requires_approval on.
	ApprovalWhen json.RawMessage `json:"approval_when,omitzero"`
	// project, the default: only an admin or an operator key decides. subject: the end-user's token may too. Values: project, subject.
	Approver *string `json:"approver,omitzero"`
	// Sent with every request. Secret.
	Headers map[string]string `json:"headers,omitzero"`
	// Its tools are named NAME__TOOL.
	Name *string `json:"name,omitzero"`
	// Holds calls until they are approved.
	RequiresApproval *bool `json:"requires_approval,omitzero"`
	// The guards of its tools, by the server's own names.
	Tools json.RawMessage `json:"tools,omitzero"`
	// Its streamable HTTP endpoint.
	URL *string `json:"url,omitzero"`
}

// MCPServerSpec is the API's object of that name.
type MCPServerSpec struct {
	// Tools that need no approval, by the server's own names.
	ApprovalExcept []string `json:"approval_except,omitzero"`
	// An approval counts as denied after this. Default: 24 hours.
	ApprovalTimeoutSeconds int `json:"approval_timeout_seconds,omitzero"`
	// A JSON Schema. Holds only the calls whose arguments match it, or cannot be judged by it. It turns requires_approval on.
	ApprovalWhen json.RawMessage `json:"approval_when,omitzero"`
	// project, the default: only an admin or an operator key decides. subject: the end-user's token may too. Values: project, subject.
	Approver string `json:"approver,omitzero"`
	// Sent with every request. Secret.
	Headers map[string]string `json:"headers,omitzero"`
	// Its tools are named NAME__TOOL.
	Name string `json:"name"`
	// Holds calls until they are approved.
	RequiresApproval bool `json:"requires_approval"`
	// The guards of its tools, by the server's own names.
	Tools json.RawMessage `json:"tools,omitzero"`
	// Its streamable HTTP endpoint.
	URL string `json:"url"`
}

// NewKey is the API's object of that name.
type NewKey struct {
	// When it was created.
	CreatedAt time.Time `json:"created_at"`
	// Its id, which never changes.
	ID string `json:"id"`
	// The key itself. It is shown only this once.
	Key string `json:"key"`
	// Its name.
	Name string `json:"name"`
	// The key's first characters, to tell it by.
	Prefix string `json:"prefix"`
	// admin may do everything, operator is for staff, and deploy is for CI. Values: admin, operator, deploy.
	Role string `json:"role"`
}

// NewPolicy is the API's object of that name.
type NewPolicy struct {
	// The list as bare codes and ranges, in place of rows.
	Codes []string `json:"codes,omitzero"`
	// The payer or agency. A check names it as its payer.
	Publisher string `json:"publisher"`
	// The list of codes, each with its description and its place in the source.
	Rows []ListRow `json:"rows,omitzero"`
	// Where the document was published. It is never opened.
	SourceURL string `json:"source_url,omitzero"`
	// The document's text.
	Text string `json:"text,omitzero"`
	// What the document is about. Only prior_auth lists are used in checks. Values: prior_auth, coverage, 340b.
	Topic string `json:"topic"`
	// The first day in force.
	ValidFrom string `json:"valid_from"`
	// The last day in force. Default: until a later version takes effect.
	ValidThrough string `json:"valid_through,omitzero"`
}

// NewTool is the API's object of that name.
type NewTool struct {
	// Lets a job make the same call again once another side effect has succeeded, as in lock, unlock, lock.
	AllowRepeats bool `json:"allow_repeats"`
	// An approval counts as denied after this. Default: 24 hours.
	ApprovalTimeoutSeconds int `json:"approval_timeout_seconds,omitzero"`
	// A JSON Schema. Holds only the calls whose arguments match it, or cannot be judged by it. It turns requires_approval on.
	ApprovalWhen json.RawMessage `json:"approval_when,omitzero"`
	// project, the default: only an admin or an operator key decides. subject: the end-user's token may too. Values: project, subject.
	Approver string `json:"approver,omitzero"`
	// Each call has a result_url. If the handler answers 202, the job waits until the result is posted there.
	Async bool `json:"async"`
	// When it was created.
	CreatedAt time.Time `json:"created_at"`
	// Tells the model when to call the tool.
	Description string `json:"description,omitzero"`
	// Set while the handler keeps answering 5xx or not at all.
	FailingSince *time.Time `json:"failing_since"`
	// Its id, which never changes.
	ID string `json:"id"`
	// Calling it twice does no harm, so a call may be retried and the model may repeat it. Set it on tools that are polled.
	Idempotent bool `json:"idempotent"`
	// Count calls, or add up an argument, across jobs and workers.
	Limits []Limit `json:"limits,omitzero"`
	// How many requests the handler gets at once, from all workers together. Further calls wait. Default: no limit.
	MaxConcurrency int `json:"max_concurrency,omitzero"`
	// Its name.
	Name string `json:"name"`
	// hold, the default, waits for the project's approval. refuse tells the model that the call was not sent. Values: hold, refuse.
	OnBreach string `json:"on_breach,omitzero"`
	// JSON Schema of the arguments, which are an object. Default: no arguments.
	Parameters json.RawMessage `json:"parameters,omitzero"`
	// Fills arguments that the model never sees. Maps an argument to subject, tenant_id, context.NAME, trigger:POINTER or {"value": …}.
	Pin json.RawMessage `json:"pin,omitzero"`
	// Holds calls until they are approved.
	RequiresApproval bool `json:"requires_approval"`
	// For an async tool: how long after a call is sent its outcome counts as unknown. Default: 24 hours.
	ResultTimeoutSeconds int `json:"result_timeout_seconds,omitzero"`
	// Empty unless it has just been generated, and for a deploy key. Rotate the secret with an admin key to get one.
	Secret string `json:"secret"`
	// Maps an argument to the places where its value may have come from: request, context.NAME, trigger:POINTER or TOOL:POINTER.
	Sources map[string][]string `json:"sources,omitzero"`
	// Default 30.
	TimeoutSeconds int `json:"timeout_seconds,omitzero"`
	// An HTTPS address. In development, HTTP on localhost is allowed too.
	URL string `json:"url"`
}

// NewTrigger is the API's object of that name.
type NewTrigger struct {
	// The agent's name.
	Agent string `json:"agent"`
	// Gets one POST when the job has ended. HTTPS, or in development HTTP on localhost.
	CallbackURL string `json:"callback_url,omitzero"`
	// When it was created.
	CreatedAt time.Time `json:"created_at"`
	// Its id, which never changes.
	ID string `json:"id"`
	// The agent's own inputs.
	Inputs json.RawMessage `json:"inputs,omitzero"`
	// Maps a JSON pointer into the body, or header:NAME, to its allowed values. null allows a missing value. An event that fails any entry gets 200 and starts no job.
	Match map[string][]json.RawMessage `json:"match,omitzero"`
	// An object of yours, of at most 16 KiB, which comes back in the job and its callback.
	Metadata json.RawMessage `json:"metadata,omitzero"`
	// Its name.
	Name string `json:"name,omitzero"`
	// Why the trigger cannot run now, or null if it can.
	Problem *RunProblem `json:"problem"`
	// What the agent is asked, in words.
	Query string `json:"query"`
	// How many jobs start in a minute. A signed event past it is held, and starts in its turn. Default 300.
	RateLimitPerMinute int `json:"rate_limit_per_minute,omitzero"`
	// A run that cannot reach one of these fails at once.
	RequiredTools []string `json:"required_tools,omitzero"`
	// The grant that each run has: the end-user that it acts for, and the most that it may reach.
	RunAs Grant `json:"run_as"`
	// The signing secret. It is shown only this once.
	Secret string `json:"secret,omitzero"`
	// How the trigger's sender signs its requests. Values: hmac, standard, github, stripe, slack, shopify, none.
	Signature string `json:"signature"`
	// A JSON pointer to the subject in the verified body, in place of run_as.subject. A shopify trigger may use header:X-Shopify-Shop-Domain.
	SubjectFrom string `json:"subject_from,omitzero"`
	// Put in front of the value at subject_from.
	SubjectPrefix string `json:"subject_prefix,omitzero"`
	// Like subject_from, in place of run_as.tenant_id.
	TenantFrom string `json:"tenant_from,omitzero"`
	// Empty for an operator key, because posting to it can start a run.
	URL string `json:"url"`
	// Whether the tokens of run_as's subject can read the runs.
	VisibleToSubject bool `json:"visible_to_subject"`
}

// Passage is the API's object of that name.
type Passage struct {
	// The same in this version.
	After string `json:"after,omitzero"`
	// The sentence, or the row's description, in the version before.
	Before string `json:"before,omitzero"`
	// Set for a row of the list.
	Code string `json:"code,omitzero"`
}

// Plan is the API's object of that name.
type Plan struct {
	// What differs between the file and the project.
	Changes []PlannedChange `json:"changes"`
	// What the project has and the definitions lack, and is not deleted.
	Kept []DefinitionName `json:"kept"`
	// Of a dry run: it prunes so much that the same request would be refused without force.
	NeedsForce bool `json:"needs_force"`
	// How many of the definitions were as the project has them.
	Unchanged int `json:"unchanged"`
	// The project's webhook and MCP tools that are not idempotent, and have neither a guard nor an approval.
	Unguarded []string `json:"unguarded"`
	// MCP servers that did not list their tools in time, so that unguarded has none of theirs.
	UnlistedServers []string `json:"unlisted_servers,omitzero"`
}

// PlannedChange is the API's object of that name.
type PlannedChange struct {
	// What is done to the definition. Values: create, update, delete.
	Action string `json:"action"`
	// Of an update: the fields that differ.
	Fields []FieldChange `json:"fields,omitzero"`
	// The id of a schedule or a trigger that has no name of its own.
	Name string `json:"name,omitzero"`
	// A secret that was generated for a new definition, shown this once. Absent in a dry run.
	Secret string `json:"secret,omitzero"`
	// A secret was generated that a deploy key may not see. Rotate it with an admin key to get one.
	SecretWithheld bool `json:"secret_withheld"`
	// The part of the file that it is in, such as `tools`. Values: settings, events, tools, mcp_servers, agents, schedules, triggers.
	Section string `json:"section"`
}

// Policy is the API's object of that name.
type Policy struct {
	// When it was created.
	CreatedAt time.Time `json:"created_at"`
	// Its name.
	Name string `json:"name"`
	// The payer or agency. A check names it as its payer.
	Publisher string `json:"publisher"`
	// Codes and ranges in its list.
	RowCount int `json:"row_count"`
	// Where the document was published. It is never opened.
	SourceURL string `json:"source_url,omitzero"`
	// What the document is about. Only prior_auth lists are used in checks. Values: prior_auth, coverage, 340b.
	Topic string `json:"topic"`
	// The first day in force.
	ValidFrom string `json:"valid_from"`
	// The last day in force. Default: until a later version takes effect.
	ValidThrough string `json:"valid_through,omitzero"`
	// 1 for a document's first version.
	Version int `json:"version"`
}

// PolicyChange is the API's object of that name.
type PolicyChange struct {
	// The rows and sentences that are new.
	Added []Passage `json:"added"`
	// When it was created.
	CreatedAt time.Time `json:"created_at"`
	// Its name.
	Name string `json:"name"`
	// The publisher, topic, dates and source of the version before.
	Previous Heading `json:"previous"`
	// The payer or agency. A check names it as its payer.
	Publisher string `json:"publisher"`
	// The rows and sentences that are gone.
	Removed []Passage `json:"removed"`
	// The rows and sentences whose words changed.
	Reworded []Passage `json:"reworded"`
	// Codes and ranges in its list.
	RowCount int `json:"row_count"`
	// Where the document was published. It is never opened.
	SourceURL string `json:"source_url,omitzero"`
	// What the document is about. Only prior_auth lists are used in checks. Values: prior_auth, coverage, 340b.
	Topic string `json:"topic"`
	// The first day in force.
	ValidFrom string `json:"valid_from"`
	// The last day in force. Default: until a later version takes effect.
	ValidThrough string `json:"valid_through,omitzero"`
	// 1 for a document's first version.
	Version int `json:"version"`
}

// PolicyDocument is the API's object of that name.
type PolicyDocument struct {
	// When it was created.
	CreatedAt time.Time `json:"created_at"`
	// Its name.
	Name string `json:"name"`
	// The payer or agency. A check names it as its payer.
	Publisher string `json:"publisher"`
	// Codes and ranges in its list.
	RowCount int `json:"row_count"`
	// The list of codes, each with its description and its place in the source.
	Rows []ListRow `json:"rows,omitzero"`
	// Where the document was published. It is never opened.
	SourceURL string `json:"source_url,omitzero"`
	// The document's text.
	Text string `json:"text,omitzero"`
	// What the document is about. Only prior_auth lists are used in checks. Values: prior_auth, coverage, 340b.
	Topic string `json:"topic"`
	// The first day in force.
	ValidFrom string `json:"valid_from"`
	// The last day in force. Default: until a later version takes effect.
	ValidThrough string `json:"valid_through,omitzero"`
	// 1 for a document's first version.
	Version int `json:"version"`
}

// PriorAuthCheck is the API's object of that name.
type PriorAuthCheck struct {
	// Every list of the payer that is in force on the date.
	Checked []Policy `json:"checked"`
	// The code that was checked.
	CPT string `json:"cpt"`
	// The day of service that was checked.
	Date string `json:"date"`
	// The version that lists the code, or else the first that was checked. Null if the status is unknown.
	Document *Policy `json:"document"`
	// The payer whose lists were read.
	Payer string `json:"payer"`
	// The answer in a sentence.
	Reason string `json:"reason"`
	// The row that lists the code. Null unless the status is required.
	Row *ListRow `json:"row"`
	// Unknown if no list of the payer is in force. A code that is not listed may still need authorization under another rule. Values: required, not_listed, unknown.
	Status string `json:"status"`
}

// Problem is the API's object of that name.
type Problem struct {
	// What is wrong, and the fix.
	Detail string `json:"detail"`
	// Each wrong field, when the request had some.
	Errors []FieldError `json:"errors,omitzero"`
	// The HTTP status code.
	Status int `json:"status"`
	// The status code's name.
	Title string `json:"title"`
	// Always about:blank.
	Type string `json:"type"`
}

// Project is the API's object of that name.
type Project struct {
	// standard, the default, is three attempts. extended goes on for 24 hours, as for project events. Values: standard, extended.
	CallbackRetries string `json:"callback_retries"`
	// Browser origins that may call /v1 with a token. https://*.example.com covers every subdomain. Default: none.
	CORSOrigins []string `json:"cors_origins"`
	// When it was created.
	CreatedAt time.Time `json:"created_at"`
	// Built-in agents that are switched off, such as assistant or code-research. Default: none.
	DisabledAgents []string `json:"disabled_agents"`
	// Its id, which never changes.
	ID string `json:"id"`
	// Its name.
	Name string `json:"name"`
	// Delete sessions, with their jobs, this long after their last turn. 0 keeps them.
	RetentionDays int `json:"retention_days"`
	// What each subject's tokens may submit. Past a limit, the answer is 429.
	SubjectLimits UserLimits `json:"subject_limits"`
	// What each tenant's tokens may submit together.
	TenantLimits UserLimits `json:"tenant_limits"`
}

// ProjectEvent is the API's object of that name.
type ProjectEvent struct {
	// When it was created.
	CreatedAt time.Time `json:"created_at"`
	// The details, which depend on the type.
	Data json.RawMessage `json:"data"`
	// Deduplicate on this.
	ID string `json:"id"`
	// What happened. Values: turn.stopped, scheduled_task.fired, approval.requested, tool.outcome_unknown, webhook_tool.failing, webhook_tool.recovered.
	Type string `json:"type"`
}

// ProjectSettingsPatch is the API's object of that name. Each field that is sent replaces the old value whole. null resets it.
type ProjectSettingsPatch struct {
	// standard, the default, is three attempts. extended goes on for 24 hours, as for project events. Values: standard, extended.
	CallbackRetries *string `json:"callback_retries,omitzero"`
	// Browser origins that may call /v1 with a token. https://*.example.com covers every subdomain. Default: none.
	CORSOrigins []string `json:"cors_origins,omitzero"`
	// Built-in agents that are switched off, such as assistant or code-research. Default: none.
	DisabledAgents []string `json:"disabled_agents,omitzero"`
	// Its name.
	Name *string `json:"name,omitzero"`
	// Delete sessions, with their jobs, this long after their last turn. 0 keeps them.
	RetentionDays *int `json:"retention_days,omitzero"`
	// What each subject's tokens may submit. Past a limit, the answer is 429.
	SubjectLimits *UserLimits `json:"subject_limits,omitzero"`
	// What each tenant's tokens may submit together.
	TenantLimits *UserLimits `json:"tenant_limits,omitzero"`
}

// Query is the API's object of that name.
type Query struct {
	// Default: outpatient with a ccn; without one, office if the service is given there. Values: office, outpatient, inpatient.
	CareSetting string `json:"care_setting,omitzero"`
	// A facility's CMS Certification Number: six characters, leading zeros included.
	CCN string `json:"ccn,omitzero"`
	// A CPT or HCPCS code to price, in place of query.
	CPT string `json:"cpt,omitzero"`
	// The date of service for that check. Default: today, in UTC.
	Date string `json:"date,omitzero"`
	// Most codes to return. Default 10.
	Limit int `json:"limit,omitzero"`
	// A modifier of the code that is priced, such as 26 or TC.
	Modifier string `json:"modifier,omitzero"`
	// Check the service against this publisher's prior authorization lists.
	Payer string `json:"payer,omitzero"`
	// Conditions, a procedure or a supply in words, or codes. Give this or cpt.
	Query string `json:"query,omitzero"`
	// Search only these. Default: all that are loaded. Values: icd10cm, icd10pcs, msdrg, hcpcs, cpt.
	Systems []string `json:"systems,omitzero"`
}

// RedeliverRequest is the API's object of that name.
type RedeliverRequest struct {
	// When the receiver's outage began.
	Since time.Time `json:"since"`
}

// Redelivered is the API's object of that name.
type Redelivered struct {
	// How many are sent again.
	Count int `json:"count"`
}

// RerunRequest is the API's object of that name.
type RerunRequest struct {
	// A definition to run on, as for PUT. It is not saved.
	Definition AgentSpec `json:"definition,omitzero"`
	// The guards of MCP servers' tools, by the server's name, in place of the stored ones. A rerun heeds only pin and allow_repeats.
	MCPServers json.RawMessage `json:"mcp_servers,omitzero"`
	// The same for the agent's subagents.
	Subagents []RerunSubagent `json:"subagents,omitzero"`
	// Shown to the model in place of the project's webhook tools of the same names, or beside them. They are not saved.
	Tools []RerunTool `json:"tools,omitzero"`
	// A stored version of the agent to run on.
	Version int `json:"version,omitzero"`
}

// RerunSubagent is the API's object of that name.
type RerunSubagent struct {
	// Tells the model when to delegate to it.
	Description string `json:"description,omitzero"`
	// JSON Schema of its own inputs.
	InputSchema json.RawMessage `json:"input_schema,omitzero"`
	// Its name.
	Name string `json:"name"`
}

// RerunTool is the API's object of that name.
type RerunTool struct {
	// Lets a job make the same call again once another side effect has succeeded, as in lock, unlock, lock.
	AllowRepeats bool `json:"allow_repeats"`
	// Tells the model when to call the tool.
	Description string `json:"description,omitzero"`
	// The model may repeat a call.
	Idempotent bool `json:"idempotent"`
	// Count calls, or add up an argument, across jobs and workers.
	Limits []Limit `json:"limits,omitzero"`
	// Its name.
	Name string `json:"name"`
	// hold, the default, waits for the project's approval. refuse tells the model that the call was not sent. Values: hold, refuse.
	OnBreach string `json:"on_breach,omitzero"`
	// JSON Schema of the arguments, which are an object. Default: no arguments.
	Parameters json.RawMessage `json:"parameters,omitzero"`
	// Fills arguments that the model never sees. Maps an argument to subject, tenant_id, context.NAME, trigger:POINTER or {"value": …}.
	Pin json.RawMessage `json:"pin,omitzero"`
	// Maps an argument to the places where its value may have come from: request, context.NAME, trigger:POINTER or TOOL:POINTER.
	Sources map[string][]string `json:"sources,omitzero"`
}

// RerunUsage is the API's object of that name.
type RerunUsage struct {
	// Of the calls whose model had a price. Absent if none had.
	Cost *float64 `json:"cost,omitzero"`
	// How many reruns there were.
	Jobs int `json:"jobs"`
	// Their input and output tokens.
	TotalTokens int `json:"total_tokens"`
}

// Resolution is the API's object of that name.
type Resolution struct {
	// failed means that the call did nothing, so it may be made again and counts toward no limit. Values: succeeded, failed.
	Outcome string `json:"outcome"`
	// Who found out, by your own id. Default: key:KEY_ID.
	ResolvedBy string `json:"resolved_by,omitzero"`
}

// Result is the API's object of that name.
type Result struct {
	// The closest codes in words, or the model's text.
	Answer string `json:"answer"`
	// Best first. Each is in a loaded set.
	Codes []Code `json:"codes"`
	// Null without a ccn, or if it is unknown.
	Facility *Facility `json:"facility"`
	// Whether ranked search or a model chose the codes. Values: search, model.
	Mode string `json:"mode"`
	// What to know before relying on the answer.
	Notes []string `json:"notes"`
	// Medicare's fee for the CPT or HCPCS code that the answer names. Null if there is none, or a note says why it has no amount.
	PaymentEstimate *Estimate `json:"payment_estimate"`
	// Null unless a payer was given or named.
	PriorAuth *PriorAuthCheck `json:"prior_auth"`
}

// ResultReceipt is the API's object of that name.
type ResultReceipt struct {
	// False if the call had the same result already, so that this request changed nothing.
	Changed bool `json:"changed"`
}

// RetriedJob is the API's object of that name.
type RetriedJob struct {
	// The failed job.
	JobID string `json:"job_id"`
	// The job that carries it on.
	RetriedBy string `json:"retried_by"`
}

// RetryReport is the API's object of that name.
type RetryReport struct {
	// Set if more jobs match: send the request again with it as cursor.
	NextCursor *string `json:"next_cursor"`
	// The jobs that have a retry.
	Retried []RetriedJob `json:"retried"`
	// The jobs that could not be retried.
	Skipped []SkippedJob `json:"skipped"`
}

// RetryRequest is the API's object of that name.
type RetryRequest struct {
	// The agent's name.
	Agent string `json:"agent,omitzero"`
	// Each agent counts its own versions, so send agent too.
	AgentVersion int `json:"agent_version,omitzero"`
	// Only the jobs whose callback has this status. Values: pending, delivered, failed.
	CallbackStatus string `json:"callback_status,omitzero"`
	// The next_cursor of the answer before.
	Cursor string `json:"cursor,omitzero"`
	// Such as timeout or model_error.
	ErrorCode string `json:"error_code,omitzero"`
	// The jobs to retry. Without it, since is required, and the filters select among the failed jobs that have not been retried.
	JobIDs []string `json:"job_ids,omitzero"`
	// How many of the jobs that match to take, newest first. Default 100.
	Limit int `json:"limit,omitzero"`
	// The job that called this one as a subagent.
	ParentJobID string `json:"parent_job_id,omitzero"`
	// Only jobs whose query contains this text, in any case. A page searches at most 10,000 jobs, so follow next_cursor even if it is empty.
	Query string `json:"query,omitzero"`
	// Only jobs whose run_at is before this time.
	RunBefore time.Time `json:"run_before,omitzero"`
	// The conversation. Submit with it to add a turn.
	SessionID string `json:"session_id,omitzero"`
	// Only jobs whose id ends in these 8 characters, which is how the console shows it.
	ShortID string `json:"short_id,omitzero"`
	// Made at or after this time.
	Since time.Time `json:"since,omitzero"`
	// What started the job. Reruns are listed only if this, source_id or session_id selects them. Values: api, schedule, trigger, subagent, rerun, follow_up.
	Source string `json:"source,omitzero"`
	// A schedule, a trigger, or the job whose reruns or follow-ups to list.
	SourceID string `json:"source_id,omitzero"`
	// Scheduled jobs are listed soonest first. Values: scheduled, queued, running, waiting, completed, failed, cancelled.
	Status string `json:"status,omitzero"`
	// The end-user, by your own id.
	Subject string `json:"subject,omitzero"`
	// The end-user's organisation. The same subject in two tenants is two people.
	TenantID string `json:"tenant_id,omitzero"`
	// true: only jobs in which a tool's result was an error. false: only the others.
	ToolErrors *bool `json:"tool_errors,omitzero"`
	// Made before this time.
	Until time.Time `json:"until,omitzero"`
}

// Retrying is the API's object of that name.
type Retrying struct {
	// How many attempts have failed.
	Attempts int `json:"attempts"`
	// Why the latest attempt failed.
	Reason string `json:"reason"`
	// When the first one failed.
	Since time.Time `json:"since"`
}

// Rotated is the API's object of that name.
type Rotated struct {
	// Until then, requests are signed with the previous secret too.
	PreviousSecretUntil time.Time `json:"previousSecretUntil"`
	// The signing secret. It is shown only this once.
	Secret string `json:"secret"`
}

// Rotation is the API's object of that name.
type Rotation struct {
	// How long the old secret keeps signing. Default: 24 hours. 0 ends all earlier secrets at once.
	OverlapSeconds *int `json:"overlap_seconds,omitzero"`
}

// RunProblem is the API's object of that name.
type RunProblem struct {
	// What stands in the way. Values: subject_disabled, agent_unavailable, required_tool_unavailable, last_run_open, backlog_full.
	Code string `json:"code"`
	// The same in words, with the fix.
	Message string `json:"message"`
}

// Schedule is the API's object of that name.
type Schedule struct {
	// The agent's name.
	Agent string `json:"agent"`
	// When its times were last set or it was resumed.
	ArmedAt time.Time `json:"armed_at"`
	// Gets one POST when the job has ended. HTTPS, or in development HTTP on localhost.
	CallbackURL string `json:"callback_url,omitzero"`
	// When it was created.
	CreatedAt time.Time `json:"created_at"`
	// Five fields, as in Unix cron.
	Cron string `json:"cron"`
	// Its id, which never changes.
	ID string `json:"id"`
	// The agent's own inputs.
	Inputs json.RawMessage `json:"inputs,omitzero"`
	// The latest time at which it started no job, or null if there has been none.
	LastSkipped *SkippedRun `json:"last_skipped"`
	// An object of yours, of at most 16 KiB, which comes back in the job and its callback.
	Metadata json.RawMessage `json:"metadata,omitzero"`
	// Its name.
	Name string `json:"name,omitzero"`
	// Whether the schedule starts no runs.
	Paused bool `json:"paused"`
	// Why it could not run now, or null if it could.
	Problem *RunProblem `json:"problem"`
	// What the agent is asked, in words.
	Query string `json:"query"`
	// A run that cannot reach one of these fails at once.
	RequiredTools []string `json:"required_tools,omitzero"`
	// The grant that each run has: the end-user that it acts for, and the most that it may reach.
	RunAs Grant `json:"run_as"`
	// Whether each run starts a session, or continues the last run's. Values: new, same.
	Session string `json:"session"`
	// An IANA name, such as Europe/Berlin.
	Timezone string `json:"timezone"`
	// Whether the tokens of run_as's subject can read the runs.
	VisibleToSubject bool `json:"visible_to_subject"`
}

// ScheduleDefinition is the API's object of that name.
type ScheduleDefinition struct {
	// The agent's name.
	Agent string `json:"agent"`
	// Signs the callback. Without it the callback is unsigned. It is never returned.
	CallbackSecret string `json:"callback_secret,omitzero"`
	// Gets one POST when the job has ended. HTTPS, or in development HTTP on localhost.
	CallbackURL string `json:"callback_url,omitzero"`
	// Five fields, as in Unix cron.
	Cron string `json:"cron"`
	// The agent's own inputs.
	Inputs json.RawMessage `json:"inputs,omitzero"`
	// An object of yours, of at most 16 KiB, which comes back in the job and its callback.
	Metadata json.RawMessage `json:"metadata,omitzero"`
	// Its name.
	Name string `json:"name,omitzero"`
	// Absent: it stays as it is, so that a deploy does not undo a pause.
	Paused bool `json:"paused"`
	// What the agent is asked, in words.
	Query string `json:"query"`
	// A run that cannot reach one of these fails at once.
	RequiredTools []string `json:"required_tools,omitzero"`
	// The grant that each run has: the end-user that it acts for, and the most that it may reach.
	RunAs Grant `json:"run_as"`
	// new, the default, starts a session for each run. same continues the last run's, so the agent remembers its earlier runs. Values: new, same.
	Session string `json:"session,omitzero"`
	// An IANA name, such as Europe/Berlin.
	Timezone string `json:"timezone"`
	// Lets the tokens of run_as's subject read the runs, without metadata or a trigger's body.
	VisibleToSubject bool `json:"visible_to_subject"`
}

// SchedulePatch is the API's object of that name. Each field that is sent replaces the old value whole. null resets it.
type SchedulePatch struct {
	// The agent's name.
	Agent *string `json:"agent,omitzero"`
	// Signs the callback. Without it the callback is unsigned. It is never returned.
	CallbackSecret *string `json:"callback_secret,omitzero"`
	// Gets one POST when the job has ended. HTTPS, or in development HTTP on localhost.
	CallbackURL *string `json:"callback_url,omitzero"`
	// Five fields, as in Unix cron.
	Cron *string `json:"cron,omitzero"`
	// The agent's own inputs.
	Inputs json.RawMessage `json:"inputs,omitzero"`
	// An object of yours, of at most 16 KiB, which comes back in the job and its callback.
	Metadata json.RawMessage `json:"metadata,omitzero"`
	// Its name.
	Name *string `json:"name,omitzero"`
	// What the agent is asked, in words.
	Query *string `json:"query,omitzero"`
	// A run that cannot reach one of these fails at once.
	RequiredTools []string `json:"required_tools,omitzero"`
	// The grant that each run has: the end-user that it acts for, and the most that it may reach.
	RunAs *Grant `json:"run_as,omitzero"`
	// new, the default, starts a session for each run. same continues the last run's, so the agent remembers its earlier runs. Values: new, same.
	Session *string `json:"session,omitzero"`
	// An IANA name, such as Europe/Berlin.
	Timezone *string `json:"timezone,omitzero"`
	// Lets the tokens of run_as's subject read the runs, without metadata or a trigger's body.
	VisibleToSubject *bool `json:"visible_to_subject,omitzero"`
}

// ScheduleSpec is the API's object of that name.
type ScheduleSpec struct {
	// The agent's name.
	Agent string `json:"agent"`
	// Signs the callback. Without it the callback is unsigned. It is never returned.
	CallbackSecret string `json:"callback_secret,omitzero"`
	// Gets one POST when the job has ended. HTTPS, or in development HTTP on localhost.
	CallbackURL string `json:"callback_url,omitzero"`
	// Five fields, as in Unix cron.
	Cron string `json:"cron"`
	// The agent's own inputs.
	Inputs json.RawMessage `json:"inputs,omitzero"`
	// An object of yours, of at most 16 KiB, which comes back in the job and its callback.
	Metadata json.RawMessage `json:"metadata,omitzero"`
	// Its name.
	Name string `json:"name,omitzero"`
	// What the agent is asked, in words.
	Query string `json:"query"`
	// A run that cannot reach one of these fails at once.
	RequiredTools []string `json:"required_tools,omitzero"`
	// The grant that each run has: the end-user that it acts for, and the most that it may reach.
	RunAs Grant `json:"run_as"`
	// new, the default, starts a session for each run. same continues the last run's, so the agent remembers its earlier runs. Values: new, same.
	Session string `json:"session,omitzero"`
	// An IANA name, such as Europe/Berlin.
	Timezone string `json:"timezone"`
	// Lets the tokens of run_as's subject read the runs, without metadata or a trigger's body.
	VisibleToSubject bool `json:"visible_to_subject"`
}

// ServerRules is the API's object of that name.
type ServerRules struct {
	// Tools that need no approval, by the server's own names.
	ApprovalExcept []string `json:"approval_except,omitzero"`
	// An approval counts as denied after this. Default: 24 hours.
	ApprovalTimeoutSeconds int `json:"approval_timeout_seconds,omitzero"`
	// A JSON Schema. Holds only the calls whose arguments match it, or cannot be judged by it. It turns requires_approval on.
	ApprovalWhen json.RawMessage `json:"approval_when,omitzero"`
	// project, the default: only an admin or an operator key decides. subject: the end-user's token may too. Values: project, subject.
	Approver string `json:"approver,omitzero"`
	// Holds calls until they are approved.
	RequiresApproval bool `json:"requires_approval"`
	// The guards of its tools, by the server's own names.
	Tools json.RawMessage `json:"tools,omitzero"`
}

// Session is the API's object of that name.
type Session struct {
	// When it was created.
	CreatedAt time.Time `json:"created_at"`
	// The conversation. Submit with it to add a turn.
	SessionID string `json:"session_id"`
	// The end-user, by your own id.
	Subject *string `json:"subject"`
	// The end-user's organisation. The same subject in two tenants is two people.
	TenantID *string `json:"tenant_id"`
	// How many jobs the session has had.
	Turns int `json:"turns"`
	// When it last changed.
	UpdatedAt time.Time `json:"updated_at"`
}

// SettingsDefinition is the API's object of that name.
type SettingsDefinition struct {
	// standard, the default, is three attempts. extended goes on for 24 hours, as for project events. Values: standard, extended.
	CallbackRetries string `json:"callback_retries,omitzero"`
	// Browser origins that may call /v1 with a token. https://*.example.com covers every subdomain. Default: none.
	CORSOrigins []string `json:"cors_origins,omitzero"`
	// Built-in agents that are switched off, such as assistant or code-research. Default: none.
	DisabledAgents []string `json:"disabled_agents,omitzero"`
	// Its name.
	Name string `json:"name,omitzero"`
	// Delete sessions, with their jobs, this long after their last turn. 0 keeps them.
	RetentionDays *int `json:"retention_days,omitzero"`
	// What each subject's tokens may submit. Past a limit, the answer is 429.
	SubjectLimits UserLimits `json:"subject_limits,omitzero"`
	// What each tenant's tokens may submit together.
	TenantLimits UserLimits `json:"tenant_limits,omitzero"`
}

// SkippedJob is the API's object of that name.
type SkippedJob struct {
	// The job that was selected.
	JobID string `json:"job_id"`
	// Why it was left as it was.
	Reason string `json:"reason"`
}

// SkippedRun is the API's object of that name.
type SkippedRun struct {
	// Why it was skipped. Values: subject_disabled, last_run_open.
	Code string `json:"code"`
	// When the run was due.
	DueAt time.Time `json:"due_at"`
}

// Subject is the API's object of that name.
type Subject struct {
	// The id is disabled in every tenant.
	AllTenants bool `json:"all_tenants"`
	// Whether its tokens and runs are refused.
	Disabled bool `json:"disabled"`
	// When it was disabled.
	DisabledAt *time.Time `json:"disabled_at"`
	// The end-user, by your own id.
	Subject string `json:"subject"`
	// The end-user's organisation. The same subject in two tenants is two people.
	TenantID *string `json:"tenant_id"`
}

// Submission is the API's object of that name.
type Submission struct {
	// Ids from POST /v1/files. At most 64 MiB together.
	Attachments []string `json:"attachments,omitzero"`
	// Signs the callback. Without it the callback is unsigned. It is never returned.
	CallbackSecret string `json:"callback_secret,omitzero"`
	// Gets one POST when the job has ended. HTTPS, or in development HTTP on localhost.
	CallbackURL string `json:"callback_url,omitzero"`
	// On a streaming submit only.
	ClientTools []ToolSpec `json:"client_tools,omitzero"`
	// Echoed in the job and its callback. At most 16 KiB.
	Metadata json.RawMessage `json:"metadata,omitzero"`
	// Default: enqueue. Values: enqueue, reject, interrupt.
	OnBusy string `json:"on_busy,omitzero"`
	// What the agent is asked, in words.
	Query string `json:"query"`
	// With a project key: the submit is refused, or a scheduled job fails, if one of these is out of reach.
	RequiredTools []string `json:"required_tools,omitzero"`
	// With a project key: the end-user to run as, and what the job may reach.
	RunAs Grant `json:"run_as,omitzero"`
	// Keeps the job scheduled until then, at most a year ahead. A time that has passed means now.
	RunAt time.Time `json:"run_at,omitzero"`
	// Continues a conversation.
	SessionID string `json:"session_id,omitzero"`
	// With a project key, and run_as or the session_id of an end-user's session: shows the turn to that end-user. Otherwise it is hidden from them.
	VisibleToSubject bool `json:"visible_to_subject"`
	// The agent's own inputs, which are sent at top level.
	Inputs map[string]any `json:"-"`
	// The same key and body return the same job. Default: a new key for each call, kept across its retries.
	IdempotencyKey string `json:"-"`
}

// TestCall is the API's object of that name.
type TestCall struct {
	// They must match the tool's parameters. Default: none.
	Arguments json.RawMessage `json:"arguments,omitzero"`
	// Passed to the handler as it is.
	Context json.RawMessage `json:"context,omitzero"`
	// Passed to the handler as they are.
	Roles []string `json:"roles,omitzero"`
	// Passed to the handler as it is.
	Scope string `json:"scope,omitzero"`
	// The end-user for whom the handler acts.
	Subject string `json:"subject"`
	// The end-user's organisation. The same subject in two tenants is two people.
	TenantID string `json:"tenant_id,omitzero"`
}

// TextDelta is the API's object of that name.
type TextDelta struct {
	// The model call starts again: drop the text since the last stored event.
	Reset bool `json:"reset"`
	// The next piece of the reply.
	Text string `json:"text"`
}

// Token is the API's object of that name.
type Token struct {
	// Send it in Authorization: Bearer.
	AccessToken string `json:"access_token"`
	// How many seconds it is valid for.
	ExpiresIn int `json:"expires_in"`
	// Always Bearer. Values: Bearer.
	TokenType string `json:"token_type"`
}

// TokenRequest is the API's object of that name.
type TokenRequest struct {
	// The agents that a token may submit to, or ["*"] for all. Absent: only the built-in ones. A run_as ignores it.
	AllowedAgents []string `json:"allowed_agents,omitzero"`
	// Absent: all that the capabilities reach. Empty: none.
	AllowedTools []string `json:"allowed_tools,omitzero"`
	// Default: none. Values: webhook_tools, client_tools, mcp_tools, subagents, follow_ups, approvals.
	Capabilities []string `json:"capabilities,omitzero"`
	// Facts that your backend vouches for, at most 4 KiB. The model is told them, guards can use them, and they are signed into calls.
	Context json.RawMessage `json:"context,omitzero"`
	// Seconds. Default 900.
	ExpiresIn int `json:"expires_in,omitzero"`
	// Passed to your handlers as they are.
	Roles []string `json:"roles,omitzero"`
	// Passed to your handlers as it is.
	Scope string `json:"scope,omitzero"`
	// The end-user, by your own id. Required, except on a trigger that has subject_from.
	Subject string `json:"subject"`
	// The end-user's organisation. The same subject in two tenants is two people.
	TenantID string `json:"tenant_id,omitzero"`
	// The end-user's IANA time zone, such as Europe/Berlin. The model is told the time in it, and follow-ups are set in it. Default: UTC, or a schedule's own.
	Timezone string `json:"timezone,omitzero"`
}

// ToolCallBody is the API's object of that name.
type ToolCallBody struct {
	// Only on a call that was held and approved.
	Approval CallApproval `json:"approval,omitzero"`
	// The arguments that the model gave the tool.
	Arguments json.RawMessage `json:"arguments"`
	// Unique, and the same on every retry.
	CallID string `json:"call_id"`
	// The grant's context, if it has one.
	Context json.RawMessage `json:"context,omitzero"`
	// The job's id.
	JobID string `json:"job_id"`
	// Only for an async tool: where to post the result after answering 202. It is a secret, and the same on every retry.
	ResultURL string `json:"result_url,omitzero"`
	// The grant's `roles`, to which Nightshift gives no meaning.
	Roles []string `json:"roles"`
	// The same as job_id, except in a subagent's call, where it is the job at the top.
	RootJobID string `json:"root_job_id"`
	// The grant's `scope`, to which Nightshift gives no meaning.
	Scope *string `json:"scope"`
	// The conversation. Submit with it to add a turn.
	SessionID string `json:"session_id"`
	// What started the job at the top. Values: api, schedule, trigger, follow_up.
	Source string `json:"source"`
	// The end-user, by your own id.
	Subject string `json:"subject"`
	// The end-user's organisation. The same subject in two tenants is two people.
	TenantID *string `json:"tenant_id"`
	// The tool's name.
	Tool string `json:"tool"`
}

// ToolDefinition is the API's object of that name.
type ToolDefinition struct {
	// Lets a job make the same call again once another side effect has succeeded, as in lock, unlock, lock.
	AllowRepeats bool `json:"allow_repeats"`
	// An approval counts as denied after this. Default: 24 hours.
	ApprovalTimeoutSeconds int `json:"approval_timeout_seconds,omitzero"`
	// A JSON Schema. Holds only the calls whose arguments match it, or cannot be judged by it. It turns requires_approval on.
	ApprovalWhen json.RawMessage `json:"approval_when,omitzero"`
	// project, the default: only an admin or an operator key decides. subject: the end-user's token may too. Values: project, subject.
	Approver string `json:"approver,omitzero"`
	// Each call has a result_url. If the handler answers 202, the job waits until the result is posted there.
	Async bool `json:"async"`
	// Tells the model when to call the tool.
	Description string `json:"description,omitzero"`
	// Calling it twice does no harm, so a call may be retried and the model may repeat it. Set it on tools that are polled.
	Idempotent bool `json:"idempotent"`
	// Count calls, or add up an argument, across jobs and workers.
	Limits []Limit `json:"limits,omitzero"`
	// How many requests the handler gets at once, from all workers together. Further calls wait. Default: no limit.
	MaxConcurrency int `json:"max_concurrency,omitzero"`
	// Its name.
	Name string `json:"name,omitzero"`
	// hold, the default, waits for the project's approval. refuse tells the model that the call was not sent. Values: hold, refuse.
	OnBreach string `json:"on_breach,omitzero"`
	// JSON Schema of the arguments, which are an object. Default: no arguments.
	Parameters json.RawMessage `json:"parameters,omitzero"`
	// Fills arguments that the model never sees. Maps an argument to subject, tenant_id, context.NAME, trigger:POINTER or {"value": …}.
	Pin json.RawMessage `json:"pin,omitzero"`
	// Holds calls until they are approved.
	RequiresApproval bool `json:"requires_approval"`
	// For an async tool: how long after a call is sent its outcome counts as unknown. Default: 24 hours.
	ResultTimeoutSeconds int `json:"result_timeout_seconds,omitzero"`
	// Signs its calls. At least 16 characters. A new value rotates the old one out over 24 hours. Absent: the stored one, or a generated one for a new tool.
	Secret string `json:"secret,omitzero"`
	// Maps an argument to the places where its value may have come from: request, context.NAME, trigger:POINTER or TOOL:POINTER.
	Sources map[string][]string `json:"sources,omitzero"`
	// Default 30.
	TimeoutSeconds int `json:"timeout_seconds,omitzero"`
	// An HTTPS address. In development, HTTP on localhost is allowed too.
	URL string `json:"url"`
}

// ToolResult is the API's object of that name.
type ToolResult struct {
	// Whether the model is told that the call failed.
	IsError bool `json:"is_error"`
	// Text, or any JSON. The model is shown the first 20,000 characters.
	Result json.RawMessage `json:"result"`
}

// ToolRules is the API's object of that name.
type ToolRules struct {
	// Lets a job make the same call again once another side effect has succeeded, as in lock, unlock, lock.
	AllowRepeats bool `json:"allow_repeats"`
	// An approval counts as denied after this. Default: 24 hours.
	ApprovalTimeoutSeconds int `json:"approval_timeout_seconds,omitzero"`
	// A JSON Schema. Holds only the calls whose arguments match it, or cannot be judged by it. It turns requires_approval on.
	ApprovalWhen json.RawMessage `json:"approval_when,omitzero"`
	// project, the default: only an admin or an operator key decides. subject: the end-user's token may too. Values: project, subject.
	Approver string `json:"approver,omitzero"`
	// Count calls, or add up an argument, across jobs and workers.
	Limits []Limit `json:"limits,omitzero"`
	// hold, the default, waits for the project's approval. refuse tells the model that the call was not sent. Values: hold, refuse.
	OnBreach string `json:"on_breach,omitzero"`
	// The schema of its arguments, against which the names in its guards are checked.
	Parameters json.RawMessage `json:"parameters,omitzero"`
	// Fills arguments that the model never sees. Maps an argument to subject, tenant_id, context.NAME, trigger:POINTER or {"value": …}.
	Pin json.RawMessage `json:"pin,omitzero"`
	// Holds calls until they are approved.
	RequiresApproval bool `json:"requires_approval"`
	// Maps an argument to the places where its value may have come from: request, context.NAME, trigger:POINTER or TOOL:POINTER.
	Sources map[string][]string `json:"sources,omitzero"`
}

// ToolSpec is the API's object of that name.
type ToolSpec struct {
	// Lets a job make the same call again once another side effect has succeeded, as in lock, unlock, lock.
	AllowRepeats bool `json:"allow_repeats"`
	// Tells the model when to call the tool.
	Description string `json:"description,omitzero"`
	// Calling it twice does no harm, so the model may repeat a call.
	Idempotent bool `json:"idempotent"`
	// Its name.
	Name string `json:"name"`
	// JSON Schema of the arguments, which are an object. Default: no arguments.
	Parameters json.RawMessage `json:"parameters,omitzero"`
}

// Trial is the API's object of that name.
type Trial struct {
	// The tool call's id, which is the same on every attempt.
	CallID string `json:"call_id"`
	// How long it took, in milliseconds.
	DurationMS float64 `json:"duration_ms"`
	// Why no answer came, or why it broke off.
	Error *string `json:"error"`
	// As a job would count it. An async tool's 202 has succeeded. Values: succeeded, failed, unknown.
	Outcome string `json:"outcome"`
	// The first 4,000 characters of the reply.
	Response string `json:"response"`
	// Null if no answer came.
	StatusCode *int `json:"status_code"`
}

// Trigger is the API's object of that name.
type Trigger struct {
	// The agent's name.
	Agent string `json:"agent"`
	// Gets one POST when the job has ended. HTTPS, or in development HTTP on localhost.
	CallbackURL string `json:"callback_url,omitzero"`
	// When it was created.
	CreatedAt time.Time `json:"created_at"`
	// Its id, which never changes.
	ID string `json:"id"`
	// The agent's own inputs.
	Inputs json.RawMessage `json:"inputs,omitzero"`
	// Maps a JSON pointer into the body, or header:NAME, to its allowed values. null allows a missing value. An event that fails any entry gets 200 and starts no job.
	Match map[string][]json.RawMessage `json:"match,omitzero"`
	// An object of yours, of at most 16 KiB, which comes back in the job and its callback.
	Metadata json.RawMessage `json:"metadata,omitzero"`
	// Its name.
	Name string `json:"name,omitzero"`
	// Why the trigger cannot run now, or null if it can.
	Problem *RunProblem `json:"problem"`
	// What the agent is asked, in words.
	Query string `json:"query"`
	// How many jobs start in a minute. A signed event past it is held, and starts in its turn. Default 300.
	RateLimitPerMinute int `json:"rate_limit_per_minute,omitzero"`
	// A run that cannot reach one of these fails at once.
	RequiredTools []string `json:"required_tools,omitzero"`
	// The grant that each run has: the end-user that it acts for, and the most that it may reach.
	RunAs Grant `json:"run_as"`
	// How the trigger's sender signs its requests. Values: hmac, standard, github, stripe, slack, shopify, none.
	Signature string `json:"signature"`
	// A JSON pointer to the subject in the verified body, in place of run_as.subject. A shopify trigger may use header:X-Shopify-Shop-Domain.
	SubjectFrom string `json:"subject_from,omitzero"`
	// Put in front of the value at subject_from.
	SubjectPrefix string `json:"subject_prefix,omitzero"`
	// Like subject_from, in place of run_as.tenant_id.
	TenantFrom string `json:"tenant_from,omitzero"`
	// Empty for an operator key, because posting to it can start a run.
	URL string `json:"url"`
	// Whether the tokens of run_as's subject can read the runs.
	VisibleToSubject bool `json:"visible_to_subject"`
}

// TriggerAnswer is the API's object of that name.
type TriggerAnswer struct {
	// The answer to Slack's url_verification.
	Challenge string `json:"challenge,omitzero"`
	// An earlier delivery started the job.
	Duplicate bool `json:"duplicate"`
	// The request started no job. The trigger's list of requests says why.
	Ignored bool `json:"ignored"`
	// Absent if the request started no job.
	JobID string `json:"job_id,omitzero"`
	// Set if the job is held: the earliest that it starts.
	RunAt time.Time `json:"run_at,omitzero"`
}

// TriggerPatch is the API's object of that name. Each field that is sent replaces the old value whole. null resets it.
type TriggerPatch struct {
	// The agent's name.
	Agent *string `json:"agent,omitzero"`
	// Signs the callback. Without it the callback is unsigned. It is never returned.
	CallbackSecret *string `json:"callback_secret,omitzero"`
	// Gets one POST when the job has ended. HTTPS, or in development HTTP on localhost.
	CallbackURL *string `json:"callback_url,omitzero"`
	// The agent's own inputs.
	Inputs json.RawMessage `json:"inputs,omitzero"`
	// Maps a JSON pointer into the body, or header:NAME, to its allowed values. null allows a missing value. An event that fails any entry gets 200 and starts no job.
	Match map[string][]json.RawMessage `json:"match,omitzero"`
	// An object of yours, of at most 16 KiB, which comes back in the job and its callback.
	Metadata json.RawMessage `json:"metadata,omitzero"`
	// Its name.
	Name *string `json:"name,omitzero"`
	// What the agent is asked, in words.
	Query *string `json:"query,omitzero"`
	// How many jobs start in a minute. A signed event past it is held, and starts in its turn. Default 300.
	RateLimitPerMinute *int `json:"rate_limit_per_minute,omitzero"`
	// A run that cannot reach one of these fails at once.
	RequiredTools []string `json:"required_tools,omitzero"`
	// The grant that each run has: the end-user that it acts for, and the most that it may reach.
	RunAs *Grant `json:"run_as,omitzero"`
	// A JSON pointer to the subject in the verified body, in place of run_as.subject. A shopify trigger may use header:X-Shopify-Shop-Domain.
	SubjectFrom *string `json:"subject_from,omitzero"`
	// Put in front of the value at subject_from.
	SubjectPrefix *string `json:"subject_prefix,omitzero"`
	// Like subject_from, in place of run_as.tenant_id.
	TenantFrom *string `json:"tenant_from,omitzero"`
	// Lets the tokens of run_as's subject read the runs, without metadata or a trigger's body.
	VisibleToSubject *bool `json:"visible_to_subject,omitzero"`
}

// TriggerRequest is the API's object of that name.
type TriggerRequest struct {
	// The agent's name.
	Agent string `json:"agent"`
	// Signs the callback. Without it the callback is unsigned. It is never returned.
	CallbackSecret string `json:"callback_secret,omitzero"`
	// Gets one POST when the job has ended. HTTPS, or in development HTTP on localhost.
	CallbackURL string `json:"callback_url,omitzero"`
	// The agent's own inputs.
	Inputs json.RawMessage `json:"inputs,omitzero"`
	// Maps a JSON pointer into the body, or header:NAME, to its allowed values. null allows a missing value. An event that fails any entry gets 200 and starts no job.
	Match map[string][]json.RawMessage `json:"match,omitzero"`
	// An object of yours, of at most 16 KiB, which comes back in the job and its callback.
	Metadata json.RawMessage `json:"metadata,omitzero"`
	// Its name.
	Name string `json:"name,omitzero"`
	// What the agent is asked, in words.
	Query string `json:"query"`
	// How many jobs start in a minute. A signed event past it is held, and starts in its turn. Default 300.
	RateLimitPerMinute int `json:"rate_limit_per_minute,omitzero"`
	// A run that cannot reach one of these fails at once.
	RequiredTools []string `json:"required_tools,omitzero"`
	// The grant that each run has: the end-user that it acts for, and the most that it may reach.
	RunAs Grant `json:"run_as"`
	// Required at creation where the sender issues it: stripe, slack and shopify. Otherwise generated if absent. It cannot be changed.
	Secret string `json:"secret,omitzero"`
	// Default: hmac. It cannot be changed. Values: hmac, standard, github, stripe, slack, shopify, none.
	Signature string `json:"signature,omitzero"`
	// A JSON pointer to the subject in the verified body, in place of run_as.subject. A shopify trigger may use header:X-Shopify-Shop-Domain.
	SubjectFrom string `json:"subject_from,omitzero"`
	// Put in front of the value at subject_from.
	SubjectPrefix string `json:"subject_prefix,omitzero"`
	// Like subject_from, in place of run_as.tenant_id.
	TenantFrom string `json:"tenant_from,omitzero"`
	// Lets the tokens of run_as's subject read the runs, without metadata or a trigger's body.
	VisibleToSubject bool `json:"visible_to_subject"`
}

// UnavailableTool is the API's object of that name.
type UnavailableTool struct {
	// With the name *: how many further tools were left out for this reason.
	Count int `json:"count,omitzero"`
	// A tool, SERVER__* for all of an MCP server's, or * for further tools that are only counted.
	Name string `json:"name"`
	// Why the job could not reach it.
	Reason string `json:"reason"`
}

// UnknownCall is the API's object of that name.
type UnknownCall struct {
	// The agent's name.
	Agent string `json:"agent"`
	// The arguments that the model gave the tool.
	Arguments json.RawMessage `json:"arguments"`
	// The tool call's id, which is the same on every attempt.
	CallID string `json:"call_id"`
	// When the outcome became unknown.
	CreatedAt time.Time `json:"created_at"`
	// The job's id.
	JobID string `json:"job_id"`
	// unknown until the call is resolved. Values: unknown, succeeded, failed.
	Outcome string `json:"outcome"`
	// Why its outcome is unknown.
	Reason string `json:"reason"`
	// When it was resolved.
	ResolvedAt time.Time `json:"resolved_at,omitzero"`
	// Who resolved it.
	ResolvedBy string `json:"resolved_by,omitzero"`
	// The conversation. Submit with it to add a turn.
	SessionID string `json:"session_id"`
	// The end-user, by your own id.
	Subject *string `json:"subject"`
	// The end-user's organisation. The same subject in two tenants is two people.
	TenantID *string `json:"tenant_id"`
	// The tool's name.
	Tool string `json:"tool"`
}

// Usage is the API's object of that name.
type Usage struct {
	// Input tokens read from the provider's prompt cache.
	CachedTokens int `json:"cached_tokens"`
	// The provider reported no counts for at least one call.
	Estimated bool `json:"estimated"`
	// All input tokens, cached ones included.
	InputTokens int `json:"input_tokens"`
	// The tokens that the model wrote.
	OutputTokens int `json:"output_tokens"`
	// Input and output tokens together.
	TotalTokens int `json:"total_tokens"`
}

// UsageRow is the API's object of that name.
type UsageRow struct {
	// The agent's name.
	Agent string `json:"agent,omitzero"`
	// Absent for built-in agents, and for jobs from before there were versions.
	AgentVersion int `json:"agent_version,omitzero"`
	// Input tokens read from the provider's prompt cache.
	CachedTokens int `json:"cached_tokens"`
	// How many of the jobs completed.
	Completed int `json:"completed"`
	// Of the calls whose model had a price. Absent if none had.
	Cost *float64 `json:"cost,omitzero"`
	// In UTC.
	Day string `json:"day,omitzero"`
	// The provider reported no counts for at least one call.
	Estimated bool `json:"estimated"`
	// How many of the jobs failed.
	Failed int `json:"failed"`
	// failed / (completed + failed). Absent if both are 0.
	FailureRate *float64 `json:"failure_rate,omitzero"`
	// All input tokens, cached ones included.
	InputTokens int `json:"input_tokens"`
	// How many jobs the row covers.
	Jobs int `json:"jobs"`
	// Of the completed jobs.
	LatencyMeanMS float64 `json:"latency_mean_ms,omitzero"`
	// Of the completed jobs, in a report that is grouped or filtered by agent_version.
	LatencyP50MS float64 `json:"latency_p50_ms,omitzero"`
	// As latency_p50_ms.
	LatencyP95MS float64 `json:"latency_p95_ms,omitzero"`
	// A job that used several models counts under each, with what it took from that one.
	Model string `json:"model,omitzero"`
	// How many times a model replied.
	ModelCalls int `json:"model_calls"`
	// The tokens that the model wrote.
	OutputTokens int `json:"output_tokens"`
	// What the group's reruns used, which the other figures leave out. Absent if it has none.
	Reruns RerunUsage `json:"reruns,omitzero"`
	// Absent for erased subjects, and for jobs that had none.
	Subject string `json:"subject,omitzero"`
	// The end-user's organisation. The same subject in two tenants is two people.
	TenantID string `json:"tenant_id,omitzero"`
	// Input and output tokens together.
	TotalTokens int `json:"total_tokens"`
	// The tokens that cost leaves out, because their model had no price.
	UnpricedTokens int `json:"unpriced_tokens"`
}

// UserLimits is the API's object of that name.
type UserLimits struct {
	// Jobs that tokens submitted, and that are due and have not ended. Default: 100 for a subject, and no limit for a tenant.
	OpenJobs int `json:"open_jobs,omitzero"`
	// Jobs that wait for their time: follow-ups, and those that tokens submitted with run_at. Default: 100 for a subject, and no limit for a tenant.
	ScheduledJobs int `json:"scheduled_jobs,omitzero"`
	// For each API process. Default: no limit.
	SubmitsPerMinute int `json:"submits_per_minute,omitzero"`
	// Input and output tokens of the jobs that were started since midnight UTC. Default: no limit.
	TokensPerDay int `json:"tokens_per_day,omitzero"`
}

// Watch is the API's object of that name.
type Watch struct {
	// When it was created.
	CreatedAt time.Time `json:"created_at"`
	// Its id, which never changes.
	ID string `json:"id"`
	// Only changes to documents of these publishers.
	Publishers []string `json:"publishers,omitzero"`
	// Only changes that added, removed or reworded a passage with one of these words or phrases, in any case.
	Words []string `json:"words,omitzero"`
}

// WatchFilter is the API's object of that name.
type WatchFilter struct {
	// Only changes to documents of these publishers.
	Publishers []string `json:"publishers,omitzero"`
	// Only changes that added, removed or reworded a passage with one of these words or phrases, in any case.
	Words []string `json:"words,omitzero"`
}

// WebhookTool is the API's object of that name.
type WebhookTool struct {
	// Lets a job make the same call again once another side effect has succeeded, as in lock, unlock, lock.
	AllowRepeats bool `json:"allow_repeats"`
	// An approval counts as denied after this. Default: 24 hours.
	ApprovalTimeoutSeconds int `json:"approval_timeout_seconds,omitzero"`
	// A JSON Schema. Holds only the calls whose arguments match it, or cannot be judged by it. It turns requires_approval on.
	ApprovalWhen json.RawMessage `json:"approval_when,omitzero"`
	// project, the default: only an admin or an operator key decides. subject: the end-user's token may too. Values: project, subject.
	Approver string `json:"approver,omitzero"`
	// Each call has a result_url. If the handler answers 202, the job waits until the result is posted there.
	Async bool `json:"async"`
	// When it was created.
	CreatedAt time.Time `json:"created_at"`
	// Tells the model when to call the tool.
	Description string `json:"description,omitzero"`
	// Set while the handler keeps answering 5xx or not at all.
	FailingSince *time.Time `json:"failing_since"`
	// Its id, which never changes.
	ID string `json:"id"`
	// Calling it twice does no harm, so a call may be retried and the model may repeat it. Set it on tools that are polled.
	Idempotent bool `json:"idempotent"`
	// Count calls, or add up an argument, across jobs and workers.
	Limits []Limit `json:"limits,omitzero"`
	// How many requests the handler gets at once, from all workers together. Further calls wait. Default: no limit.
	MaxConcurrency int `json:"max_concurrency,omitzero"`
	// Its name.
	Name string `json:"name"`
	// hold, the default, waits for the project's approval. refuse tells the model that the call was not sent. Values: hold, refuse.
	OnBreach string `json:"on_breach,omitzero"`
	// JSON Schema of the arguments, which are an object. Default: no arguments.
	Parameters json.RawMessage `json:"parameters,omitzero"`
	// Fills arguments that the model never sees. Maps an argument to subject, tenant_id, context.NAME, trigger:POINTER or {"value": …}.
	Pin json.RawMessage `json:"pin,omitzero"`
	// Holds calls until they are approved.
	RequiresApproval bool `json:"requires_approval"`
	// For an async tool: how long after a call is sent its outcome counts as unknown. Default: 24 hours.
	ResultTimeoutSeconds int `json:"result_timeout_seconds,omitzero"`
	// Maps an argument to the places where its value may have come from: request, context.NAME, trigger:POINTER or TOOL:POINTER.
	Sources map[string][]string `json:"sources,omitzero"`
	// Default 30.
	TimeoutSeconds int `json:"timeout_seconds,omitzero"`
	// An HTTPS address. In development, HTTP on localhost is allowed too.
	URL string `json:"url"`
}

// WebhookToolPatch is the API's object of that name. Each field that is sent replaces the old value whole. null resets it.
type WebhookToolPatch struct {
	// Lets a job make the same call again once another side effect has succeeded, as in lock, unlock, lock.
	AllowRepeats *bool `json:"allow_repeats,omitzero"`
	// An approval counts as denied after this. Default: 24 hours.
	ApprovalTimeoutSeconds *int `json:"approval_timeout_seconds,omitzero"`
	// A JSON Schema. Holds only the calls whose arguments match it, or cannot be judged by it. It turns requires_approval on.
	ApprovalWhen json.RawMessage `json:"approval_when,omitzero"`
	// project, the default: only an admin or an operator key decides. subject: the end-user's token may too. Values: project, subject.
	Approver *string `json:"approver,omitzero"`
	// Each call has a result_url. If the handler answers 202, the job waits until the result is posted there.
	Async *bool `json:"async,omitzero"`
	// Tells the model when to call the tool.
	Description *string `json:"description,omitzero"`
	// Calling it twice does no harm, so a call may be retried and the model may repeat it. Set it on tools that are polled.
	Idempotent *bool `json:"idempotent,omitzero"`
	// Count calls, or add up an argument, across jobs and workers.
	Limits []Limit `json:"limits,omitzero"`
	// How many requests the handler gets at once, from all workers together. Further calls wait. Default: no limit.
	MaxConcurrency *int `json:"max_concurrency,omitzero"`
	// Its name.
	Name *string `json:"name,omitzero"`
	// hold, the default, waits for the project's approval. refuse tells the model that the call was not sent. Values: hold, refuse.
	OnBreach *string `json:"on_breach,omitzero"`
	// JSON Schema of the arguments, which are an object. Default: no arguments.
	Parameters json.RawMessage `json:"parameters,omitzero"`
	// Fills arguments that the model never sees. Maps an argument to subject, tenant_id, context.NAME, trigger:POINTER or {"value": …}.
	Pin json.RawMessage `json:"pin,omitzero"`
	// Holds calls until they are approved.
	RequiresApproval *bool `json:"requires_approval,omitzero"`
	// For an async tool: how long after a call is sent its outcome counts as unknown. Default: 24 hours.
	ResultTimeoutSeconds *int `json:"result_timeout_seconds,omitzero"`
	// Maps an argument to the places where its value may have come from: request, context.NAME, trigger:POINTER or TOOL:POINTER.
	Sources map[string][]string `json:"sources,omitzero"`
	// Default 30.
	TimeoutSeconds *int `json:"timeout_seconds,omitzero"`
	// An HTTPS address. In development, HTTP on localhost is allowed too.
	URL *string `json:"url,omitzero"`
}

// WebhookToolSpec is the API's object of that name.
type WebhookToolSpec struct {
	// Lets a job make the same call again once another side effect has succeeded, as in lock, unlock, lock.
	AllowRepeats bool `json:"allow_repeats"`
	// An approval counts as denied after this. Default: 24 hours.
	ApprovalTimeoutSeconds int `json:"approval_timeout_seconds,omitzero"`
	// A JSON Schema. Holds only the calls whose arguments match it, or cannot be judged by it. It turns requires_approval on.
	ApprovalWhen json.RawMessage `json:"approval_when,omitzero"`
	// project, the default: only an admin or an operator key decides. subject: the end-user's token may too. Values: project, subject.
	Approver string `json:"approver,omitzero"`
	// Each call has a result_url. If the handler answers 202, the job waits until the result is posted there.
	Async bool `json:"async"`
	// Tells the model when to call the tool.
	Description string `json:"description,omitzero"`
	// Calling it twice does no harm, so a call may be retried and the model may repeat it. Set it on tools that are polled.
	Idempotent bool `json:"idempotent"`
	// Count calls, or add up an argument, across jobs and workers.
	Limits []Limit `json:"limits,omitzero"`
	// How many requests the handler gets at once, from all workers together. Further calls wait. Default: no limit.
	MaxConcurrency int `json:"max_concurrency,omitzero"`
	// Its name.
	Name string `json:"name"`
	// hold, the default, waits for the project's approval. refuse tells the model that the call was not sent. Values: hold, refuse.
	OnBreach string `json:"on_breach,omitzero"`
	// JSON Schema of the arguments, which are an object. Default: no arguments.
	Parameters json.RawMessage `json:"parameters,omitzero"`
	// Fills arguments that the model never sees. Maps an argument to subject, tenant_id, context.NAME, trigger:POINTER or {"value": …}.
	Pin json.RawMessage `json:"pin,omitzero"`
	// Holds calls until they are approved.
	RequiresApproval bool `json:"requires_approval"`
	// For an async tool: how long after a call is sent its outcome counts as unknown. Default: 24 hours.
	ResultTimeoutSeconds int `json:"result_timeout_seconds,omitzero"`
	// Maps an argument to the places where its value may have come from: request, context.NAME, trigger:POINTER or TOOL:POINTER.
	Sources map[string][]string `json:"sources,omitzero"`
	// Default 30.
	TimeoutSeconds int `json:"timeout_seconds,omitzero"`
	// An HTTPS address. In development, HTTP on localhost is allowed too.
	URL string `json:"url"`
}

// Workflow is the API's object of that name.
type Workflow struct {
	// The pending activity's attempt.
	Attempt *int `json:"attempt"`
	// The size of the workflow's history.
	HistoryBytes int `json:"history_bytes"`
	// How many events the workflow's history has.
	HistoryEvents int `json:"history_events"`
	// The ordinary activity that is running, if there is one.
	PendingActivity *string `json:"pending_activity"`
	// absent: not started yet, or past Temporal's retention. unknown: no worker answered. Values: absent, running, waiting, delivering, done, unknown.
	Phase string `json:"phase"`
	// The id of the workflow's current run.
	RunID string `json:"run_id,omitzero"`
	// Temporal's own, such as running or completed.
	Status string `json:"status,omitzero"`
	// The workflow's page in Temporal UI, if its address is set.
	TemporalUIURL *string `json:"temporal_ui_url"`
	// What the job waits for. Values: turn, approval, client_tool, subagents, worker, tool_result, tool_retry, tool_concurrency.
	WaitingFor string `json:"waiting_for,omitzero"`
	// The workflow's id in Temporal.
	WorkflowID string `json:"workflow_id"`
}

// The values of Entry.Type.
const (
	EventJobAccepted         = "job.accepted"
	EventMessage             = "message"
	EventToolCalled          = "tool.called"
	EventToolReturned        = "tool.returned"
	EventToolQueued          = "tool.queued"
	EventToolRetrying        = "tool.retrying"
	EventToolResent          = "tool.resent"
	EventToolPending         = "tool.pending"
	EventClientToolRequested = "client_tool.requested"
	EventApprovalRequested   = "approval.requested"
	EventApprovalDecided     = "approval.decided"
	EventRepairRequested     = "repair.requested"
	EventContextCompacted    = "context.compacted"
	EventModelRetrying       = "model.retrying"
	EventModelFailed         = "model.failed"
)

// The values of Grant.Capabilities.
const (
	CanWebhookTools = "webhook_tools"
	CanClientTools  = "client_tools"
	CanMCPTools     = "mcp_tools"
	CanSubagents    = "subagents"
	CanFollowUps    = "follow_ups"
	CanApprovals    = "approvals"
)

// The values of Job.Status.
const (
	StatusScheduled = "scheduled"
	StatusQueued    = "queued"
	StatusRunning   = "running"
	StatusWaiting   = "waiting"
	StatusCompleted = "completed"
	StatusFailed    = "failed"
	StatusCancelled = "cancelled"
)
