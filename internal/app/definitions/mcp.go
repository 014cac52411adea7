package definitions

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/google/uuid"
	"golang.org/x/net/http/httpguts"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

type mcpChange = change[spec.MCPServerDefinition, core.MCPServer]

func mcpKind() kind[spec.MCPServerDefinition, core.MCPServer] {
	var defaults spec.MCPServerDefinition
	defaults.Approver = core.ProjectApproves
	return kind[spec.MCPServerDefinition, core.MCPServer]{
		section: "mcp_servers", noun: "MCP server", read: core.ReadDefinitions, write: core.WriteDefinitions, shown: reflect.TypeFor[view.MCPServer](),
		defaults: defaults,
		table:    func(db *store.Store) store.Table[core.MCPServer] { return db.MCPServers },
		identity: func(m core.MCPServer) (uuid.UUID, string) { return m.ID, m.Name },
		blank:    func(string) core.MCPServer { return core.MCPServer{ID: core.NewID(), CreatedAt: core.Now()} },
		definition: func(m core.MCPServer) spec.MCPServerDefinition {
			return spec.MCPServerDefinition{MCPServerSpec: spec.MCPServerSpec{Name: m.Name, URL: m.URL, Headers: m.Headers, MCPApprovalRule: m.Approval, Tools: m.Tools}}
		},
		set:        (*Service).setMCPServer,
		withdraw:   withdrawServer,
		references: serverReferences,
	}
}

func (s *Service) setMCPServer(ctx context.Context, _ core.Caller, target *core.MCPServer, def spec.MCPServerDefinition) error {
	headers, err := resolveHeaders(*target, def)
	mistakes := []error{err}
	if def.Name == "" {
		mistakes = append(mistakes, core.Invalidf("name", "is required"))
	}
	if def.URL == "" || def.URL != target.URL {
		mistakes = append(mistakes, s.Webhooks.CheckField(ctx, "url", def.URL))
	}
	noteRenaming(&target.RenamedAt, target.Name, def.Name)
	target.Name, target.URL, target.Headers, target.Approval, target.Tools = def.Name, def.URL, headers, def.MCPApprovalRule, def.Tools
	target.HeaderNames = append([]string{}, slices.Sorted(maps.Keys(headers))...)
	return errors.Join(append(mistakes, CheckServerRules(target))...)
}

// resolveHeaders returns a definition's headers, with the stored values that it asks to keep. None is kept if the URL
// moves to another host, because a caller could learn it by pointing the URL at a host of their own.
func resolveHeaders(stored core.MCPServer, def spec.MCPServerDefinition) (map[string]string, error) {
	headers := map[string]string{}
	for _, name := range def.HeaderNames {
		headers[name] = spec.Stored
	}
	maps.Copy(headers, def.Headers)
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		kept, known := stored.Headers[name]
		switch {
		case !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(headers[name]):
			return headers, core.Invalidf("headers", "%.100q is not a valid header: its name must be a token, and its value one line", name)
		case headers[name] != spec.Stored:
		case !known:
			return headers, nothingStored("headers." + core.Cut(name, 100))
		case hostOf(def.URL) != hostOf(stored.URL):
			return headers, core.Invalidf("headers", "must be sent again, or set to null, when the URL's host changes")
		default:
			headers[name] = kept
		}
	}
	return headers, nil
}

func hostOf(address string) string {
	if u, err := url.Parse(address); err == nil {
		return strings.ToLower(u.Hostname())
	}
	return ""
}

func (s *Service) editMCPServer(ctx context.Context, caller core.Caller, propose func(*draft) (*mcpChange, error)) (view.MCPServer, error) {
	c, err := editOne(ctx, s, caller, propose)
	return view.OfMCPServer(c.stored()), err
}

// CreateMCPServer adds a server. It need not be up.
func (s *Service) CreateMCPServer(ctx context.Context, caller core.Caller, server spec.MCPServerSpec) (view.MCPServer, error) {
	return s.editMCPServer(ctx, caller, func(d *draft) (*mcpChange, error) {
		return d.servers.create(spec.MCPServerDefinition{MCPServerSpec: server})
	})
}

// PutMCPServer adds a server, or replaces it. The body is a spec.MCPServerDefinition.
func (s *Service) PutMCPServer(ctx context.Context, caller core.Caller, name string, body core.Object) (view.MCPServer, error) {
	return s.editMCPServer(ctx, caller, func(d *draft) (*mcpChange, error) { return d.servers.put(ctx, name, body) })
}

// UpdateMCPServer changes a server.
func (s *Service) UpdateMCPServer(ctx context.Context, caller core.Caller, name string, patch spec.Patch) (view.MCPServer, error) {
	return s.editMCPServer(ctx, caller, func(d *draft) (*mcpChange, error) {
		return d.servers.patch(ctx, name, patch, func(before, after spec.MCPServerDefinition) error {
			return checkApprovalPatch(before.ApprovalRule, after.ApprovalRule)
		})
	})
}

// DeleteMCPServer removes a server.
func (s *Service) DeleteMCPServer(ctx context.Context, caller core.Caller, name string) error {
	_, err := editOne(ctx, s, caller, func(d *draft) (*mcpChange, error) { return d.servers.remove(ctx, name) })
	return err
}

// MCPServers lists the project's servers.
func (s *Service) MCPServers(ctx context.Context, caller core.Caller, p core.Paging) (core.Page[view.MCPServer], error) {
	page, err := s.Store.MCPServers.List(ctx, caller.ProjectID, p)
	return core.MapPage(page, view.OfMCPServer), err
}

// MCPServer reads one server.
func (s *Service) MCPServer(ctx context.Context, caller core.Caller, name string) (view.MCPServer, error) {
	server, err := s.Store.MCPServers.Get(ctx, caller.ProjectID, name)
	return view.OfMCPServer(server), err
}
