package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
)

// modes are the ways in which a server can speak. Only a stateless one takes the newest protocol.
var modes = map[string]*sdk.StreamableHTTPOptions{
	"events":    {},
	"json":      {JSONResponse: true},
	"stateless": {Stateless: true},
}

// fixture is a real SDK server on loopback, and a pool that reaches it through the guard.
type fixture struct {
	t       *testing.T
	pool    *Pool
	config  core.MCPServer
	server  *sdk.Server
	http    *httptest.Server
	options *sdk.StreamableHTTPOptions
	runs    atomic.Int32

	mu      sync.Mutex
	handler http.Handler
	seen    map[string]int
	instead map[string]http.HandlerFunc
	headers http.Header
}

func newFixture(t *testing.T, options *sdk.StreamableHTTPOptions) *fixture {
	f := &fixture{t: t, options: options, seen: map[string]int{}, instead: map[string]http.HandlerFunc{}}
	f.server = sdk.NewServer(&sdk.Implementation{Name: "test"}, &sdk.ServerOptions{PageSize: 2})
	f.add("echo", func(_ context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		f.runs.Add(1)
		return &sdk.CallToolResult{StructuredContent: r.Params.Arguments}, nil
	})
	f.forgetSessions()
	f.http = httptest.NewServer(f)
	f.config = core.MCPServer{ID: uuid.New(), URL: f.http.URL + "/secret-path", Headers: map[string]string{"Authorization": "Bearer secret-token"}}
	f.pool = NewPool(webhook.NewClient(webhook.Policy{Development: true}).HTTP())
	t.Cleanup(func() { f.pool.Close(); f.http.CloseClientConnections(); f.http.Close() })
	return f
}

func eachMode(t *testing.T, test func(*testing.T, *fixture)) {
	t.Parallel()
	for name, options := range modes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newFixture(t, options))
		})
	}
}

func (f *fixture) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	message := struct{ Method string }{r.Method}
	_ = json.Unmarshal(body, &message)
	f.mu.Lock()
	f.seen[message.Method]++
	handler := f.handler
	if message.Method == "tools/call" {
		f.headers = r.Header
	}
	if instead := f.instead[message.Method]; instead != nil {
		handler = instead
	}
	f.mu.Unlock()
	handler.ServeHTTP(w, r)
}

func (f *fixture) add(name string, handler sdk.ToolHandler) {
	f.server.AddTool(&sdk.Tool{Name: name, Description: "Does " + name, InputSchema: json.RawMessage(`{"type":"object"}`)}, handler)
}

func (f *fixture) forgetSessions() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.handler = sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return f.server }, f.options)
}

// replace answers a JSON-RPC or HTTP method in the server's place. Nil gives it back.
func (f *fixture) replace(method string, handler http.HandlerFunc) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.instead[method] = handler
}

func (f *fixture) count(method string) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.seen[method]
}

func (f *fixture) names() (names []string) {
	tools, _ := f.pool.Tools(f.t.Context(), f.config)
	for _, tool := range tools {
		names = append(names, tool.Name)
	}
	return names
}

func (f *fixture) call(name string) Result { return f.pool.Call(f.t.Context(), f.config, name, nil) }

func (f *fixture) mustEcho() {
	f.t.Helper()
	require.Equal(f.t, Result{Text: "{}", Sent: true}, f.call("echo"))
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func status(code int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { http.Error(w, body, code) }
}
