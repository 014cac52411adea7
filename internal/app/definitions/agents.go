package definitions

import (
	"cmp"
	"context"
	"slices"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// CheckBuiltin returns NotFound if the caller's project has switched a built-in agent off.
func (s *Service) CheckBuiltin(ctx context.Context, caller core.Caller, name string) error {
	project, err := s.Store.Project(ctx, caller.ProjectID)
	return cmp.Or(err, project.CheckEnabled(name))
}

// Agent reads a definition.
func (s *Service) Agent(ctx context.Context, caller core.Caller, name string) (view.Agent, error) {
	defined, err := s.Store.Agents.Get(ctx, caller.ProjectID, name)
	if a, ok := s.Registry.Builtin(name); ok && core.KindOf(err) == core.NotFound {
		return view.OfAgent(a), s.CheckBuiltin(ctx, caller, name)
	}
	return view.OfAgent(defined), err
}

// Agents lists the project's own agents, followed by the built-in ones that are switched on.
func (s *Service) Agents(ctx context.Context, caller core.Caller, p core.Paging) (core.Page[view.Agent], error) {
	project, err := s.Store.Project(ctx, caller.ProjectID)
	if err != nil {
		return core.Page[view.Agent]{}, err
	}
	var page core.Page[core.Agent]
	rest := slices.DeleteFunc(s.Registry.Builtins(), func(a core.Agent) bool { return project.CheckEnabled(a.Name) != nil })
	if i := slices.IndexFunc(rest, func(a core.Agent) bool { return a.Name == p.Cursor }); i >= 0 {
		rest = rest[i:]
	} else if page, err = s.Store.Agents.List(ctx, caller.ProjectID, p); err != nil || page.NextCursor != nil {
		return core.MapPage(page, view.OfAgent), err
	}
	if room := p.Size() - len(page.Data); room < len(rest) {
		page.NextCursor, rest = &rest[room].Name, rest[:room]
	}
	page.Data = append(page.Data, rest...)
	return core.MapPage(page, view.OfAgent), nil
}
