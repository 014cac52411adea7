package operations

import (
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
)

func TestTheEncryptionKeyRotatesBesideRunningJobs(t *testing.T) {
	t.Parallel()
	oldKey, newKey := strings.Repeat("o", 32), strings.Repeat("n", 32)
	s := newSite(t)
	with := func(keys ...string) site { return s.with(env{"NIGHTSHIFT_ENCRYPTION_KEY": strings.Join(keys, ",")}) }
	first := with(oldKey, newKey).start("serve")
	p := with(oldKey).project(first)
	handler, receiver := harness.Listen(t, harness.Reply(200, "refunded")), harness.Listen(t, nil)
	p.Tool("refund", handler.URL, M{"requires_approval": true})
	p.Agent("desk", nil, harness.CallThenRelay("refund", `{}`))
	user := p.As(grantFor("u1"))
	held := user.Submit("desk", M{"query": "refund", "callback_url": receiver.URL, "metadata": M{"n": 1}})
	call := user.Await(held, "waiting").Text("pending_approvals.0.call_id")

	second := with(newKey, oldKey).start("serve")
	with(newKey, oldKey).refuses("reseal", "a running process still seals with another key")
	first.Stop(syscall.SIGTERM)
	with(newKey).refuses("worker", "NIGHTSHIFT_ENCRYPTION_KEY")

	p.URL, user.URL = second.api, second.api
	resealed := make(chan string)
	go func() {
		output, _ := with(newKey, oldKey).run("reseal")
		resealed <- output
	}()
	for running := true; running; {
		assert.Equal(t, "completed", user.Run("assistant", M{"query": "meanwhile"}).Text("status"), "with a token that the old key signed")
		select {
		case output := <-resealed:
			require.Regexp(t, `Sealed [1-9]`, output)
			running = false
		default:
		}
	}
	second.Stop(syscall.SIGTERM)

	with(oldKey).refuses("worker", "NIGHTSHIFT_ENCRYPTION_KEY")
	p.URL = with(newKey).start("serve").api
	p.Post(jobRoute(held)+"/approvals/"+call, M{"approved": true}).Want(200)
	assert.JSONEq(t, `["refunded",1]`, receiver.Await(1)[0].Get("[result.text,metadata.n]").Raw)
	assert.Len(t, handler.All(), 1)
}

func TestProcessesStartAtOnceOnAnEmptyDatabase(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	var starting sync.WaitGroup
	for _, args := range [][]string{{"migrate"}, {"migrate"}, {"project", "create", "a"}, {"project", "create", "b"}} {
		starting.Go(func() {
			output, err := s.run(args...)
			assert.NoError(t, err, output)
		})
	}
	starting.Wait()
	output, err := s.run("project", "list")
	require.NoError(t, err)
	assert.Equal(t, 2, strings.Count(output, "\n"))
}
