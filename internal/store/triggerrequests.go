package store

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const (
	// keptRequests is how many requests a trigger keeps of each outcome.
	keptRequests = 1000
	// trimOneIn spreads the cost of trimming, which reads keptRequests index entries, over that many requests.
	trimOneIn = 16
	// requestLifetime is how long a request is kept, unless its project's retention is shorter.
	requestLifetime = 30 * 24 * time.Hour
)

// LogTriggerRequest adds to a trigger's recent requests, unless the trigger or the request's job has been deleted meanwhile.
func (s *Store) LogTriggerRequest(ctx context.Context, project, trigger uuid.UUID, r core.InboundRequest, verified bool) error {
	batch := &pgx.Batch{}
	batch.Queue(skipFlush)
	s.queueTriggerRequest(batch, project, trigger, r, verified)
	if err := s.send(ctx, batch); sqlState(err) != foreignKeyViolation {
		return err
	}
	return nil
}

func (s *Store) queueTriggerRequest(batch *pgx.Batch, project, trigger uuid.UUID, r core.InboundRequest, verified bool) {
	batch.Queue("INSERT INTO trigger_requests (id, project_id, trigger_id, job_id, outcome, verified, data, created_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
		r.ID, project, trigger, r.JobID, r.Outcome, verified, s.seal(r), r.CreatedAt)
	if rand.N(trimOneIn) == 0 {
		const alike = "SELECT id FROM trigger_requests WHERE trigger_id = $1 AND outcome = $2 AND verified = $3"
		batch.Queue("DELETE FROM trigger_requests WHERE id IN ("+alike+" AND id <= ("+alike+" ORDER BY id DESC OFFSET $4 LIMIT 1) FOR UPDATE SKIP LOCKED)",
			trigger, r.Outcome, verified, keptRequests)
	}
}

// TriggerRequests returns a page of a trigger's recent requests.
func (s *Store) TriggerRequests(ctx context.Context, project, trigger uuid.UUID, f core.InboundFilter, p core.Paging) (core.Page[core.InboundRequest], error) {
	w := inProject(project).and("trigger_id = ?", trigger)
	equal(w, "outcome", f.Outcome)
	scan := func(row pgx.Row) (r core.InboundRequest, err error) {
		err = row.Scan(s.opened(&r))
		return r, err
	}
	return newestFirst(ctx, s.pool, "SELECT data FROM trigger_requests", w, p, scan, func(r core.InboundRequest) uuid.UUID { return r.ID })
}
