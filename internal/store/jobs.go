package store

import (
	"cmp"
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const jobColumns = `jobs.id, jobs.project_id, jobs.status, jobs.agent, jobs.agent_version, jobs.outcome, jobs.error_code, jobs.session_id, jobs.parent_id,
	jobs.subject, jobs.tenant_id, jobs.source, jobs.source_id, jobs.visibility, jobs.created_at, jobs.run_at, jobs.finished_at, jobs.model_calls,
	jobs.input_tokens, jobs.output_tokens, jobs.cached_tokens, jobs.estimated, jobs.metadata, jobs.unavailable_tools,
	jobs.retry_of, jobs.retried_by, jobs.callback_next_at,
	CASE WHEN jobs.status = 'waiting' THEN jobs.waiting END, jobs.tool_errors, jobs.unknown_calls,
	jobs.callback_status, jobs.callback_attempts, jobs.last_seq, jobs.restored_seq, jobs.model, jobs.retrying, jobs.cost, ` + grantorColumn

// These are written on status, not finished_at, because that is what the indexes hold.
const (
	unfinished = "status IN ('scheduled', 'queued', 'running', 'waiting')"
	inBacklog  = "status IN ('queued', 'running', 'waiting')"
)

// notRerun leaves reruns out of lists, figures and events.
const notRerun = "source <> 'rerun'"

const noJob = "there is no such job"

// outcome is the sealed part of a job's end.
type outcome struct {
	Result core.Object `json:"result,omitempty"`
	Error  *string     `json:"error,omitempty"`
}

// scanJobAnd reads jobColumns, then whatever the query selects after them.
func (s *Store) scanJobAnd(row pgx.Row, more ...any) (j core.Job, err error) {
	var end outcome
	var callback *core.CallbackStatus
	var attempts int
	var nextAttempt *time.Time
	j.UnavailableTools = []core.UnavailableTool{}
	err = row.Scan(append([]any{
		&j.ID, &j.ProjectID, &j.Status, &j.Agent, &j.AgentVersion, s.opened(&end), &j.ErrorCode, &j.SessionID, &j.ParentJobID,
		&j.Subject, &j.TenantID, &j.Source, &j.SourceID, &j.Visibility, &j.CreatedAt, &j.RunAt, &j.FinishedAt, &j.ModelCalls,
		&j.Usage.InputTokens, &j.Usage.OutputTokens, &j.Usage.CachedTokens, &j.Usage.Estimated, s.opened(&j.Metadata), s.opened(&j.UnavailableTools),
		&j.RetryOf, &j.RetriedBy, &nextAttempt,
		&j.Waiting, &j.ToolErrors, &j.UnknownCalls,
		&callback, &attempts, &j.LastSeq, &j.RestoredSeq, &j.Model, s.opened(&j.Retrying), &j.Cost, &j.GrantorID,
	}, more...)...)
	j.AgentType, j.Result, j.Error = core.AgentType(j.Agent), end.Result, end.Error
	j.Usage.TotalTokens = j.Usage.InputTokens + j.Usage.OutputTokens
	if j.FinishedAt != nil {
		j.LatencyMS, j.Retrying = new(core.Millis(max(j.FinishedAt.Sub(j.DueAt()), 0))), nil
	}
	if callback != nil {
		j.Callback = &core.CallbackState{Status: *callback, Attempts: attempts, NextAttemptAt: nextAttempt}
	}
	return j, err
}

func (s *Store) scanJob(row pgx.Row) (core.Job, error) { return s.scanJobAnd(row) }

// Job returns a job that the caller reaches.
func (s *Store) Job(ctx context.Context, caller core.Caller, id uuid.UUID) (core.Job, error) {
	w := visibleTo(caller).and("id = ?", id)
	job, err := s.scanJob(s.pool.QueryRow(ctx, "SELECT "+jobColumns+" FROM jobs"+w.String(), w.args...))
	return job, missing(err, noJob)
}

// Jobs returns a page of the jobs that the caller reaches.
func (s *Store) Jobs(ctx context.Context, caller core.Caller, f core.JobFilter, p core.Paging) (core.Page[core.Job], error) {
	w := visibleTo(caller).during(f.Period)
	equal(w, "status", f.Status)
	equal(w, "error_code", f.ErrorCode)
	if f.NotRetried {
		w.and("retried_by IS NULL AND parent_id IS NULL")
	}
	if f.Open {
		w.and(unfinished)
	}
	equal(w, "agent", f.Agent)
	order := []string{"id"}
	if f.Agent != "" && f.AgentVersion != 0 && cmp.Or(f.Status, core.Completed) == core.Completed {
		// PostgreSQL assumes that a version's jobs are spread over time, and would read all newer jobs to find an old version's.
		// With a range in place of =, the version stays part of the order, which only its own index gives.
		// Any other status is rare, and so has a better index.
		w.and("agent_version BETWEEN ? AND ?", f.AgentVersion, f.AgentVersion)
		order = []string{"agent_version", "id"}
	} else {
		equal(w, "agent_version", f.AgentVersion)
	}
	if f.Source == "" && f.SourceID == uuid.Nil && f.SessionID == uuid.Nil && f.ShortID == "" {
		w.and(notRerun)
	}
	equal(w, "subject", f.Subject)
	equal(w, "tenant_id", f.TenantID)
	equal(w, "callback_status", f.CallbackStatus)
	equal(w, "session_id", f.SessionID)
	equal(w, "parent_id", f.ParentJobID)
	equal(w, "source_id", f.SourceID)
	if f.ToolErrors != nil && *f.ToolErrors {
		w.and("tool_errors > 0")
	} else if f.ToolErrors != nil {
		w.and("tool_errors = 0")
	}
	equal(w, "source", f.Source)
	if !f.RunBefore.IsZero() {
		w.and("run_at < ?", f.RunBefore)
	}
	if err := w.endingIn(f.ShortID); err != nil {
		return core.Page[core.Job]{}, err
	}
	if f.Query != "" {
		return s.searchJobs(ctx, w, f.Query, p)
	}
	if f.Status == core.Scheduled {
		return s.soonestFirst(ctx, w, p)
	}
	return newestFirstBy(ctx, s.pool, "SELECT "+jobColumns+" FROM jobs", w, order, p, s.scanJob, func(j core.Job) uuid.UUID { return j.ID })
}

// Backlog counts a project's jobs that are due and have not ended, up to limit.
func (s *Store) Backlog(ctx context.Context, project uuid.UUID, limit int) (int, error) {
	return s.countJobs(ctx, project, inBacklog, limit)
}

// ScheduledJobs counts a project's jobs that wait for their time, up to limit. The events that triggers hold have a limit of their own.
func (s *Store) ScheduledJobs(ctx context.Context, project uuid.UUID, limit int) (int, error) {
	return s.countJobs(ctx, project, "status = 'scheduled' AND source <> 'trigger'", limit)
}

func (s *Store) countJobs(ctx context.Context, project uuid.UUID, condition string, limit int) (n int, err error) {
	err = s.pool.QueryRow(ctx, "SELECT count(*) FROM (SELECT FROM jobs WHERE project_id = $1 AND "+condition+" LIMIT $2) open", project, limit).Scan(&n)
	return n, err
}
