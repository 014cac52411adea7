package e2e

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

func inDays(n int) time.Time { return time.Now().UTC().AddDate(0, 0, n).Truncate(time.Second) }

// makeDue moves a scheduled job's time to now, as if it had been accepted a month ago.
func makeDue(t *testing.T, job string) {
	db, err := pgx.Connect(t.Context(), stack.Env["DATABASE_URL"])
	require.NoError(t, err)
	defer db.Close(t.Context())
	tag, err := db.Exec(t.Context(), `WITH request AS (UPDATE steps SET created_at = now() - interval '30 days' WHERE job_id = $1)
		UPDATE jobs SET run_at = now(), created_at = now() - interval '30 days' WHERE id = $1 AND status = 'scheduled'`, job)
	require.NoError(t, err)
	require.EqualValues(t, 1, tag.RowsAffected())
}

// recite is a model that answers with its instructions, every user message, and the time that it was last told.
func recite(_ context.Context, req scripted.Request) scripted.Turn {
	text := req.System
	for _, message := range req.Messages {
		if message.Role == "user" {
			text += "|" + message.Text
		}
	}
	told, _, _ := strings.Cut(req.Body[strings.LastIndex(req.Body, "[Time: "):], "]")
	return scripted.Say(text + told + "]")
}

func TestAJobRunsAtItsTimeAndNotBefore(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	p.Agent("desk", nil, recite)
	at := time.Now().Add(2 * time.Second)
	job := p.Run("desk", M{"query": "soon", "run_at": at})
	assert.Equal(t, "completed", job.Text("status"))
	assert.False(t, job.Get("finished_at").Time().Before(at))
	assert.Equal(t, "completed", p.Run("desk", M{"query": "late", "run_at": inDays(-1)}).Text("status"))
}

func TestAScheduledJobSeesTheConversationTheAgentAndTheTimeOfItsOwnDay(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	p.Agent("desk", M{"instructions": "Old prompt."}, recite)
	user := p.As(M{"subject": "u1", "timezone": "Asia/Tokyo"})
	later := user.Post("/v1/agents/desk", M{"query": "for later", "run_at": inDays(30)}).Want(202)
	id, session := later.Text("job_id"), later.Text("session_id")
	assert.Equal(t, "scheduled", later.Text("status"))
	assert.Equal(t, "absent", p.Get(jobsRoute+id+"/workflow").Text("phase"))
	assert.Equal(t, []string{id}, listedField(user, "/v1/agents/jobs?status=scheduled", "job_id"))

	meanwhile := user.Run("desk", M{"query": "meanwhile", "session_id": session, "on_busy": "reject"})
	assert.NotContains(t, meanwhile.Text("result.text"), "for later")
	p.Agent("desk", M{"instructions": "New prompt."}, recite)
	makeDue(t, id)

	job := user.Await(id)
	assert.Regexp(t, `(?s)^New prompt.*\|meanwhile.*\|for later\[Time: .*Asia/Tokyo\]$`, job.Text("result.text"))
	told := job.Text("result.text")
	at, err := time.Parse("Monday, 2006-01-02 15:04 -07:00, Asia/Tokyo]", told[strings.LastIndex(told, "[Time: ")+len("[Time: "):])
	require.NoError(t, err)
	assert.WithinDuration(t, time.Now(), at, time.Hour)
	assert.Less(t, job.Get("latency_ms").Float(), float64(time.Hour.Milliseconds()))
}

func TestAScheduledJobThatCannotRunEndsAndSaysWhy(t *testing.T) {
	t.Parallel()
	for code, meanwhile := range map[string]func(p harness.Project, user harness.Client, job string){
		"cancelled": func(_ harness.Project, user harness.Client, job string) {
			user.Post(jobsRoute+job+"/cancel", nil).Want(200)
		},
		"subject_disabled": func(p harness.Project, _ harness.Client, _ string) {
			p.Post(p.Base+"/subjects/u1/disable", nil).Want(200)
		},
		"agent_unavailable": func(p harness.Project, _ harness.Client, job string) {
			p.Do("DELETE", p.Base+"/agents/desk", nil).Want(204)
			makeDue(t, job)
		},
		"limit_reached": func(p harness.Project, user harness.Client, job string) {
			harness.AvoidMidnight()
			user.Run("desk", hello)
			p.Do("PATCH", p.Base, M{"subject_limits": M{"tokens_per_day": 1}}).Want(200)
			makeDue(t, job)
		},
	} {
		t.Run(code, func(t *testing.T) {
			t.Parallel()
			p, callbacks := stack.Project(t), harness.Listen(t, nil)
			p.Agent("desk", nil, recite)
			user, today := p.As(grantWith()), time.Now().UTC().Day()
			job := user.Submit("desk", M{"query": "later", "run_at": inDays(1), "callback_url": callbacks.URL})
			meanwhile(p, user, job)
			ended := p.Await(job)
			if time.Now().UTC().Day() != today {
				t.Skip("the day's tokens were reset at midnight")
			}
			assert.Equal(t, code, ended.Text("error_code"))
			assert.Equal(t, job, callbacks.Await(1)[0].Get("job_id").Str)
		})
	}
}

