package admission

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"golang.org/x/time/rate"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// heldOf names the quota of a project's held events.
type heldOf uuid.UUID

// AdmitEvent decides when an event's job starts. A zero time means at once, and any other comes with its reason.
// A signed event past a limit is held and not refused, because GitHub, for one, never sends an event again.
func (a *Control) AdmitEvent(ctx context.Context, project uuid.UUID, t core.Trigger) (runAt time.Time, reason string, err error) {
	mayHold := t.Signature != "none"
	_, err = a.store.BookStart(ctx, t.ID, t.RatePerMinute, false)
	if errors.Is(err, store.ErrPastRate) {
		if !mayHold {
			return runAt, "", core.TooManyf(max(time.Minute/time.Duration(t.RatePerMinute), time.Second),
				"this trigger gets more than %d requests a minute: slow down, or raise its rate_limit_per_minute", t.RatePerMinute)
		}
		if err := a.CheckRoomToHold(ctx, project); err != nil {
			return runAt, "", err
		}
		wait, err := a.store.BookStart(ctx, t.ID, t.RatePerMinute, true)
		return core.Now().Add(wait), fmt.Sprintf("held, because the trigger starts %d jobs a minute", t.RatePerMinute), err
	} else if err != nil {
		return runAt, "", err
	}
	if err := a.Admit(ctx, project); core.KindOf(err) != core.TooMany || !mayHold {
		return runAt, "", err
	}
	// A job whose time has come stays scheduled for as long as its project's backlog has no room for it.
	return core.Now(), "held, because the project is past its backlog or its submit rate", a.CheckRoomToHold(ctx, project)
}

// CheckRoomToHold returns an error for the caller if a project's triggers can hold no more events. They are counted apart
// from the project's other scheduled jobs, so that those cannot crowd an event out.
func (a *Control) CheckRoomToHold(ctx context.Context, project uuid.UUID) error {
	q, _ := a.take(heldOf(project), rate.Inf, 1)
	if room, err := q.scheduled.take(ctx, project, 0, a.limits.Scheduled, a.store.HeldEvents); room || err != nil {
		return err
	}
	return core.TooManyf(backlogWait, "this project's triggers hold their limit of %s: wait for one to start, cancel one, or raise NIGHTSHIFT_MAX_SCHEDULED", countOfJobs(a.limits.Scheduled))
}

// unverifiedPerMinute is how many of a trigger's unverified refusals a process records. Anyone with the URL can cause one.
const unverifiedPerMinute = 30

// unverifiedOf names the quota of a trigger's unverified refusals.
type unverifiedOf uuid.UUID

// MayLogUnverified reports whether another request without a valid signature may be added to a trigger's list.
func (a *Control) MayLogUnverified(trigger uuid.UUID) bool {
	_, wait := a.take(unverifiedOf(trigger), rate.Limit(unverifiedPerMinute)/60, unverifiedPerMinute)
	return wait == 0
}
