package core

import (
	"errors"
	"math/bits"
	"time"

	"github.com/google/uuid"
)

// StepKind says what a step records.
type StepKind string

// The kinds of step. ToolCalled is stored before the call is sent.
const (
	Accepted        StepKind = "job.accepted"
	Replied         StepKind = "message"
	ToolCalled      StepKind = "tool.called"
	ToolReturned    StepKind = "tool.returned"
	ClientAsked     StepKind = "client_tool.requested"
	ApprovalAsked   StepKind = "approval.requested"
	ApprovalDecided StepKind = "approval.decided"
	RepairAsked     StepKind = "repair.requested"
	ModelRetrying   StepKind = "model.retrying"
	ModelFailed     StepKind = "model.failed"
	Compacted       StepKind = "context.compacted"
)

// The kinds of step that record a call's waits.
const (
	// ToolQueued says that the call waits for a permit under its tool's max_concurrency.
	ToolQueued StepKind = "tool.queued"
	// ToolRetrying says that the call's latest attempt did not run. It holds the answer that the call gets if it is given up.
	ToolRetrying StepKind = "tool.retrying"
	// ToolResent is stored before the attempt that follows a ToolRetrying step, as ToolCalled is before the first.
	ToolResent StepKind = "tool.resent"
	// ToolPending says that an async tool's result is awaited.
	ToolPending StepKind = "tool.pending"
)

// Repeats reports whether one call can have several steps of this kind.
func (k StepKind) Repeats() bool { return k == ToolQueued || k == ToolRetrying || k == ToolResent }

// Step is one entry of a job's append-only log, which is its checkpoint, its transcript and its events.
type Step struct {
	JobID uuid.UUID `json:"-"`
	Turn  int       `json:"-"`
	Seq   int       `json:"-"`
	Kind  StepKind  `json:"-"`
	At    time.Time `json:"-"`

	// OriginalAt is set on a rerun's request and recorded results. It is their time in the original job, which the model is told.
	OriginalAt time.Time `json:"original_at,omitzero"`

	Request *Request `json:"request,omitempty"`
	Message *Message `json:"message,omitempty"`
	Usage   *Usage   `json:"usage,omitempty"`
	// CacheWriteTokens are those of Usage's input that the provider wrote to its prompt cache. They are priced, and not stored.
	CacheWriteTokens int64 `json:"-"`
	// Model is the model that answered or failed.
	Model    string    `json:"model,omitempty"`
	Retrying *Retrying `json:"retrying,omitempty"`
	// Fault says why a repair is asked for. Release 0.1.0 stored none, and only asked for CodeInvalidOutput.
	Fault FailureCode `json:"fault,omitempty"`

	CallID    string   `json:"call_id,omitempty"`
	Tool      string   `json:"tool,omitempty"`
	ToolKind  ToolKind `json:"tool_kind,omitempty"`
	Arguments Object   `json:"arguments,omitempty"`
	// RawArguments is what the model wrote in place of Arguments, if that is not a JSON object.
	RawArguments string `json:"raw_arguments,omitempty"`
	// Outcome is set on a ToolReturned step.
	Outcome CallOutcome `json:"outcome,omitempty"`
	// Uncertain says that a call which failed may have taken effect all the same, as after a 5xx.
	Uncertain bool `json:"uncertain,omitempty"`
	// ToolID is set on the steps that make a call wait, so that it cannot pass to another tool of the same name.
	ToolID uuid.UUID `json:"tool_id,omitzero"`
	// Charges are what a ToolCalled step adds to the totals of limits. Checks must pass for a step to be stored.
	Charges []Charge `json:"charges,omitempty"`
	Checks  []Check  `json:"-"`
	// Of is the call of a ToolReturned or ApprovalDecided step, as it stood before that step.
	Of *CallState `json:"-"`
	// Keep is as in Call. Kept is then what lies at those paths of a JSON reply that was cut.
	Keep [][]string `json:"keep,omitempty"`
	Kept string     `json:"kept,omitempty"`
	// Undelivered says that the call's tool never took it: it could not be reached, was too busy, or the call was invalid.
	Undelivered bool       `json:"undelivered,omitempty"`
	Retry       *CallRetry `json:"retry,omitempty"`
	// ResultSecret is the secret part of an async call's result_url. It is never shown.
	ResultSecret string `json:"result_secret,omitempty"`
	// Repeatable says that the tool was idempotent when the call was first sent.
	Repeatable bool      `json:"repeatable,omitempty"`
	ChildID    uuid.UUID `json:"child_id,omitzero"`
	ExpiresAt  time.Time `json:"expires_at,omitzero"`
	Approved   bool      `json:"approved,omitempty"`
	// Approver and Reason say for whom and why an ApprovalAsked step holds its call. On a decision, Approver says that the subject made it.
	// On a result, Reason says why its outcome is unknown, or why a guard stopped it.
	Approver Approver `json:"approver,omitempty"`
	Reason   string   `json:"reason,omitempty"`
	// DecidedBy names who made an ApprovalDecided step. It is empty if the request expired, or if release 0.1.0 stored it.
	DecidedBy string `json:"decided_by,omitempty"`
	// Files are those that a tool answered with.
	Files []File `json:"files,omitempty"`
	// Found names the tools that a search of the catalog found.
	Found []string `json:"found,omitempty"`
	// Text is a tool's result, an approver's note, a request for repair, a model's error or a summary in progress.
	Text       string  `json:"text,omitempty"`
	IsError    bool    `json:"is_error,omitempty"`
	DurationMS float64 `json:"duration_ms,omitempty"`
	// Context replaces everything before a Compacted step in what the model is sent.
	Context []Message `json:"context,omitempty"`
	// Progress is set in place of Context on a Compacted step whose summary is not finished.
	Progress *SummaryProgress `json:"progress,omitempty"`

	// AnswerLost says that the run which sent the call stopped before it could log that attempt.
	AnswerLost bool `json:"-"`
	// Deliveries are the HTTP attempts that led to the step. They are logged with it.
	Deliveries []Attempt `json:"-"`
}

