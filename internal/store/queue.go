package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Queue is the state of the jobs that have not ended, across all projects.
type Queue struct {
	Scheduled, Queued, Running, Waiting int
	// OldestQueued leaves out turns that wait for an earlier one.
	OldestQueued time.Duration
	// OverdueSchedule and OverdueJob say how long ago the most overdue schedule, and job with a run_at, should have started.
	OverdueSchedule, OverdueJob time.Duration
	Owed                        int
	FailingTools                int
}

// Queue reads the state of the queue. Every unfinished job that is not scheduled has a due_at, whose index is small.
func (s *Store) Queue(ctx context.Context) (q Queue, err error) {
	err = s.pool.QueryRow(ctx, `
		SELECT count(*) FILTER (WHERE status = 'queued'), count(*) FILTER (WHERE status = 'running'), count(*) FILTER (WHERE status = 'waiting'),
			coalesce(now() - min(coalesce(run_at, created_at)) FILTER (WHERE status = 'queued' AND attempt = 0), '0'),
			(SELECT count(*) FROM outbox), (SELECT count(*) FROM tool_failures WHERE failures >= $1), (SELECT count(*) FROM jobs WHERE status = 'scheduled'),
			coalesce((SELECT now() - min(due_at) FROM schedules WHERE due_at < now()), '0'),
			coalesce((SELECT now() - min(greatest(run_at, created_at)) FROM jobs WHERE status = 'scheduled' AND run_at < now()), '0')
		FROM jobs WHERE due_at IS NOT NULL`, failingAfter).
		Scan(&q.Queued, &q.Running, &q.Waiting, &q.OldestQueued, &q.Owed, &q.FailingTools, &q.Scheduled, &q.OverdueSchedule, &q.OverdueJob)
	return q, err
}

// JobsSince counts each owner's jobs since a time.
func (s *Store) JobsSince(ctx context.Context, since time.Time) (map[core.Owner]int, error) {
	// Planned for its own arguments, so that it reads only the end of the primary key.
	rows, _ := s.pool.Query(ctx, `
		WITH recent AS MATERIALIZED (SELECT project_id, tenant_id, subject FROM jobs WHERE id >= $1)
		SELECT project_id, coalesce(tenant_id, ''), coalesce(subject, ''), count(*) FROM recent GROUP BY 1, 2, 3`,
		pgx.QueryExecModeCacheDescribe, firstID(since)) // the error comes back through rows
	var owner core.Owner
	var jobs int
	counts := map[core.Owner]int{}
	_, err := pgx.ForEachRow(rows, []any{&owner.Project, &owner.Tenant, &owner.Subject, &jobs}, func() error {
		counts[owner] = jobs
		return nil
	})
	return counts, err
}
