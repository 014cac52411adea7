package store

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/bus"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// waking marks a job as owed a signal, which the reconciler sends if the direct one is lost.
const waking = `wake = true, due_at = now() + interval '3 seconds', status = CASE WHEN status = 'waiting' THEN 'running' ELSE status END`

// Answer stores a person's or a client's answer to a call, and wakes the job. answer gets the call's steps so far
// and returns the step to add, or nil to add none. It runs with the job locked, so the job cannot end meanwhile.
func (s *Store) Answer(ctx context.Context, id uuid.UUID, callID string, answer func(final bool, steps []core.Step) (*core.Step, error)) error {
	return s.transact(ctx, func(tx tx) error {
		var final bool
		if err := tx.QueryRow(ctx, "SELECT finished_at IS NOT NULL FROM jobs WHERE id = $1 FOR NO KEY UPDATE", id).Scan(&final); err != nil {
			return missing(err, noJob)
		}
		steps, err := all(ctx, tx, s.scanStep, stepSelection+" WHERE steps.call_id = $2 AND jobs.id = $1 ORDER BY steps.seq", id, callID)
		if err != nil {
			return err
		}
		step, err := answer(final, steps)
		if step == nil {
			return err
		}
		var seq int
		err = tx.QueryRow(ctx, `
			WITH job AS (UPDATE jobs SET last_seq = last_seq + 1, `+waking+` WHERE id = $1 RETURNING last_seq)
			INSERT INTO steps (job_id, seq, kind, call_id, data, created_at) SELECT $1, last_seq, $2, $3, $4, $5 FROM job RETURNING seq`,
			id, step.Kind, callID, s.seal(step), core.Now()).Scan(&seq)
		tx.wake = append(tx.wake, id)
		tx.notices = append(tx.notices, bus.Notice{Job: id, Kind: bus.Stepped, Seq: seq})
		return err
	})
}

// Approvals returns a page of the calls that wait for a decision, in one job and its subagents or,
// given uuid.Nil, in all that the caller reaches.
func (s *Store) Approvals(ctx context.Context, caller core.Caller, job uuid.UUID, p core.Paging) (core.Page[core.Approval], error) {
	w := visibleTo(caller).and(`status IN ('running', 'waiting') AND steps.kind = 'approval.requested'
		AND NOT EXISTS (SELECT FROM steps a WHERE a.call_id = steps.call_id AND a.kind IN ('approval.decided', 'tool.returned'))`)
	if job != uuid.Nil {
		w.and("(jobs.id = ? OR jobs.parent_id = ? OR jobs.parent_id IS NOT NULL AND jobs.root_id = ?)", job, job, job)
	}
	if p.Cursor != "" {
		w.and(`steps.call_id < ? COLLATE "C"`, p.Cursor)
	}
	scan := func(row pgx.Row) (core.Approval, error) {
		var agent, subject string
		step, err := s.scanStepAnd(row, &agent, &subject)
		return approvalOf(agent, subject, step.JobID, step), err
	}
	sql := "SELECT " + stepColumns + ", agent, coalesce(subject, '')" + stepTables + w.String() + ` ORDER BY steps.call_id COLLATE "C" DESC`
	return page(ctx, s.pool, sql, w.args, p, scan, func(a core.Approval) string { return a.CallID })
}

func approvalOf(agent, subject string, job uuid.UUID, step core.Step) core.Approval {
	return core.Approval{
		JobID: job, CallID: step.CallID, Agent: agent, Subject: subject,
		Tool: step.Tool, Arguments: step.Arguments, RequestedAt: step.At, ExpiresAt: step.ExpiresAt,
	}
}
