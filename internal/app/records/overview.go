package records

import (
	"context"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// Overview is a project's recent jobs, summed up for charts.
type Overview struct {
	store.Summary
	// Since is when the first slice starts.
	Since time.Time
	// Partial is set if the period has more jobs than can be counted. Those before Oldest are then left out.
	Partial bool
}

// Overview tallies the jobs of exactly the last length of time, in slices of one step. The slices are cut at round times
// in UTC, so the first and the last are shorter.
func (s *Service) Overview(ctx context.Context, caller core.Caller, length, step time.Duration) (Overview, error) {
	since := core.Now().Add(-length)
	sum, err := s.Store.Summarize(ctx, caller.ProjectID, since, step, int(length/step)+1)
	return Overview{Summary: sum, Since: since, Partial: sum.Total.Jobs == store.MaxTallied}, err
}
