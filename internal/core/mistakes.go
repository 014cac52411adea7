package core

import (
	"errors"
	"slices"
	"strings"
)

// Mistakes is all that is wrong with a request, so that it can be mended in one go. Its kind is that of the first.
type Mistakes []*Error

func (m Mistakes) Error() string {
	texts := make([]string, len(m))
	for i, e := range m {
		texts[i] = e.Error()
	}
	return strings.Join(texts, "; ")
}

// Unwrap lets errors.As find the first mistake.
func (m Mistakes) Unwrap() []error {
	errs := make([]error, len(m))
	for i, e := range m {
		errs[i] = e
	}
	return errs
}

// Add appends a mistake.
func (m *Mistakes) Add(e *Error) { *m = append(*m, e) }

// Concern reports whether any mistake is in a field, in a part of it, or in what it is a part of.
func (m Mistakes) Concern(field string) bool {
	within := func(part, whole string) bool {
		rest, ok := strings.CutPrefix(part, whole)
		return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
	}
	return slices.ContainsFunc(m, func(e *Error) bool { return within(e.Field, field) || within(field, e.Field) })
}

// MistakesIn returns the Errors that err joins. If it holds any other kind of error, that is the second result.
func MistakesIn(err error) (found Mistakes, other error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			more, other := MistakesIn(part)
			if other != nil {
				return nil, other
			}
			found = append(found, more...)
		}
		return found, nil
	}
	if e, ok := errors.AsType[*Error](err); ok {
		return Mistakes{e}, nil
	}
	return nil, err
}

// JoinFields makes the path of a field from its parts, of which any may be empty.
func JoinFields(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), ".")
}

// Within makes each mistake in err name the object that its field is in.
func Within(object string, err error) error {
	mistakes, err := MistakesIn(err)
	for _, e := range mistakes {
		err = errors.Join(err, &Error{Kind: e.Kind, Field: JoinFields(object, e.Field), Message: e.Message})
	}
	return err
}
