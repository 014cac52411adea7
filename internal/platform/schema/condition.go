package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// MayMatch reports whether a JSON object matches a schema that is used as a condition, or cannot be judged by it. In
// the second case, doubt says why. Without a schema, everything matches.
//
// A failed validation is not always a "no". The string "5000" fails a test for a number over 100, and the key "Amount"
// fails a test that requires "amount", yet many handlers would read both as an amount of 5000.
func MayMatch(condition core.Object, text []byte) (may bool, doubt string) {
	if len(condition) == 0 {
		return true, ""
	}
	err := validate(condition, text)
	failure, judged := errors.AsType[*jsonschema.ValidationError](err)
	switch {
	case err == nil:
		return true, ""
	case !judged:
		return true, err.Error()
	}
	if wrong := wrongType(failure); wrong != nil {
		return true, asMismatch(wrong).Error()
	}
	named := propertyNames(gjson.ParseBytes(condition))
	eachKey(gjson.ParseBytes(text), func(key string, _ gjson.Result) {
		if !slices.Contains(named, key) && slices.ContainsFunc(named, func(name string) bool { return strings.EqualFold(name, key) }) {
			doubt = fmt.Sprintf("%q differs only in case from a name in the condition", key)
		}
	})
	return doubt != "", doubt
}

// wrongType returns the first fault, at any depth, that is a value of the wrong type, or that is unlisted and so may be one.
func wrongType(failure *jsonschema.ValidationError) *jsonschema.ValidationError {
	if _, ok := failure.ErrorKind.(*kind.Type); ok || failure == errUnlisted {
		return failure
	}
	for _, cause := range failure.Causes {
		if wrong := wrongType(cause); wrong != nil {
			return wrong
		}
	}
	return nil
}

// propertyNames lists the properties that a schema describes or requires, at any depth.
func propertyNames(source gjson.Result) (names []string) {
	eachKey(source, func(keyword string, value gjson.Result) {
		if keyword == "properties" {
			value = value.Get("@keys")
		} else if keyword != "required" {
			return
		}
		for _, name := range value.Array() {
			names = append(names, name.Str)
		}
	})
	return names
}

// eachKey visits the members of every object in a JSON value.
func eachKey(of gjson.Result, visit func(key string, value gjson.Result)) {
	if of.Type != gjson.JSON {
		return
	}
	for key, value := range of.ForEach {
		if key.Type == gjson.String {
			visit(key.Str, value)
		}
		eachKey(value, visit)
	}
}
