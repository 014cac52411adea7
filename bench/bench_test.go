package main

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMain(m *testing.M) {
	becomeBaselineIfAsked()
	os.Exit(m.Run())
}

// The figures that do not depend on the machine are asserted. The others only have to be there.
func TestTheSuitesRunAtASmallSize(t *testing.T) {
	t.Parallel()
	l, err := openLab(options{rounds: 1, spell: time.Millisecond, scale: 0.02})
	require.NoError(t, err)
	defer l.close()

	got := map[string]row{}
	for _, measure := range []func(*lab) ([]row, error){latency, history, trigger, hanging, batch, storm} {
		rows, err := measure(l)
		require.NoError(t, err)
		for _, r := range rows {
			assert.Positive(t, r.Ratio, r.Name)
			got[r.Name] = r
		}
		l.clear()
	}
	assert.Greater(t, got["history_bytes_100_tools"].Ratio, 100.0)
	assert.EqualValues(t, 3, got["actions_100_tools"].Ours)
	assert.EqualValues(t, 100, got["batch_completed"].Ours)
	assert.EqualValues(t, 10, got["storm_completed"].Ours)
}

func TestARatioAboveOneIsInOurFavour(t *testing.T) {
	t.Parallel()
	assert.EqualValues(t, 4, more("rate", 20, 5, "", "", 0).Ratio)
	assert.EqualValues(t, 4, less("time", 5, 20, "", "", 0).Ratio)
}
