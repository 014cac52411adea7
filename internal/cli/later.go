package cli

import (
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/tool/when"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

// ParseFuture reads a flag's time: how long from now, such as 90m, or words such as Friday 15:00. The words are in the
// named time zone, or else in this machine's. Empty text is the zero time.
func ParseFuture(flag, text, timezone string) (time.Time, error) {
	now := time.Now()
	if timezone != "" {
		now = core.InZone(now, timezone) // the server refuses a name that is not known
	}
	at, err := when.Parse(text, now)
	if ahead, notDuration := time.ParseDuration(text); notDuration == nil {
		at, err = now.Add(ahead), nil
	}
	switch {
	case text == "":
		return time.Time{}, nil
	case err != nil:
		return at, Usagef("--%s: %v", flag, err)
	case at.Before(now):
		return at, Usagef("--%s: %s has passed: give a later time", flag, clock(at))
	}
	return at, nil
}

var upcomingListing = listing[nightshift.Job]{
	heading: "JOB DUE SOURCE AGENT SUBJECT SESSION", empty: "No job is scheduled.",
	row: func(j nightshift.Job) []string {
		return []string{j.JobID, clock(core.OrZero(j.RunAt)), j.Source, j.Agent, core.OrZero(j.Subject), j.SessionID}
	},
}
