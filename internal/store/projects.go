package store

import (
	"context"
	"errors"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const projectColumns = "id, name, cors_origins, retention_days, disabled_agents, subject_limits, tenant_limits, callback_retries, created_at"

var errNoProject = core.Errorf(core.NotFound, "there is no such project")

// missingProject turns a missing row of projects, whether it was read or referred to, into an error for the caller.
func missingProject(err error) error {
	if errors.Is(err, pgx.ErrNoRows) || sqlState(err) == foreignKeyViolation {
		return errNoProject
	}
	return err
}

func scanProject(row pgx.Row) (p core.Project, err error) {
	err = row.Scan(&p.ID, &p.Name, &p.CORSOrigins, &p.RetentionDays, &p.DisabledAgents, &p.SubjectLimits, &p.TenantLimits, &p.CallbackRetries, &p.CreatedAt)
	p.FillDefaults()
	return p, missingProject(err)
}

// CreateProject stores a project with default settings.
func (s *Store) CreateProject(ctx context.Context, name string) (p core.Project, err error) {
	id := core.NewID()
	err = s.audited(ctx, core.Caller{ProjectID: id}, "project.create", id.String(), func(tx pgx.Tx) (err error) {
		p, err = scanProject(tx.QueryRow(ctx, "INSERT INTO projects (id, name, created_at) VALUES ($1, $2, $3) RETURNING "+projectColumns, id, name, core.Now()))
		return err
	})
	return p, err
}

// Project returns one project.
func (s *Store) Project(ctx context.Context, id uuid.UUID) (core.Project, error) {
	return scanProject(s.pool.QueryRow(ctx, "SELECT "+projectColumns+" FROM projects WHERE id = $1", id))
}

// Projects returns every project, oldest first.
func (s *Store) Projects(ctx context.Context) ([]core.Project, error) {
	return all(ctx, s.pool, scanProject, "SELECT "+projectColumns+" FROM projects ORDER BY id")
}

// Save implements Table.
func (Settings) Save(e *Edit, p core.Project) {
	e.queue(`UPDATE projects SET name = $2, cors_origins = $3, retention_days = $4, disabled_agents = $5,
			subject_limits = $6, tenant_limits = $7, callback_retries = $8, revision = revision + 1 WHERE id = $1`,
		p.ID, p.Name, p.CORSOrigins, p.RetentionDays, p.DisabledAgents, p.SubjectLimits, p.TenantLimits, p.CallbackRetries)
}

// ListsOrigin reports whether a project lists one of some CORS origins. With uuid.Nil, it reports whether any project does.
func (s *Store) ListsOrigin(ctx context.Context, project uuid.UUID, origins []string) (allowed bool, err error) {
	w := new(where).and("cors_origins && ?", origins)
	equal(w, "id", project)
	err = s.pool.QueryRow(ctx, "SELECT EXISTS (SELECT FROM projects"+w.String()+")", w.args...).Scan(&allowed)
	return allowed, err
}

// Revision returns a number that rises whenever the settings, agents, tools or MCP servers of the caller's project change.
// Authentication has usually read it already.
func (s *Store) Revision(ctx context.Context, caller core.Caller) (revision int64, err error) {
	if caller.Revision != nil {
		return *caller.Revision, nil
	}
	err = s.pool.QueryRow(ctx, "SELECT revision FROM projects WHERE id = $1", caller.ProjectID).Scan(&revision)
	return revision, missingProject(err)
}

// EventsHook returns where a project's events go, or nil.
func (s *Store) EventsHook(ctx context.Context, project uuid.UUID) (hook *core.EventsHook, err error) {
	err = s.pool.QueryRow(ctx, "SELECT events_hook FROM projects WHERE id = $1", project).Scan(s.opened(&hook))
	return hook, missingProject(err)
}
