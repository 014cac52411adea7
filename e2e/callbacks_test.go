package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

func TestACallbackHasExactlyTheContractsFields(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	for status, c := range map[string]struct {
		turn           scripted.Turn
		kind, secret   string
		result, reason string
		metadata       any
	}{
		"completed": {scripted.Say("a&b<c>"), "completed", core.NewSecret(), `{"text":"a&b<c>"}`, "^$", M{"order": 9007199254740993}},
		"failed":    {scripted.Turn{Status: 401, Error: "wrong model key"}, "failed", "sécret of my own", "null", "wrong model key", nil},
		"cancelled": {scripted.Turn{Delay: time.Hour}, "failed", "", "null", "cancelled", nil},
	} {
		receiver := harness.Listen(t, nil)
		p.Agent("help-desk", nil, modelAlways(c.turn))
		id := p.Submit("help-desk", M{"query": "hi", "callback_url": receiver.URL, "callback_secret": core.NonZero(c.secret), "metadata": c.metadata})
		if status == "cancelled" {
			p.Post(jobsRoute+id+"/cancel", nil).Want(200)
		}
		job, got := callbackSettled(p.Client, id), receiver.Await(1)[0]

		metadata := ""
		if c.metadata != nil {
			metadata = `,"metadata":{"order":9007199254740993}`
		}
		assert.Equal(t, fmt.Sprintf(`{"id":"evt_%s","type":"agent.job.%s","created_at":%s,"job_id":%q,"status":%q,"agent_type":"help_desk","result":%s,"error":%s,"latency_ms":%s%s}`,
			strings.ReplaceAll(id, "-", ""), c.kind, job.Get("finished_at").Raw, id, status, c.result, job.Get("error").Raw, job.Get("latency_ms").Raw, metadata), got.Raw)
		assert.Equal(t, c.result, job.Get("result").Raw)
		assert.Regexp(t, c.reason, job.Text("error"))
		assert.InDelta(t, core.Millis(job.Get("finished_at").Time().Sub(job.Get("created_at").Time())), job.Get("latency_ms").Float(), 0.001)
		assert.JSONEq(t, `{"status":"delivered","attempts":1}`, job.Get("callback").Raw)
		assert.Equal(t, got.Get("id").String(), got.Header.Get("webhook-id"))
		if c.secret == "" {
			assert.Empty(t, got.Header.Get("X-RCI-Signature")+got.Header.Get("webhook-signature"))
			continue
		}
		assert.Equal(t, []string{signatureOf(c.secret, got.Raw)}, got.Header.Values("X-RCI-Signature"))
		assert.NoError(t, officiallyVerified(c.secret, got))
		assert.Error(t, officiallyVerified(core.NewSecret(), got))
	}
}

func TestCallbackRetryRules(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	elsewhere := harness.Listen(t, nil)
	cases := []struct {
		reply func(int, http.ResponseWriter, *http.Request)
		fate  string
		// logged is each attempt's status code, newest first.
		logged []string

		job      string
		receiver *harness.Receiver
	}{
		{reply: answerInTurn(500, 429), fate: "delivered", logged: []string{"200", "429", "500"}},
		{reply: answerInTurn(503, answerDropped, 502), fate: "failed", logged: []string{"502", "", "503"}},
		{reply: answerInTurn(answerNever), fate: "delivered", logged: []string{"200", ""}},
		{reply: answerInTurn(500, 404), fate: "failed", logged: []string{"404", "500"}},
		{reply: answerInTurn(408), fate: "failed", logged: []string{"408"}},
		{reply: answerInTurn(204), fate: "delivered", logged: []string{"204"}},
		{reply: answerEndlessly, fate: "delivered", logged: []string{"200"}},
		{reply: func(_ int, w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, elsewhere.URL, http.StatusFound)
		}, fate: "failed", logged: []string{"302"}},
	}
	for i := range cases {
		c := &cases[i]
		c.receiver = harness.Listen(t, c.reply)
		c.job = p.Submit("assistant", M{"query": "hi", "callback_url": c.receiver.URL, "callback_secret": "a secret"})
	}
	for _, c := range cases {
		job := callbackSettled(p.Client, c.job)
		assert.Equal(t, "completed", job.Text("status"))
		assert.JSONEq(t, fmt.Sprintf(`{"status":%q,"attempts":%d}`, c.fate, len(c.logged)), job.Get("callback").Raw)
		assert.Equal(t, c.logged, listedField(p.Client, p.Base+"/callbacks/deliveries?job_id="+c.job, "status_code"))
		got := c.receiver.All()
		require.Len(t, got, len(c.logged))
		for i, again := range got[1:] {
			assert.Equal(t, got[0].Raw, again.Raw)
			assert.Equal(t, got[0].Header.Get("X-RCI-Signature"), again.Header.Get("X-RCI-Signature"))
			assert.NoError(t, officiallyVerified("a secret", again))
			assert.GreaterOrEqual(t, again.At.Sub(got[i].At), []time.Duration{2 * time.Second, 8 * time.Second}[i])
		}
	}
	assert.Empty(t, elsewhere.All())
	log := p.Get(p.Base + "/callbacks/deliveries?failed=true&job_id=" + cases[1].job)
	assert.JSONEq(t, `[[3,2,1],["not now","","not now"]]`, log.Get("[data.#.attempt,data.#.response]").Raw)
	assert.NotEmpty(t, log.Text("data.1.error"))
}

