package dispatch

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/google/uuid"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/temporal"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/workflows"
)

const (
	// window is how many of one project's jobs may be between Start and a worker's claim. The rest of a batch waits
	// here, not in Temporal's queue, where it would stand in front of every other project.
	window = 16
	// claimWait frees a place in the window if no worker takes the job.
	claimWait = 2 * time.Second
)

// lanes holds each project's jobs that have no workflow yet. It is only a short cut: the jobs' rows are the outbox.
type lanes struct {
	mu       sync.Mutex
	projects map[uuid.UUID]*lane
	holding  map[uuid.UUID]bool
}

type lane struct {
	waiting []core.JobRef
	open    int
}

// Start starts a job's workflow in its project's turn. It keeps trying while Temporal is away.
func (d *Dispatcher) Start(job core.JobRef) {
	if !d.lanes.push(job) {
		return
	}
	go func() {
		for next, ok := d.lanes.pop(job.Project, uuid.Nil); ok; next, ok = d.lanes.pop(job.Project, next.ID) {
			d.start(next)
		}
	}()
}

func (d *Dispatcher) start(job core.JobRef) {
	notices := d.store.Bus.Subscribe(job.ID)
	defer notices.Close()
	for d.life.Err() == nil {
		ctx, cancel := context.WithTimeout(d.life, callTimeout)
		_, err := d.client.ExecuteWorkflow(ctx, client.StartWorkflowOptions{
			ID: workflows.JobID(job.ID), TaskQueue: workflows.TaskQueue, StaticSummary: job.Agent,
			WorkflowIDReusePolicy: enums.WORKFLOW_ID_REUSE_POLICY_REJECT_DUPLICATE,
			// How long a job is held up by a worker that died between two activities.
			WorkflowTaskTimeout: 5 * time.Second,
			EnableEagerStart:    true,
			Priority:            temporal.Priority{FairnessKey: job.Project.String()},
		}, workflows.AgentJob, job)
		cancel()
		if err == nil {
			break
		}
		slog.Warn("a job's workflow has not started yet", "job_id", job.ID, "error", err)
		_ = core.Sleep(d.life, time.Second)
	}
	select {
	case <-notices.Ready:
	case <-time.After(claimWait):
	case <-d.life.Done():
	}
}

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

// pop gives a starter that is done with one job the next, or retires it.
func (l *lanes) pop(project, done uuid.UUID) (next core.JobRef, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.holding, done)
	own := l.projects[project]
	if len(own.waiting) > 0 {
		next, own.waiting = own.waiting[0], own.waiting[1:]
		return next, true
	}
	if own.open--; own.open == 0 {
		delete(l.projects, project)
	}
	return next, false
}

func (l *lanes) holds(job uuid.UUID) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.holding[job]
}
