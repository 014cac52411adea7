// Package records reads what a project has done: its usage, audit log, deliveries and events. It also sends failed ones again.
package records

import (
	"context"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/engine/announce"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// Service holds the use cases.
type Service struct {
	Store     *store.Store
	Announcer *announce.Announcer
}

// AuditLog lists the project's management actions.
func (s *Service) AuditLog(ctx context.Context, caller core.Caller, period core.Period, p core.Paging) (core.Page[core.AuditEntry], error) {
	return s.Store.AuditLog(ctx, caller.ProjectID, period, p)
}

// Usage sums the project's jobs.
func (s *Service) Usage(ctx context.Context, caller core.Caller, q core.UsageQuery) (core.Page[core.UsageRow], error) {
	rows, err := s.Store.Usage(ctx, caller.ProjectID, q)
	return core.Page[core.UsageRow]{Data: rows}, err
}

// Deliveries lists the project's attempts at tool calls, callbacks or events.
func (s *Service) Deliveries(ctx context.Context, caller core.Caller, kind core.DeliveryKind, f core.DeliveryFilter, p core.Paging) (core.Page[view.Delivery], error) {
	page, err := s.Store.Deliveries(ctx, caller.ProjectID, kind, f, p)
	return core.MapPage(page, view.OfAttempt), err
}

// Events lists the project's events, with how the delivery of each stands.
func (s *Service) Events(ctx context.Context, caller core.Caller, f core.EventFilter, p core.Paging) (core.Page[core.EventState], error) {
	return s.Store.Events(ctx, caller.ProjectID, f, p)
}

// Event reads one event by the id that its receiver is sent.
func (s *Service) Event(ctx context.Context, caller core.Caller, id string) (core.EventState, error) {
	return s.Store.Event(ctx, caller.ProjectID, core.ParseEventID(id))
}
