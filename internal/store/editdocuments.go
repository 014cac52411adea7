package store

import (
	"context"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/google/uuid"
)

// Named implements Table.
func (d Documents[T]) Named(ctx context.Context, e *Edit, names []string) ([]T, error) {
	selection := "SELECT data FROM " + d.table + " WHERE project_id = $1 AND "
	// No row is named with a NUL, which PostgreSQL would refuse.
	texts := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return strings.ContainsRune(name, 0) })
	found, err := readFor(ctx, e, d.scan, selection+"name = ANY ($2) ORDER BY id", texts)
	if err != nil || len(found) == len(names) || d.label == nil {
		return found, err
	}
	hashes := make([][]byte, len(names))
	for i, name := range names {
		hashes[i] = hashLabel(e.by.ProjectID, name)
	}
	// A row of release 0.1.0 has no hash until it is next saved, so any of those may have the name.
	labelled, err := readFor(ctx, e, d.scan, selection+"name <> ALL ($2) AND (label_hash = ANY ($3) OR label_hash IS NULL) ORDER BY id", texts, hashes)
	return append(found, labelled...), err
}

// Every implements Table.
func (d Documents[T]) Every(ctx context.Context, e *Edit) ([]T, error) {
	return readFor(ctx, e, d.scan, d.selectEvery())
}

func (d Documents[T]) selectEvery() string {
	return "SELECT data FROM " + d.table + " WHERE project_id = $1 ORDER BY id"
}

// Save implements Table.
func (d Documents[T]) Save(e *Edit, doc T) {
	key, project := d.key(doc), e.by.ProjectID
	var labelHash []byte
	if d.label != nil {
		labelHash = hashLabel(project, d.label(doc))
	}
	e.queue("INSERT INTO "+d.table+` (id, project_id, name, subject, tenant_id, label_hash, data) VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (id) DO UPDATE SET name = $3, subject = $4, tenant_id = $5, label_hash = $6, data = $7`,
		key.id, project, key.name, key.subject, key.tenant, labelHash, d.store.seal(d.stored(&doc)))
}

// Remove implements Table.
func (d Documents[T]) Remove(e *Edit, doc T) {
	e.queue("DELETE FROM "+d.table+" WHERE id = $1", d.key(doc).id)
}

// Audit implements Table.
func (d Documents[T]) Audit(e *Edit, doc T, verb string) { e.audit(d.noun+"."+verb, d.key(doc).name) }

// hashLabel lets a schedule or a trigger be found by its name, which is sealed.
func hashLabel(project uuid.UUID, label string) []byte {
	sum := sha256.Sum256(append(project[:], label...))
	return sum[:]
}
