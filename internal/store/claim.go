package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// ErrNotClaimed means that a job's state did not allow a claim. Inspect says why.
var ErrNotClaimed = errors.New("the job cannot be claimed")

// Fence is a run's right to write to a job.
type Fence struct {
	Job     uuid.UUID
	Attempt int
	// LastSeq is the newest step that the run knows to be stored.
	LastSeq int
}

// Claim is a job as a new run finds it.
type Claim struct {
	Job     core.Job
	Attempt int
	Plan    core.Plan
	// History is the session's steps up to this turn, from the last turn that was compacted, or as far back as is loaded.
	History []core.Step
	// Stalls counts this run and those before it that died without storing anything.
	Stalls int
	// GiveUpSeq is the step that GiveUpRetry was last given.
	GiveUpSeq int
	// Active is the running time that earlier runs have used.
	Active time.Duration
	State  RunState
	Spent  core.Spending
}

// RunState is what can change about a job while it runs. Every write by the run returns it.
type RunState struct {
	LastSeq    int
	ModelCalls int
	Tokens     int64
	// Revision rises when the project's definitions change.
	Revision int64
	// GrantEdits rises when the job's schedule or trigger is narrowed or withdrawn.
	GrantEdits      int64
	SubjectDisabled bool
	// FailingTools lists the project's tools whose last call failed.
	FailingTools []uuid.UUID
	// Watched says that a stream has been opened on the job.
	Watched bool
	// ClientUntil is when the client last counted, or will stop counting, as connected.
	ClientUntil *time.Time
}

const (
	revisionColumn  = "coalesce((SELECT revision FROM projects WHERE id = jobs.project_id), 0)"
	runStateColumns = `jobs.last_seq, jobs.model_calls, jobs.input_tokens + jobs.output_tokens, ` + revisionColumn + `,
		EXISTS (SELECT FROM disabled_subjects d WHERE d.project_id = jobs.project_id AND d.subject = jobs.subject
			AND (d.tenant_id IS NULL OR d.tenant_id = coalesce(jobs.tenant_id, ''))),
		ARRAY(SELECT tool_id FROM tool_failures f WHERE f.project_id = jobs.project_id), jobs.watched, jobs.client_until, jobs.grant_edits`
)

func (r *RunState) columns() []any {
	return []any{&r.LastSeq, &r.ModelCalls, &r.Tokens, &r.Revision, &r.SubjectDisabled, &r.FailingTools, &r.Watched, &r.ClientUntil, &r.GrantEdits}
}

// Version rises with every change to what the job may reach.
func (r *RunState) Version() int64 { return r.Revision + r.GrantEdits }

// history selects the steps of job $1 and its session's earlier turns, from the last compaction on, if worker $2 holds the job.
// If $2 is null, no worker holds it, and the job's own compactions are ignored, so that the history is the one that it began with.
// A large request is left out if neither its turn nor the next three got a reply, so that many interrupted turns cost little memory.
// OFFSET 0 makes PostgreSQL look each job's steps up. A join planned while the table was nearly empty would read all of it.
// A turn that its subject can see is told nothing of hidden turns, or the model could repeat them.
// Of earlier turns, only the newest 8 MiB are loaded, where a step counts 512 bytes more for its place in memory. A conversation
// is compacted at half that size, so this cuts only sessions whose turns never reach a model.
const history = `
	SELECT job_id, turn, seq, kind, created_at, data FROM (
	SELECT ` + stepColumns + `,
		sum(CASE WHEN jobs.id = me.id THEN 0 ELSE octet_length(steps.data) + 512 END) OVER (ORDER BY jobs.turn DESC, steps.seq DESC) AS bytes
	FROM jobs me
	JOIN jobs ON jobs.session_id = me.session_id AND jobs.turn <= me.turn AND (jobs.visibility <> 'hidden' OR me.visibility = 'hidden')
		AND jobs.turn >= coalesce((SELECT max(turn) FROM jobs c WHERE c.session_id = me.session_id AND c.turn <= me.turn AND c.compacted
			AND (c.turn < me.turn OR $2::uuid IS NOT NULL)
			AND (c.visibility <> 'hidden' OR me.visibility = 'hidden')), 0),
	LATERAL (SELECT * FROM steps WHERE job_id = jobs.id OFFSET 0) steps
	WHERE me.id = $1 AND me.worker_id IS NOT DISTINCT FROM $2 AND (jobs.turn + 3 >= me.turn OR octet_length(steps.data) <= 16384 OR (
		SELECT bool_or(soon.model_calls > 0 OR soon.compacted) FROM jobs soon
		WHERE soon.session_id = jobs.session_id AND soon.turn BETWEEN jobs.turn AND jobs.turn + 3))
	) sized WHERE bytes <= 8 << 20 ORDER BY turn, seq`

