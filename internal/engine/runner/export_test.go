package runner

import (
	"context"
	"time"

	"github.com/nightshift-agents/nightshift/internal/engine/liveness"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// MaySend returns the check that a run which has just claimed a job makes before it sends a call.
func MaySend(db *store.Store, lease *liveness.Lease, claim store.Claim) func(context.Context) error {
	return newHold(&Runner{Options: Options{Store: db, Lease: lease}}, claim, time.Now()).ensure
}
