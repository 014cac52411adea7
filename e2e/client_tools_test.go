package e2e

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

var withClientTool = M{"query": "go", "client_tools": []M{{"name": "confirm", "description": "Asks the user.", "parameters": M{"type": "object"}}}}

// clientCall is a job that waits for its client. Its model answers with the result, and with the tools that it is then offered.
type clientCall struct {
	harness.Project
	user        harness.Client
	stream      *harness.Events
	asked       harness.Event
	job, answer string
}

func startClientCall(t *testing.T) clientCall {
	c := clientCall{Project: stack.Project(t)}
	c.Agent("desk", nil, func(ctx context.Context, req scripted.Request) scripted.Turn {
		if results := req.Results(); len(results) > 0 {
			return scripted.Say(results[0].Text + " " + namesItsTools(ctx, req).Text)
		}
		return scripted.CallTool("confirm", `{"order":7}`)
	})
	c.user = c.As(grantWith("client_tools"))
	c.stream = c.user.Stream("POST", "/v1/agents/desk", withClientTool)
	c.asked = c.stream.Until("client_tool.requested")[1]
	c.job = c.asked.Get("job_id").Str
	c.answer = routeOfJob(c.job) + "/tool-results/" + c.asked.Get("call_id").Str
	return c
}

func TestAClientAnswersItsTool(t *testing.T) {
	t.Parallel()
	c := startClientCall(t)
	assert.JSONEq(t, `["confirm",{"order":7}]`, c.asked.Get("[tool,arguments]").Raw)
	c.As(grantWith()).Post(c.answer, M{"result": "yes"}).Want(403)
	c.user.Post(c.answer, `{"result":{"n":9007199254740993}}`).Want(200)
	c.user.Post(c.answer, `{"result":{"n":9007199254740993}}`).Want(200)
	c.user.Post(c.answer, M{"result": "no"}).Want(409)
	events := c.stream.Until("job.finished")
	assert.Equal(t, "tool.returned", events[0].Name)
	assert.Equal(t, `{"n":9007199254740993} tools: confirm`, events[len(events)-1].Get("result.text").Str)

	c.user.Post("/v1/agents/desk", withClientTool).Want(422)
	events = c.As(grantWith()).Stream("POST", "/v1/agents/desk", withClientTool).Until("job.finished")
	assert.Regexp(t, `no such tool.* tools:$`, events[len(events)-1].Get("result.text").Str)
}

func TestAJobGoesOnWhenItsClientLeavesMidCall(t *testing.T) {
	t.Parallel()
	c := startClientCall(t)
	// Neither of these could be the client.
	c.Stream("GET", routeOfJob(c.job)+"/events", nil)
	c.As(grantWith()).Stream("GET", routeOfJob(c.job)+"/events", nil)
	c.stream.Close()

	job := c.Await(c.job, "completed")
	assert.Regexp(t, `outcome unknown.*the client disconnected.* tools:$`, job.Text("result.text"))
	assert.Equal(t, "no client is connected", job.Text("unavailable_tools.0.reason"))
	c.user.Post(c.answer, M{"result": "late"}).Want(409)
}

func TestAClientThatReconnectsKeepsItsCall(t *testing.T) {
	t.Parallel()
	c := startClientCall(t)
	c.stream.Close()
	again := c.user.With("Last-Event-ID", c.asked.ID).Stream("GET", routeOfJob(c.job)+"/events", nil)
	time.Sleep(core.ClientLease + core.ClientGrace + time.Second)

	c.user.Post(c.answer, M{"result": "yes"}).Want(200)
	events := again.Until("job.finished")
	assert.Equal(t, "yes tools: confirm", events[len(events)-1].Get("result.text").Str)
}
