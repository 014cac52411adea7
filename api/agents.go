package api

import (
	"context"

	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/core"
)

func agentRoutes(r routes, s *app.Services) {
	const all, one = project + "/agents", project + "/agents/{name}"
	handle(r, op{"GET " + all, core.ReadDefinitions, 200, "listAgents", "List agents"}, fromQuery(s.Definitions.Agents))
	handle(r, op{"GET " + one, core.ReadDefinitions, 200, "getAgent", "Read an agent"}, fromName(s.Definitions.Agent))
	handlePut(r, op{"PUT " + one, core.WriteDefinitions, 200, "putAgent", "Define an agent, or replace its definition"}, putByName[core.AgentSpec](s.Definitions.PutAgent))
	handleNoContent(r, op{"DELETE " + one, core.WriteDefinitions, 204, "deleteAgent", "Delete an agent"},
		func(ctx context.Context, c core.Caller, in *byName) error {
			return s.Definitions.DeleteAgent(ctx, c, in.Name)
		})
}
