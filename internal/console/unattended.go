package console

import (
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

const (
	schedulesPath = Path + "/schedules"
	triggersPath  = Path + "/triggers"
)

type scheduleView struct {
	core.Schedule
	// Next is in the schedule's own time zone.
	Next []time.Time
	Last *core.Job
}

func (c *console) schedules(v *visit) error {
	page, err := c.service.Schedules(v.Context(), v.caller, v.paging())
	if err != nil {
		return err
	}
	view := listView[scheduleView]{Items: make([]scheduleView, len(page.Data)), Pager: v.pager(page.NextCursor)}
	for i, schedule := range page.Data {
		if view.Items[i], err = c.scheduleView(v, schedule); err != nil {
			return err
		}
	}
	return c.render(v, "schedules", "Schedules", view)
}

func (c *console) scheduleView(v *visit, schedule core.Schedule) (scheduleView, error) {
	view := scheduleView{Schedule: schedule}
	zone, err := time.LoadLocation(schedule.Timezone)
	if err != nil {
		return view, err
	}
	runs, err := c.service.NextRuns(v.Context(), v.caller, schedule.ID, time.Time{}, 3)
	if err != nil {
		return view, err
	}
	for _, run := range runs.Data {
		view.Next = append(view.Next, run.In(zone))
	}
	view.Last, err = c.lastRun(v, schedule.ID)
	return view, err
}

// lastRun is nil for a schedule or a trigger that has started no job.
func (c *console) lastRun(v *visit, source uuid.UUID) (*core.Job, error) {
	page, err := c.service.Jobs(v.Context(), v.caller, store.JobFilter{SourceID: source}, core.Paging{Limit: 1})
	if len(page.Data) == 0 {
		return nil, err
	}
	return &page.Data[0], err
}

func (c *console) pauseSchedule(v *visit) error {
	_, err := c.service.PauseSchedule(v.Context(), v.caller, v.id())
	return c.done(v, schedulesPath, notice{Text: "The schedule is paused. A run that has started goes on."}, err)
}

func (c *console) resumeSchedule(v *visit) error {
	_, err := c.service.ResumeSchedule(v.Context(), v.caller, v.id())
	return c.done(v, schedulesPath, notice{Text: "The schedule is active. Runs that fell in the pause are not made up."}, err)
}

func (c *console) runSchedule(v *visit) error {
	job, err := c.service.RunSchedule(v.Context(), v.caller, v.id())
	if err != nil {
		return c.done(v, schedulesPath, notice{}, err)
	}
	return c.done(v, jobPath(job.ID), notice{Text: "The schedule's run has started."}, nil)
}

type triggerView struct {
	core.Trigger
	Last *core.Job
}

func (c *console) triggers(v *visit) error {
	page, err := c.service.Triggers(v.Context(), v.caller, v.paging())
	if err != nil {
		return err
	}
	view := listView[triggerView]{Pager: v.pager(page.NextCursor)}
	for _, trigger := range page.Data {
		last, err := c.lastRun(v, trigger.ID)
		if err != nil {
			return err
		}
		view.Items = append(view.Items, triggerView{trigger, last})
	}
	return c.render(v, "triggers", "Triggers", view)
}

func (c *console) rotateTrigger(v *visit) error {
	_, err := c.service.RotateTrigger(v.Context(), v.caller, v.id())
	return c.done(v, triggersPath, notice{Text: "The trigger has a new URL, and the old one answers 404. Its secret is the same."}, err)
}
