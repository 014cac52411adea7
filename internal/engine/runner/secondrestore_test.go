package runner_test

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/temporal"

	"github.com/nightshift-agents/nightshift/internal/app/jobs"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
	"github.com/nightshift-agents/nightshift/workflows"
)

func TestAScheduledJobThatARestoreBroughtBackIsNoSecondRestore(t *testing.T) {
	t.Parallel()
	r := newRig(t, payThenRelay(new(atomic.Int32)))
	db := store.New(r.pool, r.keys)
	paid, release := r.slowPay()
	job, err := r.Jobs.Submit(t.Context(), r.user("u1"), "assistant", jobs.Submission{Query: "pay", RunAt: time.Now().Add(time.Hour)})
	require.NoError(t, err)
	r.exec("CREATE TABLE old_jobs AS TABLE jobs")
	_, err = r.Jobs.Cancel(t.Context(), r.key, job.ID)
	require.NoError(t, err)
	until(t, func() bool {
		return temporal.IsCanceledError(r.temporal.GetWorkflow(t.Context(), workflows.JobID(job.ID), "").Get(t.Context(), nil))
	})

	r.exec("UPDATE jobs SET (status, error_code, outcome, finished_at, attempt, wake, due_at) = (SELECT status, error_code, outcome, finished_at, attempt, wake, due_at FROM old_jobs)")
	_, err = db.MarkRestored(t.Context(), 0)
	require.NoError(t, err)
	first, err := db.Continuity(t.Context())
	require.NoError(t, err)
	bystander := r.submit("assistant", "pay", uuid.Nil)
	until(t, func() bool { return paid.Load() == 1 })

	r.exec("UPDATE jobs SET run_at = now() WHERE id = $1", job.ID)
	held := r.await(job.ID, core.Waiting).PendingApprovals
	require.Len(t, held, 1)
	assert.Contains(t, held[0].Reason, "restored")
	release()
	assert.Contains(t, string(r.await(bystander.ID, core.Completed).Result), "paid")
	last, err := db.Continuity(t.Context())
	require.NoError(t, err)
	assert.Equal(t, first.RestoredAt, last.RestoredAt)
}
