package e2e

import (
	"crypto/rand"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/core"
)

func TestBadInputGetsAProblemThatNamesTheFieldAndChangesNothing(t *testing.T) {
	t.Parallel()
	p, own := stack.Project(t), harness.Listen(t, nil)
	p.Tool("taken", own.URL, nil)
	var incompressible string
	for range 400 {
		incompressible += rand.Text()
	}
	expand := strings.NewReplacer(
		"$BASE", p.Base, "$URL", own.URL, "$HOST", strings.TrimPrefix(own.URL, "http://"), "$ID", core.NewID().String(), "$LONG", incompressible,
		"$HUGE", strings.Repeat("a", 1<<20), "$DEEP", strings.Repeat("[", 500)+strings.Repeat("]", 500),
	).Replace
	const submit, token, tools, agent = "POST /v1/agents/assistant", "POST $BASE/token", "POST $BASE/webhook-tools", "PUT $BASE/agents/desk"
	before := p.Get(p.Base + "/audit-log").Raw

	for _, c := range []struct {
		route, body string
		status      int
		detail      string
	}{
		{submit, ``, 400, `body is required`},
		{submit, `query=hi`, 400, `^body: is not JSON`},
		{submit, `{"query":"hi"} {}`, 400, `^body: is not JSON`},
		{submit, `{"query":"a","query":"b"`, 400, `^body: is not JSON`},
		{submit, "{\"query\":\"caf\xe9\"}", 400, `save it as UTF-8`},
		{submit, `{"query":"$HUGE"}`, 413, `larger than 1 MiB`},
		{submit, `null`, 422, `^body: expected object`},
		{submit, `{}`, 422, `^query: is required`},
		{submit, `{"query":7}`, 422, `^query: expected string`},
		{submit, `{"query":" \n"}`, 422, `^query: is empty`},
		{submit, `{"query":"hi","callbackUrl":"$URL"}`, 422, `^callbackUrl: .*write callback_url`},
		{submit, `{"query":"hi","Callback_URL":"$URL"}`, 422, `^Callback_URL: .*write callback_url`},
		{submit, `{"query":"hi","callback_url":"$URL","callback_url":null}`, 422, `^callback_url: .*appears twice`},
		{submit, `{"query":"hi","callback_url":""}`, 422, `^callback_url: expected length`},
		{submit, `{"query":"hi","callback_url":"/hook"}`, 422, `^callback_url: must be an absolute URL`},
		{submit, `{"query":"hi","callback_url":"http://me:hunter2@$HOST"}`, 422, `^callback_url: .*remove the part before the @`},
		{submit, `{"query":"hi","callback_secret":"hunter2hunter2"}`, 422, `^callback_secret: needs a callback_url`},
		{submit, `{"query":"hi","callback_url":"$URL","callback_secret":"hunter2"}`, 422, `^callback_secret: expected length >= 8`},
		{submit, `{"query":"hi","callback_url":"$URL","callback_secret":"€€€€€€€"}`, 422, `^callback_secret: expected length >= 8`},
		{submit, `{"query":"hi","callback_url":"$URL","callback_secret":"hunter2$LONG"}`, 422, `^callback_secret: expected length <= 128`},
		{submit, `{"query":"hi","metadata":[]}`, 422, `^metadata: expected object`},
		{submit, `{"query":"hi","metadata":{"a":"$LONG$LONG"}}`, 422, `^metadata: is larger than 16 KiB`},
		{submit, `{"query":"hi","metadata":{"a":$DEEP}}`, 422, `^metadata\.a.*nested more than 100 deep`},
		{submit, `{"query":"hi","metadata":{"a":1e400}}`, 422, `too large: send it as a string`},
		{submit, `{"query":"hi","session_id":"latest"}`, 422, `^session_id: must be a UUID`},
		{submit, `{"query":"hi","session_id":"$ID"}`, 404, `no such session`},
		{submit, `{"query":"hi","on_busy":"wait"}`, 422, `^on_busy: .*enqueue, reject, interrupt`},
		{submit, `{"query":"hi","client_tools":[{"name":"a"}]}`, 422, `^client_tools: .*text/event-stream`},
		{submit, `{"query":"hi","ccn":"010001"}`, 422, `^ccn: is not a field`},
		{"POST /v1/agents/code-research", `{"query":"hi","ccn":10001}`, 422, `^ccn: .*want string`},
		{"POST /v1/agents/nobody", `{"query":"hi"}`, 404, `no agent "nobody"`},
		{"POST /v1/agents/a%00b", `{"query":"hi"}`, 404, `^agent: `},
		{"POST /v1/webhooks", `{}`, 404, `no such route`},
		{"PUT /v1/agents/assistant", `{}`, 405, `takes POST`},
		{"GET /v1/agents/jobs/17", ``, 404, `^job_id: .*UUID`},
		{"GET /v1/agents/jobs/$ID?wait=soon", ``, 422, `^wait: must be a number`},
		{"GET /v1/agents/jobs?state=failed", ``, 422, `^state: is not a field`},
		{"GET /v1/agents/jobs?status=done", ``, 422, `^status: .*completed`},
		{"GET /v1/agents/jobs?status=failed&status=cancelled", ``, 422, `^status: appears twice`},
		{"GET /v1/agents/jobs?subject=", ``, 422, `^subject: is empty`},
		{"GET /v1/agents/jobs?subject=%00", ``, 422, `^subject: must be UTF-8 text`},
		{"GET /v1/agents/jobs?subject=100%", ``, 400, `percent-encode`},
		{"GET /v1/agents/jobs?session_id=1", ``, 422, `^session_id: must be a UUID`},
		{"GET /v1/agents/jobs?since=2027-01-01T09:00:00+01:00", ``, 422, `^since: .*write \+ as %2B`},
		{"GET /v1/agents/jobs?limit=0", ``, 422, `^limit: expected number >= 1`},
		{"GET /v1/agents/jobs?cursor=2", ``, 422, `^cursor: .*next_cursor`},
		{token, `{}`, 422, `^subject: is required`},
		{token, `{"subject":"a\u0000"}`, 422, `^subject: must be UTF-8 text`},
		{token, `{"subject":"u","allowedTools":[]}`, 422, `^allowedTools: is not a field`},
		{token, `{"subject":"u","capabilities":["all"]}`, 422, `^capabilities\[0\]: .*webhook_tools`},
		{token, `{"subject":"u","expires_in":86401}`, 422, `^expires_in: expected number <= 86400`},
		{token, `{"subject":"u","expires_in":99999999,"expires_in":null}`, 422, `^expires_in: .*appears twice`},
		{token, `{"subject":"u","expires_in":900.0}`, 422, `^expires_in: must be a whole number`},
		{token, `{"subject":"u","roles":["$LONG$LONG$LONG$LONG$LONG$LONG"]}`, 422, `shorten roles`},
		{"POST $BASE/subjects/$LONG/disable", ``, 422, `^subject: has more than 256 characters`},
		{tools, `{"name":"taken","url":"$URL"}`, 409, `^name: .*exists already`},
		{tools, `{"name":"cancel order","url":"$URL"}`, 422, `^name: .*letters, digits`},
		{tools, `{"name":"deliveries","url":"$URL"}`, 422, `^name: .*choose another`},
		{tools, `{"name":"a","url":"$URL","timeout_seconds":0}`, 422, `^timeout_seconds: expected number >= 1`},
		{tools, `{"name":"a","url":"$URL","parameters":{"type":"array"}}`, 422, `^parameters: must describe an object`},
		{tools, `{"name":"a","url":"$URL","parameters":{"$ref":"$URL/schema"}}`, 422, `^parameters: .*never loaded`},
		{"PATCH $BASE/webhook-tools/taken", `{"secret":"hunter2"}`, 422, `^secret: is not a field`},
		{"PATCH $BASE/webhook-tools/taken", `{"url":null}`, 422, `^url: must be an absolute URL`},
		{"POST $BASE/webhook-tools/taken/rotate", `{"overlapSeconds":0}`, 422, `^overlapSeconds: is not a field`},
		{"POST $BASE/callbacks/redeliver", `{"since":"yesterday"}`, 422, `^since: must be an RFC 3339 time`},
		{agent, `{"instructions":"a","model":"gpt-4o"}`, 422, `^model: .*openai/`},
		{agent, `{"instructions":"a","max_steps":-1}`, 422, `^max_steps: expected number >= 1`},
		{agent, `{"instructions":"a","input_schema":{"required":["metadata"]}}`, 422, `^input_schema: "metadata" is a field of every submit`},
		{"PUT $BASE/agents/assistant", `{"instructions":"a"}`, 422, `^name: .*reserved`},
		{"PATCH $BASE", `{"cors_origins":["*"]}`, 422, `^cors_origins: .*not an origin`},
	} {
		method, route, _ := strings.Cut(expand(c.route), " ")
		res := p.Do(method, route, expand(c.body))
		assertProblemSays(t, res, c.status, c.detail)
		assert.NotContains(t, res.Raw, "hunter2")
	}
	assert.Empty(t, listedField(p.Client, "/v1/agents/jobs", "job_id"))
	assert.Equal(t, before, p.Get(p.Base+"/audit-log").Raw)
	assert.Empty(t, own.All())
}

