package api

import (
	"context"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

type nextRunsInput struct {
	NameOrID
	From  time.Time `query:"from" doc:"List times after this one. Default: now."`
	Count int       `query:"count" default:"10" minimum:"1" maximum:"1000"`
}

func scheduleRoutes(r routes, s *app.Services) {
	const all, one = project + "/schedules", project + "/schedules/{id}"
	handle(r, op{"POST " + all, core.ActAsUsers, 201, "createSchedule", "Create a schedule"}, fromBody(s.Definitions.CreateSchedule))
	handle(r, op{"GET " + all, core.ReadRecords, 200, "listSchedules", "List schedules"},
		func(ctx context.Context, c core.Caller, in *runAsInput) (core.Page[view.Schedule], error) {
			return s.Schedules.List(ctx, c, in.RunAsFilter, in.Paging)
		})
	handle(r, op{"GET " + one, core.ReadRecords, 200, "getSchedule", "Read a schedule"}, fromRef(s.Definitions.ScheduleID, s.Schedules.Get))
	handlePut(r, op{"PUT " + one, core.ActAsUsers, 200, "putSchedule", "Create a schedule with a name, or replace one"}, putByNameOrID[spec.ScheduleDefinition](s.Definitions.PutSchedule))
	handle(r, op{"PATCH " + one, core.ActAsUsers, 200, "updateSchedule", "Change a schedule"},
		withID(s.Definitions.ScheduleID, func(ctx context.Context, c core.Caller, id uuid.UUID, in *refBody[patch[core.ScheduleSpec]]) (view.Schedule, error) {
			return s.Definitions.UpdateSchedule(ctx, c, id, in.Body.Object)
		}))
	handleNoContent(r, op{"DELETE " + one, core.ActAsUsers, 204, "deleteSchedule", "Delete a schedule"}, deleteByRef(s.Definitions.ScheduleID, s.Definitions.DeleteSchedule))
	handle(r, op{"POST " + one + "/pause", core.ActAsUsers, 200, "pauseSchedule", "Pause a schedule"}, fromRef(s.Definitions.ScheduleID, s.Definitions.PauseSchedule))
	handle(r, op{"POST " + one + "/resume", core.ActAsUsers, 200, "resumeSchedule", "Resume a schedule"}, fromRef(s.Definitions.ScheduleID, s.Definitions.ResumeSchedule))
	handle(r, op{"POST " + one + "/run", core.ActAsUsers, 202, "runSchedule", "Start a schedule's run now"}, fromRef(s.Definitions.ScheduleID, s.Schedules.Run))
	handle(r, op{"GET " + one + "/next-runs", core.ReadRecords, 200, "listNextRuns", "List a schedule's next times, earliest first"},
		withID(s.Definitions.ScheduleID, func(ctx context.Context, c core.Caller, id uuid.UUID, in *nextRunsInput) (core.Page[time.Time], error) {
			return s.Schedules.NextRuns(ctx, c, id, in.From, in.Count)
		}))
}
