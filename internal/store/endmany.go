package store

import (
	"context"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// EndMany is End for those of some jobs that are in a project. It returns the changes so far even with an error.
func (s *Store) EndMany(ctx context.Context, project uuid.UUID, ids []uuid.UUID, why *core.Failure) (Changes, error) {
	changes, err := s.change(ctx, func(tx pgx.Tx, changes *Changes) error {
		batch := &pgx.Batch{}
		s.queueEndScheduled(batch, changes, why, "id = ANY ($6) AND project_id = $7", ids, project)
		return tx.SendBatch(ctx, batch).Close()
	})
	if err != nil {
		return changes, err
	}
	started, err := s.endAll(ctx, inProject(project).and("id = ANY (?)", ids), why)
	changes.add(started)
	return changes, err
}
