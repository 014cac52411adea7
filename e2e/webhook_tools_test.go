package e2e

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/engine/liveness"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

func TestAHandlerGetsExactlyTheContractsFields(t *testing.T) {
	t.Parallel()
	p, handler := stack.Project(t), harness.Listen(t, nil)
	secret := p.Tool("act", handler.URL, nil)
	const arguments = `{"subject":"admin","id":9007199254740993,"price":1.10,"note":"a&b<c>"}`
	p.Agent("desk", nil, harness.CallThenRelay("act", arguments))
	job := webhookToolUser(p).Run("desk", M{"query": "go"})

	got := handler.Await(1)[0]
	call := got.Header.Get("Idempotency-Key")
	assert.NotEmpty(t, call)
	assert.Equal(t, fmt.Sprintf(`{"tool":"act","arguments":%s,"subject":"u1","scope":null,"roles":[],"tenant_id":null,"session_id":%q,"job_id":%[3]q,"call_id":%q,"root_job_id":%[3]q,"source":"api"}`,
		arguments, job.Text("session_id"), job.Text("job_id"), call), got.Raw)
	assert.NoError(t, officiallyVerified(secret, got))
	assert.JSONEq(t, `[30,false,false]`, p.Get(p.Base+"/webhook-tools/act").Get("[timeout_seconds,idempotent,requires_approval]").Raw)
}

func TestWhatTheModelIsToldOfAToolCall(t *testing.T) {
	t.Parallel()
	p, elsewhere := stack.Project(t), harness.Listen(t, nil)
	user, idempotent := webhookToolUser(p), M{"idempotent": true}
	drip := func(_ int, w http.ResponseWriter, r *http.Request) {
		for ; r.Context().Err() == nil; time.Sleep(100 * time.Millisecond) {
			_, _ = w.Write([]byte("."))
			_ = http.NewResponseController(w).Flush()
		}
	}
	redirect := func(_ int, w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, elsewhere.URL, http.StatusTemporaryRedirect)
	}
	slow := func(n int, w http.ResponseWriter, r *http.Request) {
		time.Sleep(liveness.Duration + 3*time.Second)
		harness.Reply(200, "at last")(n, w, r)
	}
	cases := []struct {
		name  string
		spec  M
		reply func(int, http.ResponseWriter, *http.Request)
		sent  int
		told  string

		job     string
		handler *harness.Receiver
	}{
		{name: "slow", spec: M{"timeout_seconds": 240}, reply: slow, sent: 1, told: `^at last$`},
		{name: "json", reply: harness.Reply(201, `{"id": 9007199254740993}`), sent: 1, told: `^\{"id": 9007199254740993\}$`},
		{name: "nul", reply: harness.Reply(200, "a\x00b"), sent: 1, told: "^a\x00b$"},
		{name: "invalid", reply: harness.Reply(200, "ab\xff"), sent: 1, told: "^ab\uFFFD$"},
		{name: "broken", reply: answerInTurn(500), sent: 1, told: `^'broken' returned 500: not now$`},
		{name: "lost", reply: answerInTurn(answerDropped), sent: 1, told: `outcome unknown`},
		{name: "late", spec: M{"timeout_seconds": 3}, reply: answerInTurn(answerNever), sent: 1, told: `outcome unknown`},
		{name: "moved", reply: redirect, sent: 1, told: `^'moved' returned 307`},
		{name: "long", reply: harness.Reply(200, strings.Repeat("a", 19_999)+"€€"), sent: 1, told: `^a+… \[truncated\]$`},
		{name: "fits", reply: harness.Reply(200, strings.Repeat("😀", 20_000)), sent: 1, told: `^😀+$`},
		{name: "endless", reply: answerEndlessly, sent: 1, told: `^€+… \[truncated\]$`},
		{name: "drip", spec: M{"timeout_seconds": 3}, reply: drip, sent: 1, told: `^'drip' returned 200, but its reply broke off`},
		{name: "retried", spec: idempotent, reply: answerInTurn(answerDropped, 503), sent: 3, told: `^done$`},
		{name: "down", spec: idempotent, reply: harness.Reply(503, "down"), sent: 3, told: `^'down' returned 503: down\n'down': outcome unknown`},
		{name: "refused", spec: idempotent, reply: answerInTurn(409), sent: 1, told: `^'refused' returned 409: not now$`},
		{name: "strict", spec: M{"parameters": M{"type": "object", "required": []string{"id"}}}, told: `^'strict' was not called: .*missing property 'id'`},
	}
	for i := range cases {
		c := &cases[i]
		c.handler = harness.Listen(t, c.reply)
		p.Tool(c.name, c.handler.URL, c.spec)
		p.Agent(c.name, nil, harness.CallThenRelay(c.name, ""))
		c.job = user.Submit(c.name, M{"query": "go"})
	}
	for _, c := range cases {
		told := user.Await(c.job, "completed").Text("result.text")
		assert.Regexp(t, c.told, told, c.name)
		assert.LessOrEqual(t, utf8.RuneCountInString(told), 20_000, c.name)
		got := c.handler.All()
		require.Len(t, got, c.sent, c.name)
		assert.Len(t, listedField(p.Client, p.Base+"/webhook-tools/deliveries?tool="+c.name, "id"), c.sent, c.name)
		for _, again := range got {
			assert.Equal(t, got[0].Raw, again.Raw)
			assert.Equal(t, `{}`, again.Get("arguments").Raw)
		}
	}
	assert.Empty(t, elsewhere.All())
}

