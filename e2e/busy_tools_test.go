package e2e

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/devstack/port"
)

// appBeingDeployed returns an address that refuses connections, except between a call of start and a call of the stop that it returns.
func appBeingDeployed(t *testing.T, handler http.Handler) (address string, start func() (stop func())) {
	claim, err := port.Free()
	require.NoError(t, err)
	t.Cleanup(claim.Release)
	return "http://" + claim.Address(), func() func() {
		listener, err := net.Listen("tcp4", claim.Address())
		require.NoError(t, err)
		app := &http.Server{Handler: handler, ReadHeaderTimeout: harness.Patience}
		// A call that met a kept connection just as it was closed would have an unknown outcome.
		app.SetKeepAlivesEnabled(false)
		go func() { _ = app.Serve(listener) }()
		stop := func() { _ = app.Close() }
		t.Cleanup(stop)
		return stop
	}
}

// busy answers with a status and Retry-After for the first few requests, and then with 200.
func busy(status int, retryAfter string, times int) func(int, http.ResponseWriter, *http.Request) {
	return func(n int, w http.ResponseWriter, r *http.Request) {
		if n > times {
			harness.Reply(200, "done")(n, w, r)
			return
		}
		w.Header().Set("Retry-After", retryAfter)
		harness.Reply(status, "busy")(n, w, r)
	}
}

func TestACallIsTriedUntilTheAppIsBackWhileStaffWatch(t *testing.T) {
	t.Parallel()
	var calls atomic.Int32
	address, start := appBeingDeployed(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		harness.Reply(200, "done")(int(calls.Add(1)), w, r)
	}))
	p := toolProject(t, address, nil)
	p.Agent("desk", M{"timeout_seconds": 10}, harness.CallThenRelay("act", `{}`))
	job := webhookToolUser(p).Submit("desk", M{"query": "go"})
	// This outlasts both the job's timeout_seconds and the patience of an end-user's stream.
	for events, waited := p.Stream("GET", jobsRoute+job+"/events", nil), time.Duration(0); waited <= 10*time.Second; {
		seen := events.Until("tool.retrying")
		retry := seen[len(seen)-1]
		require.Equal(t, "connection refused", retry.Get("reason").Str)
		waited = retry.Get("retry_at").Time().Sub(retry.Get("since").Time())
	}
	assert.JSONEq(t, `["tool_retry","act"]`, p.Await(job, "waiting").Get("[waiting.reason,waiting.tool]").Raw)
	start()
	assert.JSONEq(t, `["done",0]`, p.Await(job, "completed").Get("[result.text,tool_errors]").Raw)
	assert.EqualValues(t, 1, calls.Load())
	assert.Regexp(t, "^called( retrying resent)+ returned$", callSteps(p, job))
	attempts := listedField(p.Client, p.Base+"/webhook-tools/deliveries", "attempt")
	assert.Equal(t, fmt.Sprint(len(attempts)), attempts[0])
}

func TestACallWaitsForAnMCPServerThatIsBeingRestarted(t *testing.T) {
	t.Parallel()
	var calls atomic.Int32
	server := mcp.NewServer(&mcp.Implementation{Name: "crm"}, nil)
	server.AddTool(&mcp.Tool{Name: "act", InputSchema: M{"type": "object"}}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprint("call ", calls.Add(1))}}}, nil
	})
	address, start := appBeingDeployed(t, mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil))
	stop, p := start(), stack.Project(t)
	p.Post(p.Base+"/mcp-servers", M{"name": "crm", "url": address}).Want(201)
	model, thinking, release := modelHeld(harness.CallThenRelay("crm__act", `{}`))
	p.Agent("desk", nil, model)
	job := p.As(grantWith("mcp_tools")).Submit("desk", M{"query": "go"})
	<-thinking
	stop()
	close(release)
	harness.Until(t, func() bool { return strings.Count(callSteps(p, job), "retrying") >= 2 })
	start()
	assert.Equal(t, "call 1", p.Await(job).Text("result.text"))
}