func TestAWrongSettingStopsStartUpWithOneLine(t *testing.T) {
	t.Parallel()
	// It speaks HTTP, so it is neither PostgreSQL nor Temporal, and its port is taken.
	own := strings.TrimPrefix(harness.Listen(t, nil).URL, "http://")
	for _, wrong := range [][2]string{
		{"DATABASE_URL", ""},
		{"DATABASE_URL", "postgres://me:hunter2@" + own + "/jobs"},
		{"DATABASE_URL", "postgres://me:hunter2%@" + own},
		{"NIGHTSHIFT_ENCRYPTION_KEY", "hunter2"},
		{"NIGHTSHIFT_ENCRYPTION_KEY", strings.Repeat("hunter2", 5)},
		{"NIGHTSHIFT_MODEL", "gpt-4o"},
		{"NIGHTSHIFT_LISTEN", own},
		{"TEMPORAL_ADDRESS", own},
		{"TEMPORAL_NAMESPACE", "absent"},
	} {
		settings := map[string]string{"NIGHTSHIFT_LISTEN": "127.0.0.1:0"}
		settings[wrong[0]] = wrong[1]
		process, err := harness.Spawn(t.TempDir(), stack.Settings(settings), "serve")
		require.NoError(t, err)
		t.Cleanup(func() { process.Stop(syscall.SIGKILL) })
		harness.Until(t, func() bool { return process.Log() != "" })
		require.Regexp(t, `^nightshift: .*`+wrong[0]+`.*\n$`, process.Log())
		assert.NotContains(t, process.Log(), "hunter2")
		assert.Equal(t, 1, process.Stop(0), "signal 0 only waits")
	}
}
