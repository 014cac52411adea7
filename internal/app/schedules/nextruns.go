package schedules

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/cron"
)

// NextRuns lists a schedule's times after from, or after now. A paused schedule has none.
func (s *Service) NextRuns(ctx context.Context, caller core.Caller, id uuid.UUID, from time.Time, count int) (core.Page[time.Time], error) {
	runs := core.Page[time.Time]{Data: []time.Time{}}
	if from.IsZero() {
		from = time.Now()
	} else if from.Year() < 1970 || from.Year() > 2200 {
		return runs, core.Invalidf("from", "must be in the years 1970 to 2200")
	}
	schedule, err := s.Store.Schedules.Get(ctx, caller.ProjectID, id.String())
	if err != nil || schedule.Paused {
		return runs, err
	}
	times, err := cron.Parse(schedule.Cron, schedule.Timezone)
	if err != nil {
		return runs, err
	}
	for next := times.Next(from); !next.IsZero() && len(runs.Data) < count; next = times.Next(next) {
		runs.Data = append(runs.Data, next)
	}
	return runs, nil
}
