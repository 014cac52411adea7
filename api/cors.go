package api

import (
	"net/http"

	"github.com/gin-gonic/gin"
	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app"
)

// preflight answers a CORS preflight. That request has no credential, so an origin passes if any project lists it. The
// real response is readable only by an origin of the caller's own project. X-API-Key is not an allowed header, because
// a project key does not belong in a browser.
func preflight(c *gin.Context, s *app.Services) {
	if allowOrigin(c, s, uuid.Nil) {
		c.Header("Access-Control-Allow-Methods", "GET, POST, DELETE")
		c.Header("Access-Control-Allow-Headers", "Authorization, Content-Type, Idempotency-Key, Last-Event-ID, Cache-Control, traceparent")
		c.Header("Access-Control-Max-Age", "600")
	}
	c.AbortWithStatus(http.StatusNoContent)
}

func allowOrigin(c *gin.Context, s *app.Services, projectID uuid.UUID) bool {
	c.Header("Vary", "Origin")
	origin := c.GetHeader("Origin")
	if origin == "" || !s.Access.AllowsOrigin(c.Request.Context(), projectID, origin) {
		return false
	}
	c.Header("Access-Control-Allow-Origin", origin)
	c.Header("Access-Control-Expose-Headers", "Location, Retry-After, Content-Disposition")
	return true
}
