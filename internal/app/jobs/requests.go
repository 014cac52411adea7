package jobs

import (
	"context"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Queries returns the start of each job's query.
func (s *Service) Queries(ctx context.Context, caller core.Caller, ids []uuid.UUID) (map[uuid.UUID]string, error) {
	return s.Store.Queries(ctx, caller, ids)
}

// FirstQueries is Queries, except that a subagent is given the query of the job at the top.
func (s *Service) FirstQueries(ctx context.Context, caller core.Caller, ids []uuid.UUID) (map[uuid.UUID]string, error) {
	return s.Store.FirstQueries(ctx, caller, ids)
}

// TemplateOf returns the agent, the request and the grant that a job was started with.
func (s *Service) TemplateOf(ctx context.Context, caller core.Caller, id uuid.UUID) (core.JobTemplate, error) {
	return s.Store.TemplateOf(ctx, caller, id)
}
