package store

import (
	"cmp"
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// queueEvent puts an event in the outbox, if the project has an events URL. A workflow of its own delivers it.
func (s *Store) queueEvent(batch *pgx.Batch, changes *Changes, project uuid.UUID, event core.NewEvent) {
	queueIDs(batch.Queue(`
		INSERT INTO outbox (id, project_id, job_id, kind, event, standalone, due_at)
		SELECT $1, id, $3, 'event', $4, true, now() + $5 FROM projects WHERE id = $2 AND events_hook IS NOT NULL RETURNING id`,
		event.ID, project, event.JobID, s.seal(event.Body), firstLook,
	), func(id uuid.UUID) {
		changes.Deliveries = append(changes.Deliveries, core.Delivery{ID: id, Kind: core.EventDelivery})
	})
}

// Owed lists what a final job's workflow has yet to deliver.
func (s *Store) Owed(ctx context.Context, job uuid.UUID) ([]core.Delivery, error) {
	rows, _ := s.pool.Query(ctx, "SELECT id, kind FROM outbox WHERE job_id = $1 AND NOT standalone ORDER BY kind", job) // the error comes back through rows
	return pgx.CollectRows(rows, pgx.RowToStructByPos[core.Delivery])
}

// Pending is a delivery in the outbox, with what is needed to send it.
type Pending struct {
	core.Delivery
	ProjectID uuid.UUID
	JobID     *uuid.UUID
	// Event is the body of an event that was stored with one. Every other delivery reports the end of Job.
	Event *core.ProjectEvent
	Job   core.Job
	// Callback is where a callback goes, and Hook where an event goes. The hook has no URL if the project has removed it.
	Callback core.Callback
	Hook     core.EventsHook
	// Outcomes describes each attempt that has been logged, and FailingSince is when the first of them failed.
	Outcomes     []string
	FailingSince *time.Time
	// EarlierAttempts counts the attempts from before this redelivery, if it is one.
	EarlierAttempts int
	Retries         core.CallbackRetries
}

// Pending reads a delivery. It is not found once its last attempt has been logged. A delivery that has had its quick attempts is
// found only if slow is set, so a workflow that repeats its last attempt after a crash sends nothing.
func (s *Store) Pending(ctx context.Context, delivery core.Delivery, slow bool) (p Pending, err error) {
	const (
		progress    = "outcomes, failing_since, earlier_attempts"
		owed        = " LEFT JOIN projects ON projects.id = outbox.project_id WHERE outbox.id = $1 AND (retry_at IS NOT NULL) = $2"
		nothingOwed = "nothing is owed"
	)
	p.Delivery = delivery
	if delivery.Kind == core.EventDelivery {
		p.Retries = core.ExtendedRetries
		err := s.pool.QueryRow(ctx, "SELECT "+progress+", project_id, job_id, event, events_hook FROM outbox"+owed, delivery.ID, slow).
			Scan(&p.Outcomes, &p.FailingSince, &p.EarlierAttempts, &p.ProjectID, &p.JobID, s.opened(&p.Event), s.opened(&p.Hook))
		if err != nil || p.Event != nil {
			return p, missing(err, nothingOwed)
		}
	}
	var retries *core.CallbackRetries
	row := s.pool.QueryRow(ctx, "SELECT "+jobColumns+", "+progress+", callback, callback_retries FROM outbox JOIN jobs ON jobs.id = job_id"+owed, delivery.ID, slow)
	p.Job, err = s.scanJobAnd(row, &p.Outcomes, &p.FailingSince, &p.EarlierAttempts, s.opened(&p.Callback), &retries)
	p.ProjectID, p.JobID, p.Retries = p.Job.ProjectID, new(p.Job.ID), cmp.Or(p.Retries, core.OrZero(retries))
	return p, missing(err, nothingOwed)
}

// LogAttempt records an attempt, and where it leaves the delivery. The report ends with the attempt's outcome.
func (s *Store) LogAttempt(ctx context.Context, of Pending, attempt core.Attempt, report core.DeliveryReport) error {
	return s.writeInGroup(ctx, &write{
		queue:    func(batch *pgx.Batch) { s.queueDeliveryState(batch, of, attempt, report) },
		attempts: []sealedAttempt{s.sealAttempt(of.ProjectID, of.Kind, attempt)},
	})
}

func (s *Store) queueDeliveryState(batch *pgx.Batch, of Pending, attempt core.Attempt, report core.DeliveryReport) {
	outcome := report.Attempts[len(report.Attempts)-1]
	if of.Kind == core.CallbackDelivery {
		// A late attempt from a frozen worker is counted, but cannot reopen a callback that has ended.
		batch.Queue(`UPDATE jobs SET callback_attempts = callback_attempts + 1, callback_next_at = CASE WHEN callback_status = 'pending' THEN $3::timestamptz END,
			callback_status = CASE WHEN callback_status = 'pending' OR $2 = 'delivered' THEN $2 ELSE callback_status END WHERE id = $1`,
			of.JobID, report.Status, attempt.NextAttemptAt)
	} else {
		s.queueEventState(batch, of, attempt, report.Status, outcome)
	}
	const failed = "UPDATE outbox SET outcomes = outcomes || $2::text, failing_since = coalesce(failing_since, $3)"
	switch {
	case report.Slow():
		batch.Queue(failed+`, standalone = true, due_at = 'infinity', retry_at = $4, receiver = hashtextextended(project_id || kind || $5, 0) WHERE id = $1`,
			of.ID, outcome, attempt.CreatedAt, attempt.NextAttemptAt, attempt.Host)
	case report.Status == core.CallbackPending:
		batch.Queue(failed+" WHERE id = $1", of.ID, outcome, attempt.CreatedAt)
	default:
		batch.Queue("DELETE FROM outbox WHERE id = $1", of.ID)
	}
}
