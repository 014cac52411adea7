package store

import (
	"github.com/nightshift-agents/nightshift/internal/core"
)

// This file is a job's lifecycle: every statement that changes its status, its worker or its attempt number.
//
//	accept        claim              end
//	  ──► queued ───────► running ───────► completed, failed or cancelled
//	  │     ▲              │   ▲
//	  │     │ start release│   │ wake or claim       A job can end from any status,
//	  ▼     │              ▼   │                     and never changes status again.
//	 scheduled            waiting
//
// A run is one stretch of work on a job by one worker. Two columns say whose turn it is:
//
//   - worker_id names the worker whose run holds the job. No other worker can claim it meanwhile.
//   - attempt is the fence. It rises whenever a job is claimed or taken from its run, and a run's writes are
//     conditional on the number that it claimed, so a run that has lost its job changes nothing.
//
// Two more make the row an outbox for Temporal. wake says that the job's workflow is owed a signal,
// and due_at is when the reconciler next compares the workflow with the row.
// A scheduled job has no workflow yet, and so no due_at.

// acceptJob stores a job as queued, or as scheduled if it has a run_at.
const acceptJob = `
	INSERT INTO jobs (status, id, project_id, session_id, turn, parent_id, root_id, agent, subject, tenant_id, source, source_id, created_at,
		plan, metadata, callback, callback_status, due_at, watched, client_until, restored_seq, visibility, run_at, agent_version)
	VALUES (CASE WHEN @run_at::timestamptz IS NULL THEN 'queued' ELSE 'scheduled' END, @id, @project, @session, @turn, @parent, @root, @agent,
		@subject, @tenant, @source, @source_id, @now, @plan, @metadata, @callback, CASE WHEN @callback::bytea IS NOT NULL THEN 'pending' END,
		CASE WHEN @run_at IS NULL THEN now() + @first_check END, @streamed, CASE WHEN @has_client THEN now() + @client_lease END,
		CASE WHEN @may_be_repeat THEN 0 END, @visibility, @run_at, nullif(@agent_version, 0))`

// startJob queues scheduled job $1 with plan $2, as the newest turn of its session. A job that was due before the database
// was last restored may have run already, and is marked like those that were open then.
const startJob = `
	UPDATE jobs SET status = 'queued', plan = $2, agent_version = nullif($3, 0), due_at = now() + $4, started_id = $5, started_at = $6,
		turn = (SELECT turns FROM sessions WHERE id = jobs.session_id),
		restored_seq = coalesce(restored_seq, (SELECT last_seq FROM continuity WHERE run_at <= restored_at))
	WHERE id = $1 AND status = 'scheduled'`

// claimJob gives job $1 to worker $2, if the job is due and open, no other worker holds it, and no earlier turn of its session is open.
// The worker must have a lease, and the database must not be older than that lease's renewal number $3.
const claimJob = `
	UPDATE jobs SET status = 'running', worker_id = $2, attempt = attempt + 1, stalls = stalls + 1, wake = false, history_changed = false, due_at = now() + $4
	WHERE id = $1 AND finished_at IS NULL AND status <> 'scheduled' AND coalesce(worker_id, $2) = $2 AND NOT (` + behindEarlierTurn + `)
		AND EXISTS (SELECT FROM workers, continuity WHERE workers.id = $2 AND renewals >= $3)`

const behindEarlierTurn = `jobs.status = 'queued' AND jobs.turn > 1
	AND EXISTS (SELECT FROM jobs e WHERE e.session_id = jobs.session_id AND e.turn < jobs.turn AND e.finished_at IS NULL)`

// acknowledgeWake records that the workflow of job $1 has looked at it, in the two cases where no claim may follow:
// the job may be behind an earlier turn, or it has ended.
const acknowledgeWake = `
	UPDATE jobs SET wake = false, attempt = attempt + 1
	WHERE id = $1 AND (status = 'queued' AND turn > 1 OR finished_at IS NOT NULL AND wake)`

// heldByRun is the fence, given the SQL for the fields of a Fence. The job must still be at the run's attempt,
// and have every step that the run has stored, which only a restore can undo.
func heldByRun(job, attempt, lastSeq string) string {
	return "jobs.id = " + job + " AND jobs.attempt = " + attempt + " AND jobs.last_seq >= " + lastSeq
}

