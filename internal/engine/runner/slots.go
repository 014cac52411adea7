package runner

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// maxWaiting bounds the jobs of one owner that a worker remembers as waiting. The others come back at retryTime.
const maxWaiting = 1024

// slots bounds the jobs that run on a worker. One project gets at most half of them, and the last tenth of what a
// project can get is kept for its owners that run few.
//
// Temporal does not know a job's owner. While slots are plentiful, a job takes one at once, and the claim says whose it
// is. Otherwise the job is read first.
type slots struct {
	total, perProject int

	mu sync.Mutex
	// running has the owner of each job that holds a slot.
	running   map[uuid.UUID]core.Owner
	byProject core.Tally[uuid.UUID]
	byOwner   core.Tally[core.Owner]
	// waiting holds the jobs that found no slot, oldest first.
	waiting map[core.Owner][]uuid.UUID
}

func newSlots(total int) *slots {
	return &slots{
		total: total, perProject: max(total/2, 1), running: map[uuid.UUID]core.Owner{},
		byProject: core.Tally[uuid.UUID]{}, byOwner: core.Tally[core.Owner]{}, waiting: map[core.Owner][]uuid.UUID{},
	}
}

// freeFor is how many more slots a project could take.
func (s *slots) freeFor(project uuid.UUID) int {
	return min(s.total-len(s.running), s.perProject-s.byProject[project])
}

func (s *slots) hasRoom(owner core.Owner) bool {
	return s.freeFor(owner.Project) > min(s.perProject/10, s.byOwner[owner])
}

// takeSpare gives a slot to a job whose owner is not known yet, if over half of its project's slots are free.
func (s *slots) takeSpare(job core.JobRef) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.freeFor(job.Project) <= s.perProject/2 {
		return false
	}
	s.hold(job.ID, core.Owner{Project: job.Project})
	return true
}

// take gives a job a slot, if there is one for its owner.
func (s *slots) take(job uuid.UUID, owner core.Owner) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.hasRoom(owner) {
		return false
	}
	s.hold(job, owner)
	return true
}

// enqueue remembers that a job waits for a slot. It returns false if one has become free meanwhile.
func (s *slots) enqueue(job uuid.UUID, owner core.Owner) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.hasRoom(owner) {
		return false
	}
	if waiting := s.waiting[owner]; len(waiting) < maxWaiting && !slices.Contains(waiting, job) {
		s.waiting[owner] = append(waiting, job)
	}
	return true
}

// assign counts a job's slot against its owner.
func (s *slots) assign(job uuid.UUID, owner core.Owner) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.release(job)
	s.hold(job, owner)
}

// free gives a job's slot back. It returns the job to wake for it, if any: the oldest of the owner that runs the fewest,
// in the waiting project that runs the fewest.
func (s *slots) free(job uuid.UUID) (wake []uuid.UUID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.release(job)
	var next core.Owner
	for owner, waiting := range s.waiting {
		if s.hasRoom(owner) && (wake == nil || cmp.Or(s.byProject[owner.Project]-s.byProject[next.Project], s.byOwner[owner]-s.byOwner[next]) < 0) {
			next, wake = owner, []uuid.UUID{waiting[0]}
		}
	}
	if wake != nil {
		s.stopWaiting(wake[0], next)
	}
	return wake
}

func (s *slots) hold(job uuid.UUID, owner core.Owner) {
	s.running[job] = owner
	s.byProject.Add(owner.Project, 1)
	s.byOwner.Add(owner, 1)
	s.stopWaiting(job, owner)
}

func (s *slots) release(job uuid.UUID) {
	owner := s.running[job]
	delete(s.running, job)
	s.byProject.Add(owner.Project, -1)
	s.byOwner.Add(owner, -1)
}

func (s *slots) stopWaiting(job uuid.UUID, owner core.Owner) {
	if s.waiting[owner] = slices.DeleteFunc(s.waiting[owner], func(id uuid.UUID) bool { return id == job }); len(s.waiting[owner]) == 0 {
		delete(s.waiting, owner)
	}
}

// retryTime is when a job that found no slot tries again unasked: between 5 and 30 seconds on, spread by its id.
func retryTime(job core.JobRef) time.Time {
	return core.Now().Add(5*time.Second + time.Duration(job.ID[len(job.ID)-1])*100*time.Millisecond)
}
