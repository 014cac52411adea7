package core

import (
	"time"

	"github.com/google/uuid"
)

// MaxDepth is how deep subagents may nest.
const MaxDepth = 2

// Source says what started a job.
type Source string

// The ways that a job starts.
const (
	FromAPI      Source = "api"
	FromSchedule Source = "schedule"
	FromTrigger  Source = "trigger"
	FromParent   Source = "subagent"
	FromRerun    Source = "rerun"
	FromFollowUp Source = "follow_up"
)

// Job is a job's current state. Callers are shown a view.Job.
type Job struct {
	ID          uuid.UUID
	Status      Status
	Agent       string
	AgentType   string
	Result      Object
	Error       *string
	ErrorCode   *FailureCode
	LatencyMS   *float64
	SessionID   uuid.UUID
	ParentJobID *uuid.UUID
	Subject     *string
	TenantID    *string
	Source      Source
	SourceID    *uuid.UUID
	Visibility  Visibility
	CreatedAt   time.Time
	// RunAt is set on a job that was accepted for later.
	RunAt      *time.Time
	FinishedAt *time.Time
	// Model is the model that last answered.
	Model    *string
	Retrying *Retrying
	// Waiting is set while the status is Waiting.
	Waiting    *JobWait
	ToolErrors int
	// UnknownCalls counts the calls that somebody has yet to resolve.
	UnknownCalls int
	ModelCalls   int
	Usage        Usage
	// Cost is nil unless the job has made model calls, and each of them had a price.
	Cost     *Money
	Metadata Object
	Callback *CallbackState
	// RetryOf is the failed job that this one carries on, and RetriedBy the job that carries this one on.
	RetryOf, RetriedBy *uuid.UUID

	PendingApprovals []Approval
	UnavailableTools []UnavailableTool

	// AgentVersion is nil unless the job runs on a stored version of one of the project's agents.
	AgentVersion *int

	ProjectID uuid.UUID
	// GrantorID is the schedule or trigger whose run_as the job runs under, if there is one.
	GrantorID *uuid.UUID
	// LastSeq is the number of the job's newest step.
	LastSeq int
	// RestoredSeq is set on a job that may have done more than its steps show, because the database was restored.
	// It is the number of the last step that the backup had.
	RestoredSeq *int
}

// DueAt is when the job was free to start, which is what its latency counts from.
func (j Job) DueAt() time.Time {
	if j.RunAt != nil {
		return *j.RunAt
	}
	return j.CreatedAt
}

// JobRef names a job without any of its content. It is all that Temporal is told.
type JobRef struct {
	ID      uuid.UUID `json:"job_id"`
	Project uuid.UUID `json:"project_id"`
	Agent   string    `json:"agent"`
}

// Ref names the job.
func (j Job) Ref() JobRef { return JobRef{ID: j.ID, Project: j.ProjectID, Agent: j.Agent} }

// Plan is what a job runs under. It is fixed when the job is accepted, except that a scheduled job takes its Agent when it is due.
// A run uses only as much of Grant as the job's Grantor still allows.
type Plan struct {
	Agent         Agent        `json:"agent"`
	Grant         Grant        `json:"grant"`
	ClientTools   []ClientTool `json:"client_tools,omitempty"`
	RequiredTools []string     `json:"required_tools,omitempty"`
	Parent        *Lineage     `json:"parent,omitempty"`
	Rerun         *Rerun       `json:"rerun,omitempty"`
	// FirstTry is set on a retry and its subagents. It is the job that failed first.
	FirstTry uuid.UUID `json:"first_try,omitzero"`
	// Signed says that a signed event started the job, or the job that it is a subagent or a follow-up of.
	Signed bool `json:"signed,omitempty"`
	// RulesVersion is that of the trigger when its event gave the grant.
	RulesVersion int `json:"rules_version,omitempty"`
	// Event is that event's body, once a run has read it for the guards.
	Event Object `json:"-"`
	// Trace is the W3C traceparent of the request that made the job.
	Trace string `json:"trace,omitempty"`
}

