package e2e

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

func TestStructuredOutputIsRepairedOrFailsWithTheReason(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	schema := M{"type": "object", "properties": M{"total": M{"type": "integer"}}, "required": []string{"total"}}
	for _, protocol := range eachProtocol {
		p.Agent("sum", M{"model": protocol, "output_schema": schema}, func(_ context.Context, req scripted.Request) scripted.Turn {
			assert.Contains(t, string(req.OutputSchema), `"total"`)
			answers := strings.Split(req.Messages[0].Text, "|")
			return scripted.Say(answers[min(len(req.Messages)/2, len(answers)-1)])
		})
		outcome := func(answers string) string {
			return p.Run("sum", M{"query": answers}).Get("[result,error_code,model_calls]").Raw
		}
		assert.Equal(t, `[{"total":9007199254740993},null,1]`, outcome("```json\n{\"total\": 9007199254740993}\n```"))
		assert.Equal(t, `[{"total":3},null,3]`, outcome(`three|{"total":"3"}|{"total":3}`))
		assert.Equal(t, `[null,"invalid_output",3]`, outcome(`[3]`))
		assert.Contains(t, p.Run("sum", M{"query": `{"sum":3}`}).Text("error"), "total")
	}
}

func TestAReplyThatWasCutOrRefusedIsNeverCompleted(t *testing.T) {
	t.Parallel()
	p, handler := stack.Project(t), harness.Listen(t, nil)
	p.Tool("pay", handler.URL, nil)
	user := p.As(grantWith("webhook_tools"))
	for _, protocol := range eachProtocol {
		p.Agent("desk", M{"model": protocol}, func(_ context.Context, req scripted.Request) scripted.Turn {
			return map[string]scripted.Turn{
				"cut":      {Text: "The total is", Stop: model.Truncated},
				"cut call": {Calls: []scripted.Call{{Name: "pay", Arguments: `{"amount":1}`}, {Name: "pay", Arguments: `{"amo`}}, Stop: model.Truncated},
				"refuse":   {Text: "I won't.", Calls: []scripted.Call{{Name: "pay"}}, Stop: model.Refused},
				"go on":    {Text: "ok"},
			}[req.Query()]
		})
		for query, code := range map[string]string{"cut": "output_truncated", "cut call": "output_truncated", "refuse": "model_refused"} {
			job := user.Run("desk", M{"query": query})
			assert.JSONEq(t, fmt.Sprintf(`["failed",null,%q]`, code), job.Get("[status,result,error_code]").Raw)
			assert.Equal(t, "ok", user.Run("desk", M{"query": "go on", "session_id": job.Text("session_id")}).Text("result.text"))
		}
	}
	assert.Empty(t, handler.All())
}

func TestEachBudgetEndsAJobWithItsOwnCode(t *testing.T) {
	t.Parallel()
	p, handler := stack.Project(t), harness.Listen(t, nil)
	p.Tool("look", handler.URL, M{"idempotent": true})
	user, look := p.As(grantWith("webhook_tools")), []scripted.Call{{Name: "look"}}
	for _, protocol := range eachProtocol {
		run := func(budget string, limit int, turn scripted.Turn) harness.Response {
			p.Agent("desk", M{"model": protocol, budget: limit}, func(context.Context, scripted.Request) scripted.Turn { return turn })
			return user.Await(user.Submit("desk", M{"query": "go"}), "failed")
		}
		before := len(handler.All())
		assert.Equal(t, `["max_steps",3]`, run("max_steps", 3, scripted.Turn{Calls: look}).Get("[error_code,model_calls]").Raw)
		assert.Len(t, handler.All(), before+2, "a call was sent whose result the model could not read")

		counted := run("max_tokens", 2500, scripted.Turn{Calls: look, Usage: core.Usage{InputTokens: 900, OutputTokens: 100}})
		assert.Equal(t, `["max_tokens",3000]`, counted.Get("[error_code,usage.total_tokens]").Raw)
		assert.Equal(t, `["max_tokens",0]`, run("max_tokens", 5, scripted.Say("ok")).Get("[error_code,model_calls]").Raw, "refused by its estimate")
		assert.Equal(t, `["max_tokens",true]`, run("max_tokens", 250, scripted.Turn{Calls: look, NoUsage: true}).Get("[error_code,usage.estimated]").Raw)

		late := run("timeout_seconds", 1, scripted.Turn{Delay: time.Hour})
		assert.Equal(t, "timeout", late.Text("error_code"))
		assert.Greater(t, late.Get("latency_ms").Float(), 1000.0)
	}
}

func TestUsageIsSummedBySubjectTenantAgentAndDay(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	for name, tokens := range map[string]int64{"small": 10, "large": 1000} {
		p.Agent(name, nil, func(context.Context, scripted.Request) scripted.Turn {
			return scripted.Turn{Text: "ok", Usage: core.Usage{InputTokens: tokens, OutputTokens: 1}}
		})
	}
	ann, bob := p.As(M{"subject": "ann", "tenant_id": "t1"}), p.As(M{"subject": "bob", "tenant_id": "t2"})
	ann.Run("small", M{"query": "go"})
	ann.Run("large", M{"query": "go"})
	harness.AvoidMidnight()
	day := bob.Run("small", M{"query": "go"}).Text("created_at")[:len(time.DateOnly)]

	sums := func(query, fields string) string {
		return p.Get(p.Base + "/usage?" + query).Want(200).Get("data.#." + fields).Raw
	}
	assert.JSONEq(t, `[[3,1020,3]]`, sums("", "[jobs,input_tokens,output_tokens]"))
	assert.JSONEq(t, `[["ann",1012],["bob",11]]`, sums("group_by=subject", "[subject,total_tokens]"))
	assert.JSONEq(t, `[["t1",1012],["t2",11]]`, sums("group_by=tenant", "[tenant_id,total_tokens]"))
	assert.JSONEq(t, `[["large",1001],["small",22]]`, sums("group_by=agent", "[agent,total_tokens]"))
	assert.JSONEq(t, `[["`+day+`","small",11]]`, sums("group_by=day,agent&subject=bob", "[day,agent,total_tokens]"))
	assert.JSONEq(t, `[]`, sums("until=2020-01-01T00:00:00Z", "jobs"))
}
