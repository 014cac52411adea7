package e2e

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

func textsSentIn(req scripted.Request) string {
	var texts []string
	for _, m := range req.Messages {
		texts = append(texts, m.Text)
	}
	return strings.Join(texts, "|")
}

func TestTurnsRunOneAtATimeInOrder(t *testing.T) {
	t.Parallel()
	p, gate := stack.Project(t), make(chan struct{})
	p.Agent("counter", nil, func(ctx context.Context, req scripted.Request) scripted.Turn {
		untilOpened(ctx, gate)
		return scripted.Say(fmt.Sprint(len(req.Messages)))
	})
	user := p.As(grantWith())
	session := user.Await(user.Submit("counter", M{"query": "a"}), "running").Text("session_id")
	var turns []string
	for _, query := range []string{"b", "c", "d"} {
		turns = append(turns, user.Submit("counter", M{"query": query, "session_id": session}))
	}
	user.Post("/v1/agents/counter", M{"query": "x", "session_id": session, "on_busy": "reject"}).Want(409)
	user.Post(routeOfJob(turns[1])+"/cancel", nil).Want(200)
	assert.Equal(t, []string{turns[2], turns[0]}, jobsWhere(user, "status=queued"))
	close(gate)
	user.Await(turns[2], "completed")

	route := "/v1/sessions/" + session + "/messages"
	assert.JSONEq(t, `["a","1","b","3","c","d","7"]`, user.Get(route+"?order=asc").Want(200).Get("data.#.text").Raw)
	newest := user.Get(route + "?limit=3")
	assert.JSONEq(t, `["7","d","c"]`, newest.Get("data.#.text").Raw)
	assert.JSONEq(t, `["3","b","1","a"]`, user.Get(route+"?cursor="+newest.Text("next_cursor")).Get("data.#.text").Raw)
	assert.JSONEq(t, `[4]`, user.Get("/v1/sessions").Get("data.#.turns").Raw)

	for _, other := range []M{{"subject": "u2"}, {"subject": "u1", "tenant_id": "t2"}} {
		stranger := p.As(other)
		stranger.Get(route).Want(404)
		stranger.Get(routeOfJob(turns[0]) + "/events").Want(404)
		stranger.Post("/v1/agents/counter", M{"query": "x", "session_id": session, "on_busy": "interrupt"}).Want(404)
		assert.Empty(t, stranger.Get("/v1/sessions").Get("data").Array())
	}
}

func TestAnInterruptAnswersTheCallsThatItCutsOff(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	handler := harness.Listen(t, func(_ int, _ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	p.Tool("pay", handler.URL, M{"timeout_seconds": 600})
	p.Tool("refund", handler.URL, M{"requires_approval": true, "approver": "subject"})
	for i, protocol := range eachProtocol {
		user := p.As(M{"subject": protocol, "capabilities": []string{"webhook_tools", "approvals"}})
		p.Agent("desk", M{"model": protocol}, callsThenRelay(scripted.Call{Name: "pay"}, scripted.Call{Name: "refund"}))
		p.Agent("reader", M{"model": eachProtocol[1-i]}, func(_ context.Context, req scripted.Request) scripted.Turn { return scripted.Say(textsSentIn(req)) })
		first := user.Post("/v1/agents/desk", M{"query": "pay"}).Want(202)
		handler.Await(i + 1)
		decide := heldCalls(user, 1)["refund"]
		queued := user.Submit("desk", M{"query": "queued", "session_id": first.Text("session_id")})

		sent := user.Run("reader", M{"query": "stop", "session_id": first.Text("session_id"), "on_busy": "interrupt"}).Text("result.text")
		assert.Regexp(t, `'pay': outcome unknown.*\|'refund' was not called.*\|queued\|.*\|stop$`, sent)
		for _, job := range []string{first.Text("job_id"), queued} {
			assert.Equal(t, "interrupted", user.Await(job, "cancelled").Text("error_code"))
		}
		user.Post(decide, M{"approved": true}).Want(409)
		assert.Len(t, handler.All(), i+1)
	}
}

func TestEachTurnRunsUnderItsOwnGrant(t *testing.T) {
	t.Parallel()
	p, handler := stack.Project(t), harness.Listen(t, harness.Reply(200, "paid"))
	p.Tool("pay", handler.URL, nil)
	p.Agent("desk", nil, harness.CallThenRelay("pay", `{}`))
	payer := func(role string) harness.Client {
		return p.As(M{"subject": "u1", "roles": []string{role}, "capabilities": []string{"webhook_tools"}})
	}
	turn := M{"query": "pay", "session_id": payer("admin").Run("desk", M{"query": "pay"}).Text("session_id")}
	assert.Contains(t, p.As(grantWith()).Run("desk", turn).Text("result.text"), "no such tool")
	assert.Contains(t, p.Run("desk", turn).Text("result.text"), "no such tool")
	assert.Equal(t, "paid", payer("guest").Run("desk", turn).Text("result.text"))
	if calls := handler.All(); assert.Len(t, calls, 2) {
		assert.Equal(t, `["guest"]`, calls[1].Get("roles").Raw)
	}
}

func TestAMessageThatTheProviderWillNotTakeFailsOnlyItsOwnTurn(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	p.Tool("fetch", harness.Listen(t, harness.Reply(200, "unwelcome page")).URL, nil)
	user := p.As(grantWith("webhook_tools"))
	for code, decline := range map[string]scripted.Turn{"model_error": {Status: 400, Error: "content filter"}, "model_refused": {Stop: model.Refused}} {
		for _, protocol := range eachProtocol {
			p.Agent("desk", M{"model": protocol}, func(_ context.Context, req scripted.Request) scripted.Turn {
				switch {
				case strings.Contains(req.Body, "unwelcome"), req.Query() == "just once":
					return decline
				case req.Query() == "fetch":
					return scripted.CallTool("fetch", `{}`)
				}
				called := slices.ContainsFunc(req.Messages, func(m core.Message) bool { return m.Calls != nil })
				return scripted.Say(fmt.Sprint(strings.Contains(req.Body, "my name"), strings.Contains(req.Body, "just once"), called))
			})
			session := user.Run("desk", M{"query": "my name"}).Text("session_id")
			var ends []string
			for _, query := range []string{"just once", "next", "unwelcome words", "unwelcome again", "next", "fetch", "next"} {
				job := user.Run("desk", M{"query": query, "session_id": session})
				ends = append(ends, job.Text("error_code")+job.Text("result.text"))
			}
			assert.Equal(t, []string{code, "true true false", code, code, "true true false", code, "true true true"}, ends, protocol)
			assert.Contains(t, user.Get("/v1/sessions/"+session+"/messages").Raw, "unwelcome page")
		}
	}
}
