package store

import (
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/tern/v2/migrate"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/devstack/pgtest"
)

func (s shop) standing(tenant, subject string) SubjectState {
	found, err := s.Subject(s.t.Context(), s.key.ProjectID, subject, &tenant)
	require.NoError(s.t, err)
	return found
}

func (s shop) must(_ Changes, err error) { s.t.Helper(); require.NoError(s.t, err) }

func TestAnErasedSubjectStaysDisabledUnderANewEncryptionKey(t *testing.T) {
	t.Parallel()
	databaseURL, oldKey, newKey := pgtest.URL(t), randomKey(), randomKey()
	s, ctx, ref := newShop(t, databaseURL, oldKey), t.Context(), core.SubjectRef{Subject: "u1", TenantID: "a"}
	s.must(s.DisableSubject(ctx, s.key, ref))
	s.must(s.EraseSubject(ctx, s.key, ref))
	_, err := storeWithKeys(t, databaseURL, newKey, oldKey).Reseal(ctx)
	require.NoError(t, err)

	s.Store = storeWithKeys(t, databaseURL, newKey)
	assert.True(t, s.standing("a", "u1").Disabled)
	assert.NotNil(t, s.standing("a", "u1").ErasedAt)
	for _, other := range []SubjectState{s.standing("b", "u1"), s.standing("", "u1"), s.standing("a", "u2")} {
		assert.False(t, other.Disabled)
		assert.Nil(t, other.ErasedAt)
	}
	require.NoError(t, s.EnableSubject(ctx, s.key, ref))
	assert.False(t, s.standing("a", "u1").Disabled)
}

// firstRelease gives an empty database the schema of release 0.1.0.
func firstRelease(t *testing.T, databaseURL string) *pgx.Conn {
	conn, err := pgx.Connect(t.Context(), databaseURL)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close(t.Context()) })
	migrator, err := migrate.NewMigrator(t.Context(), conn, versionTable)
	require.NoError(t, err)
	require.NoError(t, migrator.LoadMigrations(migrations))
	require.NoError(t, migrator.MigrateTo(t.Context(), 2))
	return conn
}

func TestTheFirstReleasesDisabledSubjectsAndUsageAreKept(t *testing.T) {
	t.Parallel()
	ctx, databaseURL := t.Context(), pgtest.URL(t)
	conn := firstRelease(t, databaseURL)
	// One id serves for every row.
	id := core.NewID()
	_, err := conn.Exec(ctx, `
		WITH p AS (INSERT INTO projects (id, name, created_at) VALUES ($1, 'shop', now())),
			d AS (INSERT INTO disabled_subjects VALUES ($1, 'u1', $1, now())),
			a AS (INSERT INTO audit_log VALUES ($1, $1, NULL, 'subject.disable', 'u1', now())),
			s AS (INSERT INTO sessions (id, project_id, subject, tenant_id, turns, created_at, updated_at) VALUES ($1, $1, 'u1', 'a', 1, now(), now()))
		INSERT INTO jobs (id, project_id, session_id, turn, root_id, agent, subject, tenant_id, source, status, created_at, finished_at, plan, watched, input_tokens)
		VALUES ($1, $1, $1, 1, $1, 'desk', 'u1', 'a', 'api', 'completed', now(), now(), '', false, 7)`, id)
	require.NoError(t, err)
	s := shop{Store: storeWithKeys(t, databaseURL, randomKey()), t: t, key: core.Caller{ProjectID: id}}

	for _, erased := range []bool{false, true} {
		want := core.UsageRow{Subject: new("u1"), Jobs: 1, Usage: core.Usage{InputTokens: 7, TotalTokens: 7}, UnpricedTokens: 7}
		want.Completed, want.FailureRate, want.LatencyMeanMS = 1, new(0.0), new(0.0)
		if erased {
			s.must(s.EraseSubject(ctx, s.key, core.SubjectRef{Subject: "u1"}))
			want.Subject = nil
		}
		for _, tenant := range []string{"a", "b", ""} {
			assert.True(t, s.standing(tenant, "u1").Disabled, tenant)
		}
		rows, err := s.Usage(ctx, id, core.UsageQuery{GroupBy: []string{"subject", "model"}})
		require.NoError(t, err)
		assert.Equal(t, []core.UsageRow{want}, rows)
	}
	var named bool
	require.NoError(t, conn.QueryRow(ctx, "SELECT 'u1' IN (SELECT target FROM audit_log UNION SELECT coalesce(subject, '') FROM disabled_subjects)").Scan(&named))
	assert.False(t, named)
	assert.ErrorContains(t, s.EnableSubject(ctx, s.key, core.SubjectRef{Subject: "u1", TenantID: "b"}), "all_tenants=true")
	assert.True(t, s.standing("b", "u1").Disabled)
}

func TestARunThatReadADeletedTurnStoresNoSummary(t *testing.T) {
	t.Parallel()
	s, ctx := newShop(t, pgtest.URL(t), randomKey()), t.Context()
	first := s.ran("a", "u1", 1)
	second, _, err := s.CreateJob(ctx, core.NewJob{ID: core.NewID(), ProjectID: s.key.ProjectID, Source: core.FromAPI, SessionID: first.SessionID})
	require.NoError(t, err)
	summarise := func(fence Fence, text string) {
		step := core.Step{Kind: core.Compacted, At: core.Now(), Context: []core.Message{{Text: text}}, Usage: &core.Usage{InputTokens: 10}}
		_, _, err := s.Append(ctx, Checkpoint{Fence: fence, Steps: []core.Step{step, note("kept")}})
		require.NoError(t, err)
	}
	fence := claimed(t, s.Store, second.ID, s.lease)
	summarise(fence, "deleted text")
	require.NoError(t, s.DeleteJob(ctx, s.key, first))
	summarise(fence, "deleted text")
	summarise(claimed(t, s.Store, second.ID, s.lease), "written afresh")

	claim, err := s.Claim(ctx, second.ID, s.lease)
	require.NoError(t, err)
	assert.NotContains(t, string(core.JSON(claim.History)), "deleted text")
	assert.Contains(t, string(core.JSON(claim.History)), "written afresh")
	assert.Len(t, claim.History, 5)
	assert.EqualValues(t, 33, claim.Job.Usage.InputTokens, "a summary that is dropped was still paid for")
}
