package jobs

import (
	"context"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// Sessions lists the conversations that the caller may see.
func (s *Service) Sessions(ctx context.Context, caller core.Caller, f core.SessionFilter, p core.Paging) (core.Page[core.Session], error) {
	return s.Store.Sessions(ctx, caller, f, p)
}

// Session reads one conversation.
func (s *Service) Session(ctx context.Context, caller core.Caller, id uuid.UUID) (core.Session, error) {
	return s.Store.Session(ctx, caller, id)
}

// Messages lists a conversation's messages and tool calls, including those that the model now gets only as a summary.
func (s *Service) Messages(ctx context.Context, caller core.Caller, id uuid.UUID, r core.TranscriptQuery) (core.Page[core.Entry], error) {
	if _, err := s.Store.Session(ctx, caller, id); err != nil {
		return core.Page[core.Entry]{}, err
	}
	page, err := s.Store.Messages(ctx, caller, id, r)
	return core.MapPage(page, func(step core.Step) core.Entry { return view.OfStep(caller, step) }), err
}

// DeleteSession deletes a conversation with its jobs and their deliveries.
func (s *Service) DeleteSession(ctx context.Context, caller core.Caller, id uuid.UUID) error {
	if _, err := s.Store.Session(ctx, caller, id); err != nil {
		return err
	}
	return s.Store.DeleteSession(ctx, caller, id)
}
