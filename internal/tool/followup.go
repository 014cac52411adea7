package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/tool/when"
)

// FollowUps stores the later runs that a job asks for. A core.Error is told to the model.
type FollowUps interface {
	// ScheduleFollowUp makes one follow-up for a call, however often it is asked. It asks at for the time only the first time.
	ScheduleFollowUp(ctx context.Context, origin uuid.UUID, callID string, request core.Request, at func() (time.Time, error)) (core.Job, error)
	PendingFollowUps(ctx context.Context, origin core.Job) (core.Page[core.FollowUp], error)
	CancelFollowUp(ctx context.Context, origin core.Job, id uuid.UUID) error
}

const (
	scheduleFollowUp = "schedule_follow_up"
	listFollowUps    = "list_follow_ups"
	cancelFollowUp   = "cancel_follow_up"
)

// FollowUpNames lists the tools that the follow_ups capability gives.
var FollowUpNames = []string{scheduleFollowUp, listFollowUps, cancelFollowUp}

// maxTask is the length of the longest task, in characters.
const maxTask = 4000

// listedTask is how many characters of each task a list shows, so that a full list fits in a tool's result.
const listedTask = 250

var followUpTools = []core.Tool{
	{Kind: core.KindFollowUp, ToolSpec: core.ToolSpec{
		Name: scheduleFollowUp,
		Description: "Does a task later instead of now: on a day, or after a delay. You then run again in this conversation, with the same tools. " +
			"Put all that is to be done later in the task, and call no other tool for it now.",
		// The wording was chosen on a small model. If the first argument is called "when" or "time", such a model copies the current
		// time into it. With limits on the strings' lengths, llama.cpp has it send no arguments at all.
		Parameters: core.Object(`{"type":"object","properties":{
			"delay_or_weekday":{"type":"string","description":"A delay such as 30 seconds, 2 hours or 3 days, or a day such as Tuesday, tomorrow or March 5."},
			"hour":{"type":"string","description":"Only if the user named a time of day, such as 15:30 or 9am."},
			"task":{"type":"string","description":"Everything that is to be done then, with its ids and conditions."}},
			"required":["delay_or_weekday","task"],"additionalProperties":false}`),
	}},
	{Kind: core.KindFollowUp, Repeatable: true, ToolSpec: core.ToolSpec{
		Name: listFollowUps, Description: "Lists the follow-ups that you have scheduled and that have not run yet, with their ids.",
	}},
	{Kind: core.KindFollowUp, ToolSpec: core.ToolSpec{
		Name: cancelFollowUp, Description: "Cancels a follow-up that you have scheduled. To move one, cancel it and schedule another.",
		Parameters: core.Object(`{"type":"object","properties":{"follow_up_id":{"type":"string","description":"From schedule_follow_up or list_follow_ups."}},
			"required":["follow_up_id"],"additionalProperties":false}`),
	}},
}

// mentions reports whether a plan asks for a follow-up tool in any way. Other jobs do not list it as unavailable.
func mentions(plan core.Plan, t core.Tool) bool {
	return plan.Grant.Can(core.CanFollowUps) || slices.Contains(plan.RequiredTools, t.Name) ||
		slices.Contains(plan.Agent.Tools, t.Name) || slices.Contains(plan.Grant.AllowedTools, t.Name)
}

// followUp runs one of followUpTools. Each can be run again after a crash without taking effect twice.
func (i Invoker) followUp(ctx context.Context, by Caller, call core.Call) (string, error) {
	var arguments struct {
		When string `json:"delay_or_weekday"`
		Hour string `json:"hour"`
		Task string `json:"task"`
		ID   string `json:"follow_up_id"`
	}
	_ = json.Unmarshal([]byte(call.Arguments), &arguments) // they match the tool's schema
	switch call.Name {
	case scheduleFollowUp:
		return i.schedule(ctx, by, call.ID, arguments.When+" "+arguments.Hour, arguments.Task)
	case cancelFollowUp:
		id, _ := uuid.Parse(arguments.ID) // anything else names no follow-up
		return "The follow-up is cancelled, and will not run.", i.FollowUps.CancelFollowUp(ctx, by.Job, id)
	}
	return i.list(ctx, by)
}

func (i Invoker) schedule(ctx context.Context, by Caller, callID, words, task string) (string, error) {
	if strings.TrimSpace(task) == "" || utf8.RuneCountInString(task) > maxTask {
		return "", core.Errorf(core.Invalid, "Nothing was scheduled: the task must say what to do, in at most %d characters", maxTask)
	}
	zone := by.Request.Timezone
	request := core.Request{Query: task, Inputs: by.Request.Inputs, Timezone: zone, FollowUp: true}
	job, err := i.FollowUps.ScheduleFollowUp(ctx, by.Job.ID, callID, request, func() (time.Time, error) { return followUpTime(words, core.InZone(core.Now(), zone)) })
	if core.KindOf(err) != "" {
		return "", core.Errorf(core.KindOf(err), "Nothing was scheduled: %v", err)
	} else if err != nil {
		return "", err
	}
	return fmt.Sprintf("Scheduled for %s, with follow_up_id %s. Do not do the task now. Tell the user when you will do it.",
		core.SpellTime(core.InZone(*job.RunAt, zone)), job.ID), nil
}

func followUpTime(words string, now time.Time) (time.Time, error) {
	at, err := when.Parse(words, now)
	switch {
	case err != nil:
		return at, core.Invalidf("delay_or_weekday", "%v", err)
	case !at.After(now):
		return at, core.Invalidf("delay_or_weekday", "is not in the future, since it is now %s: call again with only the weekday or the delay that the user named", core.SpellTime(now))
	case at.After(core.LatestRunAt(now)):
		return at, core.Invalidf("delay_or_weekday", "is more than a year from now, which is %s: give an earlier time", core.SpellTime(now))
	}
	return at, nil
}

func (i Invoker) list(ctx context.Context, by Caller) (string, error) {
	pending, err := i.FollowUps.PendingFollowUps(ctx, by.Job)
	if len(pending.Data) == 0 {
		return "No follow-up is scheduled.", err
	}
	var text strings.Builder
	for _, f := range pending.Data {
		fmt.Fprintf(&text, "follow_up_id %s, on %s: %q\n", f.ID, core.SpellTime(core.InZone(f.RunAt, by.Request.Timezone)), core.Cut(f.Task, listedTask))
	}
	if pending.NextCursor != nil {
		text.WriteString("These are only the soonest ones.")
	}
	return text.String(), err
}
