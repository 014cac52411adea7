package workflows_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/workflows"
)

func TestACallbackIsSentAtOnceThenAfter2And8Seconds(t *testing.T) {
	t.Parallel()
	for answers, want := range map[string]core.CallbackStatus{
		"200": core.CallbackDelivered, "503 200": core.CallbackDelivered, "503 503 200": core.CallbackDelivered,
		"400": core.CallbackFailed, "503 400": core.CallbackFailed, "503 503 503": core.CallbackFailed,
	} {
		w, attempts := newWorld(t, owing(callback)), strings.Fields(answers)
		w.answers[core.CallbackDelivery] = attempts
		require.NoError(t, w.live(), "a callback's fate is not the job's")
		assert.Equal(t, []time.Duration{0, 2 * time.Second, 10 * time.Second}[:len(attempts)], w.sentAt[core.CallbackDelivery], answers)
		assert.Equal(t, core.DeliveryReport{Status: want, Attempts: attempts}, w.status().Deliveries[core.CallbackDelivery])
	}
}

func TestAWorkerThatTakesOverGoesOnFromTheAttemptsInTheLog(t *testing.T) {
	t.Parallel()
	w := newWorld(t, owing(callback))
	w.outcomes[core.CallbackDelivery], w.answers[core.CallbackDelivery] = []string{"503"}, []string{"503", "503", "503"}
	require.NoError(t, w.live())
	assert.Equal(t, []time.Duration{0, 8 * time.Second}, w.sentAt[core.CallbackDelivery])
	assert.Equal(t, core.CallbackFailed, w.status().Deliveries[core.CallbackDelivery].Status)
}

func TestAttemptsThatWereNeverMadeLeaveTheCallbackPending(t *testing.T) {
	t.Parallel()
	w := newWorld(t, owing(callback))
	w.answers[core.CallbackDelivery] = []string{"503", dies, dies, dies}
	require.NoError(t, w.live())
	assert.Equal(t, core.CallbackPending, w.status().Deliveries[core.CallbackDelivery].Status)
}

func TestAFailingCallbackHoldsUpNoEventAndOutlastsACancel(t *testing.T) {
	t.Parallel()
	w := newWorld(t, owing(callback, core.Delivery{ID: core.NewID(), Kind: core.EventDelivery}))
	w.answers[core.CallbackDelivery] = []string{"503", "503", "200"}
	w.RegisterDelayedCallback(func() {
		assert.Equal(t, "delivering", w.status().Phase)
		assert.Equal(t, core.CallbackDelivered, w.status().Deliveries[core.EventDelivery].Status)
		w.CancelWorkflow()
	}, 5*time.Second)
	require.NoError(t, w.live())
	assert.Len(t, w.sentAt[core.CallbackDelivery], 3)
}

func TestAWorkflowClosesAfterTheQuickAttemptsAtAnEventThatIsStillOwed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, owing(core.Delivery{ID: core.NewID(), Kind: core.EventDelivery}))
	w.outcomes[core.EventDelivery], w.answers[core.EventDelivery] = []string{"503"}, []string{"503", "503", "503"}
	require.NoError(t, w.live())
	assert.Len(t, w.sentAt[core.EventDelivery], 2)
	assert.True(t, w.status().Deliveries[core.EventDelivery].Slow())
}

func TestADeliveryOnItsOwnKeepsTheSameRules(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.answers[core.CallbackDelivery] = []string{"503", "503", "503"}
	w.RegisterDelayedCallback(w.CancelWorkflow, time.Second)
	w.ExecuteWorkflow(workflows.Delivery, callback)
	var report core.DeliveryReport
	require.NoError(t, w.GetWorkflowResult(&report))
	assert.Equal(t, core.CallbackFailed, report.Status)
	assert.Equal(t, []time.Duration{0, 2 * time.Second, 10 * time.Second}, w.sentAt[core.CallbackDelivery])
}
