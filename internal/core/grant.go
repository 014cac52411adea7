package core

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"
)

// Capability opens one kind of tool to a run.
type Capability string

// The capabilities that a grant can hold.
const (
	CanWebhookTools Capability = "webhook_tools"
	CanClientTools  Capability = "client_tools"
	CanMCPTools     Capability = "mcp_tools"
	CanSubagents    Capability = "subagents"
	CanApprovals    Capability = "approvals"
)

// maxSubject keeps a subject within what an index can hold, also one that comes in a path and not in a Grant's schema.
const maxSubject = 256

// Grant is who a run acts for and the most that it may reach.
type Grant struct {
	Subject      string       `json:"subject" minLength:"1" maxLength:"256" doc:"The end-user, by your own id."`
	Scope        string       `json:"scope,omitempty" maxLength:"2048" doc:"Passed to your handlers as it is."`
	Roles        []string     `json:"roles,omitempty" maxItems:"128" doc:"Passed to your handlers as they are."`
	TenantID     string       `json:"tenant_id,omitempty" maxLength:"256"`
	Capabilities []Capability `json:"capabilities,omitempty" maxItems:"16" enum:"webhook_tools,client_tools,mcp_tools,subagents,approvals" doc:"Default: none."`
	AllowedTools []string     `json:"allowed_tools,omitzero" maxItems:"512" doc:"Absent: all that the capabilities reach. Empty: none."`
}

// KeyGrant is what a job submitted with the project key runs under: every capability, and no end-user.
func KeyGrant() Grant {
	return Grant{Capabilities: []Capability{CanWebhookTools, CanClientTools, CanMCPTools, CanSubagents, CanApprovals}}
}

// Can reports whether the grant holds the capability.
func (g Grant) Can(c Capability) bool { return slices.Contains(g.Capabilities, c) }

// Check refuses a grant whose ids cannot be stored. The prefix locates the grant in its request.
func (g Grant) Check(prefix string) error {
	if strings.TrimSpace(g.Subject) == "" {
		return Invalidf(prefix+"subject", "is required: give the end-user's id")
	}
	if utf8.RuneCountInString(g.Subject) > maxSubject {
		return Invalidf(prefix+"subject", "has more than %d characters: give the end-user's id", maxSubject)
	}
	if err := CheckLabel(prefix+"subject", g.Subject); err != nil {
		return err
	}
	return CheckLabel(prefix+"tenant_id", g.TenantID)
}

// CheckLabel refuses an id or a name that is not one line of text. Labels are stored unsealed.
func CheckLabel(field, value string) error {
	if !utf8.ValidString(value) || strings.ContainsFunc(value, unicode.IsControl) {
		return Invalidf(field, "must be UTF-8 text without control characters")
	}
	return nil
}

// Caller is whoever sent a request: a project key, or a token with its grant.
type Caller struct {
	ProjectID uuid.UUID
	KeyID     uuid.UUID
	Token     *Grant
}

// Grant is what the caller's jobs run under.
func (c Caller) Grant() Grant {
	if c.Token == nil {
		return KeyGrant()
	}
	return *c.Token
}
