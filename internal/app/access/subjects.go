package access

import (
	"context"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Subject reads whether an end-user is disabled in a tenant, or in any if none is named.
func (s *Service) Subject(ctx context.Context, caller core.Caller, ref core.SubjectRef) (core.Subject, error) {
	found, err := s.Store.Subject(ctx, caller.ProjectID, ref.Subject, ref.Tenant())
	return found.Subject, err
}

// TenantsOf lists the tenants in which an id is known. The subject that has no tenant is listed as "".
func (s *Service) TenantsOf(ctx context.Context, caller core.Caller, subject string) ([]string, error) {
	return s.Store.TenantsOf(ctx, caller.ProjectID, subject)
}

// DisabledSubjects lists the subjects that are disabled.
func (s *Service) DisabledSubjects(ctx context.Context, caller core.Caller, p core.Paging) (core.Page[core.Subject], error) {
	return s.Store.DisabledSubjects(ctx, caller.ProjectID, p)
}

// DisableSubject stops a subject's tokens, schedules, triggers and jobs.
func (s *Service) DisableSubject(ctx context.Context, caller core.Caller, ref core.SubjectRef) (core.Subject, error) {
	return s.actOnSubject(ctx, caller, ref, func(ctx context.Context) error {
		return s.Announcer.Result(s.Store.DisableSubject(ctx, caller, ref))
	})
}

// EnableSubject lets a subject's tokens, schedules and triggers work again.
func (s *Service) EnableSubject(ctx context.Context, caller core.Caller, ref core.SubjectRef) (core.Subject, error) {
	return s.actOnSubject(ctx, caller, ref, func(ctx context.Context) error {
		return s.Store.EnableSubject(ctx, caller, ref)
	})
}

// EraseSubject ends a subject's tokens, and deletes its sessions, jobs, files, deliveries, schedules and triggers.
func (s *Service) EraseSubject(ctx context.Context, caller core.Caller, ref core.SubjectRef) error {
	_, err := s.actOnSubject(ctx, caller, ref, func(ctx context.Context) error {
		return s.Announcer.Result(s.Store.EraseSubject(ctx, caller, ref))
	})
	return err
}

// actOnSubject finishes an action even if the caller disconnects, because stopping halfway would leave jobs running or
// data behind.
func (s *Service) actOnSubject(ctx context.Context, caller core.Caller, ref core.SubjectRef, act func(context.Context) error) (core.Subject, error) {
	if err := ref.Check(); err != nil {
		return core.Subject{}, err
	}
	if err := act(context.WithoutCancel(ctx)); err != nil {
		return core.Subject{}, err
	}
	return s.Subject(ctx, caller, ref)
}
