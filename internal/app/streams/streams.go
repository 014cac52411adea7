// Package streams follows jobs as they run: server-sent events, long polls, and the presence of clients.
package streams

import (
	"context"

	"github.com/nightshift-agents/nightshift/internal/app/jobs"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/engine/announce"
	"github.com/nightshift-agents/nightshift/internal/platform/bus"
	"github.com/nightshift-agents/nightshift/internal/platform/poll"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// Service holds the use cases.
type Service struct {
	Store     *store.Store
	Announcer *announce.Announcer
	Bus       *bus.Bus
	Jobs      *jobs.Service

	presence presence
	// closing ends streams and long polls, so that a stopping server need not wait for them.
	closing chan struct{}
}

// New returns a service. A process that serves streams must also call Run.
func New(db *store.Store, announcer *announce.Announcer, notices *bus.Bus, of *jobs.Service) *Service {
	return &Service{Store: db, Announcer: announcer, Bus: notices, Jobs: of, closing: make(chan struct{})}
}

// Run renews the leases of connected clients until ctx ends, and then ends all streams and long polls.
func (s *Service) Run(ctx context.Context) {
	defer close(s.closing)
	poll.Every(ctx, core.ClientLease/3, "recording connected clients", func(ctx context.Context) error {
		if connected := s.presence.jobs(); len(connected) > 0 {
			return s.Store.ClientsPresent(ctx, connected...)
		}
		return nil
	})
}
