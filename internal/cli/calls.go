package cli

import (
	"context"
	"fmt"

	"github.com/nightshift-agents/nightshift/internal/core"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

// Resolutions lists what an unknown outcome can be resolved as.
var Resolutions = []string{string(core.CallSucceeded), string(core.CallFailed)}

// The arguments are printed in full, because a person must look the call up.
var callListing = listing[nightshift.UnknownCall]{
	heading: "JOB CALL SINCE OUTCOME RESOLVED_BY TENANT SUBJECT TOOL ARGUMENTS", empty: "No calls.",
	row: func(c nightshift.UnknownCall) []string {
		return []string{c.JobID, c.CallID, clock(c.CreatedAt), c.Outcome, c.ResolvedBy, core.OrZero(c.TenantID), core.OrZero(c.Subject), c.Tool, string(c.Arguments)}
	},
}

// ListUnknownCalls prints the newest calls whose outcome is or was unknown.
func (s Session) ListUnknownCalls(ctx context.Context, filter nightshift.ListUnknownCallsParams, limit int) error {
	filter.PageSize = pageSize(limit)
	return callListing.show(s.Output, s.client.ListUnknownCalls(ctx, filter), limit)
}

// ResolveCall records what became of a call whose outcome was unknown.
func (s Session) ResolveCall(ctx context.Context, job, callID string, resolution nightshift.Resolution) error {
	call, err := s.client.ResolveCall(ctx, job, callID, resolution)
	if err != nil {
		return err
	}
	effect := "It is still not sent again."
	if call.Outcome == string(core.CallFailed) {
		effect = "It may be made again, and counts toward no limit."
	}
	return s.show(call, Line(fmt.Sprintf("%s has resolved the call to %s as %s. %s", call.ResolvedBy, call.Tool, call.Outcome, effect))+"\n")
}
