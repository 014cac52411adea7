package definitions

import (
	"context"
	"errors"
	"reflect"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/schedules"
	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/cron"
	"github.com/nightshift-agents/nightshift/internal/store"
)

type scheduleChange = change[spec.ScheduleDefinition, core.Schedule]

func scheduleKind() kind[spec.ScheduleDefinition, core.Schedule] {
	return kind[spec.ScheduleDefinition, core.Schedule]{
		section: "schedules", noun: "schedule", read: core.ReadRecords, write: core.ActAsUsers, naming: byNameOrID, shown: reflect.TypeFor[view.Schedule](),
		defaults: spec.ScheduleDefinition{ScheduleSpec: core.ScheduleSpec{Session: core.NewSession}, Paused: new(false)},
		table:    func(db *store.Store) store.Table[core.Schedule] { return db.Schedules },
		identity: func(s core.Schedule) (uuid.UUID, string) { return s.ID, s.Name },
		blank: func(string) core.Schedule {
			now := core.Now()
			return core.Schedule{ID: core.NewID(), CreatedAt: now, ArmedAt: now}
		},
		definition: func(s core.Schedule) spec.ScheduleDefinition {
			return spec.ScheduleDefinition{ScheduleSpec: s.ScheduleSpec, Paused: &s.Paused}
		},
		set:        (*Service).setSchedule,
		withdraw:   withdrawGrant[core.Schedule],
		references: templateReferences(func(s core.Schedule) core.JobTemplate { return s.JobTemplate }),
	}
}

func (s *Service) setSchedule(ctx context.Context, _ core.Caller, target *core.Schedule, def spec.ScheduleDefinition) error {
	before := *target
	if target.ScheduleSpec = def.ScheduleSpec; def.Paused != nil {
		target.Paused = *def.Paused
	}
	if before.Cron != "" {
		schedules.Rearm(before, target, core.Now())
	}
	_, err := cron.Parse(def.Cron, def.Timezone)
	err = errors.Join(err, keepCallbackSecret(&target.JobTemplate, before.CallbackSecret))
	return errors.Join(err, s.checkStoredTemplate(ctx, before.JobTemplate, target.JobTemplate))
}

func (s *Service) editSchedule(ctx context.Context, caller core.Caller, propose func(*draft) (*scheduleChange, error)) (view.Schedule, error) {
	c, err := editOne(ctx, s, caller, propose)
	if err != nil || c.after == nil {
		return view.Schedule{}, err
	}
	return s.Schedules.Get(ctx, caller, c.after.ID)
}

// CreateSchedule stores a schedule. It returns Conflict if the schedule has a name that is taken.
func (s *Service) CreateSchedule(ctx context.Context, caller core.Caller, schedule core.ScheduleSpec) (view.Schedule, error) {
	return s.editSchedule(ctx, caller, func(d *draft) (*scheduleChange, error) {
		return d.schedules.create(spec.ScheduleDefinition{ScheduleSpec: schedule})
	})
}

// PutSchedule creates the schedule with a name, or replaces the one with that name or id. The body is a spec.ScheduleDefinition.
func (s *Service) PutSchedule(ctx context.Context, caller core.Caller, name string, body core.Object) (view.Schedule, error) {
	return s.editSchedule(ctx, caller, func(d *draft) (*scheduleChange, error) { return d.schedules.put(ctx, name, body) })
}

// UpdateSchedule changes a schedule.
func (s *Service) UpdateSchedule(ctx context.Context, caller core.Caller, id uuid.UUID, patch spec.Patch) (view.Schedule, error) {
	return s.editSchedule(ctx, caller, func(d *draft) (*scheduleChange, error) { return d.schedules.patch(ctx, id.String(), patch, nil) })
}

// PauseSchedule stops a schedule's runs. One that has started goes on.
func (s *Service) PauseSchedule(ctx context.Context, caller core.Caller, id uuid.UUID) (view.Schedule, error) {
	return s.setPaused(ctx, caller, id, "pause", true)
}

// ResumeSchedule starts a schedule's runs again, without making up those that fell in the pause.
func (s *Service) ResumeSchedule(ctx context.Context, caller core.Caller, id uuid.UUID) (view.Schedule, error) {
	return s.setPaused(ctx, caller, id, "resume", false)
}

func (s *Service) setPaused(ctx context.Context, caller core.Caller, id uuid.UUID, verb string, paused bool) (view.Schedule, error) {
	return s.editSchedule(ctx, caller, func(d *draft) (*scheduleChange, error) {
		return d.schedules.act(ctx, id.String(), verb, func(target *core.Schedule) error {
			before := *target
			target.Paused = paused
			schedules.Rearm(before, target, core.Now())
			return nil
		})
	})
}

// DeleteSchedule removes a schedule, and cancels the open jobs that run under it.
func (s *Service) DeleteSchedule(ctx context.Context, caller core.Caller, id uuid.UUID) error {
	_, err := editOne(ctx, s, caller, func(d *draft) (*scheduleChange, error) { return d.schedules.remove(ctx, id.String()) })
	return err
}

// ScheduleID returns the id of the schedule with a name or an id.
func (s *Service) ScheduleID(ctx context.Context, caller core.Caller, name string) (uuid.UUID, error) {
	return idOf(ctx, s, caller, scheduleKind(), name)
}
