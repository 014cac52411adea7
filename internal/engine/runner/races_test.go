package runner_test

import (
	"context"
	"io"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"github.com/nightshift-agents/nightshift/internal/app/calls"
	"github.com/nightshift-agents/nightshift/internal/app/jobs"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/config"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
	"github.com/nightshift-agents/nightshift/server"
)

func (r *rig) children(parent uuid.UUID) []view.Job {
	page, err := r.Jobs.List(r.t.Context(), r.key, core.JobFilter{ParentJobID: parent}, core.Paging{})
	require.NoError(r.t, err)
	return page.Data
}

// awaitBlocked waits for statements that stay blocked. A group's write gives up on a lock at once, and its members then wait alone.
func (r *rig) awaitBlocked(statements int) {
	until(r.t, func() bool {
		var n int
		require.NoError(r.t, r.pool.QueryRow(r.t.Context(),
			"SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock' AND query_start < now() - interval '0.5 s'").Scan(&n))
		return n >= statements
	})
}

func TestCancellingAParentEndsTheChildThatItIsJustStoring(t *testing.T) {
	t.Parallel()
	asked, reply := make(chan struct{}), make(chan struct{})
	r := newRig(t, scripted.Script(func(context.Context, scripted.Request) scripted.Turn {
		close(asked)
		<-reply
		return scripted.CallTool("assistant", `{"query":"pay"}`)
	}))
	r.agent("manager", core.AgentSpec{Subagents: []string{"assistant"}})
	parent := r.submit("manager", "delegate", uuid.Nil)
	<-asked

	// The run's write and then the cancel line up behind this lock.
	lock, err := r.pool.Begin(t.Context())
	require.NoError(t, err)
	_, err = lock.Exec(t.Context(), "SELECT FROM jobs FOR NO KEY UPDATE")
	require.NoError(t, err)
	close(reply)
	r.awaitBlocked(1)
	var cancelling errgroup.Group
	cancelling.Go(func() error { _, err := r.Jobs.Cancel(t.Context(), r.key, parent.ID); return err })
	r.awaitBlocked(2)
	require.NoError(t, lock.Rollback(t.Context()))
	require.NoError(t, cancelling.Wait())

	children := r.children(parent.ID)
	require.Len(t, children, 1)
	assert.Equal(t, core.Cancelled, children[0].Status)
}

func TestAChildThatEndsDuringItsParentsRunCountsAgainstTheBudget(t *testing.T) {
	t.Parallel()
	paying, paid := make(chan struct{}), make(chan struct{})
	r := newRig(t, scripted.Script(func(_ context.Context, req scripted.Request) scripted.Turn {
		if req.Query() == "child" {
			<-paying
			return scripted.Turn{Text: "costly", Usage: core.Usage{InputTokens: 5000, OutputTokens: 1}}
		}
		assert.Empty(t, req.Results(), "the parent went on past its budget")
		return scripted.Turn{Calls: []scripted.Call{{Name: "assistant", Arguments: `{"query":"child"}`}, {Name: "refund"}}}
	}))
	r.tool("refund", core.WebhookToolSpec{ApprovalRule: core.ApprovalRule{RequiresApproval: true, Approver: core.SubjectApproves}}, func(http.ResponseWriter, *http.Request) { close(paying); <-paid })
	r.agent("manager", core.AgentSpec{Subagents: []string{"assistant"}, MaxTokens: 4000})

	parent := r.await(r.submit("manager", "delegate", uuid.Nil).ID, core.Waiting)
	_, err := r.Calls.Decide(t.Context(), r.key, parent.ID, parent.PendingApprovals[0].CallID, calls.Decision{Approved: true})
	require.NoError(t, err)
	r.await(r.children(parent.ID)[0].ID, core.Completed)
	close(paid)
	assert.Equal(t, core.CodeMaxTokens, *r.await(parent.ID, core.Failed).ErrorCode)
}

func TestAJobThatFoundNoSlotIsWokenWhenOneIsFree(t *testing.T) {
	t.Parallel()
	var open atomic.Int32
	r := newRigWithoutWorker(t, scripted.Script(func(context.Context, scripted.Request) scripted.Turn {
		defer open.Add(-1)
		assert.EqualValues(t, 1, open.Add(1))
		return scripted.Say("ok")
	}))
	r.worker(config.Env{"NIGHTSHIFT_WORKER_SLOTS": "2"})
	var jobs []view.Job
	for range 20 {
		jobs = append(jobs, r.submit("assistant", "hello", uuid.Nil))
	}
	for _, job := range jobs {
		r.await(job.ID, core.Completed)
	}
}

