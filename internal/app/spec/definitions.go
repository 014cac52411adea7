// Package spec describes definitions as a project writes them, in a PUT or in a file. Validation, comparison, export and
// the file's JSON Schema are all derived from the Go types, so a new field needs no work here.
package spec

import (
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// ToolDefinition is a webhook tool.
type ToolDefinition struct {
	core.WebhookToolSpec
	Secret string `json:"secret,omitempty" maxLength:"512" writeOnly:"true" doc:"Signs its calls. At least 16 characters. A new value rotates the old one out over 24 hours. Absent: the stored one, or a generated one for a new tool."`
}

// MCPServerSpec is the part of an MCP server that a project sets.
type MCPServerSpec struct {
	Name    string            `json:"name" maxLength:"32" pattern:"^[A-Za-z0-9-]+(_[A-Za-z0-9-]+)*$" patternDescription:"letters, digits, - and single _ between them" doc:"Its tools are named NAME__TOOL."`
	URL     string            `json:"url" maxLength:"2048" doc:"Its streamable HTTP endpoint."`
	Headers map[string]string `json:"headers,omitempty" maxProperties:"32" writeOnly:"true" doc:"Sent with every request. Secret."`
	core.MCPApprovalRule
	Tools map[string]core.Guards `json:"tools,omitempty" maxProperties:"512" doc:"The guards of its tools, by the server's own names."`
}

// MCPServerDefinition is an MCP server.
type MCPServerDefinition struct {
	MCPServerSpec
	HeaderNames []string `json:"header_names,omitempty" maxItems:"32" doc:"Headers that keep their stored values. Any other that is not in headers is removed."`
}

// ScheduleDefinition is a schedule.
type ScheduleDefinition struct {
	core.ScheduleSpec
	Paused *bool `json:"paused,omitempty" doc:"Absent: it stays as it is, so that a deploy does not undo a pause."`
}

// TriggerRequest is a trigger.
type TriggerRequest struct {
	core.TriggerSpec
	Signature string `json:"signature,omitempty" enum:"hmac,standard,github,stripe,slack,shopify,none" doc:"Default: hmac. It cannot be changed."`
	Secret    string `json:"secret,omitempty" maxLength:"512" writeOnly:"true" doc:"Required at creation where the sender issues it: stripe, slack and shopify. Otherwise generated if absent. It cannot be changed."`
}

// SettingsDefinition is a project's settings. Without a name, the project keeps its own.
type SettingsDefinition struct{ core.ProjectSettings }

// EventsDefinition is where a project's events go.
type EventsDefinition struct {
	URL    string `json:"url" maxLength:"2048"`
	Secret string `json:"secret,omitempty" maxLength:"512" writeOnly:"true" doc:"Signs the events. At least 16 characters. A new value rotates the old one out over 24 hours. Absent: the stored one, or a generated one at first."`
}

// TransformSchema implements huma.SchemaTransformer. The name comes from the path, or from the key in a file.
func (ToolDefinition) TransformSchema(_ huma.Registry, s *huma.Schema) *huma.Schema {
	return optional(s, "name")
}

// TransformSchema implements huma.SchemaTransformer. The name comes from the path, or from the key in a file.
func (MCPServerDefinition) TransformSchema(_ huma.Registry, s *huma.Schema) *huma.Schema {
	return optional(s, "name")
}

// TransformSchema implements huma.SchemaTransformer. Every setting has a default.
func (SettingsDefinition) TransformSchema(_ huma.Registry, s *huma.Schema) *huma.Schema {
	return optional(s, s.Required...)
}

// optional returns an object's schema with some fields no longer required.
func optional(s *huma.Schema, fields ...string) *huma.Schema {
	required := slices.DeleteFunc(slices.Clone(s.Required), func(name string) bool { return slices.Contains(fields, name) })
	return &huma.Schema{Type: s.Type, Properties: s.Properties, AdditionalProperties: s.AdditionalProperties, Required: required}
}
