package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

// assertWithdrawn checks, without waiting, that jobs have ended for the loss of their grant.
func assertWithdrawn(p harness.Project, reason string, jobs ...string) {
	p.T.Helper()
	for _, id := range jobs {
		job := p.Get(jobsRoute + id).Want(200)
		assert.Equal(p.T, `["cancelled","grant_withdrawn"]`, job.Get("[status,error_code]").Raw)
		assert.Contains(p.T, job.Text("error"), reason)
	}
}

func runSchedule(p harness.Project, route string) string {
	return p.Post(route+"/run", nil).Want(202).Text("job_id")
}

func scheduleRoute(p harness.Project, spec M) string {
	return p.Base + "/schedules/" + postSchedule(p, spec).Want(201).Text("id")
}

func TestDeletingATriggerEndsItsHeldEventsAndItsWaitingRuns(t *testing.T) {
	t.Parallel()
	p, handler, callbacks, events := stack.Project(t), harness.Listen(t, nil), harness.Listen(t, nil), harness.Listen(t, nil)
	p.Do("PUT", p.Base+"/webhook", M{"url": events.URL}).Want(200)
	p.Tool("refund", handler.URL, M{"requires_approval": true})
	p.Agent("refunds", nil, harness.CallThenRelay("refund", `{}`))
	p.Agent("desk", M{"subagents": []string{"refunds"}}, harness.CallThenRelay("refunds", `{"query":"go"}`))
	spec := func() M {
		return M{"agent": "desk", "run_as": grantWith("webhook_tools", "subagents"), "rate_limit_per_minute": 1, "callback_url": callbacks.URL}
	}
	trigger, other := newSignedTrigger(p, "github", spec()), newSignedTrigger(p, "github", spec())
	var jobs []string
	for i := range 6 {
		jobs = append(jobs, trigger.send(fmt.Sprint("d", i), fmt.Sprint(i)).Want(202).Text("job_id"))
	}
	decide := heldCalls(p.Client, 1)["refund"]
	spared := other.send("d0", "0").Want(202).Text("job_id")

	p.Do("DELETE", trigger.route, nil).Want(204)
	assertWithdrawn(p, "has been deleted", jobs...)
	assert.Equal(t, []string{"cancelled"}, listedField(p.Client, "/v1/agents/jobs?parent_job_id="+jobs[0], "status"))
	p.Post(decide, M{"approved": true}).Want(409)
	for _, callback := range callbacks.Await(len(jobs)) {
		assert.Contains(t, jobs, callback.Get("job_id").Str)
	}
	events.Await(len(jobs))
	assert.Empty(t, handler.All())

	p.Post(heldCalls(p.Client, 1)["refund"], M{"approved": true}).Want(200)
	p.Await(spared, "completed")
	assert.Len(t, handler.All(), 1)
}

func TestPruningAScheduleEndsAChainOfFollowUpsWhoseFirstJobIsGone(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	p.Agent("desk", nil, obey)
	chain := doLater("in 3 days", doLater("in 3 days", "do nothing"))
	route := scheduleRoute(p, M{"agent": "desk", "query": chain, "run_as": grantWith("follow_ups")})
	first := p.Await(runSchedule(p, route), "completed")
	second := followUpOf(p.Client, first).Text("job_id")
	p.Do("DELETE", jobsRoute+first.Text("job_id"), nil).Want(204)
	makeDue(t, second)
	third := followUpOf(p.Client, p.Await(second, "completed")).Text("job_id")
	unrelated := followUpOf(p.Client, p.Run("desk", M{"query": chain, "run_as": grantWith("follow_ups")})).Text("job_id")

	p.Post(route+"/pause", nil).Want(200)
	p.Do("PATCH", route, M{"cron": "0 4 29 2 *", "query": "report"}).Want(200)
	assert.Equal(t, "scheduled", p.Get(jobsRoute+third).Text("status"))

	p.Post(p.Base+"/apply", M{"definitions": M{"schedules": M{}}, "prune": true}).Want(200)
	assertWithdrawn(p, "has been deleted", third)
	assert.Equal(t, "scheduled", p.Get(jobsRoute+unrelated).Text("status"))
}

func TestARunningJobSendsNothingThatItsScheduleHasStoppedAllowing(t *testing.T) {
	t.Parallel()
	p, handler := stack.Project(t), harness.Listen(t, harness.Reply(200, "done"))
	for _, name := range []string{"refund", "read", "close"} {
		p.Tool(name, handler.URL, nil)
	}
	model, thinking, release := modelHeld(callsThenRelay(scripted.Call{Name: "refund"}, scripted.Call{Name: "read"}, scripted.Call{Name: "close"}))
	p.Agent("desk", nil, model)
	spec := func(tools, roles []string) M {
		return M{"agent": "desk", "query": "go", "cron": "0 3 29 2 *", "timezone": "UTC",
			"run_as": M{"subject": "u1", "capabilities": []string{"webhook_tools"}, "allowed_tools": tools, "roles": roles}}
	}
	route := scheduleRoute(p, spec([]string{"refund", "read"}, []string{"clerk", "manager"}))
	job := runSchedule(p, route)
	<-thinking
	p.Do("PUT", route, spec([]string{"read", "close"}, []string{"clerk", "owner"})).Want(200)
	close(release)

	assert.Equal(t, "'refund' was not called: no such tool is available.\ndone\n'close' was not called: no such tool is available.", p.Await(job, "completed").Text("result.text"))
	require.Len(t, handler.All(), 1)
	assert.Equal(t, `["read",["clerk"]]`, handler.All()[0].Get("[tool,roles]").Raw)
}

