package dispatch

import (
	"slices"
	"strconv"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/nightshift-agents/nightshift/internal/core"
	_ "github.com/nightshift-agents/nightshift/internal/devstack/seeded"
	"github.com/nightshift-agents/nightshift/internal/store"
)

func jobOf(owner core.Owner) core.JobRef {
	return core.JobRef{ID: core.NewID(), Project: owner.Project}
}

func TestABatchTakesOnlyItsOwnStarters(t *testing.T) {
	t.Parallel()
	q, batch := newStartQueue(), core.Owner{Project: core.NewID(), Subject: "flooder"}
	var starters []start
	for range 1000 {
		if first, ok := q.push(jobOf(batch), batch, core.FromAPI); ok {
			starters = append(starters, first)
		}
	}
	assert.Len(t, starters, startsPerProject)

	other := core.Owner{Project: core.NewID()}
	job := jobOf(other)
	first, ok := q.push(job, other, core.FromAPI)
	assert.True(t, ok)
	assert.Equal(t, job, first.job)
	_, ok = q.push(job, other, core.FromAPI)
	assert.False(t, ok, "a job is not queued twice")
	assert.Equal(t, batches{map[uuid.UUID]bool{batch.Project: true}, map[core.Owner]bool{batch: true}}, q.batches())
	assert.True(t, q.has(job.ID))
	q.done(job.ID)
	assert.False(t, q.has(job.ID))
	_, ok = q.next(first)
	assert.False(t, ok)
	assert.NotContains(t, q.projects, job.Project)

	neighbour := core.Owner{Project: batch.Project, Subject: "neighbour"}
	_, ok = q.push(jobOf(neighbour), neighbour, core.FromAPI)
	assert.True(t, ok, "another subject's job starts at once")
	q.push(jobOf(neighbour), neighbour, core.FromAPI)
	q.next(starters[0])
	next, _ := q.next(starters[1])
	assert.Equal(t, neighbour, next.owner, "and its next one goes before the rest of the batch")
}

func TestJobsThatHaveEndedStandInFrontOfNoOther(t *testing.T) {
	t.Parallel()
	q, owner := newStartQueue(), core.Owner{Project: core.NewID()}
	for i := range 600 {
		cancelled := store.DueJob{JobRef: jobOf(owner), Subject: strconv.Itoa(i), Ended: true}
		q.push(cancelled.JobRef, queueOwner(cancelled), core.FromAPI)
	}
	assert.Equal(t, endedStarts, q.projects[owner.Project].starters)
	job := jobOf(owner)
	first, ok := q.push(job, owner, core.FromAPI)
	assert.True(t, ok)
	assert.Equal(t, job, first.job)
}

func TestEveryQueuedJobIsStartedOnce(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		q, project := newStartQueue(), core.NewID()
		var starters []start
		var pushed, started []uuid.UUID
		took := func(next start, ok bool) {
			if ok {
				starters, started = append(starters, next), append(started, next.job.ID)
			}
			assert.LessOrEqual(t, len(starters), startsPerProject+spareStarts)
		}
		for left := 80; left > 0 || len(starters) > 0; left-- {
			if left > 0 && (len(starters) == 0 || rapid.IntRange(0, 3).Draw(t, "action") < 3) {
				owner := core.Owner{Project: project, Subject: rapid.StringMatching("[a-z]?|"+endedSubject).Draw(t, "subject")}
				job := jobOf(owner)
				pushed = append(pushed, job.ID)
				took(q.push(job, owner, core.FromAPI))
				continue
			}
			i := rapid.IntRange(0, len(starters)-1).Draw(t, "starter")
			last := starters[i]
			starters = slices.Delete(starters, i, i+1)
			took(q.next(last))
		}
		assert.ElementsMatch(t, pushed, started)
		assert.Empty(t, q.projects)
	})
}
