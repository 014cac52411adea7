package tool

import (
	"context"
	"crypto/rand"
	"errors"
	"io"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/tool/guard"
)

// Trial is what came of a test call.
type Trial struct {
	CallID     string           `json:"call_id"`
	Outcome    core.CallOutcome `json:"outcome" enum:"succeeded,failed,unknown" doc:"As a job would count it. An async tool's 202 has succeeded."`
	StatusCode *int             `json:"status_code" doc:"Null if no answer came."`
	DurationMS float64          `json:"duration_ms"`
	Response   string           `json:"response" doc:"The first 4,000 characters of the reply."`
	Error      *string          `json:"error" doc:"Why no answer came, or why it broke off."`
}

var errNoJob = errors.New("a test call has no job to keep a file in")

// Try sends a webhook tool one call that belongs to no job, and never sends it again. Its job and session ids are made up.
// If the tool would hold the call, it is sent as approved by approver.
func (i Invoker) Try(ctx context.Context, t core.WebhookTool, as core.Grant, arguments core.Object, approver string) Trial {
	call := core.Call{ID: core.NewCallID(), Name: t.Name, Arguments: string(arguments)}
	if t.Async {
		call.ResultSecret = rand.Text()
	}
	if held, _ := guard.NeedsApproval(new(webhookEntry(&t).Tool), call); held {
		call.Approval = &core.CallApproval{DecidedBy: approver, DecidedAt: core.Now()}
	}
	by := Caller{
		Job: core.Job{ID: core.NewID(), SessionID: core.NewID()}, Grant: as,
		StoreFile: func(context.Context, string, io.Reader) (core.File, error) { return core.File{}, errNoJob },
	}
	by.Origin = core.Origin{Root: by.Job.ID, Source: core.FromAPI}
	a := i.callWebhook(ctx, &t, by, call, 1)
	return Trial{
		CallID: call.ID, Outcome: a.step.SentOutcome(), StatusCode: a.logged.StatusCode,
		DurationMS: a.logged.DurationMS, Response: a.logged.Response, Error: a.logged.Error,
	}
}