func TestNarrowingATriggerDropsASubagentsHeldCallAndBindsHeldEvents(t *testing.T) {
	t.Parallel()
	p, handler := stack.Project(t), harness.Listen(t, nil)
	p.Tool("refund", handler.URL, M{"requires_approval": true})
	p.Agent("refunds", nil, harness.CallThenRelay("refund", `{}`))
	p.Agent("desk", M{"subagents": []string{"refunds"}}, harness.CallThenRelay("refunds", `{"query":"go"}`))
	trigger := newSignedTrigger(p, "github", M{
		"agent": "desk", "run_as": M{"capabilities": []string{"webhook_tools", "subagents"}}, "subject_from": "/user", "tenant_from": "/shop", "rate_limit_per_minute": 1,
	})
	waiting := trigger.send("d0", `{"user":"ann","shop":"eu"}`).Want(202).Text("job_id")
	held := trigger.send("d1", `{"user":"bob","shop":"us"}`).Want(202).Text("job_id")
	heldCalls(p.Client, 1)

	p.Do("PATCH", trigger.route, M{"run_as": M{"capabilities": []string{"subagents"}}}).Want(200)
	assert.Contains(t, p.Await(waiting).Text("result.text"), "no such tool is available")
	makeDue(t, held)
	assert.Contains(t, p.Await(held).Text("result.text"), "no such tool is available")
	assert.Empty(t, handler.All())
}

func TestAnotherIdentityWithdrawsTheGrant(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	p.Agent("broken", nil, modelAlways(scripted.Turn{Status: 400, Error: "no"}))
	for field, patch := range map[string]M{
		"subject_from": {"subject_prefix": "shop-"},
		"tenant_from":  {"tenant_from": "/user"},
		"tenant_id":    {"run_as": M{"tenant_id": "eu"}},
		"scope":        {"run_as": M{"scope": "read"}},
		"context":      {"run_as": M{"context": M{"plan": "free"}}},
	} {
		trigger := newSignedTrigger(p, "github", M{"agent": "broken", "run_as": M{}, "subject_from": "/user", "rate_limit_per_minute": 1})
		failed := p.Await(trigger.send("d0", `{"user":"ann"}`).Want(202).Text("job_id"), "failed").Text("job_id")
		held := trigger.send("d1", `{"user":"bob"}`).Want(202).Text("job_id")
		p.Do("PATCH", trigger.route, patch).Want(200)
		assertWithdrawn(p, field, held)
		assertProblemSays(t, p.Post(jobsRoute+failed+"/retry", nil), 409, field+".*withdrawn")
	}
}

func TestARetryRunsUnderWhatItsScheduleStillAllows(t *testing.T) {
	t.Parallel()
	p, handler := stack.Project(t), harness.Listen(t, nil)
	p.Tool("refund", handler.URL, nil)
	p.Agent("desk", nil, modelAlways(scripted.Turn{Status: 400, Error: "no"}))
	route := scheduleRoute(p, M{"agent": "desk"})
	var failed [2]string
	for i := range failed {
		failed[i] = p.Await(runSchedule(p, route), "failed").Text("job_id")
	}
	p.Agent("desk", nil, harness.CallThenRelay("refund", `{}`))

	p.Do("PATCH", route, M{"run_as": grantWith()}).Want(200)
	retry := p.Post(jobsRoute+failed[0]+"/retry", nil).Want(202).Text("job_id")
	assert.Contains(t, p.Await(retry, "completed").Text("result.text"), "no such tool is available")

	p.Do("PATCH", route, M{"run_as": M{"subject": "u2"}}).Want(200)
	assertProblemSays(t, p.Post(jobsRoute+failed[1]+"/retry", nil), 409, "another subject")
	p.Do("DELETE", route, nil).Want(204)
	assert.Contains(t, p.Post("/v1/agents/jobs/retry", M{"job_ids": failed[1:]}).Want(202).Text("skipped.0.reason"), "has been deleted")
	assert.Empty(t, handler.All())
}

func TestAHeldCallDiesWithItsTool(t *testing.T) {
	t.Parallel()
	p, handler := stack.Project(t), harness.Listen(t, nil)
	addMCPServer(p, "crm", "merge")
	addMCPServer(p, "erp", "post")
	for _, server := range []string{"crm", "erp"} {
		p.Do("PATCH", p.Base+"/mcp-servers/"+server, M{"requires_approval": true}).Want(200)
	}
	for _, name := range []string{"refund", "close", "keep"} {
		p.Tool(name, handler.URL, M{"requires_approval": true})
	}
	p.Agent("desk", nil, obey)
	user, jobs := p.As(grantWith("webhook_tools", "mcp_tools")), map[string]string{}
	for _, name := range []string{"refund", "close", "keep", "crm__merge", "erp__post"} {
		jobs[name] = user.Await(user.Submit("desk", M{"query": "do " + name + " {}"}), "waiting").Text("job_id")
	}

	for name, change := range map[string]func(){
		"refund": func() {
			p.Do("DELETE", p.Base+"/webhook-tools/refund", nil).Want(204)
			p.Tool("refund", handler.URL, nil)
		},
		"close":      func() { p.Do("PATCH", p.Base+"/webhook-tools/close", M{"name": "shut"}).Want(200) },
		"crm__merge": func() { p.Do("DELETE", p.Base+"/mcp-servers/crm", nil).Want(204) },
		"erp__post":  func() { p.Do("PATCH", p.Base+"/mcp-servers/erp", M{"name": "books"}).Want(200) },
	} {
		change()
		assert.Equal(t, "'"+name+"' was not called: no such tool is available.", user.Await(jobs[name]).Text("result.text"))
	}
	assert.Equal(t, []string{"keep"}, listedField(p.Client, "/v1/approvals", "tool"))
	assert.Empty(t, handler.All())
}
