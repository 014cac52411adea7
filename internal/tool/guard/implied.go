package guard

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/pointer"
	"github.com/nightshift-agents/nightshift/internal/platform/schema"
)

// A bound in approval_when would be no bound if a model could split an amount. So it also limits a subject's total for a day.

const impliedWindow = 24 * 60 * 60

// step is smaller than any amount, and turns "below 100" into "at most".
var step = decimal.New(1, -18)

// impliedLimits returns a limit for each bound in the tool's approval_when that concerns the call.
func (j *judgement) impliedLimits() (rules []rule) {
	if j.tool.ApprovalWhen == nil {
		return nil
	}
	condition := gjson.ParseBytes(j.tool.ApprovalWhen)
	var visit func(node gjson.Result, path []string, branch string, negated bool, depth int)
	visit = func(node gjson.Result, path []string, branch string, negated bool, depth int) {
		if !node.IsObject() || depth > maxSchemaDepth {
			return
		}
		for key, value := range node.ForEach {
			switch keyword := key.Str; keyword {
			case "properties":
				for name, property := range value.ForEach {
					visit(property, append(slices.Clip(path), name.Str), branch, negated, depth+1)
				}
			case "items", "contains":
				visit(value, append(slices.Clip(path), core.AnyItem), branch, negated, depth+1)
			case "allOf", "anyOf", "oneOf":
				for i, part := range value.Array() {
					visit(part, path, fmt.Sprint(branch, "/", i), negated, depth+1)
				}
			case "not", "then", "else":
				visit(value, path, branch+"/"+keyword, negated != (keyword == "not"), depth+1)
			case "$ref":
				// References can multiply, so fewer of them are followed.
				visit(pointer.At(condition, strings.TrimPrefix(value.Str, "#")), path, branch, negated, depth+maxSchemaDepth/4)
			default:
				if r, ok := boundOf(keyword, value, negated); ok && len(path) > 0 && j.concerns(path, r) {
					r.Sum, r.name = argumentAt(path), "approval_when"+branch+pointer.Join(path)
					if !slices.ContainsFunc(rules, func(other rule) bool { return other.name == r.name }) {
						rules = append(rules, r)
					}
				}
			}
		}
	}
	visit(condition, nil, "", false, 0)
	return rules
}

// boundOf reads a keyword that makes large amounts match a condition: a minimum, or under "not" a maximum.
func boundOf(keyword string, value gjson.Result, negated bool) (r rule, ok bool) {
	bound, ok := numberOf(value)
	r = rule{Limit: core.Limit{Max: value.Num, WindowSeconds: impliedWindow}, max: bound, implied: true}
	switch {
	case keyword == "minimum" && !negated, keyword == "exclusiveMaximum" && negated:
		r.max = bound.Sub(step)
	case keyword == "exclusiveMinimum" && !negated, keyword == "maximum" && negated:
	default:
		return r, false
	}
	return r, ok && bound.IsPositive()
}

// concerns reports whether the call has the amount at a path, and would be held if that were just past a bound.
// So a bound for dollars does not limit a call in yen.
func (j *judgement) concerns(path []string, bound rule) bool {
	if len(j.argument(argumentAt(path))) == 0 {
		return false
	}
	if slices.Contains(path, core.AnyItem) {
		return true
	}
	larger, err := Pin(j.call.Arguments, []core.Pinned{{Path: path, Value: []byte(bound.max.Add(step).String())}})
	held, _ := schema.MayMatch(j.tool.ApprovalWhen, []byte(larger))
	return held || err != nil
}

// argumentAt undoes pathOf.
func argumentAt(path []string) string {
	if len(path) == 1 && !strings.HasPrefix(path[0], "/") {
		return path[0]
	}
	return pointer.Join(path)
}
