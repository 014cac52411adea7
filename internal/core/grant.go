package core

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Capability opens one kind of tool to a run. CanApprovals is the exception: it lets a token decide held calls.
type Capability string

// The capabilities that a grant can hold.
const (
	CanWebhookTools Capability = "webhook_tools"
	CanClientTools  Capability = "client_tools"
	CanMCPTools     Capability = "mcp_tools"
	CanSubagents    Capability = "subagents"
	CanFollowUps    Capability = "follow_ups"
	CanApprovals    Capability = "approvals"
)

// maxSubject keeps a subject or a tenant within what an index can hold, also one that comes in a path or an event.
const maxSubject = 256

// maxContext is the size of the largest context, in bytes.
const maxContext = 4 << 10

// Grant is who a run acts for and the most that it may reach.
type Grant struct {
	Subject       string       `json:"subject,omitempty" minLength:"1" maxLength:"256" doc:"The end-user, by your own id. Required, except on a trigger that has subject_from."`
	Scope         string       `json:"scope,omitempty" maxLength:"2048" doc:"Passed to your handlers as it is."`
	Roles         []string     `json:"roles,omitempty" maxItems:"128" doc:"Passed to your handlers as they are."`
	TenantID      string       `json:"tenant_id,omitempty" maxLength:"256"`
	Timezone      string       `json:"timezone,omitempty" maxLength:"64" doc:"The end-user's IANA time zone, such as Europe/Berlin. The model is told the time in it, and follow-ups are set in it. Default: UTC, or a schedule's own."`
	Context       Object       `json:"context,omitempty" doc:"Facts that your backend vouches for, at most 4 KiB. The model is told them, guards can use them, and they are signed into calls."`
	Capabilities  []Capability `json:"capabilities,omitempty" maxItems:"16" enum:"webhook_tools,client_tools,mcp_tools,subagents,follow_ups,approvals" doc:"Default: none."`
	AllowedTools  []string     `json:"allowed_tools,omitzero" maxItems:"512" doc:"Absent: all that the capabilities reach. Empty: none."`
	AllowedAgents []string     `json:"allowed_agents,omitzero" maxItems:"512" doc:"The agents that a token may submit to, or [\"*\"] for all. Absent: only the built-in ones. A run_as ignores it."`
}

// AllAgents in a grant's AllowedAgents stands for every agent.
const AllAgents = "*"

// KeyGrant is what a job submitted with the project key runs under: every agent, and no end-user.
// It has every capability but follow_ups, since nobody could stop or cap the later runs of a job without a subject.
func KeyGrant() Grant {
	return Grant{Capabilities: []Capability{CanWebhookTools, CanClientTools, CanMCPTools, CanSubagents, CanApprovals}, AllowedAgents: []string{AllAgents}}
}

// Can reports whether the grant holds the capability.
func (g Grant) Can(c Capability) bool { return slices.Contains(g.Capabilities, c) }

// ReachesAgent reports whether a token with the grant may submit to an agent.
func (g Grant) ReachesAgent(name string, builtin bool) bool {
	return g.AllowedAgents == nil && builtin || slices.Contains(g.AllowedAgents, name) || slices.Contains(g.AllowedAgents, AllAgents)
}

// Shortfall names the first field in which the grant allows less than another, or is empty if it covers the other.
// A scope or a context has no meaning here, so only the same one covers it.
func (g Grant) Shortfall(of Grant) string {
	switch {
	case g.Subject != of.Subject:
		return "subject"
	case g.TenantID != of.TenantID:
		return "tenant_id"
	case g.Scope != of.Scope:
		return "scope"
	case of.Context != nil && !g.Context.Equal(of.Context):
		return "context"
	case !containsAll(g.Roles, of.Roles):
		return "roles"
	case !containsAll(g.Capabilities, of.Capabilities):
		return "capabilities"
	case g.AllowedTools != nil && (of.AllowedTools == nil || !containsAll(g.AllowedTools, of.AllowedTools)):
		return "allowed_tools"
	case !slices.Contains(g.AllowedAgents, AllAgents) && !containsAll(g.AllowedAgents, of.AllowedAgents):
		return "allowed_agents"
	}
	return ""
}

func containsAll[T comparable](list, items []T) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !slices.Contains(list, item) })
}

// Check refuses a grant whose ids cannot be stored, or whose time zone is unknown. The prefix locates the grant in its request.
func (g Grant) Check(prefix string) error {
	if strings.TrimSpace(g.Subject) == "" {
		return Invalidf(prefix+"subject", "is required: give the end-user's id")
	}
	if utf8.RuneCountInString(g.Subject) > maxSubject {
		return Invalidf(prefix+"subject", "has more than %d characters: give the end-user's id", maxSubject)
	}
	if utf8.RuneCountInString(g.TenantID) > maxSubject {
		return Invalidf(prefix+"tenant_id", "has more than %d characters: give the tenant's id", maxSubject)
	}
	if len(JSON(g.Context)) > maxContext {
		return Invalidf(prefix+"context", "is larger than %d KiB: keep ids here, and let a tool fetch the rest", maxContext>>10)
	}
	if _, err := LoadZone(prefix+"timezone", cmp.Or(g.Timezone, "UTC")); err != nil {
		return err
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
