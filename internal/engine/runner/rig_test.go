package runner_test

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	sdklog "go.temporal.io/sdk/log"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/app"
	"github.com/nightshift-agents/nightshift/internal/app/jobs"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/config"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/devstack/postgres"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
	"github.com/nightshift-agents/nightshift/internal/platform/seal"
	"github.com/nightshift-agents/nightshift/internal/store"
	"github.com/nightshift-agents/nightshift/server"
	"github.com/nightshift-agents/nightshift/workflows"
)

const encryptionKey = "test-keytest-keytest-keytest-keytest-keytest-key"

// stack is the PostgreSQL and Temporal that all tests share. Each has a database and a namespace of its own there.
// They are in another process, so that -race need not build Temporal.
var stack *harness.Stack

func TestMain(m *testing.M) { harness.Main(m, &stack, 6) }

// rig is Nightshift in this process, with one project. Its Service is that of an API with no worker.
type rig struct {
	*app.Services
	t        *testing.T
	env      config.Env
	pool     *pgxpool.Pool
	keys     *seal.Keyring
	temporal client.Client
	key      core.Caller
}

// newRig returns a rig with one worker.
func newRig(t *testing.T, model http.Handler) *rig {
	r := newRigWithoutWorker(t, model)
	r.worker(nil)
	return r
}

// newRigWithoutWorker fails the test if the model is ever sent a transcript that its provider would reject.
func newRigWithoutWorker(t *testing.T, model http.Handler) *rig {
	t.Helper()
	models := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		protocol := scripted.OpenAI
		if strings.HasSuffix(r.URL.Path, "/messages") {
			protocol = scripted.Anthropic
		}
		assert.NoError(t, scripted.Check(protocol, string(body)), "%s", body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		model.ServeHTTP(w, r)
	}))
	t.Cleanup(func() { models.CloseClientConnections(); models.Close() })

	name := "test_" + strings.ReplaceAll(core.NewID().String(), "-", "")
	database, err := url.Parse(stack.Env["DATABASE_URL"])
	require.NoError(t, err)
	require.NoError(t, postgres.CreateDatabase(t.Context(), stack.Env["DATABASE_URL"], name))
	database.Path = "/" + name
	r := &rig{t: t, env: config.Env{
		"NIGHTSHIFT_ENV": "development", "NIGHTSHIFT_ENCRYPTION_KEY": encryptionKey, "NIGHTSHIFT_LOG_LEVEL": "error",
		"NIGHTSHIFT_LISTEN": "127.0.0.1:0", "NIGHTSHIFT_OPS_LISTEN": "127.0.0.1:0", "NIGHTSHIFT_SHUTDOWN_SECONDS": "5",
		"DATABASE_URL": database.String() + "&pool_max_conns=6", "TEMPORAL_ADDRESS": stack.TemporalAddress, "TEMPORAL_NAMESPACE": name,
		"NIGHTSHIFT_MODEL": "openai/m", "OPENAI_BASE_URL": models.URL + "/v1", "ANTHROPIC_BASE_URL": models.URL, "ANTHROPIC_API_KEY": "scripted",
	}}
	r.temporal, err = client.Dial(client.Options{HostPort: stack.TemporalAddress, Namespace: name, Logger: sdklog.NewStructuredLogger(slog.New(slog.DiscardHandler))})
	require.NoError(t, err)
	t.Cleanup(r.temporal.Close)
	_, err = r.temporal.WorkflowService().RegisterNamespace(t.Context(), &workflowservice.RegisterNamespaceRequest{
		Namespace: name, WorkflowExecutionRetentionPeriod: durationpb.New(24 * time.Hour),
	})
	require.NoError(t, err)
	r.pool, err = store.Connect(t.Context(), r.env["DATABASE_URL"])
	require.NoError(t, err)
	t.Cleanup(r.pool.Close)
	r.keys, err = seal.Parse(encryptionKey)
	require.NoError(t, err)

	r.Services, _ = r.start(server.Roles{API: true}, nil)
	project, _, err := r.Access.CreateProject(t.Context(), "test")
	require.NoError(t, err)
	r.key = core.Caller{ProjectID: project.ID, Role: core.AdminKey}
	return r
}

// start runs a server, with more settings laid over the rig's, until stop is called or the test ends.
func (r *rig) start(roles server.Roles, more config.Env) (_ *app.Services, stop func()) {
	env := maps.Clone(r.env)
	maps.Copy(env, more)
	cfg, err := config.Load(env)
	require.NoError(r.t, err)
	s, err := server.Open(r.t.Context(), cfg)
	require.NoError(r.t, err)
	run, err := s.Start(r.t.Context(), roles)
	require.NoError(r.t, err)
	stop = sync.OnceFunc(func() { run.Stop(); s.Close() })
	r.t.Cleanup(stop)
	return run.Services, stop
}

func (r *rig) worker(more config.Env) (stop func()) {
	_, stop = r.start(server.Roles{Worker: true}, more)
	return stop
}

func (r *rig) exec(sql string, args ...any) {
	_, err := r.pool.Exec(r.t.Context(), sql, args...)
	require.NoError(r.t, err)
}

// wake has a job look at the clock again, as its workflow's timer would.
func (r *rig) wake(job uuid.UUID) {
	_ = r.temporal.SignalWorkflow(r.t.Context(), workflows.JobID(job), "", workflows.WakeSignal, nil) // the workflow may not be open
}

func (r *rig) user(subject string) core.Caller {
	grant := core.KeyGrant()
	grant.Subject = subject
	return core.Caller{ProjectID: r.key.ProjectID, Token: &grant}
}

func (r *rig) agent(name string, spec core.AgentSpec) {
	spec.Instructions = "Do as asked."
	_, err := r.Definitions.PutAgent(r.t.Context(), r.key, name, core.JSON(spec))
	require.NoError(r.t, err)
}

func (r *rig) tool(name string, spec core.WebhookToolSpec, handler http.HandlerFunc) {
	listening := httptest.NewServer(handler)
	r.t.Cleanup(func() { listening.CloseClientConnections(); listening.Close() })
	spec.Name, spec.URL = name, listening.URL
	_, err := r.Definitions.CreateTool(r.t.Context(), r.key, spec)
	require.NoError(r.t, err)
}

func (r *rig) submit(agent, query string, session uuid.UUID) view.Job {
	job, err := r.Jobs.Submit(r.t.Context(), r.user("u1"), agent, jobs.Submission{Query: query, SessionID: session})
	require.NoError(r.t, err)
	return job
}

func (r *rig) await(id uuid.UUID, status core.Status) (job view.Job) {
	r.t.Helper()
	until(r.t, func() bool {
		var err error
		job, err = r.Jobs.Get(r.t.Context(), r.key, id)
		require.NoError(r.t, err)
		return job.Status == status || job.Status.Final()
	})
	require.Equal(r.t, status, job.Status, "%s", core.JSON(job))
	return job
}

func until(t *testing.T, condition func() bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for !condition() {
		require.NoError(t, core.Sleep(ctx, 10*time.Millisecond), "the condition was never met")
	}
}
