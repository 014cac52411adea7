package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// advanceCalls takes every open call as far as it can go. It returns a Wait if some are left open.
func (r *Run) advanceCalls(ctx context.Context) (*core.Wait, error) {
	for len(r.transcript.open) > 0 {
		if err := r.stopped(ctx); err != nil {
			return nil, err
		}
		next, err := r.planCalls(ctx)
		if err != nil {
			return nil, err
		}
		// The calls are stored before they are sent, so no other run will send them.
		if err := r.save(ctx, next.steps...); errors.Is(err, core.ErrStale) {
			continue
		} else if over, ok := errors.AsType[core.OverLimit](err); ok {
			r.noteExceeded(over)
			continue
		} else if err != nil {
			return nil, err
		}
		r.exceeded, r.session = nil, nil
		if len(next.invoke) == 0 && !slices.ContainsFunc(next.steps, func(s core.Step) bool { return s.Kind != core.ToolQueued }) {
			return next.wait, nil
		}
		if err := r.invokeAll(ctx, next.invoke); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// invokeAll runs calls side by side and stores each result as it comes. It waits for all, even after an error.
func (r *Run) invokeAll(ctx context.Context, calls []core.Call) error {
	type returned struct {
		step core.Step
		err  error
	}
	results := make(chan returned, len(calls))
	invoke := func(call core.Call) {
		step, err := r.Toolbox.Invoke(ctx, call)
		results <- returned{step, err}
	}
	for _, call := range calls {
		if len(calls) == 1 {
			invoke(call) // A new goroutine would have to grow its stack all over again.
		} else {
			go invoke(call)
		}
	}
	var first error
	for range calls {
		result := <-results
		if result.err == nil {
			result.err = r.save(ctx, r.timed(result.step))
		}
		first = cmp.Or(first, result.err)
	}
	return first
}

// timed gives the end of its wait to a step that begins one.
func (r *Run) timed(step core.Step) core.Step {
	switch step.Kind {
	case core.ToolRetrying:
		return r.schedule(r.transcript.openCall(step.CallID), step)
	case core.ToolPending:
		step.ExpiresAt = r.transcript.openCall(step.CallID).Last.ExpiresAt
	}
	return step
}

// dropCalls records the calls that a failing job will not send, or not send again, so that its transcript shows what the model asked for.
func (r *Run) dropCalls(failure *core.Failure) {
	why := "the job ended first (" + string(failure.Code) + ")"
	for _, call := range r.transcript.open {
		switch {
		case call.Phase == core.CallAnswered:
		case call.Sent == nil, call.Phase < core.CallInFlight:
			r.stage(call.NotCalled(core.CallDropped, why))
		case call.Phase == core.CallAwaitsRetry:
			r.stage(givenUp(*call.Last, why))
		}
	}
}
