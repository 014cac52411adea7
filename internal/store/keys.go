package store

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const keyColumns = "id, name, role, prefix, created_at"

func scanKey(row pgx.Row) (k core.Key, err error) {
	err = row.Scan(&k.ID, &k.Name, &k.Role, &k.Prefix, &k.CreatedAt)
	return k, missing(err, "this project has no such key")
}

// InsertKey stores a key's hash.
func (s *Store) InsertKey(ctx context.Context, by core.Caller, key core.Key, hash []byte) error {
	return s.audited(ctx, by, "key.create", key.ID.String(), func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, "INSERT INTO api_keys (id, project_id, name, role, prefix, hash, created_at) VALUES ($1, $2, $3, $4, $5, $6, $7)",
			key.ID, by.ProjectID, key.Name, key.Role, key.Prefix, hash, key.CreatedAt)
		return missingProject(err)
	})
}

// KeyHolder returns the caller that a key's hash stands for.
func (s *Store) KeyHolder(ctx context.Context, hash []byte) (caller core.Caller, err error) {
	err = s.pool.QueryRow(ctx, "SELECT project_id, k.id, role, revision FROM api_keys k JOIN projects ON projects.id = project_id WHERE hash = $1", hash).
		Scan(&caller.ProjectID, &caller.KeyID, &caller.Role, &caller.Revision)
	return caller, missing(err, "there is no such key")
}

// Key returns one key.
func (s *Store) Key(ctx context.Context, project, id uuid.UUID) (core.Key, error) {
	return scanKey(s.pool.QueryRow(ctx, "SELECT "+keyColumns+" FROM api_keys WHERE project_id = $1 AND id = $2", project, id))
}

// Keys returns a page of a project's keys.
func (s *Store) Keys(ctx context.Context, project uuid.UUID, p core.Paging) (core.Page[core.Key], error) {
	return newestFirst(ctx, s.pool, "SELECT "+keyColumns+" FROM api_keys", inProject(project), p, scanKey, func(k core.Key) uuid.UUID { return k.ID })
}

// RenameKey changes a key's name.
func (s *Store) RenameKey(ctx context.Context, by core.Caller, id uuid.UUID, name string) (key core.Key, err error) {
	err = s.audited(ctx, by, "key.update", id.String(), func(tx pgx.Tx) (err error) {
		key, err = scanKey(tx.QueryRow(ctx, "UPDATE api_keys SET name = $3 WHERE project_id = $1 AND id = $2 RETURNING "+keyColumns, by.ProjectID, id, name))
		return err
	})
	return key, err
}

// RevokeKey deletes a key, unless it is the project's last admin key.
func (s *Store) RevokeKey(ctx context.Context, by core.Caller, id uuid.UUID) (Changes, error) {
	err := s.audited(ctx, by, "key.revoke", id.String(), func(tx pgx.Tx) error {
		keys, err := all(ctx, tx, scanID, "SELECT id FROM api_keys WHERE project_id = $1 AND role = $2 ORDER BY id FOR UPDATE", by.ProjectID, core.AdminKey)
		if err != nil {
			return err
		}
		if len(keys) == 1 && keys[0] == id {
			return core.Errorf(core.Conflict, "this is the project's last key with the admin role: create another one first")
		}
		_, err = scanKey(tx.QueryRow(ctx, "DELETE FROM api_keys WHERE project_id = $1 AND id = $2 RETURNING "+keyColumns, by.ProjectID, id))
		return err
	})
	if err != nil {
		return Changes{}, err
	}
	return Changes{Revoked: []uuid.UUID{id}}, nil
}
