package guard

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/pointer"
	"github.com/nightshift-agents/nightshift/internal/platform/schema"
)

// maxSchemaDepth bounds a walk through a schema, whose references may form a cycle.
const maxSchemaDepth = 16

// Bind returns a tool with a run's values for its pins, and with a schema that leaves those arguments out.
// If the run lacks a value, it says why the tool is out of reach.
func Bind(t core.Tool, plan core.Plan) (_ core.Tool, obstacle string) {
	if len(t.Guards.Pin) == 0 {
		return t, ""
	}
	t.Accepts = t.Arguments()
	original, shown := gjson.ParseBytes(t.Accepts), core.Decode(t.Accepts)
	for _, name := range slices.Sorted(maps.Keys(t.Guards.Pin)) {
		place := gjson.ParseBytes(t.Guards.Pin[name])
		value := pinnedValue(place, plan)
		if value == "" {
			return t, fmt.Sprintf("its argument %s is pinned to %s, which this run does not have", name, place.Str)
		}
		t.Pinned = append(t.Pinned, core.Pinned{Path: pathOf(name), Value: json.RawMessage(value)})
		hide(shown, pathOf(name), original, 0)
	}
	t.Parameters = core.JSON(shown)
	return t, ""
}

// pinnedValue returns the JSON of the value at a pin's place, or "" if the run has none.
func pinnedValue(place gjson.Result, plan core.Plan) string {
	if place.IsObject() {
		return place.Get("value").Raw
	}
	if id, ok := map[string]string{"subject": plan.Grant.Subject, "tenant_id": plan.Grant.TenantID}[place.Str]; ok && id != "" {
		return string(core.JSON(id))
	}
	if strings.HasPrefix(place.Str, fromTrigger) && plan.Signed && plan.Event == nil {
		return "null" // only a run reads the event, and any other caller asks what a run could reach
	}
	document, path, ok := vouched(place.Str, plan.Grant.Context, plan.Event)
	if value := pointer.At(gjson.ParseBytes(document), pointer.Join(path)); ok && value.Type != gjson.Null {
		return value.Raw
	}
	return ""
}

// hide takes the argument at a path out of a decoded schema. A reference on the way is replaced by a copy of what it refers to.
func hide(node any, path []string, root gjson.Result, depth int) {
	object, ok := node.(map[string]any)
	if !ok || depth > maxSchemaDepth {
		return
	}
	if ref, _ := object["$ref"].(string); strings.HasPrefix(ref, "#/") {
		if target, ok := core.Decode([]byte(pointer.At(root, ref[1:]).Raw)).(map[string]any); ok {
			delete(object, "$ref")
			maps.Copy(object, target)
			hide(object, path, root, depth+maxSchemaDepth/4)
			return
		}
	}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		branches, _ := object[keyword].([]any)
		for _, branch := range branches {
			hide(branch, path, root, depth+1)
		}
	}
	properties, _ := object["properties"].(map[string]any)
	if len(path) > 1 {
		hide(properties[path[0]], path[1:], root, depth+1)
		return
	}
	delete(properties, path[0])
	if required, ok := object["required"].([]any); ok {
		object["required"] = slices.DeleteFunc(required, func(name any) bool { return name == path[0] })
	}
}

// Pin fills in the pinned arguments of a JSON object. It drops whatever the model sent for them, under a name in any case.
func Pin(arguments string, pins []core.Pinned) (string, error) {
	all := core.Decode([]byte(arguments))
	for _, pin := range pins {
		node := all
		for i, name := range pin.Path {
			object, ok := node.(map[string]any)
			if !ok {
				return arguments, &schema.Mismatch{Path: strings.Join(pin.Path[:i], "."), Reason: "must be an object"}
			}
			maps.DeleteFunc(object, func(key string, _ any) bool { return key != name && strings.EqualFold(key, name) })
			if i == len(pin.Path)-1 {
				object[name] = pin.Value
			} else if object[name] == nil {
				object[name] = map[string]any{}
			}
			node = object[name]
		}
	}
	return string(core.JSON(all)), nil
}
