package core

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/google/uuid"
)

// Defaults for an agent's budgets.
const (
	DefaultMaxSteps = 25
	DefaultTimeout  = 30 * time.Minute
)

// AgentSpec is what a project says about an agent.
type AgentSpec struct {
	Instructions    string   `json:"instructions" minLength:"1" maxLength:"200000" doc:"The system prompt."`
	Description     string   `json:"description,omitempty" maxLength:"4000" doc:"Shown to a parent agent that may delegate to this one."`
	Model           string   `json:"model,omitempty" maxLength:"300" doc:"PROVIDER/NAME, such as openai/NAME or anthropic/NAME. Default: NIGHTSHIFT_MODEL."`
	FallbackModels  []string `json:"fallback_models,omitempty" maxItems:"8" doc:"Asked in order while the model has an outage or its credit is spent."`
	Temperature     *float64 `json:"temperature,omitempty" minimum:"0" maximum:"2" doc:"Default: the provider's. Left out for a model that takes none."`
	ReasoningEffort string   `json:"reasoning_effort,omitempty" enum:"none,minimal,low,medium,high,xhigh,max" doc:"Default: the provider's. Left out for a model that takes none."`
	Tools           []string `json:"tools,omitzero" maxItems:"512" doc:"Narrows the catalog to these names. Absent: all that the grant reaches."`
	ClientTools     []string `json:"client_tools,omitempty" maxItems:"128" doc:"The client tools that it may call beside those in tools. A submit defines them, so these names are not checked."`
	InputSchema     Object   `json:"input_schema,omitempty" doc:"JSON Schema of the agent's own top-level submit fields."`
	OutputSchema    Object   `json:"output_schema,omitempty" doc:"JSON Schema of the result, which is an object."`
	Subagents       []string `json:"subagents,omitempty" maxItems:"32" doc:"Agents that this one may call as tools."`
	MaxSteps        int      `json:"max_steps,omitempty" minimum:"1" maximum:"10000" doc:"Model calls, subagents' included. Default 25."`
	MaxTokens       int64    `json:"max_tokens,omitempty" minimum:"1" maximum:"1000000000000" doc:"Input and output tokens of the whole job. Default: no limit."`
	MaxCost         float64  `json:"max_cost,omitempty" exclusiveMinimum:"0" maximum:"1000000000000" doc:"Cost of the whole job, in the currency of NIGHTSHIFT_MODEL_PRICES, which must price the agent's models. Default: no limit."`
	TimeoutSeconds  int      `json:"timeout_seconds,omitempty" minimum:"1" maximum:"86400" doc:"Running time; waiting does not count. Default 1800."`
	MaxOutputTokens int64    `json:"max_output_tokens,omitempty" minimum:"1" maximum:"1000000" doc:"Longest single reply. Default: the provider's, or 32000 on Anthropic."`
	ContextTokens   int      `json:"context_tokens,omitempty" minimum:"512" maximum:"100000000" doc:"Compact past this size. Only for servers that drop old messages instead of reporting an overflow."`
}

// StepLimit is the number of model calls that a job may make.
func (a AgentSpec) StepLimit() int { return cmp.Or(a.MaxSteps, DefaultMaxSteps) }

// Timeout is the running time that a job may use.
func (a AgentSpec) Timeout() time.Duration {
	return cmp.Or(time.Duration(a.TimeoutSeconds)*time.Second, DefaultTimeout)
}

// TimedOut is the failure of a job that has used up its running time.
func (a AgentSpec) TimedOut() *Failure {
	return Failf(CodeTimeout, "the job ran for %s without finishing: raise timeout_seconds", a.Timeout())
}

// Agent is a named definition.
type Agent struct {
	Name string `json:"name"`
	AgentSpec
	Builtin bool      `json:"builtin"`
	ID      uuid.UUID `json:"id,omitzero"`
	// Version counts the agent's definitions from 1. It is 0 for a built-in agent.
	Version int `json:"version,omitempty"`
}

// AgentType is an agent's name as jobs and callbacks spell it.
func AgentType(name string) string { return strings.ReplaceAll(name, "-", "_") }

// Request is what a job was asked.
type Request struct {
	Query string `json:"query"`
	// Inputs holds the agent's own fields, already checked against its input schema.
	Inputs Object `json:"inputs,omitempty"`
	// Attachments are the files that came with the query.
	Attachments []File `json:"attachments,omitempty"`
	// Untrusted is a trigger's body. It is data, whatever it says.
	Untrusted string `json:"untrusted,omitempty"`
	// SignedBytes is the length of the JSON at the end of Untrusted that the sender's signature covered, or 0.
	SignedBytes int `json:"signed_bytes,omitempty"`
	// FollowUp says that Query is a task that the agent set itself.
	FollowUp bool `json:"follow_up,omitempty"`
	// Timezone is the IANA zone in which the model is told the time. Empty means UTC.
	Timezone string `json:"timezone,omitempty"`
	// Retry is set if the request is that of a failed job, which this job carries on.
	Retry *Retry `json:"retry,omitempty"`
	// Past is what the failed jobs before a retry, and their subagents, have done. The retry's subagents have it too.
	Past []PastReply `json:"past,omitempty"`
}

// Event returns the body of the signed event that made the request. It is empty if there is none.
func (r Request) Event() Object { return Object(r.Untrusted[len(r.Untrusted)-r.SignedBytes:]) }

// Builtin is an agent written in Go, with tools of its own and an answer that needs no model.
type Builtin interface {
	// Agent is the definition. Its output schema describes the model's draft, not the result.
	Agent() Agent
	// For returns the agent as it works for one project. Tools, Answer and Review are called on what it returns.
	For(project uuid.UUID) Builtin
	Tools() []LocalTool
	// Ready returns an Error that refuses a submit if the agent cannot answer yet.
	Ready(ctx context.Context) error
	// Answer is the job's result when no model is set.
	Answer(ctx context.Context, req Request) (Object, error)
	// Review turns the model's draft into the job's result, dropping what it cannot confirm.
	Review(ctx context.Context, req Request, draft Object) (Object, error)
}

// LocalTool is a built-in tool. It has no side effect, so a crash may run it again.
type LocalTool struct {
	ToolSpec
	// Run gets arguments that match the schema. An Error is told to the model; any other error retries the step.
	Run func(ctx context.Context, arguments Object) (string, error)
}
