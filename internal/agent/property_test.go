package agent

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model"
)

// spellings holds the same two arguments, each written in three ways.
var spellings = [][]string{
	{`{"a":1,"b":"x"}`, `{"b":"\u0078", "a":1.0}`, `"{\"a\":1,\"b\":\"x\"}"`},
	{`{"a":20}`, `{"a":2e1}`, ` { "a" : 20.00 } `},
}

func meaning(call core.Call) string {
	return fmt.Sprint(call.Name, slices.IndexFunc(spellings, func(ways []string) bool { return slices.Contains(ways, call.Arguments) }))
}

// A random model calls random handlers while workers die and the conversation is compacted.
// Each call must then have been sent exactly if the rule allows it, going by the results that were stored before it.
func TestNoSideEffectIsRepeatedAndNoOtherCallIsWithheld(t *testing.T) {
	t.Parallel()
	seen := map[core.CallOutcome]int{}
	for seed := range uint64(500) {
		f := randomJob(t, seed)
		allowRepeats := seed%2 == 0
		for i := range f.tools {
			f.tools[i].Guards.AllowRepeats = allowRepeats
		}
		f.run()

		// latest has the side effects that have succeeded or, with allow_repeats, those of the last reply that had any.
		unknown, latest := map[string]bool{}, map[string]bool{}
		for _, reply := range f.stepsOf(core.Replied) {
			inReply, succeeded := map[string]bool{}, map[string]bool{}
			for _, call := range reply.Message.Calls {
				key, outcome := meaning(call), f.answerTo(call).Outcome
				times := len(slices.DeleteFunc(slices.Clone(f.sent), func(c core.Call) bool { return c.ID != call.ID }))
				seen[outcome]++
				switch {
				case outcome == core.CallDropped:
					require.Zero(t, times, "seed %d", seed)
				case call.Name == "status":
					require.Positive(t, times, "seed %d", seed)
				case inReply[key] || unknown[key] || latest[key]:
					require.Zero(t, times, "seed %d", seed)
					require.Equal(t, core.CallWithheld, outcome, "seed %d", seed)
				default:
					require.Equal(t, 1, times, "seed %d", seed)
					if unknown[key] = outcome == core.CallUnknown; outcome == core.CallSucceeded {
						succeeded[key] = true
					}
				}
				inReply[key] = true
			}
			if allowRepeats && len(succeeded) > 0 {
				clear(latest)
			}
			maps.Copy(latest, succeeded)
		}
	}
	for _, outcome := range []core.CallOutcome{core.CallSucceeded, core.CallFailed, core.CallUnknown, core.CallWithheld, core.CallDropped} {
		assert.Greater(t, seen[outcome], 50, outcome)
	}
}

func randomJob(t *testing.T, seed uint64) *fixture {
	f, dice := newFixture(t), rand.New(rand.NewPCG(seed, 12))
	f.dies = func([]core.Step) bool { return dice.IntN(8) == 0 }
	// Calls run side by side, so a handler's dice depend on the call and not on the order of arrival.
	f.handler = func(call core.Call) core.Step {
		switch rand.New(rand.NewPCG(seed, uint64(len(f.requests)<<16|int(call.Name[0])<<8|len(call.Arguments)))).IntN(10) {
		case 0:
			return call.Unknown("no answer came", "")
		case 1, 2:
			return call.Returned("no", true)
		}
		return call.Returned("done", false)
	}
	f.model = func(req model.Request) (model.Reply, error) {
		switch {
		case len(req.Tools) == 0, dice.IntN(12) == 0:
			return model.Reply{Message: says("enough")}, nil
		case len(req.Messages) > 6 && dice.IntN(3) == 0:
			return model.Reply{}, &model.Error{Kind: model.Overflow}
		}
		reply := says("")
		for range 1 + dice.IntN(3) {
			reply.Calls = append(reply.Calls, core.Call{Name: f.tools[dice.IntN(3)].Name, Arguments: spellings[dice.IntN(2)][dice.IntN(3)]})
		}
		return model.Reply{Message: reply}, nil
	}
	return f
}
