package core

import (
	"cmp"
	"time"

	"github.com/google/uuid"
)

// MaxToolResult is the length of the longest tool result, in characters.
const MaxToolResult = 20_000

// ToolKind says where a tool runs.
type ToolKind string

// The kinds of tool.
const (
	KindBuiltin  ToolKind = "builtin"
	KindWebhook  ToolKind = "webhook"
	KindSubagent ToolKind = "subagent"
	KindMCP      ToolKind = "mcp"
	KindFollowUp ToolKind = "follow_up"
	KindClient   ToolKind = "client"
	// KindRecorded is every tool of a rerun, whose calls are answered from the original job's transcript.
	KindRecorded ToolKind = "recorded"
)

// Remote reports whether the tool is one of the project's own: a webhook tool, or an MCP server's.
func (k ToolKind) Remote() bool { return k == KindWebhook || k == KindMCP }

// SearchTool is the name of the tool that searches a large catalog. Underscores are added if another tool has that name.
const SearchTool = "search_tools"

// ToolSpec is what a model is shown of a tool.
type ToolSpec struct {
	Name        string `json:"name" pattern:"^[A-Za-z0-9_-]{1,64}$" patternDescription:"1 to 64 letters, digits, _ or -"`
	Description string `json:"description" required:"false" maxLength:"8000" doc:"Tells the model when to call the tool."`
	Parameters  Object `json:"parameters" required:"false" doc:"JSON Schema of the arguments, which are an object. Default: no arguments."`
}

// Arguments is the schema of the tool's arguments, also for a tool that declares none.
func (t ToolSpec) Arguments() Object {
	if t.Parameters == nil {
		return Object(`{"type":"object","properties":{}}`)
	}
	return t.Parameters
}

// Tool is an entry of a run's catalog.
type Tool struct {
	ToolSpec
	Kind ToolKind
	// ID is that of the webhook tool, or of the tool's MCP server.
	ID uuid.UUID
	// NamedAt is when that was created or last renamed.
	NamedAt time.Time
	// StandsFor is the kind that a recorded tool has outside a rerun.
	StandsFor ToolKind
	// Repeatable means that the tool is idempotent: a call may be sent again, and the model may repeat it.
	Repeatable bool
	// ApprovalWindow is how long a call waits for a decision. Zero: it needs none.
	ApprovalWindow time.Duration
	// ApprovalWhen, if set, is a JSON Schema. A call needs no decision if its arguments clearly do not match it.
	ApprovalWhen Object
	Approver     Approver
	// HoldWindow is how long a call waits that a guard or its handler holds. Zero: DefaultApprovalWindow.
	HoldWindow time.Duration
	Guards     Guards
	// Pinned has the run's values for Guards.Pin. Parameters leaves those arguments out, and Accepts is the schema with them.
	Pinned  []Pinned
	Accepts Object
	// Keep has the paths that guards read in the tool's replies.
	Keep [][]string
	// ResultTimeout is how long a call waits for its result. Zero: the tool is not async.
	ResultTimeout time.Duration
	// MaxConcurrency is how many of its requests may be open at once. Zero: any number.
	MaxConcurrency int
}

// Semaphore names a webhook tool that has a max_concurrency, and gives that limit.
type Semaphore struct {
	Tool  uuid.UUID
	Limit int
}

// ClientTool is a tool that a connected client runs.
type ClientTool struct {
	ToolSpec
	Idempotent   bool `json:"idempotent,omitempty" doc:"Calling it twice does no harm, so the model may repeat a call."`
	AllowRepeats bool `json:"allow_repeats,omitempty" doc:"Lets a job make the same call again once another side effect has succeeded, as in lock, unlock, lock."`
}

// WebhookToolSpec is what a project publishes.
type WebhookToolSpec struct {
	ToolSpec
	URL                  string `json:"url" maxLength:"2048"`
	TimeoutSeconds       int    `json:"timeout_seconds" required:"false" minimum:"1" maximum:"600" doc:"Default 30."`
	Idempotent           bool   `json:"idempotent" required:"false" doc:"Calling it twice does no harm, so a call may be retried and the model may repeat it. Set it on tools that are polled."`
	Async                bool   `json:"async,omitempty" doc:"Each call has a result_url. If the handler answers 202, the job waits until the result is posted there."`
	ResultTimeoutSeconds int    `json:"result_timeout_seconds,omitempty" minimum:"1" maximum:"2592000" doc:"For an async tool: how long after a call is sent its outcome counts as unknown. Default: 24 hours."`
	MaxConcurrency       int    `json:"max_concurrency,omitempty" minimum:"1" maximum:"10000" doc:"How many requests the handler gets at once, from all workers together. Further calls wait. Default: no limit."`
	ApprovalRule
	Guards
}

// defaultResultTimeout is an async tool's result_timeout_seconds, unless it sets one.
const defaultResultTimeout = 24 * time.Hour

// ResultTimeout is how long a call may wait for its result. It is zero unless the tool is async.
func (t WebhookToolSpec) ResultTimeout() time.Duration {
	if !t.Async {
		return 0
	}
	return cmp.Or(time.Duration(t.ResultTimeoutSeconds)*time.Second, defaultResultTimeout)
}

// WebhookTool is a published tool and its health.
type WebhookTool struct {
	ID uuid.UUID `json:"id"`
	WebhookToolSpec
	FailingSince *time.Time `json:"failing_since"`
	CreatedAt    time.Time  `json:"created_at"`
	RenamedAt    time.Time  `json:"renamed_at,omitzero"`
	Secrets      Secrets    `json:"-"`
}

// MCPServer is a project's MCP server.
type MCPServer struct {
	ID          uuid.UUID       `json:"id"`
	Name        string          `json:"name"`
	URL         string          `json:"url"`
	HeaderNames []string        `json:"header_names"`
	CreatedAt   time.Time       `json:"created_at"`
	RenamedAt   time.Time       `json:"renamed_at,omitzero"`
	Approval    MCPApprovalRule `json:"approval,omitzero"`

	// Tools has the guards of its tools, by the server's own names.
	Tools   map[string]Guards `json:"tools,omitempty"`
	Headers map[string]string `json:"-"`
}
