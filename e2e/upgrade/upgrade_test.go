package upgrade

import (
	"context"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"

	"github.com/nightshift-agents/nightshift/e2e/harness"
)

// answers has a pattern for each job's answer.
var answers = map[string]string{
	"finished":    `^turn 1; done$`,
	"redelivered": `^turn 1; done$`,
	"owing":       `^turn 1; done$`,
	"unstarted":   `^turn 1; done$`,
	"approval":    `^turn 1; done; done$`,
	"second-turn": `^turn 2; done$`,
	"expired":     `^turn 1; 'hurry' was not called.*expired`,
	"parent":      `^turn 1; done; \{"text":"turn 1; done"\}$`,
	"subagent":    `^turn 1; done$`,
	"mid-model":   `^turn 1; done; found$`,
	"mid-tool":    `^turn 1; done; .*outcome unknown`,
	"mid-lookup":  `^turn 1; done$`,
	"scheduled":   `^turn 1; done$`,
	"triggered":   `^turn 1; done$`,
}

func TestWhatAReleaseStoredIsReadWholeAndItsJobsEnd(t *testing.T) {
	harness.SkipIfShort(t)
	folders, err := filepath.Glob("testdata/*")
	require.NoError(t, err)
	require.NotEmpty(t, folders)
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) { upgradeFrom(t, folder) })
	}
}

func upgradeFrom(t *testing.T, folder string) {
	f, dir := load(t, folder)
	peers := startPeers(t, &peers{received: slices.Clone(f.Received)})
	stack, err := harness.StartIn(dir, settings, "--no-worker")
	require.NoError(t, err)
	t.Cleanup(stack.Close)
	require.Equal(t, f.APIKey, stack.APIKey, "the stored key no longer works")
	p := devProject(t, stack)
	for route, before := range f.Reads {
		assertKept(t, route, gjson.ParseBytes(before), p.Get(route).Want(200).Result)
	}
	assert.NotEmpty(t, p.Get(p.Base+"/webhook-tools/deliveries?tool=charge").Text("data.0.tool_id"))

	f.skipLeapDay(t, connect(t, stack.Env["DATABASE_URL"]))
	// The time for a call's retries has run out, however new the fixture is.
	worker, _, err := stack.Join("worker", map[string]string{"NIGHTSHIFT_TOOL_RETRY_SECONDS": "1"})
	require.NoError(t, err)
	t.Cleanup(func() {
		if worker.Stop(syscall.SIGKILL); t.Failed() {
			t.Log(worker.Log())
		}
	})
	held := p.Get(jobRoute(f.Jobs["approval"])).Text("pending_approvals.0.call_id")
	assert.Equal(t, "project", p.Get(p.Base+"/webhook-tools/refund").Text("approver"))
	p.As(grant).Post(jobRoute(f.Jobs["approval"])+"/approvals/"+held, M{"approved": true}).Want(403)
	p.Post(jobRoute(f.Jobs["approval"])+"/approvals/"+held, M{"approved": true}).Want(200)
	f.Jobs["scheduled"] = p.Post(p.Base+"/schedules/"+f.ScheduleID+"/run", nil).Want(202).Text("job_id")
	f.Jobs["triggered"] = postEvent(p.Client, f.TriggerPath, "{}").Text("job_id")
	want := maps.Clone(answers)
	if f.hasEveryWait() {
		endWaits(t, f, p, peers)
		maps.Copy(want, answersAfterWaits)
	}

	for name, answer := range want {
		assert.Regexp(t, answer, p.Await(f.Jobs[name], "completed").Text("result.text"), name)
		if name != "subagent" {
			awaitCallback(p.Client, f.Jobs[name], "delivered")
		}
	}
	for name, status := range map[string]int{"finished": 200, "subagent": 200, "scheduled": 404, "triggered": 404} {
		p.As(grant).Get(jobRoute(f.Jobs[name])).Want(status)
	}
	assertVersionsBegin(t, f, p)
	assertOwedIsSentUnchanged(t, f, peers)
	assertNoSideEffectRepeats(t, f, peers)
	assertTemporalGoesOn(t, f, stack)
	assertScheduleIsArmed(t, stack, f.ScheduleID, p.Get(p.Base+"/schedules/"+f.ScheduleID+"/next-runs").Want(200).Get("data.0").Time())
	assertDefinitionsExport(t, f, p)
}

