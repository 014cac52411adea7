package view

import (
	"cmp"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Agent is an agent's definition.
type Agent struct {
	Name string `json:"name"`
	core.AgentSpec
	Builtin bool      `json:"builtin" doc:"Whether it comes with Nightshift."`
	ID      uuid.UUID `json:"id,omitzero" format:"uuid"`
	Version int       `json:"version,omitempty" doc:"Rises with each change, from 1. A built-in agent has none."`
}

// OfAgent returns what is shown of an agent.
func OfAgent(a core.Agent) Agent {
	return Agent{Name: a.Name, AgentSpec: a.AgentSpec, Builtin: a.Builtin, ID: a.ID, Version: a.Version}
}

// WebhookTool is a published tool and its health, without its signing secrets.
type WebhookTool struct {
	ID uuid.UUID `json:"id" format:"uuid"`
	core.WebhookToolSpec
	FailingSince *time.Time `json:"failing_since" doc:"Set while the handler keeps answering 5xx or not at all."`
	CreatedAt    time.Time  `json:"created_at"`
}

// OfWebhookTool returns what is shown of a webhook tool.
func OfWebhookTool(t core.WebhookTool) WebhookTool {
	t.Approver = cmp.Or(t.Approver, core.ProjectApproves)
	t.ResultTimeoutSeconds = int(t.ResultTimeout().Seconds())
	return WebhookTool{ID: t.ID, WebhookToolSpec: t.WebhookToolSpec, FailingSince: t.FailingSince, CreatedAt: t.CreatedAt}
}

// MCPServer is an MCP server, without the values of its headers.
type MCPServer struct {
	ID          uuid.UUID `json:"id" format:"uuid"`
	Name        string    `json:"name"`
	URL         string    `json:"url"`
	HeaderNames []string  `json:"header_names" doc:"The values are secret and never returned."`
	core.MCPApprovalRule
	Tools     map[string]core.Guards `json:"tools,omitempty" maxProperties:"512" doc:"The guards of its tools, by the server's own names."`
	CreatedAt time.Time              `json:"created_at"`
}

// OfMCPServer returns what is shown of an MCP server.
func OfMCPServer(m core.MCPServer) MCPServer {
	m.Approval.Approver = cmp.Or(m.Approval.Approver, core.ProjectApproves)
	return MCPServer{ID: m.ID, Name: m.Name, URL: m.URL, HeaderNames: m.HeaderNames, MCPApprovalRule: m.Approval, Tools: m.Tools, CreatedAt: m.CreatedAt}
}
