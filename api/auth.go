package api

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/gin-gonic/gin"
	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/core"
)

type callerKey struct{}

// callerOf returns who sent the request, or the zero Caller on a public route.
func callerOf(ctx context.Context) core.Caller {
	caller, _ := ctx.Value(callerKey{}).(core.Caller)
	return caller
}

// guard checks every request against the permission that its route needs, before the body is read.
type guard struct {
	app *app.Services
	// routes is keyed by method and Gin pattern, as in "GET /v1/sessions/:id".
	routes map[string]core.Permission
	// builtins names the built-in agent that a route belongs to, by the same keys. The route goes with its agent.
	builtins map[string]string
}

var ginPattern = strings.NewReplacer("{", ":", "}", "")

// add records the permission of a route that is written as in the OpenAPI document.
func (g guard) add(route string, required core.Permission) {
	g.routes[ginPattern.Replace(route)] = required
}

func (g guard) check(c *gin.Context) {
	forBrowsers := strings.HasPrefix(c.Request.URL.Path, "/v1/")
	if forBrowsers && c.Request.Method == http.MethodOptions && c.GetHeader("Origin") != "" {
		preflight(c, g.app)
		return
	}
	route := c.Request.Method + " " + c.FullPath()
	required := g.routes[route]
	// A request that matched no route goes on to its 404 or 405.
	if required == public || c.FullPath() == "" {
		return
	}
	caller, err := g.authenticate(c)
	if forBrowsers {
		allowOrigin(c, g.app, caller.ProjectID)
	}
	if err == nil {
		err = g.authorize(c, caller, required)
	}
	if agent := g.builtins[route]; err == nil && agent != "" {
		err = g.app.Definitions.CheckBuiltin(c.Request.Context(), caller, agent)
	}
	if err != nil {
		abort(c, err)
		return
	}
	c.Request = c.Request.WithContext(context.WithValue(c.Request.Context(), callerKey{}, caller))
}

// authenticate finds out who is calling. If a request has both a key and a token, the token counts, because it may do
// less. The exception is the routes under /api/projects, where a token is of no use.
func (g guard) authenticate(c *gin.Context) (core.Caller, error) {
	key := c.GetHeader("X-API-Key")
	scheme, token, _ := strings.Cut(c.GetHeader("Authorization"), " ")
	switch hasToken := strings.EqualFold(scheme, "Bearer"); {
	case key != "" && (!hasToken || strings.HasPrefix(c.FullPath(), "/api/")):
		return g.app.Access.AuthenticateKey(c.Request.Context(), key)
	case hasToken:
		return g.app.Access.AuthenticateToken(c.Request.Context(), strings.TrimSpace(token))
	}
	return core.Caller{}, core.Errorf(core.Unauthorized, "send the project key in X-API-Key, or on /v1 an end-user's token in Authorization: Bearer")
}

func (g guard) authorize(c *gin.Context, caller core.Caller, required core.Permission) error {
	if refusal := caller.Require(required); refusal != nil {
		if caller.Token != nil {
			return cmp.Or(g.checkVisible(c, caller), refusal)
		}
		return refusal
	}
	if id, ok := c.Params.Get("project_id"); ok && !strings.EqualFold(id, caller.ProjectID.String()) {
		return core.Errorf(core.NotFound, "project_id: this key belongs to project %s", caller.ProjectID)
	}
	return nil
}

// checkVisible returns NotFound if the path names a job or a session that the caller cannot see.
// Someone else's job is therefore a 404 on every route, and only the caller's own can be a 403.
func (g guard) checkVisible(c *gin.Context, caller core.Caller) (err error) {
	switch route := c.FullPath(); {
	case strings.HasPrefix(route, ginPattern.Replace(job)):
		id, _ := uuid.Parse(c.Param("job_id")) // A malformed id matches no row.
		_, err = g.app.Jobs.Get(c.Request.Context(), caller, id)
	case strings.HasPrefix(route, ginPattern.Replace(session)):
		id, _ := uuid.Parse(c.Param("id"))
		_, err = g.app.Jobs.Session(c.Request.Context(), caller, id)
	}
	return err
}
