// Package scheduler starts the work whose time has come: the runs of schedules, and jobs that were accepted with a run_at.
// Any number of processes may run it.
package scheduler

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"github.com/nightshift-agents/nightshift/internal/platform/poll"
	"github.com/nightshift-agents/nightshift/internal/platform/telemetry"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// Every lookEvery, a process takes what is due, batch at a time, and starts several at once.
const (
	lookEvery                   = 500 * time.Millisecond
	batch                       = 100
	schedulesAtOnce, jobsAtOnce = 8, 4
)

// FireSchedules calls fire for each schedule as it comes due, until ctx ends.
func FireSchedules(ctx context.Context, db *store.Store, fire func(context.Context, uuid.UUID) error) {
	// Taking a schedule moves its due time, so one that keeps failing never looks overdue. It is counted instead.
	counted := func(ctx context.Context, id uuid.UUID) error {
		err := fire(ctx, id)
		if err != nil {
			telemetry.ScheduleFailed()
		}
		return err
	}
	run(ctx, "firing schedules", schedulesAtOnce, counted, func(ctx context.Context) ([]uuid.UUID, error) { return db.TakeDueSchedules(ctx, batch) })
}

// StartJobs calls start for each job as its run_at comes, until ctx ends.
// Due jobs fill at most half of a project's backlog with queued ones, so a large batch leaves room for live submits.
func StartJobs(ctx context.Context, db *store.Store, backlog int, start func(context.Context, uuid.UUID) error) {
	run(ctx, "starting scheduled jobs", jobsAtOnce, start, func(ctx context.Context) ([]uuid.UUID, error) { return db.TakeScheduled(ctx, batch, backlog) })
}

// run starts all that take returns, batch after batch. One that meets an error comes due again, and holds up no other.
func run(ctx context.Context, what string, width int, start func(context.Context, uuid.UUID) error, take func(context.Context) ([]uuid.UUID, error)) {
	poll.Every(ctx, lookEvery, what, func(ctx context.Context) error {
		for {
			due, err := take(ctx)
			var group errgroup.Group
			group.SetLimit(width)
			for _, id := range due {
				group.Go(func() error { return start(ctx, id) })
			}
			if err := errors.Join(err, group.Wait()); err != nil || len(due) < batch {
				return err
			}
		}
	})
}
