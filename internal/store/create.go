package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// ErrStillRunning means that a schedule's last run has not ended.
var ErrStillRunning = core.Errorf(core.Conflict, "this schedule's last run has not ended: wait for it, or cancel it")

// errRepeat rolls back a create whose receipts belong to an earlier job.
var errRepeat = errors.New("repeated request")

// startedByHand names the audit log's action for a job that has a RunBy.
var startedByHand = map[core.Source]string{core.FromSchedule: "schedule.run", core.FromTrigger: "trigger.run", core.FromRerun: "job.rerun"}

// CreateJob stores a job, or returns the one that an earlier request with one of its receipts made.
// Once it has returned, the job will reach a final state.
func (s *Store) CreateJob(ctx context.Context, n core.NewJob) (core.Job, Changes, error) {
	job, changes, err := s.createJob(ctx, n)
	if sqlState(err) == erasureKeyUnknown {
		// Reading a subject fetches the key.
		if _, err = s.Subject(ctx, n.ProjectID, n.Plan.Grant.Subject, nil); err == nil {
			job, changes, err = s.createJob(ctx, n)
		}
	}
	return job, changes, refusal(err)
}

func (s *Store) createJob(ctx context.Context, n core.NewJob) (job core.Job, changes Changes, err error) {
	if n.FailAtOnce != nil {
		n.RunAt = time.Time{}
	}
	if len(n.Receipts) == 0 && n.RunAt.IsZero() && n.SessionID == uuid.Nil && n.FailAtOnce == nil && n.Event == nil && n.RunBy == nil && len(n.Request.Attachments) == 0 {
		// Nothing has to be read first, so one round trip does.
		err := s.writeInGroup(ctx, &write{queue: func(batch *pgx.Batch) {
			changes = Changes{}
			s.queueJob(batch, &changes, n, 1)
		}})
		if err != nil {
			return job, Changes{}, err
		}
		return changes.Accepted[0], changes, nil
	}
	var earlier uuid.UUID
	changes, err = s.change(ctx, func(tx pgx.Tx, changes *Changes) (err error) {
		if earlier, err = claimReceipts(ctx, tx, n); err != nil {
			return err
		}
		if job, err = s.insertJob(ctx, tx, changes, n); err != nil || n.RunBy == nil {
			return err
		}
		return audit(ctx, tx, *n.RunBy, startedByHand[n.Source], n.SourceID.String())
	})
	switch {
	case errors.Is(err, errRepeat):
		job, err = s.Job(ctx, core.Caller{ProjectID: n.ProjectID}, earlier)
	case n.Source == core.FromSchedule && sqlState(err) == uniqueViolation:
		err = ErrStillRunning
	case n.Source == core.FromRerun && sqlState(err) == foreignKeyViolation:
		err = missing(pgx.ErrNoRows, noJob)
	}
	return job, changes, err
}

func (s *Store) insertJob(ctx context.Context, tx pgx.Tx, changes *Changes, n core.NewJob) (job core.Job, err error) {
	turn, err := s.takeTurn(ctx, tx, changes, &n)
	if err != nil {
		return job, err
	}
	if err := checkScheduledRoom(ctx, tx, n); err != nil {
		return job, err
	}
	batch := &pgx.Batch{}
	s.queueJob(batch, changes, n, turn)
	if err := tx.SendBatch(ctx, batch).Close(); err != nil {
		return job, err
	}
	job = changes.Accepted[0]
	if n.RetryBy != nil {
		job.RetryOf = &n.Request.Retry.Of
		return job, linkRetry(ctx, tx, *n.RetryBy, job, turn)
	}
	if err := useFiles(ctx, tx, job.ID, n.Request.Attachments); err != nil {
		return job, err
	}
	if n.Event != nil {
		batch := &pgx.Batch{}
		s.queueEvent(batch, changes, n.ProjectID, n.Event(job))
		if err := tx.SendBatch(ctx, batch).Close(); err != nil {
			return job, err
		}
	}
	if n.FailAtOnce != nil {
		return s.end(ctx, tx, changes, job.ID, n.FailAtOnce)
	}
	return job, nil
}

