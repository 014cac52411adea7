// Package app holds the use cases that the API, the console and the server's commands share, in one package for each area.
//
// Each method checks its input, and touches only the caller's project and, for a token, only that end-user's jobs and
// sessions. Whether a caller may use a method at all is decided by the core.Permission of its route, in the API or the console.
package app

import (
	"github.com/nightshift-agents/nightshift/internal/app/access"
	"github.com/nightshift-agents/nightshift/internal/app/admission"
	"github.com/nightshift-agents/nightshift/internal/app/calls"
	"github.com/nightshift-agents/nightshift/internal/app/definitions"
	"github.com/nightshift-agents/nightshift/internal/app/files"
	"github.com/nightshift-agents/nightshift/internal/app/jobs"
	"github.com/nightshift-agents/nightshift/internal/app/records"
	"github.com/nightshift-agents/nightshift/internal/app/reruns"
	"github.com/nightshift-agents/nightshift/internal/app/schedules"
	"github.com/nightshift-agents/nightshift/internal/app/streams"
	"github.com/nightshift-agents/nightshift/internal/app/triggers"
	"github.com/nightshift-agents/nightshift/internal/engine/announce"
	"github.com/nightshift-agents/nightshift/internal/engine/registry"
	"github.com/nightshift-agents/nightshift/internal/platform/bus"
	"github.com/nightshift-agents/nightshift/internal/platform/seal"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// Options is what the areas are made of.
type Options struct {
	Store          *store.Store
	Registry       *registry.Cache
	Engine         jobs.Engine
	Bus            *bus.Bus
	Announcer      *announce.Announcer
	Keys           *seal.Keyring
	Webhooks       *webhook.Client
	CallbackHosts  webhook.HostList
	CheckModel     func(name string) error
	PublicURL      string
	Development    bool
	Limits         admission.Limits
	UnusedFilesMiB int
}

// Services has the service of each area.
type Services struct {
	Access      *access.Service
	Calls       *calls.Service
	Definitions *definitions.Service
	Files       *files.Service
	Jobs        *jobs.Service
	Records     *records.Service
	Reruns      *reruns.Service
	Schedules   *schedules.Service
	Streams     *streams.Service
	Triggers    *triggers.Service

	// PublicURL is the base of the URLs that are handed out.
	PublicURL   string
	Development bool
}

// New puts the areas together.
func New(o Options) *Services {
	limits := admission.New(o.Store, o.Registry, o.Limits)
	s := &Services{PublicURL: o.PublicURL, Development: o.Development}
	s.Access = &access.Service{Store: o.Store, Announcer: o.Announcer, Development: o.Development, TokenKeys: o.Keys.Derive("token")}
	s.Files = &files.Service{Store: o.Store, UnusedMiB: o.UnusedFilesMiB}
	s.Records = &records.Service{Store: o.Store, Announcer: o.Announcer}
	s.Jobs = &jobs.Service{Store: o.Store, Registry: o.Registry, Announcer: o.Announcer, Admission: limits, Engine: o.Engine, Webhooks: o.Webhooks, CallbackHosts: o.CallbackHosts}
	s.Calls = &calls.Service{Store: o.Store, Registry: o.Registry, Announcer: o.Announcer, Bus: o.Bus, Jobs: s.Jobs}
	s.Streams = streams.New(o.Store, o.Announcer, o.Bus, s.Jobs)
	s.Schedules = &schedules.Service{Store: o.Store, Jobs: s.Jobs}
	s.Triggers = &triggers.Service{Store: o.Store, Admission: limits, Jobs: s.Jobs, PublicURL: o.PublicURL}
	s.Definitions = &definitions.Service{
		Store: o.Store, Registry: o.Registry, Webhooks: o.Webhooks, Jobs: s.Jobs, Schedules: s.Schedules, Triggers: s.Triggers,
		PublicURL: o.PublicURL, CheckModel: o.CheckModel,
	}
	s.Reruns = &reruns.Service{Store: o.Store, Registry: o.Registry, Admission: limits, Jobs: s.Jobs, Definitions: s.Definitions}
	return s
}
