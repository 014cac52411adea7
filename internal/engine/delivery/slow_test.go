package delivery

import (
	"crypto/rand"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/devstack/pgtest"
	"github.com/nightshift-agents/nightshift/internal/platform/seal"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
	"github.com/nightshift-agents/nightshift/internal/store"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// rig is a sender on a database of its own, with one project, and a receiver that answers 503 until it is told otherwise.
type rig struct {
	*Sender
	t    *testing.T
	pool *pgxpool.Pool
	keys *seal.Keyring
	key  core.Caller
	url  string

	mu     sync.Mutex
	status int
	bodies []string
}

func newRig(t *testing.T) *rig {
	r, database := &rig{t: t, status: 503}, pgtest.URL(t)
	require.NoError(t, store.Migrate(t.Context(), database))
	pool, err := store.Connect(t.Context(), database)
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	keys, err := seal.Parse(rand.Text() + rand.Text())
	require.NoError(t, err)
	r.pool, r.Sender = pool, NewSender(store.New(pool, keys), webhook.NewClient(webhook.Policy{Development: true}), webhook.HostList{})
	project, err := r.store.CreateProject(t.Context(), "test")
	require.NoError(t, err)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.bodies = append(r.bodies, string(body))
		w.WriteHeader(r.status)
	}))
	t.Cleanup(receiver.Close)
	r.keys, r.key, r.url = keys, core.Caller{ProjectID: project.ID}, receiver.URL
	return r
}

// answer sets the receiver's status, and returns what it was sent since the last call.
func (r *rig) answer(status int) (bodies []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	bodies, r.bodies, r.status = r.bodies, nil, status
	return bodies
}

func (r *rig) wantEvents() {
	_, err := r.pool.Exec(r.t.Context(), "UPDATE projects SET events_hook = $1", r.keys.Seal(core.JSON(core.EventsHook{URL: r.url})))
	require.NoError(r.t, err)
}

func (r *rig) setRetries(retries core.CallbackRetries) {
	_, err := r.pool.Exec(r.t.Context(), "UPDATE projects SET callback_retries = $1", retries)
	require.NoError(r.t, err)
}

// end stores a job that has ended, and makes the quick attempts at the one delivery that it owes.
func (r *rig) end(callback *core.Callback) (uuid.UUID, core.Delivery) {
	job, _, err := r.store.CreateJob(r.t.Context(), core.NewJob{
		ID: core.NewID(), ProjectID: r.key.ProjectID, Source: core.FromAPI, Callback: callback, FailAtOnce: core.Failf(core.CodeModel, "no"),
	})
	require.NoError(r.t, err)
	owed, err := r.store.Owed(r.t.Context(), job.ID)
	require.NoError(r.t, err)
	require.Len(r.t, owed, 1)
	for range core.QuickAttempts {
		_, err := r.Attempt(r.t.Context(), owed[0], "a-workflow")
		require.NoError(r.t, err)
	}
	return job.ID, owed[0]
}

// after lets time pass for the outbox, and then does what a worker does in one look.
func (r *rig) after(passed time.Duration) {
	_, err := r.pool.Exec(r.t.Context(), "UPDATE outbox SET retry_at = retry_at - $1::interval, failing_since = failing_since - $1::interval", passed)
	require.NoError(r.t, err)
	due, err := r.store.DueReceivers(r.t.Context())
	require.NoError(r.t, err)
	for _, receiver := range due {
		require.NoError(r.t, r.serve(r.t.Context(), receiver))
	}
}

func (r *rig) events(status core.CallbackStatus) []core.EventState {
	page, err := r.store.Events(r.t.Context(), r.key.ProjectID, core.EventFilter{Status: status, Period: core.Period{Since: time.Now().Add(-time.Hour)}}, core.Paging{})
	require.NoError(r.t, err)
	return page.Data
}

func (r *rig) job(id uuid.UUID) core.Job {
	job, err := r.store.Job(r.t.Context(), r.key, id)
	require.NoError(r.t, err)
	return job
}

