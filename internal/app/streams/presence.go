package streams

import (
	"maps"
	"slices"
	"sync"

	"github.com/google/uuid"
)

// presence counts, for each job, the streams in this process whose reader can answer the job's client tools.
type presence struct {
	mu      sync.Mutex
	streams map[uuid.UUID]int
}

// add changes a job's count, and returns it.
func (p *presence) add(job uuid.UUID, change int) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.streams == nil {
		p.streams = map[uuid.UUID]int{}
	}
	p.streams[job] += change
	if p.streams[job] == 0 {
		delete(p.streams, job)
	}
	return p.streams[job]
}

func (p *presence) jobs() []uuid.UUID {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Collect(maps.Keys(p.streams))
}
