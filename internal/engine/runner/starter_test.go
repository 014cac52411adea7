package runner_test

import (
	"context"
	"net/http"
	"slices"
	"testing"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/engine/announce"
	"github.com/nightshift-agents/nightshift/internal/engine/liveness"
	"github.com/nightshift-agents/nightshift/internal/engine/runner"
	"github.com/nightshift-agents/nightshift/internal/platform/bus"
	"github.com/nightshift-agents/nightshift/workflows"
)

func TestAJobThatIsNotClaimedFreesItsStarter(t *testing.T) {
	t.Parallel()
	r := newRigWithoutWorker(t, http.NotFoundHandler())
	notices := bus.New(func(ctx context.Context) (*pgx.Conn, error) {
		return pgx.ConnectConfig(ctx, r.pool.Config().ConnConfig)
	}, r.keys)
	lease, err := liveness.Acquire(t.Context(), r.Jobs.Store)
	require.NoError(t, err)
	go lease.Keep(t.Context())
	worker := func(slots int) *runner.Runner {
		return runner.New(runner.Options{Store: r.Jobs.Store, Bus: notices, Announcer: announce.New(notices, nil), Lease: lease, Slots: slots})
	}
	draining := worker(10)
	draining.Drain()
	open, ended := r.submit("assistant", "hi", uuid.Nil), r.submit("assistant", "hi", uuid.Nil)
	_, err = r.Jobs.Store.End(t.Context(), ended.ID, core.Failf(core.CodeCancelled, "cancelled"))
	require.NoError(t, err)

	for name, c := range map[string]struct {
		worker *runner.Runner
		job    uuid.UUID
		status core.Status
	}{
		"ended":           {worker(10), ended.ID, core.Cancelled},
		"erased":          {worker(10), core.NewID(), core.Cancelled},
		"behind a turn":   {worker(10), r.submit("assistant", "next", open.SessionID).ID, core.Queued},
		"no slot":         {worker(0), open.ID, core.Queued},
		"worker draining": {draining, open.ID, core.Queued},
	} {
		starter := notices.Subscribe(c.job)
		progress, err := c.worker.Run(t.Context(), core.RunRequest{JobRef: core.JobRef{ID: c.job, Project: r.key.ProjectID}}, 20*workflows.LocalPatience)
		require.NoError(t, err, name)
		assert.Equal(t, c.status, progress.Status, name)
		assert.True(t, slices.ContainsFunc(starter.Take(), func(n bus.Notice) bool { return n.Kind == bus.Claimed }), name)
		starter.Close()
	}
}
