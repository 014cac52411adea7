package pgtest_test

import (
	"fmt"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/devstack/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestParallelTestsGetTheirOwnDatabases(t *testing.T) {
	t.Parallel()
	for i := range 6 {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			conn, err := pgx.Connect(t.Context(), pgtest.URL(t))
			require.NoError(t, err)
			_, err = conn.Exec(t.Context(), "CREATE TABLE only_one (id int)")
			require.NoError(t, err)
			require.NoError(t, conn.Close(t.Context()))
		})
	}
}
