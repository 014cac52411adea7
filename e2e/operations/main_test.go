// Package operations tests what an operator does: deploying, watching, rotating keys and deleting data.
package operations

import (
	"crypto/rand"
	"maps"
	"net/url"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/nightshift-agents/nightshift/e2e/harness"
)

// stack serves the tests that need only a project, and lends its PostgreSQL and Temporal to each site.
var stack *harness.Stack

type (
	M   = harness.M
	env = map[string]string
)

func TestMain(m *testing.M) { harness.Main(m, &stack, 4) }

// site is a deployment of one test's own: an empty database and a new namespace.
type site struct {
	t   *testing.T
	env env
}

func newSite(t *testing.T) site {
	name := "site_" + strings.ToLower(rand.Text()[:10])
	_, err := connect(t, stack.Env).Exec(t.Context(), "CREATE DATABASE "+name)
	require.NoError(t, err)
	database, err := url.Parse(stack.Env["DATABASE_URL"])
	require.NoError(t, err)
	database.Path = "/" + name
	_, err = temporalOf(t, stack.Env).WorkflowService().RegisterNamespace(t.Context(), &workflowservice.RegisterNamespaceRequest{
		Namespace: name, WorkflowExecutionRetentionPeriod: durationpb.New(24 * time.Hour),
	})
	require.NoError(t, err)
	return site{t, stack.Settings(env{"DATABASE_URL": database.String(), "TEMPORAL_NAMESPACE": name, "NIGHTSHIFT_PUBLIC_URL": ""})}
}

func (s site) with(more env) site {
	s.env = maps.Clone(s.env)
	maps.Copy(s.env, more)
	return s
}

type process struct {
	*harness.Process
	api, ops string
}

func (s site) start(role string) process {
	s.t.Helper()
	p, api, err := stack.Join(role, s.env)
	require.NoError(s.t, err)
	s.t.Cleanup(func() {
		if p.Stop(syscall.SIGKILL); s.t.Failed() {
			s.t.Log(p.Log())
		}
	})
	ops, err := p.AwaitLog(`ops"?[=:]"?(http://[\d.:]+)`)
	require.NoError(s.t, err)
	return process{p, api, ops[1]}
}

// run runs a command to its end, and returns all that it printed.
func (s site) run(args ...string) (string, error) {
	cmd, err := harness.Command(s.with(env{"NIGHTSHIFT_LISTEN": "127.0.0.1:0"}).env, args...)
	if err != nil {
		return "", err
	}
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// refuses requires a command to fail with one line that holds want.
func (s site) refuses(command, want string) {
	s.t.Helper()
	output, err := s.run(command)
	require.Error(s.t, err, output)
	require.Contains(s.t, output, want)
	require.Equal(s.t, 1, strings.Count(output, "\n"), output)
}

func (s site) project(on process) harness.Project {
	s.t.Helper()
	output, err := s.run("project", "create", "test", "--json")
	require.NoError(s.t, err, output)
	id, key := gjson.Get(output, "project_id").Str, gjson.Get(output, "api_key").Str
	return harness.Project{Client: harness.Client{T: s.t, URL: on.api}.With("X-API-Key", key), ID: id, Key: key, Base: "/api/projects/" + id, Stack: stack}
}

func connect(t *testing.T, settings env) *pgx.Conn {
	conn, err := pgx.Connect(t.Context(), settings["DATABASE_URL"])
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(t.Context()) })
	return conn
}

func temporalOf(t *testing.T, settings env) client.Client {
	engine, err := client.NewLazyClient(client.Options{HostPort: settings["TEMPORAL_ADDRESS"], Namespace: settings["TEMPORAL_NAMESPACE"]})
	require.NoError(t, err)
	t.Cleanup(engine.Close)
	return engine
}

func grantFor(subject string) M {
	return M{"subject": subject, "capabilities": []string{"webhook_tools", "approvals", "subagents"}}
}

func jobRoute(id string) string { return "/v1/agents/jobs/" + id }
