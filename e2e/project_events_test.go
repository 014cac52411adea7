package e2e

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

// projectEventsOf waits for at least n events of a type, and returns all of that type.
func projectEventsOf(t *testing.T, receiver *harness.Receiver, kind string, n int) (events []harness.Received) {
	t.Helper()
	harness.Until(t, func() bool {
		events = slices.DeleteFunc(receiver.All(), func(r harness.Received) bool { return r.Get("type").Str != kind })
		return len(events) >= n
	})
	return events
}

func TestProjectEventsAreSignedRetriedLoggedAndRotated(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	receiver := harness.Listen(t, func(n int, w http.ResponseWriter, _ *http.Request) {
		if n == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	route := p.Base + "/webhook"
	first := p.Do("PUT", route, M{"url": receiver.URL + "/old"}).Want(200).Text("secret")
	assert.NotContains(t, p.Do("PUT", route, M{"url": receiver.URL}).Want(200).Raw+p.Get(route).Want(200).Raw, "secret")
	signedBy := func(event harness.Received, secrets ...string) {
		var want []string
		for _, secret := range secrets {
			want = append(want, signatureOf(secret, event.Raw))
			verifier, err := standardwebhooks.NewWebhook(secret)
			require.NoError(t, err)
			assert.NoError(t, verifier.Verify([]byte(event.Raw), event.Header))
		}
		assert.ElementsMatch(t, want, strings.Split(event.Header.Get("X-Signature"), ","))
	}

	job := p.Submit("assistant", M{"query": "hello"})
	attempts := receiver.Await(2)
	assert.Equal(t, attempts[0].Raw, attempts[1].Raw)
	assert.GreaterOrEqual(t, attempts[1].At.Sub(attempts[0].At), 2*time.Second)
	assert.JSONEq(t, `["id","type","created_at","data"]`, attempts[1].Get("@keys").Raw)
	assert.JSONEq(t, fmt.Sprintf(`["turn.stopped",%q,"completed"]`, job), attempts[1].Get("[type,data.job_id,data.reason]").Raw)
	signedBy(attempts[1], first)
	harness.Until(t, func() bool { return p.Get(route+"/deliveries").Get("data.#.status_code").Raw == "[200,503]" })

	rotated := p.Post(route+"/rotate", nil).Want(200)
	assert.WithinDuration(t, time.Now().Add(24*time.Hour), rotated.Get("previousSecretUntil").Time(), time.Hour)
	p.Agent("broken", nil, func(context.Context, scripted.Request) scripted.Turn { return scripted.Turn{Status: 401} })
	p.Submit("broken", M{"query": "hello"})
	signedBy(receiver.Await(3)[2], first, rotated.Text("secret"))
	assert.Equal(t, "model_error", receiver.All()[2].Get("data.reason").Str)

	last := p.Post(route+"/rotate", M{"overlap_seconds": 0}).Want(200).Text("secret")
	p.Submit("assistant", M{"query": "hello"})
	signedBy(receiver.Await(4)[3], last)
}

func TestAFailingToolIsReportedOnceAndSoIsItsRecovery(t *testing.T) {
	t.Parallel()
	p, events := stack.Project(t), harness.Listen(t, nil)
	var status atomic.Int32
	p.Tool("pay", harness.Listen(t, func(_ int, w http.ResponseWriter, _ *http.Request) {
		if status.Load() == 0 {
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(int(status.Load()))
	}).URL, nil)
	p.Do("PUT", p.Base+"/webhook", M{"url": events.URL}).Want(200)
	var payments []scripted.Call
	for n := range 4 {
		payments = append(payments, scripted.Call{Name: "pay", Arguments: fmt.Sprintf(`{"n":%d}`, n)})
	}
	p.Agent("desk", nil, callsThenRelay(payments...))
	failingAfter := func(answer int32) bool {
		user := anotherToolUser(p, uuid.NewString())
		status.Store(answer)
		user.Await(user.Submit("desk", M{"query": "pay"}), "completed")
		return p.Get(p.Base+"/webhook-tools/pay").Text("failing_since") != ""
	}

	assert.Equal(t, []bool{false, true, true, true, false, true},
		[]bool{failingAfter(409), failingAfter(500), failingAfter(0), failingAfter(404), failingAfter(200), failingAfter(0)})
	projectEventsOf(t, events, "turn.stopped", 6)
	failing := projectEventsOf(t, events, "webhook_tool.failing", 2)
	assert.Len(t, failing, 2)
	assert.Equal(t, "pay", failing[0].Get("data.tool").Str)
	assert.Len(t, projectEventsOf(t, events, "webhook_tool.recovered", 1), 1)
}
