package api

import (
	"cmp"
	"errors"
	"net/http"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/schema"
)

// maxFieldErrors keeps the answer to a very wrong body small.
const maxFieldErrors = 10

// rewordings turn the messages of huma and encoding/json into ones that give the fix. A group is a field's name.
var rewordings = []struct {
	pattern *regexp.Regexp
	reason  string
}{
	{regexp.MustCompile(`^expected required property (\S+) to be present$`), "is required: add it"},
	{regexp.MustCompile(`^unexpected property$|^unknown query parameter$`), "is not a field of this request: remove it, or check its spelling in /docs"},
	{regexp.MustCompile(`^json: cannot unmarshal number \S+ into Go struct field \S*\.(\w+) of`), "must be a whole number, written without a point or an exponent"},
	{regexp.MustCompile(`^invalid date/time|RFC 3339 date-time$|^parsing time`), "must be an RFC 3339 time, such as 2027-01-31T09:00:00Z (in a query string, write + as %2B)"},
	{regexp.MustCompile(`RFC 4122 uuid|(?i:invalid (?:UUID|urn))`), "must be a UUID, as the API returned it"},
	{regexp.MustCompile(`^invalid integer$`), "must be a whole number"},
	{regexp.MustCompile(`^invalid float$`), "must be a number"},
	{regexp.MustCompile(`^invalid boolean$`), "must be true or false"},
}

// validateBody returns a middleware that validates an operation's JSON body. It stands in for huma's own validation,
// whose memory has no useful bound: see spec.Validate.
func validateBody(registry huma.Registry) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		c, op := humagin.Unwrap(ctx), ctx.Operation()
		read, _ := c.Get(bodyKey{})
		content, _ := read.([]byte)
		if len(content) == 0 || op.RequestBody == nil {
			next(ctx)
			return
		}
		if err := checkJSON(content); err != nil {
			abort(c, err)
			return
		}
		// The service validates a whole definition itself.
		if op.Metadata[wholeDefinition] == nil {
			if problem := checkShape(registry, op.RequestBody.Content["application/json"].Schema, content); problem != nil {
				writeProblem(c, problem)
				return
			}
		}
		next(ctx)
	}
}

// checkJSON refuses what is not JSON in UTF-8, and JSON that parsers read differently. With a repeated key, the last
// value would be validated while the first could still be used.
func checkJSON(content []byte) error {
	if !utf8.Valid(content) {
		return core.Errorf(core.Malformed, "the body is not UTF-8, so it is not JSON: save it as UTF-8")
	}
	err := schema.Unambiguous(content)
	if mismatch, ok := errors.AsType[*schema.Mismatch](err); ok {
		return core.Invalidf(cmp.Or(mismatch.Field(), "body"), "%s: remove it, or send it as a string", mismatch.Reason)
	} else if err != nil {
		return &core.Error{Kind: core.Malformed, Field: "body", Message: "is not JSON: " + err.Error()}
	}
	return nil
}

// checkShape returns what is wrong with valid JSON under an operation's schema, or nil.
func checkShape(registry huma.Registry, s *huma.Schema, content []byte) *Problem {
	var errs []error
	if !schema.FitsFloats(content) {
		errs = append(errs, &huma.ErrorDetail{Location: "body", Message: "has a number that is too large: send it as a string"})
	}
	for _, detail := range spec.Validate(registry, s, content) {
		detail.Location = core.JoinFields("body", detail.Location)
		errs = append(errs, detail)
	}
	if len(errs) == 0 {
		return nil
	}
	return validationProblem(http.StatusUnprocessableEntity, "", errs...)
}

// validationProblem turns huma's validation errors into a Problem, with messages that name the fix.
func validationProblem(status int, message string, errs ...error) *Problem {
	var wrong []FieldError
	var details []string
	for _, err := range errs[:min(len(errs), maxFieldErrors)] {
		found, ok := errors.AsType[*huma.ErrorDetail](err)
		if !ok {
			continue
		}
		in, field, _ := strings.Cut(found.Location, ".")
		if in == "path" && field == "version" {
			return newProblem(http.StatusNotFound, "version: there is no such version, because they are whole numbers from 1")
		} else if in == "path" {
			return newProblem(http.StatusNotFound, field+": there is nothing with that id, which should be a UUID")
		}
		field, reason, reworded := reword(field, found.Message)
		if reworded {
			status = http.StatusUnprocessableEntity
		}
		field = core.Cut(cmp.Or(field, in), 200)
		wrong, details = append(wrong, FieldError{field, reason}), append(details, field+": "+reason)
	}
	p := newProblem(status, cmp.Or(strings.Join(details, "; "), message))
	p.Errors = wrong
	return p
}

func reword(field, message string) (_, reason string, reworded bool) {
	for _, r := range rewordings {
		if match := r.pattern.FindStringSubmatch(message); match != nil {
			if len(match) > 1 {
				field = strings.TrimPrefix(field+"."+match[1], ".")
			}
			return field, r.reason, true
		}
	}
	return field, message, false
}
