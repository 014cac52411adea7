// Package tool decides which tools a run may reach, and why not, and runs each kind of tool.
package tool

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/tool/guard"
)

// Stock lists every tool that exists for a run, before its grant is applied.
type Stock struct {
	Builtin  []core.LocalTool
	Webhooks []core.WebhookTool
	// Subagents holds those of the agent's subagents that are still defined.
	Subagents map[string]core.Agent
	MCP       []Listing
	// ClientConnected says that the job's client tools can be answered.
	ClientConnected bool
}

// SameConnections reports whether two stocks have the same client and the same lists from the MCP servers. The rest of a stock
// changes only with its project's revision. A server's list is shared until it is fetched again, so lists are compared by address.
func (s Stock) SameConnections(other Stock) bool {
	return s.ClientConnected == other.ClientConnected && slices.EqualFunc(s.MCP, other.MCP, func(a, b Listing) bool {
		return (a.Err == nil) == (b.Err == nil) && len(a.Tools) == len(b.Tools) && (len(a.Tools) == 0 || &a.Tools[0] == &b.Tools[0])
	})
}

// Guards yields the guards of each of the project's tools.
func (s Stock) Guards(yield func(core.Guards) bool) {
	for i := range s.Webhooks {
		if !yield(s.Webhooks[i].Guards) {
			return
		}
	}
	for _, listing := range s.MCP {
		for _, guards := range listing.Server.Tools {
			if !yield(guards) {
				return
			}
		}
	}
}

// Entry is a tool in reach, with what it takes to run it.
type Entry struct {
	core.Tool
	Subagent *core.Agent

	local   *core.LocalTool
	webhook *core.WebhookTool
	server  *core.MCPServer
	// remote is the tool's name on its MCP server.
	remote string
	// attachments are the files that a call may pass on to the subagent.
	attachments []core.File
}

// Catalog is what one run may reach. Everything else that exists is in Unavailable.
type Catalog struct {
	Entries     []Entry
	Unavailable []core.UnavailableTool
}

// Decide is the one function that turns a grant into tools. Of two tools in reach with one name, the earlier kind wins:
// built-in, webhook, subagent, MCP, follow-up, client.
func Decide(plan core.Plan, stock Stock) Catalog {
	var c Catalog
	taken, read := map[string]core.ToolKind{}, map[string][][]string{}
	for guards := range stock.Guards {
		for name, path := range guard.Replies(guards) {
			read[name] = append(read[name], path)
		}
	}
	consider := func(e Entry, obstacle string) {
		reason := cmp.Or(barred(plan, e.Tool), obstacle)
		if reason == "" {
			e.Tool, reason = guard.Bind(e.Tool, plan)
		}
		if kind, clash := taken[e.Name]; clash && reason == "" {
			reason = fmt.Sprintf("name clash: a %s tool has the same name", kind)
		}
		if reason != "" {
			c.Unavailable = append(c.Unavailable, core.UnavailableTool{Name: e.Name, Reason: reason})
			return
		}
		e.Parameters, e.Keep = e.Arguments(), read[e.Name]
		taken[e.Name], c.Entries = e.Kind, append(c.Entries, e)
	}

	for i, t := range stock.Builtin {
		consider(Entry{Tool: core.Tool{ToolSpec: t.ToolSpec, Kind: core.KindBuiltin, Repeatable: true}, local: &stock.Builtin[i]}, "")
	}
	for i := range stock.Webhooks {
		consider(webhookEntry(&stock.Webhooks[i]), "")
	}
	for _, name := range plan.Agent.Subagents {
		consider(subagentEntry(plan, name, stock.Subagents))
	}
	for i := range stock.MCP {
		listing := &stock.MCP[i]
		if reason := listing.obstacle(plan); reason != "" {
			c.Unavailable = append(c.Unavailable, core.UnavailableTool{Name: mcpPrefix(listing.Server) + "*", Reason: reason})
		}
		for _, listed := range listing.Tools {
			consider(mcpEntry(&listing.Server, listed), "")
		}
	}
	for _, t := range followUpTools {
		if mentions(plan, t) {
			consider(Entry{Tool: t}, "")
		}
	}
	for _, t := range plan.ClientTools {
		obstacle := ""
		if !stock.ClientConnected {
			obstacle = "no client is connected"
		}
		consider(Entry{Tool: core.Tool{ToolSpec: t.ToolSpec, Kind: core.KindClient, Repeatable: t.Idempotent, Guards: core.Guards{AllowRepeats: t.AllowRepeats}}}, obstacle)
	}
	return c
}

var capabilities = map[core.ToolKind]core.Capability{
	core.KindWebhook:  core.CanWebhookTools,
	core.KindSubagent: core.CanSubagents,
	core.KindMCP:      core.CanMCPTools,
	core.KindFollowUp: core.CanFollowUps,
	core.KindClient:   core.CanClientTools,
}

// barred returns why a plan does not reach a tool, or "".
func barred(plan core.Plan, t core.Tool) string {
	grant := plan.Grant
	outside := func(names []string) bool { return names != nil && !slices.Contains(names, t.Name) }
	// An agent's built-in tools and subagents are part of its definition. The others belong to the project or the client.
	own := t.Kind == core.KindBuiltin || t.Kind == core.KindSubagent

	switch needed, gated := capabilities[t.Kind]; {
	case t.Kind == core.KindWebhook && grant.Subject == "":
		return "no end-user: a job submitted with the project key gets no webhook tools; submit with a token or with run_as"
	case t.Kind == core.KindFollowUp && plan.Parent != nil:
		return "a subagent's conversation ends with its task, so only its parent has follow-ups"
	case gated && !grant.Can(needed):
		return lacks(needed)
	case outside(grant.AllowedTools):
		return "not on the grant's allow-list (allowed_tools)"
	case !own && outside(plan.Agent.Tools) && (t.Kind != core.KindClient || !slices.Contains(plan.Agent.ClientTools, t.Name)):
		return "not among the agent's tools"
	case !own && plan.Parent != nil && !slices.Contains(plan.Parent.Reach, reachName(t)):
		return "out of the parent job's reach"
	}
	return ""
}

func lacks(c core.Capability) string { return fmt.Sprintf("the grant lacks the %s capability", c) }

// Find returns the entry with a name.
func (c Catalog) Find(name string) (Entry, bool) {
	i := slices.IndexFunc(c.Entries, func(e Entry) bool { return e.Name == name })
	if i < 0 {
		return Entry{}, false
	}
	return c.Entries[i], true
}

// Lacking returns the first of the required tools that is out of reach, with the reason, or nil.
func (c Catalog) Lacking(required []string) *core.UnavailableTool {
	for _, name := range required {
		if _, ok := c.Find(name); ok {
			continue
		}
		for _, absent := range c.Unavailable {
			if server, whole := strings.CutSuffix(absent.Name, "*"); absent.Name == name || whole && strings.HasPrefix(name, server) {
				return &core.UnavailableTool{Name: name, Reason: absent.Reason}
			}
		}
		return &core.UnavailableTool{Name: name, Reason: "the project has no such tool (a client tool cannot be required: no client is connected to an unattended run)"}
	}
	return nil
}
