package dispatch

import (
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// window is how many of one project's jobs may be between Start and a worker's claim. The rest of a batch waits
// here, not in Temporal's queue, where it would stand in front of every other project.
const window = 16

// A batch that keeps Temporal or the workers busy slows everyone, however fair the queue. So while another project
// is a light user, a batch spaces its starts out until they take at most half again their best time.
const (
	// A light user has sent a job within courtesy, and fewer than a batch that yields may start.
	courtesy  = 10 * time.Second
	lightJobs = int(courtesy / maxGap)
	gapStep   = time.Millisecond
	// maxGap leaves a batch 20 starts a second, whatever else makes them slow.
	maxGap = 50 * time.Millisecond
)

// lanes holds each project's jobs that have no workflow yet. It is only a short cut: the jobs' rows are the outbox.
type lanes struct {
	mu       sync.Mutex
	projects map[uuid.UUID]*lane
	holding  map[uuid.UUID]bool
	// best follows the quickest twentieth of starts.
	best     time.Duration
	yielding bool
}

type lane struct {
	waiting       []core.JobRef
	open, started int
	// gap is the least time between two starts, and last is when the latest was due.
	gap  time.Duration
	last time.Time
}

func (l *lane) isBatch() bool { return l.started > window }

// push queues a job, and reports whether its lane has room for one more starter.
func (l *lanes) push(job core.JobRef) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.projects == nil {
		l.projects, l.holding = map[uuid.UUID]*lane{}, map[uuid.UUID]bool{}
	}
	if l.holding[job.ID] {
		return false
	}
	own := l.projects[job.Project]
	if own == nil {
		own = &lane{}
		l.projects[job.Project] = own
	}
	l.holding[job.ID], own.waiting = true, append(own.waiting, job)
	if own.open == window {
		return false
	}
	own.open++
	return true
}

// pop gives a starter its next job and the time to start it, or retires the starter.
func (l *lanes) pop(project uuid.UUID, now time.Time) (next core.JobRef, at time.Time, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	own := l.projects[project]
	if len(own.waiting) > 0 {
		next, own.waiting, own.started = own.waiting[0], own.waiting[1:], own.started+1
		if own.last = own.last.Add(own.gap); own.last.Before(now) {
			own.last = now
		}
		return next, own.last, true
	}
	if own.open--; own.open == 0 {
		delete(l.projects, project)
	}
	return next, at, false
}

// done forgets a job, and paces its lane by the time that its start took, unless that is zero.
func (l *lanes) done(job core.JobRef, took time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.holding, job.ID)
	own := l.projects[job.Project]
	switch {
	case took == 0:
		return
	case l.best == 0 || took < l.best/2:
		l.best = took
	case took < l.best:
		l.best -= l.best / 50
	case !own.isBatch() || own.gap == maxGap: // or else a long batch would pass its own load off as normal
		l.best += l.best / 1000
	}
	switch {
	case !l.yielding:
		own.gap = 0
	case took > l.best*3/2 && own.isBatch():
		own.gap = min(own.gap+gapStep, maxGap)
	default:
		own.gap = max(own.gap-gapStep, 0)
	}
}

// batches lists the projects whose lanes have not been empty for more than a window of jobs.
func (l *lanes) batches() (projects []uuid.UUID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for project, own := range l.projects {
		if own.isBatch() {
			projects = append(projects, project)
		}
	}
	return projects
}

func (l *lanes) yield(yielding bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.yielding = yielding
}

func (l *lanes) holds(job uuid.UUID) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.holding[job]
}