// assertScheduleIsArmed checks that a worker will next look at the release's schedule when that is due.
func assertScheduleIsArmed(t *testing.T, stack *harness.Stack, id string, next time.Time) {
	db := connect(t, stack.Env["DATABASE_URL"])
	harness.Until(t, func() (armed bool) {
		require.NoError(t, db.QueryRow(t.Context(), "SELECT due_at = $1 FROM schedules WHERE id = $2", next, id).Scan(&armed))
		return armed
	})
}

// assertKept checks that every value of the release's answer is in today's. Today's may have more fields.
func assertKept(t *testing.T, path string, before, now gjson.Result) {
	if !before.IsObject() && !before.IsArray() {
		assert.Equal(t, before.Value(), now.Value(), path)
		return
	}
	if before.IsArray() {
		assert.Len(t, now.Array(), len(before.Array()), path)
	}
	before.ForEach(func(key, value gjson.Result) bool {
		assertKept(t, path+"."+key.String(), value, now.Get(gjson.Escape(key.String())))
		return true
	})
}

func assertOwedIsSentUnchanged(t *testing.T, f fixture, peers *peers) {
	for _, old := range f.Received {
		if slices.Contains([]string{"/callback owing", "/callback redelivered", "/callback backlog"}, old.To) || strings.HasPrefix(old.To, "/events") {
			harness.Until(t, func() bool {
				return slices.ContainsFunc(peers.sent("")[len(f.Received):], func(r request) bool { return r == old })
			})
		}
	}
	for name, attempts := range map[string]int{"finished": 1, "owing": 3, "redelivered": 3, "mid-tool": 1} {
		assert.Len(t, peers.sent("/callback "+name), attempts, name)
	}
	for prefix, secret := range map[string]string{"/callback": callbackSecret, "/events": f.Secrets["events"]} {
		for _, r := range peers.sent(prefix) {
			assert.Equal(t, harness.Signature(secret, r.Body), r.Signature, r.To)
		}
	}
}

func assertNoSideEffectRepeats(t *testing.T, f fixture, peers *peers) {
	for _, call := range peers.sent("/tools/") {
		tool := gjson.Get(call.Body, "tool").Str
		assert.Equal(t, harness.Signature(f.Secrets[tool], call.Body), call.Signature, call.To)
		assert.Equal(t, `["user-1","shop-1"]`, gjson.Get(call.Body, "[subject,tenant_id]").Raw, call.To)
		if tool == "slow_lookup" || tool == "busy" {
			attempts := peers.sent(call.To)
			require.Len(t, attempts, 2, call.To)
			for name, value := range gjson.Parse(attempts[0].Body).ForEach {
				assert.Equal(t, value.Raw, gjson.Get(attempts[1].Body, name.Str).Raw, "a call that is idempotent, or did not run, keeps its %s", name)
			}
		} else {
			assert.Len(t, peers.sent(call.To), 1, call.To)
		}
	}
	assert.Empty(t, peers.sent("/tools/hurry"))
	assert.Equal(t, []request{{To: "/mcp mid-model", Signature: mcpCredential}}, peers.sent("/mcp"))
}

// assertTemporalGoesOn checks that no workflow of a job is left open, and that the release's Temporal Schedule is removed.
func assertTemporalGoesOn(t *testing.T, f fixture, stack *harness.Stack) {
	temporal, err := client.Dial(client.Options{HostPort: stack.TemporalAddress, Logger: log.NewStructuredLogger(slog.New(slog.DiscardHandler))})
	require.NoError(t, err)
	defer temporal.Close()
	ctx, cancel := context.WithTimeout(t.Context(), harness.Patience)
	defer cancel()
	for name, job := range f.Jobs {
		// Temporal may already have deleted the workflow of a job that had finished.
		if !slices.Contains([]string{"finished", "redelivered", "origin", "backlog"}, name) {
			assert.NoError(t, temporal.GetWorkflow(ctx, "job-"+job, "").Get(ctx, nil), name)
		}
	}
	harness.Until(t, func() bool {
		_, err = temporal.ScheduleClient().GetHandle(ctx, "schedule-"+f.ScheduleID).Describe(ctx)
		return err != nil
	})
	assert.ErrorAs(t, err, new(*serviceerror.NotFound))
}

func jobRoute(id string) string { return "/v1/agents/jobs/" + id }

func awaitCallback(c harness.Client, job, status string) {
	harness.Until(c.T, func() bool { return c.Get(jobRoute(job)).Want(200).Text("callback.status") == status })
}

// postEvent sends a signed event to a trigger.
func postEvent(c harness.Client, path, body string) harness.Response {
	return harness.Client{T: c.T, URL: c.URL}.With("X-Signature", harness.Signature(triggerSecret, body)).Post(path, body).Want(202)
}
