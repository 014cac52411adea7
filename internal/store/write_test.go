package store

import (
	"context"
	"crypto/rand"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/devstack/pgtest"
	"github.com/nightshift-agents/nightshift/internal/platform/seal"
)

// inOneGroup has each call's first write join the same group, in order, and returns the calls' errors and their writes.
func (s shop) inOneGroup(calls ...func() error) ([]error, []*write) {
	own := &group[*write]{done: make(chan struct{})}
	s.groups.open = own
	errs := make([]error, len(calls))
	var calling sync.WaitGroup
	for i, call := range calls {
		calling.Go(func() { errs[i] = call() })
		require.Eventually(s.t, func() bool {
			s.groups.mu.Lock()
			defer s.groups.mu.Unlock()
			return len(own.writes) > i
		}, time.Minute, time.Millisecond)
	}
	s.groups.open = nil
	own.err = s.send(s.t.Context(), s.batchOf(preferIndexes, own.writes...))
	close(own.done)
	calling.Wait()
	return errs, own.writes
}

func (s shop) newJob(subject string) core.NewJob {
	return core.NewJob{
		ID: core.NewID(), ProjectID: s.key.ProjectID, Source: core.FromAPI, Visibility: core.Own, Plan: core.Plan{Grant: core.Grant{Subject: subject}},
		Request: core.Request{Query: "for " + subject}, Callback: &core.Callback{URL: "https://example.com/" + subject},
	}
}

func (s shop) accepting(n core.NewJob) func() error {
	return func() error {
		job, changes, err := s.CreateJob(s.t.Context(), n)
		if err == nil {
			assert.Equal(s.t, n.ID, job.ID)
			assert.Len(s.t, changes.Accepted, 1)
		}
		return err
	}
}

// everyKindOfWrite returns a write of each kind, for five jobs, and a check that each has taken effect once.
func (s shop) everyKindOfWrite() (writes []func() error, check func()) {
	t, ctx := s.t, s.t.Context()
	jobs := []core.NewJob{s.newJob("new"), s.newJob("queued"), s.newJob("running"), s.newJob("ending"), s.newJob("ended")}
	for _, n := range jobs[1:] {
		require.NoError(t, s.accepting(n)())
	}
	checkpoint := func(n core.NewJob) Checkpoint {
		return Checkpoint{Fence: claimed(t, s.Store, n.ID, s.lease), Of: &core.Job{ID: n.ID, ProjectID: n.ProjectID}, Steps: []core.Step{note("a")}}
	}
	running, ending := checkpoint(jobs[2]), checkpoint(jobs[3])
	ended, _, err := s.Finish(ctx, Finish{Checkpoint: checkpoint(jobs[4])})
	require.NoError(t, err)

	var claim Claim
	var finished Finished
	var changes Changes
	writes = []func() error{
		s.accepting(jobs[0]),
		func() (err error) { claim, err = s.Claim(ctx, jobs[1].ID, s.lease); return err },
		func() error { _, _, err := s.Append(ctx, running); return err },
		func() (err error) { finished, changes, err = s.Finish(ctx, Finish{Checkpoint: ending}); return err },
		func() error {
			return s.LogAttempt(ctx, *ended.Callback, core.Attempt{ID: core.NewID(), StatusCode: new(200), JobID: &jobs[4].ID, CreatedAt: core.Now()},
				core.DeliveryReport{Status: core.CallbackDelivered, Attempts: []string{"200"}})
		},
	}
	return writes, func() {
		require.Len(t, claim.History, 1)
		assert.Equal(t, "for queued", claim.History[0].Request.Query)
		assert.Equal(t, 1, claim.Attempt)
		assert.Len(t, changes.Ended, 1)
		require.Len(t, finished.Owed, 1)
		assert.Equal(t, "https://example.com/ending", finished.Callback.Callback.URL)
		rows, err := all(ctx, s.pool, scanValue[string], `
			SELECT concat_ws(' ', status, (SELECT count(*) FROM steps WHERE job_id = jobs.id), callback_status, callback_attempts,
				(SELECT count(*) FROM outbox WHERE job_id = jobs.id), (SELECT count(*) FROM deliveries WHERE job_id = jobs.id))
			FROM unnest($1::uuid[]) WITH ORDINALITY given (id, place) JOIN jobs USING (id) ORDER BY place`,
			[]uuid.UUID{jobs[0].ID, jobs[1].ID, jobs[2].ID, jobs[3].ID, jobs[4].ID})
		require.NoError(t, err)
		assert.Equal(t, []string{
			"queued 1 pending 0 0 0", "running 1 pending 0 0 0", "running 2 pending 0 0 0", "completed 2 pending 0 1 0", "completed 2 delivered 1 0 1",
		}, rows)
	}
}

