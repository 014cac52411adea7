// Package runner runs stored jobs on one worker. A run claims a job, gives the agent loop its journal and tools,
// and stores where it stopped.
//
// An activity starts a run and waits for it, but the run does not depend on the activity. If Temporal is away or gives up
// on an attempt, the run goes on, and the next attempt waits for it in turn, on this worker or another.
package runner

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/engine/announce"
	"github.com/nightshift-agents/nightshift/internal/engine/liveness"
	"github.com/nightshift-agents/nightshift/internal/engine/registry"
	"github.com/nightshift-agents/nightshift/internal/model"
	"github.com/nightshift-agents/nightshift/internal/platform/bus"
	"github.com/nightshift-agents/nightshift/internal/store"
	"github.com/nightshift-agents/nightshift/internal/tool"
)

const (
	// pollEvery is how often a job is read in case a notice about it was lost.
	pollEvery = 10 * time.Second
	// reclaimAfter is the pause before a job that was free, but could not be claimed, is tried again.
	reclaimAfter = 100 * time.Millisecond
	// reportTime is how long before its caller gives up a run must stop, for the caller to be sure to hear of it.
	reportTime = 250 * time.Millisecond
)

// Options is what a Runner is made of.
type Options struct {
	Store       *store.Store
	Bus         *bus.Bus
	Announcer   *announce.Announcer
	Lease       *liveness.Lease
	Definitions *registry.Cache
	Model       model.Model
	Invoker     tool.Invoker
	// ExpectCallback is given the callback of each job that a run ends.
	ExpectCallback func(store.Pending)
	// Slots is how many jobs may run here at once. One project gets at most half of them.
	Slots int
	// RetryWindow is how long a tool call that did not run is tried again.
	RetryWindow time.Duration
}

// Runner runs jobs on one worker.
type Runner struct {
	Options
	slots *slots
	// draining ends when the worker begins to stop.
	draining context.Context
	drain    context.CancelFunc
	// recording lets one run at a time record a restore.
	recording sync.Mutex

	mu    sync.Mutex
	tasks map[uuid.UUID]*task
}

// task is this worker's current try at a job. Its result is set before done is closed.
type task struct {
	done     chan struct{}
	progress core.Progress
	err      error
}

// New returns a runner.
func New(opts Options) *Runner {
	draining, drain := context.WithCancel(context.Background())
	return &Runner{Options: opts, slots: newSlots(opts.Slots), draining: draining, drain: drain, tasks: map[uuid.UUID]*task{}}
}

// Run takes a job as far as it goes, or waits for the run that already has it. A job that has been erased counts as cancelled.
// If patience is not zero, Run returns after that long at the latest, and leaves the job running.
func (r *Runner) Run(ctx context.Context, req core.RunRequest, patience time.Duration) (core.Progress, error) {
	waiting, reportBy := ctx, time.Time{}
	if patience > 0 {
		var cancel context.CancelFunc
		waiting, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
		reportBy = time.Now().Add(patience - reportTime)
	}
	notices := r.Bus.Subscribe(req.ID)
	defer notices.Close()
	for waiting.Err() == nil {
		t := r.start(req, reportBy)
		select {
		case <-waiting.Done():
		case <-t.done:
			switch {
			case errors.Is(t.err, errHeld):
				r.awaitChange(waiting, notices, pollEvery)
			case errors.Is(t.err, errFree):
				r.awaitChange(waiting, notices, reclaimAfter)
			default:
				return t.progress, t.err
			}
		}
	}
	return core.Progress{Status: core.Running}, ctx.Err()
}

// start returns this worker's task for a job, which it starts if there is none.
func (r *Runner) start(req core.RunRequest, reportBy time.Time) *task {
	r.mu.Lock()
	defer r.mu.Unlock()
	if t, ok := r.tasks[req.ID]; ok {
		return t
	}
	t := &task{done: make(chan struct{})}
	r.tasks[req.ID] = t
	go func() {
		t.progress, t.err = r.try(req, reportBy)
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.tasks, req.ID)
		close(t.done)
	}()
	return t
}

// awaitChange returns when a job's status may have changed, after limit, or when the worker begins to stop.
func (r *Runner) awaitChange(ctx context.Context, notices *bus.Subscription, limit time.Duration) {
	for timeout := time.After(limit); ; {
		select {
		case <-notices.Ready:
			if !slices.ContainsFunc(notices.Take(), func(n bus.Notice) bool { return n.Kind == bus.Changed }) {
				continue
			}
		case <-timeout:
		case <-ctx.Done():
		case <-r.draining.Done():
		}
		return
	}
}

// End ends a job on its workflow's behalf.
func (r *Runner) End(ctx context.Context, ref core.JobRef, failure *core.Failure) (core.Progress, error) {
	changes, err := r.Store.End(ctx, ref.ID, failure)
	if err != nil {
		return core.Progress{}, err
	}
	r.Announcer.Announce(changes)
	return r.inspect(ctx, ref)
}

// Drain has every run hand its job back as soon as the tool calls that it has sent have returned. No new run starts.
func (r *Runner) Drain() { r.drain() }

// Wait returns when no run is left, or when ctx ends.
func (r *Runner) Wait(ctx context.Context) {
	for t := r.anyTask(); t != nil && ctx.Err() == nil; t = r.anyTask() {
		select {
		case <-t.done:
		case <-ctx.Done():
		}
	}
}

func (r *Runner) anyTask() *task {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, t := range r.tasks {
		return t
	}
	return nil
}
