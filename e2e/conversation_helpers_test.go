package e2e

import (
	"context"
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	sdklog "go.temporal.io/sdk/log"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

var eachProtocol = []string{"openai/", "anthropic/"}

func routeOfJob(job string) string { return "/v1/agents/jobs/" + job }

func grantWith(capabilities ...string) M {
	return M{"subject": "u1", "capabilities": append([]string{}, capabilities...)}
}

func ownStack(t *testing.T, env map[string]string, args ...string) *harness.Stack {
	own, err := harness.Start(env, args...)
	require.NoError(t, err)
	t.Cleanup(own.Close)
	return own
}

func temporalBehind(t *testing.T, s *harness.Stack) client.Client {
	c, err := client.Dial(client.Options{
		HostPort: s.TemporalAddress, Namespace: s.Env["TEMPORAL_NAMESPACE"], Logger: sdklog.NewStructuredLogger(slog.New(slog.DiscardHandler)),
	})
	require.NoError(t, err)
	t.Cleanup(c.Close)
	return c
}

// callsThenRelay is a model that makes its calls in one reply, and then answers with their results, a line each.
func callsThenRelay(calls ...scripted.Call) scripted.Script {
	return func(_ context.Context, req scripted.Request) scripted.Turn {
		var lines []string
		for _, result := range req.Results() {
			lines = append(lines, result.Text)
		}
		if lines == nil {
			return scripted.Turn{Calls: calls}
		}
		return scripted.Say(strings.Join(lines, "\n"))
	}
}

// namesItsTools is a model that answers with the tools that it is offered.
func namesItsTools(_ context.Context, req scripted.Request) scripted.Turn {
	names := "tools:"
	for _, offered := range req.Tools {
		names += " " + offered.Name
	}
	return scripted.Say(names)
}

// untilOpened holds a model's or a handler's answer back.
func untilOpened(ctx context.Context, gate <-chan struct{}) {
	select {
	case <-gate:
	case <-ctx.Done():
	}
}

func jobsWhere(c harness.Client, filter string) (ids []string) {
	for _, id := range c.Get("/v1/agents/jobs?" + filter).Want(200).Get("data.#.job_id").Array() {
		ids = append(ids, id.Str)
	}
	return ids
}

// heldCalls waits for n calls to need a decision, and returns the route that decides each, by its tool's name.
func heldCalls(c harness.Client, n int) map[string]string {
	routes := map[string]string{}
	harness.Until(c.T, func() bool {
		for _, held := range c.Get("/v1/approvals").Want(200).Get("data").Array() {
			routes[held.Get("tool").Str] = routeOfJob(held.Get("job_id").Str) + "/approvals/" + held.Get("call_id").Str
		}
		return len(routes) == n
	})
	return routes
}
