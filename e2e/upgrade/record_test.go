package upgrade

import (
	"encoding/json"
	"flag"
	"maps"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
)

var record = flag.String("record", "", "record a fixture of this name from NIGHTSHIFT_TEST_BINARY")

var grant = M{
	"subject": "user-1", "tenant_id": "shop-1",
	"capabilities": []string{"webhook_tools", "mcp_tools", "approvals", "subagents", "client_tools", "follow_ups"},
}

// recorder drives the release.
type recorder struct {
	fixture
	harness.Project
	peers *peers
	user  harness.Client
}

func TestRecord(t *testing.T) {
	if *record == "" {
		t.Skip("give -record to make a fixture")
	}
	peers := startPeers(t, &peers{recording: true})
	stack, err := harness.Start(settings)
	require.NoError(t, err)
	t.Cleanup(stack.Close)
	r := &recorder{Project: devProject(t, stack), peers: peers, fixture: fixture{
		EncryptionKey: stack.Env["NIGHTSHIFT_ENCRYPTION_KEY"], APIKey: stack.APIKey,
		Secrets: map[string]string{}, Jobs: map[string]string{}, Reads: map[string]json.RawMessage{},
	}}
	r.define()
	r.startJobs()
	stack.Stop(syscall.SIGKILL)

	// An API process with no Temporal accepts one more job, and shows the stored state, which now stands still.
	database := startPostgres(t, stack.Dir)
	api, address, err := stack.Join("api", map[string]string{"NIGHTSHIFT_TEMPORAL_UI_URL": ""})
	require.NoError(t, err)
	r.URL, r.user.URL = address, address
	r.submit("unstarted charge", nil)
	r.startWaitsWithoutWorker()
	r.read()
	api.Stop(syscall.SIGKILL)
	r.Received = peers.sent("")
	r.save(t, filepath.Join("testdata", *record), database)
}

func (r *recorder) define() {
	for name, spec := range map[string]M{
		"charge": nil, "refund": {"requires_approval": true}, "hurry": {"requires_approval": true, "approval_timeout_seconds": 20},
		"slow_charge": {"timeout_seconds": 600}, "slow_lookup": {"timeout_seconds": 600, "idempotent": true},
		"slow_single": {"timeout_seconds": 600, "max_concurrency": 1}, "report": {"async": true}, "busy": nil,
	} {
		r.Secrets[name] = r.Tool(name, peersURL+"/tools/"+name, spec)
	}
	r.Post(r.Base+"/mcp-servers", M{"name": "crm", "url": peersURL + "/mcp", "headers": M{"Authorization": mcpCredential}}).Want(201)
	r.Do(http.MethodPut, r.Base+"/agents/clerk", M{"instructions": "Help the desk.", "model": "openai/scripted"}).Want(200)
	r.Do(http.MethodPut, r.Base+"/agents/desk", M{"instructions": "Do as asked.", "model": "openai/scripted", "subagents": []string{"clerk"}}).Want(200)

	// The schedule is rarely due, so that no run of it comes between those that the test counts.
	schedule := jobBody("scheduled charge", M{"agent": "desk", "run_as": grant, "cron": "0 3 29 2 *", "timezone": "Europe/Berlin"})
	r.ScheduleID = r.Post(r.Base+"/schedules", schedule).Want(201).Text("id")
	r.TriggerPath, r.user = r.addTrigger("triggered charge", nil), r.As(grant)
}

// addTrigger returns the path of a new trigger.
func (r *recorder) addTrigger(query string, more M) string {
	trigger := jobBody(query, M{"agent": "desk", "run_as": grant, "secret": triggerSecret})
	maps.Copy(trigger, more)
	hook, err := url.Parse(r.Post(r.Base+"/triggers", trigger).Want(201).Text("url"))
	require.NoError(r.T, err)
	return hook.Path
}

func (r *recorder) awaitRequests(to string, n int) {
	harness.Until(r.T, func() bool { return len(r.peers.sent(to)) >= n })
}

// startJobs leaves a job in each state. A request that hangs is given up after 10 s, so the deliveries come last.
func (r *recorder) startJobs() {
	awaitCallback(r.Client, r.submit("finished charge", nil), "delivered")
	awaitCallback(r.Client, r.submit("redelivered charge", nil), "failed")

	session := r.Await(r.submit("approval charge refund", nil), "waiting").Text("session_id")
	r.submit("second-turn charge", M{"session_id": session})
	r.submit("parent charge clerk", nil)
	r.submit("mid-model charge crm__find", nil)
	r.submit("mid-tool charge slow_charge", nil)
	r.submit("mid-lookup slow_lookup", nil)
	r.awaitRequests("/model", 2)
	r.awaitRequests("/tools/slow_", 2)
	r.Jobs["subagent"] = r.Get("/v1/agents/jobs?parent_job_id=" + r.Jobs["parent"]).Want(200).Text("data.0.job_id")
	r.startWaits()

	r.Secrets["events"] = r.Do(http.MethodPut, r.Base+"/webhook", M{"url": peersURL + "/events"}).Want(200).Text("secret")
	r.Await(r.submit("expired hurry", nil), "waiting")
	r.submit("owing charge", nil)
	r.Post(jobRoute(r.Jobs["redelivered"])+"/redeliver", nil).Want(202)
	r.awaitRequests("/events", 2)
	r.awaitRequests("/callback redelivered", 2)
	r.awaitRequests("/callback owing", 2)
}

func jobBody(query string, more M) M {
	body := M{"query": query, "metadata": M{"job": strings.Fields(query)[0]}, "callback_url": peersURL + "/callback", "callback_secret": callbackSecret}
	maps.Copy(body, more)
	return body
}

func (r *recorder) submit(query string, more M) string {
	id := r.user.Submit("desk", jobBody(query, more))
	r.Jobs[strings.Fields(query)[0]] = id
	return id
}

func (r *recorder) read() {
	routes := []string{"/v1/agents/jobs", "/v1/approvals", "/v1/sessions"}
	for _, path := range []string{
		"", "/agents/desk", "/agents/clerk", "/audit-log", "/keys", "/mcp-servers", "/schedules", "/triggers",
		"/webhook", "/webhook-tools", "/webhook-tools/deliveries", "/callbacks/deliveries",
	} {
		routes = append(routes, r.Base+path)
	}
	for _, job := range r.Jobs {
		routes = append(routes, jobRoute(job), jobRoute(job)+"/steps", "/v1/sessions/"+r.Get(jobRoute(job)).Text("session_id")+"/messages")
	}
	for _, route := range routes {
		r.Reads[route] = json.RawMessage(r.Get(route).Want(200).Raw)
	}
}
