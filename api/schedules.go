package api

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/service"
)

type nextRunsInput struct {
	ID    uuid.UUID `path:"id" format:"uuid"`
	From  time.Time `query:"from" doc:"List times after this one. Default: now."`
	Count int       `query:"count" default:"10" minimum:"1" maximum:"1000"`
}

func scheduleRoutes(r routes, s *service.Service) {
	const all, one = project + "/schedules", project + "/schedules/{id}"
	answer(r, op{"POST " + all, 201, "createSchedule", "Create a schedule"}, posted(s.CreateSchedule))
	answer(r, op{"GET " + all, 200, "listSchedules", "List schedules"}, query(s.Schedules))
	answer(r, op{"GET " + one, 200, "getSchedule", "Read a schedule"}, identified(s.Schedule))
	answer(r, op{"PATCH " + one, 200, "updateSchedule", "Change a schedule"},
		func(ctx context.Context, c core.Caller, in *idBody[patch[core.ScheduleSpec]]) (core.Schedule, error) {
			return s.UpdateSchedule(ctx, c, in.ID, in.Body.Object)
		})
	remove(r, one, "deleteSchedule", "Delete a schedule",
		func(ctx context.Context, c core.Caller, in *byID) error { return s.DeleteSchedule(ctx, c, in.ID) })
	answer(r, op{"POST " + one + "/pause", 200, "pauseSchedule", "Pause a schedule"}, identified(s.PauseSchedule))
	answer(r, op{"POST " + one + "/resume", 200, "resumeSchedule", "Resume a schedule"}, identified(s.ResumeSchedule))
	answer(r, op{"POST " + one + "/run", 202, "runSchedule", "Start a schedule's run now"}, identified(s.RunSchedule))
	answer(r, op{"GET " + one + "/next-runs", 200, "listNextRuns", "List a schedule's next times, earliest first"},
		func(ctx context.Context, c core.Caller, in *nextRunsInput) (core.Page[time.Time], error) {
			return s.NextRuns(ctx, c, in.ID, in.From, in.Count)
		})
}
