package triggers

import (
	"context"
	"log/slog"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const maxEventID = 200

// Requests lists what became of a trigger's recent requests.
func (s *Service) Requests(ctx context.Context, caller core.Caller, id uuid.UUID, f core.InboundFilter, p core.Paging) (core.Page[core.InboundRequest], error) {
	if _, err := s.Store.Triggers.Get(ctx, caller.ProjectID, id.String()); err != nil {
		return core.Page[core.InboundRequest]{}, err
	}
	return s.Store.TriggerRequests(ctx, caller.ProjectID, id, f, p)
}

// logRequest records a request that started no job. The sender's answer does not depend on it.
func (s *Service) logRequest(ctx context.Context, project, trigger uuid.UUID, entry core.InboundRequest, verified bool) {
	if !verified && !s.Admission.MayLogUnverified(trigger) {
		return
	}
	if err := s.Store.LogTriggerRequest(ctx, project, trigger, entry, verified); err != nil {
		slog.Warn("a trigger's request was not recorded", "trigger_id", trigger, "outcome", entry.Outcome, "error", err)
	}
}

func newEntry() core.InboundRequest {
	return core.InboundRequest{ID: core.NewID(), CreatedAt: core.Now()}
}

func ignored(entry core.InboundRequest, reason string) core.InboundRequest {
	entry.Outcome, entry.Reason = core.InboundIgnored, reason
	return entry
}

func duplicate(entry core.InboundRequest, of uuid.UUID, reason string) core.InboundRequest {
	entry.Outcome, entry.JobID, entry.Reason = core.InboundDuplicate, &of, reason
	return entry
}

func refused(entry core.InboundRequest, err error) core.InboundRequest {
	if entry.Outcome, entry.Reason = core.InboundRefused, err.Error(); core.KindOf(err) == "" {
		entry.Reason = "the server failed: its log has the cause"
	}
	return entry
}
