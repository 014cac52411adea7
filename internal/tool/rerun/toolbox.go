package rerun

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const noRecord = "'%s' was not called: this is a rerun of an earlier job, and there is no recorded result for a call with these arguments. Go on without it."

// Toolbox is the agent loop's toolbox in a rerun. It holds recorded results, and has no way to send a call.
type Toolbox struct {
	catalog func(context.Context) ([]core.Tool, error)

	mu sync.Mutex
	// unused holds the results that have not been given out yet, oldest first, by the key of their call.
	unused map[string][]*core.Step
}

// NewToolbox takes the tools to show the model, the original job's steps, and those that the rerun has stored so far.
func NewToolbox(catalog func(context.Context) ([]core.Tool, error), original, own []core.Step) *Toolbox {
	t := &Toolbox{catalog: catalog, unused: map[string][]*core.Step{}}
	for _, c := range callsIn(original) {
		if key := keyOf(c.Call); c.answered() {
			t.unused[key] = append(t.unused[key], c.Last)
		}
	}
	for _, c := range callsIn(own) {
		if c.answered() {
			t.take(c.Call)
		}
	}
	return t
}

// Tools implements agent.Toolbox. It copies only what the model is shown of each tool, its pins, and whether the model may repeat a call.
// The loop therefore finds no approval to ask for, no client to wait for and no subagent to start.
func (t *Toolbox) Tools(ctx context.Context) ([]core.Tool, error) {
	catalog, err := t.catalog(ctx)
	tools := make([]core.Tool, len(catalog))
	for i, shown := range catalog {
		tools[i] = core.Tool{ToolSpec: shown.ToolSpec, Repeatable: shown.Repeatable, Kind: core.KindRecorded, StandsFor: shown.Kind}
		tools[i].Pinned, tools[i].Accepts, tools[i].Guards.AllowRepeats = shown.Pinned, shown.Accepts, shown.Guards.AllowRepeats
	}
	return tools, err
}

// Invoke implements agent.Toolbox. The nth call with the same tool and arguments gets the nth result that was recorded for them.
func (t *Toolbox) Invoke(_ context.Context, c core.Call) (core.Step, error) {
	step := c.Returned(fmt.Sprintf(noRecord, c.Name), true)
	if recorded := t.take(c); recorded != nil {
		outcome := recorded.SentOutcome()
		// A call that was denied or stopped had no effect, so the model may make it again, as it may after a failure.
		if outcome == core.CallRefused || outcome == core.CallWithheld {
			outcome = core.CallFailed
		}
		step = c.Answer(outcome, recorded.Text)
		step.OriginalAt, step.Files, step.Undelivered, step.Uncertain = recorded.At, recorded.Files, recorded.Undelivered, recorded.Uncertain
	}
	step.ToolKind = core.KindRecorded
	return step, nil
}

func (t *Toolbox) take(c core.Call) *core.Step {
	key := keyOf(c)
	t.mu.Lock()
	defer t.mu.Unlock()
	results := t.unused[key]
	if len(results) == 0 {
		return nil
	}
	t.unused[key] = results[1:]
	return results[0]
}

// Subagent implements agent.Toolbox. The loop never calls it, because no tool here is a subagent.
func (t *Toolbox) Subagent(context.Context, uuid.UUID) (core.Job, []core.Step, error) {
	return core.Job{}, nil, errors.New("a rerun has no subagents")
}

// ClientUntil implements agent.Toolbox. A rerun has no client.
func (t *Toolbox) ClientUntil() time.Time { return time.Time{} }

// ServerDown implements agent.Toolbox. No call of a rerun waits for a server.
func (t *Toolbox) ServerDown(string) bool { return false }

// AcquirePermit implements agent.Toolbox. A recorded call needs no permit.
func (t *Toolbox) AcquirePermit(context.Context, core.Call) (bool, error) { return true, nil }

// Event implements agent.Toolbox. The pins of a rerun's tools have their values already.
func (t *Toolbox) Event() core.Object { return nil }
