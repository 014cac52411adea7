package console_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

const unknownCards = `<article class="card approval unknown" id="unknown-([^"]*)"`

// leaveUnknown runs a job of the shopper's that makes n refunds, each of which a gateway answers.
func leaveUnknown(t *testing.T, p harness.Project, n int) (job string) {
	p.Tool("refund", harness.Listen(t, harness.Reply(504, "<h1>Gateway Time-out</h1>")).URL, nil)
	var refunds scripted.Turn
	for i := range n {
		refunds.Calls = append(refunds.Calls, scripted.CallTool("refund", fmt.Sprintf(`{"order_id":"A-%d","amount":80}`, i)).Calls...)
	}
	p.Agent("desk", nil, inTurn(refunds, scripted.Say("I cannot tell whether that went through.")))
	done := p.As(shopper).Run("desk", M{"query": "Refund my orders."})
	require.EqualValues(t, n, done.Get("unknown_calls").Int(), done.Raw)
	return done.Text("job_id")
}

func TestUnknownCallsAreListedFilteredAndResolved(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	p.Do(http.MethodPut, p.Base+"/webhook", M{"url": harness.Listen(t, nil).URL}).Want(200)
	v, list := signIn(t, p.NewKey("operator")), "/console/unknown-calls"
	assert.Regexp(t, "Unknown calls Upcoming.*Nothing to resolve", v.get(list).want(200).text())
	job := leaveUnknown(t, p, 27)

	first := v.get(list + "?tenant_id=eu").want(200)
	calls := first.all(unknownCards)
	require.Len(t, calls, 25)
	assert.Len(t, v.get(first.all(`rel="next" href="([^"]*)"`)[0]).all(unknownCards), 2)
	assert.Regexp(t, `Unknown calls 9\+ waiting.*refund may have taken effect.*customer_4821 in eu Job desk `+job[28:]+` Call id `+calls[0]+` Cause .*<h1>Gateway Time-out</h1>.*"amount": 80`, first.text())
	assert.NotContains(t, first.text(), "Do not call it again")
	assert.Len(t, v.get(list+"?subject=customer_4821&job_id="+job).all(unknownCards), 25)
	for _, other := range []string{"subject=u2", "tenant_id=us", "job_id=" + p.ID} {
		assert.Contains(t, v.get(list+"?"+other).want(200).text(), "No call matches")
	}
	assert.Contains(t, v.get(list+"?job_id=7").want(422).problems(), "job_id")
	assert.Contains(t, v.get("/console/jobs/"+job).text(), "This job has more such calls")

	resolve := func(call string) string { return "/console/jobs/" + job + "/calls/" + call + "/resolve" }
	signIn(t, p.NewKey("deploy")).post(resolve(calls[0]), "resolution", "failed").want(403)
	signIn(t, stack.Project(t).Key).post(resolve(calls[0]), "resolution", "failed").want(404)
	v.post(resolve(calls[0]), "resolution", "unknown").want(422)
	v.post(resolve("none"), "resolution", "failed").want(404)
	form := first.form(calls[0] + "/resolve")
	assert.Contains(t, v.post(form, "resolution", "failed", "resolved_by", strings.Repeat("x", 300)).want(422).problems(), "resolved_by")
	for _, name := range []string{"sam", "kim"} {
		assert.Contains(t, v.post(form, "resolution", "failed", "resolved_by", name).want(200).text(), "is resolved as failed, by sam.")
	}
	assert.Contains(t, v.post(form, "resolution", "succeeded").want(409).text(), "as failed, and that stands")
	v.send(list, calls[1]+"/resolve", "resolution", "succeeded", "resolved_by", "kim").want(200)

	assert.NotContains(t, v.get(list).all(unknownCards), calls[0])
	resolved := v.get(list + "?outcome=resolved")
	assert.Equal(t, calls[:2], resolved.all(unknownCards))
	assert.Regexp(t, "refund did nothing.*As failed , by sam.*refund took effect.*As succeeded , by kim", resolved.text())
	assert.NotContains(t, resolved.HTML, "/resolve?")
	page := v.get("/console/jobs/" + job).text()
	assert.Contains(t, page, "As failed , by sam")
	assert.Equal(t, 2, strings.Count(page, "outcome unknown, then resolved as"))
	assert.NotContains(t, page, "This job has more such calls")
	assert.Regexp(t, "call.resolve_succeeded Found to have taken effect "+calls[1]+".*resolved by kim.*Found to have done nothing.*resolved by sam", v.get("/console/audit-log").text())
	assert.Regexp(t, "tool.outcome_unknown.*A call to refund was sent", v.get("/console/events").text())
}

func TestAnUnknownCallIsResolvedInABrowser(t *testing.T) {
	t.Parallel()
	b, p := launch(t), stack.Project(t)
	b.signIn(p.Key)
	b.open("/console/unknown-calls")
	b.look("unknown-calls-empty")
	job := leaveUnknown(t, p, 27)
	b.await("may have taken effect")
	b.look("unknown-calls-full")

	b.tabTo("[name=resolved_by]")
	b.press("sam" + kb.Enter)
	call := strings.TrimPrefix(b.eval(element(".unknown")+".id"), "unknown-")
	b.activate("[value=failed]")
	b.await("is resolved as failed, by sam")
	assert.Equal(t, "true", b.eval(element(".unknown")+".inert"), "the card keeps its place, so no other takes a second click")
	assert.Equal(t, `[["`+call+`","failed"]]`, p.Get("/v1/calls?outcome=resolved").Get("data.#.[call_id,outcome]").Raw)
	b.click(`[href*="outcome=resolved"]`)
	b.await("refund did nothing")
	b.look("unknown-calls-resolved")

	b.open("/console/jobs/" + job)
	b.click("[value=succeeded]")
	b.await("outcome unknown, then resolved as succeeded")
	b.look("job-unknown")
}