func TestScheduledJobsHaveALimitOfTheirOwn(t *testing.T) {
	t.Parallel()
	p := projectWithLimits(t, M{"subject_limits": M{"open_jobs": 1, "scheduled_jobs": 2}, "tenant_limits": M{"scheduled_jobs": 3}})
	user, colleague, later := p.As(M{"subject": "u1", "tenant_id": "t"}), p.As(M{"subject": "u2", "tenant_id": "t"}), M{"query": "later", "run_at": inDays(1)}
	first := user.Submit("slow", later)
	live := user.Submit("slow", hello)
	assertProblemSays(t, user.Post("/v1/agents/slow", hello), 429, "limit of 1 job open")
	user.Submit("slow", later)
	assertProblemSays(t, user.Post("/v1/agents/slow", later), 429, "subject_limits.scheduled_jobs$")
	colleague.Submit("slow", later)
	assertProblemSays(t, colleague.Post("/v1/agents/slow", later), 429, "tenant_limits.scheduled_jobs$")

	makeDue(t, first)
	user.Post(jobsRoute+live+"/cancel", nil).Want(200)
	user.Await(first, "running")
}

func TestTheProjectKeyRunsAJobAsAnEndUser(t *testing.T) {
	t.Parallel()
	p, handler := stack.Project(t), harness.Listen(t, harness.Reply(200, "cancelled"))
	p.Tool("cancel_order", handler.URL, nil)
	p.Agent("desk", nil, harness.CallThenRelay("cancel_order", `{}`))
	grant := M{"subject": "u1", "tenant_id": "t", "capabilities": []string{"webhook_tools"}}
	user := p.As(grant)

	hidden := p.Run("desk", M{"query": "cancel", "run_as": grant, "required_tools": []string{"cancel_order"}})
	assert.Equal(t, "cancelled", hidden.Text("result.text"))
	assert.Equal(t, `["u1","t"]`, handler.All()[0].Get("[subject,tenant_id]").Raw)
	user.Get(jobsRoute + hidden.Text("job_id")).Want(404)
	user.Get(jobsRoute + p.Submit("desk", M{"query": "cancel", "run_as": grant, "visible_to_subject": true})).Want(200)

	later := p.Submit("desk", M{"query": "cancel", "run_as": grant, "required_tools": []string{"cancel_order"}, "run_at": inDays(1)})
	p.Do("DELETE", p.Base+"/webhook-tools/cancel_order", nil).Want(204)
	makeDue(t, later)
	assert.Equal(t, "required_tool_unavailable", p.Await(later).Text("error_code"))

	p.Post(p.Base+"/subjects/gone/disable", nil).Want(200)
	for i, c := range []struct {
		by     harness.Client
		body   M
		status int
		detail string
	}{
		{user, M{"run_as": M{"subject": "u2"}}, 403, "^run_as"},
		{user, M{"required_tools": []string{"cancel_order"}}, 403, "^required_tools"},
		{p.Client, M{"run_as": M{}}, 422, "^run_as.subject"},
		{p.Client, M{"run_as": M{"subject": "u1", "timezone": "PST"}}, 422, "^run_as.timezone"},
		{p.Client, M{"run_as": M{"subject": "gone"}}, 403, "disabled"},
		{p.Client, M{"run_as": M{"subject": "u1"}, "session_id": hidden.Text("session_id")}, 422, "^session_id"},
		{p.Client, M{"run_as": grant, "required_tools": []string{"schedule_follow_up"}}, 422, "lacks the follow_ups capability"},
		{p.Client, M{"run_at": inDays(400)}, 422, "^run_at"},
		{p.Client, M{"run_at": "Friday"}, 422, "^run_at"},
		{p.Client, M{"run_at": inDays(1), "on_busy": "interrupt"}, 422, "^on_busy"},
	} {
		c.body["query"] = fmt.Sprint("case ", i)
		assertProblemSays(t, c.by.Post("/v1/agents/desk", c.body), c.status, c.detail)
	}
}

func TestCLISchedulesAJobAndListsIt(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	p.Agent("desk", nil, recite)
	user := cliOf(t, p)
	ran := user.exits(0, "run", "desk", "report", "--at", "next Friday 15:00", "--subject", "u1", "--timezone", "Asia/Tokyo")
	id := strings.TrimSpace(ran.out)
	assert.Equal(t, "Friday 06:00", p.Get(jobsRoute+id).Get("run_at").Time().UTC().Format("Monday 15:04"))
	assert.Regexp(t, `^JOB +DUE .*\n`+id, user.exits(0, "jobs", "list", "--status", "scheduled", "--due-before", "240h").out)
	assert.Contains(t, user.exits(2, "run", "desk", "report", "--at", "2020-01-01").err, "has passed")
	assert.Contains(t, user.exits(1, "run", "desk", "report", "--subject", "u1", "--require-tool", "refund").err, "no such tool")
}
