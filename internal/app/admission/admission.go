// Package admission applies the limits on what projects, end-users and triggers may submit.
package admission

import (
	"context"
	"sync"
	"time"

	"github.com/google/uuid"
	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/engine/registry"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// Limits says how much one project may submit.
type Limits struct {
	// Backlog is the most jobs that a project may have that are due and have not ended, and Scheduled the most that are not due.
	Backlog, Scheduled int
	// Rate is submits a second, for each API process. Ten seconds' worth may come at once.
	Rate int
}

// recountInterval is how long a process trusts its count of a project's unfinished jobs. The limit can be exceeded by
// what other processes accept in that time.
const recountInterval = time.Second

// backlogWait is the Retry-After of a submit that found too many jobs open.
const backlogWait = 5 * time.Second

// scheduledWait is the Retry-After of a submit that found too many jobs scheduled.
const scheduledWait = time.Minute

// Control enforces the limits. It runs before a job is accepted, because an accepted job must be run.
type Control struct {
	store    *store.Store
	registry *registry.Cache
	limits   Limits
	// quotas has an entry for each rate that was used recently: a project's by its id, and a subject's
	// or a tenant's by its core.Owner.
	quotas   *lru.Cache[any, *quota]
	refusals *lru.Cache[core.Owner, refusal]
}

type quota struct {
	limiter            *rate.Limiter
	backlog, scheduled jobCount
}

// jobCount is a count from the database, plus the jobs that this process has admitted since.
type jobCount struct {
	mu        sync.Mutex
	jobs      int
	countedAt time.Time
}

// New returns the control of one process.
func New(db *store.Store, definitions *registry.Cache, limits Limits) *Control {
	quotas, _ := lru.New[any, *quota](1 << 16) // fails only on a size below 1
	refusals, _ := lru.New[core.Owner, refusal](1 << 12)
	return &Control{store: db, registry: definitions, limits: limits, quotas: quotas, refusals: refusals}
}

// Admit counts a job that is due against its project's limits.
func (a *Control) Admit(ctx context.Context, project uuid.UUID) error {
	q, err := a.takeRate(project)
	if err != nil {
		return err
	}
	if room, err := q.backlog.take(ctx, project, 1, a.limits.Backlog, a.store.Backlog); room || err != nil {
		return err
	}
	return core.TooManyf(backlogWait, "this project is at its limit of %s open at once: wait for one to end, or raise NIGHTSHIFT_MAX_BACKLOG", countOfJobs(a.limits.Backlog))
}

// admitScheduled is Admit for a job that waits for its time, which takes no room from those that are due.
func (a *Control) admitScheduled(ctx context.Context, project uuid.UUID) error {
	q, err := a.takeRate(project)
	if err != nil {
		return err
	}
	if room, err := q.scheduled.take(ctx, project, 1, a.limits.Scheduled, a.store.ScheduledJobs); room || err != nil {
		return err
	}
	return core.TooManyf(scheduledWait, "this project is at its limit of %s scheduled at once: cancel one, or raise NIGHTSHIFT_MAX_SCHEDULED", countOfJobs(a.limits.Scheduled))
}

func (a *Control) takeRate(project uuid.UUID) (*quota, error) {
	q, wait := a.take(project, rate.Limit(a.limits.Rate), 10*a.limits.Rate)
	if wait > 0 {
		return nil, core.TooManyf(wait, "this project submits more than %s a second: slow down, or raise NIGHTSHIFT_SUBMIT_RATE", countOfJobs(a.limits.Rate))
	}
	return q, nil
}

// take counts more jobs, unless the limit has been reached.
func (c *jobCount) take(ctx context.Context, project uuid.UUID, more, limit int, recount func(context.Context, uuid.UUID, int) (int, error)) (room bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.countedAt) > recountInterval {
		if c.jobs, err = recount(ctx, project, limit); err != nil {
			return false, err
		}
		c.countedAt = time.Now()
	}
	if c.jobs >= limit {
		return false, nil
	}
	c.jobs += more
	return true, nil
}

// take counts one request against a rate limit. If the limit is used up, it returns how long the caller should wait.
func (a *Control) take(id any, limit rate.Limit, burst int) (*quota, time.Duration) {
	q, ok := a.quotas.Get(id)
	if !ok {
		q = &quota{limiter: rate.NewLimiter(limit, burst)}
		if first, raced, _ := a.quotas.PeekOrAdd(id, q); raced {
			q = first
		}
	}
	if q.limiter.Burst() != burst {
		// The limit has been changed, and the new one starts with its whole allowance.
		q = &quota{limiter: rate.NewLimiter(limit, burst)}
		a.quotas.Add(id, q)
	}
	if q.limiter.Allow() {
		return q, 0
	}
	return q, max(time.Duration(float64(time.Second)/float64(limit)), time.Second)
}
