package definitions

import (
	"context"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// numberVersion gives an agent that is new or has changed its next version's number.
func numberVersion(ctx context.Context, d *draft, before, after *core.Agent) error {
	if after == nil || after == before {
		return nil
	}
	latest, err := d.service.Store.Agents.LatestVersion(ctx, d.edit, after.Name)
	// An agent that release 0.1.0 created during a rolling upgrade is version 1, and has no stored version.
	after.Version = max(latest, core.OrZero(before).Version) + 1
	return err
}

// AgentVersions lists the definitions that an agent has had, newest first. The agent may have been deleted.
func (s *Service) AgentVersions(ctx context.Context, caller core.Caller, name string, p core.Paging) (core.Page[view.AgentVersion], error) {
	page, err := s.Store.AgentVersions(ctx, caller.ProjectID, name, p)
	if err == nil && len(page.Data) == 0 && p.Cursor == "" {
		// A built-in agent has no versions, and any other name is not found.
		_, err = s.Agent(ctx, caller, name)
	}
	return core.MapPage(page, describeVersion), err
}

// AgentVersion reads one definition that an agent has had.
func (s *Service) AgentVersion(ctx context.Context, caller core.Caller, name string, version int) (view.AgentVersion, error) {
	stored, err := s.Store.AgentVersion(ctx, caller.ProjectID, name, version)
	return describeVersion(stored), err
}

// RestoreAgentVersion saves an earlier definition as the agent's next version.
func (s *Service) RestoreAgentVersion(ctx context.Context, caller core.Caller, name string, version int) (view.Agent, error) {
	stored, err := s.Store.AgentVersion(ctx, caller.ProjectID, name, version)
	if err != nil {
		return view.Agent{}, err
	}
	return s.PutAgent(ctx, caller, name, core.JSON(stored.AgentSpec))
}

func describeVersion(v core.AgentVersion) view.AgentVersion {
	shown := view.AgentVersion{Name: v.Name, Version: v.Version, AgentSpec: v.AgentSpec, Changed: []string{}, KeyID: v.KeyID, CreatedAt: v.CreatedAt}
	if v.Previous != nil {
		for _, change := range spec.Diff(*v.Previous, v.AgentSpec, core.AgentSpec{}) {
			shown.Changed = append(shown.Changed, change.Field)
		}
	}
	return shown
}
