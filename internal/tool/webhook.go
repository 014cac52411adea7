package tool

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"path"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
)

func webhookEntry(t *core.WebhookTool) Entry {
	offered := core.Tool{ToolSpec: t.ToolSpec, Kind: core.KindWebhook, Repeatable: t.Idempotent, ResultTimeout: t.ResultTimeout(), MaxConcurrency: t.MaxConcurrency}
	return Entry{Tool: t.Apply(offered), webhook: t}
}

// Semaphore describes the limit of an entry that has a MaxConcurrency.
func (e Entry) Semaphore() core.Semaphore {
	return core.Semaphore{Tool: e.webhook.ID, Limit: e.MaxConcurrency}
}

// resultURL is where the handler posts the result of a call to an async tool. It is empty for any other call.
func (i Invoker) resultURL(job uuid.UUID, call core.Call) string {
	if call.ResultSecret == "" {
		return ""
	}
	return i.PublicURL + core.ResultPath + path.Join(job.String(), call.ID, call.ResultSecret)
}

// callWebhook makes one attempt, whose number goes in the log of deliveries.
func (i Invoker) callWebhook(ctx context.Context, t *core.WebhookTool, by Caller, call core.Call, number int) attempt {
	job, grant, parts := by.Job, by.Grant, blobs{by: by}
	response := i.Webhooks.Send(ctx, webhook.Message{
		URL: t.URL, ID: call.ID, IdempotencyKey: call.ID, SignatureHeader: webhook.ToolHeader, Secrets: t.Secrets.Live(core.Now()),
		Timeout: time.Duration(t.TimeoutSeconds) * time.Second, MaxReply: maxReplyText,
		ReadBlob: func(mediaType string, content io.Reader) (string, error) { return parts.read(ctx, mediaType, content) },
		Body: core.JSON(core.ToolCallBody{
			Tool: t.Name, Arguments: core.Object(call.Arguments), Subject: grant.Subject, Scope: core.NonZero(grant.Scope),
			Roles: append([]string{}, grant.Roles...), TenantID: core.NonZero(grant.TenantID), SessionID: job.SessionID, JobID: job.ID, CallID: call.ID,
			Approval: call.Approval, ResultURL: i.resultURL(job.ID, call),
		}),
	})
	response.Body = []byte(call.HideSecret(string(response.Body)))
	logged := response.Logged(number)
	logged.ToolID = t.ID
	logged.Tool, logged.JobID, logged.CallID, logged.Subject = t.Name, &job.ID, call.ID, job.Subject
	a := webhookResult(call, response)
	a.step.Files, a.logged = parts.files, &logged
	return a
}

func webhookResult(call core.Call, response webhook.Response) attempt {
	text := string(response.Body)
	if response.Cut {
		text += core.CutMark
	}
	switch {
	case response.Blocked:
		return attempt{step: unreachable(call, response.Err)}
	case response.Status == 0:
		return unanswered(call, response.Sent, response.Err)
	case !response.OK():
		return failedStatus(call, response.Status, response.RetryAfter, text)
	case response.Status == http.StatusAccepted && call.ResultSecret != "":
		return attempt{step: core.Step{Kind: core.ToolPending, CallID: call.ID, Tool: call.Name}}
	case response.Err != nil:
		received := fmt.Sprintf("'%s' returned %d, but its reply broke off (%v): %s", call.Name, response.Status, response.Err, text)
		return attempt{step: call.Unknown("its answer is incomplete", received), retryable: true}
	}
	return attempt{step: call.Returned(text, false)}
}
