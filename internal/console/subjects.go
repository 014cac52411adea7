package console

import (
	"context"
	"net/url"

	"github.com/nightshift-agents/nightshift/internal/core"
)

func (c *console) subjects(r *request) error {
	page, err := c.app.Access.DisabledSubjects(r.Context(), r.caller, r.paging())
	if err != nil {
		return err
	}
	return c.render(r, "subjects", "Subjects", listOf(r, page))
}

// subjectView is one end-user. If the request names no tenant and the id is known in several, it has only their Tenants.
type subjectView struct {
	core.Subject
	Ref     core.SubjectRef
	Tenants []string
	// Known says that something is stored for this id, in some tenant.
	Known bool
}

// subjectRef reads whom a page or an action is about. The id is in the query, because it may be any text.
func subjectRef(r *request) (core.SubjectRef, error) {
	ref := core.SubjectRef{Subject: r.field("subject"), TenantID: r.field("tenant_id"), NoTenant: r.field("no_tenant") != "", AllTenants: r.field("all_tenants") != ""}
	return ref, ref.Check()
}

// subject always settles on a tenant, or on all of them, so that its buttons act on exactly whom it shows.
func (c *console) subject(r *request) error {
	ref, err := subjectRef(r)
	if err != nil {
		return err
	}
	tenants, err := c.app.Access.TenantsOf(r.Context(), r.caller, ref.Subject)
	if err != nil {
		return err
	}
	if ref.Tenant() == nil && !ref.AllTenants {
		switch len(tenants) {
		case 0:
			ref.AllTenants = true
		case 1:
			ref.TenantID, ref.NoTenant = tenants[0], tenants[0] == ""
		default:
			return c.render(r, "subject-choice", "Subject", subjectView{Ref: ref, Tenants: tenants})
		}
	}
	found, err := c.app.Access.Subject(r.Context(), r.caller, ref)
	if err != nil {
		return err
	}
	return c.render(r, "subject", "Subject", subjectView{Subject: found, Ref: ref, Known: len(tenants) > 0})
}

// Filter is the query that narrows another page to this end-user.
func (v subjectView) Filter(page string) string {
	query := url.Values{"subject": {v.Ref.Subject}}
	if v.Ref.TenantID != "" {
		query.Set("tenant_id", v.Ref.TenantID)
	}
	return withQuery(page, query)
}

func (c *console) disableSubject(r *request) error {
	return c.actOnSubject(r, c.app.Access.DisableSubject, "The subject was disabled, and its open jobs were cancelled.")
}

func (c *console) enableSubject(r *request) error {
	return c.actOnSubject(r, c.app.Access.EnableSubject, "The subject was enabled. Its cancelled jobs stay cancelled.")
}

func (c *console) actOnSubject(r *request, act func(context.Context, core.Caller, core.SubjectRef) (core.Subject, error), done string) error {
	ref, err := subjectRef(r)
	if err != nil {
		return err
	}
	if _, err := act(r.Context(), r.caller, ref); err != nil {
		return err
	}
	return c.done(r, notice{Text: done})
}

func (c *console) eraseSubject(r *request) error {
	ref, err := subjectRef(r)
	if err != nil {
		return err
	}
	if r.field("confirm") != ref.Subject {
		return core.Invalidf("confirm", "differs from this subject's id, so nothing was erased")
	}
	if err := c.app.Access.EraseSubject(r.Context(), r.caller, ref); err != nil {
		return err
	}
	return c.doneAt(r, c.url("subjects"), notice{Text: "The subject's data was erased, and its tokens were ended."})
}
