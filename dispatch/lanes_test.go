package dispatch

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const quick, slow = 10 * time.Millisecond, 200 * time.Millisecond

// road drives lanes on a clock of its own.
type road struct {
	lanes
	now time.Time
}

func (r *road) queue(project uuid.UUID, jobs int) (starters int) {
	for range jobs {
		if r.push(core.JobRef{ID: core.NewID(), Project: project}) {
			starters++
		}
	}
	return starters
}

// start starts n jobs that each report took, and returns how long the last was held back.
func (r *road) start(t *testing.T, project uuid.UUID, n int, took time.Duration) (held time.Duration) {
	for range n {
		job, at, ok := r.pop(project, r.now)
		require.True(t, ok)
		held, r.now = at.Sub(r.now), at
		r.done(job, took)
	}
	return held
}

func TestABatchTakesOnlyItsOwnWindow(t *testing.T) {
	t.Parallel()
	var r road
	assert.Equal(t, window, r.queue(core.NewID(), 1000))

	job := core.JobRef{ID: core.NewID(), Project: core.NewID()}
	assert.True(t, r.push(job))
	assert.False(t, r.push(job), "a job that is held is not queued again")
	assert.True(t, r.holds(job.ID))
	r.start(t, job.Project, 1, quick)
	assert.False(t, r.holds(job.ID))
}

func TestABatchYieldsOnlyToALightUserAndOnlyWhileStartsAreSlow(t *testing.T) {
	t.Parallel()
	r := road{now: time.Now()}
	batch, light := core.NewID(), core.NewID()
	r.queue(batch, 50_000)
	r.start(t, batch, 1, quick)
	assert.Zero(t, r.start(t, batch, 10_000, slow), "alone")

	r.yield(true)
	assert.Equal(t, maxGap, r.start(t, batch, 100, slow), "beside a light user, however long it has been alone")
	r.queue(light, window)
	assert.Zero(t, r.start(t, light, window, slow), "the light user itself")
	assert.Equal(t, []uuid.UUID{batch}, r.batches())
	assert.Zero(t, r.start(t, batch, 100, quick), "with capacity to spare")

	r.start(t, batch, 100, slow)
	r.yield(false)
	assert.Zero(t, r.start(t, batch, 2, slow), "after the light user has left")
}
