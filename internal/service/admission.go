package service

import (
	"context"
	"sync"
	"time"

	"github.com/google/uuid"
	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// Limits is how much one project may submit.
type Limits struct {
	// Backlog is the most unfinished jobs.
	Backlog int
	// Rate is submits a second, for each API process. Ten seconds' worth may come at once.
	Rate int
}

// recountEvery is how stale a process's count of a backlog may be. Other processes' submits can overshoot by that much.
const recountEvery = time.Second

// admission refuses work before it is accepted, because afterwards it must be done.
type admission struct {
	store  *store.Store
	limits Limits
	// gates has one for each project and each trigger that has been used lately.
	gates *lru.Cache[uuid.UUID, *gate]
}

type gate struct {
	limiter *rate.Limiter

	mu        sync.Mutex
	backlog   int
	countedAt time.Time
}

func newAdmission(db *store.Store, limits Limits) *admission {
	gates, _ := lru.New[uuid.UUID, *gate](1 << 16) // fails only on a size below 1
	return &admission{store: db, limits: limits, gates: gates}
}

func (a *admission) admit(ctx context.Context, project uuid.UUID) error {
	g, wait := a.pass(project, rate.Limit(a.limits.Rate), 10*a.limits.Rate)
	if wait > 0 {
		return tooMany(wait, "this project submits more than %d jobs a second: slow down, or raise NIGHTSHIFT_SUBMIT_RATE", a.limits.Rate)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if time.Since(g.countedAt) > recountEvery {
		backlog, err := a.store.Backlog(ctx, project, a.limits.Backlog)
		if err != nil {
			return err
		}
		g.backlog, g.countedAt = backlog, time.Now()
	}
	if g.backlog >= a.limits.Backlog {
		return tooMany(5*time.Second, "this project has %d jobs that have not ended: wait for some, or raise NIGHTSHIFT_MAX_BACKLOG", a.limits.Backlog)
	}
	g.backlog++
	return nil
}

func (a *admission) admitTrigger(t core.Trigger) error {
	if _, wait := a.pass(t.ID, rate.Limit(t.RatePerMinute)/60, t.RatePerMinute); wait > 0 {
		return tooMany(wait, "this trigger gets more than %d requests a minute: slow down, or raise its rate_limit_per_minute", t.RatePerMinute)
	}
	return nil
}

// pass takes one request from a gate's rate, or says how long that would have to wait.
func (a *admission) pass(id uuid.UUID, limit rate.Limit, burst int) (*gate, time.Duration) {
	g, ok := a.gates.Get(id)
	if !ok {
		g = &gate{limiter: rate.NewLimiter(limit, burst)}
		if first, raced, _ := a.gates.PeekOrAdd(id, g); raced {
			g = first
		}
	}
	if g.limiter.Burst() != burst {
		g.limiter.SetLimit(limit)
		g.limiter.SetBurst(burst)
	}
	if g.limiter.Allow() {
		return g, 0
	}
	return g, max(time.Duration(float64(time.Second)/float64(limit)), time.Second)
}

func tooMany(wait time.Duration, format string, args ...any) error {
	err := core.Errorf(core.TooMany, format, args...)
	err.RetryAfter = wait
	return err
}
