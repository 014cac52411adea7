package dispatch

import (
	"bytes"
	"cmp"
	"sync"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const (
	// startsPerProject is how many of one project's jobs may be between their start and a worker's claim. The rest of a batch
	// waits in this process, and not in Temporal's queue, where it would stand in front of every other project.
	startsPerProject = 16
	// spareStarts more are kept for owners that have none, so that they need not wait for one of a batch's starters.
	spareStarts = 4
	// endedStarts is how many of them may go to jobs that have ended, whose workflows have only deliveries left to make.
	endedStarts = 2
)

// endedSubject stands in the queue for the subjects of all jobs that have ended. No real subject has a NUL.
const endedSubject = "\x00ended"

// startQueue holds each project's jobs that have no workflow yet. Losing it loses nothing, because the reconciler finds their rows.
type startQueue struct {
	mu       sync.Mutex
	projects map[uuid.UUID]*projectQueue
	// jobs has every job that is waiting or being started.
	jobs map[uuid.UUID]bool
}

type projectQueue struct {
	waiting map[core.Owner][]start
	// starters counts the goroutines that are starting a job or pausing after one, and byOwner says for whom.
	starters int
	byOwner  core.Tally[core.Owner]
}

// start is a job that needs a workflow.
type start struct {
	job    core.JobRef
	owner  core.Owner
	source core.Source
}

func newStartQueue() *startQueue {
	return &startQueue{projects: map[uuid.UUID]*projectQueue{}, jobs: map[uuid.UUID]bool{}}
}

// push queues a job. If its project has room for another starter, it returns that starter's first job.
func (q *startQueue) push(job core.JobRef, owner core.Owner, source core.Source) (start, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.jobs[job.ID] {
		return start{}, false
	}
	own := q.projects[job.Project]
	if own == nil {
		own = &projectQueue{waiting: map[core.Owner][]start{}, byOwner: core.Tally[core.Owner]{}}
		q.projects[job.Project] = own
	}
	q.jobs[job.ID], own.waiting[owner] = true, append(own.waiting[owner], start{job, owner, source})
	return own.take()
}

// next gives a starter the job to start after its last. If there is none, the starter must end.
func (q *startQueue) next(last start) (start, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	own := q.projects[last.job.Project]
	own.starters--
	own.byOwner.Add(last.owner, -1)
	next, ok := own.take()
	if own.starters == 0 {
		delete(q.projects, last.job.Project)
	}
	return next, ok
}

// take returns the oldest job of the owner that has the fewest starters, if there is room for it.
func (p *projectQueue) take() (next start, ok bool) {
	if p.starters == startsPerProject+spareStarts {
		return next, false
	}
	for owner, jobs := range p.waiting {
		if owner.Subject == endedSubject && p.byOwner[owner] == endedStarts {
			continue
		}
		// Ids are in the order of time.
		if !ok || cmp.Or(p.byOwner[owner]-p.byOwner[next.owner], bytes.Compare(jobs[0].job.ID[:], next.job.ID[:])) < 0 {
			next, ok = jobs[0], true
		}
	}
	if !ok || p.starters >= startsPerProject && p.byOwner[next.owner] > 0 {
		return start{}, false
	}
	if p.waiting[next.owner] = p.waiting[next.owner][1:]; len(p.waiting[next.owner]) == 0 {
		delete(p.waiting, next.owner)
	}
	p.starters++
	p.byOwner.Add(next.owner, 1)
	return next, true
}

// done forgets a job that has been started.
func (q *startQueue) done(job uuid.UUID) {
	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.jobs, job)
}

// batches returns the projects and the owners that have more jobs here than a project has starters.
func (q *startQueue) batches() batches {
	q.mu.Lock()
	defer q.mu.Unlock()
	found := batches{projects: map[uuid.UUID]bool{}, owners: map[core.Owner]bool{}}
	for project, own := range q.projects {
		for owner, jobs := range own.waiting {
			if owner.Subject == endedSubject {
				continue
			}
			found.projects[project] = true
			if own.byOwner[owner]+len(jobs) > startsPerProject {
				found.owners[owner] = true
			}
		}
	}
	return found
}

func (q *startQueue) has(job uuid.UUID) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.jobs[job]
}
