package store

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// When the reconciler looks at a job or a delivery.
const (
	// firstLook checks that something new has a workflow.
	firstLook = 5 * time.Second
	// firstChildLook is later, because a parent starts its subagent only once the calls beside it have returned.
	firstChildLook = 15 * time.Minute
	// verifyLook checks that a workflow has heard that its job's run has stopped.
	verifyLook = 2 * time.Second
	// nextLook checks on something that a workflow has in hand. For a job it grows with age up to latestLook,
	// so that a day's wait for an approval costs Temporal little.
	nextLook   = 20 * time.Second
	latestLook = 5 * time.Minute
)

// DueJob is a job whose workflow should be checked.
type DueJob struct {
	core.JobRef
	Tenant, Subject string
	Source          core.Source
	// Wake says that the workflow is owed a signal, and Held that a run holds the job.
	Wake, Held bool
	Ended      bool
}

// TakeDueJobs returns jobs that are due and puts off their next look, so that several reconcilers share the work.
func (s *Store) TakeDueJobs(ctx context.Context, limit int) ([]DueJob, error) {
	rows, _ := s.pool.Query(ctx, `
		UPDATE jobs SET due_at = now() + CASE
			WHEN wake OR worker_id IS NULL AND status NOT IN ('queued', 'waiting') THEN $2
			WHEN attempt = 0 THEN $3::interval / 2
			ELSE least(greatest((now() - coalesce(run_at, created_at)) / 4, $3), $4) END
		WHERE id IN (SELECT id FROM jobs WHERE due_at <= now() ORDER BY due_at LIMIT $1 FOR NO KEY UPDATE SKIP LOCKED)
		RETURNING id, project_id, agent, coalesce(tenant_id, ''), coalesce(subject, ''), source, wake, worker_id IS NOT NULL, finished_at IS NOT NULL`,
		limit, firstLook, nextLook, latestLook) // the error comes back through rows
	return pgx.CollectRows(rows, pgx.RowToStructByPos[DueJob])
}

// StopReconciling stops the reconciler's looks at a final job whose workflow has closed.
// Whatever the job still owes is left to workflows of its own.
func (s *Store) StopReconciling(ctx context.Context, job uuid.UUID) error {
	_, err := s.pool.Exec(ctx, `
		WITH stopped AS (UPDATE jobs SET due_at = NULL, wake = false WHERE id = $1 AND finished_at IS NOT NULL AND due_at IS NOT NULL)
		UPDATE outbox SET standalone = true, due_at = now() WHERE job_id = $1 AND NOT standalone`, job)
	return err
}

// DueDelivery is a callback or an event that should have been delivered by now.
type DueDelivery struct {
	core.Delivery
	// Job is the job whose workflow delivers it, or nil if it has a workflow of its own.
	Job *uuid.UUID
}

// TakeDueDeliveries is TakeDueJobs for the outbox.
func (s *Store) TakeDueDeliveries(ctx context.Context, limit int) ([]DueDelivery, error) {
	rows, _ := s.pool.Query(ctx, `
		UPDATE outbox SET due_at = now() + $2
		WHERE id IN (SELECT id FROM outbox WHERE due_at <= now() ORDER BY due_at LIMIT $1 FOR NO KEY UPDATE SKIP LOCKED)
		RETURNING id, kind, CASE WHEN NOT standalone THEN job_id END`, limit, nextLook) // the error comes back through rows
	return pgx.CollectRows(rows, pgx.RowToStructByPos[DueDelivery])
}
