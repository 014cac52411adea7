package mcp

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
)

func eventually(t *testing.T, condition func() bool) {
	t.Helper()
	require.Eventually(t, condition, 15*time.Second, 5*time.Millisecond)
}

func TestToolsArePagedSharedAndCached(t *testing.T) {
	eachMode(t, func(t *testing.T, f *fixture) {
		f.add("files.read", nil)
		f.add("zip", nil)
		time.Sleep(50 * time.Millisecond) // the server announces new tools a little later
		var callers sync.WaitGroup
		for range 20 {
			callers.Go(func() { assert.Equal(t, []string{"echo", "files.read", "zip"}, f.names()) })
		}
		callers.Wait()
		tools, err := f.pool.Tools(t.Context(), f.config)
		require.NoError(t, err)
		assert.Equal(t, core.ToolSpec{Name: "echo", Description: "Does echo", Parameters: core.Object(`{"type":"object"}`)}, tools[0].ToolSpec)
		assert.Equal(t, 2, f.count("tools/list"))

		eventually(t, func() bool {
			f.add("new", nil)
			time.Sleep(30 * time.Millisecond)
			return slices.Contains(f.names(), "new")
		})
	})
}

func TestListExpiresWithoutNotificationsAndIsKeptWhileTheServerHangs(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	f.pool.timing.listTTL, f.pool.timing.laterWait = time.Millisecond, 20*time.Millisecond
	f.replace(http.MethodGet, hang)
	require.Len(t, f.names(), 1)
	f.add("new", nil)
	eventually(t, func() bool { return len(f.names()) == 2 })
	f.replace("tools/list", hang)
	before := f.count("tools/list")
	eventually(t, func() bool { return len(f.names()) == 2 && f.count("tools/list") > before })
	assert.Len(t, f.names(), 2)
}

func TestAnExpiredListIsFreshWhateverTheServerSuggests(t *testing.T) {
	eachMode(t, func(t *testing.T, f *fixture) {
		f.pool.timing.listTTL, f.pool.timing.laterWait = time.Nanosecond, time.Minute
		f.replace(http.MethodGet, hang)
		f.replace("subscriptions/listen", hang)
		f.server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
			return func(ctx context.Context, method string, r sdk.Request) (sdk.Result, error) {
				result, err := next(ctx, method, r)
				if list, ok := result.(*sdk.ListToolsResult); ok {
					list.TTLMs = int(time.Hour.Milliseconds())
				}
				return result, err
			}
		})
		require.Equal(t, []string{"echo"}, f.names())
		f.add("new", nil)
		assert.Equal(t, []string{"echo", "new"}, f.names())
	})
}

func TestReadOnlyAndIdempotentHintsMakeAToolRepeatable(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	for name, hints := range map[string]sdk.ToolAnnotations{"read": {ReadOnlyHint: true}, "put": {IdempotentHint: true}, "post": {DestructiveHint: new(false)}} {
		f.server.AddTool(&sdk.Tool{Name: name, InputSchema: map[string]string{"type": "object"}, Annotations: &hints}, nil)
	}
	tools, err := f.pool.Tools(t.Context(), f.config)
	require.NoError(t, err)
	repeatable := map[string]bool{}
	for _, tool := range tools {
		repeatable[tool.Name] = tool.Repeatable
	}
	assert.Equal(t, map[string]bool{"echo": false, "post": false, "put": true, "read": true}, repeatable)
}

func TestARefusedProtocolVersionIsNegotiated(t *testing.T) {
	t.Parallel()
	f := newFixture(t, modes["stateless"])
	f.replace("server/discover", func(w http.ResponseWriter, _ *http.Request) {
		f.replace("server/discover", nil)
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusBadRequest)
		_, _ = fmt.Fprintf(w, `{"jsonrpc":"2.0","id":1,"error":{"code":%d,"message":"no","data":{"supported":["2026-07-28"]}}}`, sdk.CodeUnsupportedProtocolVersion)
	})
	f.mustEcho()
	assert.Zero(t, f.count("initialize"))
}

