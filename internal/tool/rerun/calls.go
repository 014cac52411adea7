// Package rerun answers a rerun's tool calls from the original job's transcript, and compares the two jobs afterwards.
// It imports nothing that can send a request.
package rerun

import (
	"strings"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/schema"
)

// call is a tool call that a model made, with what came of it.
type call struct {
	*core.CallState
	// reply numbers the model's reply that made the call. The calls of one reply run side by side, so they have no order.
	reply int
}

// keyOf is the same for calls to one tool whose arguments are equal as JSON values.
func keyOf(c core.Call) string {
	return c.Name + "\x00" + string(schema.Canonical([]byte(c.Arguments)))
}

// callsIn returns the calls among one job's steps, in the order in which the model made them.
// Searches of a large catalog are left out, because the loop answers those itself.
func callsIn(steps []core.Step) (made []*call) {
	for i, reply := range core.CallsIn(steps) {
		for _, c := range reply {
			if c.Sent == nil || c.Sent.ToolKind != core.KindBuiltin || !strings.HasPrefix(c.Name, core.SearchTool) {
				made = append(made, &call{c, i})
			}
		}
	}
	return made
}

// answered reports whether the call's result came from outside: from its tool, an approver who denied it, or a guard.
// The loop decides the other results from the job's own state, and does so again in a rerun.
func (c *call) answered() bool {
	if c.Phase != core.CallAnswered {
		return false
	}
	switch c.Last.Outcome {
	case core.CallWithheld, core.CallDropped:
		return c.Last.Reason != ""
	case core.CallRefused, "":
		return c.Sent != nil || c.Asked != nil || c.Last.Reason != ""
	}
	return true
}
