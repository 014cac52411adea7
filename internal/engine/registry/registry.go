// Package registry caches each project's settings, agents, tools and MCP servers, and builds a job's tool catalog from them.
package registry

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

// cachedProjects is how many projects' definitions a process keeps in memory.
const cachedProjects = 1024

var assistant = core.Agent{Name: "assistant", Builtin: true, AgentSpec: core.AgentSpec{
	Description: "A general agent with every tool that its grant reaches.",
	Instructions: "You act for the user through the tools that you are given. Nobody may be there to answer questions, so do what can be done, " +
		"then say plainly what happened, including anything that a tool refused or whose outcome is unknown. Never claim an action that no tool confirmed.",
}}

// Cache caches each project's definitions until its revision rises.
type Cache struct {
	store        *store.Store
	mcp          *mcp.Pool
	defaultModel string
	prices       core.Prices
	builtins     map[string]core.Builtin
	snapshots    *lru.Cache[uuid.UUID, *snapshot]
}

// Set is a project's settings, agents, tools and MCP servers, as they are stored or as a change would leave them.
type Set struct {
	Settings core.ProjectSettings
	Agents   []core.Agent
	Tools    []core.WebhookTool
	Servers  []core.MCPServer
}

// snapshot holds a project's definitions as they were at its revision or later.
type snapshot struct {
	revision int64
	Set
}

// New returns a cache that gives defaultModel, which may be empty, to agents that name none.
func New(db *store.Store, pool *mcp.Pool, defaultModel string, prices core.Prices, builtins ...core.Builtin) *Cache {
	snapshots, _ := lru.New[uuid.UUID, *snapshot](cachedProjects) // fails only on a size below 1
	c := &Cache{store: db, mcp: pool, defaultModel: defaultModel, prices: prices, builtins: map[string]core.Builtin{}, snapshots: snapshots}
	for _, builtin := range builtins {
		c.builtins[builtin.Agent().Name] = builtin
	}
	return c
}

// Builtins lists the built-in agents, whether or not a project has switched them off.
func (c *Cache) Builtins() []core.Agent {
	agents := []core.Agent{assistant}
	for _, name := range slices.Sorted(maps.Keys(c.builtins)) {
		agents = append(agents, c.builtins[name].Agent())
	}
	return agents
}

// Code returns the Go code behind an agent, or nil if it is only a definition.
func (c *Cache) Code(agent core.Agent) core.Builtin {
	if !agent.Builtin {
		return nil
	}
	return c.builtins[agent.Name]
}

// Agent returns the definition that a new job would run under, with its model filled in if there is one.
func (c *Cache) Agent(ctx context.Context, project uuid.UUID, revision int64, name string) (core.Agent, error) {
	s, err := c.snapshot(ctx, project, revision)
	if err != nil {
		return core.Agent{}, err
	}
	found, ok := c.Find(&s.Set, name)
	if !ok {
		return found, cmp.Or[error](s.Settings.CheckEnabled(name), core.Errorf(core.NotFound, "there is no agent %.80q: use assistant, or define it with PUT /api/projects/{project_id}/agents/{name}", name))
	}
	return found, nil
}

// Settings returns a project's settings.
func (c *Cache) Settings(ctx context.Context, project uuid.UUID, revision int64) (core.ProjectSettings, error) {
	s, err := c.snapshot(ctx, project, revision)
	if err != nil {
		return core.ProjectSettings{}, err
	}
	return s.Settings, nil
}

// Ready returns an error for the caller if the agent cannot run now.
func (c *Cache) Ready(ctx context.Context, a core.Agent) error {
	if code := c.Code(a); code != nil {
		return code.Ready(ctx)
	}
	if a.Model == "" {
		return core.Invalidf("agent", "%q needs a model and none is set: set NIGHTSHIFT_MODEL to openai/NAME or anthropic/NAME, or give the agent a model", a.Name)
	}
	return c.CheckMaxCost(a.AgentSpec)
}

