package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestThePromiseHoldsUnderEveryFault(t *testing.T) {
	t.Parallel()
	report, err := run(options{seed: 1, jobs: 140, rounds: 1, log: t.Logf})
	require.NoError(t, err)
	t.Log(report)

	assert.Empty(t, report.breaches)
	assert.Equal(t, 140, report.completed)
	assert.Positive(t, report.takeovers, "no fault hit a running job")
	assert.Positive(t, report.unknown, "no answer was ever lost")
	assert.Positive(t, report.refusedAll, "no receiver needed three attempts")
}

func TestWithoutTheFenceAThawedWorkerRepeatsASideEffect(t *testing.T) {
	t.Parallel()
	report, err := run(options{seed: 1, jobs: 80, rounds: 1, only: "freeze-worker", unfenced: true, log: t.Logf})
	require.NoError(t, err)

	assert.Contains(t, strings.Join(report.breaches, "\n"), repeated)
}