const claimColumns = jobColumns + ", attempt, stalls, hurried_seq, active_ms, plan, by_model, " + runStateColumns

// claimNewJob is claimJob for a job whose whole history is its request, which it returns after claimColumns.
// The condition is one that no index has, so that only the primary key can be chosen.
const claimNewJob = claimJob + " AND greatest(turn, last_seq) = 1 RETURNING " + claimColumns + `,
	(SELECT created_at FROM steps WHERE job_id = $1 AND seq = 1), (SELECT data FROM steps WHERE job_id = $1 AND seq = 1)`

// Claim takes a job for a new run by the worker that holds a lease, or returns ErrNotClaimed.
// Most jobs are the first turn of their session and need one run, so the cheaper claim that suits those is tried first.
func (s *Store) Claim(ctx context.Context, id uuid.UUID, lease Lease) (claim Claim, err error) {
	claim, err = s.claimNew(ctx, id, lease)
	if err == nil && claim.Attempt == 0 {
		claim, err = s.claimWithHistory(ctx, id, lease)
	}
	if err == nil && claim.Attempt == 0 {
		err = ErrNotClaimed
	}
	return claim, err
}

func (s *Store) claimNew(ctx context.Context, id uuid.UUID, lease Lease) (claim Claim, err error) {
	err = s.writeInGroup(ctx, &write{queue: func(batch *pgx.Batch) {
		claim = Claim{}
		queueRows(batch.Queue(claimNewJob, id, lease.Worker, lease.Renewal, nextLook), func(row pgx.Row) (err error) {
			request := core.Step{JobID: id, Turn: 1, Seq: 1, Kind: core.Accepted}
			claim, err = s.scanClaimAnd(row, &request.At, s.opened(&request))
			claim.History = []core.Step{request}
			return err
		})
	}})
	return claim, err
}

// claimWithHistory shares no transaction, because a history can be megabytes long.
func (s *Store) claimWithHistory(ctx context.Context, id uuid.UUID, lease Lease) (claim Claim, err error) {
	batch := &pgx.Batch{}
	// This comes first, so that the claim sees any turn whose end had set the flag that it clears.
	batch.Queue(acknowledgeWake, id)
	queueRows(batch.Queue(claimJob+" RETURNING "+claimColumns, id, lease.Worker, lease.Renewal, nextLook), func(row pgx.Row) (err error) {
		claim, err = s.scanClaimAnd(row)
		return err
	})
	batch.Queue(history, id, lease.Worker).Query(func(rows pgx.Rows) error {
		steps, err := collect(rows, s.scanStep)
		claim.History = fromABeginning(steps)
		return err
	})
	err = s.send(ctx, batch)
	return claim, err
}

