package api

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/service"
)

type callerKey struct{}

// callerOf is the zero Caller on a route that takes no credential.
func callerOf(ctx context.Context) core.Caller {
	caller, _ := ctx.Value(callerKey{}).(core.Caller)
	return caller
}

// authenticate guards by prefix, so a route added under one cannot be left open.
func authenticate(s *service.Service) gin.HandlerFunc {
	return func(c *gin.Context) {
		var caller core.Caller
		var err error
		switch route := c.FullPath(); {
		case c.Request.Method == http.MethodOptions && c.GetHeader("Origin") != "" && strings.HasPrefix(c.Request.URL.Path, "/v1/"):
			preflight(c, s)
			return
		case strings.HasPrefix(route, "/v1/"):
			caller, err = keyOrToken(c, s)
			allowOrigin(c, s, caller.ProjectID)
		case strings.HasPrefix(route, "/api/"):
			caller, err = projectKey(c, s)
		default:
			return
		}
		if err != nil {
			abort(c, err)
			return
		}
		c.Request = c.Request.WithContext(context.WithValue(c.Request.Context(), callerKey{}, caller))
	}
}

// keyOrToken prefers the token if both are sent, since it reaches less.
func keyOrToken(c *gin.Context, s *service.Service) (core.Caller, error) {
	if scheme, token, _ := strings.Cut(c.GetHeader("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return s.AuthenticateToken(c.Request.Context(), strings.TrimSpace(token))
	}
	if key := c.GetHeader("X-API-Key"); key != "" {
		return s.AuthenticateKey(c.Request.Context(), key)
	}
	return core.Caller{}, core.Errorf(core.Unauthorized, "send the project key in X-API-Key, or on /v1 an end-user's token in Authorization: Bearer")
}

func projectKey(c *gin.Context, s *service.Service) (core.Caller, error) {
	key := c.GetHeader("X-API-Key")
	if key == "" {
		_, err := keyOrToken(c, s)
		return core.Caller{}, cmp.Or(err, error(service.ErrKeyOnly))
	}
	caller, err := s.AuthenticateKey(c.Request.Context(), key)
	if err == nil && !strings.EqualFold(c.Param("project_id"), caller.ProjectID.String()) {
		return caller, core.Errorf(core.NotFound, "project_id: this key belongs to project %s", caller.ProjectID)
	}
	return caller, err
}
