package e2e

import (
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/e2e/harness"
)

// postResult posts to a call's result_url as a handler does, without any key.
func postResult(t *testing.T, call harness.Received, body any) harness.Response {
	return harness.Client{T: t}.Post(call.Get("result_url").Str, body)
}

// callSteps lists the types of a job's steps that belong to a tool call, without their prefix.
func callSteps(p harness.Project, job string) string {
	var kinds []string
	for _, kind := range listedField(p.Client, jobsRoute+job+"/steps?order=asc", "type") {
		if kind, ok := strings.CutPrefix(kind, "tool."); ok {
			kinds = append(kinds, kind)
		}
	}
	return strings.Join(kinds, " ")
}

// toolProject is a project whose agent "desk" calls the tool "act" once, and answers with its result.
func toolProject(t *testing.T, address string, spec M) harness.Project {
	p := stack.Project(t)
	p.Tool("act", address, spec)
	p.Agent("desk", nil, harness.CallThenRelay("act", `{}`))
	return p
}

func TestAnAsyncToolsResultIsTakenOnceAndItsURLIsNeverShown(t *testing.T) {
	t.Parallel()
	echo := func(n int, w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(map[bool]int{true: http.StatusTooManyRequests, false: http.StatusAccepted}[n == 1])
		_, _ = io.Copy(w, r.Body)
	}
	handler := harness.Listen(t, echo)
	p := toolProject(t, handler.URL, M{"async": true})
	assert.EqualValues(t, 86400, p.Get(p.Base+"/webhook-tools/act").Get("result_timeout_seconds").Int())
	user := webhookToolUser(p)
	job := user.Submit("desk", M{"query": "go"})
	events := user.Stream("GET", jobsRoute+job+"/events", nil)
	shown := events.Until("tool.pending")
	expires := shown[len(shown)-1].Get("expires_at").Raw
	assert.JSONEq(t, `{"reason":"tool_result","tool":"act","until":`+expires+`}`, user.Await(job, "waiting").Get("waiting").Raw)
	calls := handler.All()
	require.Equal(t, calls[0].Raw, calls[1].Raw)
	call, address := calls[0], calls[0].Get("result_url").Str

	assertProblemSays(t, harness.Client{T: t}.Post(address+"x", M{"result": "forged"}), 404, "no such result URL")
	assertProblemSays(t, postResult(t, call, M{"result": strings.Repeat("a", 1<<20)}), 413, "1 MiB")
	assertProblemSays(t, postResult(t, call, M{"text": "done"}), 422, "result")
	result := M{"result": M{"rows": 3, "url": address}}
	assert.JSONEq(t, `{"changed":true}`, postResult(t, call, result).Want(200).Raw)
	done := user.Await(job, "completed")
	assert.JSONEq(t, `{"changed":false}`, postResult(t, call, result).Want(200).Raw)
	assertProblemSays(t, postResult(t, call, M{"result": "other"}), 409, "another result")

	assert.Contains(t, done.Text("result.text"), `"rows":3`)
	assert.JSONEq(t, `[0]`, done.Get("[tool_errors,waiting]").Raw)
	assert.Equal(t, "called retrying resent pending returned", callSteps(p, job))
	everything := fmt.Sprint(shown, events.Until("job.finished"), p.Get(jobsRoute+job+"/steps").Raw, p.Get(p.Base+"/webhook-tools/deliveries").Raw, stack.Log())
	assert.NotContains(t, everything, path.Base(address))
}

func TestAResultThatComesBeforeTheHandlersAnswerStands(t *testing.T) {
	t.Parallel()
	for _, status := range []int{202, 200, 500} {
		answer := make(chan struct{})
		handler := harness.Listen(t, func(n int, w http.ResponseWriter, r *http.Request) {
			untilOpened(r.Context(), answer)
			harness.Reply(status, "later")(n, w, r)
		})
		p := toolProject(t, handler.URL, M{"async": true, "timeout_seconds": 600})
		job := webhookToolUser(p).Submit("desk", M{"query": "go"})
		postResult(t, handler.Await(1)[0], M{"result": "no such report", "is_error": true}).Want(200)
		close(answer)
		assert.JSONEq(t, `["no such report",1]`, p.Await(job, "completed").Get("[result.text,tool_errors]").Raw)
		assert.Equal(t, "called returned", callSteps(p, job))
		assert.Equal(t, []string{fmt.Sprint(status)}, listedField(p.Client, p.Base+"/webhook-tools/deliveries", "status_code"))
	}
}

func TestAResultIsRefusedOnceNothingWaitsForIt(t *testing.T) {
	t.Parallel()
	handler := harness.Listen(t, answerInTurn(202, 202))
	p := toolProject(t, handler.URL, M{"async": true})
	user, late := webhookToolUser(p), M{"result": "late"}

	cancelled := user.Await(user.Submit("desk", M{"query": "go"}), "waiting").Text("job_id")
	assert.Equal(t, "cancelled", user.Post(jobsRoute+cancelled+"/cancel", nil).Want(200).Text("status"))
	assertProblemSays(t, postResult(t, handler.All()[0], late), 410, "the job is cancelled")
	p.Do("DELETE", jobsRoute+cancelled, nil).Want(204)
	assertProblemSays(t, postResult(t, handler.All()[0], late), 404, "no such result URL")

	p.Do("PATCH", p.Base+"/webhook-tools/act", M{"result_timeout_seconds": 1}).Want(200)
	timedOut := anotherToolUser(p, "u2").Run("desk", M{"query": "go"})
	assert.Regexp(t, "outcome unknown.*not posted in time", timedOut.Text("result.text"))
	assertProblemSays(t, postResult(t, handler.All()[1], late), 410, "result_timeout_seconds")
	assert.Len(t, listedField(p.Client, p.Base+"/webhook-tools/deliveries?job_id="+timedOut.Text("job_id"), "id"), 1)

	assert.Equal(t, "done", anotherToolUser(p, "u3").Run("desk", M{"query": "go"}).Text("result.text"), "a 200 is the result")
	assertProblemSays(t, postResult(t, handler.All()[2], late), 409, "another result")
}

func TestOnlyAnAsyncToolWaitsAfterA202(t *testing.T) {
	t.Parallel()
	handler := harness.Listen(t, harness.Reply(202, "queued"))
	p := toolProject(t, handler.URL, nil)
	assert.Equal(t, "queued", webhookToolUser(p).Run("desk", M{"query": "go"}).Text("result.text"))
	assert.Equal(t, gjson.Null, handler.All()[0].Get("result_url").Type)
	assertProblemSays(t, p.Do("PATCH", p.Base+"/webhook-tools/act", M{"result_timeout_seconds": 60}), 422, "needs async")
	assertProblemSays(t, p.Do("PATCH", p.Base+"/webhook-tools/act", M{"async": true, "result_timeout_seconds": 30*86400 + 1}), 422, "result_timeout_seconds")
}
