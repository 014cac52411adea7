package store

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// errRefused rolls back a group in which some write has a refusal.
var errRefused = errors.New("a write of the group was refused")

// writeChecked stores a checkpoint that must read before it commits: one that books totals, brings subagents or events, or begins
// the wait for an async result. Such writes form groups of their own, so many jobs that count toward one total share its lock.
func (s *Store) writeChecked(ctx context.Context, w *checkpointWrite) error {
	write := func(writes []*checkpointWrite, start string) error {
		for tries := 1; len(writes) > 0; {
			switch err := s.tryChecked(ctx, writes, start); {
			case errors.Is(err, errRefused):
				writes = slices.DeleteFunc(slices.Clone(writes), func(w *checkpointWrite) bool { return w.refusal != nil })
			case sqlState(err) == deadlockDetected && tries < deadlockTries:
				tries++
			default:
				return err
			}
		}
		return nil
	}
	err := s.checkedGroups.commit(w, func(writes []*checkpointWrite) error { return write(writes, startGroup) })
	if w.refusal == nil && sqlState(err) != "" && !Down(err) {
		err = write([]*checkpointWrite{w}, preferIndexes)
	}
	return cmp.Or(w.refusal, err)
}

// tryChecked is one transaction in two round trips. The first stores the steps and reads, and the second writes what follows and commits.
func (s *Store) tryChecked(ctx context.Context, writes []*checkpointWrite, start string) (err error) {
	conn, err := s.pool.Acquire(ctx)
	if err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_, _ = conn.Exec(ctx, "ROLLBACK") // if this fails too, the pool closes the connection
		}
		conn.Release()
	}()
	totals, first, second := s.newLedger(), &pgx.Batch{}, &pgx.Batch{}
	first.Queue("BEGIN")
	first.Queue(start)
	s.queueCheckpoints(first, false, writes...)
	for _, w := range writes {
		w.need(totals)
		// The job's row is locked by now, so no result can come in between.
		if w.awaitsResult() {
			queueRows(first.Queue("SELECT FROM steps WHERE call_id = $1 AND kind = $2", w.Steps[0].CallID, core.ToolReturned),
				func(pgx.Row) error { w.refusal = core.ErrAnswered; return nil })
		}
	}
	// The wait for a total has no limit, and a process that freezes while it holds one must lose it.
	first.Queue("SELECT set_config('lock_timeout', '0', true)")
	if s.begin.BeginQuery != "" {
		first.Queue("SET LOCAL" + limitIdleTransaction)
	}
	totals.queueRead(first)
	if err := conn.SendBatch(ctx, first).Close(); err != nil {
		return err
	}
	for _, w := range writes {
		if w.changes = (Changes{}); w.stored && w.refusal == nil {
			w.refusal = w.apply(totals, second, &w.changes)
			for _, child := range w.Children {
				s.queueJob(second, &w.changes, child, 1)
			}
			for _, event := range w.Events {
				s.queueEvent(second, &w.changes, w.Of.ProjectID, event)
			}
		}
		if w.refusal != nil {
			err = errRefused
		}
	}
	if err != nil {
		return err
	}
	totals.queueWrite(second)
	second.Queue("COMMIT")
	return conn.SendBatch(ctx, second).Close()
}

// awaitsResult reports a write that begins the wait for a call's result, which may have come before the handler's 202.
func (w *checkpointWrite) awaitsResult() bool {
	return len(w.Steps) == 1 && w.Steps[0].Kind == core.ToolPending
}
