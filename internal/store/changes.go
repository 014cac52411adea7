package store

import (
	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Changes is what a committed transaction did that others should hear of. The caller announces it.
// If the caller dies first, the reconciler finds the same facts in the rows.
type Changes struct {
	Accepted []core.Job
	// Started lists the scheduled jobs that have been queued.
	Started []core.Job
	Ended   []core.Job
	// Woken lists the jobs whose workflows are owed a signal.
	Woken []uuid.UUID
	// Deliveries lists the callbacks and events that need a workflow of their own.
	Deliveries []core.Delivery
	// Revoked lists the keys whose streams and polls must end.
	Revoked []uuid.UUID
}

func (c *Changes) wake(job uuid.UUID) { c.Woken = append(c.Woken, job) }

func (c *Changes) add(more Changes) {
	c.Accepted, c.Ended = append(c.Accepted, more.Accepted...), append(c.Ended, more.Ended...)
	c.Started = append(c.Started, more.Started...)
	c.Revoked = append(c.Revoked, more.Revoked...)
	c.Woken, c.Deliveries = append(c.Woken, more.Woken...), append(c.Deliveries, more.Deliveries...)
}
