package store

import (
	"errors"
	"sync"
	"time"
)

const (
	// maxGroup bounds the writes in one transaction.
	maxGroup = 128
	// groupWait is the longest that a group waits for those before it, which may be large or on a dead connection.
	groupWait = 50 * time.Millisecond
)

// errGroupAbandoned is what the other members of a group get if its writer panics.
var errGroupAbandoned = errors.New("the transaction that this write shared was abandoned")

// groupCommit lets the writes of many jobs share a round trip and a commit, which costs both sides far less than one each.
// A write is sent at once, unless too many groups are being written. Those that come meanwhile form the next group.
type groupCommit[W any] struct {
	// writing has a value for each group that is being written.
	writing chan struct{}

	mu   sync.Mutex
	open *group[W]
}

type group[W any] struct {
	writes []W
	done   chan struct{}
	err    error
}

// newGroupCommit returns a groupCommit that writes so many groups at once.
func newGroupCommit[W any](atOnce int) *groupCommit[W] {
	return &groupCommit[W]{writing: make(chan struct{}, atOnce)}
}

// commit returns when w has been written, with the error of its group. The first member of a group writes it.
func (g *groupCommit[W]) commit(w W, write func([]W) error) error {
	g.mu.Lock()
	first := g.open == nil || len(g.open.writes) == maxGroup
	if first {
		g.open = &group[W]{done: make(chan struct{}), err: errGroupAbandoned}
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
