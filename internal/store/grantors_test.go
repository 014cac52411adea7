package store

import (
	"errors"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/tern/v2/migrate"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/devstack/pgtest"
)

func (d diary) edit(write func(*Edit)) (effects Effects) {
	var last *Edit
	require.NoError(d.t, d.EditDefinitions(d.t.Context(), d.key(), func(e *Edit) error { last = e; write(e); return nil }))
	return last.Effects
}

func (d diary) addTrigger() core.Trigger {
	trigger := core.Trigger{ID: core.NewID()}
	trigger.RunAs.Subject = "ann"
	d.edit(func(e *Edit) { d.Triggers.Save(e, trigger) })
	return trigger
}

func (d diary) deleteTrigger(trigger core.Trigger) Effects {
	return d.edit(func(e *Edit) {
		d.Triggers.Remove(e, trigger)
		e.WithdrawGrantor(trigger.ID, *core.GrantorDeleted)
	})
}

func runOf(trigger core.Trigger) core.NewJob {
	return core.NewJob{Source: core.FromTrigger, SourceID: &trigger.ID, NeedsSource: true}
}

// call stores a call that was checked as the run began.
func (d diary) call(run Claim) error {
	_, _, err := d.Append(d.t.Context(), Checkpoint{
		Fence: Fence{Job: run.Job.ID, Attempt: run.Attempt}, Of: &run.Job, CheckedAt: run.State.Version(),
		Steps: []core.Step{{Kind: core.ToolCalled, CallID: core.NewCallID(), At: core.Now()}},
	})
	return err
}

func TestADeletionHoldsThoughItsProcessDiesAfterTheCommit(t *testing.T) {
	d := newDiary(t)
	_, lease := leased(t, d.Store, time.Minute)
	trigger, other := d.addTrigger(), d.addTrigger()
	start := func(n core.NewJob) Claim {
		run, err := d.Claim(t.Context(), d.add(n).ID, lease)
		require.NoError(t, err)
		return run
	}
	running, others := start(runOf(trigger)), []Claim{start(runOf(other)), start(core.NewJob{})}
	queued, later := d.add(runOf(trigger)), runOf(trigger)
	later.RunAt = tomorrow()
	held := d.add(later)

	effects := d.deleteTrigger(trigger)
	require.Len(t, effects.Ended, 1)
	assert.Equal(t, held.ID, effects.Ended[0].ID)
	assert.Equal(t, []uuid.UUID{queued.ID, running.Job.ID}, effects.ToEnd[*core.GrantorDeleted])

	assert.ErrorIs(t, d.call(running), core.ErrStale)
	for _, job := range []core.Job{running.Job, queued} {
		_, err := d.GrantNow(t.Context(), job, running.Plan)
		assert.Equal(t, core.GrantorDeleted, err)
	}
	owedASignal, err := all(t.Context(), d.pool, scanID, "SELECT id FROM jobs WHERE wake AND due_at IS NOT NULL AND finished_at IS NULL")
	require.NoError(t, err)
	assert.Equal(t, []uuid.UUID{running.Job.ID}, owedASignal)
	for _, run := range others {
		assert.NoError(t, d.call(run), "no other run has to check again")
	}
}

func TestNoRunThatRacesADeletionSendsACallAfterIt(t *testing.T) {
	d := newDiary(t)
	_, lease := leased(t, d.Store, time.Hour)
	for range 10 {
		trigger := d.addTrigger()
		var admitted [3][]Claim
		var runs errgroup.Group
		for i := range admitted {
			runs.Go(func() error {
				for {
					job, err := d.try(runOf(trigger))
					var run Claim
					if err == nil {
						run, err = d.Claim(t.Context(), job.ID, lease)
					}
					if err == nil {
						_, err = d.GrantNow(t.Context(), run.Job, run.Plan)
					}
					if errors.Is(err, ErrSourceGone) || errors.Is(err, core.GrantorDeleted) {
						return nil
					} else if err != nil {
						return err
					}
					admitted[i] = append(admitted[i], run)
				}
			})
		}
		d.add(runOf(trigger))
		d.deleteTrigger(trigger)
		require.NoError(t, runs.Wait())
		for _, some := range admitted {
			for _, run := range some {
				require.ErrorIs(t, d.call(run), core.ErrStale)
			}
		}
	}
}

