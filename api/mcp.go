package api

import (
	"context"

	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

func mcpRoutes(r routes, s *app.Services) {
	const all, one = project + "/mcp-servers", project + "/mcp-servers/{name}"
	handle(r, op{"POST " + all, core.WriteDefinitions, 201, "createMCPServer", "Add an MCP server"}, fromBody(s.Definitions.CreateMCPServer))
	handle(r, op{"GET " + all, core.ReadDefinitions, 200, "listMCPServers", "List MCP servers"}, fromQuery(s.Definitions.MCPServers))
	handle(r, op{"GET " + one, core.ReadDefinitions, 200, "getMCPServer", "Read an MCP server"}, fromName(s.Definitions.MCPServer))
	handlePut(r, op{"PUT " + one, core.WriteDefinitions, 200, "putMCPServer", "Add an MCP server, or replace it"}, putByName[spec.MCPServerDefinition](s.Definitions.PutMCPServer))
	handle(r, op{"PATCH " + one, core.WriteDefinitions, 200, "updateMCPServer", "Change an MCP server"},
		func(ctx context.Context, c core.Caller, in *namedBody[patch[spec.MCPServerSpec]]) (view.MCPServer, error) {
			return s.Definitions.UpdateMCPServer(ctx, c, in.Name, in.Body.Object)
		})
	handleNoContent(r, op{"DELETE " + one, core.WriteDefinitions, 204, "deleteMCPServer", "Remove an MCP server"},
		func(ctx context.Context, c core.Caller, in *byName) error {
			return s.Definitions.DeleteMCPServer(ctx, c, in.Name)
		})
}
