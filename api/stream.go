package api

import (
	"context"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/app/jobs"
	"github.com/nightshift-agents/nightshift/internal/app/streams"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/respond"
)

type submitInput struct {
	Agent          string `path:"agent" example:"assistant"`
	IdempotencyKey string `header:"Idempotency-Key" maxLength:"512" doc:"The same key and body return the same job."`
	Accept         string `header:"Accept" hidden:"true"`
	Body           jobs.Submission
}

type eventsInput struct {
	JobID       uuid.UUID `path:"job_id" format:"uuid"`
	LastEventID int       `header:"Last-Event-ID" minimum:"0" maximum:"2147483647" doc:"Resume after this event."`
}

func streamRoutes(r routes, s *app.Services) {
	doc := r.api.OpenAPI()
	data := &huma.Schema{Type: huma.TypeString, Extensions: map[string]any{
		"contentMediaType": "application/json",
		"contentSchema":    &huma.Schema{AnyOf: []*huma.Schema{schemaOf[view.Job](doc), schemaOf[core.TextDelta](doc), schemaOf[core.Entry](doc)}},
	}}
	events := &huma.Response{
		Description: "Server-sent events. The data of job.finished is a Job, of text.delta a TextDelta, and of any other an Entry.",
		Content: map[string]*huma.MediaType{respond.EventStream: {Schema: &huma.Schema{
			Type: huma.TypeObject, Properties: map[string]*huma.Schema{"id": {Type: huma.TypeString}, "event": {Type: huma.TypeString}, "data": data},
		}}},
	}

	submit := r.declare(op{"POST /v1/agents/{agent}", core.SubmitJobs, 202, "submitJob", "Submit a job"})
	submit.Responses = map[string]*huma.Response{"200": events,
		"202": {Description: "Accepted", Content: map[string]*huma.MediaType{"application/json": {Schema: schemaOf[view.Job](doc)}}}}
	huma.Register(r.api, submit, func(ctx context.Context, in *submitInput) (*huma.StreamResponse, error) {
		in.Body.IdempotencyKey = in.IdempotencyKey
		if strings.Contains(strings.ToLower(in.Accept), respond.EventStream) {
			stream, err := s.Streams.SubmitAndFollow(ctx, callerOf(ctx), in.Agent, in.Body)
			return streamResponse(ctx, s, stream, err)
		}
		accepted, err := s.Jobs.Submit(ctx, callerOf(ctx), in.Agent, in.Body)
		if err != nil {
			return nil, problemOf(ctx, err)
		}
		return &huma.StreamResponse{Body: func(out huma.Context) {
			out.SetHeader("Location", location(s, accepted))
			humagin.Unwrap(out).Data(http.StatusAccepted, "application/json", append(core.JSON(accepted), '\n'))
		}}, nil
	})

	follow := r.declare(op{"GET " + job + "/events", core.ReadJobs, 200, "streamEvents", "Stream a job's events"})
	follow.Responses = map[string]*huma.Response{"200": events}
	huma.Register(r.api, follow, func(ctx context.Context, in *eventsInput) (*huma.StreamResponse, error) {
		stream, err := s.Streams.Follow(ctx, callerOf(ctx), in.JobID, in.LastEventID)
		return streamResponse(ctx, s, stream, err)
	})
}

func location(s *app.Services, job view.Job) string {
	return s.PublicURL + "/v1/agents/jobs/" + job.ID.String()
}

func streamResponse(ctx context.Context, s *app.Services, stream *streams.Stream, err error) (*huma.StreamResponse, error) {
	if err != nil {
		return nil, problemOf(ctx, err)
	}
	return &huma.StreamResponse{Body: func(out huma.Context) {
		out.SetHeader("Location", location(s, stream.Job))
		respond.Events(ctx, humagin.Unwrap(out).Writer, stream)
	}}, nil
}