// claimReceipts waits for any racing request that holds the same key, so exactly one of them makes a job.
func claimReceipts(ctx context.Context, tx pgx.Tx, n core.NewJob) (earlier uuid.UUID, err error) {
	for _, r := range n.Receipts {
		tag, err := tx.Exec(ctx, `
			INSERT INTO receipts (key_hash, fingerprint_hash, job_id, expires_at) VALUES ($1, $2, $3, now() + $4)
			ON CONFLICT (key_hash) DO UPDATE SET job_id = excluded.job_id, expires_at = excluded.expires_at WHERE receipts.expires_at < now()`,
			r.Key, r.Fingerprint, n.ID, core.NonZero(r.Lifetime))
		if err != nil {
			return earlier, err
		}
		if tag.RowsAffected() == 0 {
			if earlier, err = receiptHolder(ctx, tx, r); err != nil {
				return earlier, err
			}
			return earlier, errRepeat
		}
	}
	return earlier, nil
}

// Repeated returns the job that holds a receipt, if one does.
func (s *Store) Repeated(ctx context.Context, project uuid.UUID, r core.Receipt) (core.Job, error) {
	id, err := receiptHolder(ctx, s.pool, r)
	if err != nil {
		return core.Job{}, missing(err, noJob)
	}
	return s.Job(ctx, core.Caller{ProjectID: project}, id)
}

func receiptHolder(ctx context.Context, db querier, r core.Receipt) (job uuid.UUID, err error) {
	var fingerprint []byte
	if err := db.QueryRow(ctx, "SELECT job_id, fingerprint_hash FROM receipts WHERE key_hash = $1", r.Key).Scan(&job, &fingerprint); err != nil {
		return job, err
	}
	if !bytes.Equal(fingerprint, r.Fingerprint) {
		return job, &core.Error{Kind: core.Conflict, Field: "Idempotency-Key", Message: "was used with another body: send the same body, or a new key"}
	}
	return job, nil
}

var insertJob = named(acceptJob + " RETURNING " + jobColumns)

// queueJob is the one place where a job's rows are made: for the API, schedules, triggers, subagents and follow-ups.
func (s *Store) queueJob(batch *pgx.Batch, changes *Changes, n core.NewJob, turn int) {
	now, session, root, look := core.Now(), n.SessionID, n.ID, firstLook
	subject, tenant := cmp.Or(core.NonZero(n.Plan.Grant.Subject), n.Subject), cmp.Or(core.NonZero(n.Plan.Grant.TenantID), n.TenantID)
	n.Visibility = cmp.Or(n.Visibility, core.Hidden)
	var parent *uuid.UUID
	if lineage := n.Plan.Parent; lineage != nil {
		parent, root, look = &lineage.ParentID, lineage.RootID, firstChildLook
	}
	s.queueAuthorityCheck(batch, n)
	// A scheduled job takes its turn, and its place among the open jobs, when it is due.
	var runAt *time.Time
	if n.RunAt.IsZero() {
		queueRoomCheck(batch, n.Owner(), n.OpenLimits)
	} else if runAt, turn = &n.RunAt, 0; n.RunAt.Before(now) {
		runAt = &now
	}
	if session == uuid.Nil {
		session = core.NewID()
		batch.Queue(`INSERT INTO sessions (id, project_id, subject, tenant_id, parent_job_id, turns, created_at, updated_at, visibility, from_trigger)
			VALUES ($1, $2, $3, $4, $5, $9, $6, $6, $7, $8)`, session, n.ProjectID, subject, tenant, sessionParent(n.Plan), now, n.Visibility, n.Source == core.FromTrigger, turn)
	}
	queueRows(insertJob.queue(batch, pgx.NamedArgs{
		"id": n.ID, "project": n.ProjectID, "session": session, "turn": core.NonZero(turn), "parent": parent, "root": root,
		"agent": n.Plan.Agent.Name, "agent_version": n.Plan.Agent.Version, "subject": subject, "tenant": tenant, "visibility": n.Visibility,
		"source": n.Source, "source_id": n.SourceID, "now": now, "run_at": runAt, "first_check": look, "may_be_repeat": n.MayBeRepeat,
		"plan": s.seal(n.Plan), "metadata": s.sealIf(n.Metadata != nil, n.Metadata), "callback": s.sealIf(n.Callback != nil, n.Callback),
		"streamed": n.Streamed, "has_client": len(n.Plan.ClientTools) > 0, "client_lease": core.ClientLease,
	}), func(row pgx.Row) error {
		job, err := s.scanJob(row)
		changes.Accepted = append(changes.Accepted, job)
		return err
	})
	batch.Queue("INSERT INTO steps (job_id, seq, kind, data, created_at) VALUES ($1, 1, $2, $3, $4)",
		n.ID, core.Accepted, s.seal(core.Step{Request: &n.Request}), now)
	if n.Inbound != nil {
		s.queueTriggerRequest(batch, n.ProjectID, *n.SourceID, *n.Inbound, true)
	}
}
