package runner

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/bus"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// Errors that mean the job could not be claimed yet.
var (
	errHeld = errors.New("another worker's run holds the job")
	errFree = errors.New("the job is free, and must be claimed again")
)

// erased is how a job stands whose row has been deleted.
var erased = core.Progress{Status: core.Cancelled, ErrorCode: core.CodeCancelled}

// try runs a job if this worker has a slot for it and can claim it. Otherwise it says how the job stands.
//
// Whoever started the job's workflow waits for a Claimed notice before it starts the project's next job. So a workflow's first
// try sends one even if it claims nothing, unless another run has the job or the next try follows at once.
func (r *Runner) try(req core.RunRequest, reportBy time.Time) (core.Progress, error) {
	announce := sync.OnceFunc(func() { r.Bus.Publish(bus.Notice{Job: req.ID, Kind: bus.Claimed}) })
	progress, err := r.runInSlot(req, reportBy, announce)
	if first := req.LastSeq == 0 && !reportBy.IsZero(); first && !errors.Is(err, errHeld) && !errors.Is(err, errFree) {
		announce()
	}
	return progress, err
}

func (r *Runner) runInSlot(req core.RunRequest, reportBy time.Time, onClaim func()) (core.Progress, error) {
	ctx := context.Background()
	if r.draining.Err() != nil {
		return waitForWorker(core.Now()), nil
	}
	if !r.slots.takeSpare(req.JobRef) {
		reading, cancel := context.WithTimeout(ctx, writeTimeout)
		defer cancel()
		seen, err := r.Store.Inspect(reading, req.ID)
		if err != nil {
			return ifErased(err)
		}
		if !r.slots.take(req.ID, seen.Job.Owner()) {
			return r.queueForSlot(reading, seen)
		}
	}
	defer func() {
		r.Announcer.Announce(store.Changes{Woken: r.slots.free(req.ID)})
	}()

	progress, err := r.claimAndRun(ctx, req, reportBy, onClaim)
	switch {
	case err == nil:
		return progress, nil
	case errors.Is(err, store.ErrNotClaimed):
		return r.inspect(ctx, req.JobRef)
	case errors.Is(err, store.ErrRestored):
		err = errors.Join(r.recordRestore(ctx, req.ID), core.ErrFenced)
	}
	r.abandon(ctx, req.JobRef)
	if errors.Is(err, core.ErrFenced) {
		return r.inspect(ctx, req.JobRef)
	}
	return core.Progress{}, err
}

func (r *Runner) claimAndRun(ctx context.Context, req core.RunRequest, reportBy time.Time, onClaim func()) (_ core.Progress, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	if _, err := r.Lease.AwaitValid(r.draining); err != nil {
		return waitForWorker(core.Now()), nil
	}
	// Subscribed before the claim, so that no end of the job can fall between the two.
	notices := r.Bus.Subscribe(req.ID)
	defer notices.Close()

	claiming, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	claimedAt := time.Now()
	claim, err := r.Store.Claim(claiming, req.ID, r.Lease.Current())
	if err != nil {
		return core.Progress{}, err
	}
	if claim.Job.LastSeq < req.LastSeq && !claim.Job.Restored() {
		return core.Progress{}, store.ErrRestored
	}
	r.slots.assign(req.ID, claim.Job.Owner())
	onClaim()
	return newJob(r, claim, claimedAt).run(ctx, claim.History, notices, reportBy)
}

// abandon makes sure that this worker does not go on holding a job that it no longer runs.
// If the worker stops first, the end of its lease does the same.
func (r *Runner) abandon(ctx context.Context, job core.JobRef) {
	for {
		writing, cancel := context.WithTimeout(ctx, writeTimeout)
		err := r.Store.Abandon(writing, job.ID, r.Lease.Current().Worker)
		cancel()
		if err == nil || core.Sleep(r.draining, time.Second) != nil {
			return
		}
	}
}

// inspect says how a job stands that this worker does not hold: ended, behind an earlier turn, errHeld or errFree.
func (r *Runner) inspect(ctx context.Context, ref core.JobRef) (core.Progress, error) {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	seen, err := r.Store.Inspect(ctx, ref.ID)
	if err != nil {
		return ifErased(err)
	}
	return r.progressOf(ctx, seen)
}

// ifErased says how a job stands that could not be read.
func ifErased(err error) (core.Progress, error) {
	if core.KindOf(err) == core.NotFound {
		return erased, nil
	}
	return core.Progress{}, err
}

func (r *Runner) progressOf(ctx context.Context, seen store.Inspection) (core.Progress, error) {
	switch {
	case seen.Job.Status.Final():
		return r.ended(ctx, seen.Job)
	case seen.Held:
		return core.Progress{}, errHeld
	case seen.BehindEarlierTurn:
		return core.Progress{Status: core.Queued, Wait: &core.Wait{Reason: core.ForTurn}}, nil
	}
	return core.Progress{}, errFree
}

// ended describes a job that was ended by another run, or from outside.
func (r *Runner) ended(ctx context.Context, job core.Job) (core.Progress, error) {
	// Each entry of a trail stands for at most two steps, as a rule.
	steps, err := r.Store.StepsBetween(ctx, job.ID, job.LastSeq-2*trailLength, job.LastSeq)
	if err != nil {
		return core.Progress{}, err
	}
	progress := summary(job, extend(nil, steps))
	progress.Owed, err = r.Store.Owed(ctx, job.ID)
	return progress, err
}

// queueForSlot has a job that is free wait until a slot here is, or until it is time to try any worker again.
func (r *Runner) queueForSlot(ctx context.Context, seen store.Inspection) (core.Progress, error) {
	if progress, err := r.progressOf(ctx, seen); !errors.Is(err, errFree) {
		return progress, err
	}
	if r.slots.enqueue(seen.Job.ID, seen.Job.Owner()) {
		return waitForWorker(retryTime(seen.Job.Ref())), nil
	}
	return waitForWorker(core.Now()), nil
}

func waitForWorker(until time.Time) core.Progress {
	return core.Progress{Status: core.Queued, Wait: &core.Wait{Reason: core.ForWorker, Until: until}}
}
