package tool

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
)

// maxReason is how much is kept of the reason that a handler gives with a 428, in characters.
const maxReason = 1000

func webhookEntry(t *core.WebhookTool) Entry {
	offered := core.Tool{ToolSpec: t.ToolSpec, Kind: core.KindWebhook, Repeatable: t.Idempotent, ResultTimeout: t.ResultTimeout(), MaxConcurrency: t.MaxConcurrency}
	offered.ID, offered.NamedAt, offered.Guards = t.ID, cmp.Or(t.RenamedAt, t.CreatedAt), t.Guards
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
		Timeout: time.Duration(t.TimeoutSeconds) * time.Second, MaxReply: replyLimit(call),
		ReadBlob: func(mediaType string, content io.Reader) (string, error) { return parts.read(ctx, mediaType, content) },
		Body: core.JSON(core.ToolCallBody{
			Tool: t.Name, Arguments: core.Object(call.Arguments), Subject: grant.Subject, Scope: core.NonZero(grant.Scope),
			Roles: append([]string{}, grant.Roles...), TenantID: core.NonZero(grant.TenantID), SessionID: job.SessionID, JobID: job.ID, CallID: call.ID,
			RootJobID: by.Origin.Root, Source: by.Origin.Source, Context: grant.Context, Approval: call.Approval, ResultURL: i.resultURL(job.ID, call),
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

// maxSourceReply is how much is read of a reply that a guard uses as a source, in bytes.
const maxSourceReply = 1 << 20

func replyLimit(call core.Call) int {
	if len(call.Keep) > 0 {
		return maxSourceReply
	}
	return maxReplyText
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
	case response.Status == http.StatusPreconditionRequired:
		a := failedStatus(call, response.Status, nil, text)
		a.holdFor = cmp.Or(core.Cut(cmp.Or(gjson.Get(text, "reason").Str, strings.TrimSpace(text)), maxReason), "The tool's handler asks for an approval.")
		return a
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
