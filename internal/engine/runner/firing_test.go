package runner_test

import (
	"context"
	"fmt"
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
	fire := func(days int, late time.Duration) core.Firing {
		firing, err := r.Schedules.Fire(t.Context(), schedule.ID, today.AddDate(0, 0, days).Add(late))
		require.NoError(t, err)
		return firing
	}
	finish := func(job uuid.UUID) { answers <- struct{}{}; r.await(job, core.Completed) }

	assert.Equal(t, "no run is due", fire(-1, 0).Skipped, "from before it was made")
	assert.Equal(t, "no run is due", fire(7, 71*time.Minute).Skipped, "over an hour late")

	madeUp := fire(8, 30*time.Minute).JobID
	require.NotZero(t, madeUp)
	assert.Zero(t, fire(8, 31*time.Minute).JobID, "two times were missed, and one run makes up for both")
	r.exec("UPDATE schedules SET decided_for = NULL")
	assert.Equal(t, madeUp, fire(8, 32*time.Minute).JobID, "a worker died before it stored what it had decided")
	assert.Equal(t, core.LastRunOpen, fire(9, 0).Skipped)
	finish(madeUp)
	assert.Zero(t, fire(9, time.Minute).JobID, "a run that was skipped stays so")
	shown, err := r.Schedules.Get(t.Context(), r.key, schedule.ID)
	require.NoError(t, err)
	assert.Equal(t, &core.SkippedRun{DueAt: today.AddDate(0, 0, 9), Code: core.LastRunOpen}, shown.LastSkipped)

	_, err = r.Definitions.PauseSchedule(t.Context(), r.key, schedule.ID)
	require.NoError(t, err)
	assert.Zero(t, fire(10, 0).JobID)
	_, err = r.Definitions.ResumeSchedule(t.Context(), r.key, schedule.ID)
	require.NoError(t, err)
	finish(fire(11, 0).JobID)

	_, err = r.Access.DisableSubject(t.Context(), r.key, core.SubjectRef{Subject: "u1"})
	require.NoError(t, err)
	assert.Contains(t, fire(12, 0).Skipped, "disabled")
	require.NoError(t, r.Definitions.DeleteSchedule(t.Context(), r.key, schedule.ID))
	assert.Contains(t, fire(13, 0).Skipped, "deleted")
}
