package store

import (
	"cmp"
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// A tool with max_concurrency is a semaphore with that many permits, and a call needs one while its request is open. Its row in
// tool_places is in line, then offered a permit, and then taken by a run. Every change holds a lock on the tool.
//
// A permit stays taken only while the same run holds the job, so whatever frees the job, such as a takeover or a cancel,
// frees the permit too. An offer wakes the job and keeps the permit for it for two seconds. If the job is slower than that,
// the next in line gets an offer too, and the one of them that comes too late returns to the head of the line.

// dropLapsedPermits frees the permits of tool $1 whose job has ended, or whose run no longer holds its job.
const dropLapsedPermits = `
	DELETE FROM tool_places p WHERE tool_id = $1 AND offered_at IS NOT NULL AND (
		SELECT finished_at IS NOT NULL OR p.attempt IS NOT NULL AND (jobs.attempt <> p.attempt OR worker_id IS NULL) FROM jobs WHERE id = p.job_id)`

// joinLine puts call $2 of job $3 in line for tool $1. The line moves in rounds, with one call of each subject in a round,
// so one subject's batch does not delay the others.
const joinLine = `
	INSERT INTO tool_places (tool_id, call_id, job_id, owner, round)
	SELECT $1, $2, id, me.owner, 1 + greatest(0,
		(SELECT max(round) FROM tool_places WHERE tool_id = $1 AND offered_at IS NULL AND owner = me.owner),
		(SELECT min(round) FROM tool_places WHERE tool_id = $1 AND offered_at IS NULL))
	FROM jobs, hashtextextended(concat(tenant_id, '/', subject), 0) me (owner) WHERE id = $3
	ON CONFLICT DO NOTHING`

// offerPermits offers those of the $2 permits of tool $1 that are free, and wakes the jobs, except for call $3's, which is running.
// It passes over a job whose row is locked, so that it never waits while it holds the tool's lock.
const offerPermits = `
	WITH next AS (
		SELECT call_id, job_id FROM tool_places JOIN jobs ON jobs.id = job_id
		WHERE tool_id = $1 AND offered_at IS NULL AND finished_at IS NULL ORDER BY round, job_id
		LIMIT greatest(0, $2 - (SELECT count(*) FROM tool_places
			WHERE tool_id = $1 AND offered_at IS NOT NULL AND (attempt IS NOT NULL OR offered_at > now() - interval '2 seconds')))
		FOR NO KEY UPDATE OF jobs SKIP LOCKED
	), offered AS (
		UPDATE tool_places SET offered_at = now() WHERE tool_id = $1 AND call_id = ANY (ARRAY(SELECT call_id FROM next))
	)` + wakeJobs + " WHERE id = ANY (ARRAY(SELECT job_id FROM next WHERE call_id <> $3)) RETURNING id"

// acquirePermit lets the run with attempt $3 take the permit that call $2 was offered, if fewer than $4 of tool $1's are taken.
const acquirePermit = `
	UPDATE tool_places SET attempt = CASE WHEN room THEN $3::int END, offered_at = CASE WHEN room THEN offered_at END
	FROM (SELECT count(*) < $4 FROM tool_places WHERE tool_id = $1 AND offered_at IS NOT NULL AND attempt IS NOT NULL AND call_id <> $2) others (room)
	WHERE tool_id = $1 AND call_id = $2 AND offered_at IS NOT NULL AND (SELECT jobs.attempt FROM jobs WHERE id = job_id) = $3
	RETURNING room`

// AcquirePermit gives a run's call a permit, or leaves it in line, where its job is woken when its turn comes.
// Asking again for the same call is harmless.
func (s *Store) AcquirePermit(ctx context.Context, semaphore core.Semaphore, run Fence, callID string) (taken bool, changes Changes, err error) {
	batch := semaphoreBatch(semaphore)
	batch.Queue(joinLine, semaphore.Tool, callID, run.Job)
	queueIDs(batch.Queue(offerPermits, semaphore.Tool, semaphore.Limit, callID), changes.wake)
	queueRows(batch.Queue(acquirePermit, semaphore.Tool, callID, run.Attempt, semaphore.Limit), func(row pgx.Row) error { return row.Scan(&taken) })
	err = s.send(ctx, batch)
	return taken, changes, err
}

// ReleasePermit releases the permit of a run's call, and offers it to the next in line.
func (s *Store) ReleasePermit(ctx context.Context, semaphore core.Semaphore, run Fence, callID string) (Changes, error) {
	return s.release(ctx, semaphore, "DELETE FROM tool_places WHERE tool_id = $1 AND call_id = $2 AND attempt = $3", callID, run.Attempt)
}

// maxOffers bounds the jobs that one sweep wakes for a tool that has been deleted, or that no longer has a limit.
const maxOffers = 10_000

// SweepPermits offers the permits that no run gave back: those of dead workers and ended jobs, and those of a raised limit.
// It returns the changes so far even with an error.
func (s *Store) SweepPermits(ctx context.Context) (changes Changes, err error) {
	tools, err := all(ctx, s.pool, scanID, "SELECT DISTINCT tool_id FROM tool_places")
	for _, id := range tools {
		tool, _, failure := s.Tools.Find(ctx, id)
		if failure == nil || core.KindOf(failure) == core.NotFound {
			var more Changes
			more, failure = s.release(ctx, core.Semaphore{Tool: id, Limit: cmp.Or(tool.MaxConcurrency, maxOffers)},
				"DELETE FROM tool_places WHERE tool_id = $1 AND (SELECT finished_at FROM jobs WHERE id = job_id) IS NOT NULL")
			changes.add(more)
		}
		err = errors.Join(err, failure)
	}
	return changes, err
}

// release runs a statement that deletes rows of tool $1, and offers the permits that are free afterwards.
func (s *Store) release(ctx context.Context, semaphore core.Semaphore, deletion string, args ...any) (changes Changes, err error) {
	batch := semaphoreBatch(semaphore)
	batch.Queue(deletion, append([]any{semaphore.Tool}, args...)...)
	queueIDs(batch.Queue(offerPermits, semaphore.Tool, semaphore.Limit, ""), changes.wake)
	err = s.send(ctx, batch)
	return changes, err
}

func semaphoreBatch(semaphore core.Semaphore) *pgx.Batch {
	batch := &pgx.Batch{}
	batch.Queue(preferIndexes)
	// The commit need not be durable, because the durable write of a call's intent follows it.
	batch.Queue(skipFlush)
	batch.Queue(namedLock, "places "+semaphore.Tool.String())
	batch.Queue(dropLapsedPermits, semaphore.Tool)
	return batch
}
