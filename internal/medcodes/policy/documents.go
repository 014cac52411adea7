package policy

import (
	"cmp"
	"context"
	"errors"
	"reflect"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// maxVersions is how many versions a project may keep, over all its documents.
const maxVersions = 5000

// Store seals what users wrote, and audits what they change.
type Store interface {
	Audited(ctx context.Context, by core.Caller, action, target string, change func(pgx.Tx) error) error
	Seal(v any) []byte
	Opened(v any) pgtype.BytesScanner
}

// Documents holds every project's documents and watches.
type Documents struct {
	pool  *pgxpool.Pool
	store Store
}

// New reads nothing.
func New(pool *pgxpool.Pool, store Store) *Documents { return &Documents{pool: pool, store: store} }

// errUnchanged rolls back the audit entry of a version that is stored already.
var errUnchanged = errors.New("the document has not changed")

// Put stores the next version of a document. If it equals the latest version, that one is returned and nothing is stored.
func (d *Documents) Put(ctx context.Context, by core.Caller, name string, p NewPolicy) (stored Policy, err error) {
	if err := cmp.Or(checkName(name), p.normalize()); err != nil {
		return stored, err
	}
	err = d.store.Audited(ctx, by, "policy.put", name, func(tx pgx.Tx) error {
		count, err := lockAndCount(ctx, tx, "medcode_policies", by.ProjectID)
		if err != nil {
			return err
		}
		last, err := d.get(ctx, tx, by.ProjectID, name, 0)
		switch {
		case err != nil && core.KindOf(err) != core.NotFound:
			return err
		case last.Heading == p.Heading && reflect.DeepEqual(last.Content, p.Content):
			stored = last.Policy
			return errUnchanged
		case count >= maxVersions:
			return core.Errorf(core.Conflict, "a project keeps at most %d versions of documents: delete a document that it no longer needs", maxVersions)
		}
		stored = Policy{Name: name, Version: last.Version + 1, Heading: p.Heading, RowCount: len(p.Rows), CreatedAt: core.Now()}
		var change []byte
		if last.Version > 0 {
			change = d.store.Seal(PolicyChange{Policy: stored, Previous: last.Heading, Difference: compare(last.Content, p.Content)})
		}
		_, err = tx.Exec(ctx, `INSERT INTO medcode_policies (id, project_id, name, version, topic, policy, content, change) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`,
			core.NewID(), by.ProjectID, name, stored.Version, p.Topic, d.store.Seal(stored), d.store.Seal(p.Content), change)
		return err
	})
	if errors.Is(err, errUnchanged) {
		err = nil
	}
	return stored, err
}

// lockAndCount makes a project's writes to the table take turns, so that versions are numbered in order and limits hold.
func lockAndCount(ctx context.Context, tx pgx.Tx, table string, project uuid.UUID) (count int, err error) {
	if err := store.Lock(ctx, tx, table+project.String()); err != nil {
		return 0, err
	}
	err = tx.QueryRow(ctx, `SELECT count(*) FROM `+table+` WHERE project_id = $1`, project).Scan(&count)
	return count, err
}

// Get returns a version of a document, or with version 0 its latest.
func (d *Documents) Get(ctx context.Context, project uuid.UUID, name string, version int) (PolicyDocument, error) {
	return d.get(ctx, d.pool, project, name, version)
}

type querier interface {
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
}

func (d *Documents) get(ctx context.Context, db querier, project uuid.UUID, name string, version int) (doc PolicyDocument, err error) {
	err = db.QueryRow(ctx, `SELECT policy, content FROM medcode_policies WHERE project_id = $1 AND name = $2 AND $3::bigint IN (0, version)
		ORDER BY version DESC LIMIT 1`, project, name, version).Scan(d.store.Opened(&doc.Policy), d.store.Opened(&doc.Content))
	switch {
	case errors.Is(err, pgx.ErrNoRows) && version > 0:
		err = core.Errorf(core.NotFound, "this project has no version %d of a policy %q", version, name)
	case errors.Is(err, pgx.ErrNoRows):
		err = errNoPolicy(name)
	}
	return doc, err
}

func errNoPolicy(name string) error {
	return core.Errorf(core.NotFound, "this project has no policy %q", name)
}

// List returns a page of the latest version of each document, newest first.
func (d *Documents) List(ctx context.Context, project uuid.UUID, p core.Paging) (core.Page[Policy], error) {
	latest, err := opened[Policy](ctx, d, `SELECT policy FROM (SELECT DISTINCT ON (name) id, policy FROM medcode_policies
		WHERE project_id = $1 ORDER BY name, version DESC) AS latest ORDER BY id DESC`, project)
	if err != nil {
		return core.Page[Policy]{}, err
	}
	return core.PageOf(latest, p)
}

// opened returns the sealed values that a query selects.
func opened[T any](ctx context.Context, d *Documents, sql string, args ...any) ([]T, error) {
	rows, _ := d.pool.Query(ctx, sql, args...)
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (value T, err error) {
		err = row.Scan(d.store.Opened(&value))
		return value, err
	})
}

// Delete removes a document with all its versions.
func (d *Documents) Delete(ctx context.Context, by core.Caller, name string) error {
	return d.store.Audited(ctx, by, "policy.delete", name, func(tx pgx.Tx) error {
		if _, err := lockAndCount(ctx, tx, "medcode_policies", by.ProjectID); err != nil {
			return err
		}
		tag, err := tx.Exec(ctx, `DELETE FROM medcode_policies WHERE project_id = $1 AND name = $2`, by.ProjectID, name)
		if err == nil && tag.RowsAffected() == 0 {
			return errNoPolicy(name)
		}
		return err
	})
}
