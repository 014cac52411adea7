package main

import (
	"flag"
	"log"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/devstack/pgtest"
)

// The tests mostly wait, so all four run at once on any machine.
func TestMain(m *testing.M) {
	if err := flag.Set("test.parallel", "4"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

// endure runs each of some faults once, and requires that the promise holds.
func endure(t *testing.T, jobs int, only ...string) report {
	harness.SkipIfShort(t)
	report, err := run(options{seed: 1, jobs: jobs, rounds: 1, only: only, pause: 12 * time.Second, log: t.Logf})
	require.NoError(t, err)
	t.Log(report)
	assert.Empty(t, report.breaches)
	assert.Equal(t, jobs, report.completed)
	assert.Len(t, report.waits, len(waitNames))
	return report
}

func TestThePromiseHoldsThroughCrashesAndRestarts(t *testing.T) {
	t.Parallel()
	report := endure(t, 140, "rolling-restart", "kill-worker", "freeze-worker", "kill-api", "restart-app", "crash-postgres", "kill-everything")
	assert.Positive(t, report.takeovers, "no fault hit a running job")
	assert.Positive(t, report.unknown, "no answer was ever lost")
	assert.Positive(t, report.withheld, "the model never repeated a call whose outcome was unknown")
	assert.Positive(t, report.refusedAll, "no receiver needed three attempts")
}

func TestThePromiseHoldsWithoutTemporalAndAfterRestores(t *testing.T) {
	t.Parallel()
	report := endure(t, 100, "pause-temporal", "kill-temporal", "lose-temporal", "restore-dump", "restore-snapshot")
	assert.Positive(t, report.longCalls, "no call was open during the pause")
	assert.Positive(t, report.denied, "no restore lost the record of a side effect")
}

func TestThePromiseHoldsBehindPgBouncerAndThroughAFailover(t *testing.T) {
	pgtest.NeedPgBouncer(t)
	t.Parallel()
	endure(t, 60, "kill-pgbouncer", "promote-standby")
}

func TestWithoutTheFenceAThawedWorkerRepeatsASideEffect(t *testing.T) {
	t.Parallel()
	harness.SkipIfShort(t)
	report, err := run(options{seed: 1, jobs: 80, rounds: 1, only: []string{"freeze-worker"}, unfenced: true, log: t.Logf})
	require.NoError(t, err)
	assert.Contains(t, strings.Join(report.breaches, "\n"), repeated)
}
