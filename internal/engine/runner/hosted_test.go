package runner_test

import (
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/nightshift-agents/nightshift/internal/app/jobs"
	"github.com/nightshift-agents/nightshift/internal/config"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/devstack/pgtest"
	"github.com/nightshift-agents/nightshift/internal/devstack/postgres"
	"github.com/nightshift-agents/nightshift/internal/store"
	"github.com/nightshift-agents/nightshift/server"
)

// moveTo starts an API with other database settings, makes a project there, and returns its key.
func (r *rig) moveTo(database config.Env) (key string) {
	maps.Copy(r.env, database)
	r.Services, _ = r.start(server.Roles{API: true}, nil)
	project, created, err := r.Access.CreateProject(r.t.Context(), "moved")
	require.NoError(r.t, err)
	r.key.ProjectID = project.ID
	return created.Value
}

func (r *rig) status(key, method, path string) int {
	req, err := http.NewRequestWithContext(r.t.Context(), method, r.PublicURL+path, strings.NewReader(`{"query":"pay"}`))
	require.NoError(r.t, err)
	req.Header = http.Header{"X-Api-Key": {key}, "Content-Type": {"application/json"}}
	res, err := http.DefaultClient.Do(req)
	require.NoError(r.t, err)
	defer res.Body.Close()
	return res.StatusCode
}

func TestAnAPIAndAWorkerShareFifteenOfPgBouncersConnections(t *testing.T) {
	pgtest.NeedPgBouncer(t)
	t.Parallel()
	for _, mode := range []string{"session", "transaction"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			r := newRigWithoutWorker(t, payThenRelay(new(atomic.Int32)))
			require.NoError(t, postgres.CreateDatabase(t.Context(), stack.Env["DATABASE_URL"], r.env["TEMPORAL_NAMESPACE"]+"_pooled"))
			direct, err := url.Parse(stack.Env["DATABASE_URL"])
			require.NoError(t, err)
			direct.Path = "/" + r.env["TEMPORAL_NAMESPACE"] + "_pooled"
			settings := config.Env{"DATABASE_URL": pgtest.Pooled(t, direct.String(), "pool_mode = "+mode, "default_pool_size = 15")}
			if mode == "transaction" {
				settings["DATABASE_DIRECT_URL"] = direct.String()
			}
			r.moveTo(settings)
			r.worker(nil)
			paid, release := r.slowPay()
			release()

			ids := make([]uuid.UUID, 40)
			var submits errgroup.Group
			for i := range ids {
				submits.Go(func() error {
					job, err := r.Jobs.Submit(t.Context(), r.user(core.NewID().String()), "assistant", jobs.Submission{Query: "pay"})
					ids[i] = job.ID
					return err
				})
			}
			require.NoError(t, submits.Wait())
			for _, id := range ids {
				assert.Contains(t, string(r.await(id, core.Completed).Result), "paid")
			}
			assert.EqualValues(t, len(ids), paid.Load())

			cfg, err := config.Load(r.env)
			require.NoError(t, err)
			command, err := server.Open(t.Context(), cfg)
			require.NoError(t, err, "a command finds room beside them")
			command.Close()
		})
	}
}

func TestAReadOnlyDatabaseIsAnOutage(t *testing.T) {
	if testing.Short() {
		t.Skip("it starts PostgreSQL servers of its own")
	}
	t.Parallel()
	// Each case returns a URL, and functions that begin and end the outage.
	for name, setUp := range map[string]func(*testing.T, *postgres.Server) (string, func(), func()){
		"by a setting": func(t *testing.T, primary *postgres.Server) (string, func(), func()) {
			admin, err := pgx.Connect(t.Context(), primary.URL("postgres"))
			require.NoError(t, err)
			set := func(value string) {
				for _, sql := range []string{"ALTER SYSTEM SET default_transaction_read_only = " + value, "SELECT pg_reload_conf()"} {
					_, err := admin.Exec(t.Context(), sql)
					require.NoError(t, err)
				}
			}
			return primary.URL("postgres"), func() { set("on") }, func() { set("off") }
		},
		"until a standby is promoted": func(t *testing.T, primary *postgres.Server) (string, func(), func()) {
			standby, err := primary.StartStandby(t.Context(), t.TempDir())
			require.NoError(t, err)
			t.Cleanup(standby.Stop)
			second, err := url.Parse(standby.URL("postgres"))
			require.NoError(t, err)
			both := strings.Replace(primary.URL("postgres"), "@", "@"+second.Host+",", 1)
			return both, primary.Stop, func() { require.NoError(t, standby.Promote(t.Context())) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRigWithoutWorker(t, payThenRelay(new(atomic.Int32)))
			primary, err := postgres.Start(t.Context(), t.TempDir())
			require.NoError(t, err)
			t.Cleanup(primary.Stop)
			databaseURL, begin, end := setUp(t, primary)
			key := r.moveTo(config.Env{"DATABASE_URL": databaseURL})
			r.worker(nil)
			sent, release := r.slowPay()
			job := r.submit("assistant", "pay", uuid.Nil)
			until(t, func() bool { return sent.Load() == 1 })

			begin()
			until(t, func() bool { return r.status(key, http.MethodGet, "/readyz") == http.StatusServiceUnavailable })
			release()
			for range 20 {
				require.Equal(t, http.StatusServiceUnavailable, r.status(key, http.MethodPost, "/v1/agents/assistant"))
				require.Equal(t, http.StatusServiceUnavailable, r.status(key, http.MethodGet, "/readyz"))
				time.Sleep(50 * time.Millisecond)
			}
			end()
			until(t, func() bool { return r.status(key, http.MethodGet, "/readyz") == http.StatusOK })

			assert.Contains(t, string(r.await(job.ID, core.Completed).Result), "paid")
			assert.EqualValues(t, 1, sent.Load())
			r.await(r.submit("assistant", "pay", uuid.Nil).ID, core.Completed)
			pool, err := store.Connect(t.Context(), databaseURL)
			require.NoError(t, err)
			defer pool.Close()
			continuity, err := store.New(pool, r.keys).Continuity(t.Context())
			require.NoError(t, err)
			assert.Zero(t, continuity.RestoredAt, "nothing was lost")
		})
	}
}
