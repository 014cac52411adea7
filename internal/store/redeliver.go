package store

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// redelivery has the SQL that differs between callbacks and events. All of it is about the table that holds their status.
type redelivery struct {
	// reopen marks the delivered or failed rows that match %s as pending, and returns what the outbox needs of them.
	reopen string
	// owed selects the ids in the outbox of the pending rows that match %s.
	owed string
	// failedSince matches the rows of project $3 that are not delivered, and whose latest attempt was not before $4.
	failedSince string
}

var redeliveries = map[core.DeliveryKind]redelivery{
	core.CallbackDelivery: {
		reopen: "UPDATE jobs SET callback_status = 'pending' WHERE callback_status <> 'pending' AND %s RETURNING project_id, id, NULL::bytea, callback_attempts",
		owed:   "SELECT (SELECT id FROM outbox WHERE job_id = jobs.id AND kind = 'callback' LIMIT 1) FROM jobs WHERE callback_status = 'pending' AND %s",
		failedSince: `project_id = $3 AND callback_status IN ('pending', 'failed')
			AND (finished_at >= $4 OR EXISTS (SELECT FROM deliveries d WHERE d.job_id = jobs.id AND d.kind = 'callback' AND d.created_at >= $4))`,
	},
	core.EventDelivery: {
		reopen:      "UPDATE events SET status = 'pending' WHERE status <> 'pending' AND %s RETURNING project_id, job_id, body, attempts",
		owed:        "SELECT outbox_id FROM events WHERE status = 'pending' AND %s",
		failedSince: "project_id = $3 AND status <> 'delivered' AND last_attempt_at >= $4",
	},
}

// with returns a statement that sends again the rows that match a condition. One that has ended gets a new row of kind $1 in the
// outbox, which the reconciler looks at after $2. One that waits for a slow attempt has that at once. One that is in its quick
// attempts is left to them. The statement ends with a query of the first two groups, which are named added and advanced.
func (r redelivery) with(condition, query string) string {
	return `
		WITH reopened AS (` + fmt.Sprintf(r.reopen, condition) + `), added AS (
			INSERT INTO outbox (id, kind, standalone, due_at, project_id, job_id, event, earlier_attempts)
			SELECT gen_random_uuid(), $1, true, now() + $2, * FROM reopened RETURNING id, kind
		), advanced AS (
			UPDATE outbox SET retry_at = '-infinity' WHERE retry_at IS NOT NULL AND id IN (` + fmt.Sprintf(r.owed, condition) + `) RETURNING id
		) ` + query
}

// Redeliver sends a final job's callback again.
func (s *Store) Redeliver(ctx context.Context, job uuid.UUID) (changes Changes, err error) {
	changes.Deliveries, err = redeliverOne(ctx, s.pool, core.CallbackDelivery, job)
	return changes, err
}

// RedeliverEvent sends a project event again.
func (s *Store) RedeliverEvent(ctx context.Context, by core.Caller, event uuid.UUID) (Changes, error) {
	return s.change(ctx, func(tx pgx.Tx, changes *Changes) (err error) {
		if changes.Deliveries, err = redeliverOne(ctx, tx, core.EventDelivery, event); err != nil {
			return err
		}
		return audit(ctx, tx, by, "event.redeliver", core.EventID(event))
	})
}

func redeliverOne(ctx context.Context, db querier, kind core.DeliveryKind, id uuid.UUID) ([]core.Delivery, error) {
	rows, _ := db.Query(ctx, redeliveries[kind].with("id = $3", "SELECT id, kind FROM added"), kind, firstLook, id) // the error comes back through rows
	return pgx.CollectRows(rows, pgx.RowToStructByPos[core.Delivery])
}

// RedeliverFailed sends again every callback, or every event, that has failed since a time, and counts them.
// The reconciler starts them, a batch at a time, so a receiver that has just come back is not flooded.
func (s *Store) RedeliverFailed(ctx context.Context, by core.Caller, kind core.DeliveryKind, since time.Time) (count int64, err error) {
	err = s.audited(ctx, by, string(kind)+"s.redeliver", since.UTC().Format(time.RFC3339), func(tx pgx.Tx) error {
		r := redeliveries[kind]
		sql := r.with(r.failedSince, "SELECT (SELECT count(*) FROM added) + (SELECT count(*) FROM advanced)")
		return tx.QueryRow(ctx, sql, kind, time.Duration(0), by.ProjectID, since).Scan(&count)
	})
	return count, err
}