func TestAReceiverThatIsDownGetsOneRequestALookAndEverythingOnceItIsBack(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.wantEvents()
	var last core.Delivery
	for range 40 {
		_, last = r.end(nil)
	}
	sent := slices.Compact(r.answer(503))
	require.Len(t, sent, 40)
	assert.Equal(t, core.EventID(last.ID), r.events(core.CallbackPending)[0].ID, "the newest comes first")

	report, err := r.Attempt(t.Context(), last, "a-workflow")
	require.NoError(t, err)
	assert.Empty(t, report.Status, "a workflow has no fourth attempt")
	_, err = r.pool.Exec(t.Context(), "UPDATE outbox SET due_at = due_at - interval '1 day'")
	require.NoError(t, err)
	forTemporal, err := r.store.TakeDueDeliveries(t.Context(), 100)
	require.NoError(t, err)
	assert.Empty(t, forTemporal)

	r.after(time.Hour)
	r.after(0)
	assert.Len(t, r.answer(200), 2)
	r.after(time.Hour)
	assert.ElementsMatch(t, sent, r.answer(200), "each is sent once, with the same bytes")
	assert.Len(t, r.events(core.CallbackDelivered), 40)
}

func TestAfterADayAnEventHasFailedAndCanBeRedelivered(t *testing.T) {
	t.Parallel()
	r, began := newRig(t), core.Now()
	r.wantEvents()
	for range 5 {
		r.end(nil)
	}
	sent := slices.Compact(r.answer(503))
	r.after(23 * time.Hour)
	assert.Empty(t, r.events(core.CallbackFailed))
	r.after(time.Hour)
	require.Len(t, r.events(core.CallbackFailed), 5)
	assert.Nil(t, r.events(core.CallbackFailed)[0].NextAttemptAt)
	assert.Len(t, r.answer(200), 2, "one last attempt stands for all")

	for _, want := range []int{5, 0} {
		count, err := r.store.RedeliverFailed(t.Context(), r.key, core.EventDelivery, began)
		require.NoError(t, err)
		assert.EqualValues(t, want, count)
	}
	due, err := r.store.TakeDueDeliveries(t.Context(), 100)
	require.NoError(t, err)
	for _, again := range due {
		_, err := r.Attempt(t.Context(), again.Delivery, "another-workflow")
		require.NoError(t, err)
	}
	assert.ElementsMatch(t, sent, r.answer(200))
	assert.Len(t, r.events(core.CallbackDelivered), 5)
}

func TestOnlyExtendedRetriesGiveACallbackSlowAttempts(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	callback := &core.Callback{URL: r.url}
	standard, _ := r.end(callback)
	assert.Equal(t, &core.CallbackState{Status: core.CallbackFailed, Attempts: 3}, r.job(standard).Callback)

	r.setRetries(core.ExtendedRetries)
	lapsing, _ := r.end(callback)
	alsoLapsing, _ := r.end(callback)
	assert.Equal(t, core.CallbackPending, r.job(lapsing).Callback.Status)
	assert.NotNil(t, r.job(lapsing).Callback.NextAttemptAt)
	r.after(24 * time.Hour)
	assert.Equal(t, &core.CallbackState{Status: core.CallbackFailed, Attempts: 4}, r.job(lapsing).Callback)
	assert.Equal(t, &core.CallbackState{Status: core.CallbackFailed, Attempts: 3}, r.job(alsoLapsing).Callback)

	refused, _ := r.end(callback)
	r.answer(410)
	r.after(time.Minute)
	assert.Equal(t, &core.CallbackState{Status: core.CallbackFailed, Attempts: 4}, r.job(refused).Callback)

	r.answer(503)
	hurried, _ := r.end(callback)
	deleted, _ := r.end(callback)
	require.NoError(t, r.store.DeleteJob(t.Context(), r.key, r.job(deleted)), "slow attempts hold up no deletion")
	r.answer(200)
	changes, err := r.store.Redeliver(t.Context(), hurried)
	require.NoError(t, err)
	assert.Empty(t, changes.Deliveries, "it is still owed, so it needs no second row")
	r.after(0)
	assert.Equal(t, &core.CallbackState{Status: core.CallbackDelivered, Attempts: 4}, r.job(hurried).Callback)
	assert.Len(t, r.answer(200), 1)
}
