package definitions

import (
	"cmp"
	"context"
	"errors"
	"reflect"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

const defaultToolTimeout = 30

// NewTool is a tool with its secret, which is shown this once.
type NewTool struct {
	view.WebhookTool
	Secret string `json:"secret" doc:"Empty unless it has just been generated, and for a deploy key. Rotate the secret with an admin key to get one."`
}

type toolChange = change[spec.ToolDefinition, core.WebhookTool]

func toolKind() kind[spec.ToolDefinition, core.WebhookTool] {
	return kind[spec.ToolDefinition, core.WebhookTool]{
		section: "tools", noun: "webhook tool", read: core.ReadDefinitions, write: core.WriteDefinitions, shown: reflect.TypeFor[view.WebhookTool](),
		defaults: spec.ToolDefinition{WebhookToolSpec: withToolDefaults(core.WebhookToolSpec{})},
		table:    func(db *store.Store) store.Table[core.WebhookTool] { return db.Tools },
		identity: func(t core.WebhookTool) (uuid.UUID, string) { return t.ID, t.Name },
		blank:    func(string) core.WebhookTool { return core.WebhookTool{ID: core.NewID(), CreatedAt: core.Now()} },
		definition: func(t core.WebhookTool) spec.ToolDefinition {
			return spec.ToolDefinition{WebhookToolSpec: t.WebhookToolSpec, Secret: currentSecret(t.Secrets)}
		},
		set:        (*Service).setTool,
		withdraw:   withdrawTool,
		references: toolReferences,
		secret:     func(def *spec.ToolDefinition) *string { return &def.Secret },
	}
}

func withToolDefaults(t core.WebhookToolSpec) core.WebhookToolSpec {
	t.TimeoutSeconds, t.Parameters, t.Approver = cmp.Or(t.TimeoutSeconds, defaultToolTimeout), t.Arguments(), cmp.Or(t.Approver, core.ProjectApproves)
	return t
}

func (s *Service) setTool(ctx context.Context, caller core.Caller, target *core.WebhookTool, def spec.ToolDefinition) error {
	var mistakes []error
	if def.Name == "" || def.Name == "deliveries" {
		mistakes = append(mistakes, core.Invalidf("name", "%q cannot name a tool: choose another name", def.Name))
	}
	if def.URL == "" || def.URL != target.URL {
		mistakes = append(mistakes, s.Webhooks.CheckField(ctx, "url", def.URL))
	}
	noteRenaming(&target.RenamedAt, target.Name, def.Name)
	target.WebhookToolSpec = withToolDefaults(def.WebhookToolSpec)
	return errors.Join(append(mistakes,
		checkAsync(target.WebhookToolSpec),
		CheckToolRules(&target.WebhookToolSpec),
		setSigningSecret(caller, &target.Secrets, def.Secret),
	)...)
}

func (s *Service) editTool(ctx context.Context, caller core.Caller, propose func(*draft) (*toolChange, error)) (NewTool, error) {
	c, err := editOne(ctx, s, caller, propose)
	if err != nil || c.before == nil {
		return NewTool{view.OfWebhookTool(c.stored()), c.generated}, err
	}
	shown, err := s.Tool(ctx, caller, c.after.Name)
	return NewTool{WebhookTool: shown}, err
}

// CreateTool publishes a webhook tool. A job can call it only if its grant allows that too.
func (s *Service) CreateTool(ctx context.Context, caller core.Caller, tool core.WebhookToolSpec) (NewTool, error) {
	return s.editTool(ctx, caller, func(d *draft) (*toolChange, error) { return d.tools.create(spec.ToolDefinition{WebhookToolSpec: tool}) })
}

// PutTool publishes a webhook tool, or replaces it. The body is a spec.ToolDefinition.
func (s *Service) PutTool(ctx context.Context, caller core.Caller, name string, body core.Object) (NewTool, error) {
	return s.editTool(ctx, caller, func(d *draft) (*toolChange, error) { return d.tools.put(ctx, name, body) })
}

// UpdateTool changes a tool. Running jobs see the change at their next call.
func (s *Service) UpdateTool(ctx context.Context, caller core.Caller, name string, patch spec.Patch) (view.WebhookTool, error) {
	changed, err := s.editTool(ctx, caller, func(d *draft) (*toolChange, error) { return d.tools.patch(ctx, name, patch, allowToolChange) })
	return changed.WebhookTool, err
}

func allowToolChange(before, after spec.ToolDefinition) error {
	return checkApprovalPatch(before.ApprovalRule, after.ApprovalRule)
}

// DeleteTool withdraws a tool, from running jobs too. It does so even if agents name it, because it may be urgent.
func (s *Service) DeleteTool(ctx context.Context, caller core.Caller, name string) error {
	_, err := editOne(ctx, s, caller, func(d *draft) (*toolChange, error) { return d.tools.remove(ctx, name) })
	return err
}

// RotateTool gives a tool a new secret.
func (s *Service) RotateTool(ctx context.Context, caller core.Caller, name string, how Rotation) (rotated Rotated, err error) {
	_, err = editOne(ctx, s, caller, func(d *draft) (*toolChange, error) {
		return d.tools.act(ctx, name, "rotate", func(t *core.WebhookTool) (err error) {
			rotated, err = how.apply(&t.Secrets)
			return err
		})
	})
	return rotated, err
}

// checkAsync refuses a time limit for results that would never be waited for.
func checkAsync(spec core.WebhookToolSpec) error {
	if spec.ResultTimeoutSeconds > 0 && !spec.Async {
		return core.Invalidf("result_timeout_seconds", "needs async: set that to true, or this to null")
	}
	return nil
}
