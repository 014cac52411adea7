package agent

import (
	"context"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// sending is a call that is ready to be sent.
type sending struct {
	open *core.CallState
	call core.Call
	tool uuid.UUID
	// intent is stored before the call is sent. It is nil for an idempotent call that is sent again after a worker's death.
	intent *core.Step
}

// send plans a call to a built-in, webhook or MCP tool. If the tool has a max_concurrency, the call must get a permit first.
func (p *plan) send(s sending, offered *core.Tool) {
	if s.intent != nil && offered.ResultTimeout > 0 {
		s.intent.ExpiresAt = core.Now().Add(offered.ResultTimeout)
	}
	if offered.MaxConcurrency > 0 {
		s.tool = offered.ID
		p.limited = append(p.limited, s)
	} else {
		p.sendNow(s)
	}
}

func (p *plan) sendNow(s sending) {
	if s.intent != nil {
		p.steps = append(p.steps, *s.intent)
	}
	p.invoke = append(p.invoke, s.call)
}

// acquirePermits sends the limited calls that get a permit, and has the others wait. A call's intent is stored only once it
// has its permit, so a call that waits is known not to have run.
func (r *Run) acquirePermits(ctx context.Context, p *plan) error {
	// Once a tool is full, the reply's later calls to it wait behind the one that is in line.
	full := map[string]bool{}
	for _, s := range p.limited {
		if !full[s.call.Name] {
			taken, err := r.Toolbox.AcquirePermit(ctx, s.call)
			if err != nil {
				return err
			}
			if taken {
				p.sendNow(s)
				continue
			}
		}
		full[s.call.Name] = true
		if !s.open.Queued {
			p.steps = append(p.steps, core.Step{Kind: core.ToolQueued, CallID: s.call.ID, Tool: s.call.Name, ToolKind: core.KindWebhook, ToolID: s.tool, Arguments: core.Object(s.call.Arguments)})
		}
		p.await(core.Wait{Reason: core.ForPermit, Tool: s.call.Name})
	}
	return nil
}

// resume plans a call that an earlier run sent, and whose answer was lost with that run.
func (p *plan) resume(call *core.CallState, offered *core.Tool) {
	const cause = "the worker stopped while waiting for the answer"
	lost := call.Unknown(cause, "")
	switch {
	case call.Sent.Repeatable && stillOffered(call, offered) && offered.Repeatable:
		p.send(sending{open: call, call: nextAttempt(call, &lost)}, offered)
	case call.Sent.ResultSecret != "":
		// The handler has most likely accepted the call, and will post its result.
		pending := nextStep(call, core.ToolPending)
		pending.ExpiresAt, pending.Reason, pending.AnswerLost = call.Last.ExpiresAt, cause, true
		p.steps = append(p.steps, pending)
	default:
		lost.AnswerLost = true
		p.answerSent(call, lost)
	}
}
