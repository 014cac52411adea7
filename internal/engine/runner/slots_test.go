package runner

import (
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"

	"github.com/nightshift-agents/nightshift/internal/core"
)

func TestAFreedSlotGoesToTheProjectThatRunsTheFewest(t *testing.T) {
	t.Parallel()
	s, a, b, c := newSlots(4), core.Owner{Project: core.NewID()}, core.Owner{Project: core.NewID()}, core.Owner{Project: core.NewID()}
	var jobs []uuid.UUID
	for i, owner := range []core.Owner{a, a, a, b, b, c} {
		jobs = append(jobs, core.NewID())
		assert.Equal(t, i != 2 && i != 5, s.take(jobs[i], owner), "a project gets half, and no job passes the total")
	}
	ofA, ofC := jobs[2], jobs[5]
	assert.True(t, s.enqueue(ofA, a))
	assert.True(t, s.enqueue(ofC, c))
	assert.Equal(t, []uuid.UUID{ofC}, s.free(jobs[0]))
	assert.False(t, s.enqueue(core.NewID(), c), "a slot is free")
	assert.True(t, s.take(ofC, c))
	assert.Equal(t, []uuid.UUID{ofA}, s.free(jobs[3]))
}

func TestAFloodLeavesSlotsForTheOtherSubjectsOfItsProject(t *testing.T) {
	t.Parallel()
	s, flooder := newSlots(20), core.Owner{Project: core.NewID(), Subject: "flooder"}
	var running []uuid.UUID
	for range 100 {
		if job := core.NewID(); s.takeSpare(core.JobRef{ID: job, Project: flooder.Project}) || s.take(job, flooder) {
			s.assign(job, flooder)
			running = append(running, job)
		} else {
			s.enqueue(job, flooder)
		}
	}
	assert.Len(t, running, 9)
	other, first, second := core.Owner{Project: flooder.Project, Subject: "other"}, core.NewID(), core.NewID()
	assert.True(t, s.take(first, other))
	assert.True(t, s.enqueue(second, other))
	s.free(running[0])
	assert.Equal(t, []uuid.UUID{second}, s.free(running[1]), "it goes before the flood's older jobs")
}