func TestClosedSubscriptionIsOpenedAgain(t *testing.T) {
	t.Parallel()
	f := newFixture(t, modes["stateless"])
	f.replace("subscriptions/listen", status(http.StatusBadGateway, ""))
	f.mustEcho()
	eventually(t, func() bool { return f.count("subscriptions/listen") == 2 })
}

func TestClosedNotificationStreamIsOpenedAgain(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	f.replace(http.MethodGet, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", eventStream)
		_, _ = w.Write([]byte(`data: {"half an`))
	})
	f.mustEcho()
	eventually(t, func() bool { return f.count(http.MethodGet) == 2 })
	f.mustEcho()
	assert.Equal(t, 1, f.count("initialize"))
}

func TestDownServerIsRememberedAndTriedAgain(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	f.replace("initialize", status(http.StatusUnauthorized, "secret-token is wrong"))
	for range 5 {
		_, err := f.pool.Tools(t.Context(), f.config)
		assert.EqualError(t, err, "the MCP server answered HTTP 401: check its headers")
		assert.Equal(t, Result{Err: err}, f.call("echo"))
	}
	assert.Equal(t, 1, f.count("initialize"))
	f.replace("initialize", nil)
	eventually(t, func() bool { return len(f.names()) == 1 })
}

func TestSilentServerCostsOneShortWait(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	f.pool.timing.firstWait = 20 * time.Millisecond
	f.replace("tools/list", hang)
	for range 5 {
		_, err := f.pool.Tools(t.Context(), f.config)
		assert.Equal(t, errTimedOut, err)
	}
	assert.LessOrEqual(t, f.count("initialize"), 1)
}

func TestEndlessListIsRefused(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	f.pool.timing.firstWait = time.Minute
	f.server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, r sdk.Request) (sdk.Result, error) {
			if method == "tools/list" {
				return &sdk.ListToolsResult{NextCursor: "again"}, nil
			}
			return next(ctx, method, r)
		}
	})
	_, err := f.pool.Tools(t.Context(), f.config)
	assert.Equal(t, errTooManyTools, err)
}

func TestGuardHolds(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	production := NewPool(webhook.NewClient(webhook.Policy{}).HTTP())
	defer production.Close()
	_, err := production.Tools(t.Context(), f.config)
	require.ErrorContains(t, err, "blocked")
	assert.NotContains(t, err.Error(), "secret")
	assert.Zero(t, f.count("initialize"))
}

func TestNewSettingsRenewTheSessionAndSpareItsCalls(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	finish := f.slowCall()
	f.config.Headers = map[string]string{"Authorization": "Bearer new", "Accept": "text/html"}
	f.mustEcho()
	assert.Equal(t, "Bearer new", f.headers.Get("Authorization"))
	assert.Equal(t, 2, f.count("initialize"))
	assert.Equal(t, Result{Sent: true}, finish())
	eventually(t, func() bool { return f.count(http.MethodDelete) == 1 })
}

func TestIdleSessionIsClosed(t *testing.T) {
	t.Parallel()
	f := newFixture(t, nil)
	f.pool.timing.idle = 10 * time.Millisecond
	finish := f.slowCall()
	time.Sleep(30 * time.Millisecond)
	assert.Equal(t, Result{Sent: true}, finish())
	eventually(t, func() bool { return f.count(http.MethodDelete) == 1 })
	f.mustEcho()
}

func TestCloseEndsCallsAndSessions(t *testing.T) {
	eachMode(t, func(t *testing.T, f *fixture) {
		f.mustEcho()
		f.replace("tools/call", hang)
		result := make(chan Result)
		go func() { result <- f.call("echo") }()
		eventually(t, func() bool { return f.count("tools/call") == 2 })
		f.pool.Close()
		assert.Equal(t, Result{Err: context.Canceled, Sent: true}, <-result)
		assert.Equal(t, f.count("initialize"), f.count(http.MethodDelete))
		assert.Equal(t, Result{Err: errClosed}, f.call("echo"))
	})
}
