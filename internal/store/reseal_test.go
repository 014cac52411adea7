package store

import (
	"crypto/rand"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/devstack/pgtest"
	"github.com/nightshift-agents/nightshift/internal/platform/seal"
)

func storeWithKeys(t *testing.T, databaseURL string, keys ...string) *Store {
	require.NoError(t, Migrate(t.Context(), databaseURL))
	pool, err := Connect(t.Context(), databaseURL)
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	ring, err := seal.Parse(strings.Join(keys, ","))
	require.NoError(t, err)
	return New(pool, ring)
}

func randomKey() string { return rand.Text() + rand.Text() }

func TestResealKnowsEverySealedColumn(t *testing.T) {
	t.Parallel()
	s := storeWithKeys(t, pgtest.URL(t), randomKey())
	rows, _ := s.pool.Query(t.Context(), `SELECT table_name || '.' || column_name FROM information_schema.columns
		WHERE table_schema = 'public' AND udt_name LIKE '%bytea' AND column_name NOT LIKE '%hash' AND table_name <> 'seal_keys'`)
	inSchema, err := pgx.CollectRows(rows, pgx.RowTo[string])
	require.NoError(t, err)

	var listed []string
	for _, c := range sealedColumns {
		listed = append(listed, c.table+"."+c.column)
	}
	assert.ElementsMatch(t, inSchema, listed)
}

func TestResealTakesManyBatchesAndWaitsForABusyRow(t *testing.T) {
	t.Parallel()
	databaseURL, oldKey, newKey := pgtest.URL(t), randomKey(), randomKey()
	old, ctx := storeWithKeys(t, databaseURL, oldKey), t.Context()
	const rows = 2*resealBatch + 50
	batch := &pgx.Batch{}
	for i := range rows {
		batch.Queue("INSERT INTO outbox VALUES ($1, $1, NULL, $2, $3, true, '{}', now())", core.NewID(), fmt.Sprint(i), old.seal(fmt.Sprint(i)))
	}
	require.NoError(t, old.pool.SendBatch(ctx, batch).Close())
	busy, err := old.pool.Begin(ctx)
	require.NoError(t, err)
	_, err = busy.Exec(ctx, "SET LOCAL idle_in_transaction_session_timeout = 0; UPDATE outbox SET standalone = false WHERE kind = '7'")
	require.NoError(t, err)

	both := storeWithKeys(t, databaseURL, newKey, oldKey)
	var resealing sync.WaitGroup
	resealing.Go(func() {
		total, err := both.Reseal(ctx)
		assert.NoError(t, err)
		assert.Equal(t, rows, total)
	})
	assert.Eventually(t, func() bool {
		var left int
		return old.pool.QueryRow(ctx, "SELECT count(*)"+sealedColumn{"outbox", "id", "event"}.stale(), both.keys.Headers()[0]).Scan(&left) == nil && left == 1
	}, time.Minute, 20*time.Millisecond)
	require.NoError(t, busy.Commit(ctx))
	resealing.Wait()

	s := storeWithKeys(t, databaseURL, newKey)
	var want, got string
	all, _ := s.pool.Query(ctx, "SELECT kind, event FROM outbox")
	_, err = pgx.ForEachRow(all, []any{&want, s.opened(&got)}, func() error { assert.Equal(t, want, got); return nil })
	require.NoError(t, err)
}

func TestAProcessHoldsItsKeyAgainAfterLosingItsConnection(t *testing.T) {
	t.Parallel()
	databaseURL, oldKey := pgtest.URL(t), randomKey()
	old, ctx := storeWithKeys(t, databaseURL, oldKey), t.Context()
	release, err := old.AdoptKeys(ctx)
	require.NoError(t, err)
	defer release()
	const holder = " FROM pg_locks WHERE locktype = 'advisory' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
	_, err = old.pool.Exec(ctx, "SELECT pg_terminate_backend(pid, 60000)"+holder)
	require.NoError(t, err)
	require.Eventually(t, func() bool { return old.pool.QueryRow(ctx, "SELECT"+holder).Scan() == nil }, time.Minute, 20*time.Millisecond)

	_, err = storeWithKeys(t, databaseURL, randomKey(), oldKey).Reseal(ctx)
	assert.ErrorIs(t, err, ErrKeyInUse)
}
