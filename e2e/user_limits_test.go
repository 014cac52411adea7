package e2e

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

var hello = M{"query": "hi"}

// projectWithLimits has an agent "slow", whose jobs stay open until the test ends.
func projectWithLimits(t *testing.T, settings M) harness.Project {
	p := stack.Project(t)
	p.Agent("slow", nil, modelAlways(scripted.Turn{Delay: time.Hour}))
	p.Do("PATCH", p.Base, settings).Want(200)
	t.Cleanup(func() {
		owner := harness.Caller{URL: p.URL, Header: p.Header}
		open, _ := owner.Call("GET", "/v1/agents/jobs?limit=1000", nil)
		for _, job := range open.Get("data.#.job_id").Array() {
			_, _ = owner.Call("POST", jobsRoute+job.Str+"/cancel", nil) // some have ended already
		}
	})
	return p
}

// assertPastLimit checks that a submit is refused in a limit's name, and returns the Retry-After.
func assertPastLimit(c harness.Client, limit string) time.Duration {
	c.T.Helper()
	res := c.Post("/v1/agents/slow", hello)
	assertProblemSays(c.T, res, 429, "raise the project's "+limit+"$")
	seconds, err := strconv.Atoi(res.Header.Get("Retry-After"))
	require.NoError(c.T, err)
	return time.Duration(seconds) * time.Second
}

func TestOneTokenCannotFillTheProjectsBacklog(t *testing.T) {
	t.Parallel()
	p, small := projectWithLimits(t, M{}), map[string]string{"NIGHTSHIFT_MAX_BACKLOG": "130"}
	assert.JSONEq(t, `[{"open_jobs":100},{}]`, p.Get(p.Base).Get("[subject_limits,tenant_limits]").Raw)
	flooder, other, apis := p.As(M{"subject": "flooder"}), p.As(M{"subject": "other"}), []string{joinedAPI(t, small), p.URL}
	var accepted atomic.Int32
	var wg sync.WaitGroup
	for i := range 16 {
		wg.Go(func() {
			client := flooder
			client.URL = apis[i%2]
			for range 25 {
				if res := client.Post("/v1/agents/slow", hello); res.Status == 202 {
					accepted.Add(1)
				} else {
					assertProblemSays(t, res, 429, "subject_limits.open_jobs")
				}
			}
		})
	}
	wg.Wait()
	assert.EqualValues(t, 100, accepted.Load(), "through two API processes at once")
	jobs := listedField(flooder, "/v1/agents/jobs?limit=1000", "job_id")
	require.Len(t, jobs, 100)
	assert.Equal(t, 5*time.Second, assertPastLimit(flooder, "subject_limits.open_jobs"))

	other.URL = apis[0]
	other.Submit("slow", hello)
	p.As(M{"subject": "flooder", "tenant_id": "another shop"}).Submit("slow", hello)
	flooder.Post(jobsRoute+jobs[0]+"/cancel", nil)
	harness.Until(t, func() bool { return flooder.Post("/v1/agents/slow", hello).Status == 202 })
}

func TestASubjectAtItsLimitLosesNoUnattendedWork(t *testing.T) {
	t.Parallel()
	p := projectWithLimits(t, M{"subject_limits": M{"open_jobs": 1}})
	p.Agent("quick", nil, modelAlways(scripted.Say("done")))
	p.Agent("manager", M{"subagents": []string{"quick"}}, harness.CallThenRelay("quick", `{"query":"go"}`))
	grant := M{"subject": "u1", "capabilities": []string{"subagents"}}
	user := p.As(grant)
	assert.Contains(t, user.Run("manager", hello).Text("result.text"), "done", "a subagent takes no room")

	schedule := p.Post(p.Base+"/schedules", M{"name": "s", "cron": "0 0 1 1 *", "timezone": "UTC", "agent": "slow", "query": "go", "run_as": grant}).Want(201).Text("id")
	p.Post(p.Base+"/schedules/"+schedule+"/run", nil).Want(202)
	keyed := user.With("Idempotency-Key", "first")
	first := keyed.Submit("slow", hello)
	user.Submit("slow", M{"query": "no, this", "session_id": user.Get(jobsRoute + first).Text("session_id"), "on_busy": "interrupt"})
	assertPastLimit(user.With("Idempotency-Key", "second"), "subject_limits.open_jobs")
	assert.Equal(t, first, keyed.Submit("slow", hello), "a retry is no new job")

	trigger := p.Post(p.Base+"/triggers", M{"name": "t", "signature": "none", "agent": "quick", "query": "go", "run_as": grant}).Want(201).Text("url")
	p.Await(harness.Client{T: t}.Post(trigger, M{}).Want(202).Text("job_id"), "completed")

	p.Do("PATCH", p.Base, M{"subject_limits": nil}).Want(200)
	user.With("Idempotency-Key", "second").Submit("slow", hello)
	assertProblemSays(t, p.Do("PATCH", p.Base, M{"subject_limits": M{"open_jobs": 0}}), 422, "^subject_limits.open_jobs")
}

