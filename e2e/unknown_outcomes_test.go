package e2e

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

func resolveRoute(p harness.Project) string {
	call := p.Get("/v1/calls?outcome=unknown").Want(200)
	return routeOfJob(call.Text("data.0.job_id")) + "/calls/" + call.Text("data.0.call_id") + "/resolve"
}

func TestAnUnknownOutcomeWithholdsTheCallUntilItIsResolvedAsFailed(t *testing.T) {
	t.Parallel()
	for outcome, want := range map[string]string{"failed": "^ok$", "succeeded": "withheld.*found to have succeeded"} {
		p, user := obedient(t)
		events, handler := harness.Listen(t, nil), harness.Listen(t, func(n int, w http.ResponseWriter, r *http.Request) {
			harness.Reply(map[bool]int{true: 504, false: 200}[n == 1], "ok")(n, w, r)
		})
		p.Do("PUT", p.Base+"/webhook", M{"url": events.URL}).Want(200)
		p.Tool("refund", handler.URL, M{"limits": []M{{"sum": "amount", "max": 100}}})
		const refund = `refund {"amount":80}`
		first := user.Run("desk", do(refund))
		assert.EqualValues(t, 1, first.Get("unknown_calls").Int())
		for _, again := range []M{within(first, do(refund)), do(`refund {"amount": 8e1}`), do(delegated(refund))} {
			assert.Regexp(t, "withheld.*outcome is unknown", user.Run("desk", again).Text("result.text"))
		}
		assert.Equal(t, "ok", anotherToolUser(p, "u2").Run("desk", do(refund)).Text("result.text"))

		listed := p.Get("/v1/calls?outcome=unknown&subject=u1&job_id=" + first.Text("job_id")).Get("data")
		assert.Equal(t, `[["refund",{"amount":80},"unknown"]]`, listed.Get("#.[tool,arguments,outcome]").Raw)
		assert.Regexp(t, "^'refund' returned 504: ok\nIt was sent, but a gateway", listed.Get("0.reason").Str)
		assert.Empty(t, listedField(p.Client, "/v1/calls?subject=u2", "call_id"))
		harness.Until(t, func() bool {
			return slices.ContainsFunc(events.All(), func(e harness.Received) bool {
				return e.Get("type").Str == "tool.outcome_unknown" && e.Get("data").Raw == listed.Get("0").Raw
			})
		})

		resolve := resolveRoute(p)
		user.Post(resolve, M{"outcome": outcome}).Want(403)
		stack.Project(t).Post(resolve, M{"outcome": outcome}).Want(404)
		p.Post(resolve, M{"outcome": "unknown"}).Want(422)
		for range 2 {
			assert.Equal(t, "staff-1", p.Post(resolve, M{"outcome": outcome, "resolved_by": "staff-1"}).Want(200).Text("resolved_by"))
		}
		p.Post(resolve, M{"outcome": map[string]string{"failed": "succeeded", "succeeded": "failed"}[outcome]}).Want(409)
		assert.Zero(t, user.Get(routeOfJob(first.Text("job_id"))).Get("unknown_calls").Int())
		assert.Empty(t, listedField(p.Client, "/v1/calls", "call_id"))
		assert.Equal(t, []string{outcome}, listedField(p.Client, "/v1/calls?outcome=resolved", "outcome"))
		assert.Regexp(t, want, user.Run("desk", within(first, do(refund))).Text("result.text"))
	}
}

func TestACallThatWasOnItsWayWhenItsJobEndedIsUnknown(t *testing.T) {
	t.Parallel()
	const refund = `refund {"amount":80}`
	for name, first := range map[string]string{"interrupted": refund, "in a subagent": delegated(refund), "timeout": refund} {
		p, user := obedient(t)
		handler := harness.Listen(t, func(_ int, _ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
		p.Tool("refund", handler.URL, nil)
		p.Agent("hasty", M{"timeout_seconds": 5}, obeys)
		job := user.Submit(map[bool]string{true: "hasty", false: "desk"}[name == "timeout"], do(first))
		handler.Await(1)
		again := within(user.Get(routeOfJob(job)), do(refund))
		if name != "timeout" {
			again["on_busy"] = "interrupt"
		}
		assert.Contains(t, user.Run("desk", again).Text("result.text"), "withheld", name)
		assert.Len(t, listedField(p.Client, "/v1/calls?job_id="+job, "call_id"), 1, name)
		assert.Len(t, handler.All(), 1, name)
	}
}

func TestARetryMayMakeACallThatWasResolvedAsFailed(t *testing.T) {
	t.Parallel()
	p, handler := stack.Project(t), harness.Listen(t, answerInTurn(504))
	p.Tool("refund", handler.URL, nil)
	p.Agent("desk", nil, func(_ context.Context, req scripted.Request) scripted.Turn {
		if last := req.Messages[len(req.Messages)-1]; len(req.Messages) == 1 || strings.Contains(last.Text, "found to have done nothing") {
			return scripted.CallTool("refund", `{}`)
		}
		return scripted.Say("done")
	})
	job := p.Run("desk", M{"query": "go", "run_as": grantWith("webhook_tools"), "required_tools": []string{"refund"}})
	require.Equal(t, "required_tool_failed", job.Text("error_code"))
	p.Post(resolveRoute(p), M{"outcome": "failed"}).Want(200)
	p.Await(p.Post(routeOfJob(job.Text("job_id"))+"/retry", nil).Want(202).Text("job_id"), "completed")
	assert.Len(t, handler.All(), 2)
}
