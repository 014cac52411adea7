package workflows_test

import (
	"context"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/mock"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/workflows"
)

func TestAFailedJobFailsItsWorkflowAfterItsCallback(t *testing.T) {
	t.Parallel()
	w := newWorld(t, core.Progress{Status: core.Failed, ErrorCode: core.CodeModel, Owed: []core.Delivery{callback}})
	var failure *temporal.ApplicationError
	require.ErrorAs(t, w.live(), &failure)
	assert.Equal(t, "model_error", failure.Type())
	assert.Equal(t, core.CallbackDelivered, w.status().Deliveries[core.CallbackDelivery].Status)
}

func TestOnlyALongRunGetsAnOrdinaryActivity(t *testing.T) {
	t.Parallel()
	held := waiting(core.ForApproval, time.Hour)
	held.LastSeq = 7
	w := newWorld(t, stillRunning, held, stillRunning, waiting(core.ForWorker, time.Hour), completed)
	require.NoError(t, w.live())
	assert.Equal(t, []bool{true, false, true, false, true}, w.local)
	assert.Equal(t, []int{0, 0, 7, 7, 7}, w.toldSeq, "each run is told the newest step that the workflow has heard of")
}

func TestARunThatFailsIsRetried(t *testing.T) {
	t.Parallel()
	w := newWorld(t, append(make([]core.Progress, 8), completed)...)
	require.NoError(t, w.live())
	assert.Len(t, w.ranAt, 9)
	assert.Equal(t, 3*time.Second, w.ranAt[8]-w.ranAt[7], "a long outage must not slow the recovery")
	assert.Empty(t, w.ended)
}

func TestARunThatTemporalGivesUpOnStillEndsTheJob(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.OnActivity("RunAgent", mock.Anything, mock.Anything).Return(core.Progress{}, temporal.NewNonRetryableApplicationError("given up", "", nil))
	require.Error(t, w.live())
	assert.Equal(t, []core.FailureCode{core.CodeInternal}, w.ended)
	assert.Len(t, w.sentAt[core.CallbackDelivery], 1)
}

func TestAWaitEndsOnASignalOrAtItsTime(t *testing.T) {
	t.Parallel()
	w := newWorld(t, waiting(core.ForApproval, 24*time.Hour), waiting(core.ForApproval, 24*time.Hour), waiting(core.ForTurn, 0), completed)
	w.RegisterDelayedCallback(func() {
		status := w.status()
		assert.Equal(t, "waiting", status.Phase)
		assert.Equal(t, core.ForApproval, status.Wait.Reason)
		w.SignalWorkflowSkippingWorkflowTask(workflows.WakeSignal, nil)
		w.wake()
	}, time.Hour)
	require.NoError(t, w.live())
	assert.Equal(t, []time.Duration{0, time.Hour, 24 * time.Hour, 48 * time.Hour}, w.ranAt, "two signals at once cause one run")
	assert.Equal(t, "done", w.status().Phase)
}

func TestAWaitThatIsAlreadyOverDoesNotSpin(t *testing.T) {
	t.Parallel()
	w := newWorld(t, waiting(core.ForApproval, -time.Minute), completed)
	require.NoError(t, w.live())
	assert.Equal(t, []time.Duration{0, 250 * time.Millisecond}, w.ranAt)
}

func TestASignalDuringARunIsNotLost(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.OnActivity("RunAgent", mock.Anything, mock.Anything).Return(stillRunning, nil).Once()
	w.OnActivity("RunAgent", mock.Anything, mock.Anything).After(10*time.Second).Return(waiting(core.ForApproval, time.Hour), nil).Once()
	w.OnActivity("RunAgent", mock.Anything, mock.Anything).Return(completed, nil).Once()
	w.RegisterDelayedCallback(func() {
		assert.Equal(t, "running", w.status().Phase)
		w.wake()
	}, time.Second)
	require.NoError(t, w.live())
	assert.Less(t, w.elapsed(), time.Hour)
}

func TestCancellingTheWorkflowEndsTheJobAndStillDelivers(t *testing.T) {
	t.Parallel()
	for _, phase := range []string{"running", "waiting"} {
		w := newWorld(t, waiting(core.ForApproval, time.Hour))
		if phase == "running" {
			w.OnActivity("RunAgent", mock.Anything, mock.Anything).Return(stillRunning, nil).Once()
			w.OnActivity("RunAgent", mock.Anything, mock.Anything).After(10*time.Second).Return(completed, nil)
		}
		w.answers[core.CallbackDelivery] = []string{"503"}
		w.RegisterDelayedCallback(func() {
			assert.Equal(t, phase, w.status().Phase)
			w.CancelWorkflow()
		}, time.Second)
		assert.True(t, temporal.IsCanceledError(w.live()))
		assert.Equal(t, []core.FailureCode{core.CodeCancelled}, w.ended)
		assert.Equal(t, []string{"503", "200"}, w.outcomes[core.CallbackDelivery])
	}
}

func TestALongHistoryContinuesAsNew(t *testing.T) {
	t.Parallel()
	w := newWorld(t, waiting(core.ForTurn, 0))
	w.RegisterDelayedCallback(func() { w.SetContinueAsNewSuggested(true); w.wake() }, time.Minute)
	var next *workflow.ContinueAsNewError
	require.ErrorAs(t, w.live(), &next)
	var ref core.JobRef
	require.NoError(t, converter.GetDefaultDataConverter().FromPayloads(next.Input, &ref))
	assert.Equal(t, job, ref)
	assert.Empty(t, w.ended)
}

func TestEachSubagentIsStartedOnce(t *testing.T) {
	t.Parallel()
	a, b := core.JobRef{ID: core.NewID(), Agent: "a"}, core.JobRef{ID: core.NewID(), Agent: "b"}
	w := newWorld(t, waiting(core.ForSubagents, 0, a), waiting(core.ForSubagents, 0, a, b), completed)
	var workflowIDs []string
	w.SetOnLocalActivityStartedListener(func(info *activity.Info, _ context.Context, _ []any) {
		workflowIDs = append(workflowIDs, info.WorkflowExecution.ID)
	})
	w.RegisterDelayedCallback(w.wake, time.Minute)
	w.RegisterDelayedCallback(w.wake, 2*time.Minute)
	require.NoError(t, w.live())
	assert.Equal(t, []uuid.UUID{a.ID, b.ID}, w.children)
	assert.Subset(t, workflowIDs, []string{workflows.JobID(a.ID), workflows.JobID(b.ID)})
}
