package agent

import (
	"context"
	"maps"
	"slices"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/tool/guard"
)

// judge asks the guards about a call. The steps that the run has in memory are usually evidence enough. If not, it reads
// the whole session's, which include those of compacted turns and of other subagents.
func (r *Run) judge(ctx context.Context, t *core.Tool, call core.Call, approval *core.Step) (guard.Verdict, error) {
	run := guard.Run{Origin: r.Origin, Context: r.Context, Event: r.Toolbox.Event(), Evidence: r.transcript.evidence, Exceeded: r.exceeded[call.ID], Now: core.Now()}
	verdict := guard.Decide(t, call, approval, run)
	if !verdict.Unsourced {
		return verdict, nil
	}
	evidence, known := r.session[t.Name]
	if !known {
		tools := guard.SourceTools(t.Guards)
		var err error
		evidence, err = r.Journal.SessionSteps(ctx, func(step core.Step, bySubagent bool) bool {
			return guard.IsEvidence(step, bySubagent) && (step.Kind == core.Accepted || slices.Contains(tools, step.Tool))
		})
		if err != nil {
			return verdict, err
		}
		if r.session == nil {
			r.session = map[string][]core.Step{}
		}
		r.session[t.Name] = evidence
	}
	run.Evidence = evidence
	return guard.Decide(t, call, approval, run), nil
}

// noteExceeded remembers the totals that had no room, for the next plan of the same calls.
func (r *Run) noteExceeded(over core.OverLimit) {
	for call, totals := range r.exceeded {
		if over[call] == nil {
			over[call] = totals
		}
		maps.Copy(over[call], totals)
	}
	r.exceeded = over
}

// resultInTree returns the result of the session's latest call with a key, or nil if that has none yet.
func (r *Run) resultInTree(ctx context.Context, key callKey) (*core.Step, error) {
	var sent *core.Step
	results, err := r.Journal.SessionSteps(ctx, func(step core.Step, _ bool) bool {
		if step.Kind == core.ToolCalled && keyOf(step.Tool, string(step.Arguments)) == key {
			sent = &step
		}
		return sent != nil && step.Kind == core.ToolReturned && step.CallID == sent.CallID
	})
	if len(results) == 0 || results[len(results)-1].CallID != sent.CallID {
		return nil, err
	}
	return &results[len(results)-1], err
}

// contextNote tells the model the grant's context. It is part of the instructions, where no user's text can pose as it.
func contextNote(context core.Object) string {
	if context == nil {
		return ""
	}
	return "\n\nThe application vouches for these facts about the user and this request:\n" + string(core.JSON(context))
}
