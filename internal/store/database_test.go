package store

import (
	"context"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/devstack/pgtest"
)

const transactionMode = "pool_mode = transaction"

// eachRoute runs a test on a new database: directly, and through PgBouncer in each mode.
func eachRoute(t *testing.T, test func(t *testing.T, d *Database, mode string)) {
	for _, mode := range []string{"direct", "session", "transaction"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			own := pgtest.URL(t)
			databaseURL, directURL := own, ""
			if mode != "direct" {
				databaseURL = pgtest.Pooled(t, own, "pool_mode = "+mode) + "&pgbouncer=true"
			}
			if mode == "transaction" {
				directURL = own
			}
			d, err := Open(t.Context(), databaseURL, directURL)
			require.NoError(t, err)
			t.Cleanup(d.Pool.Close)
			test(t, d, mode)
		})
	}
}

func TestConnectionsAreFittedToThePooler(t *testing.T) {
	t.Parallel()
	eachRoute(t, func(t *testing.T, d *Database, mode string) {
		config := d.Pool.Config()
		assert.EqualValues(t, map[string]int{"direct": 11, "session": 3, "transaction": 11}[mode], config.MaxConns)
		assert.Equal(t, mode != "transaction", config.ConnConfig.DefaultQueryExecMode == pgx.QueryExecModeCacheStatement)

		const show = "SHOW idle_in_transaction_session_timeout"
		var limit string
		require.NoError(t, d.Store(nil).transact(t.Context(), func(tx pgx.Tx) error { return tx.QueryRow(t.Context(), show).Scan(&limit) }))
		assert.Equal(t, "10s", limit)
		require.NoError(t, d.Pool.QueryRow(t.Context(), show).Scan(&limit))
		assert.Equal(t, mode == "transaction", limit == "0", "a server connection that others share keeps no setting of ours")
	})
}

func TestASetUpThatCannotWorkIsRefusedWithItsFix(t *testing.T) {
	t.Parallel()
	direct := pgtest.URL(t)
	pooled := pgtest.Pooled(t, direct, transactionMode)
	for _, c := range []struct{ databaseURL, directURL, want string }{
		{pooled, "", "set DATABASE_DIRECT_URL"},
		{pgtest.Pooled(t, direct, transactionMode, "server_round_robin = 1", "min_pool_size = 5"), "", "set DATABASE_DIRECT_URL"},
		{pooled, pooled, "DATABASE_DIRECT_URL leads to a pooler"},
		{pooled, pgtest.URL(t), "different databases"},
		{pooled, "postgres://a:secret@:x", "DATABASE_DIRECT_URL cannot be read"},
		{pgtest.Pooled(t, direct, "pool_mode = statement"), direct, "statement mode"},
		{pgtest.Pooled(t, direct, "default_pool_size = 1") + "&connect_timeout=2", "", "server connections free"},
		{direct + "&default_transaction_read_only=on", "", "read-only"},
	} {
		_, err := Open(t.Context(), c.databaseURL, c.directURL)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestConnectionsThatStayReadOnlyAreReplaced(t *testing.T) {
	t.Parallel()
	eachRoute(t, func(t *testing.T, d *Database, _ string) {
		ctx := t.Context()
		const write = "DELETE FROM workers"
		listener, err := d.Dial(ctx)
		require.NoError(t, err)
		defer listener.Close(ctx)

		// As after a failover, the connections that exist are read-only for good, and a new one would not be.
		// In transaction mode those are the pooler's own.
		_, err = d.Pool.Exec(ctx, "SET default_transaction_read_only = on")
		require.NoError(t, err)
		_, err = d.Pool.Exec(ctx, write)
		require.Equal(t, readOnlyTransaction, sqlState(err))
		assert.True(t, Down(err))

		waiting, cancel := context.WithTimeout(ctx, time.Minute)
		defer cancel()
		_, err = listener.WaitForNotification(waiting)
		require.Error(t, err)
		require.NoError(t, waiting.Err(), "the session was left open")
		for d.Ping(waiting) != nil {
			require.NoError(t, core.Sleep(waiting, 10*time.Millisecond))
		}
		_, err = d.Pool.Exec(ctx, write)
		require.NoError(t, err)
	})
}

func TestARestoreIsFoundWhereTheTimelineSaysNothing(t *testing.T) {
	t.Parallel()
	const (
		aurora = "CREATE FUNCTION aurora_version() RETURNS text RETURN '15'"
		// The function is found first on the search path, and fails as it does on a server with no WAL files.
		hidden = `CREATE FUNCTION pg_walfile_name(pg_lsn) RETURNS text RETURN (1 / (random() * 0)::int)::text`
		// restart makes the server seem to have started anew.
		restart = "CREATE FUNCTION pg_postmaster_start_time() RETURNS timestamptz RETURN now()"
		branch  = "DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET neon.timeline_id = %L', current_database(), gen_random_uuid()); END $$"
	)
	for name, c := range map[string]struct {
		host, event string
		restored    bool
	}{
		"a new server on Aurora":             {aurora, restart, true},
		"a new server with no timeline":      {hidden, restart, true},
		"a new branch on Neon":               {branch, branch, true},
		"only a new worker on Aurora":        {aurora, "SELECT", false},
		"a restart on Neon":                  {branch, restart, false},
		"a restart of an ordinary server":    {"SELECT", restart, false},
		"a new server after the clean stops": {aurora, "DELETE FROM workers;" + restart, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := storeWithKeys(t, pgtest.URL(t)+"&search_path=public,pg_catalog", randomKey())
			_, err := s.pool.Exec(t.Context(), c.host)
			require.NoError(t, err)
			leased(t, s, time.Minute)
			_, err = s.pool.Exec(t.Context(), c.event)
			require.NoError(t, err)

			conn, err := s.DialLease(t.Context())
			require.NoError(t, err)
			defer conn.Close(t.Context())
			if _, err = conn.Renew(t.Context(), Lease{Worker: core.NewID()}, time.Minute); c.restored {
				require.ErrorIs(t, err, ErrRestored)
				_, err = s.MarkRestored(t.Context(), 0)
				require.NoError(t, err)
				_, err = conn.Renew(t.Context(), Lease{Worker: core.NewID()}, time.Minute)
			}
			require.NoError(t, err)
		})
	}
}
