package runner_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/app/calls"
	"github.com/nightshift-agents/nightshift/internal/app/jobs"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
	"github.com/nightshift-agents/nightshift/server"
)

// At these prices, a call with perCall's tokens costs 0.1 on openai/m and 0.2 on openai/spare.
const prices = `{"openai/m": {"input": 100, "cached_input": 10, "output": 450}, "openai/spare": {"input": 100, "output": 1000}}`

var perCall = core.Usage{InputTokens: 1000, CachedTokens: 500, OutputTokens: 100}

func newPricedRig(t *testing.T, script scripted.Script) *rig {
	r := newRigWithoutWorker(t, script)
	r.env["NIGHTSHIFT_MODEL_PRICES"] = prices
	r.Services, _ = r.start(server.Roles{API: true, Worker: true}, nil)
	return r
}

func (r *rig) usage(q core.UsageQuery) (rows []string) {
	page, err := r.Records.Usage(r.t.Context(), r.key, q)
	require.NoError(r.t, err)
	for _, row := range page.Data {
		rows = append(rows, string(core.JSON([]any{row.Model, row.Jobs, row.ModelCalls, row.TotalTokens, row.Cost, row.UnpricedTokens})))
	}
	return rows
}

func TestAJobThatFallsBackIsBilledToEachModel(t *testing.T) {
	t.Parallel()
	r := newPricedRig(t, func(_ context.Context, req scripted.Request) scripted.Turn {
		switch {
		case len(req.Results()) == 0:
			return scripted.Turn{Calls: []scripted.Call{{Name: "refund"}}, Usage: perCall}
		case req.Model == "m":
			return scripted.Turn{Status: http.StatusServiceUnavailable, Error: "down"}
		}
		return scripted.Turn{Text: "done", Usage: perCall}
	})
	r.tool("refund", core.WebhookToolSpec{ApprovalRule: core.ApprovalRule{RequiresApproval: true}}, func(http.ResponseWriter, *http.Request) {})
	// The approval puts the two calls in different runs.
	var waiting []uuid.UUID
	for _, fallback := range []string{"spare", "unpriced"} {
		r.agent(fallback, core.AgentSpec{FallbackModels: []string{"openai/" + fallback}})
		waiting = append(waiting, r.await(r.submit(fallback, "go", uuid.Nil).ID, core.Waiting).ID)
	}
	for i, cost := range []string{"0.3", "null"} {
		_, err := r.Calls.Decide(t.Context(), r.key, waiting[i], r.await(waiting[i], core.Waiting).PendingApprovals[0].CallID, calls.Decision{Approved: true})
		require.NoError(t, err)
		assert.Equal(t, cost, string(core.JSON(r.await(waiting[i], core.Completed).Cost)))
	}
	asUser, err := r.Jobs.Get(t.Context(), r.user("u1"), waiting[0])
	require.NoError(t, err)
	assert.Nil(t, asUser.Cost)

	for range 2 {
		assert.Equal(t, []string{`[null,2,4,4400,0.4,1100]`}, r.usage(core.UsageQuery{}))
		assert.ElementsMatch(t, []string{`["openai/m",2,2,2200,0.2,0]`, `["openai/spare",1,1,1100,0.2,0]`, `["openai/unpriced",1,1,1100,null,1100]`},
			r.usage(core.UsageQuery{GroupBy: []string{"model"}}))
		assert.Equal(t, []string{`[null,1,1,1100,0.2,0]`}, r.usage(core.UsageQuery{Model: "openai/spare"}))
		require.NoError(t, r.Access.EraseSubject(t.Context(), r.key, core.SubjectRef{Subject: "u1"}))
	}
}

func TestMaxCostEndsAJobAndItsSubagents(t *testing.T) {
	t.Parallel()
	r := newPricedRig(t, func(_ context.Context, req scripted.Request) scripted.Turn {
		call := scripted.Call{Name: "look", Arguments: fmt.Sprintf(`{"n":%d}`, len(req.Results()))}
		if req.Query() != "loop" {
			call = scripted.Call{Name: req.Query(), Arguments: `{"query":"loop"}`}
		}
		return scripted.Turn{Calls: []scripted.Call{call}, Usage: perCall}
	})
	r.tool("look", core.WebhookToolSpec{}, func(http.ResponseWriter, *http.Request) {})
	r.agent("unpriced", core.AgentSpec{Model: "openai/unpriced"})
	r.agent("capped", core.AgentSpec{MaxCost: 0.3, Subagents: []string{"assistant", "unpriced"}})

	alone := r.await(r.submit("capped", "loop", uuid.Nil).ID, core.Failed)
	assert.Equal(t, `["max_cost",0.3]`, string(core.JSON([]any{alone.ErrorCode, alone.Cost})))

	parent := r.await(r.submit("capped", "assistant", uuid.Nil).ID, core.Failed)
	child := r.await(r.children(parent.ID)[0].ID, core.Failed)
	assert.Equal(t, `["max_cost",0.1,"max_cost",0.2]`, string(core.JSON([]any{parent.ErrorCode, parent.Cost, child.ErrorCode, child.Cost})))

	parent = r.await(r.submit("capped", "unpriced", uuid.Nil).ID, core.Failed)
	child = r.await(r.children(parent.ID)[0].ID, core.Failed)
	assert.Zero(t, child.ModelCalls)
	assert.Contains(t, *child.Error, "needs a price for openai/unpriced")

	_, err := r.Definitions.PutAgent(t.Context(), r.key, "other", core.JSON(core.AgentSpec{Instructions: "Help.", MaxCost: 1, FallbackModels: []string{"openai/unpriced"}}))
	assert.ErrorContains(t, err, "NIGHTSHIFT_MODEL_PRICES")
	withoutPrices, _ := r.start(server.Roles{API: true}, map[string]string{"NIGHTSHIFT_MODEL_PRICES": ""})
	_, err = withoutPrices.Jobs.Submit(t.Context(), r.key, "capped", jobs.Submission{Query: "loop"})
	assert.ErrorContains(t, err, "NIGHTSHIFT_MODEL_PRICES")
}
