package service

import (
	"cmp"
	"context"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// EventsURL is where a project's events go.
type EventsURL struct {
	URL string `json:"url" maxLength:"2048"`
}

// EventsHook is the events URL, with its secret the one time that it is shown.
type EventsHook struct {
	EventsURL
	Secret string `json:"secret,omitempty" doc:"Only when the URL is first set."`
}

var errNoHook = core.Errorf(core.NotFound, "this project has no events URL: set one with PUT /api/projects/{project_id}/webhook")

// SetEventsHook sets the events URL. Changing it keeps the secret.
func (s *Service) SetEventsHook(ctx context.Context, caller core.Caller, to EventsURL) (EventsHook, error) {
	shown := EventsHook{EventsURL: to}
	if err := s.checkURL(ctx, "url", to.URL); err != nil {
		return shown, err
	}
	err := s.store.UpdateEventsHook(ctx, caller.ProjectID, func(hook *core.EventsHook) (*core.EventsHook, error) {
		if hook == nil {
			shown.Secret = core.NewSecret()
			hook = &core.EventsHook{Secrets: core.Secrets{{Value: shown.Secret}}}
		}
		hook.URL = to.URL
		return hook, nil
	})
	return shown, s.audited(ctx, caller, "webhook.set", "", err)
}

// EventsHook reads the events URL.
func (s *Service) EventsHook(ctx context.Context, caller core.Caller) (EventsURL, error) {
	hook, err := s.store.EventsHook(ctx, caller.ProjectID)
	if hook == nil {
		return EventsURL{}, cmp.Or(err, error(errNoHook))
	}
	return EventsURL{hook.URL}, err
}

// RotateEventsHook gives the project a new webhook secret.
func (s *Service) RotateEventsHook(ctx context.Context, caller core.Caller, how Rotation) (rotated Rotated, err error) {
	err = s.store.UpdateEventsHook(ctx, caller.ProjectID, func(hook *core.EventsHook) (_ *core.EventsHook, err error) {
		if hook == nil {
			return nil, errNoHook
		}
		rotated, err = how.apply(&hook.Secrets)
		return hook, err
	})
	return rotated, s.audited(ctx, caller, "webhook.rotate", "", err)
}

// DeleteEventsHook stops the project's events, and forgets the secret.
func (s *Service) DeleteEventsHook(ctx context.Context, caller core.Caller) error {
	err := s.store.UpdateEventsHook(ctx, caller.ProjectID, func(*core.EventsHook) (*core.EventsHook, error) { return nil, nil })
	return s.audited(ctx, caller, "webhook.delete", "", err)
}
