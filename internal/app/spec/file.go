package spec

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const (
	// SchemaKey is the key with which a file in JSON names its schema for an editor. Nightshift ignores it.
	SchemaKey = "$schema"
	// SchemaPath is where a server publishes FileSchema.
	SchemaPath = "/nightshift.schema.json"
	// AnchorsPrefix starts the top-level keys that only hold YAML anchors. They are not sent to the server.
	AnchorsPrefix = "x-"

	defsPrefix = "#/$defs/"
)

// file is what nightshift.yaml holds.
type file struct {
	Schema     string                         `json:"$schema,omitempty" doc:"For editors. Nightshift ignores it."`
	Settings   SettingsDefinition             `json:"settings,omitempty" doc:"The project's settings. One that is left out has its default."`
	Events     EventsDefinition               `json:"events,omitempty" doc:"Where the project's events go."`
	Tools      map[string]ToolDefinition      `json:"tools,omitempty" doc:"Webhook tools, by name."`
	MCPServers map[string]MCPServerDefinition `json:"mcp_servers,omitempty" doc:"MCP servers, by name."`
	Agents     map[string]core.AgentSpec      `json:"agents,omitempty" doc:"Agents, by name."`
	Schedules  map[string]ScheduleDefinition  `json:"schedules,omitempty" doc:"Schedules, by name or id."`
	Triggers   map[string]TriggerRequest      `json:"triggers,omitempty" doc:"Triggers, by name or id."`
}

// Shape is what a file's schema says of one place in it. The zero Shape takes any JSON.
type Shape struct {
	described
	// Secret says that the place holds a secret, or a map of secrets.
	Secret bool
}

// FileShape returns the shape of a whole file.
func FileShape() Shape { return ShapeOf[file]() }

// ShapeOf returns the shape of a struct type.
func ShapeOf[D any]() Shape { return Shape{described: describe(reflect.TypeFor[D]())} }

// Is reports whether the place takes values of one JSON Schema type, such as "string".
func (s Shape) Is(jsonType string) bool { return s.Schema != nil && s.Type == jsonType }

// Member returns the shape of an object's member, or of an array's items.
func (s Shape) Member(name string) Shape {
	if s.Schema == nil {
		return Shape{}
	}
	values, _ := s.AdditionalProperties.(*huma.Schema)
	member := cmp.Or(s.Properties[name], s.Items, values)
	if member == nil {
		return Shape{}
	}
	secret := s.Secret || member.WriteOnly
	if member.Ref != "" {
		member = s.registry.SchemaFromRef(member.Ref)
	}
	return Shape{described{member, s.registry}, secret}
}

// TakesVariable reports whether {env: NAME} may stand at the place. It may for any field that is text.
func (s Shape) TakesVariable() bool { return s.Is(huma.TypeString) }

// FileSchema returns the JSON Schema of nightshift.yaml, for editors.
func FileSchema() core.Object {
	registry := newRegistry(defsPrefix)
	root := huma.SchemaFromType(registry, reflect.TypeFor[file]())
	defs := maps.Clone(registry.Map())
	for _, object := range defs {
		for name, field := range object.Properties {
			// An editor judges the file as it is written, where null gives a field its default.
			if object.Properties[name] = withVariables(field); !slices.Contains(object.Required, name) {
				object.Properties[name] = &huma.Schema{Description: field.Description, AnyOf: []*huma.Schema{object.Properties[name], {Type: "null"}}}
			}
		}
	}
	for _, object := range defs {
		if pin := object.Properties["pin"]; pin != nil {
			pin.AnyOf[0].AdditionalProperties = &huma.Schema{Ref: defsPrefix + "Pin"}
		}
	}
	defs["Pin"] = &huma.Schema{Description: "Where the argument's value comes from.", AnyOf: []*huma.Schema{
		{Type: huma.TypeString, Enum: []any{"subject", "tenant_id"}, Description: "The grant's."},
		{Type: huma.TypeString, Pattern: `^context\..`, Description: "context.NAME is a field of the grant's context."},
		{Type: huma.TypeString, Pattern: `^trigger:/`, Description: "trigger:/POINTER is a field of the signed event that started the run."},
		{Type: huma.TypeObject, Required: []string{"value"}, AdditionalProperties: false, Properties: map[string]*huma.Schema{"value": {Description: "Any JSON."}}},
	}}
	defs["Variable"] = &huma.Schema{
		Type: huma.TypeObject, Description: "Takes the value from an environment variable.", Required: []string{"env"}, AdditionalProperties: false,
		Properties: map[string]*huma.Schema{
			"env":    {Type: huma.TypeString, MinLength: new(1), Description: "The variable's name."},
			"prefix": {Type: huma.TypeString, Description: "Text to put before its value, such as \"Bearer \"."},
			"suffix": {Type: huma.TypeString, Description: "Text to put after its value, such as a path."},
		},
	}
	root.Title = "nightshift.yaml"
	root.Extensions = map[string]any{
		SchemaKey: "https://json-schema.org/draft/2020-12/schema", "$defs": defs,
		"patternProperties": map[string]any{"^" + AnchorsPrefix: true},
	}
	return core.JSON(root)
}

// withVariables returns a field's schema with {env: NAME} allowed wherever text is.
func withVariables(s *huma.Schema) *huma.Schema {
	if s.Type == huma.TypeString {
		return &huma.Schema{Description: s.Description, AnyOf: []*huma.Schema{s, {Ref: defsPrefix + "Variable"}}}
	}
	if values, ok := s.AdditionalProperties.(*huma.Schema); ok {
		s.AdditionalProperties = withVariables(values)
	}
	if s.Items != nil {
		s.Items = withVariables(s.Items)
	}
	return s
}
