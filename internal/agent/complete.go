package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model"
)

// complete makes one model call, with its retries. The only *model.Error that it returns is an overflow.
func (r *Run) complete(ctx context.Context, req model.Request) (model.Reply, error) {
	if err := cmp.Or(r.stopped(ctx), r.checkEstimate(req)); err != nil {
		return model.Reply{}, err
	}
	if err := r.Journal.CheckCost(ctx, r.unsaved); err != nil {
		return model.Reply{}, err
	}
	// A model call has no side effect, so a worker that is stopping drops it.
	calling, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(r.Drain, cancel)()

	req.Model, req.Fallbacks, req.Owner = r.Agent.Model, r.Agent.FallbackModels, r.Origin.Owner
	req.Temperature, req.ReasoningEffort = r.Agent.Temperature, r.Agent.ReasoningEffort
	req.LoadFile = r.LoadFile
	req.OnRetry = func(err *model.Error) {
		r.OnRestart()
		r.noteRetry(ctx, err)
	}
	start := time.Now()
	reply, err := r.Model.Complete(calling, req)
	if err == nil {
		r.Retrying = nil
		return reply, nil
	}
	r.OnRestart()
	if stop := r.stopped(ctx); stop != nil {
		return reply, stop
	}
	if failed, ok := errors.AsType[*model.Error](err); ok {
		r.Retrying = nil
		r.stage(core.Step{Kind: core.ModelFailed, Model: failed.Model, Text: describe(failed), IsError: true, DurationMS: core.Millis(time.Since(start))})
		if failed.Kind != model.Overflow {
			return reply, core.Failf(core.CodeModel, "%s", describe(failed))
		}
	}
	return reply, err
}

// noteRetry records a failed attempt.
// A write that fails is not worth giving up the call for: the next write meets the same error, and reports it.
func (r *Run) noteRetry(ctx context.Context, err *model.Error) {
	now := core.Retrying{Reason: describe(err), Attempts: 1, Since: core.Now()}
	if before := r.Retrying; before != nil {
		now.Attempts, now.Since = before.Attempts+1, before.Since
	}
	r.Retrying = &now
	if core.RecordsAttempt(now.Attempts) {
		_ = r.save(ctx, core.Step{Kind: core.ModelRetrying, Model: err.Model, IsError: true, Retrying: &now})
	} else {
		_ = r.Journal.UpdateRetrying(ctx, now)
	}
}

func describe(err *model.Error) string {
	if err.Status == 0 {
		return "the model call failed: " + core.Cut(err.Reason, 2000)
	}
	return fmt.Sprintf("the model provider answered %d: %s", err.Status, core.Cut(err.Reason, 2000))
}
