package main

import (
	"fmt"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
)

// The figures that do not depend on the machine are asserted. The others only have to be there.
func TestTheSuitesRunAtASmallSize(t *testing.T) {
	t.Parallel()
	harness.SkipIfShort(t)
	l, err := openLab(options{rounds: 1, turn: time.Millisecond, scale: 0.02})
	require.NoError(t, err)
	defer l.close()

	costsAreAttributed(t, l)

	got := map[string]row{}
	chosen, err := choose([]string{"idle_latency_apart", "history", "trigger", "hanging", "batch", "crowd_100kb", "storm", "files"}, false)
	require.NoError(t, err)
	for _, s := range chosen {
		rows, err := s.measure(l)
		require.NoError(t, err, s.name)
		for _, r := range rows {
			assert.Positive(t, r.Ratio, r.Name)
			got[r.Name] = r
		}
		l.clear()
	}
	assert.Greater(t, got["history_bytes_100_tools"].Ratio, 100.0)
	assert.EqualValues(t, 203, got["actions_100_tools"].Baseline)
	assert.LessOrEqual(t, got["actions_100_tools"].Ours, 8.0)
	assert.EqualValues(t, 40, got["crowd_100kb_at_once"].Ours)
	assert.EqualValues(t, 100, got["batch_completed"].Ours)
	assert.EqualValues(t, 10, got["storm_completed"].Ours)
}

func costsAreAttributed(t *testing.T, l *lab) {
	name, address, err := l.newDatabase()
	require.NoError(t, err)
	conn, err := pgx.Connect(t.Context(), address)
	require.NoError(t, err)
	defer func() { _ = conn.Close(t.Context()) }()
	const rows = 500_000
	spent, err := l.meter.costOf(contestant{database: name}, func() error {
		_, err := conn.Exec(t.Context(), fmt.Sprintf("CREATE TABLE numbers AS SELECT generate_series(1, %d)", rows))
		return err
	})
	require.NoError(t, err)
	assert.Positive(t, spent.processor[ownDatabase])
	assert.Zero(t, spent.processor[ownProcesses])
	assert.InEpsilon(t, 36*rows, spent.ownBytes, 0.1, "a row of one integer takes 36 bytes")
	assert.Greater(t, spent.logBytes, spent.ownBytes)
}

func TestARatioAboveOneIsInOurFavour(t *testing.T) {
	t.Parallel()
	assert.EqualValues(t, 4, more("rate", 20, 5, "", "", 0).Ratio)
	assert.EqualValues(t, 4, less("time", 5, 20, "", "", 0).Ratio)
}
