package runner

import (
	"context"
	"log/slog"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/poll"
)

const (
	sweepPermitsEvery = time.Second
	// releaseTimeout bounds how long giving a permit back may delay the write of the call's result.
	releaseTimeout = 5 * time.Second
)

// AcquirePermit implements agent.Toolbox.
func (j *job) AcquirePermit(ctx context.Context, call core.Call) (bool, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	entry, _ := j.catalog.Find(call.Name)
	taken, changes, err := j.Store.AcquirePermit(ctx, entry.Semaphore(), j.hold.fence(), call.ID)
	j.Announcer.Announce(changes)
	return taken, err
}

// releasePermit never fails the job, because the permit is freed anyway when this run stops.
func (j *job) releasePermit(ctx context.Context, semaphore core.Semaphore, call core.Call) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseTimeout)
	defer cancel()
	changes, err := j.Store.ReleasePermit(ctx, semaphore, j.hold.fence(), call.ID)
	if err != nil {
		slog.Warn("a tool's permit stays taken until the job's run stops", "job_id", j.claimed.ID, "tool", call.Name, "error", err)
	}
	j.Announcer.Announce(changes)
}

// releasePermitsOf releases the permits of the calls that a limit has stopped, which are not sent now.
func (j *job) releasePermitsOf(ctx context.Context, steps []core.Step, over core.OverLimit) {
	for _, step := range steps {
		if entry, _ := j.catalog.Find(step.Tool); entry.MaxConcurrency > 0 && over[step.CallID] != nil {
			j.releasePermit(ctx, entry.Semaphore(), core.Call{ID: step.CallID, Name: step.Tool})
		}
	}
}

// SweepPermits hands on the permits under max_concurrency that no run gave back, until ctx ends.
func (r *Runner) SweepPermits(ctx context.Context) {
	poll.Every(ctx, sweepPermitsEvery, "releasing tools' permits", func(ctx context.Context) error {
		return r.Announcer.Result(r.Store.SweepPermits(ctx))
	})
}
