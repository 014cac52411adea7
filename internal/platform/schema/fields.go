package schema

import (
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Fields returns the top-level fields that a schema names, also behind $ref and in branches, and whether it or a branch requires each.
// No schema, or one that Check refuses, has none.
func Fields(source core.Object) map[string]bool {
	if len(source) > 0 {
		if s, err := compile(source); err == nil {
			return maps.Clone(s.fields)
		}
	}
	return map[string]bool{}
}

func fieldsOf(root *jsonschema.Schema) map[string]bool {
	fields, seen := map[string]bool{}, map[*jsonschema.Schema]bool{}
	var visit func(*jsonschema.Schema)
	visit = func(s *jsonschema.Schema) {
		if s == nil || seen[s] {
			return
		}
		seen[s] = true
		for name := range s.Properties {
			if _, known := fields[name]; !known {
				fields[name] = false
			}
		}
		for _, name := range s.Required {
			fields[name] = true
		}
		for _, branch := range slices.Concat(s.AllOf, s.AnyOf, s.OneOf, []*jsonschema.Schema{s.Ref, s.Then, s.Else}) {
			visit(branch)
		}
	}
	visit(root)
	return fields
}
