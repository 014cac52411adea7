package tool

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// The names are few and shared between kinds, so that clashes are common.
var (
	agentNames = []string{"a", "b", "s__a"}
	toolNames  = []string{"a", "b", "c", "s__a", "s__b"}
)

func some[T any](dice *rand.Rand, of []T) []T {
	picked := []T{}
	for _, item := range of {
		if dice.IntN(4) > 0 {
			picked = append(picked, item)
		}
	}
	return picked
}

func allowList(dice *rand.Rand) []string {
	if dice.IntN(2) == 0 {
		return some(dice, toolNames)
	}
	return nil
}

func specs(dice *rand.Rand) (list []core.ToolSpec) {
	for _, name := range toolNames {
		if dice.IntN(3) == 0 {
			list = append(list, core.ToolSpec{Name: name})
		}
	}
	return list
}

func anyAgent(dice *rand.Rand, name string) core.Agent {
	return core.Agent{Name: name, AgentSpec: core.AgentSpec{Tools: allowList(dice), Subagents: some(dice, agentNames)}}
}

// anyStock is drawn anew for each job: a project can publish tools, and a server can come up, after the parent has delegated.
func anyStock(dice *rand.Rand) Stock {
	stock := Stock{Subagents: map[string]core.Agent{}, ClientConnected: true, MCP: []Listing{{Server: core.MCPServer{Name: "s"}}}}
	for _, spec := range specs(dice) {
		stock.MCP[0].Tools = append(stock.MCP[0].Tools, core.Tool{ToolSpec: spec})
	}
	for _, spec := range specs(dice) {
		stock.Webhooks = append(stock.Webhooks, core.WebhookTool{WebhookToolSpec: core.WebhookToolSpec{ToolSpec: spec, ApprovalRule: core.ApprovalRule{RequiresApproval: dice.IntN(2) == 0}}})
	}
	for _, spec := range specs(dice) {
		stock.Builtin = append(stock.Builtin, core.LocalTool{ToolSpec: spec})
	}
	for _, name := range some(dice, agentNames) {
		stock.Subagents[name] = anyAgent(dice, name)
	}
	return stock
}

func TestNoDescendantReachesASideEffectThatAnAncestorDoesNot(t *testing.T) {
	t.Parallel()
	inherited := map[int]int{}
	var descend func(dice *rand.Rand, plan core.Plan, grant core.Grant, ancestors []Catalog)
	descend = func(dice *rand.Rand, plan core.Plan, grant core.Grant, ancestors []Catalog) {
		require.Equal(t, grant, plan.Grant)
		require.LessOrEqual(t, len(ancestors), core.MaxDepth)
		catalog := Decide(plan, anyStock(dice))
		for _, e := range catalog.Entries {
			require.True(t, grant.AllowedTools == nil || slices.Contains(grant.AllowedTools, e.Name))
			switch e.Kind {
			case core.KindBuiltin: // has no side effect
			case core.KindSubagent: // has none but those of its own catalog
				require.True(t, grant.Can(core.CanSubagents))
				child, _ := catalog.Delegate(core.Job{ID: core.NewID()}, plan, core.Step{Tool: e.Name, Arguments: core.Object(`{"query":"go"}`)}, time.Minute)
				require.LessOrEqual(t, child.Agent.Timeout(), time.Minute)
				descend(dice, child, grant, append(slices.Clone(ancestors), catalog))
			case core.KindClient:
				require.Empty(t, ancestors)
			default:
				inherited[len(ancestors)]++
				for _, ancestor := range ancestors {
					own, _ := ancestor.Find(e.Name)
					require.Equal(t, e.Kind, own.Kind, "%s is beyond an ancestor's reach", e.Name)
				}
			}
		}
	}
	for seed := range uint64(5000) {
		dice := rand.New(rand.NewPCG(seed, 4))
		grant := core.Grant{
			Subject: []string{"u1", "u1", ""}[dice.IntN(3)], AllowedTools: allowList(dice),
			Capabilities: some(dice, core.KeyGrant().Capabilities),
		}
		plan := core.Plan{Agent: anyAgent(dice, "root"), Grant: grant}
		for _, spec := range specs(dice) {
			plan.ClientTools = append(plan.ClientTools, core.ClientTool{ToolSpec: spec})
		}
		descend(dice, plan, grant, nil)
	}
	assert.Greater(t, inherited[core.MaxDepth], 10, "few cases reached the deepest level")
}

func TestEveryAbsenceHasItsRealReason(t *testing.T) {
	t.Parallel()
	stock := Stock{
		Webhooks: []core.WebhookTool{
			{WebhookToolSpec: core.WebhookToolSpec{ToolSpec: core.ToolSpec{Name: "pay"}}},
			{WebhookToolSpec: core.WebhookToolSpec{ToolSpec: core.ToolSpec{Name: "refund"}, ApprovalRule: core.ApprovalRule{RequiresApproval: true}}},
		},
		MCP: []Listing{{Server: core.MCPServer{Name: "crm"}, Err: assert.AnError}},
	}
	for _, c := range []struct {
		tool, reason string
		change       func(*core.Plan)
	}{
		{"pay", "no end-user", func(p *core.Plan) { p.Grant.Subject = "" }},
		{"pay", "lacks the webhook_tools capability", func(p *core.Plan) { p.Grant.Capabilities = nil }},
		{"pay", "allow-list", func(p *core.Plan) { p.Grant.AllowedTools = []string{} }},
		{"pay", "not among the agent's tools", func(p *core.Plan) { p.Agent.Tools = []string{"refund"} }},
		{"pay", "parent", func(p *core.Plan) { p.Parent = &core.Lineage{} }},
		{"pay", "", func(p *core.Plan) { p.ClientTools = []core.ClientTool{{ToolSpec: core.ToolSpec{Name: "pay"}}} }},
		{"confirm", "no client is connected", func(p *core.Plan) { p.ClientTools = []core.ClientTool{{ToolSpec: core.ToolSpec{Name: "confirm"}}} }},
		{"helper", "not defined", func(p *core.Plan) { p.Agent.Subagents = []string{"helper"} }},
		{"crm__find", "is down", func(*core.Plan) {}},
		{"crm__find", "lacks the mcp_tools capability", func(p *core.Plan) { p.Grant.Capabilities = nil }},
		{"other", "no such tool", func(*core.Plan) {}},
	} {
		plan := core.Plan{Grant: core.KeyGrant()}
		plan.Grant.Subject = "u1"
		c.change(&plan)
		if absent := Decide(plan, stock).Lacking([]string{c.tool}); c.reason == "" {
			assert.Nil(t, absent)
		} else if assert.NotNil(t, absent, c.reason) {
			assert.Contains(t, absent.Reason, c.reason)
		}
	}
}
