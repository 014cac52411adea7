package runner

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/engine/liveness"
	"github.com/nightshift-agents/nightshift/internal/platform/bus"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// hold tracks whether a run still holds its job. It is safe for concurrent use.
type hold struct {
	store *store.Store
	lease *liveness.Lease

	mu      sync.Mutex
	current store.Fence
	// confirmedAt is when the latest statement was sent that found the fence in place.
	confirmedAt time.Time
	watched     bool
}

func newHold(r *Runner, claim store.Claim, claimedAt time.Time) *hold {
	h := &hold{store: r.Store, lease: r.Lease, current: store.Fence{Job: claim.Job.ID, Attempt: claim.Attempt}}
	h.confirm(claim.State, claimedAt)
	return h
}

func (h *hold) fence() store.Fence {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.current
}

// isWatched reports whether a stream has been opened on the job.
func (h *hold) isWatched() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.watched
}

// confirm notes the result of a statement that was sent at a time and passed the fence.
func (h *hold) confirm(state store.RunState, sentAt time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.current.LastSeq, h.watched = max(h.current.LastSeq, state.LastSeq), h.watched || state.Watched
	if sentAt.After(h.confirmedAt) {
		h.confirmedAt = sentAt
	}
}

// read asks the database for the run's state, which also checks the fence.
func (h *hold) read(ctx context.Context) (store.RunState, error) {
	// Cancelling a query would cost its connection.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), pollEvery)
	defer cancel()
	sentAt := time.Now()
	state, err := h.store.RunState(ctx, h.fence())
	if err == nil {
		h.confirm(state, sentAt)
	}
	return state, err
}

// ensure returns nil once it is certain that no other worker has taken the job. That costs nothing unless the worker's
// lease has lapsed since the last write, as it has for a worker that was frozen between storing a call and sending it.
func (h *hold) ensure(ctx context.Context) error {
	for {
		validSince, err := h.lease.AwaitValid(ctx)
		if err != nil {
			return err
		}
		h.mu.Lock()
		confirmed := !h.confirmedAt.Before(validSince)
		h.mu.Unlock()
		if confirmed {
			return nil
		}
		if _, err := h.read(ctx); err != nil {
			return err
		}
	}
}

// watch aborts the run, and any call in flight, as soon as the run has lost its job.
func (h *hold) watch(ctx context.Context, notices *bus.Subscription, abort context.CancelCauseFunc) {
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		case <-notices.Ready:
			if !slices.ContainsFunc(notices.Take(), func(n bus.Notice) bool { return n.Kind == bus.Changed || n.Kind == bus.Watched }) {
				continue
			}
		}
		if _, err := h.read(ctx); errors.Is(err, core.ErrFenced) || errors.Is(err, store.ErrRestored) {
			abort(err)
		}
	}
}