func TestRetryAfterBringsTheSameCallAgain(t *testing.T) {
	t.Parallel()
	for _, status := range []int{429, 503} {
		handler := harness.Listen(t, busy(status, "2", 1))
		assert.Equal(t, "done", webhookToolUser(toolProject(t, handler.URL, nil)).Run("desk", M{"query": "go"}).Text("result.text"))
		calls := handler.All()
		require.Len(t, calls, 2)
		assert.Equal(t, calls[0].Raw, calls[1].Raw)
		assert.GreaterOrEqual(t, calls[1].At.Sub(calls[0].At), 1999*time.Millisecond)
	}
}

func TestAnEndUserWhoStreamsIsNotKeptWaiting(t *testing.T) {
	t.Parallel()
	handler := harness.Listen(t, busy(503, "280", 100))
	user := webhookToolUser(toolProject(t, handler.URL, nil))
	waiting := user.Await(user.Submit("desk", M{"query": "go"}), "waiting").Text("job_id")
	for _, events := range []*harness.Events{user.Stream("POST", "/v1/agents/desk", M{"query": "go"}), user.Stream("GET", jobsRoute+waiting+"/events", nil)} {
		seen := events.Until("tool.returned")
		result := seen[len(seen)-1]
		assert.JSONEq(t, `["failed",true]`, result.Get("[outcome,undelivered]").Raw)
		assert.Regexp(t, "^'act' returned 503: busy\n.*someone is waiting", result.Get("result").Str)
	}
	assert.Len(t, handler.All(), 2)
}

func TestAWaitForARetryEndsWithItsJob(t *testing.T) {
	t.Parallel()
	handler := harness.Listen(t, busy(429, "280", 100))
	p := toolProject(t, handler.URL, nil)
	user := webhookToolUser(p)
	waiting := func() string {
		return user.Await(user.Submit("desk", M{"query": "go", "callback_url": harness.Listen(t, nil).URL}), "waiting").Text("job_id")
	}
	cancelled, disabled := waiting(), waiting()
	user.Post(jobsRoute+cancelled+"/cancel", nil).Want(200)
	p.Post(p.Base+"/subjects/u1/disable", nil).Want(200)
	assert.Equal(t, "cancelled", callbackSettled(p.Client, cancelled).Text("error_code"))
	assert.Equal(t, "subject_disabled", callbackSettled(p.Client, disabled).Text("error_code"))
	assert.Len(t, handler.All(), 2)
}

func TestAScheduledRunFailsIfItsRequiredToolWasNotReached(t *testing.T) {
	t.Parallel()
	p, callbacks := toolProject(t, harness.Listen(t, busy(503, "3600", 1)).URL, nil), harness.Listen(t, nil)
	spec := M{"agent": "desk", "run_as": grantWith("webhook_tools"), "required_tools": []string{"act"}, "callback_url": callbacks.URL}
	run := p.Base + "/schedules/" + postSchedule(p, spec).Want(201).Text("id") + "/run"
	failed := p.Await(p.Post(run, nil).Want(202).Text("job_id"), "failed")
	assert.JSONEq(t, `["required_tool_failed",1]`, failed.Get("[error_code,tool_errors]").Raw)
	assert.Contains(t, callbacks.Await(1)[0].Get("error").Str, `the last call to the required tool "act" was not delivered: 'act' returned 503: busy`)
	done := p.Await(p.Post(run, nil).Want(202).Text("job_id"), "completed")

	assert.Equal(t, []string{failed.Text("job_id")}, jobsWhere(p.Client, "tool_errors=true"))
	assert.Equal(t, []string{done.Text("job_id")}, jobsWhere(p.Client, "tool_errors=false"))
	assertProblemSays(t, p.Get("/v1/agents/jobs?tool_errors=some"), 422, "tool_errors")
}

