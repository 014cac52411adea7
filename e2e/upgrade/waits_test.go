package upgrade

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/e2e/harness"
)

// This file has the waits that release 0.1.0 lacked, or that its fixture does.

// answersAfterWaits is answers for those jobs.
var answersAfterWaits = map[string]string{
	"client":    `^turn 1; confirmed$`,
	"async":     `^turn 1; reported$`,
	"retry":     `^turn 1; done$`,
	"holder":    `^turn 1; .*outcome unknown`,
	"permit":    `^turn 1; done$`,
	"later":     `^turn 1; done$`,
	"origin":    `^turn 1; Scheduled for`,
	"follow-up": `^turn 2; done$`,
	"held":      `^turn 1$`,
	"backlog":   `^turn 1; done$`,
}

// definitionsForWaits counts the tools, the trigger and the schedule that only these jobs use.
const definitionsForWaits = 5

func (f fixture) hasEveryWait() bool { return f.MinutelyID != "" }

// startWaits leaves jobs in the waits that need a worker to begin.
func (r *recorder) startWaits() {
	r.Do(http.MethodPatch, r.Base, M{"callback_retries": "extended"}).Want(200)
	r.submit("backlog charge", nil)

	origin := r.Await(r.submit("origin schedule_follow_up", nil), "completed")
	awaitCallback(r.Client, r.Jobs["origin"], "delivered")
	r.Jobs["follow-up"] = r.Get("/v1/agents/jobs?status=scheduled&session_id=" + origin.Text("session_id")).Want(200).Text("data.0.job_id")
	r.submit("later charge", M{"run_at": time.Now().AddDate(0, 0, 30).UTC()})

	confirm := M{"name": "confirm", "description": "Asks the user.", "parameters": M{"type": "object"}}
	events := r.user.Stream(http.MethodPost, "/v1/agents/desk", jobBody("client confirm", M{"client_tools": []M{confirm}}))
	r.Jobs["client"] = events.Until("client_tool.requested")[0].Get("job_id").Str
	r.submit("async report", nil)
	r.submit("retry busy", nil)
	r.submit("holder slow_single", nil)
	r.awaitRequests("/tools/slow_single", 1)
	r.submit("permit slow_single", nil)
	for job, reason := range map[string]string{"client": "client_tool", "async": "tool_result", "retry": "tool_retry", "permit": "tool_concurrency"} {
		require.Equal(r.T, reason, r.Await(r.Jobs[job], "waiting").Text("waiting.reason"))
	}
	r.awaitRequests("/callback backlog", 3)
}

// startWaitsWithoutWorker adds the waits that a worker would soon end: a trigger's event past its rate, and a schedule that is due.
func (r *recorder) startWaitsWithoutWorker() {
	r.MinutelyID = r.Post(r.Base+"/schedules", jobBody("minutely", M{"agent": "desk", "run_as": grant, "cron": "* * * * *", "timezone": "UTC"})).Want(201).Text("id")
	path := r.addTrigger("held", M{"rate_limit_per_minute": 1})
	postEvent(r.Client, path, `{"event":1}`)
	held := postEvent(r.Client, path, `{"event":2}`)
	require.True(r.T, held.Get("run_at").Exists())
	r.Jobs["held"] = held.Text("job_id")
}

// endWaits gives each job what it waits for.
func endWaits(t *testing.T, f fixture, p harness.Project, peers *peers) {
	asked := p.Get(jobRoute(f.Jobs["client"]) + "/steps").Text(`data.#(type=="client_tool.requested").call_id`)
	p.As(grant).Post(jobRoute(f.Jobs["client"])+"/tool-results/"+asked, M{"result": "confirmed"}).Want(200)

	resultURL, err := url.Parse(gjson.Get(peers.sent("/tools/report")[0].Body, "result_url").Str)
	require.NoError(t, err)
	harness.Client{T: t, URL: p.URL}.Post(resultURL.RequestURI(), M{"result": "reported"}).Want(200)

	for _, name := range []string{"later", "follow-up", "held"} {
		assert.Equal(t, "scheduled", p.Get(jobRoute(f.Jobs[name])).Text("status"), name)
	}
	execute(t, connect(t, p.Stack.Env["DATABASE_URL"]), "UPDATE jobs SET run_at = now() WHERE status = 'scheduled'")

	harness.Until(t, func() bool { return len(peers.sent("/callback minutely")) > 0 })
	p.Post(p.Base+"/schedules/"+f.MinutelyID+"/pause", nil).Want(200)
}
