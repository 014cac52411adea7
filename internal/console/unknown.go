package console

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/calls"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// callOutcomes are the two lists of calls: those to resolve, and those that have been.
var callOutcomes = []string{"unknown", "resolved"}

func (c *console) unknownCalls(r *request) error {
	outcome, wrongOutcome := oneOf(r, "outcome", callOutcomes)
	job, wrongJob := r.optionalID("job_id")
	var page core.Page[core.UnknownCall]
	err := errors.Join(wrongOutcome, wrongJob)
	if err == nil {
		filter := core.CallFilter{Outcome: outcome, Subject: r.field("subject"), TenantID: r.field("tenant_id"), JobID: job}
		page, err = c.app.Calls.Unknown(r.Context(), r.caller, filter, r.paging())
	}
	if err := r.showRefusal(err); err != nil {
		return err
	}
	return c.render(r, "unknown-calls", "Unknown calls", listOf(r, page))
}

// jobUnknowns is what a job's page shows of its unknown calls. They are oldest first, so each keeps its place when it is resolved.
type jobUnknowns struct {
	Calls []core.UnknownCall
	More  bool
}

func (c *console) unknownCallsOf(r *request, job uuid.UUID) (found jobUnknowns, _ error) {
	for _, outcome := range callOutcomes {
		page, err := c.app.Calls.Unknown(r.Context(), r.caller, core.CallFilter{Outcome: outcome, JobID: job}, core.Paging{Limit: pageSize})
		if err != nil {
			return found, err
		}
		// A call that is resolved between the two reads is in both, and the later one is right.
		found.Calls = slices.DeleteFunc(found.Calls, func(earlier core.UnknownCall) bool {
			return slices.ContainsFunc(page.Data, func(later core.UnknownCall) bool { return later.CallID == earlier.CallID })
		})
		found.Calls, found.More = append(found.Calls, page.Data...), found.More || page.NextCursor != nil
	}
	slices.SortFunc(found.Calls, func(a, b core.UnknownCall) int {
		return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.CallID, b.CallID))
	})
	return found, nil
}

func (c *console) resolve(r *request) error {
	resolution := calls.Resolution{Outcome: core.CallOutcome(r.field("resolution")), ResolvedBy: r.field("resolved_by")}
	if err := validate(resolution); err != nil {
		return err
	}
	call, err := c.app.Calls.Resolve(r.Context(), r.caller, r.id(), r.PathValue("call"), resolution)
	if err != nil {
		return err
	}
	// The first resolution stands, and may be somebody else's.
	return c.done(r, notice{Text: fmt.Sprintf("The call to %s of job %s is resolved as %s, by %s.", call.Tool, short(call.JobID), call.Outcome, call.ResolvedBy)})
}
