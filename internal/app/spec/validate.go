package spec

import (
	"errors"
	"reflect"
	"slices"

	"github.com/danielgtaylor/huma/v2"
	"github.com/tidwall/gjson"
)

// enoughWrong is how many unknown fields of one object, or wrong members of one list or map, are reported.
const enoughWrong = 10

// Validate checks valid JSON against a schema that huma has made from a Go type. huma's own validation first parses the
// whole text, and then keeps an error for every wrong item: 200 times the size of a list such as [1,1,…]. So it is given
// an outline, which has a mistake only if the text has it, and has some if the text has any.
func Validate(registry huma.Registry, s *huma.Schema, text []byte) []*huma.ErrorDetail {
	v := validator{registry}
	return v.mistakes(s, v.outline(s, gjson.ParseBytes(text)))
}

// ValidateAs is Validate for the schema of T.
func ValidateAs[T any](text []byte) []*huma.ErrorDetail {
	d := describe(reflect.TypeFor[T]())
	return Validate(d.registry, d.Schema, text)
}

type validator struct{ registry huma.Registry }

func (v validator) mistakes(s *huma.Schema, value any) (found []*huma.ErrorDetail) {
	var result huma.ValidateResult
	huma.Validate(v.registry, s, huma.NewPathBuffer(nil, 0), huma.ModeWriteToServer, value, &result)
	for _, err := range result.Errors {
		if detail, ok := errors.AsType[*huma.ErrorDetail](err); ok {
			found = append(found, detail)
		}
	}
	return found
}

// outline parses as much of a value as its schema needs to judge it.
func (v validator) outline(s *huma.Schema, value gjson.Result) any {
	if value.Type != gjson.JSON {
		return value.Value()
	}
	jsonType, empty := huma.TypeObject, any(map[string]any(nil))
	if value.IsArray() {
		jsonType, empty = huma.TypeArray, []any(nil)
	}
	switch fitting := v.ofType(s, jsonType); {
	case len(fitting) == 0:
		return empty
	case len(fitting) > 1:
		return value.Value()
	case value.IsArray():
		return v.outlineList(fitting[0], value)
	default:
		return v.outlineObject(fitting[0], value)
	}
}

// ofType returns those of a schema and its branches that describe values of one type.
func (v validator) ofType(s *huma.Schema, jsonType string) (fitting []*huma.Schema) {
	if s == nil {
		return nil
	} else if s.Ref != "" {
		return v.ofType(v.registry.SchemaFromRef(s.Ref), jsonType)
	} else if s.Type == jsonType {
		fitting = append(fitting, s)
	}
	for _, branch := range slices.Concat(s.AllOf, s.AnyOf, s.OneOf) {
		fitting = append(fitting, v.ofType(branch, jsonType)...)
	}
	return fitting
}

// outlineList stops one item past the list's limit or, if it has none, once enough items are wrong.
func (v validator) outlineList(s *huma.Schema, list gjson.Result) (items []any) {
	if takesAnything(s.Items) && s.MinItems == nil && s.MaxItems == nil && !s.UniqueItems {
		return nil
	}
	wrong := 0
	for _, item := range list.ForEach {
		outlined := v.outline(s.Items, item)
		if items = append(items, outlined); s.MaxItems == nil && len(v.mistakes(s.Items, outlined)) > 0 {
			wrong++
		}
		if wrong == enoughWrong || s.MaxItems != nil && len(items) > *s.MaxItems {
			break
		}
	}
	return items
}

// outlineObject keeps every field that the schema names. It treats the other members as outlineList does items.
func (v validator) outlineObject(s *huma.Schema, object gjson.Result) map[string]any {
	members, wrong := map[string]any{}, 0
	others, _ := s.AdditionalProperties.(*huma.Schema)
	closed, counted := s.AdditionalProperties == false, s.MinProperties != nil || s.MaxProperties != nil
	for name, value := range object.ForEach {
		switch field := s.Properties[name.Str]; {
		case field != nil:
			members[name.Str] = v.outline(field, value)
		case wrong == enoughWrong, s.MaxProperties != nil && len(members) > *s.MaxProperties:
		case closed:
			members[name.Str] = nil
			wrong++
		case counted:
			members[name.Str] = v.outline(others, value)
		case !takesAnything(others):
			if outlined := v.outline(others, value); len(v.mistakes(others, outlined)) > 0 {
				members[name.Str] = outlined
				wrong++
			}
		}
	}
	return members
}

func takesAnything(s *huma.Schema) bool {
	return s == nil || s.Type == "" && s.Ref == "" && len(s.AllOf)+len(s.AnyOf)+len(s.OneOf)+len(s.Enum) == 0
}
