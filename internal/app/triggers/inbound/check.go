package inbound

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/pointer"
)

const (
	headerPrefix = "header:"
	maxPlace     = 512
	maxAllowed   = 1000
)

var (
	headerForm = regexp.MustCompile(`^` + headerPrefix + `[\w.-]+$`)
)

// Check says, as a core.Invalid error, why a trigger with this signature and run_as cannot have these rules.
func Check(rules core.EventRules, signature string, runAs core.Grant) error {
	for _, place := range slices.Sorted(maps.Keys(rules.Match)) {
		if err := checkCondition(place, rules.Match[place]); err != nil {
			return err
		}
	}
	switch {
	case rules.SubjectFrom == "" && rules.SubjectPrefix != "":
		return core.Invalidf("subject_prefix", "needs a subject_from: add one, or remove the prefix")
	case rules.SubjectFrom == "" && runAs.Subject == "":
		return core.Invalidf("run_as.subject", "is required: give the end-user's id, or take it from each event with subject_from")
	}
	return cmp.Or(
		checkSource("subject_from", rules.SubjectFrom, signature, "run_as.subject", runAs.Subject),
		checkSource("tenant_from", rules.TenantFrom, signature, "run_as.tenant_id", runAs.TenantID),
		core.CheckLabel("subject_prefix", rules.SubjectPrefix))
}

func checkCondition(place string, allowed []json.RawMessage) error {
	switch {
	case len(place) > maxPlace || !pointer.Valid(place) && !headerForm.MatchString(place):
		return core.Invalidf("match", "%.100q must be a JSON pointer of at most %d bytes, such as /data/object/status, or header:NAME", place, maxPlace)
	case len(allowed) == 0 || len(allowed) > maxAllowed:
		return core.Invalidf("match", "%q must have a list of 1 to %d allowed values", place, maxAllowed)
	case slices.ContainsFunc(allowed, func(value json.RawMessage) bool { return gjson.ParseBytes(value).Type == gjson.JSON }):
		return core.Invalidf("match", "%q may allow only strings, numbers, booleans and null: point to a value inside the object or the list", place)
	}
	return nil
}

// checkSource checks subject_from or tenant_from against the field of run_as that it stands for.
func checkSource(field, place, signature, fixedField, fixedValue string) error {
	name, isHeader := strings.CutPrefix(place, headerPrefix)
	isShop := strings.EqualFold(name, shopHeader) || strings.EqualFold("X-"+name, shopHeader)
	switch {
	case place == "":
		return nil
	case signature == "none":
		return core.Invalidf(field, `would let anyone with the URL choose whom a job runs as: use a signature other than "none"`)
	case isHeader && (signature != "shopify" || !isShop):
		return core.Invalidf(field, "must point into the body, because no signature covers a header. Only a shopify trigger may use header:%s", shopHeader)
	case !isHeader && !pointer.Valid(place):
		return core.Invalidf(field, "must be a JSON pointer, such as /data/object/customer")
	case fixedValue != "":
		return core.Invalidf(fixedField, "cannot be set together with %s: remove one of them", field)
	}
	return nil
}
