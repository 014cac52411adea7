package store

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// FailedAt says when each of a job's calls whose outcome was unknown was resolved as failed.
func (s *Store) FailedAt(ctx context.Context, job uuid.UUID) (map[string]time.Time, error) {
	times := map[string]time.Time{}
	_, err := all(ctx, s.pool, func(row pgx.Row) (call core.UnknownCall, err error) {
		err = row.Scan(s.opened(&call))
		times[call.CallID] = call.ResolvedAt
		return call, err
	}, "SELECT data FROM unknown_calls WHERE job_id = $1 AND outcome = 'failed'", job)
	return times, err
}