// Retrying describes a model call that has failed and is being made again.
type Retrying struct {
	Reason   string    `json:"reason" doc:"Why the latest attempt failed."`
	Attempts int       `json:"attempts" doc:"How many attempts have failed."`
	Since    time.Time `json:"since" doc:"When the first one failed."`
}

// RecordsAttempt reports whether a model call's nth failed attempt gets a step and a log line.
// Only attempts 1, 2, 4, 8 and so on do, so that a long outage leaves few.
func RecordsAttempt(n int) bool { return bits.OnesCount(uint(n)) == 1 }

// SummaryProgress says how much of a conversation's text a summary covers, so that a later run can carry on from there.
type SummaryProgress struct {
	Bytes    int    `json:"bytes"`
	Checksum uint32 `json:"checksum"`
	// Room is the size of piece that fits the model.
	Room int `json:"room"`
}

// Why a step was not stored.
var (
	// ErrFenced means that the job has ended or a later attempt has taken it.
	ErrFenced = errors.New("the job has moved on without this attempt")
	// ErrStale means that the project's tools changed after the calls were checked.
	ErrStale = errors.New("the catalog has changed")
	// ErrAnswered means that a person or a client answered the call first.
	ErrAnswered = errors.New("the call has been answered")
)

// IsModelCall reports whether the step counts toward max_steps. A built-in agent's own answer has no usage, and does not.
func (s Step) IsModelCall() bool { return s.Kind == Replied && s.Usage != nil }

// StartsSubagent reports whether a new job is stored with the step.
func (s Step) StartsSubagent() bool { return s.Kind == ToolCalled && s.ToolKind == KindSubagent }

// ReplacesContext reports a compaction that is finished.
func (s Step) ReplacesContext() bool { return s.Kind == Compacted && len(s.Context) > 0 }

// IsToolError reports whether the step counts toward its job's tool_errors.
func (s Step) IsToolError() bool { return s.Kind == ToolReturned && s.IsError }

// EndsAttempt reports whether the step says what came of sending a call.
func (s Step) EndsAttempt() bool {
	return s.Kind == ToolReturned || s.Kind == ToolRetrying || s.Kind == ToolPending || s.Kind == ApprovalAsked && s.Retry != nil
}
