// Package api is the HTTP interface, on Gin. Its types are the one source of validation and of the OpenAPI document.
package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"

	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/medcodes"
)

// Gin and huma keep these settings in global variables. Package spec sets those of validation.
func init() {
	gin.SetMode(gin.ReleaseMode)
	huma.NewError = func(status int, message string, errs ...error) huma.StatusError {
		return validationProblem(status, message, errs...)
	}
}

// Options is what the API serves.
type Options struct {
	Services *app.Services
	Codes    *medcodes.Library
	Version  string
	// Ready returns an error while the process should get no traffic.
	Ready func(context.Context) error
}

// New returns the API's handler.
func New(opts Options) http.Handler {
	engine, _ := build(opts)
	return engine
}

// Document returns the OpenAPI document. It needs no running service.
func Document(version string) *huma.OpenAPI {
	_, api := build(Options{Services: &app.Services{}, Version: version})
	return api.OpenAPI()
}

func build(opts Options) (*gin.Engine, huma.API) {
	engine := gin.New()
	// A subject may contain a slash, so routes are matched on the escaped path, and checkURL unescapes the values.
	engine.UseEscapedPath, engine.UnescapePathValues = true, false
	// A redirect would turn a POST into a GET in many clients.
	engine.RedirectTrailingSlash, engine.HandleMethodNotAllowed = false, true
	g := guard{opts.Services, map[string]core.Permission{}, map[string]string{}}
	engine.Use(observe, checkURL, g.check, readBody)
	engine.NoRoute(func(c *gin.Context) { abort(c, core.Errorf(core.NotFound, "there is no such route: see /docs")) })
	engine.NoMethod(func(c *gin.Context) {
		writeProblem(c, newProblem(http.StatusMethodNotAllowed, "this route takes "+c.Writer.Header().Get("Allow")))
	})

	api := humagin.New(engine, describeAPI(opts.Version))
	api.UseMiddleware(validateBody(api.OpenAPI().Components.Schemas))
	r, s := routes{api: api, guard: g}, opts.Services
	jobRoutes(r, s)
	streamRoutes(r, s)
	rerunRoutes(r, s)
	sessionRoutes(r, s)
	fileRoutes(r, s)
	agentRoutes(r, s)
	versionRoutes(r, s)
	toolRoutes(r, s)
	toolResultRoutes(r, s)
	mcpRoutes(r, s)
	scheduleRoutes(r, s)
	triggerRoutes(r, s)
	applyRoutes(r, s)
	deliveryRoutes(r, s)
	accessRoutes(r, s)
	projectRoutes(r, s)
	if opts.Codes != nil || opts.Services.Jobs == nil {
		codeRoutes(routes{api, g, "code-research"}, opts.Codes)
	}
	healthRoutes(r, opts.Ready)
	finishDocument(api.OpenAPI())
	schemaRoute(engine, g)
	referenceRoutes(engine, g, api.OpenAPI())
	return engine, api
}
