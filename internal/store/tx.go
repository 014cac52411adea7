package store

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
)

// deadlockTries is how often a transaction is run if PostgreSQL keeps picking it to break a deadlock.
const deadlockTries = 3

// transact runs fn in a transaction.
func (s *Store) transact(ctx context.Context, fn func(pgx.Tx) error) error {
	for try := 1; ; try++ {
		if err := pgx.BeginTxFunc(ctx, s.pool, s.begin, fn); sqlState(err) != deadlockDetected || try == deadlockTries {
			return err
		}
	}
}

// change is transact for a function that collects Changes. It returns none unless the transaction commits.
func (s *Store) change(ctx context.Context, fn func(pgx.Tx, *Changes) error) (changes Changes, err error) {
	err = s.transact(ctx, func(tx pgx.Tx) error {
		changes = Changes{}
		return fn(tx, &changes)
	})
	if err != nil {
		return Changes{}, err
	}
	return changes, nil
}

// send runs a batch as one transaction in one round trip. An error from one of its callbacks does not roll it back.
func (s *Store) send(ctx context.Context, batch *pgx.Batch) error {
	return s.pool.SendBatch(ctx, batch).Close()
}

// queueRows calls fn for every row of a queued query.
func queueRows(query *pgx.QueuedQuery, fn func(pgx.Row) error) {
	query.Query(func(rows pgx.Rows) error {
		for rows.Next() {
			if err := fn(batchRow{rows}); err != nil {
				return err
			}
		}
		return rows.Err()
	})
}

// batchRow is the current row of a query in a batch. If rows.Scan fails, pgx discards the results of the batch's later queries.
type batchRow struct{ rows pgx.Rows }

func (r batchRow) Scan(into ...any) error {
	return pgx.ScanRow(r.rows.Conn().TypeMap(), r.rows.FieldDescriptions(), r.rows.RawValues(), into...)
}

// queueIDs calls fn with the id in every row of a queued query.
func queueIDs(query *pgx.QueuedQuery, fn func(uuid.UUID)) {
	queueRows(query, func(row pgx.Row) error {
		id, err := scanID(row)
		fn(id)
		return err
	})
}

// namedLock makes the transactions that give the same name take turns. The lock lasts until the transaction ends.
const namedLock = "SELECT pg_advisory_xact_lock(hashtextextended($1, 0))"

// skipFlush lets a transaction commit without waiting for the disk.
const skipFlush = "SELECT set_config('synchronous_commit', 'off', true)"

// Lock takes a namedLock.
func Lock(ctx context.Context, tx pgx.Tx, name string) error {
	_, err := tx.Exec(ctx, namedLock, name)
	return err
}
