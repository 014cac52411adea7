package calls

import (
	"cmp"
	"context"
	"strings"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Resolution says what became of a call whose outcome was unknown.
type Resolution struct {
	Outcome    core.CallOutcome `json:"outcome" enum:"succeeded,failed" doc:"failed means that the call did nothing, so it may be made again and counts toward no limit."`
	ResolvedBy string           `json:"resolved_by,omitempty" maxLength:"256" doc:"Who found out, by your own id. Default: key:KEY_ID."`
}

// Unknown lists the project's calls whose outcome is unknown, or those that have been resolved.
func (s *Service) Unknown(ctx context.Context, caller core.Caller, f core.CallFilter, p core.Paging) (core.Page[core.UnknownCall], error) {
	return s.Store.UnknownCalls(ctx, caller.ProjectID, f, p)
}

// Resolve records what somebody has found out about a call whose outcome was unknown.
func (s *Service) Resolve(ctx context.Context, caller core.Caller, id uuid.UUID, callID string, r Resolution) (core.UnknownCall, error) {
	if r.Outcome != core.CallSucceeded && r.Outcome != core.CallFailed {
		return core.UnknownCall{}, core.Invalidf("outcome", "must be succeeded or failed")
	}
	_, err := s.Store.Job(ctx, caller, id)
	if err := cmp.Or(err, core.CheckLabel("resolved_by", r.ResolvedBy)); err != nil {
		return core.UnknownCall{}, err
	}
	return s.Store.Resolve(ctx, caller, id, callID, r.Outcome, cmp.Or(strings.TrimSpace(r.ResolvedBy), caller.Name()))
}
