package admission

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/dustin/go-humanize/english"
	"golang.org/x/time/rate"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// UserLimits applies a project's subject_limits and tenant_limits to one submit with a token, or to a follow-up. Schedules, triggers and
// subagents do not pass through it, so an end-user who is at a limit loses no unattended work.
type UserLimits struct {
	*Control
	owner core.Owner
	// subject and tenant are the limits at the project's revision. A token without a tenant has none for it.
	subject, tenant core.UserLimits
	revision        int64
}

// refusal is what a subject was last refused with. It is repeated for recountInterval, so that a flood of submits costs
// the database no counting, and the project none of its rate.
type refusal struct {
	err      error
	at       time.Time
	revision int64
}

// LimitsOf returns the limits on a caller. A project key has none.
func (a *Control) LimitsOf(ctx context.Context, caller core.Caller, revision int64) (UserLimits, error) {
	if caller.Token == nil {
		return UserLimits{Control: a}, nil
	}
	return a.LimitsOn(ctx, core.Owner{Project: caller.ProjectID, Tenant: caller.Token.TenantID, Subject: caller.Token.Subject}, revision)
}

// LimitsOn returns the limits on an end-user.
func (a *Control) LimitsOn(ctx context.Context, owner core.Owner, revision int64) (UserLimits, error) {
	settings, err := a.registry.Settings(ctx, owner.Project, revision)
	u := UserLimits{Control: a, owner: owner, subject: settings.SubjectLimits, revision: revision}
	if owner.Tenant != "" {
		u.tenant = settings.TenantLimits
	}
	return u, err
}

// Check applies every limit but those on open jobs, which the store applies as it creates the job. The subject's limits
// come first, so that its refused submits use up nothing of its tenant's. A job that is not due meets only the rates now.
func (u UserLimits) Check(ctx context.Context, due bool) error {
	if last, ok := u.refusals.Get(u.owner); due && ok && last.revision == u.revision && time.Since(last.at) < recountInterval {
		return last.err
	}
	if err := u.checkRate("subject", u.owner, u.subject.SubmitsPerMinute); err != nil {
		return err
	}
	if due {
		if err := u.CheckTokens(ctx); err != nil {
			return err
		}
	}
	return u.checkRate("tenant", core.Owner{Project: u.owner.Project, Tenant: u.owner.Tenant}, u.tenant.SubmitsPerMinute)
}

func (u UserLimits) checkRate(kind string, who core.Owner, limit int) error {
	if limit == 0 {
		return nil
	}
	if _, wait := u.take(who, rate.Limit(limit)/60, limit); wait > 0 {
		return core.TooManyf(wait, "this %[1]s submits more than %[2]s a minute: slow down, or raise the project's %[1]s_limits.submits_per_minute", kind, countOfJobs(limit))
	}
	return nil
}

// CheckTokens applies tokens_per_day.
func (u UserLimits) CheckTokens(ctx context.Context) error {
	project, tenant := u.owner.Project, u.owner.Tenant
	err := u.checkBudget("subject", u.subject.TokensPerDay, func() (int64, error) { return u.store.SubjectTokensToday(ctx, project, tenant, u.owner.Subject) })
	if err != nil {
		return err
	}
	return u.checkBudget("tenant", u.tenant.TokensPerDay, func() (int64, error) { return u.store.TenantTokensToday(ctx, project, tenant) })
}

func (u UserLimits) checkBudget(kind string, limit int64, tokensToday func() (int64, error)) error {
	if limit == 0 {
		return nil
	}
	used, err := tokensToday()
	if err != nil || used < limit {
		return err
	}
	const day = 24 * time.Hour
	return u.remember(core.TooManyf(time.Until(time.Now().Truncate(day).Add(day)),
		"this %[1]s has used its %[2]d tokens for today: wait until midnight UTC, or raise the project's %[1]s_limits.tokens_per_day", kind, limit))
}

// OpenJobs returns the limits for the store to apply. One that the project's backlog would reach first is not worth a count.
func (u UserLimits) OpenJobs() (open core.OpenLimits) {
	if u.subject.OpenJobs < u.limits.Backlog {
		open.Subject = u.subject.OpenJobs
	}
	if u.tenant.OpenJobs < u.limits.Backlog {
		open.Tenant = u.tenant.OpenJobs
	}
	return open
}

// scheduledJobs is openJobs for a job that is not due.
func (u UserLimits) scheduledJobs() core.OpenLimits {
	if u.owner.Subject == "" {
		return core.OpenLimits{}
	}
	return core.OpenLimits{Subject: cmp.Or(u.subject.ScheduledJobs, core.DefaultScheduledJobs), Tenant: u.tenant.ScheduledJobs}
}

// explainScheduled is explain for a job that is not due.
func (u UserLimits) explainScheduled(err error) error {
	const format = "this %[1]s is at its limit of %[2]s scheduled at once: cancel one, or raise the project's %[1]s_limits.scheduled_jobs"
	switch limits := u.scheduledJobs(); {
	case errors.Is(err, store.ErrSubjectFull):
		return core.TooManyf(scheduledWait, format, "subject", countOfJobs(limits.Subject))
	case errors.Is(err, store.ErrTenantFull):
		return core.TooManyf(scheduledWait, format, "tenant", countOfJobs(limits.Tenant))
	}
	return err
}

// explain turns the store's refusal of a job into an error for the caller, and returns any other error as it is.
func (u UserLimits) explain(err error) error {
	const format = "this %[1]s is at its limit of %[2]s open at once: wait for one to end, cancel one, or raise the project's %[1]s_limits.open_jobs"
	switch {
	case errors.Is(err, store.ErrSubjectFull):
		return u.remember(core.TooManyf(backlogWait, format, "subject", countOfJobs(u.subject.OpenJobs)))
	case errors.Is(err, store.ErrTenantFull):
		return u.remember(core.TooManyf(backlogWait, format, "tenant", countOfJobs(u.tenant.OpenJobs)))
	}
	return err
}

func (u UserLimits) remember(err error) error {
	u.refusals.Add(u.owner, refusal{err: err, at: time.Now(), revision: u.revision})
	return err
}

// countOfJobs writes "1 job" or "2 jobs".
func countOfJobs(n int) string { return english.Plural(n, "job", "") }

// Within calls accept if a job's project and its end-user have room for it, among the open jobs or the scheduled ones.
func (u UserLimits) Within(ctx context.Context, n core.NewJob, accept func(context.Context, core.NewJob) (core.Job, error)) (core.Job, error) {
	admit, open, explain := u.Admit, u.OpenJobs(), u.explain
	if !n.RunAt.IsZero() {
		admit, open, explain = u.admitScheduled, u.scheduledJobs(), u.explainScheduled
	}
	if err := admit(ctx, n.ProjectID); err != nil {
		return core.Job{}, err
	}
	n.OpenLimits = open
	job, err := accept(ctx, n)
	return job, explain(err)
}
