package core

import (
	"cmp"
	"time"

	"github.com/google/uuid"
)

// DefaultApprovalWindow is how long a held call waits for a decision, unless its tool says otherwise.
const DefaultApprovalWindow = 24 * time.Hour

// RestoredReason says why a job of a restored database holds a call.
const RestoredReason = "The database was restored to an earlier time, so this job may have made this call already. " +
	"Check your own records, then decide with a project key."

// Approver says who may decide a held call. An admin or an operator key always may.
type Approver string

// The approvers. A tool or a step that names none has ProjectApproves.
const (
	ProjectApproves Approver = "project"
	SubjectApproves Approver = "subject"
)

// ApprovalRule says which of a tool's calls are held, and for whom.
type ApprovalRule struct {
	RequiresApproval       bool     `json:"requires_approval" required:"false" doc:"Holds calls until they are approved."`
	ApprovalWhen           Object   `json:"approval_when,omitempty" doc:"A JSON Schema. Holds only the calls whose arguments match it, or cannot be judged by it. It turns requires_approval on."`
	Approver               Approver `json:"approver,omitempty" enum:"project,subject" doc:"project, the default: only an admin or an operator key decides. subject: the end-user's token may too."`
	ApprovalTimeoutSeconds int      `json:"approval_timeout_seconds,omitempty" minimum:"1" maximum:"86400" doc:"An approval counts as denied after this. Default: 24 hours."`
}

// Apply returns a catalog's tool with the rule in force.
func (r ApprovalRule) Apply(t Tool) Tool {
	t.HoldWindow, t.Approver = time.Duration(r.ApprovalTimeoutSeconds)*time.Second, r.Approver
	if r.RequiresApproval {
		t.ApprovalWindow, t.ApprovalWhen = cmp.Or(t.HoldWindow, DefaultApprovalWindow), r.ApprovalWhen
	}
	return t
}

// Hold makes the step that holds one of the tool's calls for a decision.
func (t Tool) Hold(call Call, approver Approver, reason string) Step {
	return Step{
		Kind: ApprovalAsked, CallID: call.ID, Tool: call.Name, ToolKind: t.Kind, ToolID: t.ID, Arguments: Object(call.Arguments), Repeatable: t.Repeatable,
		Approver: approver, Reason: reason, ExpiresAt: Now().Add(cmp.Or(t.ApprovalWindow, t.HoldWindow, DefaultApprovalWindow)),
	}
}

// Held reports whether a request for approval was made for this tool, and not for an earlier one of its name.
// Releases up to 0.2.0 stored no ToolID, so their requests are judged by whether the tool had its name at the time.
func (t Tool) Held(asked Step) bool {
	if asked.ToolID == uuid.Nil {
		return t.Kind == asked.ToolKind && !t.NamedAt.After(asked.At)
	}
	return t.Kind == asked.ToolKind && t.ID == asked.ToolID
}

// MCPApprovalRule covers all of a server's tools but the exceptions, so a tool that the server adds later is held too.
type MCPApprovalRule struct {
	ApprovalRule
	ApprovalExcept []string `json:"approval_except,omitempty" maxItems:"512" doc:"Tools that need no approval, by the server's own names."`
}

// Approval is a call that waits for a decision.
type Approval struct {
	JobID       uuid.UUID `json:"job_id" format:"uuid"`
	CallID      string    `json:"call_id"`
	Agent       string    `json:"agent"`
	Subject     string    `json:"subject"`
	TenantID    *string   `json:"tenant_id"`
	Tool        string    `json:"tool"`
	Arguments   Object    `json:"arguments"`
	Approver    Approver  `json:"approver" enum:"project,subject" doc:"Whether only a project key may decide, or the subject too."`
	RequestedAt time.Time `json:"requested_at" doc:"When the call was held."`
	ExpiresAt   time.Time `json:"expires_at"`
	Reason      string    `json:"reason,omitempty" doc:"Why the call is held, unless its tool holds every call: approval_when, a guard, an earlier denial, its handler, or a restore of the database."`
}

// CallApproval tells a tool's handler who approved its call.
type CallApproval struct {
	DecidedBy string    `json:"decided_by"`
	DecidedAt time.Time `json:"decided_at" doc:"When the call was approved."`
}

// Restored reports whether the job may have done more than its steps show, because the database was restored.
func (j Job) Restored() bool { return j.RestoredSeq != nil }

// Approval describes one of the job's ApprovalAsked steps.
func (j Job) Approval(step Step) Approval {
	a := Approval{
		JobID: j.ID, CallID: step.CallID, Agent: j.Agent, TenantID: j.TenantID, Tool: step.Tool, Arguments: step.Arguments,
		Approver: cmp.Or(step.Approver, ProjectApproves), RequestedAt: step.At, ExpiresAt: step.ExpiresAt, Reason: step.Reason,
	}
	if j.Subject != nil {
		a.Subject = *j.Subject
	}
	if j.Restored() {
		a.Approver, a.Reason = ProjectApproves, RestoredReason
	}
	return a
}
