package api

import (
	"context"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/app/calls"
	"github.com/nightshift-agents/nightshift/internal/core"
)

type toolResultInput struct {
	JobID  uuid.UUID `path:"job_id" format:"uuid"`
	CallID string    `path:"call_id"`
	Secret string    `path:"secret"`
	Body   calls.ToolResult
}

func toolResultRoutes(r routes, s *app.Services) {
	handle(r, op{"POST " + core.ResultPath + "{job_id}/{call_id}/{secret}", public, 200, "postToolResult", "The result_url of a call to an async tool"},
		func(ctx context.Context, _ core.Caller, in *toolResultInput) (calls.ResultReceipt, error) {
			return s.Calls.PostToolResult(ctx, in.JobID, in.CallID, in.Secret, in.Body)
		})
}
