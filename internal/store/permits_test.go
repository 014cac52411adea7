package store

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/devstack/pgtest"
)

// line is one tool with one permit. Each job has one call, which is named after it.
type line struct {
	*Store
	t         *testing.T
	lease     Lease
	semaphore core.Semaphore
}

func newLine(t *testing.T) line {
	s := storeWithKeys(t, pgtest.URL(t), randomKey())
	_, lease := leased(t, s, time.Hour)
	return line{s, t, lease, core.Semaphore{Tool: core.NewID(), Limit: 1}}
}

func (l line) run(subject string) Fence {
	job := accept(l.t, l.Store)
	l.exec("UPDATE jobs SET subject = $2 WHERE id = $1", job, subject)
	return claimed(l.t, l.Store, job, l.lease)
}

func (l line) exec(sql string, args ...any) {
	_, err := l.pool.Exec(l.t.Context(), sql, args...)
	require.NoError(l.t, err)
}

// dateOffers sets when the open offers were made, so that no test depends on how fast it runs.
func (l line) dateOffers(fromNow time.Duration) {
	l.exec("UPDATE tool_places SET offered_at = now() + $1 WHERE offered_at IS NOT NULL", fromNow)
}

func (l line) take(run Fence) bool {
	taken, _, err := l.AcquirePermit(l.t.Context(), l.semaphore, run, run.Job.String())
	require.NoError(l.t, err)
	return taken
}

func (l line) free(run Fence) (woken []uuid.UUID) {
	changes, err := l.ReleasePermit(l.t.Context(), l.semaphore, run, run.Job.String())
	require.NoError(l.t, err)
	l.dateOffers(time.Hour)
	return changes.Woken
}

func TestPlacesGoRoundTheSubjectsAndNobodyJumpsTheLine(t *testing.T) {
	t.Parallel()
	l := newLine(t)
	holder, batch1, batch2, batch3, single := l.run("batch"), l.run("batch"), l.run("batch"), l.run("batch"), l.run("single")
	require.True(t, l.take(holder))
	require.True(t, l.take(holder), "asking again is harmless")
	for _, run := range []Fence{batch1, batch2, batch3, single} {
		require.False(t, l.take(run))
	}
	for _, next := range []Fence{batch1, batch2, single, batch3} {
		require.Equal(t, []uuid.UUID{next.Job}, l.free(holder))
		require.Equal(t, next == batch3, l.take(batch3), "the permit is kept for the call that it was offered to")
		require.True(t, l.take(next))
		holder = next
	}
	assert.Empty(t, l.free(holder))
}

func TestAnOfferThatIsNotTakenUpDelaysNobodyAndExceedsNoLimit(t *testing.T) {
	t.Parallel()
	l := newLine(t)
	first, slow, quick, last := l.run(""), l.run(""), l.run(""), l.run("")
	require.Equal(t, []bool{true, false, false, false}, []bool{l.take(first), l.take(slow), l.take(quick), l.take(last)})
	require.Equal(t, []uuid.UUID{slow.Job}, l.free(first))
	l.dateOffers(-time.Minute)
	assert.True(t, l.take(quick))
	assert.False(t, l.take(slow))
	assert.Equal(t, []uuid.UUID{slow.Job}, l.free(quick), "it has kept its position")
}

func TestAPlaceIsFreedWithItsJob(t *testing.T) {
	t.Parallel()
	l := newLine(t)
	abandoned, cancelled, cancelledInLine, last := l.run(""), l.run(""), l.run(""), l.run("")
	require.Equal(t, []bool{true, false, false, false}, []bool{l.take(abandoned), l.take(cancelled), l.take(cancelledInLine), l.take(last)})
	require.NoError(t, l.Abandon(t.Context(), abandoned.Job, l.lease.Worker))
	assert.True(t, l.take(cancelled))
	for _, run := range []Fence{cancelled, cancelledInLine} {
		_, err := l.End(t.Context(), run.Job, core.Failf(core.CodeCancelled, "cancelled"))
		require.NoError(t, err)
	}
	assert.True(t, l.take(last))
	l.free(last)
	assert.False(t, l.take(abandoned), "a run that has lost its job gets no permit")
}

func TestTheSweepWakesTheWholeLineOfAToolThatIsGone(t *testing.T) {
	t.Parallel()
	l := newLine(t)
	holder, second, third := l.run(""), l.run(""), l.run("")
	require.Equal(t, []bool{true, false, false}, []bool{l.take(holder), l.take(second), l.take(third)})
	changes, err := l.SweepPermits(t.Context())
	require.NoError(t, err)
	assert.ElementsMatch(t, []uuid.UUID{second.Job, third.Job}, changes.Woken)
}
