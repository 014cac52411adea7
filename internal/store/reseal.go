package store

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/seal"
)

const resealBatch = 200

// sealedColumn is a column of sealed values, with the key to walk its table by.
type sealedColumn struct{ table, key, column string }

// sealedColumns lists every sealed column. A test compares it with the schema.
var sealedColumns = []sealedColumn{
	{"projects", "id", "events_hook"},
	{"agents", "id", "data"},
	{"webhook_tools", "id", "data"},
	{"mcp_servers", "id", "data"},
	{"schedules", "id", "data"},
	{"triggers", "id", "data"},
	{"jobs", "id", "plan"},
	{"jobs", "id", "metadata"},
	{"jobs", "id", "callback"},
	{"jobs", "id", "outcome"},
	{"jobs", "id", "unavailable_tools"},
	{"steps", "job_id", "data"},
	{"outbox", "id", "event"},
	{"deliveries", "id", "data"},
}

// AdoptKeys refuses a keyring that lacks a key which stored data may be sealed by, and records the one that will seal.
func (s *Store) AdoptKeys(ctx context.Context) error {
	headers := s.keys.Headers()
	var lacking bool
	err := s.pool.QueryRow(ctx, "SELECT EXISTS (SELECT FROM seal_keys WHERE header <> ALL ($1))", headers).Scan(&lacking)
	if err != nil {
		return err
	}
	if lacking {
		return fmt.Errorf("%w, and run `nightshift reseal` before you drop one", seal.ErrUnknownKey)
	}
	_, err = s.pool.Exec(ctx, "INSERT INTO seal_keys VALUES ($1) ON CONFLICT DO NOTHING", headers[0])
	return err
}

// Reseal seals again under the first key whatever another key sealed, and counts the values. It is safe beside running
// servers, provided that they all seal with that key. Once it returns, the other keys can be dropped.
func (s *Store) Reseal(ctx context.Context) (total int, err error) {
	for _, column := range sealedColumns {
		for n := 1; n > 0; total += n { // until a whole pass finds nothing
			if n, err = s.resealColumn(ctx, column); err != nil {
				return total, fmt.Errorf("%s.%s: %w", column.table, column.column, err)
			}
		}
	}
	_, err = s.pool.Exec(ctx, "DELETE FROM seal_keys WHERE header <> $1", s.keys.Headers()[0])
	return total, err
}

func (s *Store) resealColumn(ctx context.Context, c sealedColumn) (total int, err error) {
	header := s.keys.Headers()[0]
	find := fmt.Sprintf("SELECT %[2]s, %[3]s FROM %[1]s WHERE %[2]s >= $1 AND substr(%[3]s, 1, length($2::bytea)) <> $2 ORDER BY %[2]s LIMIT %[4]d",
		c.table, c.key, c.column, resealBatch)
	// Matching on the old value leaves alone one that a server has written meanwhile.
	replace := fmt.Sprintf("UPDATE %[1]s SET %[3]s = $3 WHERE %[2]s = $1 AND substr(%[3]s, 1, 32) = substr($2::bytea, 1, 32)", c.table, c.key, c.column)
	for from := uuid.Nil; ; {
		batch := &pgx.Batch{}
		var sealed []byte
		rows, _ := s.pool.Query(ctx, find, from, header)
		_, err := pgx.ForEachRow(rows, []any{&from, &sealed}, func() error {
			plain, err := s.keys.Open(sealed)
			batch.Queue(replace, from, sealed, s.keys.Seal(plain))
			return err
		})
		if err != nil || batch.Len() == 0 {
			return total, err
		}
		if err := s.send(ctx, batch, &effects{}); err != nil {
			return total, err
		}
		total += batch.Len()
	}
}
