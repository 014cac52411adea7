package store

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/bus"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// Lease is one run's right to write to a job. A later claim, or the job's end, voids it.
type Lease struct {
	Job     core.Job
	Attempt int
	Plan    core.Plan
	// History is the session's steps up to this turn, from the last turn that was compacted.
	History []core.Step
	// Stalls counts this run and those before it that died without storing anything.
	Stalls int
	Active time.Duration
	Conditions
}

// Conditions are the things around a job that can change while it runs. Every write returns them.
type Conditions struct {
	Revision        int64
	SubjectDisabled bool
	ToolsFailing    bool
	Watched         bool
	// ClientUntil is when the client last counted, or will stop counting, as connected.
	ClientUntil *time.Time
	LastSeq     int
}

const (
	revisionColumn   = "coalesce((SELECT revision FROM projects WHERE id = jobs.project_id), 0)"
	conditionColumns = revisionColumn + `,
		EXISTS (SELECT FROM disabled_subjects d WHERE d.project_id = jobs.project_id AND d.subject = jobs.subject),
		` + hasFailures + `, jobs.watched, jobs.client_until, jobs.last_seq`
)

func (c *Conditions) columns() []any {
	return []any{&c.Revision, &c.SubjectDisabled, &c.ToolsFailing, &c.Watched, &c.ClientUntil, &c.LastSeq}
}

// Claim takes a job for a new run and fences out the runs before it. The job in the lease is running,
// or else queued behind an earlier turn, or final.
func (s *Store) Claim(ctx context.Context, id uuid.UUID) (*Lease, error) {
	lease, batch, after := &Lease{}, &pgx.Batch{}, &effects{}
	var activeMS int64
	batch.Queue(`
		UPDATE jobs SET attempt = attempt + 1, stalls = stalls + 1, wake = false,
			status = CASE WHEN status = 'waiting' OR status = 'queued' AND turn = 1 THEN 'running' ELSE status END,
			due_at = CASE WHEN finished_at IS NULL THEN now() + $2 END
		WHERE id = $1
		RETURNING `+jobColumns+`, attempt, stalls, active_ms, plan, `+conditionColumns, id, nextLook,
	).QueryRow(func(row pgx.Row) (err error) {
		lease.Job, err = s.scanJobAnd(row, append([]any{&lease.Attempt, &lease.Stalls, &activeMS, s.opened(&lease.Plan)}, lease.columns()...)...)
		return err
	})
	// A statement of its own, so that it sees a turn that ended while the one above waited for the row.
	eachID(batch.Queue(`
		UPDATE jobs SET status = 'running' WHERE id = $1 AND status = 'queued'
			AND NOT EXISTS (SELECT FROM jobs e WHERE e.session_id = jobs.session_id AND e.turn < jobs.turn AND e.finished_at IS NULL)
		RETURNING id`, id,
	), func(uuid.UUID) { lease.Job.Status = core.Running })
	batch.Queue(`
		SELECT `+stepColumns+` FROM jobs me
		JOIN jobs ON jobs.session_id = me.session_id AND jobs.turn <= me.turn AND (me.status = 'running' OR jobs.id = me.id)
			AND jobs.turn >= coalesce((SELECT max(turn) FROM jobs c WHERE c.session_id = me.session_id AND c.turn <= me.turn AND c.compacted), 0)
		JOIN steps ON steps.job_id = jobs.id
		WHERE me.id = $1 ORDER BY jobs.turn, steps.seq`, id,
	).Query(func(rows pgx.Rows) (err error) {
		lease.History, err = collect(rows, s.scanStep)
		return err
	})
	after.notices = []bus.Notice{{Job: id, Kind: bus.Claimed}}
	if err := s.send(ctx, batch, after); err != nil {
		return nil, missing(err, noJob)
	}
	lease.Active = time.Duration(activeMS) * time.Millisecond
	return lease, nil
}

// Conditions reads what Append would return, or core.ErrFenced.
func (s *Store) Conditions(ctx context.Context, job uuid.UUID, attempt int) (c Conditions, err error) {
	err = s.pool.QueryRow(ctx, "SELECT "+conditionColumns+" FROM jobs WHERE id = $1 AND attempt = $2", job, attempt).Scan(c.columns()...)
	return c, fenced(err)
}

// Release hands a job back with the given status. If it was woken meanwhile it stays running, since its workflow will look at once.
func (s *Store) Release(ctx context.Context, lease *Lease, status core.Status) error {
	_, err := scanID(s.pool.QueryRow(ctx, `
		UPDATE jobs SET stalls = 0, active_ms = $4, status = CASE WHEN wake THEN status ELSE $3 END WHERE id = $1 AND attempt = $2 RETURNING id`,
		lease.Job.ID, lease.Attempt, status, lease.Active.Milliseconds()))
	if err == nil {
		s.Bus.Publish(bus.Notice{Job: lease.Job.ID, Kind: bus.Changed})
	}
	return fenced(err)
}

func fenced(err error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return core.ErrFenced
	}
	return err
}
