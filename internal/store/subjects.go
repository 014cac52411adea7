package store

import (
	"bytes"
	"context"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// SubjectState is what decides whether a subject may act.
type SubjectState struct {
	core.Subject
	// ErasedAt is when the subject was last erased, if a token from before then may still be valid.
	ErasedAt *time.Time
	// Revision is the project's, which saves a submit a round trip.
	Revision int64
}

// subjectState reads subject $2, whose hash is $3, in tenant $4 of project $1. A null tenant matches any.
const subjectState = `
	SELECT p.revision, p.erasure_key, d.disabled_at, d.tenant_id,
		(SELECT max(erased_at) FROM erased_subjects WHERE project_id = $1 AND subject_hash = $3 AND coalesce(tenant_id = $4, true))
	FROM projects p LEFT JOIN (
		SELECT disabled_at, tenant_id FROM disabled_subjects WHERE project_id = $1 AND (subject = $2 OR subject_hash = $3) AND coalesce(tenant_id = $4, true)
		ORDER BY tenant_id NULLS FIRST LIMIT 1) d ON true
	WHERE p.id = $1`

// Subject returns an end-user's state in a tenant, or in any if that is nil. A subject that is not disabled is
// enabled, seen before or not. It takes one round trip, except when a process first meets a project's erasure key.
func (s *Store) Subject(ctx context.Context, project uuid.UUID, name string, tenant *string) (found SubjectState, err error) {
	for {
		known := s.knownErasureKey(project)
		hash, err := s.hashSubject(known, name)
		if err != nil {
			return found, err
		}
		var stored []byte
		var disabledAt *time.Time
		var disabledIn *string
		if err := s.pool.QueryRow(ctx, subjectState, project, name, hash, tenant).Scan(&found.Revision, &stored, &disabledAt, &disabledIn, &found.ErasedAt); err != nil {
			return found, missingProject(err)
		}
		if !bytes.Equal(stored, known) {
			s.erasureKeys.Store(project, stored)
			continue
		}
		if disabledAt != nil {
			tenant = disabledIn
		}
		found.Subject = describeSubject(name, tenant, disabledAt)
		return found, nil
	}
}

func describeSubject(name string, tenant *string, disabledAt *time.Time) core.Subject {
	subject := core.Subject{Subject: name, Disabled: disabledAt != nil, DisabledAt: disabledAt, AllTenants: disabledAt != nil && tenant == nil}
	if tenant != nil {
		subject.TenantID = core.NonZero(*tenant)
	}
	return subject
}

// DisabledSubjects returns a page of the subjects that are disabled, without those that have been erased.
func (s *Store) DisabledSubjects(ctx context.Context, project uuid.UUID, p core.Paging) (core.Page[core.Subject], error) {
	type row struct {
		id         uuid.UUID
		name       string
		tenant     *string
		disabledAt *time.Time
	}
	scan := func(from pgx.Row) (r row, err error) {
		err = from.Scan(&r.id, &r.name, &r.tenant, &r.disabledAt)
		return r, err
	}
	rows, err := newestFirst(ctx, s.pool, "SELECT id, subject, tenant_id, disabled_at FROM disabled_subjects", inProject(project).and("subject IS NOT NULL"),
		p, scan, func(r row) uuid.UUID { return r.id })
	return core.MapPage(rows, func(r row) core.Subject { return describeSubject(r.name, r.tenant, r.disabledAt) }), err
}

// DisableSubject disables a subject and ends its jobs. A job that slips between the two ends at its next write.
func (s *Store) DisableSubject(ctx context.Context, by core.Caller, ref core.SubjectRef) (Changes, error) {
	who, err := s.resolve(ctx, by.ProjectID, ref)
	if err != nil {
		return Changes{}, err
	}
	err = s.auditedAs(ctx, by, who.entry("subject.disable"), func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, "INSERT INTO disabled_subjects (project_id, subject, tenant_id, id, disabled_at) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
			who.project, who.name, who.tenant, core.NewID(), core.Now())
		return missingProject(err)
	})
	if err != nil {
		return Changes{}, err
	}
	changes, err := s.endAll(ctx, who.rows(), core.SubjectDisabled)
	if err != nil {
		return changes, err
	}
	// A job may have scheduled a follow-up just before it was ended.
	followUps, err := s.endAll(ctx, who.rows(), core.SubjectDisabled)
	changes.add(followUps)
	return changes, err
}

// EnableSubject undoes DisableSubject, except for the jobs that it ended.
func (s *Store) EnableSubject(ctx context.Context, by core.Caller, ref core.SubjectRef) error {
	who, err := s.resolve(ctx, by.ProjectID, ref)
	if err != nil {
		return err
	}
	return s.auditedAs(ctx, by, who.entry("subject.enable"), func(tx pgx.Tx) error {
		// With no tenant named, the id exists in at most one, so every row is that subject's.
		everywhere, err := all(ctx, tx, scanValue[bool], `
			DELETE FROM disabled_subjects WHERE project_id = $1 AND (subject = $2 OR subject_hash = $3) AND coalesce(tenant_id = $4, true)
			RETURNING tenant_id IS NULL`, who.project, who.name, who.hash, ref.Tenant())
		if ref.Tenant() != nil && slices.Contains(everywhere, true) {
			return core.Errorf(core.Conflict, "this id is disabled in every tenant: enable it with all_tenants=true, then disable it where it should stay so")
		}
		return err
	})
}

// ErrSubjectDisabled refuses a subject that is disabled in its tenant.
var ErrSubjectDisabled = core.Errorf(core.Forbidden, "the subject has been disabled: enable it with the project key")

// EnabledSubject returns the state of a grant's subject, or ErrSubjectDisabled.
func (s *Store) EnabledSubject(ctx context.Context, project uuid.UUID, grant core.Grant) (SubjectState, error) {
	state, err := s.Subject(ctx, project, grant.Subject, &grant.TenantID)
	if state.Disabled {
		return state, ErrSubjectDisabled
	}
	return state, err
}
