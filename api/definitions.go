package api

import (
	"context"
	"net/http"
	"reflect"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gin-gonic/gin"

	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// maxApplyBody holds some thousands of definitions.
const maxApplyBody = 16 << 20

const applyRoute = project + "/apply"

func applyRoutes(r routes, s *app.Services) {
	handle(r, op{"POST " + applyRoute, core.WriteDefinitions, 200, "applyDefinitions", "Make the project match a set of definitions"}, fromBody(s.Definitions.Apply))
	handle(r, op{"GET " + project + "/export", core.ReadDefinitions, 200, "exportDefinitions", "Read all of the project's definitions"}, noInput(s.Definitions.Export))
}

// schemaRoute publishes the JSON Schema of nightshift.yaml.
func schemaRoute(engine *gin.Engine, g guard) {
	schema := sync.OnceValue(spec.FileSchema)
	g.add("GET "+spec.SchemaPath, public)
	engine.GET(spec.SchemaPath, func(c *gin.Context) {
		// An editor that runs in a browser fetches it from another origin.
		c.Header("Access-Control-Allow-Origin", "*")
		c.Data(http.StatusOK, "application/schema+json", schema())
	})
}

func isApply(c *gin.Context) bool { return c.FullPath() == ginPattern.Replace(applyRoute) }

// whole is the body of a PUT, which is documented as a D. The service validates it, as it does a definition in a file.
type whole[D any] struct{ core.Object }

// Schema implements huma.SchemaProvider.
func (whole[D]) Schema(registry huma.Registry) *huma.Schema {
	return registry.Schema(reflect.TypeFor[D](), true, "")
}

// wholeDefinition marks, in its metadata, an operation whose body is a whole.
const wholeDefinition = "wholeDefinition"

// handlePut registers an operation whose body is a whole.
func handlePut[I, O any](r routes, o op, fn func(context.Context, core.Caller, *I) (O, error)) {
	described := r.declare(o)
	described.Metadata = map[string]any{wholeDefinition: true}
	register(r, described, fn)
}

// putByName and putByNameOrID turn a service method that takes a D as JSON into a handler.

func putByName[D, O any](method func(context.Context, core.Caller, string, core.Object) (O, error)) func(context.Context, core.Caller, *namedBody[whole[D]]) (O, error) {
	return func(ctx context.Context, c core.Caller, in *namedBody[whole[D]]) (O, error) {
		return method(ctx, c, in.Name, in.Body.Object)
	}
}

func putByNameOrID[D, O any](method func(context.Context, core.Caller, string, core.Object) (O, error)) func(context.Context, core.Caller, *refBody[whole[D]]) (O, error) {
	return func(ctx context.Context, c core.Caller, in *refBody[whole[D]]) (O, error) {
		return method(ctx, c, in.Ref, in.Body.Object)
	}
}
