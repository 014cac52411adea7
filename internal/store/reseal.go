package store

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const (
	resealBatch = 200
	busyPause   = 100 * time.Millisecond
)

// sealedColumn is a column of sealed values, with the key to walk its table by.
type sealedColumn struct{ table, key, column string }

// sealedColumns lists every sealed column. A test compares it with the schema.
var sealedColumns = []sealedColumn{
	{"projects", "id", "events_hook"},
	{"projects", "id", "erasure_key"},
	{"agents", "id", "data"},
	{"agent_versions", "id", "data"},
	{"webhook_tools", "id", "data"},
	{"mcp_servers", "id", "data"},
	{"schedules", "id", "data"},
	{"triggers", "id", "data"},
	{"trigger_requests", "id", "data"},
	{"jobs", "id", "plan"},
	{"jobs", "id", "metadata"},
	{"jobs", "id", "callback"},
	{"jobs", "id", "outcome"},
	{"jobs", "id", "unavailable_tools"},
	{"jobs", "id", "retrying"},
	{"steps", "job_id", "data"},
	{"totals", "id", "data"},
	{"totals_key", "id", "data"},
	{"unknown_calls", "id", "data"},
	{"files", "id", "data"},
	{"file_chunks", "file_id", "data"},
	{"outbox", "id", "event"},
	{"events", "id", "body"},
	{"deliveries", "id", "data"},
	{"medcode_policies", "id", "policy"},
	{"medcode_policies", "id", "content"},
	{"medcode_policies", "id", "change"},
	{"medcode_watches", "id", "watch"},
}

// Reseal seals again under the first key whatever another key sealed, and counts the values. It is safe beside running
// servers, and returns ErrKeyInUse if one of them seals with another key. Once it succeeds, no stored value needs the others.
func (s *Store) Reseal(ctx context.Context) (total int, err error) {
	err = s.retireKeys(ctx, func() error {
		for _, column := range sealedColumns {
			n, err := s.resealColumn(ctx, column)
			if total += n; err != nil {
				return fmt.Errorf("%s.%s: %w", column.table, column.column, err)
			}
		}
		return nil
	})
	return total, err
}

// stale selects the rows whose value does not start with the header in $1.
func (c sealedColumn) stale() string {
	return fmt.Sprintf(" FROM %s WHERE substr(%s, 1, length($1::bytea)) <> $1", c.table, c.column)
}

// resealColumn walks a column, and again for as long as rows were busy.
func (s *Store) resealColumn(ctx context.Context, c sealedColumn) (total int, err error) {
	for {
		for from, n := uuid.Nil, resealBatch; n == resealBatch; total += n {
			if from, n, err = s.resealFrom(ctx, c, from); err != nil {
				return total, err
			}
		}
		var left bool
		if err := s.pool.QueryRow(ctx, "SELECT EXISTS (SELECT"+c.stale()+")", s.keys.Headers()[0]).Scan(&left); err != nil || !left {
			return total, err
		}
		if err := core.Sleep(ctx, busyPause); err != nil {
			return total, err
		}
	}
}

// resealFrom reseals one batch. It skips a row that is locked, so that it cannot deadlock with a job's checkpoint.
func (s *Store) resealFrom(ctx context.Context, c sealedColumn, from uuid.UUID) (last uuid.UUID, n int, err error) {
	find := fmt.Sprintf("SELECT %[1]s, ctid, %[2]s%[3]s AND %[1]s >= $2 ORDER BY %[1]s LIMIT %[4]d FOR NO KEY UPDATE SKIP LOCKED", c.key, c.column, c.stale(), resealBatch)
	replace := fmt.Sprintf("UPDATE %s SET %s = $2 WHERE ctid = $1", c.table, c.column)
	err = s.transact(ctx, func(tx pgx.Tx) error {
		batch := &pgx.Batch{}
		var row pgtype.TID
		var sealed []byte
		rows, _ := tx.Query(ctx, find, s.keys.Headers()[0], from)
		_, err := pgx.ForEachRow(rows, []any{&last, &row, &sealed}, func() error {
			plain, err := s.keys.Open(sealed)
			batch.Queue(replace, row, s.keys.Seal(plain))
			return err
		})
		if n = batch.Len(); err != nil {
			return err
		}
		return tx.SendBatch(ctx, batch).Close()
	})
	return last, n, err
}
