package store

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// ErrRestored means that the database has lost writes that were committed, as it does when a backup is restored.
var ErrRestored = errors.New("the database has been restored to an earlier time")

// The signs of a restore in the continuity row. $2 is the last renewal that the asking worker saw.
// $4 and $5 are the server's timeline and incarnation.
const (
	thisDatabase = "(SELECT oid FROM pg_database WHERE datname = current_database())"
	// isCopy holds after a dump was loaded, because another transaction then wrote the row.
	isCopy = "NOT xmin = written_by OR database_oid <> " + thisDatabase
	// lostRenewals holds for a worker that outlived any kind of restore.
	lostRenewals = "renewals < $2"
	// unexplainedTimeline holds after point-in-time recovery. A failover starts a timeline too, but then a worker that
	// outlived it can tell that nothing was lost. If all workers had stopped cleanly, none was there to lose anything.
	unexplainedTimeline = "$2 = 0 AND coalesce(timeline <> $4 OR incarnation <> $5, false) AND EXISTS (SELECT FROM workers)"
)

// skippedRenewals is added to the count after a restore, so that the other workers that outlived it do not report it again.
const skippedRenewals = 1000

// skippedRevisions is added to each project's revision after a restore, so that no process takes what it has cached for current.
const skippedRevisions = 1_000_000

// MarkRestored records a restore, and counts the open jobs, which may have done more than the database knows.
// lastRenewal is the highest renewal that the caller has seen, or 0.
func (s *Store) MarkRestored(ctx context.Context, lastRenewal int64) (open int64, err error) {
	err = s.transact(ctx, func(tx pgx.Tx) error {
		tag, err := tx.Exec(ctx, holdRestoredJobs)
		if err != nil {
			return err
		}
		open = tag.RowsAffected()
		_, err = tx.Exec(ctx, `
			WITH revised AS (UPDATE projects SET revision = revision + $3),
				-- The backup may hold console sessions that have been signed out of since.
				signed_out AS (DELETE FROM console_sessions)
			UPDATE continuity SET renewals = greatest(renewals, $1) + $2, restored_at = now(), renewed_at = now(), timeline = NULL, incarnation = NULL,
				written_by = pg_current_xact_id()::xid, database_oid = `+thisDatabase, lastRenewal, skippedRenewals, skippedRevisions)
		return err
	})
	return open, err
}

// MarkJobRestored marks one open job as MarkRestored marks them all.
func (s *Store) MarkJobRestored(ctx context.Context, job uuid.UUID) error {
	_, err := s.pool.Exec(ctx, holdRestoredJobs+" AND id = $1 AND restored_seq IS NULL", job)
	return err
}

// Continuity is what the database knows of its own past. A time is zero if there is none.
type Continuity struct {
	// IsCopy says that the database was loaded from a dump, and that this has not been recorded yet.
	IsCopy bool
	// RenewedAt is when a worker last renewed its lease.
	RenewedAt time.Time
	// RestoredAt is when a restore was last recorded.
	RestoredAt time.Time
}

// Continuity reads the continuity row.
func (s *Store) Continuity(ctx context.Context) (c Continuity, err error) {
	err = s.pool.QueryRow(ctx, "SELECT "+isCopy+", coalesce(renewed_at, $1), coalesce(restored_at, $1) FROM continuity", time.Time{}).
		Scan(&c.IsCopy, &c.RenewedAt, &c.RestoredAt)
	return c, err
}
