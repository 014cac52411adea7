// Package announce tells the rest of the system what a transaction has changed: streams and polls, metrics, and Temporal.
package announce

import (
	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/bus"
	"github.com/nightshift-agents/nightshift/internal/platform/telemetry"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// Workflows starts and signals workflows. Its methods do not wait, and may fail silently,
// because the transaction also left a row that the reconciler acts on.
type Workflows interface {
	Start(job core.JobRef, owner core.Owner, source core.Source)
	Wake(job uuid.UUID)
	Deliver(delivery core.Delivery)
}

// Announcer passes changes on.
type Announcer struct {
	bus       *bus.Bus
	workflows Workflows
}

// New returns an Announcer.
func New(notices *bus.Bus, workflows Workflows) *Announcer {
	return &Announcer{bus: notices, workflows: workflows}
}

// Result announces the changes that a store method returned, and returns its error.
func (a *Announcer) Result(changes store.Changes, err error) error {
	a.Announce(changes)
	return err
}

// Announce takes the changes of a transaction that has committed. It does not wait.
func (a *Announcer) Announce(changes store.Changes) {
	for _, job := range changes.Accepted {
		telemetry.JobAccepted(job.Source)
		// A subagent's workflow is started by its parent's, and a scheduled job's when it is due.
		if job.ParentJobID == nil && job.Status != core.Scheduled {
			a.workflows.Start(job.Ref(), job.Owner(), job.Source)
		}
	}
	for _, job := range changes.Started {
		a.workflows.Start(job.Ref(), job.Owner(), job.Source)
	}
	// A job that ended before its run_at has no workflow to signal.
	early := map[uuid.UUID]bool{}
	for _, job := range changes.Ended {
		if job.RunAt != nil && job.FinishedAt.Before(*job.RunAt) {
			early[job.ID] = true
		}
		telemetry.JobEnded(job)
		a.bus.Publish(bus.Notice{Job: job.ID, Kind: bus.Changed})
	}
	for _, job := range changes.Woken {
		if !early[job] {
			a.workflows.Wake(job)
		}
	}
	for _, key := range changes.Revoked {
		a.bus.Publish(bus.Notice{Job: key, Kind: bus.Changed})
	}
	for _, delivery := range changes.Deliveries {
		a.workflows.Deliver(delivery)
	}
}
