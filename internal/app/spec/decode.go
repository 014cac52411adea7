package spec

import (
	"encoding/json"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/schema"
)

// huma keeps these settings in global variables. The API relies on them too.
func init() {
	huma.ValidateStrictCasing = true
	huma.DefaultArrayNullable = false
}

func newRegistry(prefix string) huma.Registry {
	registry := huma.NewMapRegistry(prefix, huma.DefaultSchemaNamer)
	registry.RegisterTypeAlias(reflect.TypeFor[core.Object](), reflect.TypeFor[map[string]any]())
	return registry
}

// described is a Go type's schema, with the registry that resolves its references.
type described struct {
	*huma.Schema
	registry huma.Registry
}

// schemas holds a described for each reflect.Type.
var schemas sync.Map

func describe(t reflect.Type) described {
	known, ok := schemas.Load(t)
	if !ok {
		registry := newRegistry("#/components/schemas/")
		known, _ = schemas.LoadOrStore(t, described{huma.SchemaFromType(registry, t), registry})
	}
	return known.(described)
}

// FieldNames lists the JSON fields of a struct type.
func FieldNames(t reflect.Type) []string { return slices.Sorted(maps.Keys(describe(t).Properties)) }

// Decode validates fields against D's schema and returns its mistakes. The fields that are right are decoded even so,
// which lets the caller go on to find the mistakes that a schema cannot.
func Decode[D any](fields map[string]json.RawMessage) (def D, mistakes core.Mistakes) {
	shape := describe(reflect.TypeFor[D]())
	for _, detail := range Validate(shape.registry, shape.Schema, core.JSON(fields)) {
		mistakes.Add(shape.explain(detail))
	}
	for name := range shape.Properties {
		switch text := fields[name]; {
		case text == nil || mistakes.Concern(name):
		case !schema.FitsFloats(text):
			mistakes.Add(core.Invalidf(name, "has a number that is too large: write it as a string"))
		case json.Unmarshal(core.JSON(map[string]json.RawMessage{name: text}), &def) != nil:
			mistakes.Add(core.Invalidf(name, "needs a whole number, written without a point or an exponent"))
		}
	}
	slices.SortStableFunc(mistakes, func(a, b *core.Error) int { return strings.Compare(a.Field, b.Field) })
	return def, mistakes
}

var missingField = regexp.MustCompile(`^expected required property (\S+) to be present$`)

// explain rewords huma's two most common messages so that they name the fix.
func (d described) explain(detail *huma.ErrorDetail) *core.Error {
	field := core.Cut(detail.Location, 200)
	if match := missingField.FindStringSubmatch(detail.Message); match != nil {
		return core.Invalidf(core.JoinFields(field, match[1]), "is required: add it")
	}
	if detail.Message != "unexpected property" {
		return core.Invalidf(field, "%s", detail.Message)
	}
	path, parent := strings.Split(field, "."), d.Schema
	for _, name := range path[:len(path)-1] {
		if inner := parent.Properties[name]; inner != nil && inner.Ref != "" {
			parent = d.registry.SchemaFromRef(inner.Ref)
		}
	}
	return core.Invalidf(field, "is not a field: %s", Suggest(path[len(path)-1], slices.Sorted(maps.Keys(parent.Properties)), "remove it"))
}