func TestEachLimitHoldsForASubjectAndForATenant(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"subject_limits", "tenant_limits"} {
		for limit, value := range map[string]int{"open_jobs": 2, "submits_per_minute": 2, "tokens_per_day": 150} {
			t.Run(kind+"."+limit, func(t *testing.T) {
				t.Parallel()
				harness.AvoidMidnight()
				p := projectWithLimits(t, M{kind: M{limit: value}})
				p.Agent("costly", nil, modelAlways(scripted.Turn{Text: "ok", Usage: core.Usage{InputTokens: 90, OutputTokens: 10}}))
				user, colleague := p.As(M{"subject": "u1", "tenant_id": "a"}), p.As(M{"subject": "u2", "tenant_id": "a"})
				for range 2 {
					if limit == "open_jobs" {
						user.Submit("slow", hello)
					} else {
						user.Run("costly", hello)
					}
				}
				wait := assertPastLimit(user, kind+"."+limit)
				if limit == "tokens_per_day" {
					assert.WithinDuration(t, time.Now().Truncate(24*time.Hour).Add(24*time.Hour), time.Now().Add(wait), time.Minute)
				}
				if kind == "tenant_limits" {
					assertPastLimit(colleague, kind+"."+limit)
				} else {
					colleague.Submit("slow", hello)
				}
				p.As(M{"subject": "u1", "tenant_id": "b"}).Submit("slow", hello)
				p.Submit("slow", hello)
			})
		}
	}
}

func TestLargeClientToolsDoNotGrowTheAPIPastAMemoryCap(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("memory is read from Linux's /proc")
	}
	// The collector keeps the process under its cap only if what it holds fits. The rest of the margin is for the program's own pages.
	const maxGrowthMB = 220
	api, address, err := stack.Join("api", map[string]string{"GOMEMLIMIT": "160MiB"})
	require.NoError(t, err)
	t.Cleanup(func() { api.Stop(syscall.SIGTERM) })
	p := projectWithLimits(t, M{})
	p.Agent("desk", nil, modelAlways(scripted.Say("ok")))
	p.URL = address
	idle, err := api.PeakMemory()
	require.NoError(t, err)
	submit := func(user harness.Client, request int, keywords string) string {
		var tools []string
		for i := range 128 {
			tools = append(tools, fmt.Sprintf(`{"name":"t%d","parameters":{"title":"%d-%[1]d",%[3]s}}`, i, request, keywords))
		}
		stream := user.Stream("POST", "/v1/agents/desk", core.Object(`{"query":"hi","client_tools":[`+strings.Join(tools, ",")+`]}`))
		defer stream.Close()
		return listedField(user, "/v1/agents/jobs?limit=1", "job_id")[0]
	}
	branches := func(n int) string { return `"anyOf":[{}` + strings.Repeat(",{}", n) + "]" }

	without, with := p.As(grantWith()), p.As(grantWith("client_tools"))
	job := submit(without, 0, `"type":"no such type"`)
	assert.Contains(t, p.Await(job, "completed").Get("unavailable_tools").Raw, "client_tools", "the schemas were not even compiled")
	for request := range 24 {
		submit(without, request, branches(2500))
	}
	for request := range 8 {
		submit(with, request, branches(300))
	}
	peak, err := api.PeakMemory()
	require.NoError(t, err)
	t.Logf("the API grew from %.0f MB to %.0f MB", idle, peak)
	assert.Less(t, peak-idle, float64(maxGrowthMB))
}
