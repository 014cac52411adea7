package console_test

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

// unfold opens every row of the page.
func (b browser) unfold() {
	b.eval(`document.querySelectorAll("details").forEach((d) => d.open = true)`)
}

func TestAJobsPageHidesNothingAndRetriesIt(t *testing.T) {
	t.Parallel()
	b, p := launch(t), stack.Project(t)
	busy := harness.Listen(t, func(n int, w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("Retry-After", "1"); n == 1 {
			harness.Reply(503, "being deployed")(n, w, r)
		}
	})
	receiver := harness.Listen(t, harness.Reply(400, "no such order"))
	p.Tool("ship", busy.URL, nil)
	var down atomic.Bool
	down.Store(true)
	p.Agent("desk", M{"output_schema": M{"type": "object", "required": []string{"tracking"}}}, func(_ context.Context, req scripted.Request) scripted.Turn {
		turns := []scripted.Turn{scripted.CallTool("ship", `{"order":"A-1"}`), scripted.CallTool("wipe", `{"table":"orders"}`), scripted.Say("{}")}
		if n := len(req.Messages) / 2; n < len(turns) {
			return turns[n]
		} else if down.Load() {
			return scripted.Turn{Status: 400, Error: "out of credit"}
		}
		return scripted.Say(`{"tracking":null,"parcels":[],"note":""}`)
	})
	job := p.As(shopper).Run("desk", M{"query": "ship it", "callback_url": receiver.URL}).Text("job_id")
	b.signIn(p.Key)
	b.open("/console/jobs")
	b.fill("[name=job_id]", job[28:])
	b.click("[role=search] button")
	b.click("#redeliver")
	b.until(`[...document.querySelectorAll(".timeline .callback summary")].some((row) => row.innerText.includes("redelivered")) && document.querySelector("#live").hidden`)
	b.unfold()
	b.look("job-troubled")
	assert.NotContains(t, b.text("#notices"), "being sent")
	host := strings.TrimPrefix(receiver.URL, "http://")
	assert.Regexp(t, `(?s)ship.*2 attempts.*HTTP 503.*being deployed.*HTTP 200.*wipe.*refused, never sent.*"table": "orders".*`+
		`What Nightshift asked of the model.*Model call failed.*out of credit.*Callback, attempt 1.*`+host+`.*Callback, attempt 2`, b.text(".timeline"))
	assert.Equal(t, "true", b.eval(`((links) => links[0].href !== links[links.length - 1].href)(document.querySelectorAll(".timeline .callback a"))`), "a redelivery has a workflow of its own")

	down.Store(false)
	b.click("#retry")
	b.await("This job carries on from where job " + job[28:] + " failed.")
	b.until(element(".result"))
	assert.Equal(t, `Tracking null Parcels [] Note ""`, strings.Join(strings.Fields(b.text(".result")), " "))
	assert.Len(t, busy.All(), 2, "the retry sent nothing")
	b.open("/console/jobs/" + job)
	assert.Contains(t, b.text("#page"), "This job was retried as")
	assert.Equal(t, "null", b.eval(element("#retry")))
}

func TestAJobSaysWhatItWaitsFor(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	p.Tool("export", harness.Listen(t, harness.Reply(202, "")).URL, M{"async": true})
	p.Agent("desk", nil, harness.CallThenRelay("export", "{}"))
	v := signIn(t, p.Key)

	later := p.Submit("desk", M{"query": "on Friday", "run_at": time.Now().Add(72 * time.Hour)})
	assert.Contains(t, v.get("/console/jobs/"+later).text(), "This job starts at")
	assert.Regexp(t, "on Friday scheduled due .* from now", v.get("/console/jobs?status=scheduled").text())

	export := p.As(shopper).Submit("desk", M{"query": "export"})
	defer p.Post("/v1/agents/jobs/"+export+"/cancel", nil)
	p.Await(export, "waiting")
	assert.Regexp(t, "Waiting for the result of export , until .* export waits for its result until .* version 1", v.get("/console/jobs/"+export).text())

	original := p.Run("assistant", M{"query": "hi"}).Text("job_id")
	rerun := p.Post("/v1/agents/jobs/"+original+"/rerun", M{}).Want(202).Text("job_id")
	assert.Regexp(t, "Follow-ups and reruns .*"+rerun[28:], v.get("/console/jobs/"+original).text())
	assert.Contains(t, v.get("/console/jobs?job_id="+rerun[28:]).text(), "rerun of job "+original[28:])
}
