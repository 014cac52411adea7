package api

import (
	"context"

	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

type versionsInput struct {
	Name string `path:"name"`
	core.Paging
}

type byVersion struct {
	Name    string `path:"name"`
	Version int    `path:"version" minimum:"1" maximum:"1000000000" doc:"The version's number."`
}

func versionRoutes(r routes, s *app.Services) {
	const all = project + "/agents/{name}/versions"
	handle(r, op{"GET " + all, core.ReadDefinitions, 200, "listAgentVersions", "List an agent's versions"},
		func(ctx context.Context, c core.Caller, in *versionsInput) (core.Page[view.AgentVersion], error) {
			return s.Definitions.AgentVersions(ctx, c, in.Name, in.Paging)
		})
	handle(r, op{"GET " + all + "/{version}", core.ReadDefinitions, 200, "getAgentVersion", "Read a version of an agent"},
		func(ctx context.Context, c core.Caller, in *byVersion) (view.AgentVersion, error) {
			return s.Definitions.AgentVersion(ctx, c, in.Name, in.Version)
		})
	handle(r, op{"POST " + all + "/{version}/restore", core.WriteDefinitions, 200, "restoreAgentVersion", "Make an earlier definition the agent's next version"},
		func(ctx context.Context, c core.Caller, in *byVersion) (view.Agent, error) {
			return s.Definitions.RestoreAgentVersion(ctx, c, in.Name, in.Version)
		})
}
