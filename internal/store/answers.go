package store

import (
	"cmp"
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Answer stores a person's or a client's answer to a call, and wakes the job. answer gets the job and the call's state,
// and returns the step to add, or nil to add none. It runs with the job locked, so the job cannot end meanwhile.
// A decision on a held call goes into the audit log.
func (s *Store) Answer(ctx context.Context, by core.Caller, id uuid.UUID, callID string, answer func(job core.Job, call *core.CallState) (*core.Step, error)) (Changes, error) {
	return s.change(ctx, func(tx pgx.Tx, changes *Changes) error {
		job, origin, call, err := s.lockCall(ctx, tx, id, callID)
		if err != nil {
			return err
		}
		step, err := answer(job, call)
		if step == nil {
			return err
		}
		_, err = tx.Exec(ctx, `
			WITH job AS (`+wakeJobs+`, last_seq = last_seq + 1, tool_errors = tool_errors + $6::bool::int WHERE id = $1 RETURNING last_seq)
			INSERT INTO steps (job_id, seq, kind, call_id, data, created_at) SELECT $1, last_seq, $2, $3, $4, $5 FROM job`,
			id, step.Kind, callID, s.seal(step), core.Now(), step.IsToolError())
		changes.wake(id)
		if err != nil {
			return err
		}
		var c consequences
		step.Of = call
		c.add(&job, origin, *step)
		if err := s.storeConsequences(ctx, tx, changes, &c); err != nil || step.Kind != core.ApprovalDecided {
			return err
		}
		entry := core.AuditEntry{Action: "approval.deny", Target: callID, TenantID: cmp.Or(job.TenantID, new("")), DecidedBy: core.NonZero(step.DecidedBy)}
		if step.Approved {
			entry.Action = "approval.approve"
		}
		return auditAs(ctx, tx, by, entry)
	})
}

// lockCall locks a job, and reads one of its calls. The call's retries and waits for a permit are not among the steps that it reads.
func (s *Store) lockCall(ctx context.Context, tx pgx.Tx, id uuid.UUID, callID string) (job core.Job, origin core.Origin, call *core.CallState, err error) {
	var plan core.Plan
	if job, err = s.scanJobAnd(tx.QueryRow(ctx, "SELECT "+jobColumns+", plan FROM jobs WHERE id = $1 FOR NO KEY UPDATE", id), s.opened(&plan)); err != nil {
		return job, origin, nil, missing(err, noJob)
	}
	steps, err := all(ctx, tx, s.scanStep, stepSelection+" WHERE steps.call_id = $2 AND jobs.id = $1 ORDER BY steps.seq", id, callID)
	return job, plan.OriginOf(job), core.StateOf(callID, steps), err
}

// HeldCall is a request for approval, with what it takes to find its tool.
type HeldCall struct {
	Asked core.Step
	Plan  core.Plan
	// Revision is that of the project's definitions now.
	Revision int64
}

// HeldCall returns a job's request for approval, whether or not it still waits.
func (s *Store) HeldCall(ctx context.Context, job uuid.UUID, callID string) (held HeldCall, err error) {
	row := s.pool.QueryRow(ctx, "SELECT "+stepColumns+", plan, "+revisionColumn+stepTables+" WHERE jobs.id = $1 AND steps.call_id = $2 AND steps.kind = $3",
		job, callID, core.ApprovalAsked)
	held.Asked, err = s.scanStepAnd(row, s.opened(&held.Plan), &held.Revision)
	return held, missing(err, "this job has no %s event with that call_id", core.ApprovalAsked)
}

// awaitsDecision selects the requests for approval that are still open.
const awaitsDecision = `status IN ('running', 'waiting') AND steps.kind = 'approval.requested'
	AND NOT EXISTS (SELECT FROM steps a WHERE a.call_id = steps.call_id AND a.kind IN ('approval.decided', 'tool.returned'))`

// Approvals returns a page of the calls that wait for a decision in the jobs that the caller may see.
func (s *Store) Approvals(ctx context.Context, caller core.Caller, f core.ApprovalFilter, p core.Paging) (core.Page[core.Approval], error) {
	w := visibleTo(caller).and(awaitsDecision)
	equal(w, "subject", f.Subject)
	equal(w, "tenant_id", f.TenantID)
	w.inTreeOf(f.JobID)
	scan := func(row pgx.Row) (core.Approval, error) {
		var job core.Job
		step, err := s.scanStepAnd(row, &job.ID, &job.Agent, &job.Subject, &job.TenantID, &job.RestoredSeq)
		return job.Approval(step), err
	}
	cursor := func(a core.Approval) string { return a.CallID }
	return bothWays(p, descending, cursor, func(p core.Paging, d direction) (core.Page[core.Approval], error) {
		if p.Cursor != "" {
			w.and("steps.call_id "+d.beyond+` ? COLLATE "C"`, p.Cursor)
		}
		sql := "SELECT " + stepColumns + ", jobs.id, agent, subject, tenant_id, restored_seq" + stepTables + w.String() + ` ORDER BY steps.call_id COLLATE "C"` + d.order
		return page(ctx, s.pool, sql, w.args, p, scan, cursor)
	})
}
