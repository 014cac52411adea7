package inbound

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Apply returns the grant that the event's job runs under, or an error that says why the event starts no job.
// The error quotes nothing from the event.
func (e Event) Apply(rules core.EventRules, grant core.Grant) (_ core.Grant, err error) {
	for _, place := range slices.Sorted(maps.Keys(rules.Match)) {
		value := e.at(place)
		if slices.ContainsFunc(rules.Match[place], func(allowed json.RawMessage) bool { return equal(value, gjson.ParseBytes(allowed)) }) {
			continue
		}
		if !value.Exists() {
			return grant, fmt.Errorf("match: the event has nothing at %s", place)
		}
		return grant, fmt.Errorf("match: the value at %s is not one of those allowed", place)
	}
	if e.signature == "slack" && e.fromOwnBot() && !e.asksForBots(rules) {
		return grant, errOwnBot
	}
	if rules.SubjectFrom != "" {
		if grant.Subject, err = e.id("subject_from", rules.SubjectFrom); err != nil {
			return grant, err
		}
		grant.Subject = rules.SubjectPrefix + grant.Subject
	}
	if rules.TenantFrom != "" {
		if grant.TenantID, err = e.id("tenant_from", rules.TenantFrom); err != nil {
			return grant, err
		}
	}
	return grant, grant.Check("the event's ")
}

// id returns the subject or the tenant at a place. It refuses the values that many end-users could share: an empty
// text, a boolean, and a text in which decoding has replaced a character.
func (e Event) id(field, place string) (string, error) {
	value := e.at(place)
	text := value.Str
	switch value.Type {
	case gjson.Null:
		return "", fmt.Errorf("%s: the value at %s is missing or null", field, place)
	case gjson.Number:
		text = value.Raw // a float would round a long id to its neighbour's
	case gjson.JSON, gjson.True, gjson.False:
		return "", fmt.Errorf("%s: the value at %s is not a string or a number", field, place)
	}
	if strings.TrimSpace(text) == "" || strings.ContainsRune(text, utf8.RuneError) {
		return "", fmt.Errorf("%s: the value at %s is empty, or is not UTF-8 text", field, place)
	}
	return text, nil
}

// equal compares values as text, because a header or a form has only text. A missing value equals null.
func equal(value, allowed gjson.Result) bool {
	if value.Type == gjson.Null || allowed.Type == gjson.Null {
		return value.Type == allowed.Type
	}
	return value.Type != gjson.JSON && asText(value) == asText(allowed)
}

func asText(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str
	}
	if strings.Contains(value.Raw, ".") && !strings.ContainsAny(value.Raw, "eE") {
		return strings.TrimSuffix(strings.TrimRight(value.Raw, "0"), ".") // 100.0 is 100
	}
	return value.Raw
}
