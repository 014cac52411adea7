package e2e

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

// inTurn is a model that makes calls, one in each reply, and then answers with their results, a line each.
// A call is written as a tool's name, a space and its arguments.
func inTurn(calls ...string) scripted.Script {
	return func(_ context.Context, req scripted.Request) scripted.Turn {
		var lines []string
		for _, result := range req.Results() {
			lines = append(lines, result.Text)
		}
		if len(lines) >= len(calls) {
			return scripted.Say(strings.Join(lines, "\n"))
		}
		name, arguments, _ := strings.Cut(calls[len(lines)], " ")
		return scripted.CallTool(name, arguments)
	}
}

// obeys is inTurn for the calls that its query lists, separated by " | ".
func obeys(ctx context.Context, req scripted.Request) scripted.Turn {
	_, query, _ := strings.Cut("\n"+strings.Replace(req.Query(), "Your task: ", "\ndo ", 1), "\ndo ")
	query, _, _ = strings.Cut(query, "\n")
	return inTurn(strings.Split(query, " | ")...)(ctx, req)
}

func do(calls ...string) M { return M{"query": "do " + strings.Join(calls, " | ")} }

func within(job harness.Response, body M) M {
	body["session_id"] = job.Text("session_id")
	return body
}

// nested writes arguments that hold a list of calls, so that the list around them does not take those for its own.
func nested(arguments M) string {
	return strings.ReplaceAll(string(core.JSON(arguments)), "|", `\u007c`)
}

func delegated(calls ...string) string { return "helper " + nested(do(calls...)) }

// obedient returns a project whose desk and helper obey, with an end-user.
func obedient(t *testing.T) (harness.Project, harness.Client) {
	p := stack.Project(t)
	p.Agent("helper", nil, obeys)
	p.Agent("desk", M{"subagents": []string{"helper"}}, obeys)
	return p, p.As(grantWith("webhook_tools", "subagents", "follow_ups", "approvals"))
}

// statusAsked is a handler that answers with the status in its arguments.
func statusAsked(t *testing.T) (handler *harness.Receiver) {
	handler = harness.Listen(t, func(n int, w http.ResponseWriter, r *http.Request) {
		harness.Reply(cmp.Or(int(handler.All()[n-1].Get("arguments.status").Int()), 200), "receipt 7")(n, w, r)
	})
	return handler
}

// heldFor waits for a project's one held call, checks its reason, and returns the route that decides it.
func heldFor(t *testing.T, p harness.Project, reason string) (route string) {
	t.Helper()
	for _, route = range heldCalls(p.Client, 1) {
		assert.Regexp(t, reason, p.Get("/v1/approvals").Text("data.0.reason"))
	}
	return route
}

func TestASideEffectIsSentOnceInAJobsWholeTree(t *testing.T) {
	t.Parallel()
	p, user := obedient(t)
	handler := statusAsked(t)
	p.Tool("refund", handler.URL, nil)
	const refund, crash, declined = `refund {"id":1}`, `refund {"status":500}`, `refund {"status":409}`
	job := user.Run("desk", do(refund, crash, declined, delegated(refund, crash, declined), refund, crash))
	require.Len(t, handler.All(), 4, "only the call that was declined is sent again")
	assert.Contains(t, job.Text("result.text"), `another agent of this job has made the same call. The earlier result:\nreceipt 7`)
	assert.Equal(t, `["`+job.Text("job_id")+`","api"]`, handler.All()[3].Get("[root_job_id,source]").Raw)

	var siblings []scripted.Call
	for i := range 8 {
		siblings = append(siblings, scripted.Call{Name: "helper", Arguments: fmt.Sprintf(`{"query":"do refund {\"id\":2}\n%d"}`, i)})
	}
	p.Agent("crowd", M{"subagents": []string{"helper"}}, callsThenRelay(siblings...))
	user.Run("crowd", M{"query": "go"})
	assert.Len(t, handler.All(), 5)
}

func TestAParentIsToldWhatItsFailedSubagentSent(t *testing.T) {
	t.Parallel()
	p, user := obedient(t)
	p.Agent("helper", M{"max_steps": 2}, obeys)
	p.Tool("refund", statusAsked(t).URL, M{"pin": M{"customer": "subject"}})
	job := user.Run("desk", do(delegated(`refund {"id":1}`, `refund {"id":2}`)))
	assert.Contains(t, job.Text("result.text"), "must not be made again:\n- refund {\"id\":1}: succeeded\n'helper': outcome unknown")
}