func TestAClientStaysConnectedWhenItsOldStreamClosesLate(t *testing.T) {
	t.Parallel()
	r := newRig(t, scripted.Script(func(context.Context, scripted.Request) scripted.Turn { return scripted.CallTool("confirm", `{}`) }))
	old, err := r.Streams.SubmitAndFollow(t.Context(), r.key, "assistant", jobs.Submission{Query: "go", ClientTools: []core.ClientTool{{ToolSpec: core.ToolSpec{Name: "confirm"}}}})
	require.NoError(t, err)
	r.await(old.Job.ID, core.Waiting)
	other, _ := r.start(server.Roles{API: true}, nil)
	moved, err := other.Streams.Follow(t.Context(), r.key, old.Job.ID, 0)
	require.NoError(t, err)
	defer moved.Close()
	old.Close()

	reading, stop := context.WithCancel(t.Context())
	var reader errgroup.Group
	reader.Go(func() (err error) {
		for err == nil {
			_, err = moved.Next(reading)
		}
		return err
	})
	until(t, func() (connected bool) {
		require.NoError(t, r.pool.QueryRow(t.Context(), "SELECT client_until > now() FROM jobs").Scan(&connected))
		return connected
	})
	stop()
	assert.Error(t, reader.Wait())
}

func TestProviderFieldsGoBackUnchangedFromAnotherRun(t *testing.T) {
	t.Parallel()
	const thinking, extra = `{"type":"thinking","thinking":"","signature":"S<1>"}`, `{"google":{"thought_signature":"T&1","n":9007199254740993}}`
	for model, c := range map[string]struct{ reply, opaque, path, exact string }{
		"anthropic/m": {`{"content":[` + thinking + `,{"type":"tool_use","id":"toolu_1","name":"refund","input":{}}],"stop_reason":"tool_use"}`,
			thinking, "messages.1.content.0", `"S<1>"`},
		"openai/m": {`{"choices":[{"finish_reason":"stop","message":{"role":"assistant","tool_calls":[` +
			`{"id":"c1","type":"function","function":{"name":"refund","arguments":""},"extra_content":` + extra + `}]}}]}`,
			extra, "messages.2.tool_calls.0.extra_content", "9007199254740993"},
	} {
		var modelCalls atomic.Int32
		r := newRig(t, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			if modelCalls.Add(1) == 1 {
				w.Header().Set("Content-Type", "application/json")
				_, _ = io.WriteString(w, c.reply)
				return
			}
			scripted.Script(func(_ context.Context, req scripted.Request) scripted.Turn {
				assert.JSONEq(t, c.opaque, gjson.Get(req.Body, c.path).Raw, req.Body)
				assert.Contains(t, req.Body, c.exact)
				return scripted.Say("done")
			}).ServeHTTP(w, req)
		}))
		r.tool("refund", core.WebhookToolSpec{ApprovalRule: core.ApprovalRule{RequiresApproval: true, Approver: core.SubjectApproves}}, func(http.ResponseWriter, *http.Request) {})
		r.agent("desk", core.AgentSpec{Model: model})

		job := r.await(r.submit("desk", "refund me", uuid.Nil).ID, core.Waiting)
		_, err := r.Calls.Decide(t.Context(), r.key, job.ID, job.PendingApprovals[0].CallID, calls.Decision{Approved: true})
		require.NoError(t, err)
		r.await(job.ID, core.Completed)
		r.await(r.submit("desk", "thanks", job.SessionID).ID, core.Completed)
		assert.EqualValues(t, 3, modelCalls.Load())
	}
}

func TestARestoredJobHoldsEveryCallForTheProject(t *testing.T) {
	t.Parallel()
	r := newRig(t, scripted.Script(func(_ context.Context, req scripted.Request) scripted.Turn {
		if len(req.Results()) == 0 {
			return scripted.CallTool("refund", `{"amount":500}`)
		}
		return scripted.CallTool("refund", `{"amount":5}`)
	}))
	rule := core.ApprovalRule{Approver: core.SubjectApproves, ApprovalWhen: core.Object(`{"properties":{"amount":{"minimum":100}}}`)}
	r.tool("refund", core.WebhookToolSpec{ApprovalRule: rule}, func(http.ResponseWriter, *http.Request) { t.Error("a call was sent") })
	r.agent("desk", core.AgentSpec{Model: "openai/m"})
	job := r.await(r.submit("desk", "refund me", uuid.Nil).ID, core.Waiting)
	r.exec("UPDATE jobs SET restored_seq = last_seq WHERE id = $1", job.ID)

	for _, arguments := range []string{`{"amount":500}`, `{"amount":5}`} {
		held := r.await(job.ID, core.Waiting).PendingApprovals[0]
		assert.Equal(t, []any{arguments, core.ProjectApproves, core.RestoredReason}, []any{string(held.Arguments), held.Approver, held.Reason})
		_, err := r.Calls.Decide(t.Context(), r.user("u1"), job.ID, held.CallID, calls.Decision{Approved: true})
		assert.Equal(t, core.Forbidden, core.KindOf(err))
		_, err = r.Calls.Decide(t.Context(), r.key, job.ID, held.CallID, calls.Decision{})
		require.NoError(t, err)
	}
}
