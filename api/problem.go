package api

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/nightshift-agents/nightshift/internal/app/definitions"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// Problem is an RFC 9457 problem document.
type Problem struct {
	Type   string       `json:"type" doc:"Always about:blank."`
	Title  string       `json:"title" doc:"The status code's name."`
	Status int          `json:"status" doc:"The HTTP status code."`
	Detail string       `json:"detail" doc:"What is wrong, and the fix."`
	Errors []FieldError `json:"errors,omitempty" doc:"Each wrong field, when the request had some."`

	headers http.Header
}

// FieldError is one wrong field. It never repeats the value, which may be a secret.
type FieldError struct {
	Field   string `json:"field" doc:"The field's path in the body, or the parameter's name."`
	Message string `json:"message" doc:"What is wrong with it, and the fix."`
}

const (
	problemType = "application/problem+json"
	// statusClientLeft is logged for a request whose caller disconnected. Nobody receives it.
	statusClientLeft = 499
)

func (p *Problem) Error() string { return p.Detail }

// GetStatus implements huma.StatusError.
func (p *Problem) GetStatus() int { return p.Status }

// GetHeaders implements huma.HeadersError.
func (p *Problem) GetHeaders() http.Header { return p.headers }

// ContentType implements huma.ContentTypeFilter.
func (p *Problem) ContentType(string) string { return problemType }

func newProblem(status int, detail string) *Problem {
	return &Problem{Type: "about:blank", Title: http.StatusText(status), Status: status, Detail: detail, headers: http.Header{}}
}

// problemOf turns any error into a response. Only a core.Error's message is shown to the caller; other errors are logged.
func problemOf(ctx context.Context, err error) *Problem {
	public, ok := errors.AsType[*core.Error](err)
	switch {
	case ok:
	case ctx.Err() != nil:
		return newProblem(statusClientLeft, "the request was abandoned")
	case store.Down(err):
		slog.Warn("PostgreSQL is away", "error", err)
		public = &core.Error{Kind: core.Unavailable, RetryAfter: time.Second, Message: "the database cannot be reached: try again, with an Idempotency-Key if this was a submit"}
	default:
		slog.Error("a request failed", "error", err)
		return newProblem(http.StatusInternalServerError, "something went wrong on the server, whose log says what")
	}
	p := newProblem(public.Kind.Status(), public.Error())
	if mistakes, ok := errors.AsType[core.Mistakes](err); ok {
		p.Detail = mistakes[:min(len(mistakes), maxFieldErrors)].Error()
		p.addFields(mistakes[:min(len(mistakes), definitions.MaxMistakes)]...)
	} else {
		p.addFields(public)
	}
	if public.RetryAfter > 0 {
		p.headers.Set("Retry-After", strconv.Itoa(int(math.Ceil(public.RetryAfter.Seconds()))))
	}
	if public.Kind == core.Unauthorized {
		p.headers.Set("WWW-Authenticate", "Bearer")
	}
	return p
}

func (p *Problem) addFields(mistakes ...*core.Error) {
	for _, e := range mistakes {
		if e.Field != "" {
			p.Errors = append(p.Errors, FieldError{e.Field, e.Message})
		}
	}
}

// abort responds with an error from a middleware or a plain Gin handler.
func abort(c *gin.Context, err error) { writeProblem(c, problemOf(c.Request.Context(), err)) }

func writeProblem(c *gin.Context, p *Problem) {
	maps.Copy(c.Writer.Header(), p.headers)
	c.Data(p.Status, problemType, core.JSON(p))
	c.Abort()
}