func TestWritesOfEveryKindShareATransaction(t *testing.T) {
	t.Parallel()
	s := newShop(t, pgtest.URL(t), randomKey())
	writes, check := s.everyKindOfWrite()
	errs, _ := s.inOneGroup(writes...)
	assert.Equal(t, make([]error, len(writes)), errs)
	check()
	transactions, err := scanValue[int](s.pool.QueryRow(t.Context(), "SELECT count(DISTINCT xmin::text) FROM jobs"))
	require.NoError(t, err)
	assert.Equal(t, 1, transactions)
}

func TestALimitHoldsWithinAGroupAndRefusesNobodyElse(t *testing.T) {
	t.Parallel()
	s := newShop(t, pgtest.URL(t), randomKey())
	writes, check := s.everyKindOfWrite()
	others := len(writes)
	for range 2 {
		n := s.newJob("eager")
		n.OpenLimits.Subject = 1
		writes = append(writes, s.accepting(n))
	}
	errs, _ := s.inOneGroup(writes...)
	assert.Equal(t, make([]error, others), errs[:others])
	assert.ElementsMatch(t, []error{nil, ErrSubjectFull}, errs[others:])
	check()
}

func TestAJobThatCannotBeReadFailsNoOtherInItsGroup(t *testing.T) {
	t.Parallel()
	database := pgtest.URL(t)
	s := newShop(t, database, randomKey())
	foreign := accept(t, storeWithKeys(t, database, randomKey()))
	writes, check := s.everyKindOfWrite()
	claimForeign := func() error { _, err := s.Claim(t.Context(), foreign, s.lease); return err }
	errs, _ := s.inOneGroup(append([]func() error{claimForeign}, writes...)...)
	require.ErrorIs(t, errs[0], seal.ErrUnknownKey)
	assert.Equal(t, make([]error, len(writes)), errs[1:])
	check()
}

func TestBothWaysOfClaimingFindTheSameJob(t *testing.T) {
	t.Parallel()
	s := newShop(t, pgtest.URL(t), randomKey())
	n := s.newJob("ann")
	require.NoError(t, s.accepting(n)())
	var claims []Claim
	for _, claim := range []func(context.Context, uuid.UUID, Lease) (Claim, error){s.claimNew, s.claimWithHistory} {
		got, err := claim(t.Context(), n.ID, s.lease)
		require.NoError(t, err)
		got.Attempt, got.Stalls = got.Attempt-len(claims), got.Stalls-len(claims)
		claims = append(claims, got)
	}
	assert.Equal(t, 1, claims[0].Attempt)
	assert.Equal(t, claims[1], claims[0])
}

// A connection keeps the plans that it made while the tables were nearly empty.
func TestAGroupsPlansFindRowsByTheirIds(t *testing.T) {
	t.Parallel()
	s, ctx := newShop(t, pgtest.URL(t), randomKey()), t.Context()
	writes, _ := s.everyKindOfWrite()
	_, grouped := s.inOneGroup(writes...)
	scan := regexp.MustCompile(`Scan.* on (?:jobs|steps|sessions|outbox|totals)\b.*\n.*`)
	for _, before := range []string{"", "ANALYZE"} {
		var plans []string
		require.NoError(t, s.transact(ctx, func(tx pgx.Tx) error {
			_, err := tx.Exec(ctx, before+";"+startGroup)
			require.NoError(t, err)
			for _, query := range s.batchOf(startGroup, grouped...).QueuedQueries[1:] {
				name := "q" + strings.ToLower(rand.Text())
				prepared, err := tx.Prepare(ctx, name, query.SQL)
				require.NoError(t, err)
				nulls := strings.Repeat(",NULL", len(prepared.ParamOIDs))[1:]
				plan, err := all(ctx, tx, scanValue[string], "EXPLAIN EXECUTE "+name+"("+nulls+")")
				require.NoError(t, err)
				plans = append(plans, plan...)
			}
			return nil
		}))
		scans := scan.FindAllString(strings.Join(plans, "\n"), -1)
		assert.Greater(t, len(scans), 10)
		for _, found := range scans {
			assert.Regexp(t, `using (\w+_pkey .*\n.*Index Cond: \(+(id|job_id)|jobs_session_id_turn_key .*\n.*Index Cond: \(+session_id) =`, found, before)
		}
	}
}
