package store

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// queryStart is how many characters of a query a list shows.
const queryStart = 500

// requestOfJob selects the sealed step that holds the request of the job with the given id.
func requestOfJob(id string) string {
	return "(SELECT data FROM steps WHERE job_id = " + id + " AND seq = 1)"
}

// scanQuery reads an id and a requestOfJob.
func (s *Store) scanQuery(row pgx.Row) (id uuid.UUID, query string, err error) {
	var step core.Step
	err = row.Scan(&id, s.opened(&step))
	return id, core.OrZero(step.Request).Query, err
}

// Queries returns the start of each job's query.
func (s *Store) Queries(ctx context.Context, caller core.Caller, ids []uuid.UUID) (map[uuid.UUID]string, error) {
	return s.queries(ctx, caller, ids, "jobs.id")
}

// FirstQueries is Queries, except that a subagent is given the query of the job at the top.
func (s *Store) FirstQueries(ctx context.Context, caller core.Caller, ids []uuid.UUID) (map[uuid.UUID]string, error) {
	return s.queries(ctx, caller, ids, "root_id")
}

func (s *Store) queries(ctx context.Context, caller core.Caller, ids []uuid.UUID, of string) (map[uuid.UUID]string, error) {
	queries := map[uuid.UUID]string{}
	w := visibleTo(caller).and("id = ANY (?)", ids)
	_, err := all(ctx, s.pool, func(row pgx.Row) (uuid.UUID, error) {
		id, query, err := s.scanQuery(row)
		queries[id] = core.Cut(query, queryStart)
		return id, err
	}, "SELECT id, "+requestOfJob(of)+" FROM jobs"+w.String(), w.args...)
	return queries, err
}

// TemplateOf returns the agent, the request and the grant that a job was started with.
func (s *Store) TemplateOf(ctx context.Context, caller core.Caller, id uuid.UUID) (core.JobTemplate, error) {
	var plan core.Plan
	var step core.Step
	w := visibleTo(caller).and("id = ?", id)
	err := s.pool.QueryRow(ctx, "SELECT plan, "+requestOfJob("jobs.id")+" FROM jobs"+w.String(), w.args...).Scan(s.opened(&plan), s.opened(&step))
	request := core.OrZero(step.Request)
	return core.JobTemplate{Agent: plan.Agent.Name, Query: request.Query, Inputs: request.Inputs, RunAs: plan.Grant}, missing(err, noJob)
}

// FirstRequest returns the request that a job goes back to, through its parents and a chain of follow-ups. It is empty if that has been deleted.
func (s *Store) FirstRequest(ctx context.Context, job uuid.UUID) (core.Request, error) {
	var step core.Step
	err := s.pool.QueryRow(ctx, "SELECT "+requestOfJob(`(SELECT CASE WHEN root.source = 'follow_up' THEN root.source_id ELSE root.id END
		FROM jobs JOIN jobs root ON root.id = jobs.root_id WHERE jobs.id = $1)`), job).Scan(s.opened(&step))
	return core.OrZero(step.Request), err
}
