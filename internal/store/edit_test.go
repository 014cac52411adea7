package store

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/devstack/pgtest"
)

func TestAnEditStartsAgainOnlyIfWhatItDependsOnHasChanged(t *testing.T) {
	t.Parallel()
	s, ctx := newShop(t, pgtest.URL(t), randomKey()), t.Context()
	schedule := func(name string) core.Schedule {
		return core.Schedule{ID: core.NewID(), ScheduleSpec: core.ScheduleSpec{JobTemplate: core.JobTemplate{Name: name}}}
	}
	named := func(name string) func(*Edit) error {
		return func(e *Edit) error { _, err := s.Schedules.Named(ctx, e, []string{name}); return err }
	}
	every := func(e *Edit) error { _, err := s.Schedules.Every(ctx, e); return err }
	for meanwhile, c := range map[string]struct {
		read func(*Edit) error
		runs int
	}{
		"the same name": {named("the same name"), 2},
		"another name":  {named("unused"), 1},
		"any name":      {every, 2},
		"only shown":    {func(e *Edit) error { return e.Unconfirmed(func() error { return every(e) }) }, 1},
	} {
		var saved []core.Schedule
		require.NoError(t, s.EditDefinitions(ctx, s.key, func(e *Edit) error {
			require.NoError(t, c.read(e))
			if saved = append(saved, schedule("")); len(saved) == 1 {
				require.NoError(t, s.EditDefinitions(ctx, s.key, func(other *Edit) error { s.Schedules.Save(other, schedule(meanwhile)); return nil }))
			}
			s.Schedules.Save(e, saved[len(saved)-1])
			return nil
		}))
		require.Len(t, saved, c.runs, meanwhile)
		for i, doc := range saved {
			_, err := s.Schedules.Get(ctx, s.key.ProjectID, doc.ID.String())
			assert.Equal(t, i == c.runs-1, err == nil, "%s: only the last run's write is stored", meanwhile)
		}
	}
}

func TestAnEditGivesUpIfWhatItReadsKeepsChanging(t *testing.T) {
	t.Parallel()
	s, ctx, runs := newShop(t, pgtest.URL(t), randomKey()), t.Context(), 0
	err := s.editUntil(ctx, time.Now(), s.key, func(e *Edit) error {
		runs++
		_, err := s.Schedules.Every(ctx, e)
		s.Schedules.Save(e, core.Schedule{ID: core.NewID()})
		return errors.Join(err, s.EditDefinitions(ctx, s.key, func(other *Edit) error { s.Schedules.Save(other, core.Schedule{ID: core.NewID()}); return nil }))
	})
	assert.Equal(t, core.Conflict, core.KindOf(err))
	assert.Equal(t, minAttempts, runs)
}
