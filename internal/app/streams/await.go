package streams

import (
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/bus"
)

// pollInterval is how often a long poll or a stream reads its job without being notified, in case a notice was lost.
const pollInterval = 10 * time.Second

// AwaitJob reads a job as a poll does, but first waits up to wait for it to end or to start waiting.
func (s *Service) AwaitJob(ctx context.Context, caller core.Caller, id uuid.UUID, wait time.Duration) (view.Job, error) {
	if wait <= 0 {
		return s.Jobs.Get(ctx, caller, id)
	}
	notices := s.Bus.Subscribe(id)
	defer notices.Close()
	key, stop := s.untilRevoked(caller)
	defer stop()
	deadline := time.Now().Add(wait)
	for {
		job, err := s.Jobs.Get(ctx, caller, id)
		if err != nil || job.Status.Final() || job.Status == core.Waiting || !time.Now().Before(deadline) {
			return job, err
		}
		timeout := time.After(min(pollInterval, time.Until(deadline)))
		for changed := false; !changed; {
			select {
			case <-notices.Ready:
				changed = slices.ContainsFunc(notices.Take(), func(n bus.Notice) bool { return n.Kind == bus.Changed })
			case <-timeout:
				changed = true
			case <-key.Done():
				return view.Job{}, errRevoked
			case <-s.closing:
				return job, nil
			case <-ctx.Done():
				return job, ctx.Err()
			}
		}
	}
}
