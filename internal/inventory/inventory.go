// Package inventory answers what a project has: its agents, and the catalog of a run.
package inventory

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/google/uuid"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
	"github.com/nightshift-agents/nightshift/internal/tool"
	"github.com/nightshift-agents/nightshift/internal/tool/mcp"
)

// cachedProjects is how many projects' definitions a process keeps opened.
const cachedProjects = 1024

var assistant = core.Agent{Name: "assistant", Builtin: true, AgentSpec: core.AgentSpec{
	Description: "A general agent with every tool that its grant reaches.",
	Instructions: "You act for the user through the tools that you are given. Nobody may be there to answer questions, so do what can be done, " +
		"then say plainly what happened, including anything that a tool refused or whose outcome is unknown. Never claim an action that no tool confirmed.",
}}

// Inventory caches each project's definitions until its revision rises.
type Inventory struct {
	store        *store.Store
	mcp          *mcp.Pool
	defaultModel string
	builtins     map[string]core.Builtin
	shelves      *lru.Cache[uuid.UUID, *shelf]
}

// shelf is a project's definitions, at least as new as its revision.
type shelf struct {
	revision int64
	agents   []core.Agent
	tools    []core.WebhookTool
	servers  []core.MCPServer
}

// New returns an inventory that gives defaultModel, which may be empty, to agents that name none.
func New(db *store.Store, pool *mcp.Pool, defaultModel string, builtins ...core.Builtin) *Inventory {
	shelves, _ := lru.New[uuid.UUID, *shelf](cachedProjects) // fails only on a size below 1
	inv := &Inventory{store: db, mcp: pool, defaultModel: defaultModel, builtins: map[string]core.Builtin{}, shelves: shelves}
	for _, builtin := range builtins {
		inv.builtins[builtin.Agent().Name] = builtin
	}
	return inv
}

// Builtins lists the agents that every project has.
func (inv *Inventory) Builtins() []core.Agent {
	agents := []core.Agent{assistant}
	for _, name := range slices.Sorted(maps.Keys(inv.builtins)) {
		agents = append(agents, inv.builtins[name].Agent())
	}
	return agents
}

// Code returns the Go code behind an agent, or nil if it is only a definition.
func (inv *Inventory) Code(of core.Agent) core.Builtin {
	if !of.Builtin {
		return nil
	}
	return inv.builtins[of.Name]
}

// Agent returns the definition that a new job would run under, with its model filled in if there is one.
func (inv *Inventory) Agent(ctx context.Context, project uuid.UUID, name string) (core.Agent, error) {
	revision, err := inv.store.Revision(ctx, project)
	if err != nil {
		return core.Agent{}, err
	}
	s, err := inv.shelf(ctx, project, revision)
	if err != nil {
		return core.Agent{}, err
	}
	found, ok := inv.find(s, name)
	if !ok {
		return found, core.Errorf(core.NotFound, "there is no agent %.80q: use assistant, or define it with PUT /api/projects/{project_id}/agents/{name}", name)
	}
	return found, nil
}

// Ready refuses an agent that could not run.
func (inv *Inventory) Ready(ctx context.Context, a core.Agent) error {
	if code := inv.Code(a); code != nil {
		return code.Ready(ctx)
	}
	if a.Model == "" {
		return core.Invalidf("agent", "%q needs a model and none is set: set NIGHTSHIFT_MODEL to openai/NAME or anthropic/NAME, or give the agent a model", a.Name)
	}
	return nil
}

// Catalog returns what a plan reaches at a revision of its project or later.
func (inv *Inventory) Catalog(ctx context.Context, project uuid.UUID, revision int64, plan core.Plan, clientConnected bool) (tool.Catalog, error) {
	s, err := inv.shelf(ctx, project, revision)
	if err != nil {
		return tool.Catalog{}, err
	}
	stock := tool.Stock{Webhooks: s.tools, Subagents: map[string]core.Agent{}, MCP: inv.list(ctx, s.servers, plan.Grant), ClientConnected: clientConnected}
	if code := inv.Code(plan.Agent); code != nil {
		stock.Builtin = code.Tools()
	}
	for _, name := range plan.Agent.Subagents {
		if child, ok := inv.find(s, name); ok {
			child.Model = cmp.Or(child.Model, plan.Agent.Model)
			stock.Subagents[name] = child
		}
	}
	return tool.Decide(plan, stock), nil
}

// list asks the servers side by side, and none of them on behalf of a grant that could not use it.
func (inv *Inventory) list(ctx context.Context, servers []core.MCPServer, grant core.Grant) []tool.Listing {
	listings := make([]tool.Listing, len(servers))
	var wg sync.WaitGroup
	for i := range listings {
		l := &listings[i]
		if l.Server = servers[i]; grant.Can(core.CanMCPTools) {
			wg.Go(func() { l.Tools, l.Err = inv.mcp.Tools(ctx, l.Server) })
		}
	}
	wg.Wait()
	return listings
}

// find prefers the project's own agent, so that a built-in added in a later release displaces nothing.
func (inv *Inventory) find(s *shelf, name string) (found core.Agent, ok bool) {
	switch i := slices.IndexFunc(s.agents, func(a core.Agent) bool { return a.Name == name }); {
	case i >= 0:
		found = s.agents[i]
	case name == assistant.Name:
		found = assistant
	case inv.builtins[name] != nil:
		found = inv.builtins[name].Agent()
	default:
		return found, false
	}
	found.Model = cmp.Or(found.Model, inv.defaultModel)
	return found, true
}

func (inv *Inventory) shelf(ctx context.Context, project uuid.UUID, revision int64) (s *shelf, err error) {
	if s, ok := inv.shelves.Get(project); ok && s.revision == revision {
		return s, nil
	}
	s = &shelf{revision: revision}
	if s.agents, err = inv.store.Agents.All(ctx, project); err != nil {
		return nil, err
	}
	if s.tools, err = inv.store.Tools.All(ctx, project); err != nil {
		return nil, err
	}
	if s.servers, err = inv.store.MCPServers.All(ctx, project); err != nil {
		return nil, err
	}
	inv.shelves.Add(project, s)
	return s, nil
}
