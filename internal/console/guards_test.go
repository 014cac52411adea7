package console_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

// guardTools gives a project a guarded tool, an MCP server with the same guards, and tools with none.
func guardTools(t *testing.T, p harness.Project) {
	address := harness.Listen(t, nil).URL
	p.Tool("get_order", address, M{"idempotent": true})
	p.Tool("close_account", address, M{"requires_approval": true})
	p.Tool("send_email", address, nil)
	p.Tool("refund", address, guarded)
	p.Post(p.Base+"/mcp-servers", M{"name": "billing", "url": address, "tools": M{"credit": guarded}}).Want(201)
}

func TestGuardsAreShownInWords(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	guardTools(t, p)
	v := signIn(t, p.NewKey("deploy"))
	list := v.get("/console/tools")
	assert.Contains(t, list.text(), "1 tool with side effects has no guard and no approval: send_email .")
	assert.Contains(t, v.get("/console/tools/send_email").text(), "no guard and no approval")
	assert.NotContains(t, v.get("/console/tools/close_account").text(), "no guard")
	for _, path := range []string{"/console/tools/refund", list.all(`href="([^"]*/billing)"`)[0]} {
		text := v.get(path).want(200).text()
		for _, sentence := range []string{
			`currency is always {"code":"<EUR>","id":9007199254740993} .`,
			"customer_id is always the run’s subject.",
			"shop is always shop_id of the grant’s context.",
			"order_id must be written in the request, /order_id of the signed event, or /*/id of a reply of get_order . A call with another value is refused.",
			"amount may add up to 99.95 for each subject, within 24 hours. A call past that is refused.",
			"At most 1 call for each order_id of each tenant, within 30 days. A call past that is held for the project’s approval.",
			"Repeats are allowed",
		} {
			assert.Contains(t, text, sentence, path)
		}
	}
	signIn(t, stack.Project(t).Key).get("/console/tools/mcp/servers/billing").want(404)
}

// holdInEveryWay starts a job with a call that a guard refuses, one that a limit holds, and two that their handler holds.
func holdInEveryWay(t *testing.T, p harness.Project) (job string) {
	var handler *harness.Receiver
	handler = harness.Listen(t, func(n int, w http.ResponseWriter, r *http.Request) {
		if handler.All()[n-1].Get("approval").IsObject() {
			harness.Reply(200, "paid")(n, w, r)
		} else {
			harness.Reply(428, `{"reason":"This payee is <new>."}`)(n, w, r)
		}
	})
	p.Tool("lookup", handler.URL, M{"sources": M{"order_id": []string{"request"}}, "on_breach": "refuse"})
	p.Tool("refund", handler.URL, M{"limits": []M{{"sum": "amount", "max": 100}}})
	p.Tool("pay", handler.URL, nil)
	p.Agent("desk", nil, inTurn(
		scripted.CallTool("lookup", `{"order_id":"B-7"}`), scripted.CallTool("refund", `{"amount":500}`),
		scripted.CallTool("pay", `{"to":"ann"}`), scripted.CallTool("pay", `{"to":"bob"}`), scripted.Say("Done."),
	))
	return p.As(shopper).Submit("desk", M{"query": "Settle order A-1."})
}

func TestAJobsPageSaysWhyACallWasHeldOrRefused(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	job, v := holdInEveryWay(t, p), signIn(t, p.Key)
	for _, held := range [][2]string{{"The call would pass the limit of 100", "approve"}, {"This payee is <new>.", "approve"}, {"This payee is <new>.", "deny"}} {
		call := heldCall(p, job)
		assert.Contains(t, v.get("/console/approvals").text(), "Held because "+held[0])
		v.send("/console/jobs/"+job, call, "decision", held[1], "decided_by", "sam").want(200)
	}
	p.Await(job, "completed")

	shown := v.get("/console/jobs/" + job)
	var rows []string
	for _, row := range shown.all(`(?s)<li class="(?:tool|approval)[^>]*>(.*?)</summary>`) {
		rows = append(rows, page{HTML: row}.text())
	}
	want := []string{
		"^lookup refused, never sent .*was not sent.*order_id",
		"^Approval of refund approved by sam .*would pass the limit of 100", "^refund webhook",
		"^pay sent, and its handler asked for approval [^·]*$", "^Approval of pay approved by sam .*This payee is", "^pay sent again, with the approval [^·]*$",
		"^pay sent, and its handler asked for approval", "^Approval of pay denied by sam .*This payee is", "^pay refused, not sent again .*approval was denied",
	}
	if assert.Len(t, rows, len(want)) {
		for i := range want {
			assert.Regexp(t, want[i], rows[i])
		}
	}
}

func TestThePagesOfGuardsFit(t *testing.T) {
	t.Parallel()
	b, p, other := launch(t), stack.Project(t), stack.Project(t)
	guardTools(t, p)
	b.signIn(p.Key)
	for name, path := range map[string]string{"tools": "", "tool": "/refund", "tool-edit": "/refund/edit", "mcp-server": "/mcp/servers/billing"} {
		b.open("/console/tools" + path)
		b.look(name + "-guarded")
	}
	job := holdInEveryWay(t, other)
	for range 2 {
		other.Post("/v1/agents/jobs/"+job+"/approvals/"+heldCall(other, job), M{"approved": true, "decided_by": "sam"}).Want(200)
	}
	heldCall(other, job)
	b.click(`[aria-label="Sign out"]`)
	b.enterKey(other.Key)
	b.open("/console/jobs/" + job)
	b.look("job-guarded")
}
