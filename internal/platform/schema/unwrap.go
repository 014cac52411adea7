package schema

import (
	"encoding/json"
	"errors"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// maxWrappings is how many strings deep a value may be wrapped.
const maxWrappings = 3

// Unwrap is Validate for a model's arguments. Models often write a value's JSON inside a string, as in {"ids": "[1, 2]"}.
// Where the schema takes no string and does take the JSON inside it, Unwrap returns the text with that JSON in its place.
// Otherwise it returns the text as it is, and Validate's error.
func Unwrap(source core.Object, text []byte) ([]byte, error) {
	original := validate(source, text)
	mended, err := text, original
	for range maxWrappings {
		wrapped := map[string]bool{}
		if failure, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
			findStrings(failure, wrapped)
		} else if errors.Is(err, errNotObject) {
			wrapped[""] = true
		} else {
			break
		}
		mended = appendUnwrapped(nil, gjson.ParseBytes(mended), "", wrapped)
		if err = validate(source, mended); err == nil {
			return mended, nil
		}
	}
	return text, asMismatch(original)
}

// findStrings marks the places whose only fault is that they hold a string. Any other fault means that some branch takes a string there.
func findStrings(failure *jsonschema.ValidationError, wrapped map[string]bool) {
	for _, cause := range failure.Causes {
		findStrings(cause, wrapped)
	}
	if len(failure.Causes) > 0 {
		return
	}
	place := ""
	for _, name := range failure.InstanceLocation {
		place += strconv.Quote(name)
	}
	wrongType, ok := failure.ErrorKind.(*kind.Type)
	soFar, seen := wrapped[place]
	wrapped[place] = ok && wrongType.Got == "string" && (soFar || !seen)
}

// appendUnwrapped copies a value, keeping its key order and the digits of its numbers.
func appendUnwrapped(out []byte, value gjson.Result, place string, wrapped map[string]bool) []byte {
	if value.Type == gjson.String && wrapped[place] && json.Valid([]byte(value.Str)) {
		return append(out, value.Str...)
	}
	if value.Type != gjson.JSON {
		return append(out, value.Raw...)
	}
	isObject, brackets, first := value.IsObject(), "[]", true
	if isObject {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for key, item := range value.ForEach {
		if !first {
			out = append(out, ',')
		}
		if first = false; isObject {
			out = append(append(out, key.Raw...), ':')
		}
		out = appendUnwrapped(out, item, place+strconv.Quote(key.String()), wrapped)
	}
	return append(out, brackets[1])
}
