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

// askModel makes the next model call and stages its reply.
func (r *Run) askModel(ctx context.Context) error {
	if err := r.countSubagents(ctx); err != nil {
		return err
	}
	if err := r.checkBudget(); err != nil {
		return err
	}
	if err := r.save(ctx); err != nil {
		return err
	}
	req, err := r.request(ctx)
	if err != nil {
		return err
	}
	if err := r.Journal.DrawModelCall(ctx); err != nil {
		return err
	}
	reply, took, err := r.completeWithinContext(ctx, req)
	if declined(reply, err) {
		start := time.Now()
		reply, err = r.askWithoutUnanswered(ctx, req, reply, err)
		took += time.Since(start)
	}
	if err != nil {
		return err
	}
	r.ModelCalls++
	r.stage(core.Step{Kind: core.Replied, Message: &reply.Message, Usage: &reply.Usage, IsError: reply.Stop == model.Refused, DurationMS: core.Millis(took)})
	switch {
	case reply.Stop == model.Truncated:
		return core.Failf(core.CodeTruncated, "the provider cut the reply short: raise max_output_tokens, or ask for less")
	case reply.Stop == model.Refused:
		return core.Failf(core.CodeRefused, "the model refused to answer: %s", cmp.Or(core.Cut(reply.Message.Text, 1000), "it gave no reason"))
	case len(reply.Message.Calls) > 0:
		// No side effect is started whose result the model could not read.
		return r.checkBudget()
	}
	return nil
}

func (r *Run) request(ctx context.Context) (model.Request, error) {
	req := model.Request{Instructions: r.Agent.Instructions, OutputSchema: r.Agent.OutputSchema, MaxOutputTokens: r.Agent.MaxOutputTokens, OnText: r.OnText}
	if req.OutputSchema != nil {
		req.Instructions += "\n\nYour final answer must be one JSON object, and nothing else, that matches this JSON Schema:\n" + string(req.OutputSchema)
	}
	// Some servers enforce a schema only when they are offered no tools.
	if r.transcript.repairs > 0 {
		return req, nil
	}
	tools, err := r.Toolbox.Tools(ctx)
	for _, t := range tools {
		req.Tools = append(req.Tools, t.ToolSpec)
	}
	return req, err
}

// completeWithinContext sends the conversation, compacting it as often as it takes to fit.
func (r *Run) completeWithinContext(ctx context.Context, req model.Request) (model.Reply, time.Duration, error) {
	for round := 0; ; round++ {
		req.Messages = r.transcript.messages
		reason := "it is larger than context_tokens"
		if !r.overDeclaredContext(req) {
			start := time.Now()
			reply, err := r.complete(ctx, req)
			overflow, ok := errors.AsType[*model.Error](err)
			if !ok {
				return reply, time.Since(start), err
			}
			reason = describe(overflow)
		}
		if round == maxCompactions {
			return model.Reply{}, 0, overflowed(reason)
		}
		if err := r.compact(ctx); err != nil {
			return model.Reply{}, 0, err
		}
	}
}

// complete makes one model call. The only *model.Error that it returns is an overflow.
func (r *Run) complete(ctx context.Context, req model.Request) (model.Reply, error) {
	if err := r.stopped(ctx); err != nil {
		return model.Reply{}, err
	}
	// A model call has no side effect, so a worker that is stopping drops it.
	calling, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(r.Drain, cancel)()

	req.Model, req.Project = r.Agent.Model, r.Project
	req.OnRetry = func(err *model.Error) {
		r.lastRetry = err
		r.OnRestart()
	}
	reply, err := r.Model.Complete(calling, req)
	if err == nil {
		r.lastRetry = nil
		r.Tokens += reply.Usage.TotalTokens
		return reply, nil
	}
	r.OnRestart()
	if stop := r.stopped(ctx); stop != nil {
		return reply, stop
	}
	if failed, ok := errors.AsType[*model.Error](err); ok && failed.Kind != model.Overflow {
		return reply, core.Failf(core.CodeModel, "%s", describe(failed))
	}
	return reply, err
}

func describe(err *model.Error) string {
	if err.Status == 0 {
		return "the model call failed: " + core.Cut(err.Reason, 2000)
	}
	return fmt.Sprintf("the model provider answered %d: %s", err.Status, core.Cut(err.Reason, 2000))
}
