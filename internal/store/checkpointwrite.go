package store

import (
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// checkpointWrite is a checkpoint on its way to the database. It is sealed beforehand, so that no group waits for that.
type checkpointWrite struct {
	Checkpoint
	consequences
	sealedSteps                       [][]byte
	sealedUnavailable, sealedRetrying []byte
	attempts                          []sealedAttempt

	// stored says that the fence let the checkpoint through, and state is then what the write returned.
	stored bool
	state  RunState
	// changes and refusal are what came of a checked write.
	changes Changes
	refusal error
}

func (s *Store) prepare(c Checkpoint) *checkpointWrite {
	w := &checkpointWrite{Checkpoint: c, sealedUnavailable: s.sealIf(c.Unavailable != nil, c.Unavailable), sealedRetrying: s.sealIf(c.Retrying != nil, c.Retrying)}
	for _, step := range c.Steps {
		w.add(c.Of, c.Origin, step)
		w.sealedSteps = append(w.sealedSteps, s.seal(step))
		for _, attempt := range step.Deliveries {
			w.attempts = append(w.attempts, s.sealAttempt(c.Of.ProjectID, core.ToolDelivery, attempt))
		}
	}
	return w
}

// appendSteps takes an array for each column of the checkpoints, and then of their steps. A step's place counts back from its job's last.
// A run that read a turn which has since been deleted stores no summary, because that could quote the turn.
var appendSteps = named(`
	WITH job (id, history_changed, last_seq) AS (
		UPDATE jobs SET last_seq = jobs.last_seq + c.steps, stalls = 0, active_ms = c.active_ms,
			compacted = jobs.compacted OR c.compacted AND NOT jobs.history_changed,
			model_calls = jobs.model_calls + c.model_calls, input_tokens = jobs.input_tokens + c.input_tokens,
			output_tokens = jobs.output_tokens + c.output_tokens, cached_tokens = jobs.cached_tokens + c.cached_tokens,
			estimated = jobs.estimated OR c.estimated, model = coalesce(nullif(c.model, ''), jobs.model),
			cost = CASE WHEN c.model = '' THEN jobs.cost ELSE nullif(c.cost, '')::numeric END,
			by_model = coalesce(nullif(c.by_model, '')::jsonb, jobs.by_model),
			unavailable_tools = coalesce(c.unavailable_tools, jobs.unavailable_tools), retrying = c.retrying,
			tool_errors = jobs.tool_errors + c.tool_errors
		FROM unnest(@id::uuid[], @attempt::int[], @last_seq::int[], @checked_at::bigint[], @steps::int[], @active_ms::bigint[], @compacted::bool[],
				@model_calls::int[], @input_tokens::bigint[], @output_tokens::bigint[], @cached_tokens::bigint[], @estimated::bool[], @model::text[],
				@unavailable_tools::bytea[], @retrying::bytea[], @cost::text[], @by_model::text[], @tool_errors::int[])
			c (id, attempt, last_seq, checked_at, steps, active_ms, compacted,
				model_calls, input_tokens, output_tokens, cached_tokens, estimated, model, unavailable_tools, retrying, cost, by_model, tool_errors)
		WHERE jobs.id = ANY (@id) AND ` + heldByRun("c.id", "c.attempt", "c.last_seq") + ` AND (c.checked_at < 0 OR c.checked_at = jobs.grant_edits + ` + revisionColumn + `)
			AND c.id <> ALL (ARRAY(SELECT job FROM unnest(@probe_job::uuid[], @probe::uuid[]) p (job, id) WHERE (SELECT true FROM totals WHERE id = p.id)))
		RETURNING jobs.id, jobs.history_changed, ` + runStateColumns + `
	), stored AS (
		INSERT INTO steps (job_id, seq, kind, call_id, data, created_at)
		SELECT job_id, job.last_seq - place, kind, nullif(call_id, ''), data, created_at
		FROM unnest(@step_job::uuid[], @place::int[], @kind::text[], @call_id::text[], @data::bytea[], @created_at::timestamptz[])
			s (job_id, place, kind, call_id, data, created_at)
		JOIN job ON job.id = job_id WHERE NOT (job.history_changed AND kind = '` + string(core.Compacted) + `')
	)
	SELECT * FROM job`)

// checkpointColumns holds the arguments of appendSteps.
type checkpointColumns struct {
	job                                                          [][16]byte
	attempt, lastSeq, steps, modelCalls, toolErrors              []int32
	checkedAt, activeMS, inputTokens, outputTokens, cachedTokens []int64
	compacted, estimated                                         []bool
	model, cost, byModel                                         []string
	unavailable, retrying                                        [][]byte

	stepJob      [][16]byte
	place        []int32
	kind, callID []string
	data         [][]byte
	createdAt    []time.Time
}

func (c *checkpointColumns) add(w *checkpointWrite) {
	// The revision matters only if a call is about to be sent.
	checkedAt, compacted, model, toolErrors := int64(-1), false, "", int32(0)
	for i, step := range w.Steps {
		c.stepJob, c.place = append(c.stepJob, w.Job), append(c.place, int32(len(w.Steps)-1-i))
		c.kind, c.callID = append(c.kind, string(step.Kind)), append(c.callID, indexedCallID(step))
		c.data, c.createdAt = append(c.data, w.sealedSteps[i]), append(c.createdAt, step.At)
		switch {
		case step.Kind == core.ToolCalled || step.Kind == core.ToolResent:
			checkedAt = w.CheckedAt
		case step.ReplacesContext():
			compacted = true
		case step.IsToolError():
			toolErrors++
		}
		if step.Usage != nil {
			model = step.Model
		}
	}
	cost, byModel := "", ""
	if total := w.Spent.Cost(); model != "" && total != nil {
		cost = total.String()
	}
	if model != "" && w.Spent.Mixed() {
		byModel = string(core.JSON(w.Spent))
	}
	c.cost, c.byModel = append(c.cost, cost), append(c.byModel, byModel)
	modelCalls, usage := core.UsageOf(w.Steps)
	c.job, c.attempt, c.lastSeq = append(c.job, w.Job), append(c.attempt, int32(w.Attempt)), append(c.lastSeq, int32(w.LastSeq))
	c.checkedAt, c.steps = append(c.checkedAt, checkedAt), append(c.steps, int32(len(w.Steps)))
	c.activeMS, c.compacted = append(c.activeMS, w.Active.Milliseconds()), append(c.compacted, compacted)
	c.modelCalls, c.model, c.estimated = append(c.modelCalls, int32(modelCalls)), append(c.model, model), append(c.estimated, usage.Estimated)
	c.inputTokens, c.outputTokens = append(c.inputTokens, usage.InputTokens), append(c.outputTokens, usage.OutputTokens)
	c.cachedTokens, c.toolErrors = append(c.cachedTokens, usage.CachedTokens), append(c.toolErrors, toolErrors)
	c.unavailable, c.retrying = append(c.unavailable, w.sealedUnavailable), append(c.retrying, w.sealedRetrying)
}

// indexedCallID is the step's call_id column. That is unique for each kind of step, so the kinds that repeat leave it null.
func indexedCallID(step core.Step) string {
	if step.Kind.Repeats() {
		return ""
	}
	return step.CallID
}

// queueCheckpoints stores the steps of each write that its fence lets through. It logs the attempts of all, because what was sent was sent.
// With probe, it also refuses a write if any of its checks has a total. The batch must start with preferIndexes.
func (s *Store) queueCheckpoints(batch *pgx.Batch, probe bool, writes ...*checkpointWrite) {
	var c checkpointColumns
	var attempts []sealedAttempt
	var probeJob, probes [][16]byte
	byJob := make(map[uuid.UUID]*checkpointWrite, len(writes))
	for _, w := range writes {
		c.add(w)
		for _, step := range w.checked {
			for _, check := range step.Checks {
				if probe {
					probeJob, probes = append(probeJob, w.Job), append(probes, s.totalID(check.Key))
				}
			}
		}
		w.stored = false
		attempts, byJob[w.Job] = append(attempts, w.attempts...), w
	}
	queueRows(appendSteps.queue(batch, pgx.NamedArgs{
		"id": c.job, "attempt": c.attempt, "last_seq": c.lastSeq, "checked_at": c.checkedAt, "steps": c.steps, "active_ms": c.activeMS,
		"compacted": c.compacted, "model_calls": c.modelCalls, "input_tokens": c.inputTokens, "output_tokens": c.outputTokens,
		"cached_tokens": c.cachedTokens, "estimated": c.estimated, "model": c.model, "cost": c.cost, "by_model": c.byModel,
		"unavailable_tools": c.unavailable, "retrying": c.retrying, "tool_errors": c.toolErrors,
		"probe_job": probeJob, "probe": probes,
		"step_job": c.stepJob, "place": c.place, "kind": c.kind, "call_id": c.callID, "data": c.data, "created_at": c.createdAt,
	}), func(row pgx.Row) error {
		var job uuid.UUID
		var state RunState
		if err := row.Scan(append([]any{&job, nil}, state.columns()...)...); err != nil {
			return err
		}
		byJob[job].stored, byJob[job].state = true, state
		return nil
	})
	queueAttempts(batch, attempts...)
}

// preferIndexes is for transactions that find all their rows by id. Without it PostgreSQL would plan a look-up of an array of ids
// afresh each time, or keep a plan that reads the whole table, made while that was nearly empty. A plan that has no choice but
// to read a table, however small, then looks costly enough to be compiled, so that is switched off too.
const preferIndexes = `SELECT set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
	set_config('jit', 'off', true), set_config('plan_cache_mode', 'force_generic_plan', true)`
