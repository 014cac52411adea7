package api

import (
	"context"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/api/reference"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// project is the prefix of the routes that manage a project. The guard checks its id against the caller's key.
const project = "/api/projects/{project_id}"

// routes registers operations. Their sections and descriptions are in reference/text/operations.yaml.
type routes struct {
	api   huma.API
	guard guard
	// builtin names the built-in agent that the operations belong to, if any.
	builtin string
}

// op names an operation, as in op{"GET /v1/sessions", core.ReadJobs, 200, "listSessions", "List sessions"}.
type op struct {
	route   string
	needs   core.Permission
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

// declare puts a route under the guard, and returns its description for the OpenAPI document.
func (r routes) declare(o op) huma.Operation {
	r.guard.add(o.route, o.needs)
	if r.builtin != "" {
		r.guard.builtins[ginPattern.Replace(o.route)] = r.builtin
	}
	method, route, _ := strings.Cut(o.route, " ")
	out := huma.Operation{
		Method: method, Path: route, DefaultStatus: o.status, OperationID: o.id, Summary: o.summary,
		Security: security(o.needs), Extensions: map[string]any{reference.PermissionField: o.needs},
		// A mistyped filter must not quietly list everything. Probes and triggers' senders may add what they like.
		RejectUnknownQueryParameters: o.needs != public,
		// readBody has read the body already, within its limits, and validateBody has checked it.
		MaxBodyBytes: -1, BodyReadTimeout: -1, SkipValidateBody: true,
	}
	if strings.HasPrefix(route, project) {
		out.Parameters = []*huma.Param{{Name: "project_id", In: "path", Required: true, Schema: &huma.Schema{Type: huma.TypeString, Format: "uuid"}}}
	}
	return out
}

// handle registers an operation that responds with a JSON body.
func handle[I, O any](r routes, o op, fn func(context.Context, core.Caller, *I) (O, error)) {
	register(r, r.declare(o), fn)
}

func register[I, O any](r routes, described huma.Operation, fn func(context.Context, core.Caller, *I) (O, error)) {
	huma.Register(r.api, described, func(ctx context.Context, in *I) (*body[O], error) {
		out, err := fn(ctx, callerOf(ctx), in)
		if err != nil {
			return nil, problemOf(ctx, err)
		}
		return &body[O]{out}, nil
	})
	describeInputs(r.api.OpenAPI(), described.Method, described.Path)
}

// handleNoContent registers an operation that responds without a body.
func handleNoContent[I any](r routes, o op, fn func(context.Context, core.Caller, *I) error) {
	huma.Register(r.api, r.declare(o), func(ctx context.Context, in *I) (*none, error) {
		if err := fn(ctx, callerOf(ctx), in); err != nil {
			return nil, problemOf(ctx, err)
		}
		return nil, nil
	})
}

// Each adapter below turns a service method into a handler, and is named for where it finds the method's argument.

func noInput[O any](method func(context.Context, core.Caller) (O, error)) func(context.Context, core.Caller, *none) (O, error) {
	return func(ctx context.Context, c core.Caller, _ *none) (O, error) { return method(ctx, c) }
}

func fromQuery[Q, O any](method func(context.Context, core.Caller, Q) (O, error)) func(context.Context, core.Caller, *Q) (O, error) {
	return func(ctx context.Context, c core.Caller, in *Q) (O, error) { return method(ctx, c, *in) }
}

func fromBody[B, O any](method func(context.Context, core.Caller, B) (O, error)) func(context.Context, core.Caller, *body[B]) (O, error) {
	return func(ctx context.Context, c core.Caller, in *body[B]) (O, error) { return method(ctx, c, in.Body) }
}

func fromName[O any](method func(context.Context, core.Caller, string) (O, error)) func(context.Context, core.Caller, *byName) (O, error) {
	return func(ctx context.Context, c core.Caller, in *byName) (O, error) { return method(ctx, c, in.Name) }
}

func fromID[O any](method func(context.Context, core.Caller, uuid.UUID) (O, error)) func(context.Context, core.Caller, *byID) (O, error) {
	return func(ctx context.Context, c core.Caller, in *byID) (O, error) { return method(ctx, c, in.ID) }
}
