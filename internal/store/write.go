package store

import (
	"cmp"
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

// write is one job's part of a transaction that it may share with other jobs: its acceptance, its claim, a checkpoint,
// its end, or the log of its callback. Any of its fields may be empty.
type write struct {
	// lock queues what must come before the checkpoint, and queue what follows it.
	// They are called again if the write is repeated, so they must first discard what they have read.
	lock, queue func(*pgx.Batch)
	checkpoint  *checkpointWrite
	attempts    []sealedAttempt

	// unreadable says why a row that was returned for this write could not be scanned.
	unreadable error
}

// startGroup keeps one job whose row is locked from holding up the others of its group.
const startGroup = preferIndexes + ", set_config('lock_timeout', '20ms', true)"

// writeInGroup commits a write with those of other jobs. If PostgreSQL refuses the group, as it does when one job's row
// is locked or one call has been answered already, each member is written alone and gets its own result.
// The group uses the ctx of its first member, so that must be one that no client can cancel.
func (s *Store) writeInGroup(ctx context.Context, w *write) error {
	err := s.groups.commit(w, func(writes []*write) error { return s.send(ctx, s.batchOf(startGroup, writes...)) })
	if sqlState(err) != "" && !Down(err) {
		err = s.send(ctx, s.batchOf(preferIndexes, w))
	}
	return cmp.Or(err, w.unreadable)
}

// batchOf returns the statements of some writes. Their checkpoints share one statement, and their attempts another.
func (s *Store) batchOf(start string, writes ...*write) *pgx.Batch {
	batch := &pgx.Batch{}
	batch.Queue(start)
	var checkpoints []*checkpointWrite
	var attempts []sealedAttempt
	for _, w := range writes {
		w.unreadable, attempts = nil, append(attempts, w.attempts...)
		if w.add(batch, w.lock); w.checkpoint != nil {
			checkpoints = append(checkpoints, w.checkpoint)
		}
	}
	if len(checkpoints) > 0 {
		s.queueCheckpoints(batch, true, checkpoints...)
	}
	for _, w := range writes {
		w.add(batch, w.queue)
	}
	queueAttempts(batch, attempts...)
	return batch
}

// add queues some of this write's statements, which must read their rows through queueRows.
// A row that cannot be read, such as one that an unknown key has sealed, then fails this write and no other.
func (w *write) add(batch *pgx.Batch, queue func(*pgx.Batch)) {
	if queue == nil {
		return
	}
	before := batch.Len()
	queue(batch)
	for _, query := range batch.QueuedQueries[before:] {
		if read := query.Fn; read != nil {
			query.Fn = func(results pgx.BatchResults) error {
				err := read(results)
				if _, unreadable := errors.AsType[pgx.ScanArgError](err); unreadable {
					w.unreadable = err
					return nil
				}
				return err
			}
		}
	}
}
