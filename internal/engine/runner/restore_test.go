package runner_test

import (
	"context"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/workflowservice/v1"

	"github.com/nightshift-agents/nightshift/internal/app/calls"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

// backUp copies the jobs' tables. restore puts them back as a file-level restore would, leaving no sign in the database itself.
func (r *rig) backUp() (restore func()) {
	r.exec(`CREATE TABLE old_sessions AS TABLE sessions; CREATE TABLE old_jobs AS TABLE jobs;
		CREATE TABLE old_steps AS TABLE steps; CREATE TABLE old_continuity AS TABLE continuity`)
	return func() {
		r.exec(`DELETE FROM sessions;
			INSERT INTO sessions SELECT * FROM old_sessions WHERE parent_job_id IS NULL; INSERT INTO jobs TABLE old_jobs; INSERT INTO steps TABLE old_steps;
			UPDATE continuity SET renewals = old.renewals, renewed_at = old.renewed_at, written_by = pg_current_xact_id()::xid FROM old_continuity old`)
	}
}

func TestARestoredJobHoldsWhatItMayHaveDone(t *testing.T) {
	t.Parallel()
	for _, worker := range []string{"outlives the restore", "is started afterwards"} {
		t.Run(worker, func(t *testing.T) {
			t.Parallel()
			thinking, answer := make(chan struct{}, 10), make(chan struct{})
			r := newRigWithoutWorker(t, scripted.Script(func(_ context.Context, req scripted.Request) scripted.Turn {
				switch results := req.Results(); {
				case len(results) > 0:
					return scripted.Say(results[len(results)-1].Text)
				case req.Query() == "delegate":
					thinking <- struct{}{}
					<-answer
					return scripted.CallTool("assistant", `{"query":"pay"}`)
				}
				return scripted.Turn{Calls: []scripted.Call{{Name: "look"}, {Name: "pay"}}}
			}))
			var looked, paid atomic.Int32
			r.tool("look", core.WebhookToolSpec{Idempotent: true}, func(http.ResponseWriter, *http.Request) { looked.Add(1) })
			r.tool("pay", core.WebhookToolSpec{}, func(http.ResponseWriter, *http.Request) { paid.Add(1) })
			r.agent("manager", core.AgentSpec{Subagents: []string{"assistant"}})
			stop := r.worker(nil)
			job := r.submit("manager", "delegate", uuid.Nil)
			<-thinking
			restore := r.backUp()
			close(answer)
			r.await(job.ID, core.Completed)
			r.history(job.ID)

			if worker == "outlives the restore" {
				until(t, func() (renewed bool) {
					require.NoError(t, r.pool.QueryRow(t.Context(), "SELECT now.renewals > old.renewals FROM continuity now, old_continuity old").Scan(&renewed))
					return renewed
				})
				restore()
			} else {
				until(t, func() bool {
					listed, _ := r.temporal.ListWorkflow(t.Context(), &workflowservice.ListWorkflowExecutionsRequest{Query: "ExecutionStatus = 'Completed'"})
					return len(listed.GetExecutions()) > 0
				})
				stop()
				restore()
				r.worker(nil)
				var recorded bool
				require.NoError(t, r.pool.QueryRow(t.Context(), "SELECT restored_at IS NOT NULL FROM continuity").Scan(&recorded))
				require.True(t, recorded, "before the worker takes any job")
			}

			var held []core.Approval
			until(t, func() bool {
				polled, err := r.Jobs.Get(t.Context(), r.key, job.ID)
				require.NoError(t, err)
				held = polled.PendingApprovals
				return len(held) > 0 && looked.Load() == 2
			})
			require.Len(t, held, 1)
			assert.Equal(t, "pay", held[0].Tool)
			assert.Contains(t, held[0].Reason, "restored")
			_, err := r.Calls.Decide(t.Context(), r.user("u1"), held[0].JobID, held[0].CallID, calls.Decision{Approved: true})
			assert.Equal(t, core.Forbidden, core.KindOf(err))
			_, err = r.Calls.Decide(t.Context(), r.key, held[0].JobID, held[0].CallID, calls.Decision{Note: "it was paid before"})
			require.NoError(t, err)
			assert.Contains(t, string(r.await(job.ID, core.Completed).Result), "it was paid before")
			assert.EqualValues(t, 1, paid.Load())

			r.await(r.submit("assistant", "pay", uuid.Nil).ID, core.Completed)
			assert.EqualValues(t, 2, paid.Load(), "a job accepted afterwards holds nothing")
		})
	}
}

func TestACallThatWasApprovedInTheBackupIsNotSentAgain(t *testing.T) {
	t.Parallel()
	r := newRigWithoutWorker(t, payThenRelay(new(atomic.Int32)))
	var paid atomic.Int32
	r.tool("pay", core.WebhookToolSpec{ApprovalRule: core.ApprovalRule{RequiresApproval: true}}, func(http.ResponseWriter, *http.Request) { paid.Add(1) })
	stop := r.worker(nil)
	job := r.await(r.submit("assistant", "pay", uuid.Nil).ID, core.Waiting)
	stop()
	_, err := r.Calls.Decide(t.Context(), r.key, job.ID, job.PendingApprovals[0].CallID, calls.Decision{Approved: true})
	require.NoError(t, err)
	restore := r.backUp()
	stop = r.worker(nil)
	r.await(job.ID, core.Completed)
	r.history(job.ID)
	stop()

	restore()
	r.worker(nil)
	assert.Contains(t, string(r.await(job.ID, core.Completed).Result), "outcome unknown")
	assert.EqualValues(t, 1, paid.Load())
}

func TestACallThatWaitedForARetryInTheBackupIsNotSentAgain(t *testing.T) {
	t.Parallel()
	r := newRigWithoutWorker(t, payThenRelay(new(atomic.Int32)))
	var open atomic.Bool
	var paid atomic.Int32
	r.tool("pay", core.WebhookToolSpec{}, func(w http.ResponseWriter, _ *http.Request) {
		if open.Load() {
			paid.Add(1)
			return
		}
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	stop := r.worker(nil)
	job := r.await(r.submit("assistant", "pay", uuid.Nil).ID, core.Waiting)
	stop()
	restore := r.backUp()
	open.Store(true)
	stop = r.worker(nil)
	r.await(job.ID, core.Completed)
	r.history(job.ID)
	stop()

	restore()
	r.worker(nil)
	assert.Contains(t, string(r.await(job.ID, core.Completed).Result), "outcome unknown")
	assert.EqualValues(t, 1, paid.Load())
}
