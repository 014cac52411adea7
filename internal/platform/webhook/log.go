package webhook

import (
	"github.com/nightshift-agents/nightshift/internal/core"
)

// loggedReply is how much of a reply the log of deliveries keeps, in characters.
const loggedReply = 4000

// Logged returns the log's entry for an attempt. The caller adds what was sent.
func (r Response) Logged(attempt int) core.Attempt {
	entry := core.Attempt{
		ID: core.NewID(), Attempt: attempt, StatusCode: core.NonZero(r.Status), Response: core.Cut(string(r.Body), loggedReply),
		DurationMS: core.Millis(r.Duration), CreatedAt: core.Now(),
	}
	if r.Err != nil {
		entry.Error = new(r.Err.Error())
	}
	return entry
}
