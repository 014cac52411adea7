package store

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/tool/guard"
)

// consequences is what some steps of a job mean beyond that job. It is stored in the transaction that stores those steps,
// whether a run writes them, somebody answers a call, or the job is ended.
type consequences struct {
	project uuid.UUID
	// checked has the steps that have checks or charges.
	checked []core.Step
	// marks stop later calls, and refunds come back from calls that did nothing.
	marks, refunds []core.Charge
	// confirmed are the marks of an unknown outcome that has been resolved as succeeded.
	confirmed []core.Charge
	unknown   []core.UnknownCall
}

// add takes one step of a job.
func (c *consequences) add(job *core.Job, origin core.Origin, step core.Step) {
	call, checked := step.Of, len(step.Checks)+len(step.Charges) > 0
	if call == nil && !checked {
		return
	}
	c.project = job.ProjectID
	switch {
	case checked:
		c.checked = append(c.checked, step)
	case step.Kind == core.ApprovalDecided:
		if !step.Approved && call.Kind.Remote() {
			c.marks = append(c.marks, guard.Denial(origin, call.Name, core.Now()))
		}
	case call.NeedsResolving(step):
		unknown := job.UnknownCall(call.Call, step)
		c.unknown, c.marks = append(c.unknown, unknown), append(c.marks, guard.Unknown(origin, call.Call, unknown.CreatedAt)...)
	default:
		c.refunds = append(c.refunds, call.Refunds(step)...)
	}
}

// changesTotals reports whether more must be done than to make sure that no total stops a call.
func (c *consequences) changesTotals() bool {
	return len(c.marks)+len(c.refunds)+len(c.confirmed) > 0 || slices.ContainsFunc(c.checked, func(step core.Step) bool {
		return len(step.Charges) > 0 || slices.ContainsFunc(step.Checks, func(check core.Check) bool { return !check.Amount.IsZero() })
	})
}

// need names the totals that apply uses.
func (c *consequences) need(l *ledger) {
	l.need(slices.Concat(c.marks, c.refunds, c.confirmed)...)
	for _, step := range c.checked {
		l.need(step.Charges...)
		for _, check := range step.Checks {
			if !slices.ContainsFunc(step.Charges, func(c core.Charge) bool { return c.Key == check.Key }) {
				l.consult(check.Key)
			}
		}
	}
}

// apply changes the totals, and queues the records of unknown outcomes. After a core.OverLimit, nothing must be written.
func (c *consequences) apply(l *ledger, batch *pgx.Batch, changes *Changes) error {
	l.amend(c.refunds, (*core.Total).Refund)
	l.amend(c.confirmed, func(t *core.Total, _ core.Charge) { t.Note = succeededNote })
	l.book(c.project, nil, c.marks)
	over := core.OverLimit{}
	for _, step := range c.checked {
		if exceeded := l.book(c.project, step.Checks, step.Charges); exceeded != nil {
			over[step.CallID] = exceeded
		}
	}
	if len(over) > 0 {
		return over
	}
	for _, call := range c.unknown {
		batch.Queue(`WITH counted AS (UPDATE jobs SET unknown_calls = unknown_calls + 1 WHERE id = $3)
			INSERT INTO unknown_calls VALUES ($1, $2, $3, $4, $5, $6)`, core.NewID(), c.project, call.JobID, call.CallID, call.Outcome, l.store.seal(call))
		l.store.queueEvent(batch, changes, c.project, core.OutcomeUnknownEvent(call))
	}
	return nil
}

// storeConsequences stores consequences in a transaction that has locked their jobs.
func (s *Store) storeConsequences(ctx context.Context, tx pgx.Tx, changes *Changes, c *consequences) error {
	if !c.changesTotals() {
		return nil
	}
	l, reading, writing := s.newLedger(), &pgx.Batch{}, &pgx.Batch{}
	c.need(l)
	l.queueRead(reading)
	if err := tx.SendBatch(ctx, reading).Close(); err != nil {
		return err
	}
	if err := c.apply(l, writing, changes); err != nil {
		return err
	}
	l.queueWrite(writing)
	return tx.SendBatch(ctx, writing).Close()
}

// openCallsOf selects the steps of job $1 from its last reply on. No earlier call can be open.
const openCallsOf = stepSelection + ` WHERE jobs.id = $1
	AND steps.seq >= (SELECT seq FROM steps WHERE job_id = $1 AND kind = 'message' ORDER BY seq DESC LIMIT 1) ORDER BY steps.seq`

// closeCalls adds the consequences of the calls that jobs left open as they ended: one that was on its way has an unknown outcome.
func (s *Store) closeCalls(ctx context.Context, tx pgx.Tx, ended []core.Job, c *consequences) error {
	for _, job := range ended {
		if job.ModelCalls == 0 {
			continue
		}
		steps, err := all(ctx, tx, s.scanStep, openCallsOf, job.ID)
		if err != nil {
			return err
		}
		origin, err := s.originOf(ctx, tx, job)
		if err != nil {
			return err
		}
		for _, call := range slices.Concat(core.CallsIn(steps)...) {
			if call.Phase != core.CallAnswered {
				result := call.Result("its job ended")
				result.Of = call
				c.add(&job, origin, result)
			}
		}
	}
	return nil
}

func (s *Store) originOf(ctx context.Context, tx pgx.Tx, job core.Job) (core.Origin, error) {
	var plan core.Plan
	err := tx.QueryRow(ctx, "SELECT plan FROM jobs WHERE id = $1", job.ID).Scan(s.opened(&plan))
	return plan.OriginOf(job), err
}