func TestTheFollowUpsAndSubagentsOfRelease020GetTheirGrantor(t *testing.T) {
	t.Parallel()
	ctx, databaseURL := t.Context(), pgtest.URL(t)
	conn, err := pgx.Connect(ctx, databaseURL)
	require.NoError(t, err)
	defer conn.Close(ctx)
	migrator, err := migrate.NewMigrator(ctx, conn, versionTable)
	require.NoError(t, err)
	require.NoError(t, migrator.LoadMigrations(migrations))
	require.NoError(t, migrator.MigrateTo(ctx, 21))

	// Each job's name is stored as its agent, and every id is the hash of a name.
	_, err = conn.Exec(ctx, `
		INSERT INTO projects (id, name, created_at) VALUES (md5('shop')::uuid, 'shop', now());
		INSERT INTO sessions (id, project_id, turns, created_at, updated_at, visibility) VALUES (md5('s')::uuid, md5('shop')::uuid, 0, now(), now(), 'hidden');
		INSERT INTO jobs (id, project_id, session_id, parent_id, root_id, agent, source, source_id, status, created_at, plan, watched, visibility)
		SELECT md5(name)::uuid, md5('shop')::uuid, md5('s')::uuid, md5(parent)::uuid, md5(root)::uuid, name, source, md5(origin)::uuid, status, now(), '', false, 'hidden'
		FROM (VALUES ('run', NULL, 'run', 'trigger', 'hook', 'completed'), ('later', NULL, 'later', 'follow_up', 'run', 'waiting'),
			('failed', NULL, 'failed', 'follow_up', 'run', 'failed'), ('child', 'later', 'later', 'subagent', NULL, 'waiting'),
			('grandchild', 'child', 'later', 'subagent', NULL, 'queued'), ('chat', NULL, 'chat', 'api', NULL, 'completed'),
			('reminder', NULL, 'reminder', 'follow_up', 'chat', 'scheduled')) given (name, parent, root, source, origin, status)`)
	require.NoError(t, err)
	require.NoError(t, Migrate(ctx, databaseURL))

	granted, err := all(ctx, conn, scanValue[string], "SELECT agent FROM jobs WHERE "+grantorColumn+" = md5('hook')::uuid")
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{"run", "later", "failed", "child", "grandchild"}, granted)
}

func TestThousandsOfHeldJobsAreEndedTogether(t *testing.T) {
	d := newDiary(t)
	trigger := d.addTrigger()
	later := runOf(trigger)
	later.RunAt, later.Callback = tomorrow(), &core.Callback{URL: "http://localhost"}
	copies, err := all(t.Context(), d.pool, scanID, `
		INSERT INTO jobs SELECT copy.* FROM jobs, generate_series(1, 4999) n,
			LATERAL jsonb_populate_record(jobs, jsonb_build_object('id', md5(n::text)::uuid, 'root_id', md5(n::text)::uuid)) copy
		WHERE jobs.id = $1 RETURNING id`, d.add(later).ID)
	require.NoError(t, err)

	changes, err := d.EndMany(t.Context(), d.project, copies[:1000], core.Failf(core.CodeCancelled, "no longer needed"))
	require.NoError(t, err)
	assert.Len(t, changes.Ended, 1000)
	assert.Len(t, d.deleteTrigger(trigger).Ended, 4000)
	owed, err := scanValue[int](d.pool.QueryRow(t.Context(), "SELECT count(*) FROM outbox WHERE kind = 'callback'"))
	require.NoError(t, err)
	assert.Equal(t, 5000, owed)
}
