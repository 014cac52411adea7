package delivery

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/poll"
	"github.com/nightshift-agents/nightshift/internal/store"
)

const (
	// lookEvery is how often a worker looks for slow attempts that are due, and so how often it tries a receiver that is down.
	lookEvery = time.Second
	// maxReceivers is how many receivers a worker serves at once, and maxBatch how many attempts it has in flight to each.
	maxReceivers, maxBatch = 256, 16
)

// RetrySlowly makes the slow attempts as they come due, until ctx ends. Any number of workers may run it.
func (s *Sender) RetrySlowly(ctx context.Context) {
	var serving sync.Map
	var group errgroup.Group
	group.SetLimit(maxReceivers)
	poll.Every(ctx, lookEvery, "looking for slow attempts", func(ctx context.Context) error {
		due, err := s.store.DueReceivers(ctx)
		for _, receiver := range due {
			if _, taken := serving.LoadOrStore(receiver, true); !taken {
				group.Go(func() error {
					defer serving.Delete(receiver)
					if err := s.serve(ctx, receiver); err != nil && ctx.Err() == nil {
						slog.Warn("slow attempts will be tried again", "error", err)
					}
					return nil
				})
			}
		}
		return err
	})
	_ = group.Wait() // none returns an error
}

// serve sends a receiver what is due, until nothing is left or it takes none of a batch. The first batch is one delivery, so a
// receiver that is still down gets one request however much is owed. Batches double for as long as the receiver takes them whole.
func (s *Sender) serve(ctx context.Context, receiver store.Receiver) error {
	for size := 1; ; {
		batch, err := s.store.TakeSlowAttempts(ctx, receiver, size)
		if len(batch) == 0 {
			return err
		}
		var delivered atomic.Int64
		var group errgroup.Group
		for _, delivery := range batch {
			group.Go(func() error {
				report, err := s.Attempt(ctx, delivery, "")
				if report.Status == core.CallbackDelivered {
					delivered.Add(1)
				}
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		switch size = int(delivered.Load()); size {
		case 0:
			return s.giveUpLapsed(ctx, receiver)
		case len(batch):
			size = min(2*size, maxBatch)
		}
	}
}

func (s *Sender) giveUpLapsed(ctx context.Context, receiver store.Receiver) error {
	count, err := s.store.GiveUpLapsed(ctx, receiver)
	if count > 0 {
		slog.Warn("deliveries failed for good, because their receiver is still down after a day", "count", count)
	}
	return err
}
