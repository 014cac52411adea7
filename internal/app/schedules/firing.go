// Package schedules starts the runs of schedules, and says how each schedule stands.
package schedules

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/jobs"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/cron"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// Service holds the use cases.
type Service struct {
	Store *store.Store
	Jobs  *jobs.Service
}

// Run starts a run now, even if the schedule is paused. It returns Conflict if the previous run has not ended.
func (s *Service) Run(ctx context.Context, caller core.Caller, id uuid.UUID) (view.Job, error) {
	schedule, err := s.Store.Schedules.Get(ctx, caller.ProjectID, id.String())
	if err != nil {
		return view.Job{}, err
	}
	job, err := s.runSchedule(ctx, caller.ProjectID, schedule, func(n *core.NewJob) { n.RunBy = &caller })
	return view.OfJob(caller, job), err
}

// Fire starts the run for a schedule's most recent time, unless that has been decided before, and sets when to look next.
// If it is called twice at once, or dies halfway, the run's receipt prevents a second job.
func (s *Service) Fire(ctx context.Context, id uuid.UUID, now time.Time) error {
	look, err := s.Store.DueSchedule(ctx, id)
	if core.KindOf(err) == core.NotFound {
		return nil
	} else if err != nil {
		return err
	}
	times, err := cron.Parse(look.Cron, look.Timezone)
	if err != nil {
		return err
	}
	var next time.Time
	if !look.Paused {
		next = times.Next(now)
	}
	due, ok := dueRun(look.Schedule, times, now)
	if !ok || !due.After(look.DecidedFor) {
		return s.Store.AdvanceSchedule(ctx, look, "", next)
	}
	_, err = s.runSchedule(ctx, look.Project, look.Schedule, func(n *core.NewJob) {
		// A run that was due before the database was restored may have been made already.
		n.Receipts, n.MayBeRepeat = []core.Receipt{{Key: core.Digest("schedule", id, due.Unix())}}, due.Before(look.RestoredAt)
	})
	var skipped string
	switch {
	case errors.Is(err, store.ErrStillRunning):
		skipped = core.LastRunOpen
	case errors.Is(err, store.ErrSubjectDisabled):
		skipped = string(core.CodeSubjectDisabled)
	case err != nil:
		return err
	}
	if skipped != "" {
		slog.Info("a scheduled run was skipped", "schedule_id", id, "reason", skipped)
	}
	look.DecidedFor = due
	return s.Store.AdvanceSchedule(ctx, look, skipped, next)
}

func (s *Service) runSchedule(ctx context.Context, project uuid.UUID, schedule core.Schedule, adjust func(*core.NewJob)) (_ core.Job, err error) {
	var session uuid.UUID
	if schedule.Session == core.SameSession {
		if session, err = s.Store.SessionToContinue(ctx, schedule); err != nil {
			return core.Job{}, err
		}
	}
	n, err := s.Jobs.FromTemplate(ctx, project, schedule.JobTemplate)
	if err != nil {
		return core.Job{}, err
	}
	n.Source, n.SourceID, n.SessionID, n.Event = core.FromSchedule, &schedule.ID, session, core.ScheduleFiredEvent
	n.Request.Timezone = cmp.Or(schedule.RunAs.Timezone, schedule.Timezone)
	adjust(&n)
	return s.Jobs.Accept(ctx, n)
}
