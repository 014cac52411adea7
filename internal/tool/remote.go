package tool

import (
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// maxName is the longest tool name that providers accept.
const maxName = 64

var oddCharacters = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// Listing is an MCP server with its tools, or with why it did not list them.
type Listing struct {
	Server core.MCPServer
	Tools  []core.ToolSpec
	Err    error
}

func (l Listing) obstacle(plan core.Plan) string {
	switch {
	case !plan.Grant.Can(core.CanMCPTools):
		return lacks(core.CanMCPTools)
	case l.Err != nil:
		return fmt.Sprintf("the MCP server %q is down: %v", l.Server.Name, l.Err)
	}
	return ""
}

func mcpPrefix(of core.MCPServer) string { return of.Name + "__" }

// mcpEntry names a tool SERVER__TOOL, always, so that a name on an allow-list cannot come to mean another server's tool.
// A name that providers would refuse is mended, and gets a hash that keeps it apart from its neighbours.
func mcpEntry(of *core.MCPServer, spec core.ToolSpec) Entry {
	e := Entry{Tool: core.Tool{ToolSpec: spec, Kind: core.KindMCP}, server: of, remote: spec.Name}
	e.Name = mcpPrefix(*of) + spec.Name
	if len(e.Name) > maxName || oddCharacters.MatchString(e.Name) {
		sum := sha256.Sum256([]byte(spec.Name))
		e.Name = fmt.Sprintf("%s_%x", core.Head(oddCharacters.ReplaceAllString(e.Name, "_"), maxName-9), sum[:4])
	}
	return e
}

// callMCP sends a call once. The server is told nothing of who it is for.
func (i Invoker) callMCP(ctx context.Context, e Entry, call core.Call) core.Step {
	result := i.MCP.Call(ctx, *e.server, e.remote, core.Object(call.Arguments))
	if result.Err != nil {
		return unanswered(call, result.Sent, result.Err)
	}
	return call.Returned(result.Text, result.IsError)
}
