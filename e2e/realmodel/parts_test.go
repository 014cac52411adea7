package realmodel

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/examples/shop"
	"github.com/nightshift-agents/nightshift/internal/cli/manifest"
)

func streams(t *testing.T, p desk) {
	p.define(M{"instructions": "Answer in one short sentence."})
	job := p.streamed(M{"query": "What is the capital of France?"})
	assert.Contains(t, job.Text("result.text"), "Paris")
	assert.Positive(t, job.Get("usage.output_tokens").Int())
}

// askToCancel has the shop's first customer ask for an order to be cancelled.
func askToCancel(t *testing.T, p desk, order string) (orders *shop.Shop, job, steps harness.Response) {
	orders, routes := shop.New(), http.NewServeMux()
	handler := httptest.NewServer(routes)
	t.Cleanup(handler.Close)
	env := map[string]string{"SHOP_URL": handler.URL, "SHOP_TOOL_SECRET": "a-secret-for-this-test"}
	file := manifest.Parse(manifest.DefaultName, shop.Definitions, manifest.Environment{Getenv: func(name string) string { return env[name] }})
	p.Do(http.MethodPut, p.Base+"/webhook-tools/cancel_order", gjson.GetBytes(file.JSON, "tools.cancel_order").Raw).Want(http.StatusOK)
	routes.Handle("/", orders.CancelOrder(env["SHOP_TOOL_SECRET"]))
	p.define(M{"instructions": "You are a shop's assistant. Use the tool to cancel an order, then tell the customer what happened.", "max_steps": 6})
	customer := p.As(M{"subject": "customer-1", "capabilities": []string{"webhook_tools"}})
	job, steps = p.finish(customer.Submit("desk", M{"query": "Please cancel order " + order + "."}))
	return orders, job, steps
}

func cancelsAnOrder(t *testing.T, p desk) {
	orders, job, _ := askToCancel(t, p, "A-1001")
	assert.Equal(t, shop.Cancelled, orders.Status("A-1001"))
	assert.Regexp(t, `(?i)cancel`, job.Text("result.text"))
}

func relaysARefusal(t *testing.T, p desk) {
	orders, job, steps := askToCancel(t, p, "A-1002")
	assert.Equal(t, shop.Shipped, orders.Status("A-1002"))
	assert.Equal(t, "'cancel_order' returned 409: order already shipped", steps.Text(`data.#(type=="tool.returned").result`))
	assert.Regexp(t, `(?i)shipped`, job.Text("result.text"))
}

func answersToASchema(t *testing.T, p desk) {
	p.define(M{"instructions": "Read the customer's message and report the order.", "output_schema": M{
		"type": "object", "additionalProperties": false, "required": []string{"order_id", "quantity"},
		"properties": M{"order_id": M{"type": "string"}, "quantity": M{"type": "integer"}},
	}})
	job, _ := p.finish(p.Submit("desk", M{"query": "My order A-1004 was for 3 lamps."}))
	assert.JSONEq(t, `{"order_id":"A-1004","quantity":3}`, job.Get("result").Raw)
}

func compactsAnOverflow(t *testing.T, p desk) {
	window, err := strconv.Atoi(os.Getenv("NIGHTSHIFT_TEST_CONTEXT_TOKENS"))
	if err != nil {
		t.Skip("set NIGHTSHIFT_TEST_CONTEXT_TOKENS to the model's context size: this part sends it about three times as much")
	}
	p.define(M{"instructions": "Answer the last question in one short sentence."})
	const line = "The van left the depot and came back in the evening. " // a dozen tokens
	job, steps := p.finish(p.Submit("desk", M{"query": strings.Repeat(line, window/10) + "\n\nWhat is the capital of France?"}))
	assert.True(t, steps.Get(`data.#(type=="context.compacted")`).Exists())
	assert.Contains(t, job.Text("result.text"), "Paris")
}

// reasons needs a model that reasons. Its second turn sends the first one's reasoning back.
func reasons(t *testing.T, p desk) {
	p.define(M{"instructions": "Structure your response into two sections: <think> Thought section </think> Solution section. " +
		"Keep the thought to two sentences. The solution is the number alone."})
	first := p.streamed(M{"query": "What is 6 times 7?"})
	assert.Contains(t, first.Text("result.text"), "42")
	assert.NotContains(t, first.Text("result.text"), "think>")
	assert.Greater(t, first.Get("usage.output_tokens").Int(), int64(len(first.Text("result.text"))/2), "the model did not reason")
	second := p.streamed(M{"query": "Add 1 to that.", "session_id": first.Text("session_id")})
	assert.Contains(t, second.Text("result.text"), "43")
}

func askAboutASquare(t *testing.T, p desk, fill color.Color) string {
	square := image.NewRGBA(image.Rect(0, 0, 64, 64))
	draw.Draw(square, square.Bounds(), image.NewUniform(fill), image.Point{}, draw.Src)
	var encoded bytes.Buffer
	require.NoError(t, png.Encode(&encoded, square))
	file := p.Post("/v1/files", encoded.String()).Want(http.StatusCreated).Text("file_id")
	p.define(M{"instructions": "Answer in one word.", "max_output_tokens": 1000})
	return p.Submit("desk", M{"query": "What is the background color?", "attachments": []string{file}})
}

// seesAnImage shows two colors, so that a guess cannot pass.
func seesAnImage(t *testing.T, p desk) {
	for name, fill := range map[string]color.RGBA{"red": {R: 255, A: 255}, "blue": {B: 255, A: 255}} {
		job, _ := p.finish(askAboutASquare(t, p, fill))
		assert.Regexp(t, `(?i)\b`+name, job.Text("result.text"))
	}
}

// refusesAnImage needs a model without vision.
func refusesAnImage(t *testing.T, p desk) {
	failed := p.Await(askAboutASquare(t, p, color.White), "failed")
	assert.Contains(t, failed.Text("error"), "use a model with vision")
	p.finish(p.Submit("desk", M{"query": "What is the capital of France?", "session_id": failed.Text("session_id")}))
}

func readsATextFile(t *testing.T, p desk) {
	file := p.Post("/v1/files?name=note.txt", "The parcel is in locker 73.").Want(http.StatusCreated).Text("file_id")
	p.define(M{"instructions": "Answer in one short sentence."})
	job, _ := p.finish(p.Submit("desk", M{"query": "Which locker is the parcel in?", "attachments": []string{file}}))
	assert.Contains(t, job.Text("result.text"), "73")
}

// fallsBack starts from a model at a closed port.
func fallsBack(t *testing.T, p desk) {
	p.define(M{"instructions": "Answer in one short sentence.", "model": "closed/model", "fallback_models": []string{p.model}})
	job, _ := p.finish(p.Submit("desk", M{"query": "What is the capital of France?"}))
	assert.Contains(t, job.Text("result.text"), "Paris")
}
