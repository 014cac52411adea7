package view

import (
	"cmp"
	"fmt"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// JobTemplate is the job that a schedule or a trigger starts, without its callback secret.
type JobTemplate struct {
	Name             string      `json:"name,omitempty" maxLength:"200"`
	Agent            string      `json:"agent" minLength:"1" maxLength:"64"`
	Query            string      `json:"query" minLength:"1"`
	Inputs           core.Object `json:"inputs,omitempty" doc:"The agent's own inputs."`
	RunAs            core.Grant  `json:"run_as"`
	RequiredTools    []string    `json:"required_tools,omitempty" maxItems:"512" doc:"A run that cannot reach one of these fails at once."`
	CallbackURL      string      `json:"callback_url,omitempty" minLength:"1" maxLength:"2048"`
	Metadata         core.Object `json:"metadata,omitempty"`
	VisibleToSubject bool        `json:"visible_to_subject" doc:"Whether the tokens of run_as's subject can read the runs."`
}

// RunProblem says why a schedule or a trigger cannot run now.
type RunProblem struct {
	Code    string `json:"code" enum:"subject_disabled,agent_unavailable,required_tool_unavailable,last_run_open,backlog_full" doc:"What stands in the way."`
	Message string `json:"message" doc:"The same in words, with the fix."`
}

func ofJobTemplate(t core.JobTemplate) JobTemplate {
	return JobTemplate{
		Name: t.Name, Agent: t.Agent, Query: t.Query, Inputs: t.Inputs, RunAs: t.RunAs,
		RequiredTools: t.RequiredTools, CallbackURL: t.CallbackURL, Metadata: t.Metadata, VisibleToSubject: t.VisibleToSubject,
	}
}

// Schedule starts a job at set times.
type Schedule struct {
	ID uuid.UUID `json:"id" format:"uuid"`
	JobTemplate
	Paused    bool      `json:"paused"`
	CreatedAt time.Time `json:"created_at"`
	ArmedAt   time.Time `json:"armed_at" doc:"When its times were last set or it was resumed."`
	Cron      string    `json:"cron" maxLength:"1000" doc:"Five fields, as in Unix cron."`
	Timezone  string    `json:"timezone" maxLength:"100" doc:"An IANA name, such as Europe/Berlin."`

	Session     core.ScheduleSession `json:"session" enum:"new,same" doc:"Whether each run starts a session, or continues the last run's."`
	Problem     *RunProblem          `json:"problem" doc:"Why it could not run now, or null if it could."`
	LastSkipped *core.SkippedRun     `json:"last_skipped" doc:"The latest time at which it started no job, or null if there has been none."`
}

// OfSchedule returns what is shown of a schedule.
func OfSchedule(s core.Schedule) Schedule {
	return Schedule{
		ID: s.ID, JobTemplate: ofJobTemplate(s.JobTemplate), Paused: s.Paused,
		CreatedAt: s.CreatedAt, ArmedAt: s.ArmedAt, Cron: s.Cron, Timezone: s.Timezone, Session: cmp.Or(s.Session, core.NewSession),
	}
}

// Trigger starts a job when its URL is posted to. It has no field for the sender's secret.
type Trigger struct {
	ID uuid.UUID `json:"id" format:"uuid"`
	JobTemplate
	core.EventRules
	RatePerMinute int         `json:"rate_limit_per_minute,omitempty" minimum:"1" maximum:"100000" doc:"How many jobs start in a minute. A signed event past it is held, and starts in its turn. Default 300."`
	Signature     string      `json:"signature" enum:"hmac,standard,github,stripe,slack,shopify,none"`
	URL           string      `json:"url" doc:"Empty for an operator key, because posting to it can start a run."`
	CreatedAt     time.Time   `json:"created_at"`
	Problem       *RunProblem `json:"problem" doc:"Why the trigger cannot run now, or null if it can."`
}

// OfTrigger returns what the caller may see of a trigger on the server at publicURL.
func OfTrigger(caller core.Caller, publicURL string, t core.Trigger) Trigger {
	trigger := Trigger{
		ID: t.ID, JobTemplate: ofJobTemplate(t.JobTemplate), EventRules: t.EventRules,
		RatePerMinute: t.RatePerMinute, Signature: t.Signature, CreatedAt: t.CreatedAt,
	}
	if caller.May(core.ActAsUsers) {
		trigger.URL = fmt.Sprintf("%s/hooks/%s/%s", publicURL, t.ID, t.Keys.Path)
	}
	return trigger
}
