package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// eraseBatch is how many sessions one transaction deletes.
const eraseBatch = 500

// reconcilerPatience is how long a command waits before it concludes that no server is running.
const reconcilerPatience = 15 * time.Second

const (
	// stillBusy selects jobs that have not ended, or for which a callback or an event is in its quick attempts, their subagents' too.
	// Slow attempts do not count, or a receiver that is down would hold up a deletion for a day.
	stillBusy = `jobs.finished_at IS NULL OR EXISTS (SELECT FROM outbox WHERE outbox.job_id = jobs.id AND retry_at IS NULL)
		OR EXISTS (SELECT FROM jobs sub JOIN outbox ON outbox.job_id = sub.id WHERE sub.root_id = jobs.id AND sub.parent_id IS NOT NULL AND retry_at IS NULL)`
	// idle selects sessions that have no such job.
	idle = "NOT EXISTS (SELECT FROM jobs WHERE jobs.session_id = sessions.id AND (" + stillBusy + "))"
)

// DeleteSession deletes an idle session with its jobs, their subagents, steps and deliveries.
func (s *Store) DeleteSession(ctx context.Context, by core.Caller, id uuid.UUID) error {
	return s.audited(ctx, by, "session.delete", id.String(), func(tx pgx.Tx) error {
		// Locked first, so that the check sees a turn that is being accepted.
		if _, err := tx.Exec(ctx, "SELECT FROM sessions WHERE id = $1 FOR UPDATE", id); err != nil {
			return err
		}
		tag, err := tx.Exec(ctx, "DELETE FROM sessions WHERE id = $1 AND parent_job_id IS NULL AND "+idle, id)
		if err == nil && tag.RowsAffected() == 0 {
			return core.Errorf(core.Conflict, "this session is a subagent's or a rerun's, has a turn that has not ended, or owes a callback: cancel the turn or wait, then delete it")
		}
		return err
	})
}

// DeleteJob deletes a job that has ended and owes nothing, and its session if that is left empty.
func (s *Store) DeleteJob(ctx context.Context, by core.Caller, job core.Job) error {
	return s.audited(ctx, by, "job.delete", job.ID.String(), func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "SELECT FROM sessions WHERE id = $1 FOR UPDATE", job.SessionID); err != nil {
			return err
		}
		var turn *int // nil for a job that never came due, which no other turn has seen
		err := tx.QueryRow(ctx, "DELETE FROM jobs WHERE id = $1 AND parent_id IS NULL AND NOT ("+stillBusy+") RETURNING turn", job.ID).Scan(&turn)
		if errors.Is(err, pgx.ErrNoRows) {
			return core.Errorf(core.Conflict, "this job is a subagent, has not ended, or owes a callback: cancel it or wait, then delete it")
		} else if err != nil {
			return err
		}
		// This waits for a checkpoint that is being written, so the next statement sees any summary in it.
		if _, err := tx.Exec(ctx, "UPDATE jobs SET history_changed = true WHERE session_id = $1 AND turn > $2 AND finished_at IS NULL", job.SessionID, turn); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, deleteLaterReruns, job.SessionID, turn); err != nil {
			return err
		}
		// A later turn's summary may quote the job, so the conversation is summarised afresh.
		_, err = tx.Exec(ctx, `
			WITH summaries AS (DELETE FROM steps USING jobs WHERE steps.job_id = jobs.id AND session_id = $1 AND kind = $2 AND turn > $3),
				flags AS (UPDATE jobs SET compacted = false WHERE session_id = $1 AND compacted AND turn > $3)
			DELETE FROM sessions WHERE id = $1 AND NOT EXISTS (SELECT FROM jobs WHERE session_id = $1)`, job.SessionID, core.Compacted, turn)
		return err
	})
}

var erased = core.Failf(core.CodeCancelled, "its data was erased")

