package store

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/bus"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// Watch tells a job's worker that a stream is open. It reports whether the job has client tools.
func (s *Store) Watch(ctx context.Context, id uuid.UUID) (hasClientTools bool, err error) {
	err = s.pool.QueryRow(ctx, `
		WITH marked AS (UPDATE jobs SET watched = true WHERE id = $1 AND finished_at IS NULL AND NOT watched)
		SELECT client_until IS NOT NULL FROM jobs WHERE id = $1`, id).Scan(&hasClientTools)
	s.Bus.Publish(bus.Notice{Job: id, Kind: bus.Watched})
	return hasClientTools, missing(err, noJob)
}

// ClientCame starts the lease of a client that has connected again.
func (s *Store) ClientCame(ctx context.Context, id uuid.UUID) error {
	_, err := s.pool.Exec(ctx, "UPDATE jobs SET client_until = now() + $2 WHERE id = $1 AND finished_at IS NULL", id, core.ClientLease)
	return err
}

// ClientsPresent renews the lease of each job's client, in one statement however many there are.
// A row that someone else has locked is left for the next renewal.
func (s *Store) ClientsPresent(ctx context.Context, jobs ...uuid.UUID) error {
	_, err := s.pool.Exec(ctx, `
		UPDATE jobs SET client_until = now() + $2
		WHERE id IN (SELECT id FROM jobs WHERE id = ANY ($1) AND finished_at IS NULL FOR NO KEY UPDATE SKIP LOCKED)`, jobs, core.ClientLease)
	return err
}

// ClientLeft ends a client's lease now, and wakes its job in case that waits for the client.
// A stream that is still open elsewhere is told, and starts the lease again.
func (s *Store) ClientLeft(ctx context.Context, id uuid.UUID) error {
	batch, after := &pgx.Batch{}, &effects{notices: []bus.Notice{{Job: id, Kind: bus.Left}}}
	eachID(batch.Queue("UPDATE jobs SET client_until = now(), "+waking+" WHERE id = $1 AND finished_at IS NULL RETURNING id", id),
		func(id uuid.UUID) { after.wake = append(after.wake, id) })
	return s.send(ctx, batch, after)
}
