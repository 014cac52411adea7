package tool

import (
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
	"github.com/nightshift-agents/nightshift/internal/tool/mcp"
)

func newInvoker(t *testing.T) Invoker {
	client := webhook.NewClient(webhook.Policy{Development: true})
	pool := mcp.NewPool(client.HTTP())
	t.Cleanup(pool.Close)
	return Invoker{Webhooks: client, MCP: pool}
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func webhookAt(url string, idempotent bool) Entry {
	return webhookEntry(&core.WebhookTool{WebhookToolSpec: core.WebhookToolSpec{ToolSpec: core.ToolSpec{Name: "act"}, URL: url, Idempotent: idempotent}})
}

// mcpBehind returns a tool of a real MCP server, whose calls the handler answers in the server's place.
func mcpBehind(t *testing.T, handler http.HandlerFunc, idempotent bool) Entry {
	server := sdk.NewServer(&sdk.Implementation{Name: "test"}, nil)
	rest := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{Stateless: true})
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Method") == "tools/call" {
			handler(w, r)
		} else {
			rest.ServeHTTP(w, r)
		}
	})
	return mcpEntry(&core.MCPServer{ID: core.NewID(), Name: "s", URL: url}, core.Tool{ToolSpec: core.ToolSpec{Name: "act"}, Repeatable: idempotent})
}

// measureFile stands for the store, and refuses what that would.
func measureFile(_ context.Context, mediaType string, content io.Reader) (core.File, error) {
	size, err := io.Copy(io.Discard, content)
	if size > core.MaxFileSize {
		err = core.ErrFileTooLarge
	}
	return core.File{MediaType: mediaType, Size: size}, err
}

func invoke(t *testing.T, invoker Invoker, e Entry) core.Step {
	unchanged := func(context.Context) (Catalog, error) { return Catalog{Entries: []Entry{e}}, nil }
	step, err := invoker.Invoke(t.Context(), e, Caller{Reload: unchanged, StoreFile: measureFile}, core.Call{ID: core.NewCallID(), Name: e.Name, Arguments: "{}"})
	require.NoError(t, err)
	return step
}

func TestAStatusMeansTheSameForWebhookAndMCPTools(t *testing.T) {
	t.Parallel()
	invoker := newInvoker(t)
	for want, statuses := range map[core.CallOutcome][]int{core.CallFailed: {307, 400, 404, 409, 429, 500}, core.CallUnknown: {502, 503, 504, 520, 524, 599}} {
		for _, status := range statuses {
			var sent atomic.Int32
			handler := func(w http.ResponseWriter, _ *http.Request) { sent.Add(1); w.WriteHeader(status) }
			for _, e := range []Entry{webhookAt(serve(t, handler), false), mcpBehind(t, handler, false)} {
				step := invoke(t, invoker, e)
				assert.Equal(t, want, step.Outcome, "%s %d", e.Kind, status)
				assert.Regexp(t, fmt.Sprintf("^'%s' returned %d: ", e.Name, status), step.Text)
				assert.EqualValues(t, 1, sent.Swap(0))
			}
		}
	}
}

func TestAnIdempotentCallStaysUnknownWhenLaterAttemptsFail(t *testing.T) {
	t.Parallel()
	var sent atomic.Int32
	handler := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader([]int{504, 429, 500}[sent.Add(1)-1]) }
	for _, e := range []Entry{webhookAt(serve(t, handler), true), mcpBehind(t, handler, true)} {
		assert.Equal(t, core.CallUnknown, invoke(t, newInvoker(t), e).Outcome)
		assert.EqualValues(t, 3, sent.Swap(0))
	}
}

func TestOnlyA429OrA503WithRetryAfterAsksForTheCallAgain(t *testing.T) {
	t.Parallel()
	invoker := newInvoker(t)
	for _, c := range []struct {
		status int
		header string
		kind   core.StepKind
		asked  time.Duration
	}{
		{429, "7", core.ToolRetrying, 7 * time.Second},
		{503, "0", core.ToolRetrying, 0},
		{503, "Sun, 06 Nov 1994 08:49:37 GMT", core.ToolRetrying, 0},
		{429, "99999999999999999999", core.ToolRetrying, 24 * time.Hour},
		{503, "soon", core.ToolReturned, 0},
		{503, "-1", core.ToolReturned, 0},
		{503, "NaN", core.ToolReturned, 0},
		{502, "1", core.ToolReturned, 0},
		{500, "1", core.ToolReturned, 0},
	} {
		handler := func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", c.header)
			w.WriteHeader(c.status)
		}
		for _, e := range []Entry{webhookAt(serve(t, handler), false), mcpBehind(t, handler, false)} {
			step := invoke(t, invoker, e)
			assert.Equal(t, c.kind, step.Kind, "%s %v", e.Kind, c)
			assert.Equal(t, c.kind == core.ToolRetrying, step.Undelivered, "%s %v", e.Kind, c)
			assert.Equal(t, c.asked, core.OrZero(step.Retry).Asked, "%s %v", e.Kind, c)
		}
	}
}

