package prompt

import (
	"slices"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model/toolschema"
)

// maxIDLength is OpenAI's limit on a call id.
const maxIDLength = 40

// PortableID reports whether every provider accepts a call id.
func PortableID(id string) bool {
	return id != "" && len(id) <= maxIDLength && toolschema.PortableName(id) == id
}

// CallIDs chooses the ids under which one request's calls are sent: the provider's where that is usable and unique,
// otherwise ours. A choice depends on earlier messages only, so a growing transcript keeps its cached prefix.
type CallIDs struct {
	used   map[string]bool
	calls  []core.Call
	chosen []string
}

// CallIDs returns a chooser that has chosen nothing yet.
func (p *Prompt) CallIDs() CallIDs {
	return CallIDs{used: make(map[string]bool, len(p.Messages)/2)}
}

// Choose returns the ids for an assistant message's calls. They are valid until the next Choose.
// With anyForm an id need not be portable, as when it goes back to the server that made it.
func (c *CallIDs) Choose(calls []core.Call, anyForm bool) []string {
	c.calls, c.chosen = calls, c.chosen[:0]
	for _, call := range calls {
		id := call.ProviderID
		if id == "" || c.used[id] || !anyForm && !PortableID(id) {
			id = call.ID
		}
		c.used[id] = true
		c.chosen = append(c.chosen, id)
	}
	return c.chosen
}

// Of returns the id chosen for the call of the last assistant message that a result answers.
func (c *CallIDs) Of(result core.Message) string {
	if i := slices.IndexFunc(c.calls, func(call core.Call) bool { return call.ID == result.CallID }); i >= 0 {
		return c.chosen[i]
	}
	return result.CallID
}
