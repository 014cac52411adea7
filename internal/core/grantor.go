package core

import "slices"

// Grantor is a schedule or a trigger as it bears on the jobs that run under its run_as: its runs, and their subagents, follow-ups and retries.
type Grantor struct {
	RunAs Grant
	// Rules say whether an event gives the subject or the tenant, and RulesVersion is as in Trigger.
	Rules        EventRules
	RulesVersion int
}

// Grantor returns what the schedule grants.
func (s Schedule) Grantor() Grantor { return Grantor{RunAs: s.RunAs} }

// Grantor returns what the trigger grants.
func (t Trigger) Grantor() Grantor {
	return Grantor{RunAs: t.RunAs, Rules: t.EventRules, RulesVersion: t.RulesVersion}
}

// GrantorDeleted ends a job whose schedule or trigger is gone.
var GrantorDeleted = Failf(CodeGrantWithdrawn, "the schedule or trigger that this job runs under has been deleted")

// Allows returns the part of a plan's grant that the grantor still gives. Two subjects, tenants, scopes or contexts have
// no common part, so if one of those has changed, it returns the failure that ends the job.
func (g Grantor) Allows(p Plan) (Grant, *Failure) {
	own, now := p.Grant, g.RunAs
	if field := g.changedIdentity(p); field != "" {
		return Grant{}, Failf(CodeGrantWithdrawn, "the schedule or trigger that this job runs under has been given another %s", field)
	}
	own.Capabilities, own.Roles = intersect(own.Capabilities, now.Capabilities), intersect(own.Roles, now.Roles)
	if own.AllowedTools == nil {
		own.AllowedTools = now.AllowedTools
	} else if now.AllowedTools != nil {
		own.AllowedTools = intersect(own.AllowedTools, now.AllowedTools)
	}
	return own, nil
}

func (g Grantor) changedIdentity(p Plan) (field string) {
	switch own, now := p.Grant, g.RunAs; {
	case p.RulesVersion < g.RulesVersion:
		return "subject_from, subject_prefix or tenant_from"
	case g.Rules.SubjectFrom == "" && own.Subject != now.Subject:
		return "subject"
	case g.Rules.TenantFrom == "" && own.TenantID != now.TenantID:
		return "tenant_id"
	case own.Scope != now.Scope:
		return "scope"
	case !own.Context.Equal(now.Context):
		return "context"
	}
	return ""
}

// Takes says what the grantor takes from the jobs of an earlier version of itself: part of their grant, all of it, or nothing.
func (g Grantor) Takes(from Grantor) (narrows bool, ends *Failure) {
	left, ends := g.Allows(Plan{Grant: from.RunAs, RulesVersion: from.RulesVersion})
	return ends == nil && left.Shortfall(from.RunAs) != "", ends
}

// intersect returns the items of a that b has too. It is nil only if a is.
func intersect[T comparable](a, b []T) []T {
	return slices.DeleteFunc(slices.Clone(a), func(item T) bool { return !slices.Contains(b, item) })
}