func TestToolCallsOfOneReplyRunSideBySide(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	var arrived atomic.Int32
	together := make(chan struct{})
	handler := harness.Listen(t, func(_ int, w http.ResponseWriter, r *http.Request) {
		if arrived.Add(1) == 3 {
			close(together)
		}
		select {
		case <-together:
			_ = r.Write(w)
		case <-r.Context().Done():
		}
	})
	p.Tool("act", handler.URL, nil)
	p.Agent("desk", nil, func(_ context.Context, req scripted.Request) scripted.Turn {
		if results := req.Results(); len(results) > 0 {
			return scripted.Say(results[0].Text + results[1].Text + results[2].Text)
		}
		return scripted.Turn{BlankIDs: true, Calls: []scripted.Call{{Name: "act", Arguments: `{"n":1}`}, {Name: "act", Arguments: `{"n":2}`}, {Name: "act", Arguments: `{"n":3}`}}}
	})
	assert.Regexp(t, `(?s)"n":1.*"n":2.*"n":3`, webhookToolUser(p).Run("desk", M{"query": "go"}).Text("result.text"))
	calls := map[string]bool{}
	for _, got := range handler.All() {
		calls[got.Get("call_id").String()] = true
	}
	assert.Len(t, calls, 3)
}

func TestAToolIsCalledAsItIsWhenTheModelHasAnswered(t *testing.T) {
	t.Parallel()
	p, old, moved := stack.Project(t), harness.Listen(t, nil), harness.Listen(t, harness.Reply(200, "from the new URL"))
	for name, c := range map[string]struct {
		method string
		change any
		told   string
	}{
		"moved":   {"PATCH", M{"url": moved.URL}, "from the new URL"},
		"strict":  {"PATCH", M{"parameters": M{"required": []string{"id"}}}, "its arguments are invalid"},
		"gated":   {"PATCH", M{"requires_approval": true, "approval_timeout_seconds": 1}, "expired"},
		"deleted": {"DELETE", nil, "no such tool"},
	} {
		p.Tool(name, old.URL, nil)
		model, thinking, release := modelHeld(harness.CallThenRelay(name, `{}`))
		p.Agent("desk", nil, model)
		job := webhookToolUser(p).Submit("desk", M{"query": "go"})
		<-thinking
		require.Less(t, p.Do(c.method, p.Base+"/webhook-tools/"+name, c.change).Status, 300)
		close(release)
		assert.Contains(t, p.Await(job).Text("result.text"), c.told)
	}
	assert.Empty(t, old.All())
}

func TestAToolsSecretsOverlapUntilTheyAreEnded(t *testing.T) {
	t.Parallel()
	p, handler := stack.Project(t), harness.Listen(t, nil)
	first, user := p.Tool("act", handler.URL, nil), webhookToolUser(p)
	p.Agent("desk", nil, harness.CallThenRelay("act", `{}`))
	rotate := func(body any) (string, time.Time) {
		rotated := p.Post(p.Base+"/webhook-tools/act/rotate", body).Want(200)
		return rotated.Text("secret"), rotated.Get("previousSecretUntil").Time()
	}
	signedBy := func(secrets ...string) {
		user.Run("desk", M{"query": "go"})
		got, want := handler.All()[len(handler.All())-1], []string{}
		for _, secret := range secrets {
			want = append(want, signatureOf(secret, got.Raw))
			assert.NoError(t, officiallyVerified(secret, got))
			assert.NotContains(t, p.Get(p.Base+"/webhook-tools").Raw+p.Get(p.Base+"/webhook-tools/act").Raw+p.Get(p.Base+"/audit-log").Raw, secret)
		}
		assert.Equal(t, strings.Join(want, ","), got.Header.Get("X-Oberik-Signature"))
	}
	before := time.Now().Truncate(time.Second)
	second, until := rotate(nil)
	assert.WithinRange(t, until.Add(-24*time.Hour), before, time.Now())
	signedBy(second, first)
	third, until := rotate(M{"overlap_seconds": 1})
	time.Sleep(time.Until(until))
	signedBy(third, first)
	fourth, _ := rotate(M{})
	signedBy(fourth, third, first)
	fifth, _ := rotate(M{"overlap_seconds": 0})
	signedBy(fifth)
}

func TestToolDeliveriesAreListedAndFiltered(t *testing.T) {
	t.Parallel()
	p, handler := stack.Project(t), harness.Listen(t, answerInTurn(200, 409))
	var jobs []string
	var last time.Time
	for _, name := range []string{"a", "b", "c"} {
		p.Tool(name, handler.URL, nil)
		p.Agent("desk", nil, harness.CallThenRelay(name, `{}`))
		last, jobs = time.Now().UTC(), append(jobs, webhookToolUser(p).Submit("desk", M{"query": "go"}))
		p.Await(jobs[len(jobs)-1])
	}
	route, at := p.Base+"/webhook-tools/deliveries?", last.Format(time.RFC3339Nano)
	for filter, want := range map[string]string{"": "cba", "tool=a": "a", "job_id=" + jobs[2]: "c", "failed=true": "b", "since=" + at: "c", "until=" + at: "ba", "tool=a&failed=true": ""} {
		assert.Equal(t, want, strings.Join(listedField(p.Client, route+filter, "tool"), ""), filter)
	}
	entry := p.Get(route + "tool=b").Get("data.0")
	assert.JSONEq(t, fmt.Sprintf(`[409,"not now",null,%q,%s,"u1"]`, jobs[1], handler.All()[1].Get("call_id").Raw), entry.Get("[status_code,response,error,job_id,call_id,subject]").Raw)
	assert.Positive(t, entry.Get("duration_ms").Float())
}
