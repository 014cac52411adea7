// Package calls takes what a tool call waits for from outside its job: a decision, a client's answer or an async result.
package calls

import (
	"cmp"
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/jobs"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/engine/announce"
	"github.com/nightshift-agents/nightshift/internal/engine/registry"
	"github.com/nightshift-agents/nightshift/internal/platform/bus"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// Service holds the use cases.
type Service struct {
	Store     *store.Store
	Registry  *registry.Cache
	Announcer *announce.Announcer
	Bus       *bus.Bus
	Jobs      *jobs.Service
}

// AnswerClientTool gives the model a client tool's result. The first answer stands, and repeating it changes nothing.
func (s *Service) AnswerClientTool(ctx context.Context, caller core.Caller, id uuid.UUID, callID string, r ToolResult) (view.Job, error) {
	result := core.Call{}.Returned(r.text(), r.IsError)
	return s.Jobs.Act(ctx, caller, id, func(job core.Job) error {
		if !caller.Started(job) {
			return jobs.ErrNotOwn
		}
		if !caller.Grant().Can(core.CanClientTools) {
			return core.Errorf(core.Forbidden, "this token lacks the client_tools capability: mint one that has it")
		}
		return s.answer(ctx, caller, id, callID, core.ClientAsked, func() (core.Step, error) { return result, nil }, func(first core.Step) error {
			if first.Text != result.Text {
				return core.Errorf(core.Conflict, "this call has already been answered otherwise, or given up, and that stands")
			}
			return nil
		})
	})
}

// answer stores the step that respond returns, for a call that waits on a step of the kind question. If the call has
// an answer already, it stores nothing, and returns what answered makes of that one.
func (s *Service) answer(ctx context.Context, caller core.Caller, id uuid.UUID, callID string, question core.StepKind,
	respond func() (core.Step, error), answered func(first core.Step) error,
) error {
	return s.storeAnswer(ctx, caller, id, callID, func(job core.Job, call *core.CallState) (*core.Step, error) {
		asked, first := call.Sent, call.Answered()
		if question == core.ApprovalAsked {
			asked, first = call.Asked, cmp.Or(call.Decided, first)
		}
		switch {
		case asked == nil || asked.Kind != question:
			return nil, core.Errorf(core.NotFound, "this job has no %s event with that call_id", question)
		case first != nil:
			return nil, answered(*first)
		case job.Status.Final():
			return nil, core.Errorf(core.Conflict, "the job has ended, so this call no longer waits, and nothing was changed")
		case time.Now().After(asked.ExpiresAt):
			return nil, expired(*asked)
		}
		step, err := respond()
		if err != nil {
			return nil, err
		}
		step.CallID, step.Tool, step.ToolKind, step.DurationMS = callID, asked.Tool, asked.ToolKind, core.Millis(time.Since(asked.At))
		return &step, nil
	})
}

// storeAnswer is store.Answer, followed by the news of it.
func (s *Service) storeAnswer(ctx context.Context, caller core.Caller, id uuid.UUID, callID string, answer func(core.Job, *core.CallState) (*core.Step, error)) error {
	changes, err := s.Store.Answer(ctx, caller, id, callID, answer)
	if len(changes.Woken) > 0 {
		// The job has a new step, and is no longer waiting.
		s.Bus.Publish(bus.Notice{Job: id, Kind: bus.Changed})
	}
	return s.Announcer.Result(changes, err)
}

func expired(asked core.Step) error {
	return core.Errorf(core.Conflict, "this call expired at %s, so nothing was changed", asked.ExpiresAt.Format(time.RFC3339))
}
