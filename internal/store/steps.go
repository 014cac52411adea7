package store

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const (
	stepColumns   = "steps.job_id, coalesce(jobs.turn, 0) AS turn, steps.seq, steps.kind, steps.created_at, steps.data"
	stepTables    = " FROM jobs JOIN steps ON steps.job_id = jobs.id"
	stepSelection = "SELECT " + stepColumns + stepTables
)

func (s *Store) scanStepAnd(row pgx.Row, more ...any) (step core.Step, err error) {
	err = row.Scan(append([]any{&step.JobID, &step.Turn, &step.Seq, &step.Kind, &step.At, s.opened(&step)}, more...)...)
	return step, err
}

func (s *Store) scanStep(row pgx.Row) (core.Step, error) { return s.scanStepAnd(row) }

// StepsBetween returns a job's steps after one number and up to another, in order.
func (s *Store) StepsBetween(ctx context.Context, job uuid.UUID, after, upTo int) ([]core.Step, error) {
	return all(ctx, s.pool, s.scanStep, stepSelection+" WHERE jobs.id = $1 AND steps.seq > $2 AND steps.seq <= $3 ORDER BY steps.seq", job, after, upTo)
}

// Steps returns a page of everything that a job did.
func (s *Store) Steps(ctx context.Context, job uuid.UUID, r core.TranscriptQuery) (core.Page[core.Step], error) {
	return s.transcript(ctx, new(where).and("jobs.id = ?", job), r)
}

// Messages returns a page of what was said and called in those turns of a session that the caller may see.
func (s *Store) Messages(ctx context.Context, caller core.Caller, session uuid.UUID, r core.TranscriptQuery) (core.Page[core.Step], error) {
	kinds := []core.StepKind{core.Accepted, core.Replied, core.ToolCalled, core.ClientAsked, core.ToolReturned}
	return s.transcript(ctx, visibleTo(caller).and("jobs.session_id = ? AND jobs.turn IS NOT NULL AND steps.kind = ANY (?::text[])", session, kinds), r)
}

func (s *Store) transcript(ctx context.Context, w *where, r core.TranscriptQuery) (core.Page[core.Step], error) {
	order := descending
	if r.Order == "asc" {
		order = ascending
	}
	cursor := func(step core.Step) string { return fmt.Sprintf("%d.%d", step.Turn, step.Seq) }
	return bothWays(r.Paging, order, cursor, func(p core.Paging, d direction) (core.Page[core.Step], error) {
		if p.Cursor != "" {
			var turn, seq int32
			if _, err := fmt.Sscanf(p.Cursor, "%d.%d", &turn, &seq); err != nil {
				return core.Page[core.Step]{}, core.ErrBadCursor
			}
			w.and("jobs.turn "+d.beyond+"= ? AND (jobs.turn, steps.seq) "+d.beyond+" (?, ?)", turn, turn, seq)
		}
		return page(ctx, s.pool, stepSelection+w.String()+" ORDER BY jobs.turn"+d.order+", steps.seq"+d.order, w.args, p, s.scanStep, cursor)
	})
}

// SubagentSteps returns the steps of a subagent, and of its own subagents.
func (s *Store) SubagentSteps(ctx context.Context, job uuid.UUID) ([]core.Step, error) {
	w := new(where).inTreeOf(job).and("steps.kind <> ?", core.Compacted)
	return all(ctx, s.pool, s.scanStep, stepSelection+w.String()+" ORDER BY jobs.id, steps.seq", w.args...)
}

// sessionSteps selects the requests, calls and results in the session of job $1, up to its turn, with those of all subagents.
// As in history, a turn that its subject can see is told nothing of hidden turns.
const sessionSteps = "SELECT " + stepColumns + `, jobs.parent_id IS NOT NULL FROM jobs me
	JOIN jobs turns ON turns.session_id = me.session_id AND turns.turn <= me.turn AND (turns.visibility <> 'hidden' OR me.visibility = 'hidden'),
	LATERAL (SELECT id, turn, parent_id FROM jobs WHERE id = turns.id OR parent_id IS NOT NULL AND root_id = turns.id OFFSET 0) jobs,
	LATERAL (SELECT * FROM steps WHERE job_id = jobs.id AND kind IN ('job.accepted', 'tool.called', 'tool.returned') OFFSET 0) steps
	WHERE me.id = $1 ORDER BY steps.created_at, steps.seq`

// SessionSteps returns those of the requests, calls and results in a job's session that keep accepts, oldest first.
// The job must have no parent.
func (s *Store) SessionSteps(ctx context.Context, job uuid.UUID, keep func(step core.Step, bySubagent bool) bool) (kept []core.Step, err error) {
	batch := &pgx.Batch{}
	queueRows(batch.Queue(sessionSteps, job), func(row pgx.Row) error {
		var bySubagent bool
		step, err := s.scanStepAnd(row, &bySubagent)
		if err == nil && keep(step, bySubagent) {
			kept = append(kept, step)
		}
		return err
	})
	err = s.send(ctx, batch)
	return kept, err
}
