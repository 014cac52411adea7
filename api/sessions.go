package api

import (
	"context"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/service"
	"github.com/nightshift-agents/nightshift/internal/store"
)

const session = "/v1/sessions/{id}"

type sessionsInput struct {
	store.SessionFilter
	core.Paging
}

type messagesInput struct {
	ID uuid.UUID `path:"id" format:"uuid"`
	store.Reading
}

func sessionRoutes(r routes, s *service.Service) {
	answer(r, op{"GET /v1/sessions", 200, "listSessions", "List sessions"},
		func(ctx context.Context, c core.Caller, in *sessionsInput) (core.Page[core.Session], error) {
			return s.Sessions(ctx, c, in.SessionFilter, in.Paging)
		})
	answer(r, op{"GET " + session, 200, "getSession", "Read a session"}, identified(s.Session))
	answer(r, op{"GET " + session + "/messages", 200, "listMessages", "Read a session's transcript"},
		func(ctx context.Context, c core.Caller, in *messagesInput) (core.Page[core.Entry], error) {
			return s.Messages(ctx, c, in.ID, in.Reading)
		})
	remove(r, session, "deleteSession", "Delete a session with its jobs (project key only)",
		func(ctx context.Context, c core.Caller, in *byID) error { return s.DeleteSession(ctx, c, in.ID) })
}