// scanClaimAnd reads claimColumns, then whatever the query selects after them.
func (s *Store) scanClaimAnd(row pgx.Row, more ...any) (c Claim, err error) {
	var activeMS int64
	c.Job, err = s.scanJobAnd(row, slices.Concat([]any{&c.Attempt, &c.Stalls, &c.GiveUpSeq, &activeMS, s.opened(&c.Plan), &c.Spent}, c.State.columns(), more)...)
	if c.Spent == nil {
		c.Spent = core.SpendingOf(c.Job)
	}
	c.Active = time.Duration(activeMS) * time.Millisecond
	return c, err
}

// fromABeginning cuts a history whose older steps were left out to where a conversation can begin: at a request or a summary.
func fromABeginning(steps []core.Step) []core.Step {
	begins := slices.IndexFunc(steps, func(step core.Step) bool { return step.Kind == core.Accepted || step.ReplacesContext() })
	return steps[max(begins, 0):]
}

// Inspection is a job as seen by a worker that does not hold it.
type Inspection struct {
	Job core.Job
	// Held says that a run holds the job, and BehindEarlierTurn that its session has an earlier turn open.
	Held, BehindEarlierTurn bool
}

// Inspect reads a job without claiming it.
func (s *Store) Inspect(ctx context.Context, id uuid.UUID) (seen Inspection, err error) {
	row := s.pool.QueryRow(ctx, "SELECT "+jobColumns+", worker_id IS NOT NULL, "+behindEarlierTurn+" FROM jobs WHERE id = $1", id)
	seen.Job, err = s.scanJobAnd(row, &seen.Held, &seen.BehindEarlierTurn)
	return seen, missing(err, noJob)
}

// RunState reads what a write would return. If the fence no longer holds, it returns core.ErrFenced,
// or ErrRestored if that is because the database has lost what the run wrote.
func (s *Store) RunState(ctx context.Context, fence Fence) (state RunState, err error) {
	var attempt int
	err = s.pool.QueryRow(ctx, "SELECT attempt, "+runStateColumns+" FROM jobs WHERE id = $1", fence.Job).Scan(append([]any{&attempt}, state.columns()...)...)
	switch {
	case err != nil:
		return state, fenced(err)
	case attempt > fence.Attempt:
		return state, core.ErrFenced
	case attempt < fence.Attempt || state.LastSeq < fence.LastSeq:
		return state, ErrRestored
	}
	return state, nil
}

// Stop is how a run lets go of its job.
type Stop struct {
	// Active is the running time that the job has used.
	Active time.Duration
	// Verify has the reconciler check soon that the job's workflow has heard of the stop.
	Verify bool
}

// lookAfter is when the reconciler should look at the job, or nil if the stop gives no reason to.
func (s Stop) lookAfter() *time.Duration {
	if s.Verify {
		return new(verifyLook)
	}
	return nil
}

// Release hands a job back to its workflow, to wait. It returns the job's status.
func (s *Store) Release(ctx context.Context, fence Fence, wait core.Wait, stop Stop) (status core.Status, err error) {
	shown := core.JobWait{Reason: wait.Reason, Tool: wait.Tool, Until: wait.Until}
	err = s.pool.QueryRow(ctx, releaseJob+" RETURNING status",
		fence.Job, fence.Attempt, fence.LastSeq, statusDuring(wait.Reason), stop.Active.Milliseconds(), stop.lookAfter(), string(core.JSON(shown))).Scan(&status)
	return status, s.whyRefused(ctx, fence, fenced(err))
}

// Abandon frees a job whose run has failed, if the worker still holds it.
func (s *Store) Abandon(ctx context.Context, job, worker uuid.UUID) error {
	_, err := s.pool.Exec(ctx, abandonJob, job, worker)
	return err
}

func fenced(err error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return core.ErrFenced
	}
	return err
}

// whyRefused tells a write that was fenced out from one that met a restored database.
func (s *Store) whyRefused(ctx context.Context, fence Fence, err error) error {
	if errors.Is(err, core.ErrFenced) {
		if _, cause := s.RunState(ctx, fence); cause != nil {
			return cause
		}
	}
	return err
}
