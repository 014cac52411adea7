package rerun

import (
	"bytes"
	"slices"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/schema"
)

// Transcript is a job with all that a comparison reads.
type Transcript struct {
	Job   view.Job
	Steps []core.Step
	// Structured says that the job's agent had an output schema.
	Structured bool
}

// Compare says how a rerun differs from its original. Free text is not compared, because a model rarely words it the same way twice.
func Compare(original, rerun Transcript) view.Comparison {
	was, is := original.Job, rerun.Job
	c := view.Comparison{Verdict: view.Same, Changes: []string{}, ToolCalls: compareCalls(callsIn(original.Steps), callsIn(rerun.Steps)), Original: was, Rerun: is}
	if slices.ContainsFunc(c.ToolCalls, func(call view.ComparedCall) bool { return call.Change != view.CallKept }) {
		c.Changes = append(c.Changes, view.ToolCallsChanged)
	}
	if was.Status != is.Status || core.OrZero(was.ErrorCode) != core.OrZero(is.ErrorCode) {
		c.Changes = append(c.Changes, view.StatusChanged)
	} else if (original.Structured || rerun.Structured) && !bytes.Equal(schema.Canonical(was.Result), schema.Canonical(is.Result)) {
		c.Changes = append(c.Changes, view.ResultChanged)
	}
	if inconclusive(is) {
		c.Verdict = view.Inconclusive
	} else if len(c.Changes) > 0 {
		c.Verdict = view.Changed
	}
	return c
}

// inconclusive reports whether a rerun's end says nothing about its definition.
func inconclusive(rerun view.Job) bool {
	switch core.OrZero(rerun.ErrorCode) {
	case core.CodeModel, core.CodeAgentMissing, core.CodeTerminated, core.CodeInternal:
		return true
	case core.CodeTimeout:
		return rerun.ModelCalls == 0
	}
	return rerun.Status == core.Cancelled
}

// compareCalls pairs equal calls in order. It lists the calls that only the original made, and then all of the rerun's.
func compareCalls(original, rerun []*call) []view.ComparedCall {
	unpaired := map[string][]*call{}
	for _, c := range original {
		key := keyOf(c.Call)
		unpaired[key] = append(unpaired[key], c)
	}
	var made []view.ComparedCall
	paired := map[*call]bool{}
	// reached is the latest of the original's replies that the rerun has repeated a call of. passed is the same, without
	// the rerun's current reply.
	reached, passed := 0, 0
	for i, c := range rerun {
		if i > 0 && c.reply != rerun[i-1].reply {
			passed = reached
		}
		key, change := keyOf(c.Call), view.CallAdded
		if equal := unpaired[key]; len(equal) > 0 {
			unpaired[key], paired[equal[0]], reached = equal[1:], true, max(reached, equal[0].reply)
			if change = view.CallKept; equal[0].reply < passed {
				change = view.CallMoved
			}
		}
		made = append(made, describe(c, change))
	}
	removed := []view.ComparedCall{}
	for _, c := range original {
		if !paired[c] {
			removed = append(removed, describe(c, view.CallRemoved))
		}
	}
	return append(removed, made...)
}

func describe(c *call, change view.CallChange) view.ComparedCall {
	arguments, raw := c.ShownArguments()
	return view.ComparedCall{Change: change, Tool: c.Name, Arguments: arguments, RawArguments: raw}
}
