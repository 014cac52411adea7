package tool

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// maxName is the longest tool name that providers accept.
const maxName = 64

var oddCharacters = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// Listing is an MCP server with its tools, or with why it did not list them.
type Listing struct {
	Server core.MCPServer
	Tools  []core.Tool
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

// ServerDown reports whether a tool's name is that of an MCP server which did not list its tools.
func (s Stock) ServerDown(name string) bool {
	return slices.ContainsFunc(s.MCP, func(l Listing) bool { return l.Err != nil && NamesServer(name, l.Server) })
}

// NamesServer reports whether a tool's name is one that an MCP server's tool would get.
func NamesServer(name string, server core.MCPServer) bool {
	return strings.HasPrefix(name, mcpPrefix(server))
}

func mcpPrefix(of core.MCPServer) string { return of.Name + "__" }

// mcpEntry names a tool SERVER__TOOL, always, so that a name on an allow-list cannot come to mean another server's tool.
// A name that providers would refuse is mended, and gets a hash that keeps it apart from its neighbours.
func mcpEntry(of *core.MCPServer, listed core.Tool) Entry {
	e := Entry{Tool: listed, server: of, remote: listed.Name}
	e.Name, e.Kind, e.ID, e.Guards = mcpPrefix(*of)+listed.Name, core.KindMCP, of.ID, of.Tools[listed.Name]
	e.NamedAt = cmp.Or(of.RenamedAt, of.CreatedAt)
	if !slices.Contains(of.Approval.ApprovalExcept, listed.Name) {
		e.Tool = of.Approval.Apply(e.Tool)
	}
	if len(e.Name) > maxName || oddCharacters.MatchString(e.Name) {
		sum := sha256.Sum256([]byte(listed.Name))
		e.Name = fmt.Sprintf("%s_%x", core.Head(oddCharacters.ReplaceAllString(e.Name, "_"), maxName-9), sum[:4])
	}
	return e
}

// callMCP makes one attempt. The server is told nothing of who the call is for.
func (i Invoker) callMCP(ctx context.Context, e Entry, by Caller, call core.Call) attempt {
	result := i.MCP.Call(ctx, *e.server, e.remote, core.Object(call.Arguments))
	switch {
	case result.Err != nil:
		return unanswered(call, result.Sent, result.Err)
	case result.Status != 0:
		return failedStatus(call, result.Status, result.RetryAfter, result.Text)
	}
	parts, lines := blobs{by: by}, []string{result.Text}
	for _, blob := range result.Blobs {
		line, _ := parts.read(ctx, blob.MediaType, bytes.NewReader(blob.Data)) // bytes in memory do not break off
		lines = append(lines, line)
	}
	step := call.Returned(strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n"), result.IsError)
	step.Files = parts.files
	return attempt{step: step}
}
