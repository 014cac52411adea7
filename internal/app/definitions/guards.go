package definitions

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/engine/registry"
	"github.com/nightshift-agents/nightshift/internal/platform/schema"
	"github.com/nightshift-agents/nightshift/internal/tool"
	"github.com/nightshift-agents/nightshift/internal/tool/guard"
)

// CheckToolRules returns every mistake in a tool's schema, approval rule and guards, and fills in the rule's defaults.
func CheckToolRules(t *core.WebhookToolSpec) error {
	return errors.Join(schema.Check("parameters", t.Parameters), checkApprovalRule(&t.ApprovalRule, t.Parameters), guard.Check(t.Guards, t.Parameters))
}

// CheckServerRules is CheckToolRules for an MCP server. The server is not asked.
func CheckServerRules(m *core.MCPServer) error {
	mistakes := []error{checkApprovalRule(&m.Approval.ApprovalRule, nil)}
	if len(m.Approval.ApprovalExcept) > 0 && !m.Approval.RequiresApproval {
		mistakes = append(mistakes, core.Invalidf("approval_except", "needs requires_approval: set that to true, or this to null"))
	}
	for _, name := range slices.Sorted(maps.Keys(m.Tools)) {
		if own, prefixed := strings.CutPrefix(name, m.Name+"__"); prefixed {
			mistakes = append(mistakes, core.Invalidf(guardsField(name), "has the server's name in front, so it would guard nothing: write %.100q", own))
		}
		mistakes = append(mistakes, core.Within(guardsField(name), guard.Check(m.Tools[name], nil)))
	}
	return errors.Join(mistakes...)
}

func guardsField(mcpTool string) string { return "tools." + core.Cut(mcpTool, 100) }

// toolReferences checks the sources of a webhook tool's guards.
func toolReferences(ctx context.Context, d *draft, before, after *core.WebhookTool) error {
	return d.checkSources(ctx, core.OrZero(before).Guards, core.OrZero(after).Guards)
}

// serverReferences checks the sources of an MCP server's guards. If the server lists its tools, it also refuses new guards
// on a tool or an argument that it does not have, which would guard nothing.
func serverReferences(ctx context.Context, d *draft, before, after *core.MCPServer) error {
	old, server := core.OrZero(before), core.OrZero(after)
	var mistakes []error
	for _, name := range slices.Sorted(maps.Keys(server.Tools)) {
		guards := server.Tools[name]
		mistakes = append(mistakes, core.Within(guardsField(name), d.checkSources(ctx, old.Tools[name], guards)))
		if was, had := old.Tools[name]; had && old.URL == server.URL && spec.Same(core.JSON(was), core.JSON(guards)) {
			continue
		}
		if err := d.servers.load(ctx); err != nil {
			return err
		}
		listed, reached := d.toolsOf(ctx, server)
		if i := slices.IndexFunc(listed, func(t core.Tool) bool { return t.Name == name }); i >= 0 {
			mistakes = append(mistakes, core.Within(guardsField(name), guard.Check(guards, listed[i].Parameters)))
		} else if reached {
			fix := spec.Suggest(name, namesOf(listed, func(t core.Tool) string { return t.Name }), "use the server's own name for one of its tools")
			mistakes = append(mistakes, core.Invalidf(guardsField(name), "the server lists no such tool, so this would guard nothing: %s", fix))
		}
	}
	return errors.Join(mistakes...)
}

// checkSources refuses a source whose tool will not exist, by the rules for an agent's tools. No value could come from it.
func (d *draft) checkSources(ctx context.Context, before, after core.Guards) error {
	if len(guard.SourceTools(after)) == 0 {
		return nil
	}
	was, will, err := d.outcome(ctx)
	if err != nil {
		return err
	}
	var mistakes []error
	for _, argument := range slices.Sorted(maps.Keys(after.Sources)) {
		for _, name := range guard.SourceTools(core.Guards{Sources: map[string][]string{argument: after.Sources[argument]}}) {
			isNew, field := !slices.Contains(guard.SourceTools(before), name), "sources."+core.Cut(argument, 100)
			switch {
			case slices.Contains(tool.FollowUpNames, name) && !hasWebhook(will, name):
				mistakes = append(mistakes, core.Invalidf(field, "%q is no webhook or MCP tool, so it cannot be a source: remove it", name))
			case !hasTool(will, name) && (isNew || hasTool(was, name)):
				nearest, _ := nearestTool(will, name)
				mistakes = append(mistakes, d.noTool(field, name, nearest, "publish it, or remove this source"))
			case isNew && !hasWebhook(will, name):
				mistakes = append(mistakes, d.checkListed(ctx, will, field, name))
			}
		}
	}
	return errors.Join(mistakes...)
}

// checkListed refuses the name of an MCP tool if its server answers, and does not list it.
func (d *draft) checkListed(ctx context.Context, set *registry.Set, field, name string) error {
	i := slices.IndexFunc(set.Servers, func(m core.MCPServer) bool { return strings.HasPrefix(name, m.Name+"__") })
	if i < 0 {
		return nil
	}
	listed, reached := d.toolsOf(ctx, set.Servers[i])
	names := namesOf(listed, func(t core.Tool) string { return tool.MCPName(set.Servers[i], t.Name) })
	if !reached || slices.Contains(names, name) {
		return nil
	}
	nearest, _ := spec.Nearest(name, names)
	return d.noTool(field, name, nearest, "add it to its server, or remove this source")
}

// noteUnguarded adds the project's unguarded tools to a plan. The draft's tools and servers must be loaded.
func (d *draft) noteUnguarded(ctx context.Context, into *Plan) {
	into.Unguarded = []string{}
	for _, t := range d.tools.result() {
		if t.Unguarded() {
			into.Unguarded = append(into.Unguarded, t.Name)
		}
	}
	for _, server := range d.servers.result() {
		if holdsEveryTool(server) {
			continue
		}
		listed, reached := d.toolsOf(ctx, server)
		if !reached {
			into.UnlistedServers = append(into.UnlistedServers, server.Name)
		}
		for _, t := range listed {
			if server.Unguarded(t) {
				into.Unguarded = append(into.Unguarded, tool.MCPName(server, t.Name))
			}
		}
	}
	slices.Sort(into.Unguarded)
	slices.Sort(into.UnlistedServers)
}

func holdsEveryTool(m core.MCPServer) bool {
	return m.Approval.RequiresApproval && len(m.Approval.ApprovalExcept) == 0
}
