package definitions

import (
	"cmp"
	"context"
	"errors"
	"reflect"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/access"
	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

type settingsChange = change[spec.SettingsDefinition, core.Project]

func settingsKind() kind[spec.SettingsDefinition, core.Project] {
	return kind[spec.SettingsDefinition, core.Project]{
		section: "settings", noun: "set of settings", read: core.ReadDefinitions, write: core.ManageProject, naming: onlyOne, shown: reflect.TypeFor[core.Project](),
		defaults: spec.SettingsDefinition{ProjectSettings: withSettingsDefaults(core.ProjectSettings{})},
		table:    func(*store.Store) store.Table[core.Project] { return store.Settings{} },
		identity: func(core.Project) (uuid.UUID, string) { return uuid.Nil, "" },
		definition: func(p core.Project) spec.SettingsDefinition {
			return spec.SettingsDefinition{ProjectSettings: p.ProjectSettings}
		},
		set: (*Service).setSettings,
	}
}

// withSettingsDefaults returns settings with their defaults, and with lists of their own that are never null.
func withSettingsDefaults(settings core.ProjectSettings) core.ProjectSettings {
	settings.CORSOrigins, settings.DisabledAgents = append([]string{}, settings.CORSOrigins...), append([]string{}, settings.DisabledAgents...)
	settings.FillDefaults()
	return settings
}

func (s *Service) setSettings(_ context.Context, _ core.Caller, target *core.Project, def spec.SettingsDefinition) error {
	def.Name = cmp.Or(def.Name, target.Name)
	target.ProjectSettings = withSettingsDefaults(def.ProjectSettings)
	mistakes := []error{access.CheckProjectName(target.Name), access.NormalizeOrigins(target.CORSOrigins)}
	for _, name := range target.DisabledAgents {
		if _, ok := s.Registry.Builtin(name); !ok {
			mistakes = append(mistakes, core.Invalidf("disabled_agents", "%.80q is not a built-in agent: delete one of your own, or leave it out of tokens' allowed_agents", name))
		}
	}
	return errors.Join(mistakes...)
}

// PutProject replaces the project's settings. The body is a spec.SettingsDefinition.
func (s *Service) PutProject(ctx context.Context, caller core.Caller, body core.Object) (core.Project, error) {
	c, err := editOne(ctx, s, caller, func(d *draft) (*settingsChange, error) { return d.settings.put(ctx, "", body) })
	return c.stored(), err
}

// UpdateProject changes the project's settings.
func (s *Service) UpdateProject(ctx context.Context, caller core.Caller, patch spec.Patch) (core.Project, error) {
	c, err := editOne(ctx, s, caller, func(d *draft) (*settingsChange, error) {
		return d.settings.patch(ctx, "", patch, func(_, after spec.SettingsDefinition) error { return access.CheckProjectName(after.Name) })
	})
	return c.stored(), err
}