func TestCallbacksAreRedeliveredOneByOneOrSinceAnOutage(t *testing.T) {
	t.Parallel()
	p, other := stack.Project(t), stack.Project(t)
	submit := func(c harness.Client, statuses ...int) (string, *harness.Receiver) {
		receiver := harness.Listen(t, answerInTurn(statuses...))
		return callbackSettled(c, c.Submit("assistant", M{"query": "hi", "callback_url": receiver.URL})).Text("job_id"), receiver
	}
	before, beforeReceiver := submit(p.Client, 400, 503)
	outage := time.Now()
	first, _ := submit(p.Client, 400)
	second, _ := submit(p.Client, 400)
	_, fine := submit(p.Client)
	_, foreign := submit(other.Client, 400)

	assert.Equal(t, "2", p.Post(p.Base+"/callbacks/redeliver", M{"since": outage}).Want(202).Text("count"))
	for _, job := range []string{first, second} {
		assert.JSONEq(t, `{"status":"delivered","attempts":2}`, callbackSettled(p.Client, job).Get("callback").Raw)
	}
	assert.Equal(t, []int{1, 1, 1}, []int{len(beforeReceiver.All()), len(fine.All()), len(foreign.All())})
	assert.Equal(t, []string{before}, listedField(p.Client, "/v1/agents/jobs?callback_status=failed", "job_id"))

	p.Post(jobsRoute+before+"/redeliver", nil).Want(202)
	assert.JSONEq(t, `{"status":"delivered","attempts":3}`, callbackSettled(p.Client, before).Get("callback").Raw)
	assert.Equal(t, beforeReceiver.All()[0].Raw, beforeReceiver.All()[2].Raw)
	assertProblemSays(t, p.Post(jobsRoute+p.Submit("assistant", M{"query": "hi"})+"/redeliver", nil), 409, "without a callback_url")
}

func TestCallbacksGoOnlyToAllowedHosts(t *testing.T) {
	t.Parallel()
	p, receiver := stack.Project(t), harness.Listen(t, nil)
	p.URL = joinedAPI(t, map[string]string{"CALLBACK_URL_ALLOWED_HOSTS": "LocalHost, *.app.localhost"})
	on := func(host string) M {
		return M{"query": "hi", "callback_url": strings.Replace(receiver.URL, "127.0.0.1", host, 1)}
	}
	for _, host := range []string{"127.0.0.1", "app.localhost", "myapp.localhost"} {
		assertProblemSays(t, p.Post("/v1/agents/assistant", on(host)), 422, "^callback_url: .*CALLBACK_URL_ALLOWED_HOSTS")
	}
	p.Submit("assistant", on("LOCALHOST"))
	p.Submit("assistant", on("hooks.app.localhost"))
	assert.Len(t, receiver.Await(2), 2)
}
