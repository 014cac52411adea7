package server

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"go.temporal.io/sdk/client"

	"github.com/nightshift-agents/nightshift/activities"
	"github.com/nightshift-agents/nightshift/internal/engine/announce"
	"github.com/nightshift-agents/nightshift/internal/engine/delivery"
	"github.com/nightshift-agents/nightshift/internal/engine/liveness"
	"github.com/nightshift-agents/nightshift/internal/engine/runner"
	"github.com/nightshift-agents/nightshift/internal/engine/scheduler"
	"github.com/nightshift-agents/nightshift/internal/platform/poll"
	"github.com/nightshift-agents/nightshift/internal/tool"
	"github.com/nightshift-agents/nightshift/worker"
)

// retentionEvery is how often each worker applies the projects' retention.
const retentionEvery = 10 * time.Minute

func (s *Server) startWorker(ctx context.Context, run *Running, engine client.Client, announcer *announce.Announcer) error {
	lease, err := liveness.Acquire(ctx, s.Store)
	if err != nil {
		return fmt.Errorf("the worker cannot take a lease: %w", err)
	}
	run.background(lease.Keep)

	sender := delivery.NewSender(s.Store, s.webhooks, s.cfg.CallbackHosts)
	jobs := runner.New(runner.Options{
		Store: s.Store, Bus: s.bus, Announcer: announcer, Lease: lease, Definitions: s.definitions, Model: s.models,
		Invoker: tool.Invoker{Webhooks: s.webhooks, MCP: s.mcp, FollowUps: run.Services.Jobs, PublicURL: run.Services.PublicURL}, RetryWindow: s.cfg.ToolRetryWindow,
		ExpectCallback: sender.Expect, Slots: s.cfg.WorkerSlots,
	})
	stopPolling, err := worker.Start(engine, &activities.Activities{Runner: jobs, Sender: sender}, worker.Options{Grace: s.cfg.ShutdownGrace, OnFatal: run.fail})
	if err != nil {
		return fmt.Errorf("the worker cannot start: %w", err)
	}
	// The attempts in flight end while the jobs drain, and do not hold that up.
	retrying, stopRetrying := context.WithCancel(context.Background())
	run.background(func(context.Context) { sender.RetrySlowly(retrying) })
	run.onStop(func() {
		ctx, cancel := context.WithTimeout(context.Background(), s.cfg.ShutdownGrace)
		defer cancel()
		stopRetrying()
		jobs.Drain()
		stopPolling()
		// A run may be left that no activity of this worker waits for.
		jobs.Wait(ctx)
	})
	run.background(jobs.TakeOver)
	run.background(jobs.SweepPermits)
	run.background(func(ctx context.Context) { poll.Every(ctx, retentionEvery, "applying retention", s.Store.Expire) })
	run.background(func(ctx context.Context) {
		scheduler.FireSchedules(ctx, s.Store, func(ctx context.Context, id uuid.UUID) error {
			return run.Services.Schedules.Fire(ctx, id, time.Now())
		})
	})
	return nil
}
