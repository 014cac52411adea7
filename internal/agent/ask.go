package agent

import (
	"cmp"
	"context"
	"errors"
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
	req.Messages = r.transcript.messages
	if err := r.Journal.DrawModelCall(ctx, inputTokens(req)); err != nil {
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
	r.stage(core.Step{
		Kind: core.Replied, Model: reply.Model, Message: &reply.Message, Usage: &reply.Usage, CacheWriteTokens: reply.CacheWriteTokens,
		IsError: reply.Stop == model.Refused, DurationMS: core.Millis(took),
	})
	switch {
	case reply.Stop == model.Truncated:
		return core.Failf(core.CodeTruncated, "the provider cut the reply short: raise max_output_tokens, or ask for less")
	case reply.Stop == model.Refused:
		return core.Failf(core.CodeRefused, "the model refused to answer: %s", cmp.Or(core.Cut(reply.Message.Text, 1000), "it gave no reason"))
	case len(reply.Message.Calls) > 0:
		// No side effect is started whose result the model could not read.
		return cmp.Or(r.checkBudget(), r.Journal.CheckCost(ctx, r.unsaved))
	}
	return nil
}

func (r *Run) request(ctx context.Context) (model.Request, error) {
	req := model.Request{Instructions: r.Agent.Instructions, OutputSchema: r.Agent.OutputSchema, MaxOutputTokens: r.Agent.MaxOutputTokens, OnText: r.OnText}
	if req.OutputSchema != nil {
		req.Instructions += "\n\nYour final answer must be one JSON object, and nothing else, that matches this JSON Schema:\n" + string(req.OutputSchema)
	}
	req.Instructions += contextNote(r.Context)
	// Some servers enforce a schema only when they are offered no tools.
	if r.transcript.repairs[core.CodeInvalidOutput] > 0 {
		return req, nil
	}
	tools, err := r.Toolbox.Tools(ctx)
	req.Tools, r.lastCatalog = r.offer(tools), tools
	return req, err
}

// completeWithinContext sends the conversation, compacting it as often as it takes to fit.
func (r *Run) completeWithinContext(ctx context.Context, req model.Request) (model.Reply, time.Duration, error) {
	for round := 0; ; round++ {
		req.Messages = r.transcript.messages
		reason := r.oversize(req)
		if reason == "" {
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
