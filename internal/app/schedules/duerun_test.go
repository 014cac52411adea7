package schedules

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/cron"
)

// The due run is checked, minute by minute, against a record of the last time that came under the cron that was then in force.
func TestEditsNeitherDropARunThatIsDueNorMakeOneUp(t *testing.T) {
	t.Parallel()
	crons := []string{"0 * * * *", "*/20 * * * *", "7,8 * * * *", "0 3 29 2 *"}
	parsed := map[string]*cron.Schedule{}
	for _, expression := range crons {
		times, err := cron.Parse(expression, "UTC")
		require.NoError(t, err)
		parsed[expression] = times
	}
	random, now := rand.New(rand.NewPCG(1, 2)), time.Date(2027, 1, 1, 0, 0, 30, 0, time.UTC)
	schedule := core.Schedule{ScheduleSpec: core.ScheduleSpec{Cron: crons[0], Timezone: "UTC"}, ArmedAt: now}
	var last time.Time
	for range 3000 {
		if next := parsed[schedule.Cron].Next(now); next.Sub(now) < time.Minute {
			last = next
		}
		now = now.Add(time.Minute)
		before := schedule
		switch dice := random.IntN(100); {
		case dice < 10:
			schedule.Cron = crons[random.IntN(len(crons))]
		case dice == 10 || schedule.Paused && dice < 30:
			schedule.Paused = !schedule.Paused
		}
		if Rearm(before, &schedule, now); before.Paused || schedule.Paused {
			last = time.Time{}
		}
		due, ok := dueRun(schedule, parsed[schedule.Cron], now)
		require.Equal(t, now.Sub(last) < core.CatchUp, ok, now)
		if ok {
			assert.Equal(t, last, due, now)
		}
	}
}
