package store

import (
	"cmp"
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/tool/guard"
)

// UnknownCalls returns a page of a project's calls whose outcome is unknown, or of those that have been resolved.
func (s *Store) UnknownCalls(ctx context.Context, project uuid.UUID, f core.CallFilter, p core.Paging) (core.Page[core.UnknownCall], error) {
	w := inProject(project).and("(outcome = 'unknown') = ?", f.Outcome != "resolved")
	if f.Subject != "" || f.TenantID != "" || f.JobID != uuid.Nil {
		of := &where{clauses: []string{"jobs.id = job_id"}, args: w.args}
		equal(of, "subject", f.Subject)
		equal(of, "tenant_id", f.TenantID)
		w.and("EXISTS (SELECT FROM jobs" + of.inTreeOf(f.JobID).String() + ")").args = of.args
	}
	type row struct {
		id   uuid.UUID
		call core.UnknownCall
	}
	scan := func(from pgx.Row) (r row, err error) {
		err = from.Scan(&r.id, s.opened(&r.call))
		return r, err
	}
	rows, err := newestFirst(ctx, s.pool, "SELECT id, data FROM unknown_calls", w, p, scan, func(r row) uuid.UUID { return r.id })
	return core.MapPage(rows, func(r row) core.UnknownCall { return r.call }), err
}

// succeededNote is why a call is withheld once its twin has been resolved as succeeded.
const succeededNote = "an earlier job sent the same call, and it has been found to have succeeded"

// Resolve records what became of a call whose outcome was unknown. One that failed may be made again, and its amounts come back.
// The first resolution stands, and repeating it changes nothing.
func (s *Store) Resolve(ctx context.Context, by core.Caller, id uuid.UUID, callID string, outcome core.CallOutcome, name string) (unknown core.UnknownCall, err error) {
	_, err = s.change(ctx, func(tx pgx.Tx, changes *Changes) error {
		job, origin, call, err := s.lockCall(ctx, tx, id, callID)
		if err != nil {
			return err
		}
		switch err := tx.QueryRow(ctx, "SELECT data FROM unknown_calls WHERE job_id = $1 AND call_id = $2", id, callID).Scan(s.opened(&unknown)); {
		case err != nil:
			return missing(err, "this job has no call with that call_id whose outcome is unknown: see GET /v1/calls")
		case unknown.Outcome == outcome:
			return nil
		case unknown.Outcome != core.CallUnknown:
			return core.Errorf(core.Conflict, "%s has resolved this call as %s, and that stands", unknown.ResolvedBy, unknown.Outcome)
		}
		unknown.Outcome, unknown.ResolvedBy, unknown.ResolvedAt = outcome, name, core.Now()
		if _, err := tx.Exec(ctx, `WITH counted AS (UPDATE jobs SET unknown_calls = unknown_calls - 1 WHERE id = $1)
			UPDATE unknown_calls SET outcome = $3, data = $4 WHERE job_id = $1 AND call_id = $2`, id, callID, outcome, s.seal(unknown)); err != nil {
			return err
		}
		c := consequences{project: job.ProjectID}
		marks := guard.Unknown(origin, core.Call{Name: unknown.Tool, Arguments: string(unknown.Arguments)}, unknown.CreatedAt)
		if outcome == core.CallFailed {
			c.refunds = append(marks, core.OrZero(call.Sent).Charges...)
		} else {
			c.confirmed = marks
		}
		if err := s.storeConsequences(ctx, tx, changes, &c); err != nil {
			return err
		}
		return auditAs(ctx, tx, by, core.AuditEntry{Action: "call.resolve_" + string(outcome), Target: callID, TenantID: cmp.Or(job.TenantID, new("")), DecidedBy: &name})
	})
	return unknown, err
}

// ResolvedAsFailed returns those of some calls that somebody has found to have done nothing.
func (s *Store) ResolvedAsFailed(ctx context.Context, project uuid.UUID, calls []string) ([]string, error) {
	return all(ctx, s.pool, scanValue[string], `SELECT call_id FROM unknown_calls
		WHERE project_id = $1 AND (outcome = 'unknown') = false AND outcome = 'failed' AND call_id = ANY ($2)`, project, calls)
}
