package runner

import (
	"context"
	"log/slog"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/bus"
	"github.com/nightshift-agents/nightshift/internal/platform/poll"
)

const (
	takeOverEvery = 500 * time.Millisecond
	// takeOverBatch is how many jobs a worker takes at a time, so that the other workers get a share.
	takeOverBatch = 500
)

// TakeOver runs the jobs of dead workers until ctx ends. It does not go through Temporal, which would hand
// them straight back to a frozen worker for as long as that has polls open.
func (r *Runner) TakeOver(ctx context.Context) {
	poll.Every(ctx, takeOverEvery, "looking for the jobs of dead workers", func(ctx context.Context) error {
		if !r.Lease.Steady() || r.draining.Err() != nil {
			return nil
		}
		freed, err := r.Store.TakeOver(ctx, takeOverBatch)
		if len(freed) > 0 {
			slog.Warn("taking over the jobs of a worker whose lease has lapsed", "jobs", len(freed))
		}
		for _, job := range freed {
			r.Bus.Publish(bus.Notice{Job: job.ID, Kind: bus.Changed})
			r.start(core.RunRequest{JobRef: job}, time.Time{})
		}
		return err
	})
}
