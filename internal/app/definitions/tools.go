package definitions

import (
	"context"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// Tools lists the project's webhook tools with their health.
func (s *Service) Tools(ctx context.Context, caller core.Caller, p core.Paging) (core.Page[view.WebhookTool], error) {
	page, err := s.Store.Tools.List(ctx, caller.ProjectID, p)
	if err != nil {
		return core.Page[view.WebhookTool]{}, err
	}
	failing, err := s.Store.FailingTools(ctx, caller.ProjectID)
	for i := range page.Data {
		page.Data[i].FailingSince = failing[page.Data[i].ID]
	}
	return core.MapPage(page, view.OfWebhookTool), err
}

// Tool reads one webhook tool with its health.
func (s *Service) Tool(ctx context.Context, caller core.Caller, name string) (view.WebhookTool, error) {
	published, err := s.Store.Tools.Get(ctx, caller.ProjectID, name)
	if err != nil {
		return view.WebhookTool{}, err
	}
	failing, err := s.Store.FailingTools(ctx, caller.ProjectID)
	published.FailingSince = failing[published.ID]
	return view.OfWebhookTool(published), err
}
