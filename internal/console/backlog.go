package console

import (
	"fmt"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// maxCounted is as far as the navigation counts, since it does so on every page.
const maxCounted = 9

// tally is how many things wait for a person. Past maxCounted it says only that there are more.
type tally int

func (n tally) String() string {
	if n > maxCounted {
		return fmt.Sprint(maxCounted, "+")
	}
	return fmt.Sprint(int(n))
}

// backlog has a tally for each page of the navigation that lists such things.
type backlog map[string]tally

// Total is what the closed menu shows on a phone.
func (b backlog) Total() (sum tally) {
	for _, n := range b {
		sum += n
	}
	return sum
}

func (c *console) backlog(r *request) (backlog, error) {
	b, first := backlog{}, core.Paging{Limit: maxCounted + 1}
	if c.may(r.caller, "approvals") {
		held, err := c.app.Calls.Approvals(r.Context(), r.caller, core.ApprovalFilter{}, first)
		if err != nil {
			return nil, err
		}
		b["approvals"] = tally(len(held.Data))
	}
	if c.may(r.caller, "calls") {
		unknown, err := c.app.Calls.Unknown(r.Context(), r.caller, core.CallFilter{}, first)
		if err != nil {
			return nil, err
		}
		b["calls"] = tally(len(unknown.Data))
	}
	return b, nil
}