// Lineage is what a subagent inherits besides the grant.
type Lineage struct {
	ParentID    uuid.UUID `json:"parent_id"`
	RootID      uuid.UUID `json:"root_id"`
	Depth       int       `json:"depth"`
	RootSession uuid.UUID `json:"root_session,omitzero"`
	RootSource  Source    `json:"root_source,omitempty"`
	// Reach names the parent's tools. The child gets no webhook or MCP tool outside it.
	Reach []string `json:"reach"`
	// MaxSteps, MaxTokens and MaxCost are the root's budgets, which the whole tree shares.
	MaxSteps  int     `json:"max_steps"`
	MaxTokens int64   `json:"max_tokens"`
	MaxCost   float64 `json:"max_cost,omitempty"`
}

// Depth is 0 for a job that has no parent.
func (p Plan) Depth() int {
	if p.Parent == nil {
		return 0
	}
	return p.Parent.Depth
}

// OnBusy says what a new turn does when its session has one that has not ended.
type OnBusy string

// The choices for a busy session.
const (
	Enqueue   OnBusy = "enqueue"
	Reject    OnBusy = "reject"
	Interrupt OnBusy = "interrupt"
)

// NewJob is a job about to be stored, whatever started it.
type NewJob struct {
	ID         uuid.UUID
	ProjectID  uuid.UUID
	Source     Source
	SourceID   *uuid.UUID
	Visibility Visibility
	// Subject and TenantID name the end-user with whom a job is shared, if its grant has no subject.
	Subject, TenantID *string
	Plan              Plan
	Request           Request
	Metadata          Object
	Callback          *Callback
	// SessionID continues a conversation. Zero starts one.
	SessionID uuid.UUID
	OnBusy    OnBusy
	// RunAt, unless it is zero, keeps the job scheduled until then. It then queues in its session, whatever OnBusy says.
	RunAt time.Time
	// Streamed says that a client is connected from the start.
	Streamed bool
	// OpenLimits is set on a job that a token submits, and on a follow-up. With RunAt, it limits the scheduled jobs.
	OpenLimits OpenLimits
	// TokenMinted is when the token that asks for the job was made. The job is refused if its subject has been erased since.
	TokenMinted *time.Time
	// NeedsSource refuses the job if its schedule or trigger has been deleted, as it is when its subject is erased.
	NeedsSource bool
	// ScheduledBy is the job that schedules this follow-up.
	ScheduledBy uuid.UUID
	// Receipts make a repeated request return the first one's job.
	Receipts []Receipt
	// FailAtOnce, if set, ends the job as it is stored: an unattended run that cannot start is still on record.
	FailAtOnce *Failure
	// Event, if set, makes a project event that is stored with the job.
	Event func(Job) NewEvent
	// Inbound, if set, is the entry in a trigger's recent requests that is stored with the job.
	Inbound *InboundRequest
	// MayBeRepeat says that a restore may have erased an earlier job that did the same work.
	MayBeRepeat bool
	// RetryBy is set if the job carries on the one in Request.Retry. It is who asked for that.
	RetryBy *Caller
	// RunBy is set when a caller starts a schedule's or a trigger's run, or a rerun, by hand, which goes into the audit log.
	RunBy *Caller
}

// Receipt identifies a request that may come again.
type Receipt struct {
	Key []byte
	// Fingerprint must match when the key comes again.
	Fingerprint []byte
	// Lifetime is how long the key counts. Zero: as long as its job is kept.
	Lifetime time.Duration
}

// Session is a conversation.
type Session struct {
	ID        uuid.UUID `json:"session_id" format:"uuid"`
	Subject   *string   `json:"subject"`
	TenantID  *string   `json:"tenant_id"`
	Turns     int       `json:"turns" doc:"How many jobs the session has had."`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}