// releaseJob hands a job back from its run with status $4, to wait for $7. A job that was woken meanwhile stays running,
// because its workflow will claim it again at once.
var releaseJob = `
	UPDATE jobs SET status = CASE WHEN wake THEN status ELSE $4 END, worker_id = NULL, stalls = 0, active_ms = $5, due_at = least(due_at, now() + $6), waiting = $7
	WHERE ` + heldByRun("$1", "$2", "$3")

// statusDuring is the status of a job that its run has released. Waiting for a worker is not the caller's concern.
func statusDuring(wait core.WaitReason) core.Status {
	if wait == core.ForWorker {
		return core.Running
	}
	return core.Waiting
}

// wakeJobs starts a statement that marks jobs as owed a signal, after something that they may wait for has been stored.
// The reconciler sends the signal if the direct one is lost.
const wakeJobs = `
	UPDATE jobs SET status = CASE WHEN status = 'waiting' THEN 'running' ELSE status END, wake = true, due_at = now() + interval '3 seconds'`

// wakeRelatives wakes what waited for job $1, if it has ended: its parent, and the next turn of its session.
const wakeRelatives = wakeJobs + `
	WHERE finished_at IS NULL AND id = ANY (ARRAY(
		SELECT unnest(ARRAY[ended.parent_id, (
			SELECT CASE WHEN status = 'queued' THEN id END FROM jobs WHERE session_id = ended.session_id AND finished_at IS NULL ORDER BY turn LIMIT 1)])
		FROM jobs ended WHERE ended.id = $1 AND ended.finished_at IS NOT NULL))`

// takeFromRun starts a statement that fences out the runs of some jobs and leaves the jobs free to claim.
const takeFromRun = "UPDATE jobs SET worker_id = NULL, attempt = attempt + 1, due_at = now()"

// abandonJob frees job $1, if worker $2 holds it, after the worker's run has failed.
const abandonJob = takeFromRun + " WHERE id = $1 AND worker_id = $2"

// takeOverJobs frees up to $1 jobs whose worker's lease has lapsed. The lock on the lease makes a late renewal
// wait, so the worker that renews it then finds its runs fenced out.
const takeOverJobs = takeFromRun + `
	WHERE id = ANY (ARRAY(
		SELECT id FROM jobs
		WHERE EXISTS (SELECT FROM workers WHERE expires_at < now()) AND due_at IS NOT NULL
			AND worker_id IN (SELECT id FROM workers WHERE expires_at < now() FOR SHARE)
		LIMIT $1 FOR NO KEY UPDATE SKIP LOCKED))`

// holdRestoredJobs marks every open job of a restored database, frees it, and has its workflow look at it again.
const holdRestoredJobs = takeFromRun + ", restored_seq = last_seq, wake = true WHERE due_at IS NOT NULL AND finished_at IS NULL"

// endJobs starts a statement that makes open jobs final, with status $1, error code $2 and outcome $3 at time $4.
// A job that a run holds needs no signal, because the run reports the end. The reconciler looks after $5, unless that is null.
const endJobs = `
	UPDATE jobs SET status = $1, error_code = $2, outcome = $3, finished_at = greatest($4, created_at + interval '1 microsecond'),
		worker_id = NULL, attempt = attempt + 1, wake = worker_id IS NULL, due_at = now() + $5
	WHERE finished_at IS NULL`

// The three ways in which a job ends.
var (
	// endByRun ends job $6 for its run.
	endByRun = endJobs + " AND " + heldByRun("$6", "$7", "$8")
	// endFromOutside ends job $6 whoever holds it, as on a cancel.
	endFromOutside = endJobs + " AND id = $6"
	// endOrphans ends the subagents in the tree of job $6 whose parent has ended.
	endOrphans = endJobs + ` AND parent_id IS NOT NULL AND root_id = (SELECT root_id FROM jobs WHERE id = $6)
		AND EXISTS (SELECT FROM jobs parent WHERE parent.id = jobs.parent_id AND parent.finished_at IS NOT NULL)`
)
