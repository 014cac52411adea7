package tool

import (
	"maps"
	"slices"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// MCPName returns the name that a model is shown for one of a server's tools.
func MCPName(of core.MCPServer, own string) string {
	return mcpEntry(&of, core.Tool{ToolSpec: core.ToolSpec{Name: own}}).Name
}

// Named returns the webhook or MCP tool that has a name, with its guards and its approval rule. It asks no server, so an
// MCP tool has no schema, and may not exist.
func Named(name string, webhooks []core.WebhookTool, servers []core.MCPServer) (core.Tool, bool) {
	if i := slices.IndexFunc(webhooks, func(t core.WebhookTool) bool { return t.Name == name }); i >= 0 {
		return webhookEntry(&webhooks[i]).Tool, true
	}
	for _, server := range servers {
		own, ok := strings.CutPrefix(name, mcpPrefix(server))
		if !ok {
			continue
		}
		// A name that was mended cannot be undone, so it is looked for among those that the server's definition mentions.
		mentioned := slices.AppendSeq(slices.Clone(server.Approval.ApprovalExcept), maps.Keys(server.Tools))
		if i := slices.IndexFunc(mentioned, func(own string) bool { return MCPName(server, own) == name }); i >= 0 {
			own = mentioned[i]
		}
		return mcpEntry(&server, core.Tool{ToolSpec: core.ToolSpec{Name: own}}).Tool, true
	}
	return core.Tool{}, false
}
