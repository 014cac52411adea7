package store

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/devstack/pgtest"
)

func TestMigrationsTakeTurnsAndLeaveANewerSchemaAlone(t *testing.T) {
	t.Parallel()
	databaseURL := pgtest.URL(t)
	var migrating sync.WaitGroup
	for range 8 {
		migrating.Go(func() { assert.NoError(t, Migrate(t.Context(), databaseURL)) })
	}
	migrating.Wait()

	s := storeWithKeys(t, databaseURL, randomKey())
	tag, err := s.pool.Exec(t.Context(), "UPDATE "+versionTable+" SET version = 1000")
	require.NoError(t, err)
	assert.EqualValues(t, 1, tag.RowsAffected())
	require.NoError(t, Migrate(t.Context(), databaseURL))
	var version int
	require.NoError(t, s.pool.QueryRow(t.Context(), "SELECT version FROM "+versionTable).Scan(&version))
	assert.Equal(t, 1000, version)
}
