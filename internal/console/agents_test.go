package console_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

func TestAnAgentIsCreatedChangedComparedRerunAndRestored(t *testing.T) {
	t.Parallel()
	b, p := launch(t, "422", "409"), stack.Project(t)
	const name = "customer-support-desk-for-returns-and-refunds-in-western-europe"
	address, rules := p.Base+"/agents/"+name, strings.Repeat("Answer in the customer's language, and never promise a date that the carrier has not given you.\n", 40)
	var sent atomic.Int32
	handler := harness.Listen(t, func(_ int, w http.ResponseWriter, _ *http.Request) { sent.Add(1); fmt.Fprint(w, "done") })
	for _, tool := range []string{"get_order", "refund_order", "offer_voucher"} {
		p.Tool(tool, handler.URL, nil)
	}
	watched := make(chan struct{})
	release := sync.OnceFunc(func() { close(watched) })
	defer release()
	model := "openai/" + stack.Model(func(ctx context.Context, req scripted.Request) scripted.Turn {
		tool, answer := "refund_order", `{"outcome":"refunded","amount":64}`
		if strings.Contains(req.System, "voucher") {
			<-watched
			tool, answer = "offer_voucher", `{"outcome":"voucher","amount":64}`
		}
		return inTurn(scripted.CallTool("get_order", `{"order_id":"A-1042"}`), scripted.CallTool(tool, `{"order_id":"A-1042"}`), scripted.Say(answer))(ctx, req)
	})

	b.signIn(p.Key)
	b.activate(`.side [href$=agents]`)
	b.await("built in")
	b.look("agents-empty")
	b.activate("a.row")
	b.await("Figures")
	b.look("agent-builtin")
	b.open("/console/agents")
	b.activate("#new")
	b.until(element("[name=name]"))
	b.tabTo("[name=name]")
	b.press(name)
	for field, value := range map[string]string{
		"instructions": rules + "If an item is damaged, give a refund at once.", "model": model, "tools": "get_order, refund_order\noffer_voucher",
		"temperature": "3", "max_steps": "many", "output_schema": `{"type":`,
	} {
		b.fill("[name="+field+"]", value)
	}
	b.activate("#save")
	b.await("one of 3 mistakes")
	assert.Equal(t, "temperature,output_schema,max_steps", b.eval(`[...document.querySelectorAll("[aria-invalid]")].map((e) => e.name)`))
	b.look("agent-refused")
	b.fill("[name=temperature]", "0")
	b.fill("[name=max_steps]", "8")
	b.fill("[name=output_schema]", `{"type":"object","properties":{"outcome":{"type":"string"},"amount":{"type":"number"}}}`)
	b.activate("#save")
	b.await("The agent was created")
	job := p.As(shopper).Submit(name, M{"query": "The kettle in order A-1042 arrived cracked."})
	p.Await(job, "completed")
	// The stack's scripted models have no prices.
	execute(t, "UPDATE jobs SET cost = 0.01234 WHERE id = $1", job)

	// A colleague saves while the form is open. Not even a reload, which keeps the typed text, lets it overwrite that.
	b.activate("#edit")
	b.until(element("#save"))
	b.fill("[name=instructions]", rules+"If an item is damaged, give a voucher at once.\nSay sorry.")
	theirs := strings.Replace(p.Get(address).Raw, `"max_steps":8`, `"max_steps":12`, 1)
	p.Do(http.MethodPut, address, theirs).Want(200)
	for range 2 {
		b.reload()
		b.click("#save")
		b.await("has been changed since you opened the form")
	}
	b.look("agent-stale")
	assert.Equal(t, "12", p.Get(address).Text("max_steps"))
	b.activate("#replace")
	b.await("Saved as version 3")
	assert.Regexp(t, `\s1\s+jobs\s+0%\s.* · .*\s4,665\s+0.0123`, b.text("#version-1"))
	b.look("agent-full")

	b.activate("#version-3 a.row")
	b.await("Versions 2 and 3")
	assert.Equal(t, []string{"12", "8"}, []string{b.text("#changed-max_steps del"), b.text("#changed-max_steps ins")})
	b.tabTo("[name=with]")
	b.press(kb.End)
	b.activate("#compare")
	b.await("Versions 1 and 3")
	assert.Equal(t, []string{"refund ", "voucher "}, []string{b.text("#changed-instructions del"), b.text("#changed-instructions ins")})
	assert.Equal(t, "null", b.eval(element("#changed-max_steps")))
	assert.Contains(t, b.text("#version-1"), "0.0123 a job")
	b.look("agent-versions-full")

	b.activate("#version-1 .jobs-link")
	b.await("The kettle")
	b.activate("a.row")
	b.activate("#rerun")
	b.await("The job ran on version 1.")
	b.shoot("rerun-dialog")
	b.activate("#rerun-dialog .primary")
	b.await("when the rerun ends")
	b.look("comparison-live")
	release()
	b.await("The tool calls differ. The result differs.")
	assert.Contains(t, b.text("#summary"), "Nothing was sent")
	assert.Equal(t, "refund_order removed,get_order same,offer_voucher added",
		b.eval(`[...document.querySelectorAll("#calls li")].map((e) => e.querySelector("code").innerText + " " + e.className)`))
	assert.Equal(t, "voucher", b.text("#results ins"))
	assert.Contains(t, b.text("#sides"), "0.0123")
	b.look("comparison-changed")
	b.activate("#rerun")
	b.fill("[name=version]", "1")
	b.activate("#rerun-dialog .primary")
	b.await("made the same tool calls")
	b.look("comparison-same")
	assert.EqualValues(t, 2, sent.Load(), "only the original called tools")
	b.open("/console/jobs/" + job)
	assert.Equal(t, "2", b.eval(`document.querySelectorAll("#related [href$=comparison]").length`))

	b.activate(`[href$="versions?version=1"]`)
	b.activate(".restore")
	b.activate("#restore-1 .danger")
	b.await("Saved as version 4")
	assert.NotContains(t, p.Get(address).Text("instructions"), "voucher")
	b.open("/console/agents")
	b.look("agents-full")
	b.activate("a.row")
	b.activate("#delete")
	b.activate("#confirm .danger")
	b.await("This agent has been deleted")
	b.look("agent-deleted")
	p.Get(address).Want(404)
}
