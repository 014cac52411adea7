package main

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
)

type schema struct {
	Ref                  string `json:"$ref"`
	Type                 kinds
	Format, Description  string
	Enum, Required       []string
	Minimum              *float64
	Items                *schema
	AnyOf                []*schema
	Properties           map[string]*schema
	AdditionalProperties json.RawMessage
}

// kinds is a schema's type, which is one name or a list.
type kinds []string

func (k *kinds) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(k))
}

// constantPrefixes names the enumerations that get constants.
var constantPrefixes = map[string]string{"Job.status": "Status", "Entry.type": "Event", "Grant.capabilities": "Can"}

// submissionExtras are the parts of a submit that are not fixed fields of its body.
const submissionExtras = "// The agent's own inputs, which are sent at top level.\nInputs map[string]any `json:\"-\"`\n" +
	"// The same key and body return the same job. Default: a new key for each call, kept across its retries.\nIdempotencyKey string `json:\"-\"`\n"

func types(doc document) string {
	var out, constants strings.Builder
	out.WriteString("import (\n\"encoding/json\"\n\"time\"\n)\n")
	for name, s := range sorted(doc.Components.Schemas) {
		if s.Properties["next_cursor"] != nil {
			continue
		}
		fmt.Fprintf(&out, "\n%stype %s struct {\n", comment(name, "is the API's object of that name.", s.Description), name)
		for key, property := range sorted(s.Properties) {
			out.WriteString(field(key, property, slices.Contains(s.Required, key), strings.HasSuffix(name, "Patch")))
			if prefix := constantPrefixes[name+"."+key]; prefix != "" {
				fmt.Fprintf(&constants, "\n// The values of %s.%s.\nconst (\n", name, exported(key))
				for _, value := range property.values() {
					fmt.Fprintf(&constants, "%s%s = %q\n", prefix, exported(value), value)
				}
				constants.WriteString(")\n")
			}
		}
		if name == "Submission" {
			out.WriteString(submissionExtras)
		}
		out.WriteString("}\n")
	}
	return out.String() + constants.String()
}

func field(key string, s *schema, required, inPatch bool) string {
	goType, tag := s.goType(), key
	// Where a zero differs from an absent value, only a pointer can send both.
	if !required && (inPatch || s.Minimum != nil && *s.Minimum == 0) {
		goType = pointer(goType)
	}
	// omitzero, unlike omitempty, sends an empty list: an empty allowed_tools grants none, and an absent one all.
	if !required && goType != "bool" {
		tag += ",omitzero"
	}
	return fmt.Sprintf("%s%s %s `json:%q`\n", s.comment(""), exported(key), goType, tag)
}

func (s *schema) values() []string {
	if s.Items != nil {
		return s.Items.Enum
	}
	return s.Enum
}

func (s *schema) comment(fallback string) string {
	if s.Description != "" {
		fallback = s.Description
	}
	if values := s.values(); len(values) > 0 {
		return comment(fallback, "Values:", strings.Join(values, ", ")+".")
	}
	return comment(fallback)
}

func (s *schema) goType() string {
	switch {
	case s.Ref != "":
		return path.Base(s.Ref)
	case len(s.AnyOf) == 2 && slices.Contains(s.AnyOf[1].Type, "null"):
		return pointer(s.AnyOf[0].goType())
	case slices.Contains(s.Type, "null"):
		return pointer(s.plainType())
	}
	return s.plainType()
}

func (s *schema) plainType() string {
	is := func(kind string) bool { return slices.Contains(s.Type, kind) }
	var values schema
	switch {
	case s.Format == "date-time":
		return "time.Time"
	case is("string"):
		return "string"
	case is("integer"):
		return "int"
	case is("number"):
		return "float64"
	case is("boolean"):
		return "bool"
	case is("array"):
		return "[]" + s.Items.goType()
	case json.Unmarshal(s.AdditionalProperties, &values) == nil && len(values.Type) > 0:
		return "map[string]" + values.goType()
	}
	// Arbitrary JSON stays bytes, so that long numbers survive.
	return "json.RawMessage"
}

// pointer leaves alone the types that can be nil already.
func pointer(goType string) string {
	if strings.ContainsAny(goType, "*[") || goType == "json.RawMessage" {
		return goType
	}
	return "*" + goType
}
