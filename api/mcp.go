package api

import (
	"context"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/service"
)

func mcpRoutes(r routes, s *service.Service) {
	const all, one = project + "/mcp-servers", project + "/mcp-servers/{name}"
	answer(r, op{"POST " + all, 201, "createMCPServer", "Add an MCP server"}, posted(s.CreateMCPServer))
	answer(r, op{"GET " + all, 200, "listMCPServers", "List MCP servers"}, query(s.MCPServers))
	answer(r, op{"GET " + one, 200, "getMCPServer", "Read an MCP server"}, named(s.MCPServer))
	answer(r, op{"PATCH " + one, 200, "updateMCPServer", "Change an MCP server"},
		func(ctx context.Context, c core.Caller, in *namedBody[patch[service.MCPServerSpec]]) (core.MCPServer, error) {
			return s.UpdateMCPServer(ctx, c, in.Name, in.Body.Object)
		})
	remove(r, one, "deleteMCPServer", "Remove an MCP server",
		func(ctx context.Context, c core.Caller, in *byName) error { return s.DeleteMCPServer(ctx, c, in.Name) })
}
