package guard

import (
	"strings"

	"github.com/shopspring/decimal"
	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/pointer"
	"github.com/nightshift-agents/nightshift/internal/platform/schema"
)

// The places outside a call that a pin or a source can name.
const (
	fromRequest = "request"
	fromContext = "context."
	fromTrigger = "trigger:"
)

// pathOf reads the name of an argument, which is a pointer or a name at the top level.
func pathOf(argument string) []string {
	if strings.HasPrefix(argument, "/") {
		return pointer.Path(argument)
	}
	return []string{argument}
}

// argument returns the values of an argument, with each item of an array on its own, and without nulls. Many handlers
// read names in any case, so it does too.
func (j *judgement) argument(name string) []gjson.Result {
	return flatten(j.find(pathOf(name)))
}

func (j *judgement) find(path []string) []gjson.Result {
	return pointer.Find(j.arguments, path, func(name, key string) bool { return name == core.AnyItem || strings.EqualFold(name, key) })
}

// fieldsOf returns the values at a path in a JSON text, with each item of an array on its own.
func fieldsOf(text string, path []string) []gjson.Result {
	return flatten(pointer.Find(gjson.Parse(text), path, func(name, key string) bool { return name == core.AnyItem || name == key }))
}

func flatten(values []gjson.Result) (flat []gjson.Result) {
	for _, value := range values {
		if value.IsArray() {
			flat = append(flat, flatten(value.Array())...)
		} else if value.Type != gjson.Null {
			flat = append(flat, value)
		}
	}
	return flat
}

// textsIn returns the text of everything in some values, however deep, but for the names in objects.
func textsIn(values ...gjson.Result) (texts []string) {
	for _, value := range values {
		if value.Type != gjson.JSON {
			texts = append(texts, value.String())
			continue
		}
		for _, part := range value.ForEach {
			texts = append(texts, textsIn(part)...)
		}
	}
	return texts
}

// textOf is the same for values that a handler would take for the same, such as 7, 7.0 and "7".
func textOf(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str
	}
	if number, ok := numberOf(value); ok {
		return number.String()
	}
	return string(schema.Canonical([]byte(value.Raw)))
}

// maxExponent keeps a number such as 1e999999999 from being written out.
const maxExponent = 1000

func numberOf(value gjson.Result) (decimal.Decimal, bool) {
	if value.Type != gjson.Number || len(value.Raw) > maxExponent {
		return decimal.Zero, false
	}
	number, err := decimal.NewFromString(value.Raw)
	return number, err == nil && max(number.Exponent(), -number.Exponent()) <= maxExponent
}

// vouched splits context.NAME or trigger:POINTER into the document that it names and a path in that.
func vouched(place string, context, event core.Object) (document core.Object, path []string, ok bool) {
	if name, ok := strings.CutPrefix(place, fromContext); ok {
		return context, []string{name}, name != ""
	}
	at, ok := strings.CutPrefix(place, fromTrigger)
	return event, pointer.Path(at), ok && pointer.Valid(at)
}