// DeleteProject stops and deletes all that a project has. If it is cut short, calling it again finishes.
// It is called by a command that has no connection to Temporal, so it leaves the signals to a server's reconciler.
func (s *Store) DeleteProject(ctx context.Context, project uuid.UUID) error {
	if err := s.eraseJobs(ctx, project); err != nil {
		return err
	}
	_, err := s.pool.Exec(ctx, `
		WITH owed AS (DELETE FROM outbox WHERE project_id = $1), log AS (DELETE FROM deliveries WHERE project_id = $1),
			sent AS (DELETE FROM events WHERE project_id = $1), counted AS (DELETE FROM totals WHERE project_id = $1)
		DELETE FROM projects WHERE id = $1`, project)
	if err != nil {
		return err
	}
	// Jobs may have been accepted until the keys were deleted.
	return s.eraseJobs(ctx, project)
}

func (s *Store) eraseJobs(ctx context.Context, project uuid.UUID) error {
	if _, err := s.endAll(ctx, inProject(project), erased); err != nil {
		return err
	}
	if err := s.handToReconciler(ctx, inProject(project).and("wake")); err != nil {
		return err
	}
	return s.deleteContent(ctx, inProject(project))
}

// deleteContent deletes an owner's sessions, and then those of its files that none of them used.
func (s *Store) deleteContent(ctx context.Context, owner *where) error {
	if err := s.deleteInBatches(ctx, "sessions", owner); err != nil {
		return err
	}
	return s.deleteInBatches(ctx, "files", owner)
}

// handToReconciler gives a running server time to take the jobs whose workflows are owed a signal.
// Once their rows are gone, nothing says that those workflows still wait.
func (s *Store) handToReconciler(ctx context.Context, w *where) error {
	tag, err := s.pool.Exec(ctx, "UPDATE jobs SET due_at = '-infinity'"+w.String(), w.args...)
	left := tag.RowsAffected()
	for lastTaken := time.Now(); err == nil && left > 0 && time.Since(lastTaken) < reconcilerPatience; {
		before := left
		err = errors.Join(core.Sleep(ctx, busyPause),
			s.pool.QueryRow(ctx, "SELECT count(*) FROM jobs"+w.String()+" AND due_at = '-infinity'", w.args...).Scan(&left))
		if left < before {
			lastTaken = time.Now()
		}
	}
	return err
}

// Expire applies every project's retention. It also deletes the files that were never used, expired totals and console sessions, and
// the records of erasures whose tokens have all expired.
func (s *Store) Expire(ctx context.Context) error {
	projects, err := s.Projects(ctx)
	for _, p := range projects {
		if p.RetentionDays == 0 {
			continue
		}
		old := core.Period{Until: core.Now().AddDate(0, 0, -p.RetentionDays)}
		err = errors.Join(err,
			s.deleteInBatches(ctx, "sessions", inProject(p.ID).during(old).and("updated_at < ? AND parent_job_id IS NULL AND "+idle, old.Until)),
			s.deleteInBatches(ctx, "events", inProject(p.ID).during(old).and("job_id IS NULL AND status <> 'pending'")),
			s.deleteInBatches(ctx, "trigger_requests", inProject(p.ID).during(old)),
			s.deleteInBatches(ctx, "deliveries", inProject(p.ID).during(old).and("kind = 'event' AND job_id IS NULL")))
	}
	return errors.Join(err,
		s.deleteInBatches(ctx, "trigger_requests", new(where).during(core.Period{Until: core.Now().Add(-requestLifetime)})),
		s.deleteInBatches(ctx, "files", new(where).and("expires_at <= now()")),
		s.deleteInBatches(ctx, "totals", new(where).and("expires_at <= now()")),
		s.deleteInBatches(ctx, "console_sessions", new(where).and("expires_at <= now()")),
		s.deleteInBatches(ctx, "erased_subjects", new(where).and("erased_at < ?", core.Now().Add(-2*core.MaxTokenLife))))
}

func (s *Store) deleteInBatches(ctx context.Context, table string, w *where) error {
	sql := fmt.Sprintf("DELETE FROM %[1]s WHERE id IN (SELECT id FROM %[1]s%[2]s LIMIT %[3]d FOR UPDATE)", table, w, eraseBatch)
	for more := true; more; {
		err := s.transact(ctx, func(tx pgx.Tx) error {
			tag, err := tx.Exec(ctx, sql, w.args...)
			more = tag.RowsAffected() > 0
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
