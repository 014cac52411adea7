package definitions

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/nightshift-agents/nightshift/internal/app/jobs"
	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/engine/registry"
	"github.com/nightshift-agents/nightshift/internal/tool"
)

// keepCallbackSecret gives a schedule's or a trigger's job the stored callback secret, if it asks for that and still has a callback.
func keepCallbackSecret(t *core.JobTemplate, stored string) (err error) {
	if t.CallbackURL == "" && t.CallbackSecret == spec.Stored {
		t.CallbackSecret = ""
	}
	t.CallbackSecret, err = keptSecret("callback_secret", t.CallbackSecret, stored)
	return err
}

// checkStoredTemplate checks the parts of a schedule's or a trigger's job that do not depend on its agent, if it has changed.
func (s *Service) checkStoredTemplate(ctx context.Context, before, t core.JobTemplate) (err error) {
	if spec.Same(core.JSON(t), core.JSON(before)) {
		return nil
	}
	if t.Name != before.Name {
		err = core.CheckLabel("name", t.Name)
	}
	return errors.Join(err, t.RunAs.Check("run_as."), s.Jobs.CheckTemplate(ctx, t))
}

// templateReferences returns the check that a schedule's or a trigger's job could run once the draft is stored.
// One that does not change is refused only if it is the rest of the draft that stops it from running.
func templateReferences[T any](template func(T) core.JobTemplate) func(context.Context, *draft, *T, *T) error {
	return func(ctx context.Context, d *draft, before, after *T) error {
		if after == nil {
			return nil
		}
		was, will, err := d.outcome(ctx)
		if err != nil {
			return err
		}
		t, old := template(*after), template(core.OrZero(before))
		if err = d.checkRunnable(ctx, will, t); err != nil && before == after && d.checkRunnable(ctx, was, t) != nil {
			return nil
		}
		return errors.Join(err, d.checkAllowedTools(will, old.RunAs.AllowedTools, t.RunAs.AllowedTools))
	}
}

// checkRunnable says why a job could not run on a set of definitions.
func (d *draft) checkRunnable(ctx context.Context, set *registry.Set, t core.JobTemplate) error {
	cache := d.service.Registry
	agent, ok := cache.Find(set, t.Agent)
	if !ok {
		if err := set.Settings.CheckEnabled(t.Agent); err != nil {
			return core.Invalidf("agent", "%v", err)
		}
		return d.noAgent("agent", set, t.Agent)
	}
	_, err := jobs.CheckInputs(agent, t.Inputs)
	if wrong, ok := errors.AsType[*core.Error](err); ok {
		err = core.Invalidf(core.JoinFields("inputs", wrong.Field), "%s", wrong.Message)
	}
	mistakes := []error{err, cache.Ready(ctx, agent)}
	if len(t.RequiredTools) == 0 {
		return errors.Join(mistakes...)
	}
	plan := core.Plan{Agent: agent, Grant: t.RunAs, RequiredTools: t.RequiredTools, Signed: t.Signed}
	catalog := tool.Decide(plan, cache.StockIn(ctx, d.caller.ProjectID, set, plan, false))
	for i, name := range t.RequiredTools {
		if absent := catalog.Lacking([]string{name}); absent != nil {
			if nearest, found := spec.Nearest(name, namesOf(catalog.Entries, func(e tool.Entry) string { return e.Name })); found && !hasTool(set, name) {
				absent.Reason = fmt.Sprintf("there is no such tool: did you mean %q?", nearest)
			}
			mistakes = append(mistakes, core.Invalidf(fmt.Sprintf("required_tools[%d]", i), "%.100q is out of this run's reach: %s", name, absent.Reason))
		}
	}
	return errors.Join(mistakes...)
}

// checkAllowedTools refuses a new name on a grant's list that looks like a slip. Other unknown names may be built-in tools.
func (d *draft) checkAllowedTools(set *registry.Set, before, after []string) error {
	var mistakes []error
	for i, name := range after {
		if slices.Contains(before, name) || hasTool(set, name) || d.hasAgent(set, name) {
			continue
		}
		if nearest, found := nearestTool(set, name); found {
			mistakes = append(mistakes, core.Invalidf(fmt.Sprintf("run_as.allowed_tools[%d]", i), "there is no tool %.100q: did you mean %q?", name, nearest))
		}
	}
	return errors.Join(mistakes...)
}
