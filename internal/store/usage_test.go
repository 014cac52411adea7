package store

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/devstack/pgtest"
)

// shop is a project in a new database, with its admin key and a worker.
type shop struct {
	*Store
	t     *testing.T
	key   core.Caller
	lease Lease
}

func newShop(t *testing.T, databaseURL string, keys ...string) shop {
	s := shop{Store: storeWithKeys(t, databaseURL, keys...), t: t, key: core.Caller{ProjectID: core.NewID()}}
	_, s.lease = leased(t, s.Store, time.Minute)
	_, err := s.pool.Exec(t.Context(), "INSERT INTO projects (id, name, created_at) VALUES ($1, 'shop', now())", s.key.ProjectID)
	require.NoError(t, err)
	return s
}

// ran stores a completed job of a subject that used some tokens.
func (s shop) ran(tenant, subject string, tokens int64) core.Job {
	n := core.NewJob{ID: core.NewID(), ProjectID: s.key.ProjectID, Source: core.FromAPI, Plan: core.Plan{Grant: core.Grant{Subject: subject, TenantID: tenant}}}
	_, _, err := s.CreateJob(s.t.Context(), n)
	require.NoError(s.t, err)
	reply := core.Step{Kind: core.Replied, At: core.Now(), Usage: &core.Usage{InputTokens: tokens}}
	finished, _, err := s.Finish(s.t.Context(), Finish{Checkpoint: Checkpoint{Fence: claimed(s.t, s.Store, n.ID, s.lease), Steps: []core.Step{reply}}})
	require.NoError(s.t, err)
	return finished.Job
}

func TestTodaysTokensIncludeDeletedJobs(t *testing.T) {
	t.Parallel()
	s, ctx := newShop(t, pgtest.URL(t), randomKey()), t.Context()
	harness.AvoidMidnight()
	require.NoError(t, s.DeleteJob(ctx, s.key, s.ran("a", "u1", 1)))
	require.NoError(t, s.DeleteSession(ctx, s.key, s.ran("a", "u1", 10).SessionID))
	s.ran("a", "u1", 100)
	s.ran("a", "u2", 1000)
	s.ran("b", "u1", 10_000)
	s.ran("", "u1", 100_000)
	_, err := s.pool.Exec(ctx, "UPDATE jobs SET created_at = created_at - interval '1 day' WHERE id = $1", s.ran("a", "u1", 1_000_000).ID)
	require.NoError(t, err)

	for tenant, want := range map[string]int64{"a": 111, "b": 10_000, "": 100_000, "c": 0} {
		tokens, err := s.SubjectTokensToday(ctx, s.key.ProjectID, tenant, "u1")
		require.NoError(t, err)
		assert.Equal(t, want, tokens, tenant)
	}
	tokens, err := s.TenantTokensToday(ctx, s.key.ProjectID, "a")
	require.NoError(t, err)
	assert.EqualValues(t, 1111, tokens)
}

func TestUsageByVersionKeepsRerunsApartAndOutlivesTheJobs(t *testing.T) {
	t.Parallel()
	s, ctx := newShop(t, pgtest.URL(t), randomKey()), t.Context()
	ran := func(version int, source core.Source, status core.Status, seconds int) core.Job {
		job := s.ran("a", "u1", 10)
		_, err := s.pool.Exec(ctx, "UPDATE jobs SET agent = 'desk', agent_version = nullif($2, 0), source = $3, status = $4, finished_at = created_at + $5, cost = 0.5 WHERE id = $1",
			job.ID, version, source, status, time.Duration(seconds)*time.Second)
		require.NoError(t, err)
		return job
	}
	ran(0, core.FromAPI, core.Cancelled, 1)
	ran(1, core.FromAPI, core.Completed, 1)
	ran(2, core.FromAPI, core.Completed, 1)
	ran(2, core.FromAPI, core.Completed, 2)
	ran(2, core.FromAPI, core.Cancelled, 50)
	require.NoError(t, s.DeleteJob(ctx, s.key, ran(2, core.FromAPI, core.Completed, 9)))
	require.NoError(t, s.DeleteJob(ctx, s.key, ran(2, core.FromAPI, core.Failed, 100)))
	require.NoError(t, s.DeleteJob(ctx, s.key, ran(2, core.FromRerun, core.Failed, 100)))
	ran(2, core.FromRerun, core.Completed, 100)

	rows, err := s.Usage(ctx, s.key.ProjectID, core.UsageQuery{GroupBy: []string{"agent_version"}})
	require.NoError(t, err)
	require.Len(t, rows, 3)
	assert.JSONEq(t, `{"agent": "desk", "agent_version": 2, "jobs": 5, "model_calls": 5, "input_tokens": 50, "output_tokens": 0, "cached_tokens": 0,
		"total_tokens": 50, "cost": 2.5, "unpriced_tokens": 0, "completed": 3, "failed": 1, "failure_rate": 0.25,
		"latency_mean_ms": 4000, "latency_p50_ms": 2000, "latency_p95_ms": 9000, "reruns": {"jobs": 2, "total_tokens": 20, "cost": 1}}`, string(core.JSON(rows[0])))
	assert.Equal(t, new(1), rows[1].AgentVersion)
	assert.Nil(t, rows[2].AgentVersion)
	assert.Nil(t, rows[2].FailureRate)

	overview, err := s.Summarize(ctx, s.key.ProjectID, core.Now().Add(-time.Hour), 2*time.Hour, 2)
	require.NoError(t, err)
	assert.EqualValues(t, 5, overview.Total.Jobs, "those that were not deleted, without the rerun")

	filtered, err := s.Usage(ctx, s.key.ProjectID, core.UsageQuery{Agent: "desk", AgentVersion: 1})
	require.NoError(t, err)
	assert.EqualValues(t, 1, filtered[0].Jobs)
	assert.Equal(t, new(1000.0), filtered[0].LatencyP95MS)
}
