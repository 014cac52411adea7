package e2e

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

func delegation(agent, query string) scripted.Call {
	return scripted.Call{Name: agent, Arguments: string(core.JSON(M{"query": query}))}
}

func TestSubagentsAreChildWorkflowsInParallelAndTheirFailureIsAResult(t *testing.T) {
	t.Parallel()
	p, together := stack.Project(t), make(chan struct{})
	var started atomic.Int32
	p.Agent("clerk", nil, func(ctx context.Context, req scripted.Request) scripted.Turn {
		if started.Add(1) == 3 {
			close(together)
		}
		if untilOpened(ctx, together); req.Query() == "b" {
			return scripted.Turn{Status: 400, Error: "no can do"}
		}
		return scripted.Say("did " + req.Query())
	})
	p.Agent("manager", M{"subagents": []string{"clerk"}}, callsThenRelay(delegation("clerk", "a"), delegation("clerk", "b"), delegation("clerk", "c")))

	user := p.As(grantWith("subagents"))
	parent := user.Await(user.Submit("manager", M{"query": "go"}), "completed")
	assert.Equal(t, []string{`{"text":"did a"}`, "'clerk' failed (model_error): the model provider answered 400: no can do", `{"text":"did c"}`},
		strings.Split(parent.Text("result.text"), "\n"))
	children, temporal := jobsWhere(user, "parent_job_id="+parent.Text("job_id")), temporalBehind(t, stack)
	require.Len(t, children, 3)
	for _, child := range children {
		described, err := temporal.DescribeWorkflowExecution(t.Context(), "job-"+child, "")
		require.NoError(t, err)
		assert.Equal(t, "job-"+parent.Text("job_id"), described.GetWorkflowExecutionInfo().GetParentExecution().GetWorkflowId())
	}
	assert.Contains(t, p.As(grantWith()).Run("manager", M{"query": "go"}).Text("result.text"), "no such tool")
}

func TestCancellingAParentCancelsItsWholeTree(t *testing.T) {
	t.Parallel()
	p, brokenOff := stack.Project(t), make(chan struct{})
	handler := harness.Listen(t, func(_ int, _ http.ResponseWriter, r *http.Request) { <-r.Context().Done(); close(brokenOff) })
	p.Tool("slow", handler.URL, M{"timeout_seconds": 600})
	p.Agent("clerk", nil, harness.CallThenRelay("slow", `{}`))
	p.Agent("manager", M{"subagents": []string{"clerk"}}, callsThenRelay(delegation("clerk", "go")))
	p.Agent("director", M{"subagents": []string{"manager"}}, callsThenRelay(delegation("manager", "go")))
	user := p.As(grantWith("subagents", "webhook_tools"))

	root := user.Submit("director", M{"query": "go"})
	handler.Await(1)
	user.Post(routeOfJob(root)+"/cancel", nil).Want(200)
	tree := jobsWhere(user, "status=cancelled")
	assert.Len(t, tree, 3)
	<-brokenOff
	for _, job := range tree {
		harness.Until(t, func() bool { return p.Get(routeOfJob(job)+"/workflow").Text("status") == "canceled" })
	}
}

func TestATreeIsTwoDeepAndReachesNoMoreThanItsRoot(t *testing.T) {
	t.Parallel()
	p, handler := stack.Project(t), harness.Listen(t, nil)
	p.Tool("read", handler.URL, M{"idempotent": true})
	p.Tool("pay", handler.URL, nil)
	p.Agent("again", M{"subagents": []string{"again"}}, callsThenRelay(delegation("again", "go"), scripted.Call{Name: "pay"}, scripted.Call{Name: "read"}))
	p.Agent("reader", M{"subagents": []string{"again"}, "tools": []string{"read"}}, callsThenRelay(delegation("again", "go")))

	user := p.As(grantWith("subagents", "webhook_tools"))
	user.Await(user.Submit("reader", M{"query": "go"}), "completed")
	tree := jobsWhere(user, "")
	require.Len(t, tree, 3)
	left := p.Get(routeOfJob(tree[0])).Get("unavailable_tools")
	assert.Contains(t, left.Get(`#(name=="again").reason`).Str, "depth of at most 2")
	assert.Contains(t, left.Get(`#(name=="pay").reason`).Str, "parent")
	require.Len(t, handler.All(), 2)
	for _, call := range handler.All() {
		assert.Equal(t, "read", call.Get("tool").Str)
	}
}

func TestATreeSharesItsBudgetAndItsRootStillAnswers(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	var calls atomic.Int32
	p.Agent("restless", M{"max_steps": 100}, func(context.Context, scripted.Request) scripted.Turn {
		return scripted.Turn{Calls: []scripted.Call{{Name: "nothing", Arguments: fmt.Sprintf(`{"n":%d}`, calls.Add(1))}}, Usage: core.Usage{InputTokens: 900, OutputTokens: 100}}
	})
	p.Agent("by-steps", M{"subagents": []string{"restless"}, "max_steps": 8}, callsThenRelay(delegation("restless", "a"), delegation("restless", "b")))
	p.Agent("by-tokens", M{"subagents": []string{"restless"}, "max_tokens": 3000}, callsThenRelay(delegation("restless", "a")))

	assert.Equal(t, 2, strings.Count(p.Run("by-steps", M{"query": "go"}).Text("result.text"), "failed (max_steps)"))
	assert.EqualValues(t, 6, calls.Swap(0))
	assert.Equal(t, "max_tokens", p.Run("by-tokens", M{"query": "go"}).Text("error_code"))
	assert.EqualValues(t, 3, calls.Load())
}

func TestAParentShowsTheApprovalThatItsChildWaitsFor(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	p.Tool("refund", harness.Listen(t, harness.Reply(200, "refunded")).URL, M{"requires_approval": true, "approver": "subject"})
	p.Agent("clerk", nil, harness.CallThenRelay("refund", `{}`))
	p.Agent("manager", M{"subagents": []string{"clerk"}}, callsThenRelay(delegation("clerk", "go")))
	user := p.As(grantWith("subagents", "webhook_tools", "approvals"))

	parent := user.Submit("manager", M{"query": "go"})
	decide := heldCalls(user, 1)["refund"]
	shown := user.Await(parent, "waiting").Get("pending_approvals.0")
	assert.Equal(t, decide, routeOfJob(shown.Get("job_id").Str)+"/approvals/"+shown.Get("call_id").Str)
	user.Post(decide, M{"approved": true}).Want(200)
	assert.JSONEq(t, `{"text":"refunded"}`, user.Await(parent, "completed").Text("result.text"))
}
