package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Checkpoint is what a run has done since its last write.
type Checkpoint struct {
	Fence
	// Of is the job as its run found it.
	Of       *core.Job
	Origin   core.Origin
	Steps    []core.Step
	Children []core.NewJob
	Events   []core.NewEvent
	// Spent is all that the job has taken from models, Steps included. It is stored if one of them has usage.
	Spent core.Spending
	// Unavailable, if not nil, replaces the list of tools left out of the run.
	Unavailable []core.UnavailableTool
	// Retrying replaces the job's, so any write without it clears it.
	Retrying *core.Retrying
	// CheckedAt is the RunState.Version under which the calls among Steps were allowed.
	CheckedAt int64
	// Active is the running time that the job has used.
	Active time.Duration
}

// Append stores a checkpoint. It stores nothing, and returns core.ErrFenced, core.ErrStale, core.ErrAnswered
// or ErrRestored, if the run's knowledge is out of date. The state is current after core.ErrStale too.
// It returns a core.OverLimit if a step's checks fail.
func (s *Store) Append(ctx context.Context, c Checkpoint) (state RunState, changes Changes, err error) {
	w := s.prepare(c)
	plain := len(c.Children)+len(c.Events) == 0 && !w.awaitsResult() && !w.changesTotals()
	if plain {
		err = s.writeInGroup(ctx, &write{checkpoint: w})
	}
	// A plain write is refused if any of its checks has a total at all, so those are then read.
	if !plain || err == nil && !w.stored && len(w.checked) > 0 {
		err = s.writeChecked(ctx, w)
	}
	switch {
	case sqlState(err) == uniqueViolation || errors.Is(err, core.ErrAnswered):
		// The attempts were made all the same. If they are refused too, this write has been stored before.
		batch := &pgx.Batch{}
		queueAttempts(batch, w.attempts...)
		if err := s.send(ctx, batch); err != nil && sqlState(err) != uniqueViolation {
			return state, changes, err
		}
		return state, changes, core.ErrAnswered
	case err != nil:
		return state, changes, err
	case w.stored:
		return w.state, w.changes, nil
	}
	if state, err = s.RunState(ctx, c.Fence); err != nil {
		return state, changes, err
	}
	return state, changes, core.ErrStale
}