func TestAnIdempotentCallThatMayHaveRunIsStillUnknownWhileItWaits(t *testing.T) {
	t.Parallel()
	var sent atomic.Int32
	step := invoke(t, newInvoker(t), webhookAt(serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "1")
		w.WriteHeader([]int{504, 429}[sent.Add(1)-1])
	}), true))
	assert.Equal(t, []any{core.ToolRetrying, core.CallUnknown, false, 2}, []any{step.Kind, step.Outcome, step.Undelivered, step.Retry.Attempts})
}

func TestACallThatCanNeverBeSentIsNotTriedAgain(t *testing.T) {
	t.Parallel()
	url := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the call was sent") })
	blocked := invoke(t, Invoker{Webhooks: webhook.NewClient(webhook.Policy{})}, webhookAt(url, false))
	noResultURL, err := newInvoker(t).Invoke(t.Context(), webhookAt(url, false), Caller{}, core.Call{ResultSecret: "secret"})
	require.NoError(t, err)
	for cause, step := range map[string]core.Step{"blocked": blocked, "set NIGHTSHIFT_PUBLIC_URL": noResultURL} {
		assert.Equal(t, core.ToolReturned, step.Kind)
		assert.True(t, step.Undelivered)
		assert.Contains(t, step.Text, cause)
	}
}

func TestAPanicIsAResult(t *testing.T) {
	t.Parallel()
	local := &core.LocalTool{Run: func(context.Context, core.Object) (string, error) { panic("secret") }}
	step := invoke(t, Invoker{}, Entry{Tool: core.Tool{ToolSpec: core.ToolSpec{Name: "act"}, Kind: core.KindBuiltin}, local: local})
	assert.Equal(t, core.CallFailed, step.Outcome)
	assert.Equal(t, "'act' failed with an internal error.", step.Text)
}

func TestAReplyIsDecodedAsItsHeadersSay(t *testing.T) {
	t.Parallel()
	invoker := newInvoker(t)
	for _, c := range []struct{ contentType, encoding, body, want string }{
		{"text/plain; charset=iso-8859-1", "", "M\xfcller", "Müller"},
		{`application/json; charset="Shift_JIS"`, "", "\x93\xfa\x96\x7b", "日本"},
		{"text/plain; charset=UTF-16LE", "", "h\x00i\x00", "hi"},
		{"text/plain; charset=made-up", "", "Müller", "Müller"},
		{"text/plain; charset=latin1", "gzip", "M\xfcller", "Müller"},
		{"text/plain", "gzip", strings.Repeat("a", 5<<20), core.Cut(strings.Repeat("a", 30_000), core.MaxToolResult)},
		{"text/plain", "br", "\x0b\x02", "[data encoded as br, 2 bytes, not shown]"},
		{"image/svg+xml", "", "<svg/>", "<svg/>"},
		{"application/octet-stream", "", `{"ok":true}`, `{"ok":true}`},
		{"application/octet-stream", "", strings.Repeat("\xff\x00", 50_000), "[application/octet-stream, 100000 bytes, not shown]"},
		{"application/pdf", "", strings.Repeat("%", 102_400), "[application/pdf, 102400 bytes, not shown]"},
		{"application/pdf", "gzip", "%PDF-1.7\n", "[application/pdf, 9 bytes]"},
		{"application/octet-stream", "", "%PDF-1.7\n", "[application/pdf, 9 bytes]"},
		{"application/octet-stream", "", "", ""},
		{"application/octet-stream", "", strings.Repeat("😀", 30_000), core.Cut(strings.Repeat("😀", 30_000), core.MaxToolResult)},
		{"image/gif", "gzip", "GIF89a" + strings.Repeat("%", core.MaxFileSize), "[image/gif, more than 20 MiB, not shown]"},
		{"image/png", "gzip", strings.Repeat("%", core.MaxFileSize+1), "[image/png, more than 20 MiB, not shown]"},
	} {
		step := invoke(t, invoker, webhookAt(serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.contentType)
			if w.Header().Set("Content-Encoding", c.encoding); c.encoding != "gzip" {
				_, _ = w.Write([]byte(c.body))
				return
			}
			zipped := gzip.NewWriter(w)
			_, _ = zipped.Write([]byte(c.body))
			_ = zipped.Close()
		}), false))
		assert.Equal(t, core.CallSucceeded, step.Outcome, c.contentType)
		assert.Equal(t, c.want, step.Text, c.contentType)
		assert.Equal(t, core.Head(c.want, 100), core.Head(step.Deliveries[0].Response, 100))
	}
}

func TestAFileThatBreaksOffIsAnUnknownOutcome(t *testing.T) {
	t.Parallel()
	step := invoke(t, newInvoker(t), webhookAt(serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/pdf")
		w.Header().Set("Content-Length", "20000")
		_, _ = io.WriteString(w, "%PDF-1.7\n"+strings.Repeat("%", 10_000))
	}), false))
	assert.Equal(t, core.CallUnknown, step.Outcome)
	assert.Empty(t, step.Files)
}
