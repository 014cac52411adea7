package runner

import (
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// maxTurnedAway bounds a project's line. A job that is not in it comes back at crowdedUntil.
const maxTurnedAway = 1024

// slots counts each project's running jobs, so that one project cannot take all of a worker.
type slots struct {
	mu       sync.Mutex
	projects map[uuid.UUID]*share
}

type share struct {
	running int
	// turnedAway holds the jobs that found no slot, oldest first.
	turnedAway []uuid.UUID
}

func (s *slots) take(job core.JobRef, limit int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.projects == nil {
		s.projects = map[uuid.UUID]*share{}
	}
	own := s.projects[job.Project]
	if own == nil {
		own = &share{}
		s.projects[job.Project] = own
	}
	at := slices.Index(own.turnedAway, job.ID)
	if own.running >= limit {
		if at < 0 && len(own.turnedAway) < maxTurnedAway {
			own.turnedAway = append(own.turnedAway, job.ID)
		}
		return false
	}
	if at >= 0 {
		own.turnedAway = slices.Delete(own.turnedAway, at, at+1)
	}
	own.running++
	return true
}

// free gives a slot back, and returns the job that has waited longest for one, if any.
func (s *slots) free(project uuid.UUID) (next uuid.UUID, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	own := s.projects[project]
	if ok = len(own.turnedAway) > 0; ok {
		next, own.turnedAway = own.turnedAway[0], own.turnedAway[1:]
	}
	if own.running--; own.running+len(own.turnedAway) == 0 {
		delete(s.projects, project)
	}
	return next, ok
}

// crowdedUntil is when a job that found no slot tries again unasked: between 5 and 30 seconds on, spread by its id.
func crowdedUntil(job core.JobRef) time.Time {
	return core.Now().Add(5*time.Second + time.Duration(job.ID[len(job.ID)-1])*100*time.Millisecond)
}