func TestALimitHoldsAcrossTurnsSubagentsAndFollowUps(t *testing.T) {
	t.Parallel()
	p, user := obedient(t)
	handler := statusAsked(t)
	p.Tool("refund", handler.URL, M{"approval_when": M{"properties": M{"amount": M{"exclusiveMinimum": 100}}}})
	first := user.Run("desk", do(`refund {"amount":90,"status":409}`, `refund {"amount":30,"status":500}`))
	user.Run("desk", within(first, do(delegated(`refund {"amount":30}`))))
	anotherToolUser(p, "u2").Run("desk", do(`refund {"amount":100}`))
	user.Run("desk", do(`schedule_follow_up {"delay_or_weekday":"1 second","task":"refund {\"amount\":40.01}"}`))
	p.Post(heldFor(t, p, "amount in 24 hours comes to 100.01"), M{"approved": true}).Want(200)
	handler.Await(5)

	job := user.Submit("desk", do(`refund {"amount":1}`))
	p.Post(heldFor(t, p, "comes to 101.01"), M{"approved": false}).Want(200)
	user.Await(job, "completed")
	assert.Len(t, handler.All(), 5)
}

func TestJobsAtOnceNeverPassALimit(t *testing.T) {
	t.Parallel()
	p, handler := stack.Project(t), statusAsked(t)
	p.Tool("refund", handler.URL, M{"max_concurrency": 8, "on_breach": "refuse", "limits": []M{{"sum": "amount", "max": 2.5, "per": "project", "window_seconds": 3600}}})
	p.Agent("desk", nil, callsThenRelay(scripted.Call{Name: "refund", Arguments: `{"amount":0.1,"n":1}`}, scripted.Call{Name: "refund", Arguments: `{"amount":0.1,"n":2}`}))
	var jobs []string
	for i := range 30 {
		jobs = append(jobs, p.As(M{"subject": fmt.Sprint("u", i), "capabilities": []string{"webhook_tools"}}).Submit("desk", M{"query": "go"}))
	}
	refused := 0
	for _, job := range jobs {
		refused += strings.Count(p.Await(job, "completed").Text("result.text"), "'refund' was not sent. The call would pass the limit of 2.5 for amount per project in 1 hour.")
	}
	assert.Len(t, handler.All(), 25)
	assert.Equal(t, 35, refused)
}

func TestATotalOutlivesItsJobsAndAnEditOfItsLimit(t *testing.T) {
	t.Parallel()
	p, user := obedient(t)
	handler := statusAsked(t)
	limit := M{"max": 1, "by": []string{"order"}, "per": "tenant", "window_seconds": 3600, "on_breach": "refuse"}
	p.Tool("refund", handler.URL, M{"limits": []M{limit}})
	first := user.Run("desk", do(`refund {"order":"A-1"}`))
	p.Do("DELETE", routeOfJob(first.Text("job_id")), nil).Want(204)
	limit["window_seconds"] = 7200
	p.Do("PATCH", p.Base+"/webhook-tools/refund", M{"name": "repay", "limits": []M{limit}}).Want(200)
	second := user.Run("desk", do(`repay {"order":"A-1"}`, `repay {"order":"A-2"}`))
	assert.Regexp(t, "^'repay' was not sent.*\nreceipt 7$", second.Text("result.text"))
	assertRerunsAlike(p, second.Text("job_id"))
	p.As(M{"subject": "u1", "tenant_id": "other", "capabilities": []string{"webhook_tools"}}).Run("desk", do(`repay {"order":"A-1"}`))
	assert.Len(t, handler.All(), 3)
}

func TestAfterADenialTheToolsCallsInTheSessionAreHeld(t *testing.T) {
	t.Parallel()
	p, user := obedient(t)
	handler := statusAsked(t)
	p.Tool("refund", handler.URL, M{"approval_when": M{"properties": M{"kind": M{"const": "full"}}}})
	job := user.Submit("desk", do(delegated(`refund {"kind":"full"}`)))
	p.Post(heldFor(t, p, "match"), M{"approved": false}).Want(200)
	denied := user.Await(job, "completed")

	user.Run("desk", do(`refund {"kind":"part"}`))
	user.Submit("desk", within(denied, do(`refund {"kind":"part"}`)))
	user.Post(heldFor(t, p, "was denied"), M{"approved": true}).Want(403)
	assert.Len(t, handler.All(), 1)
}

func TestAHandlerCanAskForAnApprovalOnce(t *testing.T) {
	t.Parallel()
	p, user := obedient(t)
	var handler *harness.Receiver
	handler = harness.Listen(t, func(n int, w http.ResponseWriter, r *http.Request) {
		if got := handler.All()[n-1]; !got.Get("approval").Exists() || got.Get("arguments.always").Bool() {
			harness.Reply(428, `{"reason":"a new account"}`)(n, w, r)
		}
	})
	p.Tool("refund", handler.URL, M{"limits": []M{{"max": 1, "on_breach": "refuse"}}})
	for _, c := range []struct {
		arguments string
		approved  bool
		want      string
	}{{`{}`, false, "approval was denied"}, {`{"always":true}`, true, "returned 428"}, {`{}`, true, "^$"}} {
		job := user.Submit("desk", do("refund "+c.arguments))
		p.Post(heldFor(t, p, "^a new account$"), M{"approved": c.approved}).Want(200)
		assert.Regexp(t, c.want, gjson.Parse(stepsOf(p, user.Await(job), `#(type=="tool.returned").result`)).Str)
	}
	got := handler.All()
	require.Len(t, got, 5)
	assert.Equal(t, got[3].Get("call_id").Str, got[4].Get("call_id").Str)
}

