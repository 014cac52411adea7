package definitions

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"reflect"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/app/triggers"
	"github.com/nightshift-agents/nightshift/internal/app/triggers/inbound"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
	"github.com/nightshift-agents/nightshift/internal/store"
)

const defaultSignature = "hmac"

// NewTrigger is the response to creating a trigger. It has the secret if Nightshift generated it, and no later response does.
type NewTrigger struct {
	view.Trigger
	Secret string `json:"secret,omitempty"`
}

type triggerChange = change[spec.TriggerRequest, core.Trigger]

func triggerKind() kind[spec.TriggerRequest, core.Trigger] {
	return kind[spec.TriggerRequest, core.Trigger]{
		section: "triggers", noun: "trigger", read: core.ReadRecords, write: core.ActAsUsers, naming: byNameOrID, shown: reflect.TypeFor[view.Trigger](),
		defaults: spec.TriggerRequest{TriggerSpec: core.TriggerSpec{RatePerMinute: defaultTriggerRate}, Signature: defaultSignature},
		table:    func(db *store.Store) store.Table[core.Trigger] { return db.Triggers },
		identity: func(t core.Trigger) (uuid.UUID, string) { return t.ID, t.Name },
		blank: func(string) core.Trigger {
			return core.Trigger{ID: core.NewID(), CreatedAt: core.Now(), Keys: core.TriggerKeys{Path: rand.Text()}}
		},
		definition: func(t core.Trigger) spec.TriggerRequest {
			return spec.TriggerRequest{TriggerSpec: t.TriggerSpec, Signature: t.Signature, Secret: t.Keys.Secret}
		},
		set:        (*Service).setTrigger,
		withdraw:   withdrawGrant[core.Trigger],
		references: templateReferences(func(t core.Trigger) core.JobTemplate { return triggers.SampleTemplate(t.TriggerSpec) }),
		secret:     func(def *spec.TriggerRequest) *string { return &def.Secret },
	}
}

func (s *Service) setTrigger(ctx context.Context, _ core.Caller, target *core.Trigger, def spec.TriggerRequest) error {
	before := target.TriggerSpec
	target.TriggerSpec = def.TriggerSpec
	if def.SubjectFrom != before.SubjectFrom || def.SubjectPrefix != before.SubjectPrefix || def.TenantFrom != before.TenantFrom {
		target.RulesVersion++
	}
	err := errors.Join(setSender(target, cmp.Or(def.Signature, defaultSignature), def.Secret), keepCallbackSecret(&target.JobTemplate, before.CallbackSecret))
	return errors.Join(err, s.checkTrigger(ctx, before, target.Signature, &target.TriggerSpec))
}

// setSender gives a new trigger its kind of signature and its secret, and refuses to change those of a stored one.
func setSender(target *core.Trigger, signature, secret string) error {
	if secret == spec.Stored {
		secret = ""
	}
	stored := target.Signature
	switch target.Signature = signature; {
	case stored == "":
		if target.Keys.Secret = secret; secret == "" && signature != "none" {
			target.Keys.Secret = core.NewSecret()
		}
		return webhook.CheckSecret(signature, secret)
	case signature != stored:
		return core.Invalidf("signature", "is %s and cannot be changed: write that, or make a trigger with another name", stored)
	case secret != "" && secret != target.Keys.Secret:
		return core.Invalidf("secret", "differs from the stored one, which cannot be changed: leave it out, or make a trigger with another name")
	}
	return nil
}

func (s *Service) editTrigger(ctx context.Context, caller core.Caller, propose func(*draft) (*triggerChange, error)) (NewTrigger, error) {
	c, err := editOne(ctx, s, caller, propose)
	if err != nil {
		return NewTrigger{}, err
	}
	shown, err := s.Triggers.Describe(ctx, caller, *c.after)
	return NewTrigger{shown, c.generated}, err
}

// CreateTrigger stores a trigger and makes its URL. It returns Conflict if the trigger has a name that is taken.
func (s *Service) CreateTrigger(ctx context.Context, caller core.Caller, req spec.TriggerRequest) (NewTrigger, error) {
	return s.editTrigger(ctx, caller, func(d *draft) (*triggerChange, error) { return d.triggers.create(req) })
}

// PutTrigger creates the trigger with a name, or replaces the one with that name or id, which keeps its URL. The body is a spec.TriggerRequest.
func (s *Service) PutTrigger(ctx context.Context, caller core.Caller, name string, body core.Object) (NewTrigger, error) {
	return s.editTrigger(ctx, caller, func(d *draft) (*triggerChange, error) { return d.triggers.put(ctx, name, body) })
}

// UpdateTrigger changes what a trigger runs. Its signature and secret cannot be changed.
func (s *Service) UpdateTrigger(ctx context.Context, caller core.Caller, id uuid.UUID, patch spec.Patch) (view.Trigger, error) {
	changed, err := s.editTrigger(ctx, caller, func(d *draft) (*triggerChange, error) { return d.triggers.patch(ctx, id.String(), patch, nil) })
	return changed.Trigger, err
}

// RotateTrigger gives a trigger a new URL, and ends the old one at once.
func (s *Service) RotateTrigger(ctx context.Context, caller core.Caller, id uuid.UUID) (view.Trigger, error) {
	rotated, err := s.editTrigger(ctx, caller, func(d *draft) (*triggerChange, error) {
		return d.triggers.act(ctx, id.String(), "rotate", func(t *core.Trigger) error { t.Keys.Path = rand.Text(); return nil })
	})
	return rotated.Trigger, err
}

// DeleteTrigger removes a trigger, and cancels the open jobs that run under it.
func (s *Service) DeleteTrigger(ctx context.Context, caller core.Caller, id uuid.UUID) error {
	_, err := editOne(ctx, s, caller, func(d *draft) (*triggerChange, error) { return d.triggers.remove(ctx, id.String()) })
	return err
}

// TriggerID returns the id of the trigger with a name or an id.
func (s *Service) TriggerID(ctx context.Context, caller core.Caller, name string) (uuid.UUID, error) {
	return idOf(ctx, s, caller, triggerKind(), name)
}

const defaultTriggerRate = 300

// checkTrigger validates a trigger on its own, and fills in its defaults. before is the spec that it has had so far.
func (s *Service) checkTrigger(ctx context.Context, before core.TriggerSpec, signature string, spec *core.TriggerSpec) error {
	spec.RatePerMinute = cmp.Or(spec.RatePerMinute, defaultTriggerRate)
	if err := inbound.Check(spec.EventRules, signature, spec.RunAs); err != nil {
		return err
	}
	return s.checkStoredTemplate(ctx, triggers.SampleTemplate(before), triggers.SampleTemplate(*spec))
}
