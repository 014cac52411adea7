// Package liveness keeps a worker's lease in PostgreSQL. The lease tells other workers that this one is alive,
// and tells this one whether they may have taken its jobs.
package liveness

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/poll"
	"github.com/nightshift-agents/nightshift/internal/store"
)

const (
	// Duration is how long after its last renewal a worker counts as dead.
	Duration   = 7 * time.Second
	renewEvery = time.Second
	// renewTimeout bounds one renewal, so that a dead connection is replaced before the lease lapses.
	renewTimeout = 2500 * time.Millisecond
	// margin is how much sooner than the others a worker takes its own lease to have lapsed.
	margin = time.Second
	// outageGap is a time between two renewals that suggests that PostgreSQL was away, for other workers too.
	outageGap = 3 * time.Second
	// recoveryTime is how long the others then get to renew before this worker takes their jobs.
	recoveryTime = 5 * time.Second
)

// Lease is one worker's lease.
type Lease struct {
	store *store.Store
	// conn is used by one goroutine at a time: Acquire, and then Keep.
	conn *store.LeaseConn

	mu      sync.Mutex
	current store.Lease
	// renewedAt is when the last renewal was sent.
	renewedAt time.Time
	// validSince is when the lease was last renewed after it had lapsed, and steadySince after an outageGap.
	validSince, steadySince time.Time
	// renewed is closed and replaced at each renewal.
	renewed chan struct{}
}

// Acquire takes a lease for a new worker. The caller must then call Keep.
func Acquire(ctx context.Context, db *store.Store) (*Lease, error) {
	l := &Lease{store: db, current: store.Lease{Worker: core.NewID()}, renewed: make(chan struct{})}
	return l, l.renew(ctx)
}

// Keep renews the lease until ctx ends, and then gives it up.
func (l *Lease) Keep(ctx context.Context) {
	poll.Every(ctx, renewEvery, "renewing the lease, without which this worker sends no tool call,", func(ctx context.Context) error {
		return l.renew(context.WithoutCancel(ctx))
	})
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), renewTimeout)
	defer cancel()
	if err := l.store.EndLease(ctx, l.Current().Worker); err != nil {
		slog.Warn("the worker's lease is left to lapse", "error", err)
	}
	if l.conn != nil {
		l.conn.Close(ctx)
	}
}

func (l *Lease) renew(ctx context.Context) error {
	err := l.tryRenew(ctx)
	if !errors.Is(err, store.ErrRestored) {
		return err
	}
	if err := RecordRestore(ctx, l.store, "it is not in the state that the workers left it in", l.Current().Renewal); err != nil {
		return err
	}
	return l.tryRenew(ctx)
}

func (l *Lease) tryRenew(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, renewTimeout)
	defer cancel()
	if l.conn == nil {
		if l.conn, err = l.store.DialLease(ctx); err != nil {
			return err
		}
	}
	sentAt := time.Now()
	lease, err := l.conn.Renew(ctx, l.Current(), Duration)
	if err != nil {
		l.conn.Close(ctx)
		l.conn = nil
		return err
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.valid() {
		l.validSince = time.Now()
	}
	if time.Since(l.renewedAt) > outageGap {
		l.steadySince = time.Now()
	}
	close(l.renewed)
	l.current, l.renewedAt, l.renewed = lease, sentAt, make(chan struct{})
	return nil
}

func (l *Lease) valid() bool { return time.Since(l.renewedAt) < Duration-margin }

// Current returns the lease as the store knows it.
func (l *Lease) Current() store.Lease {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.current
}

// AwaitValid returns once the lease is valid, with the time since which it has been so without a break.
// No job that this worker was seen to hold after that time can have been taken over.
func (l *Lease) AwaitValid(ctx context.Context) (since time.Time, err error) {
	for {
		l.mu.Lock()
		valid, since, renewed := l.valid(), l.validSince, l.renewed
		l.mu.Unlock()
		if valid {
			return since, nil
		}
		select {
		case <-renewed:
		case <-ctx.Done():
			return since, context.Cause(ctx)
		}
	}
}

// Steady reports whether this worker has been renewing without trouble for long enough to conclude
// that a worker whose lease has lapsed is gone, and was not just cut off by an outage of PostgreSQL.
func (l *Lease) Steady() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return time.Since(l.renewedAt) < outageGap && l.renewedAt.Sub(l.steadySince) >= recoveryTime
}
