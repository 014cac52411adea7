package store

import (
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/devstack/pgtest"
)

// diary is a project whose jobs are all ann's own.
type diary struct {
	*Store
	t       *testing.T
	project uuid.UUID
}

func newDiary(t *testing.T) diary {
	t.Parallel()
	return diary{Store: storeWithKeys(t, pgtest.URL(t), randomKey()), t: t}.otherProject()
}

func (d diary) otherProject() diary {
	d.project = core.NewID()
	_, err := d.pool.Exec(d.t.Context(), "INSERT INTO projects (id, name, created_at) VALUES ($1, 'shop', now())", d.project)
	require.NoError(d.t, err)
	return d
}

func (d diary) key() core.Caller { return core.Caller{ProjectID: d.project} }

func (d diary) try(n core.NewJob) (core.Job, error) {
	n.ID, n.ProjectID, n.Visibility, n.Plan.Grant.Subject = core.NewID(), d.project, core.Own, "ann"
	if n.Source == "" {
		n.Source = core.FromAPI
	}
	job, _, err := d.CreateJob(d.t.Context(), n)
	return job, err
}

func (d diary) add(n core.NewJob) core.Job {
	job, err := d.try(n)
	require.NoError(d.t, err)
	return job
}

func (d diary) start(start Start) Changes {
	changes, err := d.StartScheduled(d.t.Context(), start)
	require.NoError(d.t, err)
	return changes
}

func (d diary) cancel(job core.Job) {
	_, err := d.End(d.t.Context(), job.ID, core.Failf(core.CodeCancelled, "no longer needed"))
	require.NoError(d.t, err)
}

func tomorrow() time.Time { return core.Now().Add(24 * time.Hour) }

func TestAScheduledJobTakesItsTurnWhenItIsDue(t *testing.T) {
	d := newDiary(t)
	_, lease := leased(t, d.Store, time.Minute)
	later := d.add(core.NewJob{RunAt: tomorrow(), Request: core.Request{Query: "later"}})
	assert.Equal(t, core.Scheduled, later.Status)
	_, err := d.Claim(t.Context(), later.ID, lease)
	assert.ErrorIs(t, err, ErrNotClaimed)

	meanwhile := d.add(core.NewJob{SessionID: later.SessionID, OnBusy: core.Reject, Request: core.Request{Query: "meanwhile"}})
	claimed(t, d.Store, meanwhile.ID, lease)
	messages, err := d.Messages(t.Context(), d.key(), later.SessionID, core.TranscriptQuery{})
	require.NoError(t, err)
	assert.Len(t, messages.Data, 1)

	assert.Len(t, d.start(Start{Job: later}).Started, 1)
	assert.Empty(t, d.start(Start{Job: later}).Started)
	_, err = d.Claim(t.Context(), later.ID, lease)
	assert.ErrorIs(t, err, ErrNotClaimed, "it is behind the open turn")

	d.add(core.NewJob{SessionID: later.SessionID, OnBusy: core.Interrupt})
	claim, err := d.Claim(t.Context(), later.ID, lease)
	require.NoError(t, err, "only the live turn is interrupted")
	require.Len(t, claim.History, 2)
	assert.Equal(t, "meanwhile", claim.History[0].Request.Query)
	assert.Equal(t, "later", claim.History[1].Request.Query)
	session, err := d.Session(t.Context(), d.key(), later.SessionID)
	require.NoError(t, err)
	assert.Equal(t, 3, session.Turns)
}

func TestAScheduledJobCountsAsOpenOnlyOnceItIsDue(t *testing.T) {
	d := newDiary(t)
	one := core.OpenLimits{Subject: 1}
	later := d.add(core.NewJob{RunAt: tomorrow(), OpenLimits: one})
	backlog, err := d.Backlog(t.Context(), d.project, 10)
	require.NoError(t, err)
	assert.Zero(t, backlog)

	live := d.add(core.NewJob{OpenLimits: one})
	assert.Empty(t, d.start(Start{Job: later, OpenLimits: one}).Started)
	d.cancel(live)
	assert.Len(t, d.start(Start{Job: later, OpenLimits: one}).Started, 1)
	_, err = d.try(core.NewJob{OpenLimits: one})
	assert.ErrorIs(t, err, ErrSubjectFull)
}