// Prices returns the operator's price table.
func (c *Cache) Prices() core.Prices { return c.prices }

// CheckMaxCost returns an error for the caller if an agent has a max_cost that the prices cannot measure.
func (c *Cache) CheckMaxCost(spec core.AgentSpec) error {
	if spec.MaxCost == 0 {
		return nil
	}
	spec.Model = cmp.Or(spec.Model, c.defaultModel)
	return c.prices.Cover(spec)
}

// Stock returns the tools that exist for a plan, from definitions that are at least as new as revision.
func (c *Cache) Stock(ctx context.Context, project uuid.UUID, revision int64, plan core.Plan, clientConnected bool) (tool.Stock, error) {
	s, err := c.snapshot(ctx, project, revision)
	if err != nil {
		return tool.Stock{}, err
	}
	return c.StockIn(ctx, project, &s.Set, plan, clientConnected), nil
}

// StockIn returns the tools that exist for a plan in a set of definitions.
func (c *Cache) StockIn(ctx context.Context, project uuid.UUID, s *Set, plan core.Plan, clientConnected bool) tool.Stock {
	stock := tool.Stock{Webhooks: s.Tools, Subagents: map[string]core.Agent{}, MCP: c.listMCPTools(ctx, s.Servers, plan.Grant), ClientConnected: clientConnected}
	if code := c.Code(plan.Agent); code != nil {
		stock.Builtin = code.For(project).Tools()
	}
	for _, name := range plan.Agent.Subagents {
		if child, ok := c.Find(s, name); ok {
			child.Model = cmp.Or(child.Model, plan.Agent.Model)
			stock.Subagents[name] = child
		}
	}
	if plan.Rerun != nil {
		amend(&stock, plan)
	}
	return stock
}

// listMCPTools asks all servers for their tools in parallel. It contacts none if the grant does not allow MCP tools.
func (c *Cache) listMCPTools(ctx context.Context, servers []core.MCPServer, grant core.Grant) []tool.Listing {
	listings := make([]tool.Listing, len(servers))
	var wg sync.WaitGroup
	for i := range listings {
		l := &listings[i]
		if l.Server = servers[i]; grant.Can(core.CanMCPTools) {
			wg.Go(func() { l.Tools, l.Err = c.mcp.Tools(ctx, l.Server) })
		}
	}
	wg.Wait()
	return listings
}

// Find looks an agent up by name. The project's own agent wins, so that a built-in from a later release cannot replace it.
func (c *Cache) Find(s *Set, name string) (found core.Agent, ok bool) {
	switch i := slices.IndexFunc(s.Agents, func(a core.Agent) bool { return a.Name == name }); {
	case i >= 0:
		found = s.Agents[i]
	case s.Settings.CheckEnabled(name) != nil:
		return found, false
	case name == assistant.Name:
		found = assistant
	case c.builtins[name] != nil:
		found = c.builtins[name].Agent()
	default:
		return found, false
	}
	return c.WithModel(found), true
}

func (c *Cache) snapshot(ctx context.Context, project uuid.UUID, revision int64) (s *snapshot, err error) {
	if s, ok := c.snapshots.Get(project); ok && s.revision == revision {
		return s, nil
	}
	stored, err := c.store.Project(ctx, project)
	if err != nil {
		return nil, err
	}
	s = &snapshot{revision: revision, Set: Set{Settings: stored.ProjectSettings}}
	if s.Agents, err = c.store.Agents.All(ctx, project); err != nil {
		return nil, err
	}
	if s.Tools, err = c.store.Tools.All(ctx, project); err != nil {
		return nil, err
	}
	if s.Servers, err = c.store.MCPServers.All(ctx, project); err != nil {
		return nil, err
	}
	c.snapshots.Add(project, s)
	return s, nil
}

// Builtin returns the built-in agent with a name, whether or not a project has switched it off.
func (c *Cache) Builtin(name string) (core.Agent, bool) {
	if code := c.builtins[name]; code != nil {
		return code.Agent(), true
	}
	return assistant, name == assistant.Name
}
