// Package core holds Nightshift's vocabulary: jobs, grants, tools, steps and error kinds.
// It does no I/O and imports no other package of this module.
package core

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

// ErrorKind says whose fault an error is.
type ErrorKind string

// The kinds of error that a caller can be shown.
const (
	Malformed    ErrorKind = "malformed"
	Invalid      ErrorKind = "invalid"
	Unauthorized ErrorKind = "unauthorized"
	Forbidden    ErrorKind = "forbidden"
	NotFound     ErrorKind = "not_found"
	Conflict     ErrorKind = "conflict"
	Gone         ErrorKind = "gone"
	TooLarge     ErrorKind = "too_large"
	Unsupported  ErrorKind = "unsupported"
	TooMany      ErrorKind = "too_many"
	Unavailable  ErrorKind = "unavailable"
)

var statuses = map[ErrorKind]int{
	Malformed:    http.StatusBadRequest,
	Invalid:      http.StatusUnprocessableEntity,
	Unauthorized: http.StatusUnauthorized,
	Forbidden:    http.StatusForbidden,
	NotFound:     http.StatusNotFound,
	Conflict:     http.StatusConflict,
	Gone:         http.StatusGone,
	TooLarge:     http.StatusRequestEntityTooLarge,
	Unsupported:  http.StatusUnsupportedMediaType,
	TooMany:      http.StatusTooManyRequests,
	Unavailable:  http.StatusServiceUnavailable,
}

// Status is the HTTP status that the API and the console answer this kind with.
func (k ErrorKind) Status() int { return statuses[k] }

// Error is an error whose message is written for the caller. Any other error is private and only logged.
type Error struct {
	Kind       ErrorKind
	Field      string
	Message    string
	RetryAfter time.Duration
}

func (e *Error) Error() string {
	if e.Field == "" {
		return e.Message
	}
	return e.Field + ": " + e.Message
}

// Errorf makes an Error of the given kind.
func Errorf(kind ErrorKind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// Invalidf reports a wrong field. The message should say how to fix it.
func Invalidf(field, format string, args ...any) *Error {
	return &Error{Kind: Invalid, Field: field, Message: fmt.Sprintf(format, args...)}
}

// KindOf returns the kind of the Error in err's chain, or "" if there is none.
func KindOf(err error) ErrorKind {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Kind
	}
	return ""
}

// TooManyf reports a limit that has been reached, and how long the caller should wait.
func TooManyf(wait time.Duration, format string, args ...any) error {
	return &Error{Kind: TooMany, Message: fmt.Sprintf(format, args...), RetryAfter: wait}
}
