package runner

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model"
	"github.com/nightshift-agents/nightshift/internal/platform/telemetry"
)

// measured adds metrics, a span and log lines to a job's model calls, and notes the tools that a provider could not be offered.
type measured struct {
	model.Model
	job *job
}

func (m measured) Complete(ctx context.Context, req model.Request) (model.Reply, error) {
	ctx, span := telemetry.StartModel(ctx, req)
	start, onRetry, attempts := time.Now(), req.OnRetry, 0
	req.OnRetry = func(err *model.Error) {
		telemetry.ModelRetried(err.Model, err.Status)
		if attempts++; core.RecordsAttempt(attempts) {
			span.Retried(err)
			slog.Warn("retrying a model call", "job_id", m.job.claimed.ID, "model", err.Model, "reason", loggable(err), "attempts", attempts)
		}
		onRetry(err)
	}
	reply, err := m.Model.Complete(ctx, req)
	span.End(reply, err)
	telemetry.ModelCalled(cmp.Or(reply.Model, req.Model), time.Since(start), reply.Usage, err != nil)
	m.job.noteUnavailable(reply.Withheld)
	return reply, err
}

// loggable says why a call failed without the provider's own words, which may quote the conversation.
func loggable(err *model.Error) string {
	if err.Status == 0 {
		return "the provider could not be reached, or its reply was broken"
	}
	return fmt.Sprint("the provider answered ", err.Status, " ", http.StatusText(err.Status))
}
