// Package devstack runs PostgreSQL, Temporal and Temporal UI on loopback, for dev, demo and tests.
// It links the whole Temporal server: code that needs only a database imports postgres or pgtest below it.
package devstack

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"github.com/nightshift-agents/nightshift/internal/devstack/postgres"
)

const database = "nightshift"

// Options says where a stack keeps its state and what it runs.
type Options struct {
	// Dir holds the data, the logs and the chosen ports. One stack at a time may use it.
	Dir string
	// UI also serves Temporal UI.
	UI bool
	// Keywords names the search attributes that the namespace gets.
	Keywords []string
}

// Stack is a running PostgreSQL and Temporal.
type Stack struct {
	// DatabaseURL reaches Nightshift's database, which starts empty. It contains the password.
	DatabaseURL     string
	TemporalAddress string
	Namespace       string
	// TemporalUIURL is empty unless Options.UI was set.
	TemporalUIURL string

	running teardown
}

// Start returns once everything is usable. ctx bounds only the start.
func Start(ctx context.Context, opts Options) (*Stack, error) {
	if opts.Dir == "" {
		return nil, errors.New("the embedded stack needs a data folder")
	}
	s := &Stack{}
	if err := s.start(ctx, opts); err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

func (s *Stack) start(ctx context.Context, opts Options) error {
	// PostgreSQL starts first, because its lock stops a second stack on this folder before any other file is touched.
	pg, err := postgres.Start(ctx, filepath.Join(opts.Dir, "postgres"))
	if err != nil {
		return err
	}
	s.running.add(pg.Stop)
	if err := pg.CreateDatabase(ctx, database); err != nil {
		return err
	}
	s.DatabaseURL = pg.URL(database)

	server, err := StartTemporal(ctx, TemporalOptions{PostgresURL: s.DatabaseURL, Dir: opts.Dir, UI: opts.UI, Keywords: opts.Keywords})
	if err != nil {
		return err
	}
	s.running.add(server.Stop)
	s.TemporalAddress, s.Namespace, s.TemporalUIURL = server.Address, server.Namespace, server.UIURL
	return nil
}

// Stop shuts down Temporal and then PostgreSQL. Further calls do nothing.
func (s *Stack) Stop() { s.running.run() }

// teardown runs clean-up functions once, in reverse order.
type teardown struct {
	steps []func()
	once  sync.Once
}

func (t *teardown) add(step func()) { t.steps = append(t.steps, step) }

func (t *teardown) run() {
	t.once.Do(func() {
		for _, step := range slices.Backward(t.steps) {
			step()
		}
	})
}
