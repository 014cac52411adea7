package definitions

import (
	"context"
	"encoding/hex"
	"encoding/json"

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
	Ref string
	// Revision is that of the Editable that the person started from.
	Revision string
	Fields   map[string]json.RawMessage
}

func (k kind[D, T]) editable(stored T) Editable[D] {
	masked := spec.Masked(k.definition(stored))
	return Editable[D]{masked, hex.EncodeToString(core.Digest(string(core.JSON(masked))))}
}

// submit proposes a form's definition, which may have a new name. It returns Conflict if the stored one has changed since
// the form was opened. allow is as for patch.
func (s *section[D, T]) submit(ctx context.Context, form Form, allow func(before, after D) error) (_ *change[D, T], err error) {
	var before *T
	if form.Ref != "" {
		if before, err = s.get(ctx, form.Ref); err != nil {
			return nil, err
		}
		if s.editable(*before).Revision != form.Revision {
			return nil, core.Errorf(core.Conflict, "this %s has been changed since you opened the form, so nothing was saved: reload the page, and check it before you save again", s.noun)
		}
	}
	def, mistakes := spec.Decode[D](form.Fields)
	c := s.define(form.Ref, before, def)
	if c.mistakes = mistakes; before != nil && allow != nil {
		err = s.note(c, allow(s.definition(*before), def))
	}
	return c, err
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
