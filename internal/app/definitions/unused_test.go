package definitions

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/devstack/pgtest"
	"github.com/nightshift-agents/nightshift/internal/platform/seal"
	"github.com/nightshift-agents/nightshift/internal/store"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestDeletingAnAgentIsCheckedOnceWhileSchedulesAreSaved(t *testing.T) {
	t.Parallel()
	ctx, url := t.Context(), pgtest.URL(t)
	require.NoError(t, store.Migrate(ctx, url))
	pool, err := store.Connect(ctx, url)
	require.NoError(t, err)
	t.Cleanup(pool.Close)
	keys, err := seal.Parse(strings.Repeat("test-key", 6))
	require.NoError(t, err)
	s := &Service{Store: store.New(pool, keys)}
	template := func(agent string) core.JobTemplate { return core.JobTemplate{Agent: agent} }

	for name, c := range map[string]struct {
		// meanwhile is the agent of what is saved while the draft is open.
		meanwhile                     string
		prune, moved, trigger, refuse bool
	}{
		"another agent's schedule": {meanwhile: "other"},
		"the same, while pruning":  {meanwhile: "other", prune: true},
		"its own schedule":         {meanwhile: "old", refuse: true},
		"its own, while pruning":   {meanwhile: "old", prune: true, refuse: true},
		"a schedule moved to it":   {meanwhile: "old", moved: true, refuse: true},
		"its own trigger":          {meanwhile: "old", trigger: true, refuse: true},
	} {
		project, err := s.Store.CreateProject(ctx, "test")
		require.NoError(t, err)
		caller := core.Caller{ProjectID: project.ID, Role: core.AdminKey}
		save := func(write func(*store.Edit)) error {
			return s.Store.EditDefinitions(ctx, caller, func(e *store.Edit) error { write(e); return nil })
		}
		first := core.Schedule{ID: core.NewID(), ScheduleSpec: core.ScheduleSpec{JobTemplate: template("other")}}
		require.NoError(t, save(func(e *store.Edit) {
			s.Store.Agents.Save(e, core.Agent{ID: core.NewID(), Name: "old", Version: 1})
			s.Store.Schedules.Save(e, first)
		}))

		drafts := 0
		_, err = s.edit(ctx, caller, func(d *draft) error {
			drafts++
			if c.prune {
				require.NoError(t, d.schedules.match(ctx, core.Object("{}"), true))
			}
			_, err := d.agents.remove(ctx, "old")
			return err
		}, func(*draft) error {
			return save(func(e *store.Edit) {
				late := core.Schedule{ID: core.NewID(), ScheduleSpec: core.ScheduleSpec{JobTemplate: template(c.meanwhile)}}
				if c.moved {
					late.ID = first.ID
				}
				if c.trigger {
					s.Store.Triggers.Save(e, core.Trigger{ID: late.ID, TriggerSpec: core.TriggerSpec{JobTemplate: late.JobTemplate}})
				} else {
					s.Store.Schedules.Save(e, late)
				}
			})
		})
		assert.Equal(t, 1, drafts, name)
		_, missing := s.Store.Agents.Get(ctx, caller.ProjectID, "old")
		_, pruned := s.Store.Schedules.Get(ctx, caller.ProjectID, first.ID.String())
		assert.Equal(t, c.prune && !c.refuse, pruned != nil, name)
		if c.refuse {
			assert.ErrorContains(t, err, "cannot be deleted while it is used", name)
			assert.NoError(t, missing, name)
		} else {
			assert.NoError(t, err, name)
			assert.Equal(t, core.NotFound, core.KindOf(missing), name)
		}
	}
}
