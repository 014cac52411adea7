package registry

import (
	"cmp"
	"slices"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/tool"
)

// WithModel gives an agent the default model if it names none.
func (c *Cache) WithModel(a core.Agent) core.Agent {
	a.Model = cmp.Or(a.Model, c.defaultModel)
	return a
}

// amend puts the tools and subagents that a rerun was given into its stock. The original's client counts as connected.
func amend(stock *tool.Stock, plan core.Plan) {
	stock.ClientConnected, stock.Webhooks = true, slices.Clone(stock.Webhooks)
	for _, given := range plan.Rerun.Tools {
		shown := core.WebhookTool{WebhookToolSpec: core.WebhookToolSpec{ToolSpec: given.ToolSpec, Idempotent: given.Idempotent, Guards: given.Guards}}
		// A tool keeps its place in the list, because the order can sway a model.
		if i := slices.IndexFunc(stock.Webhooks, func(t core.WebhookTool) bool { return t.Name == given.Name }); i >= 0 {
			stock.Webhooks[i] = shown
		} else {
			stock.Webhooks = append(stock.Webhooks, shown)
		}
	}
	for i, listing := range stock.MCP {
		if given, ok := plan.Rerun.MCPGuards[listing.Server.Name]; ok {
			stock.MCP[i].Server.Tools = given
		}
	}
	for _, given := range plan.Rerun.Subagents {
		child := stock.Subagents[given.Name]
		child.Description, child.InputSchema, child.Model = given.Description, given.InputSchema, cmp.Or(child.Model, plan.Agent.Model)
		stock.Subagents[given.Name] = child
	}
}