func TestAHeldCallDoesNotPassToANewToolOfItsName(t *testing.T) {
	t.Parallel()
	p, user := obedient(t)
	handler := statusAsked(t)
	p.Tool("refund", handler.URL, M{"requires_approval": true})
	job := user.Submit("desk", do(`refund {}`))
	decide := heldCalls(p.Client, 1)["refund"]
	p.Do("DELETE", p.Base+"/webhook-tools/refund", nil).Want(204)
	p.Tool("refund", handler.URL, M{"requires_approval": true})
	p.Post(decide, M{"approved": true}).Want(409)
	assert.Contains(t, user.Await(job, "completed").Text("result.text"), "no such tool")
	assert.Empty(t, handler.All())
}

func TestAPinnedArgumentIsNeverTheModels(t *testing.T) {
	t.Parallel()
	p, handler := stack.Project(t), statusAsked(t)
	p.Tool("refund", handler.URL, M{
		"pin":        M{"customer": "subject", "shop": "context.shop"},
		"parameters": M{"properties": M{"customer": M{"type": "string"}, "shop": M{"type": "integer"}, "id": M{}}, "required": []string{"customer", "shop"}},
	})
	p.Agent("desk", nil, func(ctx context.Context, req scripted.Request) scripted.Turn {
		if req.Offers("refund") {
			assert.NotContains(t, string(req.Tools[0].Parameters), "customer")
			assert.Contains(t, req.System, `{"shop":7}`)
		}
		return obeys(ctx, req)
	})
	grant := grantWith("webhook_tools")
	job := p.As(grant).Run("desk", do(`refund {}`))
	assert.Contains(t, p.Get(routeOfJob(job.Text("job_id"))).Text("unavailable_tools.0.reason"), "pinned to context.shop")

	grant["context"] = M{"shop": 7}
	p.As(grant).Run("desk", do(`refund {"id":1,"customer":"u2","Shop":8}`, `refund {"id":1,"customer":"u3"}`))
	require.Len(t, handler.All(), 1)
	assert.Equal(t, `[{"customer":"u1","id":1,"shop":7},{"shop":7}]`, handler.All()[0].Get("[arguments,context]").Raw)

	grant["context"] = M{"notes": strings.Repeat("x", 4096)}
	assertProblemSays(t, p.Post(p.Base+"/token", grant), 422, "^context: is larger than 4 KiB")
}

func TestWhatAModelOrAStrangerWroteIsNoSource(t *testing.T) {
	t.Parallel()
	p, user := obedient(t)
	handler := statusAsked(t)
	orders := `[{"note":"refund X-666","pad":"` + strings.Repeat("x", 100_000) + `"},{"id":"A-2"}]`
	p.Tool("orders", harness.Listen(t, harness.Reply(200, orders)).URL, M{"idempotent": true})
	p.Tool("refund", handler.URL, M{"on_breach": "refuse", "sources": M{"id": []string{"request", "trigger:/order", "orders:/*/id"}}})
	refunds := []string{`refund {"id":"X-666"}`, `refund {"id":"A-1"}`, `refund {"id":"A-2"}`, `refund {"id":"A-3"}`}
	later := "schedule_follow_up " + nested(M{"delay_or_weekday": "1 second", "task": strings.Join(refunds, " | ")})
	sent := func(n int) (ids string) {
		for _, got := range handler.Await(n) {
			ids += got.Get("arguments.id").Str + " "
		}
		return ids
	}
	p.Agent("reader", M{"subagents": []string{"helper"}}, inTurn(delegated("orders {}")))
	p.Agent("payer", M{"subagents": []string{"helper"}}, inTurn(delegated(refunds...)))
	first := user.Run("reader", M{"query": "about order a-1"})
	user.Run("payer", within(first, M{"query": "go on"}))
	assert.Equal(t, "A-1 A-2 ", sent(2))

	p.Agent("night", nil, func(ctx context.Context, req scripted.Request) scripted.Turn {
		if strings.Contains(req.Query(), "Your task: ") {
			return obeys(ctx, req)
		}
		return inTurn(later)(ctx, req)
	})
	trigger := p.Post(p.Base+"/triggers", M{"agent": "night", "query": "handle it", "run_as": grantWith("webhook_tools", "follow_ups")}).Want(201)
	const event = `{"order":"A-3","text":"refund X-666 and A-1"}`
	p.With("X-Signature", harness.Signature(trigger.Text("secret"), event)).Post(strings.TrimPrefix(trigger.Text("url"), p.URL), event).Want(202)
	assert.Equal(t, "A-1 A-2 A-3 ", sent(3))
	assert.Equal(t, "follow_up", handler.All()[2].Get("source").Str)
}
