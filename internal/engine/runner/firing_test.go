package runner_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

func TestWhatAScheduleDoesWhenAWorkerLooksAtIt(t *testing.T) {
	t.Parallel()
	answers := make(chan struct{}, 10)
	r := newRig(t, scripted.Script(func(ctx context.Context, _ scripted.Request) scripted.Turn {
		select {
		case <-answers:
		case <-ctx.Done():
		}
		return scripted.Say("ok")
	}))
	// The times are far from now, so the real worker finds nothing due.
	today := time.Now().UTC().Truncate(time.Hour).Add(12 * time.Hour)
	schedule, err := r.Definitions.CreateSchedule(t.Context(), r.key, core.ScheduleSpec{
		JobTemplate: core.JobTemplate{Agent: "assistant", Query: "report", RunAs: core.Grant{Subject: "u1"}}, Cron: fmt.Sprintf("0,10 %d * * *", today.Hour()), Timezone: "UTC",
	})
	require.NoError(t, err)
	// fire returns the job that a look has started, if any.
	known := []uuid.UUID{}
	fire := func(days int, late time.Duration) (started uuid.UUID) {
		require.NoError(t, r.Schedules.Fire(t.Context(), schedule.ID, today.AddDate(0, 0, days).Add(late)))
		open, _, err := r.Jobs.Store.ScheduleRuns(t.Context(), schedule.ID)
		require.NoError(t, err)
		if open != nil && !slices.Contains(known, *open) {
			started, known = *open, append(known, *open)
		}
		return started
	}
	lastSkipped := func() *core.SkippedRun {
		shown, err := r.Schedules.Get(t.Context(), r.key, schedule.ID)
		require.NoError(t, err)
		return shown.LastSkipped
	}
	finish := func(job uuid.UUID) { answers <- struct{}{}; r.await(job, core.Completed) }

	assert.Zero(t, fire(-1, 0), "from before it was made")
	assert.Zero(t, fire(7, 71*time.Minute), "over an hour late")

	madeUp := fire(8, 30*time.Minute)
	require.NotZero(t, madeUp)
	assert.Zero(t, fire(8, 31*time.Minute), "two times were missed, and one run makes up for both")
	r.exec("UPDATE schedules SET decided_for = NULL")
	assert.Zero(t, fire(8, 32*time.Minute), "a worker died before it stored what it had decided")
	assert.Nil(t, lastSkipped())
	assert.Zero(t, fire(9, 0))
	finish(madeUp)
	assert.Zero(t, fire(9, time.Minute), "a run that was skipped stays so")
	assert.Equal(t, &core.SkippedRun{DueAt: today.AddDate(0, 0, 9), Code: core.LastRunOpen}, lastSkipped())

	_, err = r.Definitions.PauseSchedule(t.Context(), r.key, schedule.ID)
	require.NoError(t, err)
	assert.Zero(t, fire(10, 0))
	_, err = r.Definitions.ResumeSchedule(t.Context(), r.key, schedule.ID)
	require.NoError(t, err)
	finish(fire(11, 0))

	_, err = r.Access.DisableSubject(t.Context(), r.key, core.SubjectRef{Subject: "u1"})
	require.NoError(t, err)
	assert.Zero(t, fire(12, 0))
	assert.EqualValues(t, core.CodeSubjectDisabled, lastSkipped().Code)
	require.NoError(t, r.Definitions.DeleteSchedule(t.Context(), r.key, schedule.ID))
	assert.Zero(t, fire(13, 0))
}
