package store

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// A job's plan keeps the grant that the job was accepted with. Each run reads the job's grantor as it starts, and uses what both allow.
// An edit that takes anything from a grantor raises grant_edits on its started jobs, which refuses the write before their
// next call until they have read the grantor again. grantorsLock puts each such read wholly before or after the edit.

const grantorColumn = "grantor(jobs.source, jobs.source_id, jobs.inherited_grantor)"

func grantorsLock(project uuid.UUID) string { return "grantors " + project.String() }

// GrantNow returns what is left of the grant in a job's plan. If nothing is, the error is the *core.Failure that ends the job.
// It reads nothing for a job that has no grantor.
func (s *Store) GrantNow(ctx context.Context, job core.Job, plan core.Plan) (core.Grant, error) {
	if job.GrantorID == nil {
		return plan.Grant, nil
	}
	grant, withdrawn := core.Grant{}, core.GrantorDeleted
	batch := &pgx.Batch{}
	batch.Queue("SELECT pg_advisory_xact_lock_shared(hashtextextended($1, 0))", grantorsLock(job.ProjectID))
	queueRows(batch.Queue("SELECT data FROM schedules WHERE id = $1", job.GrantorID), func(row pgx.Row) error {
		schedule, err := s.Schedules.scan(row)
		grant, withdrawn = schedule.Grantor().Allows(plan)
		return err
	})
	queueRows(batch.Queue("SELECT data FROM triggers WHERE id = $1", job.GrantorID), func(row pgx.Row) error {
		trigger, err := s.Triggers.scan(row)
		grant, withdrawn = trigger.Grantor().Allows(plan)
		return err
	})
	if err := s.send(ctx, batch); err != nil {
		return core.Grant{}, err
	}
	if withdrawn != nil {
		return core.Grant{}, withdrawn
	}
	return grant, nil
}

// NarrowGrantor has the open jobs of a schedule or a trigger read it again before their next call.
func (e *Edit) NarrowGrantor(id uuid.UUID) { e.narrowed = append(e.narrowed, id) }

// WithdrawGrantor ends the open jobs of a schedule or a trigger.
func (e *Edit) WithdrawGrantor(id uuid.UUID, why core.Failure) {
	if e.withdrawn == nil {
		e.withdrawn = map[core.Failure][]uuid.UUID{}
	}
	e.withdrawn[why] = append(e.withdrawn[why], id)
}

// ofGrantors selects the open jobs whose grantor is in the array that the parameter holds.
func ofGrantors(parameter string) string {
	return "jobs.finished_at IS NULL AND " + grantorColumn + " = ANY (" + parameter + ")"
}

// applyToGrantors runs in the edit's transaction, after its writes.
func (e *Edit) applyToGrantors(ctx context.Context, tx pgx.Tx) error {
	if len(e.narrowed)+len(e.withdrawn) == 0 {
		return nil
	}
	batch := &pgx.Batch{}
	endScheduled := func() {
		for why, grantors := range e.withdrawn {
			e.store.queueEndScheduled(batch, &e.Effects.Changes, &why, ofGrantors("$6"), grantors)
		}
	}
	// Runs wait for the lock, so the many jobs that may be held are ended before it. The second pass finds those accepted meanwhile.
	endScheduled()
	batch.Queue(namedLock, grantorsLock(e.by.ProjectID))
	endScheduled()

	const reread = ", grant_edits = grant_edits + 1"
	queueWake(batch, reread, e.Effects.wake, ofGrantors("$1"), e.narrowed)
	for why, grantors := range e.withdrawn {
		// Ending them sends the signal. If this process dies first, the reconciler does, and their runs end them.
		queueWake(batch, reread, func(uuid.UUID) {}, ofGrantors("$1"), grantors)
		queueIDs(batch.Queue("SELECT id FROM jobs WHERE parent_id IS NULL AND "+ofGrantors("$1")+" ORDER BY id DESC", grantors),
			func(id uuid.UUID) { e.Effects.ToEnd[why] = append(e.Effects.ToEnd[why], id) })
	}
	return tx.SendBatch(ctx, batch).Close()
}

// queueWake wakes the running and waiting jobs that a condition selects, and makes the further assignments in set.
// It first locks their trees, as lockTree does for one.
func queueWake(batch *pgx.Batch, set string, woken func(uuid.UUID), condition string, args ...any) {
	started := " WHERE jobs.status IN ('running', 'waiting') AND " + condition
	batch.Queue("SELECT FROM sessions WHERE id = ANY (ARRAY(SELECT root.session_id FROM jobs JOIN jobs root ON root.id = jobs.root_id"+started+
		")) ORDER BY id FOR NO KEY UPDATE", args...)
	queueIDs(batch.Queue(wakeJobs+set+started+" RETURNING id", args...), woken)
}

// queueEndScheduled ends the scheduled jobs that a condition selects, whose arguments start at $6. One statement does, because such a job has
// no calls, no subagents and no turn.
func (s *Store) queueEndScheduled(batch *pgx.Batch, changes *Changes, why *core.Failure, condition string, args ...any) {
	s.queueEnd(batch, changes, new(Finished), endJobs+" AND status = 'scheduled' AND "+condition, Ending{Failure: why}, new(verifyLook), args...)
}
