package api

import (
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/nightshift-agents/nightshift/api/reference"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
)

const schemaPrefix = "#/components/schemas/"

func describeAPI(version string) huma.Config {
	described := huma.DefaultConfig("Nightshift", version)
	described.Info.License = &huma.License{Name: "Apache-2.0", Identifier: "Apache-2.0"}
	// This keeps huma from adding a $schema field to responses, which then have exactly the documented fields.
	described.CreateHooks, described.SchemasPath = nil, ""
	// huma's documentation page loads a script from another host, so referenceRoutes serves one instead.
	described.DocsPath = ""
	described.Components.Schemas = huma.NewMapRegistry(schemaPrefix, schemaName)
	described.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[core.Object](), reflect.TypeFor[map[string]any]())
	described.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[core.Money](), reflect.TypeFor[float64]())
	described.Components.SecuritySchemes = map[string]*huma.SecurityScheme{
		keyScheme:   {Type: "apiKey", In: "header", Name: "X-API-Key", Description: "A project key: kp_live_… or, in development, kp_test_…"},
		tokenScheme: {Type: "http", Scheme: "bearer", Description: "An end-user's token"},
	}
	return described
}

// schemaName names a type in the document, and so in the SDKs. Those have a ClientTool of their own, which adds a function to a ToolSpec.
func schemaName(t reflect.Type, hint string) string {
	return strings.Replace(huma.DefaultSchemaNamer(t, hint), "ClientTool", "ToolSpec", 1)
}

// finishDocument adds what huma cannot derive from the Go types: the requests that Nightshift sends, nullable objects, and the prose.
func finishDocument(doc *huma.OpenAPI) {
	doc.Webhooks = map[string]*huma.PathItem{
		"callback":     outboundRequest[core.CallbackBody](doc, "callback", "callback_url", "A job has ended", webhook.CallbackHeader),
		"toolCall":     outboundRequest[core.ToolCallBody](doc, "toolCall", "the tool's url", "An agent calls a webhook tool", webhook.ToolHeader),
		"projectEvent": outboundRequest[core.ProjectEvent](doc, "projectEvent", "the events URL", "Something happened in the project", webhook.EventHeader),
	}
	registry := doc.Components.Schemas
	// Only a trigger's grant may lack its subject.
	token := registry.Map()["TokenRequest"]
	token.Required = append(token.Required, "subject")
	token.PrecomputeMessages()
	// A pointer to a struct is written as null unless it is omitted.
	for name, described := range registry.Map() {
		t := registry.TypeFromRef(schemaPrefix + name)
		if t == nil {
			continue
		}
		for _, field := range reflect.VisibleFields(t) {
			key := field.Tag.Get("json")
			if property := described.Properties[key]; property != nil && property.Ref != "" && field.Type.Kind() == reflect.Pointer {
				described.Properties[key] = &huma.Schema{Description: property.Description, AnyOf: []*huma.Schema{{Ref: property.Ref}, {Type: "null"}}}
			}
		}
	}
	reference.Describe(doc, schemaOf[Problem](doc))
}

func schemaOf[T any](doc *huma.OpenAPI) *huma.Schema {
	return doc.Components.Schemas.Schema(reflect.TypeFor[T](), true, "")
}

func outboundRequest[T any](doc *huma.OpenAPI, id, target, summary, header string) *huma.PathItem {
	signing := func(name, description string) *huma.Param {
		return &huma.Param{Name: name, In: "header", Description: description, Schema: &huma.Schema{Type: huma.TypeString}}
	}
	return &huma.PathItem{Post: &huma.Operation{
		OperationID: id, Method: http.MethodPost, Path: target, Summary: summary, Extensions: map[string]any{},
		Parameters: []*huma.Param{
			signing("webhook-id", "Standard Webhooks: the message's id, which is the same on every attempt."),
			signing("webhook-timestamp", "Standard Webhooks: when this attempt was sent, in Unix seconds."),
			signing("webhook-signature", "Standard Webhooks: signs the id, the time and the body."),
			signing(header, "sha256= and the hex HMAC-SHA256 of the raw body. It signs no time."),
		},
		RequestBody: &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{"application/json": {Schema: schemaOf[T](doc)}}},
		Responses:   map[string]*huma.Response{"2XX": {Description: "Received"}},
	}}
}

// patch is the body of a PATCH: any of T's fields.
type patch[T any] struct{ core.Object }

// Schema implements huma.SchemaProvider.
func (patch[T]) Schema(registry huma.Registry) *huma.Schema {
	t := reflect.TypeFor[T]()
	partial := huma.SchemaFromType(registry, t)
	described := &huma.Schema{
		Type: huma.TypeObject, Properties: partial.Properties, AdditionalProperties: false,
		Description: "Each field that is sent replaces the old value whole. null resets it.",
	}
	described.PrecomputeMessages()
	name := strings.TrimSuffix(t.Name(), "Spec") + "Patch"
	registry.Map()[name] = described
	return &huma.Schema{Ref: schemaPrefix + name}
}
