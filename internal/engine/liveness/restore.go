package liveness

import (
	"context"
	"log/slog"

	"github.com/nightshift-agents/nightshift/internal/store"
)

// RecordRestore marks every open job, and logs the evidence. A restored database has forgotten tool calls that were sent,
// so those jobs must not send them again unasked. lastRenewal is the highest lease renewal that the caller has seen, or 0.
func RecordRestore(ctx context.Context, db *store.Store, evidence string, lastRenewal int64) error {
	open, err := db.MarkRestored(ctx, lastRenewal)
	if err == nil {
		slog.Warn("the database has been restored: its open jobs now hold each call that is not idempotent for approval", "evidence", evidence, "open_jobs", open)
	}
	return err
}

// RecordIfCopy calls RecordRestore if the database was loaded from a dump. Every process calls it before it serves,
// so that jobs accepted after the restore are not held.
func RecordIfCopy(ctx context.Context, db *store.Store) error {
	continuity, err := db.Continuity(ctx)
	if err != nil || !continuity.IsCopy {
		return err
	}
	return RecordRestore(ctx, db, "it was loaded from a dump or copied from another database", 0)
}
