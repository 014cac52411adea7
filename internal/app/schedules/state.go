package schedules

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// List lists the project's schedules.
func (s *Service) List(ctx context.Context, caller core.Caller, f core.RunAsFilter, p core.Paging) (core.Page[view.Schedule], error) {
	return store.DescribeRunningAs(ctx, s.Store.Schedules, caller, f, p, s.describeSchedule)
}

// Get reads one schedule.
func (s *Service) Get(ctx context.Context, caller core.Caller, id uuid.UUID) (view.Schedule, error) {
	schedule, err := s.Store.Schedules.Get(ctx, caller.ProjectID, id.String())
	if err != nil {
		return view.Schedule{}, err
	}
	return s.describeSchedule(ctx, caller, schedule)
}

// describeSchedule returns what is shown of a schedule, with the reason if it cannot run.
func (s *Service) describeSchedule(ctx context.Context, caller core.Caller, schedule core.Schedule) (shown view.Schedule, err error) {
	shown = view.OfSchedule(schedule)
	var open *uuid.UUID
	if open, shown.LastSkipped, err = s.Store.ScheduleRuns(ctx, schedule.ID); err != nil {
		return shown, err
	}
	if shown.Problem, err = s.Jobs.TemplateProblem(ctx, caller.ProjectID, schedule.JobTemplate); shown.Problem == nil && open != nil {
		shown.Problem = &view.RunProblem{Code: core.LastRunOpen, Message: fmt.Sprintf("its last run, job %s, has not ended: runs are skipped until it ends or is cancelled", open)}
	}
	return shown, err
}
