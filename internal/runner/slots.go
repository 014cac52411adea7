package runner

import (
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// slots counts each project's running jobs, so that one project cannot take all of a worker.
type slots struct {
	mu      sync.Mutex
	running map[uuid.UUID]int
}

func (s *slots) take(project uuid.UUID, limit int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running[project] >= limit {
		return false
	}
	if s.running == nil {
		s.running = map[uuid.UUID]int{}
	}
	s.running[project]++
	return true
}

func (s *slots) free(project uuid.UUID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running[project]--; s.running[project] == 0 {
		delete(s.running, project)
	}
}

// crowdedUntil is when a job that found no slot tries again: between 5 and 30 seconds on, spread by its id.
func crowdedUntil(job core.JobRef) time.Time {
	return core.Now().Add(5*time.Second + time.Duration(job.ID[len(job.ID)-1])*100*time.Millisecond)
}
