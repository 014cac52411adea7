// Package realmodel runs the example shop against NIGHTSHIFT_MODEL, and only if NIGHTSHIFT_TEST_REAL_MODEL is 1.
package realmodel

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/examples/shop"
	"github.com/nightshift-agents/nightshift/internal/core"
)

type M = harness.M

// The parts run in turn, because a local server answers one request at a time.
func TestARealModel(t *testing.T) {
	if os.Getenv("NIGHTSHIFT_TEST_REAL_MODEL") != "1" {
		t.Skip("set NIGHTSHIFT_TEST_REAL_MODEL=1 and NIGHTSHIFT_MODEL: see docs/models.md")
	}
	settings := map[string]string{}
	for _, name := range strings.Fields("NIGHTSHIFT_MODEL OPENAI_BASE_URL OPENAI_API_KEY ANTHROPIC_BASE_URL ANTHROPIC_API_KEY HTTPS_PROXY NO_PROXY SSL_CERT_FILE") {
		settings[name] = os.Getenv(name)
	}
	require.NotEmpty(t, settings["NIGHTSHIFT_MODEL"], "set NIGHTSHIFT_MODEL")
	stack, err := harness.Start(settings)
	require.NoError(t, err)
	t.Cleanup(stack.Close)

	t.Run("streaming", func(t *testing.T) { streams(t, stack.Project(t)) })
	t.Run("tool call", func(t *testing.T) { cancelsAnOrder(t, stack.Project(t)) })
	t.Run("409 relayed", func(t *testing.T) { relaysARefusal(t, stack.Project(t)) })
	t.Run("structured output", func(t *testing.T) { answersToASchema(t, stack.Project(t)) })
	t.Run("overflow", func(t *testing.T) { compactsAnOverflow(t, stack.Project(t)) })
}

func define(p harness.Project, spec M) {
	spec["timeout_seconds"] = 900
	p.Do(http.MethodPut, p.Base+"/agents/desk", spec).Want(http.StatusOK)
}

// finish waits for a job for as long as its own time limit, and requires it to complete.
func finish(t *testing.T, p harness.Project, id string) (job, steps harness.Response) {
	for !core.Status(job.Text("status")).Final() {
		job = p.Get("/v1/agents/jobs/" + id + "?wait=30").Want(http.StatusOK)
	}
	steps = p.Get("/v1/agents/jobs/" + id + "/steps").Want(http.StatusOK)
	t.Log(steps.Get("data.#.type").Raw, job.Get("result").Raw, job.Get("usage").Raw)
	require.Equal(t, "completed", job.Text("status"), "%s\n%s", job.Raw, steps.Raw)
	return job, steps
}

func streams(t *testing.T, p harness.Project) {
	define(p, M{"instructions": "Answer in one short sentence."})
	events := p.Stream(http.MethodPost, "/v1/agents/desk", M{"query": "What is the capital of France?"}).Until("job.finished")
	var pieces []string
	for _, event := range events {
		if event.Name == "text.delta" {
			pieces = append(pieces, event.Get("text").Str)
		}
	}
	job, _ := finish(t, p, events[0].Get("job_id").Str)
	assert.Contains(t, job.Text("result.text"), "Paris")
	assert.Equal(t, job.Text("result.text"), strings.Join(pieces, ""))
	assert.Positive(t, job.Get("usage.output_tokens").Int())
}

// askToCancel has the shop's first customer ask for an order to be cancelled.
func askToCancel(t *testing.T, p harness.Project, order string) (orders *shop.Shop, job, steps harness.Response) {
	orders, routes := shop.New(), http.NewServeMux()
	handler := httptest.NewServer(routes)
	t.Cleanup(handler.Close)
	routes.Handle("/", orders.CancelOrder(p.Post(p.Base+"/webhook-tools", shop.Tool(handler.URL)).Want(http.StatusCreated).Text("secret")))
	define(p, M{"instructions": "You are a shop's assistant. Use the tool to cancel an order, then tell the customer what happened.", "max_steps": 6})
	customer := p.As(M{"subject": "customer-1", "capabilities": []string{"webhook_tools"}})
	job, steps = finish(t, p, customer.Submit("desk", M{"query": "Please cancel order " + order + "."}))
	return orders, job, steps
}

func cancelsAnOrder(t *testing.T, p harness.Project) {
	orders, job, _ := askToCancel(t, p, "A-1001")
	assert.Equal(t, shop.Cancelled, orders.Status("A-1001"))
	assert.Regexp(t, `(?i)cancel`, job.Text("result.text"))
}

func relaysARefusal(t *testing.T, p harness.Project) {
	orders, job, steps := askToCancel(t, p, "A-1002")
	assert.Equal(t, shop.Shipped, orders.Status("A-1002"))
	assert.Equal(t, "'cancel_order' returned 409: order already shipped", steps.Text(`data.#(type=="tool.returned").result`))
	assert.Regexp(t, `(?i)shipped`, job.Text("result.text"))
}

func answersToASchema(t *testing.T, p harness.Project) {
	define(p, M{"instructions": "Read the customer's message and report the order.", "output_schema": M{
		"type": "object", "additionalProperties": false, "required": []string{"order_id", "quantity"},
		"properties": M{"order_id": M{"type": "string"}, "quantity": M{"type": "integer"}},
	}})
	job, _ := finish(t, p, p.Submit("desk", M{"query": "My order A-1004 was for 3 lamps."}))
	assert.JSONEq(t, `{"order_id":"A-1004","quantity":3}`, job.Get("result").Raw)
}

func compactsAnOverflow(t *testing.T, p harness.Project) {
	window, err := strconv.Atoi(os.Getenv("NIGHTSHIFT_TEST_CONTEXT_TOKENS"))
	if err != nil {
		t.Skip("set NIGHTSHIFT_TEST_CONTEXT_TOKENS to the model's context size: this part sends it about three times as much")
	}
	define(p, M{"instructions": "Answer the last question in one short sentence."})
	const line = "The van left the depot and came back in the evening. " // a dozen tokens
	job, steps := finish(t, p, p.Submit("desk", M{"query": strings.Repeat(line, window/10) + "\n\nWhat is the capital of France?"}))
	assert.True(t, steps.Get(`data.#(type=="context.compacted")`).Exists())
	assert.Contains(t, job.Text("result.text"), "Paris")
}
