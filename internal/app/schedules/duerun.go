package schedules

import (
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/cron"
)

// dueRun returns the schedule's most recent time, and whether a run for that time may still start.
func dueRun(schedule core.Schedule, times *cron.Schedule, now time.Time) (time.Time, bool) {
	due, _ := times.Latest(now, core.CatchUp)
	if due.Before(schedule.ArmedAt) {
		due = schedule.DueAtEdit
	}
	return due, !schedule.Paused && now.Sub(due) < core.CatchUp
}

// Rearm must follow every change to a stored schedule. New times count from now on, and a run that the old ones had made due is kept.
func Rearm(before core.Schedule, after *core.Schedule, now time.Time) {
	if after.Cron == before.Cron && after.Timezone == before.Timezone && (after.Paused || !before.Paused) {
		return
	}
	after.ArmedAt, after.DueAtEdit = now, time.Time{}
	// Old times that can no longer be parsed have made nothing due.
	if times, err := cron.Parse(before.Cron, before.Timezone); err == nil {
		if due, ok := dueRun(before, times, now); ok {
			after.DueAtEdit = due
		}
	}
}