func TestRaisingMaxConcurrencyLetsTheLineIn(t *testing.T) {
	t.Parallel()
	handler := harness.Listen(t, answerInTurn(answerNever))
	p := toolProject(t, handler.URL, M{"max_concurrency": 1, "timeout_seconds": 600})
	user := webhookToolUser(p)
	user.Submit("desk", M{"query": "go"})
	handler.Await(1)
	second := user.Await(user.Submit("desk", M{"query": "go"}), "waiting")
	assert.JSONEq(t, `{"reason":"tool_concurrency","tool":"act"}`, second.Get("waiting").Raw)
	p.Do("PATCH", p.Base+"/webhook-tools/act", M{"max_concurrency": 2}).Want(200)
	user.Await(second.Text("job_id"), "completed")
	assert.Equal(t, "queued called returned", callSteps(p, second.Text("job_id")))
}

func TestToolWaitsAcrossWorkers(t *testing.T) {
	t.Parallel()
	c := cluster{Stack: ownStack(t, nil, "--no-worker")}
	t.Run("a batch", c.batchOnASmallHandler)
	t.Run("a worker dies", c.workerDiesDuringToolWaits)
}

// batchOnASmallHandler runs 300 jobs on a handler that takes 10 at once. It logs how long that took, and asserts no time.
func (c cluster) batchOnASmallHandler(t *testing.T) {
	c.worker(t, nil)
	c.worker(t, nil)
	var open, refused atomic.Int32
	handler := harness.Listen(t, func(_ int, w http.ResponseWriter, _ *http.Request) {
		defer open.Add(-1)
		if open.Add(1) > 10 {
			refused.Add(1)
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		time.Sleep(100 * time.Millisecond)
	})
	p, callbacks := c.Project(t), harness.Listen(t, nil)
	p.Do("PATCH", p.Base, M{"subject_limits": M{"open_jobs": 300}}).Want(200)
	p.Tool("act", handler.URL, M{"max_concurrency": 10})
	p.Agent("desk", nil, harness.CallThenRelay("act", `{}`))
	user, start := webhookToolUser(p), time.Now()
	for range 300 {
		user.Submit("desk", M{"query": "go", "callback_url": callbacks.URL})
	}
	for _, callback := range callbacks.Await(300) {
		require.Equal(t, "completed", callback.Get("status").Str)
	}
	t.Log("300 jobs took", time.Since(start))
	assert.Len(t, handler.All(), 300)
	assert.Zero(t, refused.Load())
	assert.Empty(t, jobsWhere(p.Client, "tool_errors=true"))
}

func (c cluster) workerDiesDuringToolWaits(t *testing.T) {
	// The project gets two slots and the open call holds one, so a wait that held a slot would keep the next job from starting.
	worker, p := c.worker(t, map[string]string{"NIGHTSHIFT_WORKER_SLOTS": "4"}), c.Project(t)
	export, narrow := harness.Listen(t, answerInTurn(202)), harness.Listen(t, answerInTurn(answerNever))
	p.Tool("export", export.URL, M{"async": true})
	p.Tool("narrow", narrow.URL, M{"max_concurrency": 1, "timeout_seconds": 600})
	submit := func(tool string) string {
		p.Agent(tool, nil, harness.CallThenRelay(tool, `{}`))
		return webhookToolUser(p).Submit(tool, M{"query": "go"})
	}
	waitingFor := func(reason, job string) string {
		harness.Until(t, func() bool { return p.Get(jobsRoute+job).Text("waiting.reason") == reason })
		return job
	}
	exporting, holding := waitingFor("tool_result", submit("export")), submit("narrow")
	narrow.Await(1)
	queued := waitingFor("tool_concurrency", anotherToolUser(p, "u2").Submit("narrow", M{"query": "go"}))
	p.Tool("busy", harness.Listen(t, busy(503, "15", 1)).URL, nil)
	retrying := waitingFor("tool_retry", submit("busy"))

	worker.Stop(syscall.SIGKILL)
	postResult(t, export.All()[0], M{"result": "done"}).Want(200)
	c.worker(t, nil)
	for _, job := range []string{exporting, queued, retrying} {
		assert.Equal(t, "done", p.Await(job, "completed").Text("result.text"))
	}
	assert.Contains(t, p.Await(holding).Text("result.text"), "outcome unknown")
	assert.Len(t, narrow.All(), 2)
}
