package runner_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"

	"github.com/nightshift-agents/nightshift/internal/config"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/engine/liveness"
	"github.com/nightshift-agents/nightshift/internal/engine/runner"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
	"github.com/nightshift-agents/nightshift/internal/store"
	"github.com/nightshift-agents/nightshift/workflows"
)

// link forwards connections to an address, and can be cut.
type link struct {
	net.Listener
	mu    sync.Mutex
	isCut bool
	conns []net.Conn
}

func newLink(t *testing.T, address string) *link {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	l := &link{Listener: listener}
	go func() {
		for near, err := l.Accept(); err == nil; near, err = l.Accept() {
			l.forward(near, address)
		}
	}()
	return l
}

func (l *link) forward(near net.Conn, address string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.isCut {
		if far, err := net.Dial("tcp", address); err == nil {
			l.conns = append(l.conns, near, far)
			go func() { _, _ = io.Copy(near, far); _ = near.Close() }()
			go func() { _, _ = io.Copy(far, near); _ = far.Close() }()
			return
		}
	}
	_ = near.Close()
}

func (l *link) cut(isCut bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, conn := range l.conns {
		_ = conn.Close()
	}
	l.isCut, l.conns = isCut, nil
}

// payThenRelay calls the tool pay, and answers with its result. It counts its calls.
func payThenRelay(calls *atomic.Int32) scripted.Script {
	return func(_ context.Context, req scripted.Request) scripted.Turn {
		calls.Add(1)
		if results := req.Results(); len(results) > 0 {
			return scripted.Say(results[0].Text)
		}
		return scripted.CallTool("pay", `{}`)
	}
}

// slowPay publishes a tool that answers "paid" once it is released.
func (r *rig) slowPay() (sent *atomic.Int32, release func()) {
	sent, released := new(atomic.Int32), make(chan struct{})
	r.tool("pay", core.WebhookToolSpec{TimeoutSeconds: 600}, func(w http.ResponseWriter, req *http.Request) {
		sent.Add(1)
		_, _ = io.Copy(io.Discard, req.Body)
		select {
		case <-released:
			_, _ = io.WriteString(w, "paid")
		case <-req.Context().Done():
		}
	})
	return sent, func() { close(released) }
}

// history waits for a job's workflow to close, and counts its events by type.
func (r *rig) history(job uuid.UUID) map[enums.EventType]int {
	ctx, cancel := context.WithTimeout(r.t.Context(), time.Minute)
	defer cancel()
	counts := map[enums.EventType]int{}
	for events := r.temporal.GetWorkflowHistory(ctx, workflows.JobID(job), "", true, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		event, err := events.Next()
		require.NoError(r.t, err)
		counts[event.GetEventType()]++
	}
	return counts
}

func (r *rig) awaitOrdinaryActivity(job uuid.UUID) {
	until(r.t, func() bool {
		described, _ := r.temporal.DescribeWorkflowExecution(r.t.Context(), workflows.JobID(job), "")
		pending := described.GetPendingActivities()
		return len(pending) > 0 && pending[0].GetState() == enums.PENDING_ACTIVITY_STATE_STARTED
	})
}

func TestAWorkerThatLosesTemporalLosesNoResult(t *testing.T) {
	t.Parallel()
	for _, when := range []string{"in the workflow task", "in the ordinary activity"} {
		t.Run(when, func(t *testing.T) {
			t.Parallel()
			var modelCalls atomic.Int32
			r, temporal := newRigWithoutWorker(t, payThenRelay(&modelCalls)), newLink(t, stack.TemporalAddress)
			r.worker(config.Env{"TEMPORAL_ADDRESS": temporal.Addr().String()})
			sent, release := r.slowPay()
			job := r.submit("assistant", "pay", uuid.Nil)
			until(t, func() bool { return sent.Load() == 1 })
			if when == "in the ordinary activity" {
				r.awaitOrdinaryActivity(job.ID)
			}

			// Temporal gives the job to a second worker, which must wait for the first one's run.
			temporal.cut(true)
			r.worker(nil)
			r.awaitOrdinaryActivity(job.ID)
			release()

			assert.JSONEq(t, `{"text":"paid"}`, string(r.await(job.ID, core.Completed).Result))
			assert.Equal(t, 1, r.history(job.ID)[enums.EVENT_TYPE_WORKFLOW_EXECUTION_COMPLETED])
			assert.EqualValues(t, 1, sent.Load())
			assert.EqualValues(t, 2, modelCalls.Load())
			temporal.cut(false)
		})
	}
}

func TestAWorkerThatLosesPostgresLosesItsJobsOnlyToOneThatDidNot(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{"alone": "outcome unknown", "with the other worker": "paid"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRigWithoutWorker(t, payThenRelay(new(atomic.Int32)))
			own, ownEnv := r.linkToPostgres()
			other, otherEnv := r.linkToPostgres()
			r.worker(ownEnv)
			sent, release := r.slowPay()
			job := r.submit("assistant", "pay", uuid.Nil)
			r.awaitOrdinaryActivity(job.ID)
			r.worker(otherEnv)

			own.cut(true)
			if name == "alone" {
				r.await(job.ID, core.Completed)
			} else {
				other.cut(true)
				r.awaitLeases("count(*) = 0")
				other.cut(false)
				r.awaitLeases("count(*) = 1")
			}
			release()
			own.cut(false)
			assert.Contains(t, string(r.await(job.ID, core.Completed).Result), want)
			assert.Equal(t, 1, r.history(job.ID)[enums.EVENT_TYPE_WORKFLOW_EXECUTION_COMPLETED])
			assert.EqualValues(t, 1, sent.Load())
		})
	}
}

func (r *rig) linkToPostgres() (*link, config.Env) {
	address := r.pool.Config().ConnConfig
	direct := net.JoinHostPort(address.Host, strconv.Itoa(int(address.Port)))
	l := newLink(r.t, direct)
	return l, config.Env{"DATABASE_URL": strings.Replace(r.env["DATABASE_URL"], direct, l.Addr().String(), 1)}
}

// awaitLeases waits until a condition holds for the leases that have not lapsed.
func (r *rig) awaitLeases(condition string) {
	until(r.t, func() (holds bool) {
		require.NoError(r.t, r.pool.QueryRow(r.t.Context(), "SELECT "+condition+" FROM workers WHERE expires_at > now()").Scan(&holds))
		return holds
	})
}

func TestAWorkerThatThawsSendsNothingForAJobThatWasTaken(t *testing.T) {
	t.Parallel()
	r := newRigWithoutWorker(t, http.NotFoundHandler())
	db := store.New(r.pool, r.keys)
	lease, err := liveness.Acquire(t.Context(), db)
	require.NoError(t, err)
	claim := func() func(context.Context) error {
		claimed, err := db.Claim(t.Context(), r.submit("assistant", "pay", uuid.Nil).ID, lease.Current())
		require.NoError(t, err)
		return runner.MaySend(db, lease, claimed)
	}
	first, second := claim(), claim()
	require.NoError(t, first(t.Context()))

	// Nothing renews the lease, as if the process were frozen. Another worker has time to take one of its jobs.
	r.awaitLeases("count(*) = 0")
	freed, err := db.TakeOver(t.Context(), 1)
	require.NoError(t, err)
	require.Len(t, freed, 1)
	brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	require.ErrorIs(t, second(brief), context.DeadlineExceeded)

	go lease.Keep(t.Context())
	assert.ElementsMatch(t, []error{core.ErrFenced, nil}, []error{first(t.Context()), second(t.Context())})
}
