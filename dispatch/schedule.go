package dispatch

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/cron"
	"github.com/nightshift-agents/nightshift/internal/service"
	"github.com/nightshift-agents/nightshift/workflows"
)

// SyncSchedule makes Temporal's schedule match PostgreSQL's, if that has changed.
func (d *Dispatcher) SyncSchedule(ctx context.Context, id uuid.UUID) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return d.store.SyncSchedule(ctx, id, func(schedule *core.Schedule) error {
		if schedule != nil {
			return d.putSchedule(ctx, *schedule)
		}
		if err := d.client.ScheduleClient().GetHandle(ctx, workflows.ScheduleID(id)).Delete(ctx); !isNotFound(err) {
			return err
		}
		return nil
	})
}

func (d *Dispatcher) putSchedule(ctx context.Context, schedule core.Schedule) error {
	times, err := cron.Parse(schedule.Cron, schedule.Timezone)
	if err != nil {
		return err
	}
	id, spec := workflows.ScheduleID(schedule.ID), times.TemporalSpec(time.Now())
	note := fmt.Sprintf("%s: %s (%s). Change it through Nightshift's API.", schedule.Agent, schedule.Cron, schedule.Timezone)
	action := &client.ScheduleWorkflowAction{ID: id, Workflow: workflows.ScheduledRun, Args: []any{schedule.ID}, TaskQueue: workflows.TaskQueue, StaticSummary: schedule.Agent}

	// After an outage Temporal starts one ScheduledRun and skips the rest, and that one takes the latest time missed.
	_, err = d.client.ScheduleClient().Create(ctx, client.ScheduleOptions{
		ID: id, Spec: spec, Action: action, Overlap: enums.SCHEDULE_OVERLAP_POLICY_SKIP, CatchupWindow: core.CatchUp, Paused: schedule.Paused, Note: note,
	})
	handle, lastFired := d.client.ScheduleClient().GetHandle(ctx, id), time.Time{}
	if errors.Is(err, temporal.ErrScheduleAlreadyRunning) {
		err = handle.Update(ctx, client.ScheduleUpdateOptions{
			DoUpdate: func(known client.ScheduleUpdateInput) (*client.ScheduleUpdate, error) {
				if recent := known.Description.Info.RecentActions; len(recent) > 0 {
					lastFired = recent[len(recent)-1].ActualTime
				}
				return &client.ScheduleUpdate{Schedule: &client.Schedule{
					Action: action, Spec: &spec, State: &client.ScheduleState{Paused: schedule.Paused, Note: note},
					Policy: &client.SchedulePolicies{Overlap: enums.SCHEDULE_OVERLAP_POLICY_SKIP, CatchupWindow: core.CatchUp},
				}}, nil
			},
		})
	}
	// Temporal makes up only for times that came after it knew of them, and it may have been told late.
	if due, ok := service.DueRun(schedule, times, time.Now()); err == nil && ok && due.After(lastFired) {
		return handle.Trigger(ctx, client.ScheduleTriggerOptions{})
	}
	return err
}
