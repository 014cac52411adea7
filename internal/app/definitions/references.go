package definitions

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/engine/registry"
	"github.com/nightshift-agents/nightshift/internal/tool"
)

// agentReferences refuses an agent that names a tool or a subagent that will not exist, and the deletion of one that is
// in use. A name that was unknown before the change is let through, so that whatever is stored can be put back.
func agentReferences(ctx context.Context, d *draft, before, after *core.Agent) error {
	if after == nil {
		return d.checkUnused(ctx, before.Name)
	}
	if len(after.Tools)+len(after.Subagents) == 0 {
		return nil
	}
	was, will, err := d.outcome(ctx)
	if err != nil {
		return err
	}
	old := core.OrZero(before)
	var mistakes []error
	for i, name := range after.Subagents {
		if !d.hasAgent(will, name) && (!slices.Contains(old.Subagents, name) || d.hasAgent(was, name)) {
			mistakes = append(mistakes, d.noAgent(fmt.Sprintf("subagents[%d]", i), will, name))
		}
	}
	for i, name := range after.Tools {
		if hasTool(will, name) || slices.Contains(after.Subagents, name) || slices.Contains(old.Tools, name) && !hasTool(was, name) {
			continue
		}
		nearest, _ := nearestTool(will, name)
		mistakes = append(mistakes, d.noTool(fmt.Sprintf("tools[%d]", i), name, nearest, "publish it, or if clients supply it, move it to client_tools"))
	}
	return errors.Join(mistakes...)
}

// noTool returns the mistake of naming a tool that will not exist. On its own, a definition may be saved before the tools
// that it names. Then only a name that looks like a slip for the nearest one is refused.
func (d *draft) noTool(field, name, nearest, fix string) error {
	if nearest != "" {
		fix = fmt.Sprintf("did you mean %q? If not, %s", nearest, fix)
	} else if !d.fromFile {
		return nil
	}
	return core.Invalidf(field, "there is no tool %.100q: %s", name, fix)
}

// hasAgent reports whether an agent is defined or built in, even if it is switched off.
func (d *draft) hasAgent(set *registry.Set, name string) bool {
	_, builtin := d.service.Registry.Builtin(name)
	return builtin || slices.ContainsFunc(set.Agents, func(a core.Agent) bool { return a.Name == name })
}

func (d *draft) noAgent(field string, set *registry.Set, name string) error {
	known := namesOf(slices.Concat(set.Agents, d.service.Registry.Builtins()), func(a core.Agent) string { return a.Name })
	return core.Invalidf(field, "there is no agent %.80q: %s", name, spec.Suggest(name, known, "define it first"))
}

// hasTool reports whether a name is that of a webhook or a follow-up tool, or starts as an MCP server's tools do.
// The server is not asked.
func hasTool(set *registry.Set, name string) bool {
	server, _, remote := strings.Cut(name, "__")
	return slices.Contains(tool.FollowUpNames, name) || hasWebhook(set, name) ||
		remote && slices.ContainsFunc(set.Servers, func(m core.MCPServer) bool { return m.Name == server })
}

func hasWebhook(set *registry.Set, name string) bool {
	return slices.ContainsFunc(set.Tools, func(t core.WebhookTool) bool { return t.Name == name })
}

func nearestTool(set *registry.Set, name string) (string, bool) {
	known := append(namesOf(set.Tools, func(t core.WebhookTool) string { return t.Name }), tool.FollowUpNames...)
	if _, remote, ok := strings.Cut(name, "__"); ok {
		if server, found := spec.Nearest(strings.TrimSuffix(name, "__"+remote), namesOf(set.Servers, func(m core.MCPServer) string { return m.Name })); found {
			return server + "__" + remote, true
		}
	}
	return spec.Nearest(name, known)
}

func namesOf[T any](docs []T, name func(T) string) []string {
	names := make([]string, len(docs))
	for i, doc := range docs {
		names[i] = name(doc)
	}
	return names
}
