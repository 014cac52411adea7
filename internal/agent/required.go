package agent

import (
	"slices"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// missedCalls holds, for each tool whose last call was not delivered or has an unknown outcome, that call's result.
type missedCalls map[string]*core.Step

// add records the calls of one reply. They run side by side, so each of them counts as its tool's last.
// A call that was withheld or denied changes nothing.
func (m missedCalls) add(calls []*core.CallState) {
	for _, call := range calls {
		if call.Sent != nil {
			delete(m, call.Name)
		}
	}
	for _, call := range calls {
		if call.Last.Undelivered || call.Last.Outcome == core.CallUnknown {
			m[call.Name] = call.Last
		}
	}
}

// quotedResult is how much of a call's result a job's error quotes, in characters.
const quotedResult = 500

// check returns a *core.Failure if one of the required tools was missed.
func (m missedCalls) check(required []string) error {
	i := slices.IndexFunc(required, func(name string) bool { return m[name] != nil })
	if i < 0 {
		return nil
	}
	result, fate := m[required[i]], "was not delivered"
	if result.Outcome == core.CallUnknown {
		fate = "has an unknown outcome"
	}
	return core.Failf(core.CodeToolFailed, "the last call to the required tool %q %s: %s", required[i], fate, core.Cut(result.Text, quotedResult))
}
