package definitions

import (
	"cmp"
	"context"
	"errors"
	"reflect"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/records"
	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// EventsURL is where a project's events go.
type EventsURL struct {
	URL string `json:"url" maxLength:"2048"`
}

// EventsHook is the response to setting the events URL. It has the secret only when that has just been created.
type EventsHook struct {
	EventsURL
	Secret string `json:"secret,omitempty" doc:"Only when the URL is first set."`
}

type eventsChange = change[spec.EventsDefinition, core.EventsHook]

func eventsKind() kind[spec.EventsDefinition, core.EventsHook] {
	return kind[spec.EventsDefinition, core.EventsHook]{
		section: "events", noun: "events URL", read: core.ReadRecords, write: core.ManageProject, naming: onlyOne, shown: reflect.TypeFor[EventsURL](),
		table:    func(*store.Store) store.Table[core.EventsHook] { return store.EventsHooks{} },
		identity: func(core.EventsHook) (uuid.UUID, string) { return uuid.Nil, "" },
		blank:    func(string) core.EventsHook { return core.EventsHook{} },
		definition: func(hook core.EventsHook) spec.EventsDefinition {
			return spec.EventsDefinition{URL: hook.URL, Secret: currentSecret(hook.Secrets)}
		},
		set: func(s *Service, ctx context.Context, caller core.Caller, target *core.EventsHook, def spec.EventsDefinition) error {
			target.URL = def.URL
			return errors.Join(s.Webhooks.CheckField(ctx, "url", def.URL), setSigningSecret(caller, &target.Secrets, def.Secret))
		},
		secret: func(def *spec.EventsDefinition) *string { return &def.Secret },
	}
}

// SetEventsHook sets the events URL. Changing it keeps the secret.
func (s *Service) SetEventsHook(ctx context.Context, caller core.Caller, to EventsURL) (EventsHook, error) {
	c, err := editOne(ctx, s, caller, func(d *draft) (*eventsChange, error) { return d.events.put(ctx, "", core.JSON(to)) })
	return EventsHook{to, c.generated}, err
}

// EventsHook reads the events URL.
func (s *Service) EventsHook(ctx context.Context, caller core.Caller) (EventsURL, error) {
	hook, err := s.Store.EventsHook(ctx, caller.ProjectID)
	if hook == nil {
		return EventsURL{}, cmp.Or(err, error(records.ErrNoEventsURL))
	}
	return EventsURL{hook.URL}, err
}

// RotateEventsHook gives the project a new webhook secret.
func (s *Service) RotateEventsHook(ctx context.Context, caller core.Caller, how Rotation) (rotated Rotated, err error) {
	_, err = editOne(ctx, s, caller, func(d *draft) (*eventsChange, error) {
		return d.events.act(ctx, "", "rotate", func(hook *core.EventsHook) (err error) {
			rotated, err = how.apply(&hook.Secrets)
			return err
		})
	})
	return rotated, err
}

// DeleteEventsHook stops the project's events, and forgets the secret. It succeeds if there is no URL too.
func (s *Service) DeleteEventsHook(ctx context.Context, caller core.Caller) error {
	_, err := editOne(ctx, s, caller, func(d *draft) (*eventsChange, error) { return d.events.remove(ctx, "") })
	if errors.Is(err, records.ErrNoEventsURL) {
		return nil
	}
	return err
}
