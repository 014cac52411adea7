package console

import (
	"cmp"
	"fmt"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/calls"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// maxHeldShown is how many of one job's held calls a page shows. The rest appear as those are decided.
const maxHeldShown = 100

// approvalView is a call that waits for approval. Query is what the end-user asked for, even if a subagent makes the call.
type approvalView struct {
	core.Approval
	Query string
}

func (c *console) heldCalls(r *request, f core.ApprovalFilter, p core.Paging) (core.Page[approvalView], error) {
	page, err := c.app.Calls.Approvals(r.Context(), r.caller, f, p)
	if err != nil {
		return core.Page[approvalView]{}, err
	}
	queries, err := c.app.Jobs.FirstQueries(r.Context(), r.caller, core.MapPage(page, func(a core.Approval) uuid.UUID { return a.JobID }).Data)
	return core.MapPage(page, func(a core.Approval) approvalView { return approvalView{a, queries[a.JobID]} }), err
}

// heldCallsOf returns the held calls of a job and its subagents.
func (c *console) heldCallsOf(r *request, job view.Job) ([]approvalView, error) {
	if job.Status.Final() {
		return nil, nil
	}
	page, err := c.heldCalls(r, core.ApprovalFilter{JobID: job.ID}, core.Paging{Limit: maxHeldShown})
	return page.Data, err
}

func (c *console) approvals(r *request) error {
	page, err := c.heldCalls(r, core.ApprovalFilter{TenantID: r.field("tenant_id")}, r.paging())
	if err != nil {
		return err
	}
	return c.render(r, "approvals", "Approvals", listOf(r, page))
}

func (c *console) decide(r *request) error {
	verb, known := map[string]string{"approve": "approved", "deny": "denied"}[r.field("decision")]
	if !known {
		return core.Invalidf("decision", "must be approve or deny")
	}
	decision := calls.Decision{Approved: verb == "approved", Note: r.text("note"), DecidedBy: r.field("decided_by")}
	if err := validate(decision); err != nil {
		return err
	}
	job, err := c.app.Calls.Decide(r.Context(), r.caller, r.id(), r.PathValue("call"), decision)
	if err != nil {
		return err
	} else if !job.Decision.Changed {
		return c.done(r, notice{Text: fmt.Sprintf("Nothing was changed: %s had already %s this call.", cmp.Or(job.Decision.DecidedBy, "someone"), verb), Tone: "warn"})
	}
	return c.done(r, notice{Text: fmt.Sprintf("You %s the call of job %s.", verb, short(job.ID))})
}
