package store

import (
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Effects is what a stored edit has done to open jobs.
type Effects struct {
	Changes
	// ToEnd lists the jobs that have lost their grant and were already due, newest first, under the reason. They can send
	// no more calls, and a run would end them, but the caller should do that now.
	ToEnd map[core.Failure][]uuid.UUID
}

// Any reports whether the edit touched a job.
func (e Effects) Any() bool { return len(e.Ended)+len(e.Woken)+len(e.ToEnd) > 0 }

// removedTool is a webhook tool or an MCP server that has been deleted or renamed.
type removedTool struct {
	id uuid.UUID
	// called reports whether a call's name is one that it had.
	called func(name string) bool
}

// RemoveTool wakes the jobs that have a call waiting on a webhook tool or an MCP server, so that they answer the call.
func (e *Edit) RemoveTool(id uuid.UUID, called func(name string) bool) {
	e.removedTools = append(e.removedTools, removedTool{id, called})
}

func (e *Edit) applyToJobs(ctx context.Context, tx pgx.Tx) error {
	e.Effects = Effects{ToEnd: map[core.Failure][]uuid.UUID{}}
	if err := e.applyToGrantors(ctx, tx); err != nil || len(e.removedTools) == 0 {
		return err
	}
	return e.wakeCallers(ctx, tx)
}

func (e *Edit) wakeCallers(ctx context.Context, tx pgx.Tx) error {
	var tools, waiting []uuid.UUID
	for _, t := range e.removedTools {
		tools = append(tools, t.id)
	}
	note := func(job uuid.UUID, name string) {
		if slices.ContainsFunc(e.removedTools, func(t removedTool) bool { return t.called(name) }) {
			waiting = append(waiting, job)
		}
	}
	project, batch := e.by.ProjectID, &pgx.Batch{}
	// A run may be about to hold a call that it decided on before this edit. Waking it makes it look once more before it waits.
	queueWake(batch, "", e.Effects.wake, "jobs.project_id = $1 AND jobs.worker_id IS NOT NULL", project)
	queueRows(batch.Queue(stepSelection+" WHERE project_id = $1 AND "+awaitsDecision, project), func(row pgx.Row) error {
		asked, err := e.store.scanStep(row)
		note(asked.JobID, asked.Tool)
		return err
	})
	queueRows(batch.Queue("SELECT id, waiting->>'tool' FROM jobs WHERE project_id = $1 AND status = 'waiting' AND waiting->>'reason' = $2", project, core.ForRetry),
		func(row pgx.Row) error {
			var job uuid.UUID
			var name string
			err := row.Scan(&job, &name)
			note(job, name)
			return err
		})
	queueIDs(batch.Queue("SELECT job_id FROM tool_places WHERE tool_id = ANY ($1) AND offered_at IS NULL", tools), func(job uuid.UUID) { waiting = append(waiting, job) })
	if err := tx.SendBatch(ctx, batch).Close(); err != nil {
		return err
	}
	batch = &pgx.Batch{}
	queueWake(batch, "", e.Effects.wake, "jobs.id = ANY ($1)", waiting)
	return tx.SendBatch(ctx, batch).Close()
}
