package jobs

import (
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
	"github.com/nightshift-agents/nightshift/internal/tool"
)

// FromTemplate builds the job of a schedule or a trigger. If the agent can no longer run it, there is no caller to
// return the error to, so it builds a job that fails at once, and so sends its callback and its event.
func (s *Service) FromTemplate(ctx context.Context, project uuid.UUID, t core.JobTemplate) (core.NewJob, error) {
	subject, err := s.Store.EnabledSubject(ctx, project, t.RunAs)
	if err != nil {
		return core.NewJob{}, err
	}
	n, err := s.newJob(ctx, project, subject.Revision, t)
	if core.KindOf(err) != "" {
		n.FailAtOnce, err = core.Failf(core.CodeAgentMissing, "%v", err), nil
	}
	n.NeedsSource = true
	return n, err
}

// TemplateProblem says why a schedule's or a trigger's job could not run now, or returns nil if it could. It is worked
// out on each read, so it appears before a run is lost to it, and goes as soon as its cause does.
func (s *Service) TemplateProblem(ctx context.Context, project uuid.UUID, t core.JobTemplate) (*view.RunProblem, error) {
	subject, err := s.Store.EnabledSubject(ctx, project, t.RunAs)
	if errors.Is(err, store.ErrSubjectDisabled) {
		return &view.RunProblem{Code: string(core.CodeSubjectDisabled), Message: err.Error()}, nil
	} else if err != nil {
		return nil, err
	}
	n, err := s.newJob(ctx, project, subject.Revision, t)
	if core.KindOf(err) != "" {
		return &view.RunProblem{Code: string(core.CodeAgentMissing), Message: err.Error()}, nil
	}
	// A read must not wait for MCP servers, so a run that could get its tools from one is not judged.
	if err != nil || len(t.RequiredTools) == 0 || t.RunAs.Can(core.CanMCPTools) {
		return nil, err
	}
	stock, err := s.Registry.Stock(ctx, project, subject.Revision, n.Plan, false)
	if absent := tool.Decide(n.Plan, stock).Lacking(t.RequiredTools); err == nil && absent != nil {
		return &view.RunProblem{Code: string(core.CodeToolUnavailable), Message: fmt.Sprintf("the required tool %.100q is out of reach: %s", absent.Name, absent.Reason)}, nil
	}
	return nil, err
}
