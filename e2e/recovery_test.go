package e2e

import (
	"log/slog"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

func temporalClientOn(t *testing.T, s *harness.Stack) client.Client {
	c, err := client.Dial(client.Options{HostPort: s.TemporalAddress, Namespace: s.Env["TEMPORAL_NAMESPACE"], Logger: log.NewStructuredLogger(slog.New(slog.DiscardHandler))})
	require.NoError(t, err)
	t.Cleanup(c.Close)
	return c
}

func TestAJobEndsAndCallsBackWhenItsWorkflowIsStoppedFromOutside(t *testing.T) {
	t.Parallel()
	p, receiver, temporal := stack.Project(t), harness.Listen(t, nil), temporalClientOn(t, stack)
	p.Agent("desk", nil, modelAlways(scripted.Turn{Delay: time.Hour}))
	running := func() string {
		return p.Await(p.Submit("desk", M{"query": "hi", "callback_url": receiver.URL}), "running").Text("job_id")
	}
	terminated, cancelled := running(), running()
	require.NoError(t, temporal.TerminateWorkflow(t.Context(), p.Get(jobsRoute+terminated+"/workflow").Text("workflow_id"), "", "by an operator"))
	require.NoError(t, temporal.CancelWorkflow(t.Context(), p.Get(jobsRoute+cancelled+"/workflow").Text("workflow_id"), ""))

	const fate = "[status,error_code,callback.status]"
	assert.JSONEq(t, `["cancelled","cancelled","delivered"]`, callbackSettled(p.Client, cancelled).Get(fate).Raw)
	assert.JSONEq(t, `["failed","workflow_terminated","delivered"]`, callbackSettled(p.Client, terminated).Get(fate).Raw)
	assert.Len(t, receiver.All(), 2)
}

func TestKillingDevWithJobsInFlightLosesNothingAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	own, err := harness.Start(nil)
	require.NoError(t, err)
	t.Cleanup(own.Close)
	info, err := os.Stat(filepath.Join(own.Dir, "data", "dev.json"))
	require.NoError(t, err)
	assert.EqualValues(t, 0o600, info.Mode().Perm())

	p, key := own.Project(t), own.APIKey
	once, again, receiver := harness.Listen(t, answerInTurn(answerNever)), harness.Listen(t, answerInTurn(answerNever)), harness.Listen(t, answerInTurn(answerNever))
	p.Tool("charge", once.URL, M{"timeout_seconds": 600})
	p.Tool("lookup", again.URL, M{"timeout_seconds": 600, "idempotent": true})
	p.Agent("charge", nil, harness.CallThenRelay("charge", `{}`))
	p.Agent("lookup", nil, harness.CallThenRelay("lookup", `{}`))
	user, body := webhookToolUser(p), M{"query": "go"}
	charging, looking := user.Submit("charge", body), user.Submit("lookup", body)
	once.Await(1)
	again.Await(1)
	reporting := user.Submit("assistant", M{"query": "go", "callback_url": receiver.URL})
	receiver.Await(1)
	justAccepted := user.Submit("assistant", body)

	own.Stop(syscall.SIGKILL)
	require.NoError(t, own.Restart())
	assert.Equal(t, key, own.APIKey)
	assert.Equal(t, "ok", user.Await(justAccepted).Text("result.text"))
	assert.Contains(t, user.Await(charging).Text("result.text"), "outcome unknown")
	assert.Len(t, once.All(), 1)
	assert.Contains(t, p.Get(p.Base+"/webhook-tools/deliveries?job_id="+charging).Text("data.0.error"), "outcome unknown")
	assert.Equal(t, "done", user.Await(looking).Text("result.text"))
	assert.Equal(t, again.All()[0].Raw, again.Await(2)[1].Raw)
	assert.Equal(t, "delivered", callbackSettled(user, reporting).Text("callback.status"))
	assert.Equal(t, receiver.All()[0].Raw, receiver.Await(2)[1].Raw)
}
