package guard

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/pointer"
	"github.com/nightshift-agents/nightshift/internal/platform/schema"
)

// maxSources is how many sources one argument may have.
const maxSources = 64

var toolName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// Check returns every mistake in a tool's guards. parameters is the schema of its arguments, if that is known.
// A guard on a mistyped argument would stop nothing, so that is a mistake too.
func Check(g core.Guards, parameters core.Object) error {
	var mistakes []error
	declared := schema.Fields(parameters)
	checkArgument := func(field, name string) {
		if name == "" || strings.HasPrefix(name, "/") && !pointer.Valid(name) {
			mistakes = append(mistakes, core.Invalidf(field, "%.100q is neither an argument's name nor a JSON pointer, such as /customer/id", name))
		} else if _, known := declared[pathOf(name)[0]]; !known && len(declared) > 0 && pathOf(name)[0] != core.AnyItem {
			mistakes = append(mistakes, core.Invalidf(field, "names %.100q, which is not among the tool's parameters: correct it, or add it to them", name))
		} else if !describes(gjson.ParseBytes(parameters), pathOf(name)) {
			mistakes = append(mistakes, core.Invalidf(field, "names %.100q, which the tool's parameters do not have: correct it, and write * for each item of a list", name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(g.Pin)) {
		field := "pin." + core.Cut(name, 100)
		if checkArgument(field, name); slices.Contains(pathOf(name), core.AnyItem) {
			mistakes = append(mistakes, core.Invalidf(field, "has a *, and a pin fills one argument: name that one"))
		} else if !isPin(gjson.ParseBytes(g.Pin[name])) {
			mistakes = append(mistakes, core.Invalidf(field, `must be subject, tenant_id, context.NAME, trigger:/POINTER or {"value": …}`))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(g.Sources)) {
		field, sources := "sources."+core.Cut(name, 100), g.Sources[name]
		argument, _ := linksOf(name)
		if checkArgument(field, argument); len(sources) == 0 || len(sources) > maxSources {
			mistakes = append(mistakes, core.Invalidf(field, "must list 1 to %d sources", maxSources))
		} else if i := slices.IndexFunc(sources, func(source string) bool { return !isSource(source) }); i >= 0 {
			mistakes = append(mistakes, core.Invalidf(field, "%.100q is not a source: use request, context.NAME, trigger:/POINTER or TOOL:/POINTER", sources[i]))
		}
	}
	for i, limit := range g.Limits {
		if limit.Sum != "" {
			checkArgument(fmt.Sprintf("limits[%d].sum", i), limit.Sum)
		}
		for _, name := range limit.By {
			checkArgument(fmt.Sprintf("limits[%d].by", i), name)
		}
	}
	return errors.Join(mistakes...)
}

// describes reports false if a schema plainly has nothing at a path: it lists other properties there, or a name stands for an item.
func describes(node gjson.Result, path []string) bool {
	if len(path) == 0 || path[0] == core.AnyItem && !node.Get("items").IsObject() || slices.ContainsFunc(node.Get("@keys").Array(), func(keyword gjson.Result) bool {
		return slices.Contains([]string{"$ref", "allOf", "anyOf", "oneOf", "then"}, keyword.Str)
	}) {
		return true
	}
	if items := node.Get("items"); items.IsObject() {
		_, err := strconv.Atoi(path[0])
		return (path[0] == core.AnyItem || err == nil) && describes(items, path[1:])
	}
	properties := node.Get("properties")
	property := pointer.At(properties, pointer.Join(path[:1]))
	return len(properties.Map()) == 0 || property.Exists() && describes(property, path[1:])
}

func isPin(place gjson.Result) bool {
	if place.IsObject() {
		return len(place.Map()) == 1 && place.Get("value").Exists()
	}
	_, _, ok := vouched(place.Str, nil, nil)
	return ok || place.Str == "subject" || place.Str == "tenant_id"
}

func isSource(source string) bool {
	_, _, ok := vouched(source, nil, nil)
	tool, at, isReply := strings.Cut(source, ":")
	return ok || source == fromRequest || isReply && tool+":" != fromTrigger && toolName.MatchString(tool) && (at == "" || pointer.Valid(at))
}
