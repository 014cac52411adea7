package guard

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/pointer"
)

// quotedValue is how much of a value a reason quotes, in characters.
const quotedValue = 100

// checkSources stops a call that has a value from none of the places that its guard lists.
func (j *judgement) checkSources() {
	action := j.onBreach("")
	if len(j.tool.Guards.Sources) == 0 || j.waived(action, core.ProjectApproves) {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(j.tool.Guards.Sources)) {
		sources, stray := j.tool.Guards.Sources[name], j.strayValue
		argument, links := linksOf(name)
		if links {
			stray = j.strayLink
		}
		if what := stray(argument, sources); what != "" {
			j.Unsourced = true
			j.needs(action, core.ProjectApproves, fmt.Sprintf("The %s is from none of its sources (%s).", what, strings.Join(sources, ", ")))
		}
	}
}

// strayValue describes the first of an argument's values that no source has, or returns "".
func (j *judgement) strayValue(argument string, sources []string) string {
	left := j.argument(argument)
	for _, source := range sources {
		if len(left) > 0 {
			left = slices.DeleteFunc(left, j.foundIn(source))
		}
	}
	if len(left) == 0 {
		return ""
	}
	return fmt.Sprintf("value %s of %s", core.Cut(left[0].Raw, quotedValue), argument)
}

// foundIn returns the test of whether a source has a value.
func (j *judgement) foundIn(source string) func(gjson.Result) bool {
	if source == fromRequest {
		return j.requested()
	}
	known := map[string]bool{}
	for _, value := range j.valuesOf(source) {
		known[textOf(value)] = true
	}
	return func(value gjson.Result) bool { return known[textOf(value)] }
}

// valuesOf returns all that a source has. For the request, that is the queries and their inputs.
func (j *judgement) valuesOf(source string) (values []gjson.Result) {
	if document, path, ok := vouched(source, j.Context, j.Event); ok {
		return fieldsOf(string(document), path)
	}
	tool, at, _ := strings.Cut(source, ":")
	for _, step := range j.Evidence {
		if source == fromRequest {
			if step.Kind == core.Accepted {
				values = append(values, gjson.Result{Type: gjson.String, Str: step.Request.Query}, gjson.ParseBytes(step.Request.Inputs))
			}
		} else if step.Tool == tool && isReply(step) && gjson.Valid(cmp.Or(step.Kept, step.Text)) {
			values = append(values, fieldsOf(cmp.Or(step.Kept, step.Text), pointer.Path(at))...)
		}
	}
	return values
}

// requested returns the test of whether a value stands in a query or in one of its inputs.
func (j *judgement) requested() func(gjson.Result) bool {
	texts := textsIn(j.valuesOf(fromRequest)...)
	for i, text := range texts {
		texts[i] = lowerASCII(text)
	}
	return func(value gjson.Result) bool {
		spellings := []string{lowerASCII(textOf(value))}
		if number, ok := numberOf(value); ok && number.Equal(number.Round(2)) {
			spellings = append(spellings, number.StringFixed(2))
		}
		return slices.ContainsFunc(texts, func(text string) bool {
			return slices.ContainsFunc(spellings, func(phrase string) bool { return standsIn(text, phrase) })
		})
	}
}

// IsEvidence reports whether a step can be a source. What a model wrote never is, so nor is the request of a subagent or a follow-up.
func IsEvidence(step core.Step, bySubagent bool) bool {
	return isReply(step) || step.Kind == core.Accepted && !bySubagent && !step.Request.FollowUp
}

// isReply reports a successful result of one of the project's own tools. A client could give its tool any name and any result.
func isReply(step core.Step) bool {
	return step.Kind == core.ToolReturned && step.Outcome == core.CallSucceeded && step.ToolKind.Remote()
}

// Replies yields each tool whose replies some guards read, with the path that they read.
func Replies(g core.Guards) iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		for _, source := range slices.Concat(slices.Collect(maps.Values(g.Sources))...) {
			_, _, isVouched := vouched(source, nil, nil)
			if tool, at, ok := strings.Cut(source, ":"); ok && !isVouched && !yield(tool, pointer.Path(at)) {
				return
			}
		}
	}
}

// SourceTools lists the tools whose replies some guards read.
func SourceTools(g core.Guards) []string { return slices.Sorted(maps.Keys(maps.Collect(Replies(g)))) }

// ReadsEvent reports whether some guards name a field of a trigger's event.
func ReadsEvent(g core.Guards) bool {
	names := func(place string) bool { return strings.HasPrefix(place, fromTrigger) }
	for _, place := range g.Pin {
		if names(gjson.ParseBytes(place).Str) {
			return true
		}
	}
	for _, sources := range g.Sources {
		if slices.ContainsFunc(sources, names) {
			return true
		}
	}
	return false
}
