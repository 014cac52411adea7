package runner

import (
	"context"
	"time"

	"github.com/nightshift-agents/nightshift/internal/model"
	"github.com/nightshift-agents/nightshift/internal/telemetry"
)

// measured adds metrics and a span to a model's calls.
type measured struct{ model.Model }

func (m measured) Complete(ctx context.Context, req model.Request) (model.Reply, error) {
	start, onRetry := time.Now(), req.OnRetry
	req.OnRetry = func(err *model.Error) {
		telemetry.ModelRetried(req.Model, err.Status)
		onRetry(err)
	}
	ctx, span := telemetry.StartSpan(ctx, "model.call", "gen_ai.request.model", req.Model)
	reply, err := m.Model.Complete(ctx, req)
	span.End(err != nil)
	telemetry.ModelCalled(req.Model, time.Since(start), reply.Usage, err != nil)
	return reply, err
}
