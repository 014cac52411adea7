package api

import (
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// describeInputs adds to a registered operation the rules that no struct tag states. Validation does not change.
func describeInputs(doc *huma.OpenAPI, method, route string) {
	switch item := doc.Paths[route]; method {
	case http.MethodGet:
		for _, param := range item.Get.Parameters {
			if param.In == "query" && param.Schema.Type == huma.TypeString && !mayBeEmpty(param.Name) {
				param.Schema.MinLength = new(1)
			}
		}
	case http.MethodPatch:
		changes := doc.Components.Schemas.Map()[strings.TrimPrefix(item.Patch.RequestBody.Content["application/json"].Schema.Ref, schemaPrefix)]
		for _, field := range changes.Properties {
			field.Nullable = field.Ref == ""
		}
	}
}

// mayBeEmpty lets a loop over pages start with no cursor.
func mayBeEmpty(parameter string) bool { return parameter == "cursor" }
