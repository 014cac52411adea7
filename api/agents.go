package api

import (
	"context"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/service"
)

func agentRoutes(r routes, s *service.Service) {
	const all, one = project + "/agents", project + "/agents/{name}"
	answer(r, op{"GET " + all, 200, "listAgents", "List agents"}, query(s.Agents))
	answer(r, op{"GET " + one, 200, "getAgent", "Read an agent"}, named(s.Agent))
	answer(r, op{"PUT " + one, 200, "putAgent", "Define an agent, or replace its definition"},
		func(ctx context.Context, c core.Caller, in *namedBody[core.AgentSpec]) (core.Agent, error) {
			return s.PutAgent(ctx, c, in.Name, in.Body)
		})
	remove(r, one, "deleteAgent", "Delete an agent",
		func(ctx context.Context, c core.Caller, in *byName) error { return s.DeleteAgent(ctx, c, in.Name) })
}
