package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/bus"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// Checkpoint is what a run has done since its last write.
type Checkpoint struct {
	Steps    []core.Step
	Children []core.NewJob
	// Unavailable, if not nil, replaces the list of tools left out of the run.
	Unavailable []core.UnavailableTool
	// CheckedAt is the project's revision under which the calls among Steps were allowed.
	CheckedAt int64
}

// Append stores a checkpoint and refreshes the lease's conditions. It stores nothing, and returns
// core.ErrFenced, core.ErrStale or core.ErrAnswered, if the run no longer knows the truth.
func (s *Store) Append(ctx context.Context, lease *Lease, c Checkpoint) error {
	var err error
	if slices.ContainsFunc(c.Steps, hasConsequences) {
		err = s.transact(ctx, func(tx tx) error {
			batch := &pgx.Batch{}
			s.queueCheckpoint(batch, tx.effects, lease, c)
			return tx.SendBatch(ctx, batch).Close()
		})
	} else {
		batch, after := &pgx.Batch{}, &effects{}
		s.queueCheckpoint(batch, after, lease, c)
		err = s.send(ctx, batch, after)
	}
	switch {
	case sqlState(err) == uniqueViolation:
		return core.ErrAnswered
	case !errors.Is(err, core.ErrFenced):
		return err
	}
	if lease.Conditions, err = s.Conditions(ctx, lease.Job.ID, lease.Attempt); err != nil {
		return err
	}
	return core.ErrStale
}

// hasConsequences reports whether a step brings other rows that must not outlive a refused write.
// The log of deliveries is not among them: what was sent was sent.
func hasConsequences(step core.Step) bool {
	return step.Kind == core.ApprovalAsked || step.StartsSubagent()
}

func (s *Store) queueCheckpoint(batch *pgx.Batch, after *effects, lease *Lease, c Checkpoint) {
	job := lease.Job
	var kinds, calls []string
	var data [][]byte
	var times []time.Time
	var usage core.Usage
	var replies int
	var compacted bool
	var checkedAt *int64
	for _, step := range c.Steps {
		kinds, calls = append(kinds, string(step.Kind)), append(calls, step.CallID)
		data, times = append(data, s.seal(step)), append(times, step.At)
		if step.Usage != nil {
			usage = usage.Plus(*step.Usage)
		}
		switch {
		case step.IsModelCall():
			replies++
		case step.ReplacesContext():
			compacted = true
		case step.Kind == core.ToolCalled:
			checkedAt = &c.CheckedAt
		}
	}
	batch.Queue(`
		WITH job (revision, disabled, failing, watched, client_until, last_seq) AS (
			UPDATE jobs SET last_seq = last_seq + $4, stalls = 0, active_ms = $5, compacted = compacted OR $6,
				model_calls = model_calls + $7, input_tokens = input_tokens + $8, output_tokens = output_tokens + $9,
				cached_tokens = cached_tokens + $10, estimated = estimated OR $11, unavailable_tools = coalesce($12, unavailable_tools)
			WHERE id = $1 AND attempt = $2 AND ($3::bigint IS NULL OR $3 = `+revisionColumn+`)
			RETURNING `+conditionColumns+`
		), stored AS (
			INSERT INTO steps (job_id, seq, kind, call_id, data, created_at)
			SELECT $1, job.last_seq - $4 + n, kind, nullif(call_id, ''), data, at
			FROM job, unnest($13::text[], $14::text[], $15::bytea[], $16::timestamptz[]) WITH ORDINALITY AS new (kind, call_id, data, at, n)
		)
		SELECT * FROM job`,
		job.ID, lease.Attempt, checkedAt, len(c.Steps), lease.Active.Milliseconds(), compacted,
		replies, usage.InputTokens, usage.OutputTokens, usage.CachedTokens, usage.Estimated, s.sealIf(c.Unavailable != nil, c.Unavailable),
		kinds, calls, data, times,
	).QueryRow(func(row pgx.Row) error {
		if err := row.Scan(lease.columns()...); err != nil {
			return fenced(err)
		}
		if lease.Watched {
			after.notices = append(after.notices, bus.Notice{Job: job.ID, Kind: bus.Stepped, Seq: lease.LastSeq})
		}
		return nil
	})
	for _, child := range c.Children {
		s.queueJob(batch, after, child, 1, new(core.Job))
	}
	for _, step := range c.Steps {
		for _, delivery := range step.Deliveries {
			s.queueDelivery(batch, job.ProjectID, core.ToolDelivery, delivery)
		}
		if step.Kind == core.ApprovalAsked {
			s.queueEvent(batch, after, job.ProjectID, &job.ID, core.ApprovalRequested, approvalOf(job.Agent, lease.Plan.Grant.Subject, job.ID, step))
		}
	}
}
