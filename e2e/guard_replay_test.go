package e2e

import (
	"context"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

func TestReplayShowsWhichPastCallsAFilesGuardsWouldHaveStopped(t *testing.T) {
	t.Parallel()
	p, _ := obedient(t)
	handler, cli := statusAsked(t), cliOf(t, p)
	p.Tool("refund", handler.URL, nil)
	p.Tool("orders", harness.Listen(t, harness.Reply(200, `[{"id":"A"},{"id":"B"}]`)).URL, M{"idempotent": true})
	addMCPServer(p, "bank", "pay")
	user := p.As(M{"subject": "u1", "capabilities": []string{"webhook_tools", "subagents", "mcp_tools"}})
	first := user.Run("desk", do(`refund {"id":"A","amount":1}`, `orders {}`, `refund {"id":"A","amount":90,"status":409}`, `refund {"id":"A","amount":60}`))
	second := user.Run("desk", within(first, do(delegated(`refund {"id":"B","amount":50}`), `bank__pay {"to":"u2"}`, `refund {"id":"B","amount":40}`)))
	sent := len(handler.All())

	replay := func(code int, file string, more ...string) cliResult {
		cli.stdin = file
		return cli.exits(code, append([]string{"replay", "-f", "-", "--guards-only"}, more...)...)
	}
	const file = `
tools:
  refund:
    url: {env: UNSET}
    sources: {id: ["orders:/*/id"]}
    limits: [{sum: amount, max: 100, on_breach: refuse}]
mcp_servers:
  bank: {url: {env: UNSET}, headers: {A: {env: UNSET}}, tools: {pay: {pin: {to: subject}}}}`
	report := replay(5, file, "--json")
	assert.JSONEq(t, `[7,1,1,1,3,["hold","refuse","pin"],[1,50]]`, report.get("guards.[judged,held,refused,pinned,changed,calls.#.action,calls.#.arguments.amount]"))
	assert.Equal(t, second.Text("job_id"), report.get("guards.calls.1.root_job_id"))
	assert.Regexp(t, `(?s)`+first.Text("job_id")+`.*sent → held\n +refund {"id":"A","amount":1}\n.*none of its sources.*a subagent of.*total of 110.*A pin sets to to "u1".*of 7 calls, 1 would be held`,
		replay(0, file, "--fail-on", "status").out)
	assert.Equal(t, "0", replay(0, "tools: {refund: {limits: [{sum: amount, max: 100}]}}", "--json", second.Text("job_id")).get("guards.held"), "the totals are those of the chosen jobs")
	assert.Contains(t, replay(5, "tools: {refund: {pin: {shop: context.shop}}}").out, "pinned to context.shop, which this run does not have")
	assert.Contains(t, replay(5, "tools: {refund: {approval_when: {properties: {amount: {minimum: 100}}}}}").out, "in 24 hours comes to 111")
	assert.Contains(t, replay(1, "tools:\n  refund:\n    pin: {id: subjct}").err, "-:3: tools.refund.pin.id")
	assert.Empty(t, jobsWhere(p.Client, "source=rerun"))
	stack.Project(t).Post("/v1/guards/rerun", M{"job_ids": []string{first.Text("job_id")}}).Want(404)

	// A file that has only guards is replayed on the stored agent.
	cli.stdin = "tools: {refund: {limits: [{max: 1}]}}"
	assert.JSONEq(t, `[1,0,true]`, cli.exits(5, "replay", "-f", "-", first.Text("job_id"), "--json").get("[changed,inconclusive,jobs.0.guards_changed]"))
	assert.Len(t, handler.All(), sent)

	p.Do("PATCH", p.Base+"/webhook-tools/refund", M{"limits": []M{{"max": 1, "on_breach": "refuse"}}}).Want(200)
	third := user.Run("desk", do(`refund {"id":"C"}`, `refund {"id":"D"}`)).Text("job_id")
	assert.Len(t, handler.All(), sent+1, "no replay has added to a stored total")
	assert.Contains(t, cli.exits(0, "replay", "--guards-only", third).out, "refused, as it was")
	assert.Contains(t, replay(5, "tools: {refund: {}}", third).out, "refused → sent")
}

func TestReplayGivesTheRerunAFilesPinsAndRepeats(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	cli := cliOf(t, p)
	p.Tool("lock", statusAsked(t).URL, M{"allow_repeats": true, "pin": M{"by": "subject"}})
	addMCPServer(p, "door", "open")
	p.Do("PATCH", p.Base+"/mcp-servers/door", M{"tools": M{"open": M{"pin": M{"by": "subject"}}}}).Want(200)
	results := make(chan int, 3)
	p.Agent("desk", nil, func(ctx context.Context, req scripted.Request) scripted.Turn {
		if all := req.Results(); len(all) == 3 {
			results <- strings.Count(all[2].Text, "withheld")
		}
		return obeys(ctx, req)
	})
	job := p.As(grantWith("webhook_tools", "mcp_tools")).Run("desk", do(`lock {}`, `door__open {}`, `lock {}`)).Text("job_id")
	cli.stdin = "tools: {lock: {allow_repeats: true, pin: {by: subject}}}"
	assert.Contains(t, cli.exits(0, "replay", "-f", "-", job).out, "1 job: 1 same")
	assert.Equal(t, []int{0, 0}, []int{<-results, <-results})
	cli.stdin = "mcp_servers: {door: {tools: {open: {pin: {by: {value: 7}}}}}}"
	assert.Contains(t, cli.exits(5, "replay", "-f", "-", job).out, `+ door__open {"by":7}`)
}

func TestApplyNamesUnguardedToolsAndRefusesGuardsThatWouldDoNothing(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	cli := cliOf(t, p)
	cli.env["BANK"], cli.env["APP"] = addMCPServer(p, "bank", "pay", "close", "accounts").URL, harness.Listen(t, nil).URL
	const file = `
tools:
  orders: {url: {env: APP}, idempotent: true}
  email: {url: {env: APP}}
  erase: {url: {env: APP}, requires_approval: true}
  refund:
    url: {env: APP}
    pin: {customer: subject, code: {value: "007"}, big: {value: 12345678901234567890}}
    sources: {id: [request, "orders:/*/id", "bank__accounts:/id"]}
    limits: [{sum: amount, max: 99.95, by: [id], per: tenant, window_seconds: 60}, {max: 0, on_breach: refuse}]
mcp_servers:
  down: {url: {env: APP}, tools: {anything: {limits: [{max: 1}]}}}
  bank:
    url: {env: BANK}
    tools: {pay: {pin: {from: "trigger:/id"}, allow_repeats: true}}`
	apply := func(code int, file string, more ...string) cliResult {
		cli.stdin = file
		return cli.exits(code, append([]string{"apply", "-f", "-"}, more...)...)
	}
	assert.JSONEq(t, `[["bank__accounts","bank__close","email"],["down"]]`, apply(0, file, "--dry-run", "--json").get("[unguarded,unlisted_servers]"))
	for _, wrong := range [][3]string{
		{`"orders:`, `"ordres:`, `-:9: tools.refund.sources.id: there is no tool "ordres": did you mean "orders"?`},
		{`"orders:`, `"unheard_of:`, `there is no tool "unheard_of"`},
		{`bank__accounts:`, `bank__acounts:`, `did you mean "bank__accounts"?`},
		{`{pay:`, `{pya:`, `-:15: mcp_servers.bank.tools.pya: the server lists no such tool, so this would guard nothing: did you mean "pay"?`},
	} {
		assert.Contains(t, apply(1, strings.Replace(file, wrong[0], wrong[1], 1)).err, wrong[2])
	}
	assert.Regexp(t, "no guard and no approval: bank__accounts, bank__close, email", apply(0, file).out)
	exported := cli.exits(0, "export").out
	assert.Contains(t, apply(0, exported).out, "No changes")
	assert.Equal(t, `["007",12345678901234567890,99.95,0]`, p.Get(p.Base+"/webhook-tools/refund").Get("[pin.code.value,pin.big.value,limits.0.max,limits.1.max]").Raw)
	assert.Contains(t, apply(1, strings.Replace(file, "  orders: {url: {env: APP}, idempotent: true}\n", "", 1), "--prune").err, `there is no tool "orders"`)

	patch := func(source string) harness.Response {
		return p.Do("PATCH", p.Base+"/webhook-tools/email", M{"sources": M{"to": []string{source}}})
	}
	assertProblemSays(t, patch("ordres:/to"), 422, "did you mean")
	patch("published_later:/to").Want(200)
	assertProblemSays(t, p.Do("PATCH", p.Base+"/mcp-servers/bank", M{"tools": M{"shut": M{"allow_repeats": true}}}), 422, "lists no such tool")
}

func TestTheCommandLineResolvesAnUnknownOutcomeAndTakesAContext(t *testing.T) {
	t.Parallel()
	p, _ := obedient(t)
	handler, cli := statusAsked(t), cliOf(t, p)
	p.Tool("refund", handler.URL, nil)
	grant := []string{"--subject", "u1", "--context", `{"plan":"gold"}`}
	ran := cli.exits(0, append([]string{"run", "desk", `do refund {"status":504}`, "--capability", "webhook_tools"}, grant...)...)
	assert.Contains(t, ran.err, "nightshift calls list --job")
	cli.exits(0, append([]string{"tools", "test", "refund"}, grant...)...)
	require.Len(t, handler.All(), 2)
	for _, call := range handler.All() {
		assert.Equal(t, `["gold","api"]`, call.Get("[context.plan,source]").Raw)
		assert.Equal(t, call.Get("job_id").Str, call.Get("root_job_id").Str)
	}
	cli.exits(2, "token", "--subject", "u1", "--context", "[1]")

	listed := cli.exits(0, "calls", "list", "--json")
	resolve := []string{"calls", "resolve", listed.get("0.job_id"), listed.get("0.call_id")}
	cli.exits(2, append(resolve, "maybe")...)
	assert.Contains(t, cli.exits(0, append(resolve, "failed", "--resolved-by", "ann")...).out, "may be made again")
	cli.exits(1, append(resolve, "succeeded")...)
	assert.Equal(t, "[]\n", cli.exits(0, "calls", "list", "--json").out)
	assert.Regexp(t, `failed +ann +- +u1 +refund`, cli.exits(0, "calls", "list", "--resolved").out)

	p.Tool("ask", harness.Listen(t, harness.Reply(http.StatusPreconditionRequired, "Over the usual.")).URL, nil)
	following, _ := cli.start(`held: Over the usual\.`, "run", "desk", "do ask {}", "--subject", "u1", "--capability", "webhook_tools")
	following.Stop(syscall.SIGINT)
}
