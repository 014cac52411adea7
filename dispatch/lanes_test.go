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
		r.done(job, took, r.now)
	}
	return held
}

// visit is a project that sends one job.
func (r *road) visit(t *testing.T, project uuid.UUID) {
	r.queue(project, 1)
	assert.Zero(t, r.start(t, project, 1, quick))
	_, _, more := r.pop(project, r.now)
	require.False(t, more)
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

func TestABatchYieldsOnlyToALightProjectAndOnlyWhileStartsAreSlow(t *testing.T) {
	t.Parallel()
	r := road{now: time.Now()}
	batch, other := core.NewID(), core.NewID()
	r.visit(t, batch)
	r.queue(batch, 5000)
	assert.Zero(t, r.start(t, batch, 100, slow), "alone")

	r.queue(other, 5000)
	r.start(t, other, 100, slow)
	assert.Zero(t, r.start(t, batch, 100, slow), "beside another batch")

	r.visit(t, core.NewID())
	assert.Equal(t, maxGap, r.start(t, batch, 100, slow), "beside a light project")
	assert.Zero(t, r.start(t, batch, 100, quick), "with capacity to spare")

	r.start(t, batch, 100, slow)
	r.now = r.now.Add(courtesy)
	assert.Zero(t, r.start(t, batch, 2, slow), "after the light project has left")
}
