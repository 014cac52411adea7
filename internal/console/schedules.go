package console

import (
	"cmp"
	"time"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// shownRuns is how many of a schedule's next times its page shows. The list shows the first two.
const shownRuns = 5

type scheduleView struct {
	view.Schedule
	// Next is in the schedule's own time zone.
	Next []time.Time
	Last *view.Job
}

func (c *console) scheduleView(r *request, schedule view.Schedule) (scheduleView, error) {
	data := scheduleView{Schedule: schedule}
	zone, err := time.LoadLocation(schedule.Timezone)
	if err != nil {
		return data, err
	}
	runs, err := c.app.Schedules.NextRuns(r.Context(), r.caller, schedule.ID, time.Time{}, shownRuns)
	// A schedule that has just been deleted must not fail the list.
	if err != nil && core.KindOf(err) != core.NotFound {
		return data, err
	}
	for _, run := range runs.Data {
		data.Next = append(data.Next, run.In(zone))
	}
	data.Last, err = c.lastRun(r, schedule.ID)
	return data, err
}

func (c *console) schedules(r *request) error {
	return unattendedKind[view.Schedule, scheduleView]{"schedules", "schedule", "Schedules", c.app.Schedules.List, c.app.Definitions.ScheduleID, c.scheduleView}.show(c, r)
}

func (c *console) schedule(r *request) error {
	schedule, err := c.app.Schedules.Get(r.Context(), r.caller, r.id())
	if err != nil {
		return err
	}
	data, err := c.scheduleView(r, schedule)
	if err != nil {
		return err
	}
	return c.render(r, "schedule", cmp.Or(schedule.Name, schedule.Agent), data)
}

func (c *console) editSchedule(r *request) error {
	e, err := openEditor(r, r.PathValue("id"), c.app.Definitions.EditableSchedule)
	if err != nil {
		return err
	}
	if e.Agents, err = c.agentChoices(r, e.Definition.Agent); err != nil {
		return err
	}
	return c.render(r, "schedule-form", e.Title("schedule"), e)
}

func (c *console) saveSchedule(r *request) error {
	form, err := readDefinition(r, r.PathValue("id"), c.app.Definitions.EditableSchedule)
	if err != nil {
		return err
	}
	saved, err := c.app.Definitions.SaveSchedule(r.Context(), r.caller, form)
	if err != nil {
		return err
	}
	return c.doneAt(r, c.url("schedule", saved.ID), notice{Text: "The schedule is saved."})
}

func (c *console) deleteSchedule(r *request) error {
	if err := c.app.Definitions.DeleteSchedule(r.Context(), r.caller, r.id()); err != nil {
		return err
	}
	return c.doneAt(r, c.url("schedules"), notice{Text: "You deleted the schedule. Its open jobs are cancelled."})
}

func (c *console) pauseSchedule(r *request) error {
	if _, err := c.app.Definitions.PauseSchedule(r.Context(), r.caller, r.id()); err != nil {
		return err
	}
	return c.done(r, notice{Text: "The schedule is paused. A run that has started goes on."})
}

func (c *console) resumeSchedule(r *request) error {
	if _, err := c.app.Definitions.ResumeSchedule(r.Context(), r.caller, r.id()); err != nil {
		return err
	}
	return c.done(r, notice{Text: "The schedule is active. Runs that fell in the pause are not made up."})
}

func (c *console) runSchedule(r *request) error {
	job, err := c.app.Schedules.Run(r.Context(), r.caller, r.id())
	if err != nil {
		return err
	}
	return c.doneAt(r, c.url("job", job.ID), notice{Text: "You ran the schedule. This is its job."})
}
