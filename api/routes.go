package api

import (
	"context"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// project is the prefix of the routes that take a project's key only.
const project = "/api/projects/{project_id}"

// routes registers the operations of one section of the document.
type routes struct {
	api huma.API
	tag string
}

// op names an operation, as in op{"GET /v1/sessions", 200, "listSessions", "List sessions"}.
type op struct {
	route   string
	status  int
	id      string
	summary string
}

// Inputs that many operations share.
type (
	none   struct{}
	byName struct {
		Name string `path:"name"`
	}
	byID struct {
		ID uuid.UUID `path:"id" format:"uuid"`
	}
	body[T any]      struct{ Body T }
	namedBody[T any] struct {
		Name string `path:"name"`
		Body T
	}
	idBody[T any] struct {
		ID   uuid.UUID `path:"id" format:"uuid"`
		Body T
	}
)

// operation fills in what follows from the path: the credentials that it takes, and the project's id.
func (r routes) operation(o op) huma.Operation {
	method, route, _ := strings.Cut(o.route, " ")
	out := huma.Operation{
		Method: method, Path: route, DefaultStatus: o.status, OperationID: o.id, Summary: o.summary, Tags: []string{r.tag},
		// readBody has read the body already, within its limits.
		MaxBodyBytes: -1, BodyReadTimeout: -1,
	}
	switch {
	case strings.HasSuffix(o.summary, "(project key only)"):
		out.Security = []map[string][]string{{"projectKey": {}}}
	case strings.HasPrefix(route, "/v1/"):
		out.Security = []map[string][]string{{"projectKey": {}}, {"token": {}}}
	case strings.HasPrefix(route, project):
		out.Security = []map[string][]string{{"projectKey": {}}}
		out.Parameters = []*huma.Param{{Name: "project_id", In: "path", Required: true, Schema: &huma.Schema{Type: huma.TypeString, Format: "uuid"}}}
	}
	// A mistyped filter must not quietly list everything.
	out.RejectUnknownQueryParameters = out.Security != nil
	return out
}

// problemResponse describes errors for an operation that lists its own responses.
func problemResponse(doc *huma.OpenAPI) *huma.Response {
	return &huma.Response{Description: "Error", Content: map[string]*huma.MediaType{problemType: {Schema: schemaOf[Problem](doc)}}}
}

// answer registers an operation that answers with a JSON body.
func answer[I, O any](r routes, o op, handle func(context.Context, core.Caller, *I) (O, error)) {
	described := r.operation(o)
	huma.Register(r.api, described, func(ctx context.Context, in *I) (*body[O], error) {
		out, err := handle(ctx, callerOf(ctx), in)
		if err != nil {
			return nil, problemOf(ctx, err)
		}
		return &body[O]{out}, nil
	})
	describeInputs(r.api.OpenAPI(), described.Method, described.Path)
}

// remove registers a DELETE, which answers 204.
func remove[I any](r routes, route, id, summary string, handle func(context.Context, core.Caller, *I) error) {
	huma.Register(r.api, r.operation(op{"DELETE " + route, http.StatusNoContent, id, summary}), func(ctx context.Context, in *I) (*none, error) {
		if err := handle(ctx, callerOf(ctx), in); err != nil {
			return nil, problemOf(ctx, err)
		}
		return nil, nil
	})
}

// The adapters below take a service method's one argument from where its route has it.

func plain[O any](method func(context.Context, core.Caller) (O, error)) func(context.Context, core.Caller, *none) (O, error) {
	return func(ctx context.Context, c core.Caller, _ *none) (O, error) { return method(ctx, c) }
}

func query[Q, O any](method func(context.Context, core.Caller, Q) (O, error)) func(context.Context, core.Caller, *Q) (O, error) {
	return func(ctx context.Context, c core.Caller, in *Q) (O, error) { return method(ctx, c, *in) }
}

func posted[B, O any](method func(context.Context, core.Caller, B) (O, error)) func(context.Context, core.Caller, *body[B]) (O, error) {
	return func(ctx context.Context, c core.Caller, in *body[B]) (O, error) { return method(ctx, c, in.Body) }
}

func named[O any](method func(context.Context, core.Caller, string) (O, error)) func(context.Context, core.Caller, *byName) (O, error) {
	return func(ctx context.Context, c core.Caller, in *byName) (O, error) { return method(ctx, c, in.Name) }
}

func identified[O any](method func(context.Context, core.Caller, uuid.UUID) (O, error)) func(context.Context, core.Caller, *byID) (O, error) {
	return func(ctx context.Context, c core.Caller, in *byID) (O, error) { return method(ctx, c, in.ID) }
}

// orZero reads an optional body.
func orZero[T any](given *T) (value T) {
	if given != nil {
		value = *given
	}
	return value
}
