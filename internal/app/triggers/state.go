package triggers

import (
	"context"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// List lists the project's triggers.
func (s *Service) List(ctx context.Context, caller core.Caller, f core.RunAsFilter, p core.Paging) (core.Page[view.Trigger], error) {
	return store.DescribeRunningAs(ctx, s.Store.Triggers, caller, f, p, s.Describe)
}

// Get reads one trigger.
func (s *Service) Get(ctx context.Context, caller core.Caller, id uuid.UUID) (view.Trigger, error) {
	trigger, err := s.Store.Triggers.Get(ctx, caller.ProjectID, id.String())
	if err != nil {
		return view.Trigger{}, err
	}
	return s.Describe(ctx, caller, trigger)
}

// Describe returns what the caller may see of a trigger, with the reason if it cannot run.
func (s *Service) Describe(ctx context.Context, caller core.Caller, t core.Trigger) (shown view.Trigger, err error) {
	shown = view.OfTrigger(caller, s.PublicURL, t)
	shown.Problem, err = s.Jobs.TemplateProblem(ctx, caller.ProjectID, SampleTemplate(t.TriggerSpec))
	if err == nil && shown.Problem == nil && t.Signature != "none" {
		if err = s.Admission.CheckRoomToHold(ctx, caller.ProjectID); core.KindOf(err) == core.TooMany {
			shown.Problem, err = &view.RunProblem{Code: "backlog_full", Message: err.Error()}, nil
		}
	}
	return shown, err
}

// SampleTemplate returns a trigger's job with stand-ins for what only an event can supply.
func SampleTemplate(spec core.TriggerSpec) core.JobTemplate {
	if spec.SubjectFrom != "" {
		spec.RunAs.Subject = spec.SubjectPrefix + "(the event's subject)"
	}
	spec.Signed = true
	return spec.JobTemplate
}
