package store

import (
	"context"
	"crypto/rand"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// EraseSubject ends a subject's tokens, stops and deletes all that ran or would run as it, and removes its id from what
// is kept. A disabled subject stays disabled. If it is cut short, calling it again finishes.
func (s *Store) EraseSubject(ctx context.Context, by core.Caller, ref core.SubjectRef) (Changes, error) {
	who, err := s.resolve(ctx, by.ProjectID, ref)
	if err != nil {
		return Changes{}, err
	}
	entry := core.AuditEntry{Action: "subject.erase", Target: core.ErasedID, TenantID: who.tenant}
	err = s.auditedAs(ctx, by, entry, func(tx pgx.Tx) (err error) {
		if err := Lock(ctx, tx, erasureLock(core.Owner{Project: who.project, Subject: who.name})); err != nil {
			return err
		}
		if who.hash, err = s.endTokens(ctx, tx, who); err != nil {
			return err
		}
		return s.deleteUnattended(ctx, tx, who)
	})
	if err != nil {
		return Changes{}, err
	}
	// The project's own turns in the subject's sessions are deleted with them, so they end too.
	sessions := who.rows()
	changes, err := s.endAll(ctx, &where{[]string{"session_id IN (SELECT id FROM sessions" + sessions.String() + ")"}, sessions.args}, erased)
	if err != nil {
		return changes, err
	}
	if err := s.deleteContent(ctx, who.rows()); err != nil {
		return changes, err
	}
	return changes, s.transact(ctx, func(tx pgx.Tx) error { return s.removeID(ctx, tx, who) })
}

// endTokens records the erasure, and returns the hash that it is recorded under.
func (s *Store) endTokens(ctx context.Context, tx pgx.Tx, who endUser) (hash []byte, err error) {
	var key []byte
	err = tx.QueryRow(ctx, "UPDATE projects SET erasure_key = coalesce(erasure_key, $2) WHERE id = $1 RETURNING erasure_key",
		who.project, s.keys.Seal([]byte(rand.Text()))).Scan(&key)
	if err != nil {
		return nil, missingProject(err)
	}
	if hash, err = s.hashSubject(key, who.name); err != nil {
		return nil, err
	}
	_, err = tx.Exec(ctx, "INSERT INTO erased_subjects (id, project_id, subject_hash, tenant_id, erased_at) VALUES ($1, $2, $3, $4, $5)",
		core.NewID(), who.project, hash, who.tenant, core.Now())
	return hash, err
}

func (s *Store) deleteUnattended(ctx context.Context, tx pgx.Tx, who endUser) error {
	tenants, err := s.unattendedOf(ctx, tx, who)
	if err != nil {
		return err
	}
	var ids []uuid.UUID
	for id, tenant := range tenants {
		if who.tenant == nil || *who.tenant == tenant {
			ids = append(ids, id)
		}
	}
	_, err = tx.Exec(ctx, "WITH gone AS (DELETE FROM schedules WHERE id = ANY ($1)) DELETE FROM triggers WHERE id = ANY ($1)", ids)
	return err
}

// removeID takes an end-user's id out of usage, the disabled list and the audit log.
func (s *Store) removeID(ctx context.Context, tx pgx.Tx, who endUser) error {
	usage := who.rows()
	if _, err := tx.Exec(ctx, "UPDATE deleted_usage SET subject = NULL"+usage.String(), usage.args...); err != nil {
		return err
	}
	// A row that is for every tenant keeps the id for as long as another tenant has it.
	tenants, err := s.tenantsOf(ctx, tx, endUser{project: who.project, name: who.name})
	if err != nil {
		return err
	}
	last := who.tenant == nil || len(tenants) == 0 || len(tenants) == 1 && tenants[0] == *who.tenant
	const own = " project_id = $1 AND coalesce(tenant_id = $3, $4) "
	_, err = tx.Exec(ctx, `
		WITH disabled AS (UPDATE disabled_subjects SET subject = NULL, subject_hash = $5 WHERE`+own+`AND subject = $2)
		UPDATE audit_log SET target = CASE WHEN action LIKE 'subject.%' THEN $6 ELSE target END, decided_by = CASE WHEN decided_by IS NOT NULL THEN $6 END
		WHERE`+own+`AND (decided_by = $2 OR action LIKE 'subject.%' AND target = $2)`,
		who.project, who.name, who.tenant, last, who.hash, core.ErasedID)
	return err
}

// hashSubject returns what stands for an erased id, given its project's sealed erasure key. It returns nil if there is no key.
func (s *Store) hashSubject(sealedKey []byte, name string) ([]byte, error) {
	if sealedKey == nil {
		return nil, nil
	}
	key, err := s.keys.Open(sealedKey)
	if err != nil {
		return nil, err
	}
	return hmacOf(key, []byte(name)), nil
}

// knownErasureKey returns a project's sealed erasure key as this process last read it.
func (s *Store) knownErasureKey(project uuid.UUID) []byte {
	known, _ := s.erasureKeys.Load(project)
	key, _ := known.([]byte)
	return key
}
