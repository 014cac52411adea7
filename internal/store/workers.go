package store

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Lease is a worker's proof that it is alive.
type Lease struct {
	Worker uuid.UUID
	// Renewal is the database's count of all renewals, as of this worker's last. It is 0 before the first.
	Renewal int64
}

// LeaseConn is a connection that only renews a lease, so that a busy pool cannot make a worker look dead.
type LeaseConn struct {
	conn *pgx.Conn
	// timeline changes when a standby is promoted or WAL is replayed to a chosen point. It is nil if the server does not tell.
	timeline *string
	// incarnation stands in for the timeline on hosted servers that hide theirs or never change it. It is nil on others.
	incarnation *string
}

// DialLease opens a LeaseConn.
func (s *Store) DialLease(ctx context.Context) (*LeaseConn, error) {
	conn, err := s.dial(ctx)
	if err != nil {
		return nil, err
	}
	c := &LeaseConn{conn: conn}
	// Some hosted servers have no WAL files, and refuse this.
	if err := conn.QueryRow(ctx, "SELECT left(pg_walfile_name(pg_current_wal_lsn()), 8)").Scan(&c.timeline); err != nil && conn.IsClosed() {
		return nil, err
	}
	// Neon restores to a new branch, which has its own id. Elsewhere all that is sure is that a restore starts a new server.
	err = conn.QueryRow(ctx, `
		SELECT coalesce(nullif(current_setting('neon.timeline_id', true), ''),
			CASE WHEN $1 OR to_regproc('aurora_version') IS NOT NULL THEN extract(epoch FROM pg_postmaster_start_time())::text END)`,
		c.timeline == nil).Scan(&c.incarnation)
	if err != nil {
		c.Close(ctx)
		return nil, err
	}
	return c, nil
}

// Renew extends a lease to the given time from now. It returns ErrRestored, and renews nothing,
// if this is not the database that the workers last wrote to.
func (c *LeaseConn) Renew(ctx context.Context, lease Lease, duration time.Duration) (Lease, error) {
	err := c.conn.QueryRow(ctx, `
		WITH renewed AS (
			UPDATE continuity SET renewals = renewals + 1, renewed_at = now(), written_by = pg_current_xact_id()::xid, timeline = $4, incarnation = $5
			WHERE NOT (`+isCopy+`) AND NOT (`+lostRenewals+`) AND NOT (`+unexplainedTimeline+`) RETURNING renewals
		), lease AS (
			INSERT INTO workers (id, expires_at) SELECT $1, now() + $3 FROM renewed ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at
		)
		SELECT renewals FROM renewed`, lease.Worker, lease.Renewal, duration, c.timeline, c.incarnation).Scan(&lease.Renewal)
	if errors.Is(err, pgx.ErrNoRows) {
		return lease, ErrRestored
	}
	return lease, err
}

// Close closes the connection.
func (c *LeaseConn) Close(ctx context.Context) { _ = c.conn.Close(ctx) }

// holdsNoJob selects the workers that no job names. Every open job has a due_at, whose index is small.
const holdsNoJob = "NOT EXISTS (SELECT FROM jobs WHERE due_at IS NOT NULL AND worker_id = workers.id)"

// EndLease ends the lease of a worker that is stopping. Any job that it still holds can be taken over at once.
func (s *Store) EndLease(ctx context.Context, worker uuid.UUID) error {
	batch := &pgx.Batch{}
	batch.Queue("UPDATE workers SET expires_at = now() WHERE id = $1", worker)
	batch.Queue("DELETE FROM workers WHERE id = $1 AND "+holdsNoJob, worker)
	return s.send(ctx, batch)
}

// TakeOver frees up to limit jobs of workers whose leases have lapsed, and returns them.
// It forgets a worker that holds no job and has been gone for a minute.
func (s *Store) TakeOver(ctx context.Context, limit int) (freed []core.JobRef, err error) {
	batch := &pgx.Batch{}
	batch.Queue("DELETE FROM workers WHERE expires_at < now() - interval '1 minute' AND " + holdsNoJob)
	batch.Queue(takeOverJobs+" RETURNING id, project_id, agent", limit).Query(func(rows pgx.Rows) (err error) {
		freed, err = pgx.CollectRows(rows, pgx.RowToStructByPos[core.JobRef])
		return err
	})
	err = s.send(ctx, batch)
	return freed, err
}
