// Package toolschema rewrites a tool's JSON Schema into forms that providers take. A rewritten schema may allow more
// or less than the original, which is safe because the agent loop checks every call against the original.
package toolschema

import (
	"encoding/json"
	"hash/maphash"

	orderedmap "github.com/pb33f/ordered-map/v2"
	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/bytecache"
)

// maxDepth is how many levels of a schema are shown. What lies deeper is shown as any value.
const maxDepth = 32

// Form says how far a schema is rewritten. Each form includes the changes of those before it.
type Form uint8

// The forms of a schema.
const (
	// Standard is valid JSON Schema 2020-12, gives every array its items, and has no combinator at the top.
	Standard Form = iota
	// PortableKeys also renames the properties that Anthropic refuses, such as $top and filter[id].
	PortableKeys
	// Plain keeps only types, descriptions, properties, items and lists of strings, which every server takes.
	Plain
)

// Schema is a rewritten schema. It is shared, and must not be changed.
type Schema struct {
	JSON json.RawMessage
	// aliases maps the properties that were renamed to their new names, and originals maps them back.
	aliases, originals map[string]string
}

// cacheSize bounds the memory of the rewritten schemas that a process keeps. Beside its text, a schema takes about
// entrySize bytes, and as much again for each property that was renamed.
const cacheSize, entrySize = 32 << 20, 256

type cacheKey struct {
	source uint64
	form   Form
}

var (
	seed  = maphash.MakeSeed()
	cache = bytecache.New[cacheKey, *Schema](cacheSize)
)

// Rewrite returns the schema of a tool's arguments in the given form.
func Rewrite(source core.Object, form Form) *Schema {
	key := cacheKey{maphash.Bytes(seed, source), form}
	if schema, ok := cache.Get(key); ok {
		return schema
	}
	r := rewriter{Schema: &Schema{aliases: map[string]string{}, originals: map[string]string{}}, form: form, root: gjson.ParseBytes(source)}
	rewrite := r.standard
	if form == Plain {
		rewrite = r.plain
	}
	r.JSON = core.JSON(asArguments(rewrite(r.root, 0)))
	cache.Add(key, r.Schema, len(source)+cap(r.JSON)+entrySize*(1+len(r.aliases)))
	return r.Schema
}

// Object is a JSON object that keeps the order of its keys. Models write properties in the order of the schema.
type Object = orderedmap.OrderedMap[string, any]

// NewObject returns an empty Object.
func NewObject() *Object {
	return orderedmap.New[string, any](orderedmap.WithDisableHTMLEscape[string, any]())
}

type rewriter struct {
	*Schema
	form Form
	root gjson.Result
	// inlined counts the bytes that the Plain form has copied from references.
	inlined int
}

// asArguments makes a schema an object with properties. Providers refuse combinators at the top, so the description gets them.
func asArguments(schema *Object) *Object {
	schema.Set("type", "object")
	if schema.Value("properties") == nil {
		schema.Set("properties", NewObject())
	}
	for _, keyword := range []string{"anyOf", "oneOf", "allOf", "not", "enum", "const"} {
		if value, found := schema.Delete(keyword); found {
			description, _ := schema.Value("description").(string)
			schema.Set("description", description+"\nThe arguments must also match "+string(core.JSON(map[string]any{keyword: value})))
		}
	}
	return schema
}
