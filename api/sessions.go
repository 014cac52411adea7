package api

import (
	"context"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/core"
)

const session = "/v1/sessions/{id}"

type sessionsInput struct {
	core.SessionFilter
	core.Paging
}

type messagesInput struct {
	ID uuid.UUID `path:"id" format:"uuid"`
	core.TranscriptQuery
}

func sessionRoutes(r routes, s *app.Services) {
	handle(r, op{"GET /v1/sessions", core.ReadJobs, 200, "listSessions", "List sessions"},
		func(ctx context.Context, c core.Caller, in *sessionsInput) (core.Page[core.Session], error) {
			return s.Jobs.Sessions(ctx, c, in.SessionFilter, in.Paging)
		})
	handle(r, op{"GET " + session, core.ReadJobs, 200, "getSession", "Read a session"}, fromID(s.Jobs.Session))
	handle(r, op{"GET " + session + "/messages", core.ReadJobs, 200, "listMessages", "Read a session's transcript"},
		func(ctx context.Context, c core.Caller, in *messagesInput) (core.Page[core.Entry], error) {
			return s.Jobs.Messages(ctx, c, in.ID, in.TranscriptQuery)
		})
	// A token may not delete, or an end-user could remove the record of what was done in their name.
	handleNoContent(r, op{"DELETE " + session, core.ManageProject, 204, "deleteSession", "Delete a session with its jobs"},
		func(ctx context.Context, c core.Caller, in *byID) error { return s.Jobs.DeleteSession(ctx, c, in.ID) })
}
