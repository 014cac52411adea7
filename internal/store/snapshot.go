package store

import (
	"context"
	"crypto/sha256"

	"github.com/jackc/pgx/v5"
)

// Snapshot is a project's documents at one moment. It is for schedules and triggers, which an app may make all the time:
// an edit that depended on all of them would never stop starting again.
type Snapshot[T any] struct {
	// Docs is oldest first.
	Docs []T

	table Documents[T]
	edit  *Edit
	// seen has the hash of each row's sealed data.
	seen map[[sha256.Size]byte]bool
}

// Snapshot reads all of the project's documents. The edit does not depend on them.
func (d Documents[T]) Snapshot(ctx context.Context, e *Edit) (_ *Snapshot[T], err error) {
	s := &Snapshot[T]{table: d, edit: e, seen: map[[sha256.Size]byte]bool{}}
	s.Docs, err = s.readUnseen(ctx, e.store.pool)
	return s, err
}

// CheckLater has check called, under the project's lock, with each document that has been saved since the snapshot.
// An error from it refuses the edit. So check and Docs together cover every document that exists when the edit is stored.
func (s *Snapshot[T]) CheckLater(check func(T) error) {
	s.edit.checks = append(s.edit.checks, func(ctx context.Context, tx pgx.Tx) error {
		later, err := s.readUnseen(ctx, tx)
		for i := 0; err == nil && i < len(later); i++ {
			err = check(later[i])
		}
		return err
	})
}

// readUnseen opens only the rows that are new, which keeps the lock short.
func (s *Snapshot[T]) readUnseen(ctx context.Context, db querier) (docs []T, err error) {
	rows, _ := db.Query(ctx, s.table.selectEvery(), s.edit.by.ProjectID) // the error comes back through rows
	defer rows.Close()
	for rows.Next() {
		if sum := sha256.Sum256(rows.RawValues()[0]); !s.seen[sum] {
			doc, err := s.table.scan(rows)
			if err != nil {
				return nil, err
			}
			s.seen[sum], docs = true, append(docs, doc)
		}
	}
	return docs, rows.Err()
}
