package server

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/nightshift-agents/nightshift/dispatch"
	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/engine/announce"
	"github.com/nightshift-agents/nightshift/internal/engine/liveness"
	"github.com/nightshift-agents/nightshift/internal/engine/scheduler"
)

// Roles says which halves a process runs.
type Roles struct{ API, Worker bool }

// Running is a server that has started.
type Running struct {
	Services *app.Services
	// APIURL is empty without the API.
	APIURL string
	OpsURL string

	failed   chan error
	stopping atomic.Bool
	// stops are run last to first.
	stops []func()
}

// Start returns once the roles are serving. ctx bounds only the start.
func (s *Server) Start(ctx context.Context, roles Roles) (_ *Running, err error) {
	run := &Running{failed: make(chan error, 4)}
	defer func() {
		if err != nil {
			run.Stop()
		}
	}()
	if roles.Worker && s.cfg.Model != "" {
		if err := s.models.Ready(s.cfg.Model); err != nil {
			return nil, fmt.Errorf("NIGHTSHIFT_MODEL: %w", err)
		}
	}
	// First to start and so last to stop, which flushes the spans of all that stops before it.
	if err := startTracing(ctx, run); err != nil {
		return nil, err
	}
	var apiListener net.Listener
	if roles.API {
		if apiListener, err = listen(s.cfg.Listen, s.defaultListen(), "--listen or NIGHTSHIFT_LISTEN", s.cfg.Development); err != nil {
			return nil, err
		}
		run.onStop(func() { _ = apiListener.Close() })
		run.APIURL = urlOf(apiListener)
	}
	engine, err := s.dialTemporal(ctx, roles)
	if err != nil {
		return nil, err
	}
	run.onStop(engine.Close)
	if err := s.startOps(run); err != nil {
		return nil, err
	}
	run.background(s.bus.Run)

	life, endLife := context.WithCancel(context.Background())
	run.onStop(endLife)
	dispatcher := dispatch.New(life, dispatch.Options{
		Client: engine, Namespace: s.cfg.Temporal.Namespace, UIURL: s.cfg.TemporalUIURL, Store: s.Store, Bus: s.bus, EagerStart: roles.Worker,
	})
	announcer := announce.New(s.bus, dispatcher)
	reconciler := dispatch.NewReconciler(dispatcher, announcer)
	run.Services = s.services(dispatcher, announcer, cmp.Or(s.cfg.PublicURL, run.APIURL))

	if err := liveness.RecordIfCopy(ctx, s.Store); err != nil {
		return nil, err
	}
	if roles.Worker {
		if err := reconciler.CheckForRestore(ctx); err != nil {
			slog.Warn("Temporal's list of workflows could not be compared with the database", "error", err)
		}
		if err := s.startWorker(ctx, run, engine, announcer); err != nil {
			return nil, err
		}
		run.background(dispatcher.RemoveTemporalSchedules)
	}
	run.background(reconciler.Run)
	run.background(func(ctx context.Context) {
		scheduler.StartJobs(ctx, s.Store, s.cfg.MaxBacklog, run.Services.Jobs.StartScheduled)
	})
	if roles.API {
		if s.cfg.PublicURL == "" && !s.cfg.Development {
			slog.Warn("NIGHTSHIFT_PUBLIC_URL is not set, so the URLs of triggers and of async tools' results will not work from outside", "using", run.APIURL)
		}
		run.serve(apiListener, s.handler(run))
		// After serve, so that streams are ended before the server waits for its requests.
		run.background(run.Services.Streams.Run)
	}
	return run, nil
}

// Wait serves until ctx ends or a part fails, and then stops.
func (r *Running) Wait(ctx context.Context) (err error) {
	select {
	case <-ctx.Done():
	case err = <-r.failed:
	}
	slog.Info("stopping once the requests and tool calls in hand have returned")
	r.Stop()
	return err
}

// Stop takes no more requests, lets tool calls that were sent return, and hands every other job back to Temporal.
func (r *Running) Stop() {
	if r.stopping.Swap(true) {
		return
	}
	for _, stop := range slices.Backward(r.stops) {
		stop()
	}
}

func (r *Running) onStop(stop func()) { r.stops = append(r.stops, stop) }

// background runs work until the stop that it registers.
func (r *Running) background(work func(context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	var done sync.WaitGroup
	done.Go(func() { work(ctx) })
	r.onStop(func() { cancel(); done.Wait() })
}

func (r *Running) fail(err error) {
	select {
	case r.failed <- err:
	default:
	}
}
