package anthropic

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model/wire"
)

var formats = []string{"date-time", "time", "date", "duration", "email", "hostname", "uri", "ipv4", "ipv6", "uuid"}

// outputSchema rewrites a schema for Anthropic's structured output, which wants closed objects and knows no bounds.
// The agent loop checks what is left out. It is nil if there is none, or if closing an object would keep the model
// from writing what the schema asks for, as with a map.
func outputSchema(schema core.Object) []byte {
	var b wire.Buffer
	if !narrow(&b, gjson.ParseBytes(schema)) {
		return nil
	}
	return b
}

func narrow(b *wire.Buffer, schema gjson.Result) bool {
	if !schema.IsObject() {
		return false
	}
	b.Raw("{")
	shaped := false
	for key, value := range schema.ForEach {
		ok := true
		field := func() *wire.Buffer { return b.Next().Raw(key.Raw).Raw(":") }
		switch key.Str {
		case "type", "enum", "const", "$ref":
			shaped = true
			field().Raw(value.Raw)
		case "description", "title", "required":
			field().Raw(value.Raw)
		case "format":
			if slices.Contains(formats, value.Str) {
				field().Raw(value.Raw)
			}
		case "minItems":
			field().Int(min(value.Int(), 1))
		case "items":
			ok = narrow(field(), value)
		case "properties", "$defs", "definitions":
			ok = narrowEach(field().Raw("{"), value)
			b.Raw("}")
		case "anyOf", "oneOf":
			ok, shaped = narrowEach(b.Next().Raw(`"anyOf":[`), value), true
			b.Raw("]")
		case "additionalProperties":
			ok = value.Type == gjson.False
		case "allOf", "if", "patternProperties", "minProperties", "prefixItems", "dependentSchemas", "dependentRequired":
			ok = false
		}
		if !ok {
			return false
		}
	}
	if strings.Contains(schema.Get("type").Raw, `"object"`) {
		if !closable(schema) {
			return false
		}
		b.Raw(`,"additionalProperties":false`)
	}
	b.Raw("}")
	return shaped
}

func narrowEach(b *wire.Buffer, schemas gjson.Result) bool {
	for key, schema := range schemas.ForEach {
		if b.Next(); schemas.IsObject() {
			b.Raw(key.Raw).Raw(":")
		}
		if !narrow(b, schema) {
			return false
		}
	}
	return true
}

// closable reports whether an object's schema lists the properties that it is meant to have.
func closable(schema gjson.Result) bool {
	properties := schema.Get("properties").Map()
	return len(properties) > 0 && !slices.ContainsFunc(schema.Get("required").Array(), func(name gjson.Result) bool {
		return !properties[name.Str].Exists()
	})
}
