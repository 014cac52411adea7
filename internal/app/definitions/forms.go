package definitions

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"strconv"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// Editable is a stored definition as a form starts from it.
type Editable[D any] struct {
	// Definition has spec.Stored in place of each secret.
	Definition D
	// Revision changes whenever Definition does.
	Revision string
}

// Form is a whole definition that a person has filled in. Its fields have not been validated.
type Form struct {
	// Ref is the name of the tool, or the id of the schedule or the trigger, that it replaces. It is empty for a new one.
	// An agent's name is not among its fields, so it is here even if the agent is new.
	Ref string
	// Revision is that of the definition that the person started from, and empty if there was none.
	Revision string
	Fields   map[string]json.RawMessage
}

func (k kind[D, T]) editable(stored T) Editable[D] {
	masked := spec.Masked(k.definition(stored))
	if k.version != nil {
		return Editable[D]{masked, RevisionOf(k.version(stored))}
	}
	return Editable[D]{masked, hex.EncodeToString(core.Digest(string(core.JSON(masked))))}
}

// RevisionOf returns the revision of an agent's version. Version 0 stands for no agent.
func RevisionOf(version int) string {
	if version == 0 {
		return ""
	}
	return strconv.Itoa(version)
}

// checkRevision returns Conflict unless what is stored, which may be nothing, is what a form started from.
func (k kind[D, T]) checkRevision(stored *T, seen string) error {
	switch {
	case stored == nil && seen == "", stored != nil && k.editable(*stored).Revision == seen:
		return nil
	case stored == nil:
		return core.Errorf(core.Conflict, "this %s has been deleted since you opened the form, so nothing was saved", k.noun)
	case seen == "":
		return &core.Error{Kind: core.Conflict, Field: "name", Message: "is taken by another " + k.noun + ": choose another, or edit that one"}
	}
	return core.Errorf(core.Conflict, "this %s has been changed since you opened the form, so nothing was saved: reload the page, and check it before you save again", k.noun)
}

// submit proposes a form's definition, which may have a new name. It never overwrites a change unseen. allow is as for patch.
func (s *section[D, T]) submit(ctx context.Context, form Form, allow func(before, after D) error) (_ *change[D, T], err error) {
	var before *T
	if form.Ref != "" {
		before, err = s.find(ctx, form.Ref)
	}
	if err = cmp.Or(err, s.checkRevision(before, form.Revision)); err != nil {
		return nil, err
	}
	def, mistakes := spec.Decode[D](form.Fields)
	c := s.define(form.Ref, before, def)
	if c.mistakes = mistakes; before != nil && allow != nil {
		err = s.note(c, allow(s.definition(*before), def))
	}
	return c, err
}

// SaveAgent creates or replaces an agent from a form.
func (s *Service) SaveAgent(ctx context.Context, caller core.Caller, form Form) (view.Agent, error) {
	c, err := editOne(ctx, s, caller, func(d *draft) (*agentChange, error) { return d.agents.submit(ctx, form, nil) })
	return view.OfAgent(c.stored()), err
}

// EditableTool reads a webhook tool for a form.
func (s *Service) EditableTool(ctx context.Context, caller core.Caller, name string) (Editable[spec.ToolDefinition], error) {
	stored, err := s.Store.Tools.Get(ctx, caller.ProjectID, name)
	return toolKind().editable(stored), err
}

// SaveTool creates or replaces a webhook tool from a form.
func (s *Service) SaveTool(ctx context.Context, caller core.Caller, form Form) (NewTool, error) {
	return s.editTool(ctx, caller, func(d *draft) (*toolChange, error) { return d.tools.submit(ctx, form, allowToolChange) })
}

// EditableSchedule reads a schedule for a form.
func (s *Service) EditableSchedule(ctx context.Context, caller core.Caller, id string) (Editable[spec.ScheduleDefinition], error) {
	stored, err := s.Store.Schedules.Get(ctx, caller.ProjectID, id)
	return scheduleKind().editable(stored), err
}

// SaveSchedule creates or replaces a schedule from a form.
func (s *Service) SaveSchedule(ctx context.Context, caller core.Caller, form Form) (view.Schedule, error) {
	return s.editSchedule(ctx, caller, func(d *draft) (*scheduleChange, error) { return d.schedules.submit(ctx, form, nil) })
}

// EditableTrigger reads a trigger for a form.
func (s *Service) EditableTrigger(ctx context.Context, caller core.Caller, id string) (Editable[spec.TriggerRequest], error) {
	stored, err := s.Store.Triggers.Get(ctx, caller.ProjectID, id)
	return triggerKind().editable(stored), err
}

// SaveTrigger creates or replaces a trigger from a form.
func (s *Service) SaveTrigger(ctx context.Context, caller core.Caller, form Form) (NewTrigger, error) {
	return s.editTrigger(ctx, caller, func(d *draft) (*triggerChange, error) { return d.triggers.submit(ctx, form, nil) })
}
