package store

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// firingLease is how long a schedule that a worker has taken is left to it.
const firingLease = 10 * time.Second

// TakeDueSchedules returns schedules that are due for a look, and keeps other workers from them for a while.
func (s *Store) TakeDueSchedules(ctx context.Context, limit int) ([]uuid.UUID, error) {
	return all(ctx, s.pool, scanID, `
		UPDATE schedules SET due_at = now() + $2 WHERE id = ANY (ARRAY(
			SELECT id FROM schedules WHERE due_at <= now() ORDER BY due_at LIMIT $1 FOR NO KEY UPDATE SKIP LOCKED))
		RETURNING id`, limit, firingLease)
}

// DueSchedule is a schedule as a worker finds it.
type DueSchedule struct {
	core.Schedule
	Project uuid.UUID
	// DecidedFor is the latest of its times for which a run was started or skipped, and RestoredAt is as in Continuity.
	DecidedFor, RestoredAt time.Time
	// dueAt is the row's, which any change to the schedule moves. It is infinity for a schedule that has no next run.
	dueAt pgtype.Timestamptz
}

// DueSchedule reads a schedule by its id alone.
func (s *Store) DueSchedule(ctx context.Context, id uuid.UUID) (look DueSchedule, err error) {
	err = s.pool.QueryRow(ctx, "SELECT data, project_id, coalesce(decided_for, $2), coalesce(restored_at, $2), due_at FROM schedules, continuity WHERE id = $1",
		id, time.Time{}).Scan(s.opened(s.Schedules.stored(&look.Schedule)), &look.Project, &look.DecidedFor, &look.RestoredAt, &look.dueAt)
	return look, s.Schedules.missing(err, id.String())
}

// AdvanceSchedule stores a look's DecidedFor, the code of the reason if it skipped that run, and when to look next, where zero is never.
// A schedule that has changed meanwhile stays due.
func (s *Store) AdvanceSchedule(ctx context.Context, look DueSchedule, skipped string, next time.Time) error {
	_, err := s.pool.Exec(ctx, `
		UPDATE schedules SET due_at = CASE WHEN due_at = $2 THEN coalesce($3::timestamptz, 'infinity') ELSE due_at END, decided_for = greatest(decided_for, $4),
			skipped_code = coalesce($5, skipped_code), skipped_for = CASE WHEN $5 IS NULL THEN skipped_for ELSE $4 END
		WHERE id = $1`, look.ID, look.dueAt, core.NonZero(next), look.DecidedFor, core.NonZero(skipped))
	return err
}

// ScheduleRuns returns the run of a schedule that has not ended, and the last one that was skipped. Either may be nil.
func (s *Store) ScheduleRuns(ctx context.Context, id uuid.UUID) (open *uuid.UUID, skipped *core.SkippedRun, err error) {
	var dueAt *time.Time
	var code *string
	err = s.pool.QueryRow(ctx, `
		SELECT (SELECT id FROM jobs WHERE source_id = $1 AND source = 'schedule' AND finished_at IS NULL), skipped_for, skipped_code
		FROM schedules WHERE id = $1`, id).Scan(&open, &dueAt, &code)
	if code != nil {
		skipped = &core.SkippedRun{DueAt: *dueAt, Code: *code}
	}
	if errors.Is(err, pgx.ErrNoRows) {
		err = nil // it has just been deleted, which must not fail a list
	}
	return open, skipped, err
}

// SessionToContinue returns the session of a schedule's last run. It returns uuid.Nil if there is none, or if that session belongs
// to another end-user or is visible to others than the next run would be.
func (s *Store) SessionToContinue(ctx context.Context, schedule core.Schedule) (uuid.UUID, error) {
	id, err := scanID(s.pool.QueryRow(ctx, `
		SELECT id FROM sessions WHERE id = (SELECT session_id FROM jobs WHERE source_id = $1 ORDER BY id DESC LIMIT 1)
			AND subject = $2 AND coalesce(tenant_id, '') = $3 AND visibility = $4`,
		schedule.ID, schedule.RunAs.Subject, schedule.RunAs.TenantID, core.ProjectRun(schedule.VisibleToSubject)))
	if errors.Is(err, pgx.ErrNoRows) {
		return uuid.Nil, nil
	}
	return id, err
}
