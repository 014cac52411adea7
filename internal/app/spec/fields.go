package spec

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Stored stands for a secret. An export writes it in place of the value, and a definition that has it keeps the value.
const Stored = "(stored)"

// Field is one member of a JSON object.
type Field struct {
	Name  string
	Value json.RawMessage
}

// Fields is a JSON object that keeps its members in order.
type Fields []Field

// Members returns the members of a JSON object.
func Members(object []byte) (fields Fields) {
	gjson.ParseBytes(object).ForEach(func(name, value gjson.Result) bool {
		fields = append(fields, Field{name.Str, json.RawMessage(value.Raw)})
		return true
	})
	return fields
}

// Get returns a member's value, or nil.
func (f Fields) Get(name string) json.RawMessage {
	if i := slices.IndexFunc(f, func(field Field) bool { return field.Name == name }); i >= 0 {
		return f[i].Value
	}
	return nil
}

// MarshalJSON implements json.Marshaler.
func (f Fields) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(f))
	for i, field := range f {
		members[i] = slices.Concat(core.JSON(field.Name), []byte(":"), field.Value)
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}")), nil
}

// Written returns the fields of a definition that someone would write: those that are neither zero nor as in defaults.
func Written[D any](def, defaults D) Fields {
	var zero D
	zeros, usual := Members(core.JSON(zero)), Members(core.JSON(defaults))
	return slices.DeleteFunc(Members(core.JSON(def)), func(f Field) bool {
		return Same(f.Value, zeros.Get(f.Name)) || Same(f.Value, usual.Get(f.Name))
	})
}

// Same reports whether two JSON texts differ only in spacing and escapes. The order of keys counts, because a model
// is shown a schema in that order.
func Same(a, b []byte) bool {
	if bytes.Equal(a, b) {
		return true
	}
	left, right := json.NewDecoder(bytes.NewReader(a)), json.NewDecoder(bytes.NewReader(b))
	left.UseNumber()
	right.UseNumber()
	for {
		x, leftEnded := left.Token()
		y, rightEnded := right.Token()
		if leftEnded != nil || rightEnded != nil || x != y {
			return leftEnded != nil && rightEnded != nil
		}
	}
}

// Secrets lists the fields of D that hold a secret, or a map of secrets. They are those with the writeOnly tag.
func Secrets[D any]() (names []string) {
	properties := describe(reflect.TypeFor[D]()).Properties
	return slices.DeleteFunc(slices.Sorted(maps.Keys(properties)), func(name string) bool { return !properties[name].WriteOnly })
}

// Masked returns a copy of a definition with Stored in place of each secret.
func Masked[D any](def D) D {
	value := reflect.ValueOf(&def).Elem()
	for _, field := range reflect.VisibleFields(value.Type()) {
		if field.Tag.Get("writeOnly") != "true" {
			continue
		}
		switch secret := value.FieldByIndex(field.Index).Addr().Interface().(type) {
		case *string:
			if *secret != "" {
				*secret = Stored
			}
		case *map[string]string:
			*secret = maps.Clone(*secret)
			for name := range *secret {
				(*secret)[name] = Stored
			}
		default:
			panic("a secret must be a string or a map of strings: " + field.Name)
		}
	}
	return def
}

// FieldChange is one field that differs between two forms of a definition.
type FieldChange struct {
	Field  string          `json:"field" doc:"The field's name."`
	Before json.RawMessage `json:"before,omitempty" doc:"Absent if it had its default. A secret is shown as (stored)."`
	After  json.RawMessage `json:"after,omitempty" doc:"Absent if it goes back to its default. A secret is shown as (stored)."`
}

// Diff lists the fields that differ, without the values of secrets.
func Diff[D any](before, after, defaults D) (changes []FieldChange) {
	was, is := Written(before, defaults), Written(after, defaults)
	wasShown, isShown := Written(Masked(before), defaults), Written(Masked(after), defaults)
	for _, f := range slices.Concat(is, was) {
		listed := slices.ContainsFunc(changes, func(c FieldChange) bool { return c.Field == f.Name })
		if !listed && !Same(was.Get(f.Name), is.Get(f.Name)) {
			changes = append(changes, FieldChange{f.Name, wasShown.Get(f.Name), isShown.Get(f.Name)})
		}
	}
	return changes
}
