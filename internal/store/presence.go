package store

import (
	"context"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Watch records that a stream has been opened on a job. It reports whether the job has client tools.
func (s *Store) Watch(ctx context.Context, id uuid.UUID) (hasClientTools bool, err error) {
	err = s.pool.QueryRow(ctx, `
		WITH marked AS (UPDATE jobs SET watched = true WHERE id = $1 AND finished_at IS NULL AND NOT watched)
		SELECT client_until IS NOT NULL FROM jobs WHERE id = $1`, id).Scan(&hasClientTools)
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
func (s *Store) ClientLeft(ctx context.Context, id uuid.UUID) (changes Changes, err error) {
	changes.Woken, err = all(ctx, s.pool, scanID, wakeJobs+", client_until = now() WHERE id = $1 AND finished_at IS NULL RETURNING id", id)
	return changes, err
}

// GiveUpRetry records that a job's own stream cannot wait for the retry that a step announced, and wakes the job to give the call up.
func (s *Store) GiveUpRetry(ctx context.Context, id uuid.UUID, seq int) (changes Changes, err error) {
	changes.Woken, err = all(ctx, s.pool, scanID, wakeJobs+", hurried_seq = $2 WHERE id = $1 AND finished_at IS NULL AND hurried_seq < $2 RETURNING id", id, seq)
	return changes, err
}
