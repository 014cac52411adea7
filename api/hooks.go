package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"
	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/app/triggers"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// fireInput keeps the raw request, because the signature covers its exact bytes and headers.
type fireInput struct {
	ID   uuid.UUID `path:"id" format:"uuid"`
	Path string    `path:"path"`

	raw *gin.Context
}

// Resolve implements huma.Resolver.
func (in *fireInput) Resolve(ctx huma.Context) []error {
	in.raw = humagin.Unwrap(ctx)
	return nil
}

func isTriggerURL(c *gin.Context) bool { return c.FullPath() == "/hooks/:id/:path" }

// hookRoute serves the URLs that triggers' senders post to.
func hookRoute(r routes, s *app.Services) {
	answer := func(description string) *huma.Response {
		return &huma.Response{Description: description, Content: map[string]*huma.MediaType{"application/json": {Schema: schemaOf[triggers.TriggerAnswer](r.api.OpenAPI())}}}
	}
	fire := r.declare(op{"POST /hooks/{id}/{path}", public, 202, "fireTrigger", "A trigger's URL"})
	fire.Responses = map[string]*huma.Response{
		"202": answer("The event has a job"),
		"200": answer("The request started no job. A Slack command or interaction always gets 200, without a body."),
	}
	huma.Register(r.api, fire, func(ctx context.Context, in *fireInput) (*huma.StreamResponse, error) {
		post := triggers.TriggerPost{ID: in.ID, Path: in.Path, Header: in.raw.Request.Header}
		post.Body, post.Unread = readLimited(in.raw, maxBody, "send less")
		fired, err := s.Triggers.Fire(ctx, post)
		if err != nil {
			return nil, problemOf(ctx, err)
		}
		return &huma.StreamResponse{Body: func(huma.Context) {
			switch {
			case fired == nil:
				in.raw.Status(http.StatusOK)
			case fired.Ignored:
				in.raw.Data(http.StatusOK, "application/json", core.JSON(fired))
			default:
				in.raw.Data(http.StatusAccepted, "application/json", core.JSON(fired))
			}
		}}, nil
	})
}
