package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// What CreateJob returns for a job that would pass one of its OpenLimits.
var (
	ErrSubjectFull = errors.New("the subject is at its limit of open jobs")
	ErrTenantFull  = errors.New("the tenant is at its limit of open jobs")
)

// queueRoomCheck makes a batch fail if a new job would pass one of its limits. It travels with the job's own rows, so
// it costs no round trip. The function is in the migrations.
func queueRoomCheck(batch *pgx.Batch, owner core.Owner, limits core.OpenLimits) {
	if limits != (core.OpenLimits{}) {
		batch.Queue("SELECT require_room($1, $2, $3, $4, $5)", owner.Project, owner.Tenant, owner.Subject, limits.Subject, limits.Tenant)
	}
}

// checkScheduledRoom refuses a job for later that would pass one of its limits. An end-user's own jobs are counted apart from
// the follow-ups of the project's runs, so that an end-user who is at the limit costs the project no unattended work.
func checkScheduledRoom(ctx context.Context, tx pgx.Tx, n core.NewJob) error {
	if n.RunAt.IsZero() {
		return nil
	}
	if n.ScheduledBy != uuid.Nil {
		if err := checkChain(ctx, tx, n); err != nil {
			return err
		}
	}
	owner := n.Owner()
	check := func(subject string, limit int, full error) error {
		if limit == 0 {
			return nil
		}
		if err := Lock(ctx, tx, fmt.Sprintf("scheduled %s %q %q", owner.Project, owner.Tenant, subject)); err != nil {
			return err
		}
		w := inProject(owner.Project).and("status = 'scheduled' AND (visibility = 'own' OR source = 'follow_up')").
			and("coalesce(tenant_id, '') = ? AND (visibility = 'own') = ?", owner.Tenant, n.Visibility == core.Own)
		equal(w, "subject", subject)
		// Planned each time, for the reason that page gives.
		count, err := scanValue[int](tx.QueryRow(ctx, "SELECT count(*) FROM jobs"+w.String(), append([]any{pgx.QueryExecModeCacheDescribe}, w.args...)...))
		if err == nil && count >= limit {
			return full
		}
		return err
	}
	if err := check(owner.Subject, n.OpenLimits.Subject, ErrSubjectFull); err != nil {
		return err
	}
	return check("", n.OpenLimits.Tenant, ErrTenantFull)
}

// refusal translates the errors that require_room and require_authority raise, and returns any other as it is.
func refusal(err error) error {
	switch sqlState(err) {
	case "NS001":
		return ErrSubjectFull
	case "NS002":
		return ErrTenantFull
	case "NS003":
		return ErrTokenErased
	case "NS004":
		return ErrSourceGone
	}
	return err
}
