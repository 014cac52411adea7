package store

import (
	"context"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	// maxGroup bounds the checkpoints in one statement.
	maxGroup = 128
	// groupWait is the longest that a group waits for the one before it, which may be large or on a dead connection.
	groupWait = 50 * time.Millisecond
)

// groupCommit lets the checkpoints of many jobs share a statement and a commit, which costs PostgreSQL far less than one each.
// A checkpoint that comes while none is being written is written at once. Those that come meanwhile form the next group.
type groupCommit struct {
	// writing has a value while a group is being written.
	writing chan struct{}

	mu   sync.Mutex
	open *group
}

type group struct {
	writes []*checkpointWrite
	done   chan struct{}
	err    error
}

// commit returns when w has been written, with the error of its group. The first member of a group writes it.
func (g *groupCommit) commit(w *checkpointWrite, write func([]*checkpointWrite) error) error {
	g.mu.Lock()
	first := g.open == nil || len(g.open.writes) == maxGroup
	if first {
		g.open = &group{done: make(chan struct{})}
	}
	own := g.open
	own.writes = append(own.writes, w)
	g.mu.Unlock()
	if !first {
		<-own.done
		return own.err
	}

	defer close(own.done)
	select {
	case g.writing <- struct{}{}:
		defer func() { <-g.writing }()
	case <-time.After(groupWait):
	}
	g.mu.Lock()
	if g.open == own {
		g.open = nil
	}
	g.mu.Unlock()
	own.err = write(own.writes)
	return own.err
}

// startGroup keeps one job whose row is locked from holding up the others of its group.
const startGroup = preferIndexes + ", set_config('lock_timeout', '20ms', true)"

// writeInGroup stores a checkpoint with those of other jobs. If PostgreSQL refuses the group, as it does when one job's row
// is locked or one call has been answered already, each member is written alone and gets its own result.
func (s *Store) writeInGroup(ctx context.Context, w *checkpointWrite) error {
	err := s.groups.commit(w, func(writes []*checkpointWrite) error {
		batch := &pgx.Batch{}
		batch.Queue(startGroup)
		s.queueCheckpoints(batch, true, writes...)
		return s.send(ctx, batch)
	})
	if sqlState(err) == "" || Down(err) {
		return err
	}
	batch := &pgx.Batch{}
	batch.Queue(preferIndexes)
	s.queueCheckpoints(batch, true, w)
	return s.send(ctx, batch)
}