func TestDueJobsAreTakenOnceWithProjectsInTurnAndRoomLeftInTheQueue(t *testing.T) {
	d := newDiary(t)
	d.add(core.NewJob{RunAt: tomorrow()})
	d.add(core.NewJob{})
	var batch []uuid.UUID
	for range 4 {
		batch = append(batch, d.add(core.NewJob{RunAt: core.Now()}).ID)
	}
	other := d.otherProject().add(core.NewJob{RunAt: core.Now()})

	taken, err := d.TakeScheduled(t.Context(), 10, 6)
	require.NoError(t, err)
	require.Len(t, taken, 3)
	assert.ElementsMatch(t, []uuid.UUID{batch[0], other.ID}, taken[:2])
	assert.Equal(t, batch[1], taken[2])

	_, err = d.pool.Exec(t.Context(), "UPDATE jobs SET looked_at = 'infinity' WHERE looked_at IS NOT NULL") // however slow this test is
	require.NoError(t, err)
	taken, err = d.TakeScheduled(t.Context(), 10, 100)
	require.NoError(t, err)
	assert.Equal(t, batch[2:], taken)
}

func TestAJobThatIsCancelledBeforeItsTimeNeverStarts(t *testing.T) {
	d := newDiary(t)
	later := d.add(core.NewJob{RunAt: tomorrow()})
	d.cancel(later)
	assert.Empty(t, d.start(Start{Job: later}).Started)
	job, err := d.Job(t.Context(), d.key(), later.ID)
	require.NoError(t, err)
	assert.Equal(t, core.Cancelled, job.Status)
	assert.Zero(t, *job.LatencyMS)
	assert.NoError(t, d.DeleteJob(t.Context(), d.key(), job))
}

func TestScheduledJobsAreListedSoonestFirst(t *testing.T) {
	d := newDiary(t)
	at := tomorrow()
	third, first, second := d.add(core.NewJob{RunAt: at.Add(time.Hour)}), d.add(core.NewJob{RunAt: at}), d.add(core.NewJob{RunAt: at})
	d.add(core.NewJob{RunAt: at.Add(2 * time.Hour)})
	var listed []uuid.UUID
	for paging := (core.Paging{Limit: 1}); ; {
		page, err := d.Jobs(t.Context(), d.key(), core.JobFilter{Status: core.Scheduled, RunBefore: at.Add(2 * time.Hour)}, paging)
		require.NoError(t, err)
		if listed = append(listed, page.Data[0].ID); page.NextCursor == nil {
			break
		}
		paging.Cursor = *page.NextCursor
	}
	assert.Equal(t, []uuid.UUID{first.ID, second.ID, third.ID}, listed)
}

func TestOnlyAJobThatWasDueBeforeARestoreIsHeld(t *testing.T) {
	d := newDiary(t)
	due, later := d.add(core.NewJob{RunAt: core.Now()}), d.add(core.NewJob{RunAt: tomorrow()})
	_, err := d.MarkRestored(t.Context(), 0)
	require.NoError(t, err)
	assert.True(t, d.start(Start{Job: due}).Started[0].Restored())
	assert.False(t, d.start(Start{Job: later}).Started[0].Restored())
}

func TestRetentionKeepsTheSessionOfAScheduledJob(t *testing.T) {
	d := newDiary(t)
	later := d.add(core.NewJob{RunAt: tomorrow()})
	var expires bool
	require.NoError(t, d.pool.QueryRow(t.Context(), "SELECT "+idle+" FROM sessions WHERE id = $1", later.SessionID).Scan(&expires))
	assert.False(t, expires)
}

func TestAScheduledJobsTokensCountOnTheDayThatItStarts(t *testing.T) {
	d := newDiary(t)
	later := d.add(core.NewJob{RunAt: tomorrow()})
	_, err := d.pool.Exec(t.Context(), "UPDATE jobs SET created_at = now() - interval '40 days', input_tokens = 7")
	require.NoError(t, err)
	recent := core.UsageQuery{GroupBy: []string{"agent"}, Period: core.Period{Since: core.Now().Add(-time.Hour)}}
	d.start(Start{Job: later})
	d.cancel(later)
	for _, deleted := range []bool{false, true} {
		if deleted {
			require.NoError(t, d.DeleteJob(t.Context(), d.key(), later))
		}
		rows, err := d.Usage(t.Context(), d.project, recent)
		require.NoError(t, err)
		require.Len(t, rows, 1)
		assert.EqualValues(t, 7, rows[0].InputTokens)
	}
}
