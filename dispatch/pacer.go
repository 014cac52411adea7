package dispatch

import (
	"context"
	"maps"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const (
	// A project or an owner counts as light if it sent 1 to lightJobs jobs in the last lightPeriod.
	lightJobs   = 200
	lightPeriod = 10 * time.Second
	// slowFactor times the quickest start so far is a slow start, which means that Temporal or this machine is busy.
	slowFactor = 2
	// meanPause leaves a batch's starters 20 starts a second between them, even if every start is slow.
	meanPause = startsPerProject * time.Second / 20
)

// pacer keeps a batch from slowing down others' jobs by keeping the whole system busy, which no order of a queue prevents.
// A project's batch yields to a light project, and an owner's batch to a light owner in its own project: its starters
// pause after each slow start. A batch that is alone is never held back.
type pacer struct {
	mu       sync.Mutex
	quickest time.Duration
	yielding batches
}

// batches is a set of projects and a set of owners that are running a batch.
type batches struct {
	projects map[uuid.UUID]bool
	owners   map[core.Owner]bool
}

// update decides which of the batches yield. It counts jobs in PostgreSQL, because they may come through any process.
func (p *pacer) update(ctx context.Context, jobsSince func(context.Context, time.Time) (map[core.Owner]int, error), running batches) (err error) {
	var recent map[core.Owner]int
	if len(running.projects) > 0 {
		recent, err = jobsSince(ctx, time.Now().Add(-lightPeriod))
	}
	byProject, hasLightOwner, besideLightProject := map[uuid.UUID]int{}, map[uuid.UUID]bool{}, false
	for owner, jobs := range recent {
		byProject[owner.Project] += jobs
		if jobs <= lightJobs && !running.owners[owner] {
			hasLightOwner[owner.Project] = true
		}
	}
	for project, jobs := range byProject {
		besideLightProject = besideLightProject || jobs <= lightJobs && !running.projects[project]
	}
	if !besideLightProject {
		running.projects = nil
	}
	maps.DeleteFunc(running.owners, func(owner core.Owner, _ bool) bool { return !hasLightOwner[owner.Project] })
	p.mu.Lock()
	defer p.mu.Unlock()
	p.yielding = running
	return err
}

// pauseAfter returns how long a starter should wait after it took the given time to start one of an owner's jobs.
func (p *pacer) pauseAfter(owner core.Owner, took time.Duration) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.quickest == 0 || took < p.quickest {
		p.quickest = took
	}
	if took <= slowFactor*p.quickest || owner.Subject == endedSubject || !p.yielding.projects[owner.Project] && !p.yielding.owners[owner] {
		return 0
	}
	// The pauses vary, so that the starters do not all come back together.
	return rand.N(2 * meanPause)
}
