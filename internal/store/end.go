package store

import (
	"cmp"
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Ending is how a job ends: with a result or a failure.
type Ending struct {
	Result  core.Object
	Failure *core.Failure
}

// Finish is a run's last write.
type Finish struct {
	Checkpoint
	Ending
	// Verify is as in Stop.
	Verify bool
	// MayHaveSubagents says that the job's agent can delegate, so that subagents may have to end with it.
	MayHaveSubagents bool
}

// Finished is a job that its run has ended, with what its workflow must now deliver.
type Finished struct {
	Job  core.Job
	Owed []core.Delivery
	// Callback is the job's callback, if it has one, as Pending would return it.
	Callback *Pending
}

// Finish stores a run's last checkpoint and ends its job. That takes one round trip for a job that completes, which has no open call.
func (s *Store) Finish(ctx context.Context, f Finish) (finished Finished, changes Changes, err error) {
	w := &write{checkpoint: s.prepare(f.Checkpoint)}
	w.lock = func(batch *pgx.Batch) { batch.Queue(lockTree, f.Job) }
	w.queue = func(batch *pgx.Batch) {
		finished, changes = Finished{}, Changes{}
		s.queueEnd(batch, &changes, &finished, endByRun, f.Ending, Stop{Verify: f.Verify}.lookAfter(), f.Job, f.Attempt, f.LastSeq)
		s.queueAfterEnd(batch, &changes, f.Job, f.MayHaveSubagents)
	}
	if f.Failure == nil {
		err = s.writeInGroup(ctx, w)
	} else {
		err = s.transact(ctx, func(tx pgx.Tx) error {
			sent := tx.SendBatch(ctx, s.batchOf(preferIndexes, w)).Close()
			if err := cmp.Or(sent, w.unreadable); err != nil || !w.checkpoint.stored {
				return err
			}
			return s.afterEnd(ctx, tx, &changes, changes.Ended, w.checkpoint.consequences)
		})
	}
	if err != nil {
		return finished, Changes{}, err
	}
	if finished.Job.ID != f.Job {
		return finished, changes, s.whyRefused(ctx, f.Fence, core.ErrFenced)
	}
	return finished, changes, nil
}

// End ends a job from outside its run, at once and even if no worker is up. A final job is left as it is.
func (s *Store) End(ctx context.Context, id uuid.UUID, failure *core.Failure) (Changes, error) {
	return s.change(ctx, func(tx pgx.Tx, changes *Changes) error {
		_, err := s.end(ctx, tx, changes, id, failure)
		return err
	})
}

func (s *Store) end(ctx context.Context, tx pgx.Tx, changes *Changes, id uuid.UUID, failure *core.Failure) (core.Job, error) {
	var ended Finished
	before := len(changes.Ended)
	batch := &pgx.Batch{}
	batch.Queue(lockTree, id)
	s.queueEnd(batch, changes, &ended, endFromOutside, Ending{Failure: failure}, new(verifyLook), id)
	s.queueAfterEnd(batch, changes, id, true)
	// An erasure is about to delete all that would be recorded, and must not send it anywhere first.
	if err := tx.SendBatch(ctx, batch).Close(); err != nil || failure == erased {
		return ended.Job, err
	}
	return ended.Job, s.afterEnd(ctx, tx, changes, changes.Ended[before:], consequences{})
}

// afterEnd stores the consequences of the calls that some jobs have left open, together with those that are given.
func (s *Store) afterEnd(ctx context.Context, tx pgx.Tx, changes *Changes, ended []core.Job, c consequences) error {
	if err := s.closeCalls(ctx, tx, ended, &c); err != nil {
		return err
	}
	return s.storeConsequences(ctx, tx, changes, &c)
}

// endAll ends every open job that w selects. Later turns go first, so that none of them gets to start.
// It returns the changes so far even with an error.
func (s *Store) endAll(ctx context.Context, w *where, failure *core.Failure) (changes Changes, err error) {
	ids, err := all(ctx, s.pool, scanID, "SELECT id FROM jobs"+w.and(unfinished).String()+" ORDER BY parent_id IS NULL DESC, id DESC", w.args...)
	for i := 0; err == nil && i < len(ids); i++ {
		var more Changes
		more, err = s.End(ctx, ids[i], failure)
		changes.add(more)
	}
	return changes, err
}

// lockTree locks the session of the root of job $1. A transaction that changes several jobs takes it first, and so cannot deadlock.
const lockTree = `
	UPDATE sessions SET updated_at = now()
	WHERE id = (SELECT root.session_id FROM jobs JOIN jobs root ON root.id = jobs.root_id WHERE jobs.id = $1)`

// oweDeliveries follows a statement named "ended". It puts each job's callback and turn.stopped event in the outbox,
// for the job's own workflow to deliver. Neither row has a body, because the final job is all that they report.
const oweDeliveries = `, owed AS (
		INSERT INTO outbox (id, project_id, job_id, kind, standalone, due_at)
		SELECT id_at(finished_at), project_id, id, kind, false, now() + interval '20 seconds' FROM ended, LATERAL (
			SELECT 'callback' WHERE callback IS NOT NULL
			UNION ALL SELECT 'event' FROM projects WHERE id = ended.project_id AND events_hook IS NOT NULL AND ` + notRerun + `) kinds (kind)
		RETURNING id, job_id, kind
	)
	SELECT ` + jobColumns + `, wake, callback,
		(SELECT id FROM owed WHERE job_id = jobs.id AND kind = 'callback'), (SELECT id FROM owed WHERE job_id = jobs.id AND kind = 'event')
	FROM ended jobs`

// queueEnd queues one of the statements that end jobs. The arguments in which select the jobs.
func (s *Store) queueEnd(batch *pgx.Batch, changes *Changes, last *Finished, statement string, ending Ending, look *time.Duration, which ...any) {
	status, end := core.Completed, outcome{Result: ending.Result}
	var code *core.FailureCode
	if f := ending.Failure; f != nil {
		status, code, end = f.Status(), &f.Code, outcome{Error: &f.Message}
	}
	args := append([]any{status, code, s.seal(end), core.Now(), look}, which...)
	queueRows(batch.Queue("WITH ended AS ("+statement+" RETURNING *)"+oweDeliveries, args...), func(row pgx.Row) error {
		var wake bool
		var target core.Callback
		var callback, event *uuid.UUID
		job, err := s.scanJobAnd(row, &wake, s.opened(&target), &callback, &event)
		*last, changes.Ended = Finished{Job: job}, append(changes.Ended, job)
		if wake {
			changes.wake(job.ID)
		}
		if callback != nil {
			delivery := core.Delivery{ID: *callback, Kind: core.CallbackDelivery}
			last.Owed = append(last.Owed, delivery)
			last.Callback = &Pending{Delivery: delivery, ProjectID: job.ProjectID, JobID: &job.ID, Job: job, Callback: target}
		}
		if event != nil {
			last.Owed = append(last.Owed, core.Delivery{ID: *event, Kind: core.EventDelivery})
		}
		return err
	})
}

// queueAfterEnd wakes what waited for a job, and cancels its subagents. Neither happens if the job has not ended.
func (s *Store) queueAfterEnd(batch *pgx.Batch, changes *Changes, job uuid.UUID, subagents bool) {
	queueIDs(batch.Queue(wakeRelatives+" RETURNING id", job), changes.wake)
	// Each level has a statement of its own, which sees the subagents that a run was storing as the level above was ended.
	for level := 0; subagents && level < core.MaxDepth; level++ {
		s.queueEnd(batch, changes, new(Finished), endOrphans, Ending{Failure: core.Failf(core.CodeCancelled, "its parent job ended")}, new(verifyLook), job)
	}
}
