// Package definitions reads and changes a project's settings, agents, tools, MCP servers, schedules and triggers.
// Every change, whether of one definition or of a whole file, is a draft that is checked and then stored whole.
package definitions

import (
	"context"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/nightshift-agents/nightshift/internal/app/jobs"
	"github.com/nightshift-agents/nightshift/internal/app/schedules"
	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/app/triggers"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/engine/registry"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// Service holds the use cases.
type Service struct {
	Store     *store.Store
	Registry  *registry.Cache
	Webhooks  *webhook.Client
	Jobs      *jobs.Service
	Schedules *schedules.Service
	Triggers  *triggers.Service
	PublicURL string
	// CheckModel refuses a model name that no provider would take.
	CheckModel func(name string) error
}

// parallelChecks is how many definitions are checked at once. Most of a check's time is a DNS look-up.
const parallelChecks = 32

// MaxMistakes is how many mistakes a draft looks for. A file that is wrong throughout could otherwise have millions.
const MaxMistakes = 100

// maxEntries is how many definitions a file may have. Each takes some kilobytes to check, however short its text.
const maxEntries = 50_000

// draft is a set of changes to a project's definitions. POST, PATCH, PUT, DELETE and apply each fill one in.
type draft struct {
	service *Service
	caller  core.Caller
	edit    *store.Edit
	// fromFile says that the draft is a whole file, so whatever its agents name must exist by the end of it.
	fromFile bool
	dryRun   bool

	settings  *section[spec.SettingsDefinition, core.Project]
	events    *section[spec.EventsDefinition, core.EventsHook]
	tools     *section[spec.ToolDefinition, core.WebhookTool]
	servers   *section[spec.MCPServerDefinition, core.MCPServer]
	agents    *section[core.AgentSpec, core.Agent]
	schedules *section[spec.ScheduleDefinition, core.Schedule]
	triggers  *section[spec.TriggerRequest, core.Trigger]
	// sections lists the above in the order of a file.
	sections []anySection

	// mistakes has those that belong to no one change.
	mistakes core.Mistakes
	// found counts the mistakes so far, wherever they are kept, and entries the file's definitions.
	found   atomic.Int64
	entries int
	// users names what still uses each agent that the draft deletes, once checkUnused has been asked.
	users map[string][]string
	// was and will are what outcome returns, once it has been asked.
	was, will *registry.Set
	lists     toolLists
}

// anySection is a section of any kind.
type anySection interface {
	key() string
	build(ctx context.Context, group *errgroup.Group)
	check(ctx context.Context) (core.Mistakes, error)
	save()
	match(ctx context.Context, content core.Object, prune bool) error
	plan(ctx context.Context, into *Plan) error
	export(ctx context.Context) (core.Object, error)
}

func (s *Service) newDraft(caller core.Caller, edit *store.Edit) *draft {
	d := &draft{service: s, caller: caller, edit: edit}
	d.settings, d.events = newSection(d, settingsKind()), newSection(d, eventsKind())
	d.tools, d.servers, d.agents = newSection(d, toolKind()), newSection(d, mcpKind()), newSection(d, agentKind())
	d.schedules, d.triggers = newSection(d, scheduleKind()), newSection(d, triggerKind())
	return d
}

// edit is the one write path of definitions. propose fills in a draft, which is checked against the definitions that
// would result, and stored whole or not at all. It starts again if another edit changes what it has read.
// review, if set, sees the checked draft before it is stored, and may refuse it.
func (s *Service) edit(ctx context.Context, caller core.Caller, propose, review func(*draft) error) (d *draft, err error) {
	err = s.Store.EditDefinitions(ctx, caller, func(edit *store.Edit) error {
		d = s.newDraft(caller, edit)
		if err := propose(d); err != nil {
			return err
		}
		if err := d.check(ctx); err != nil {
			return err
		}
		if !d.dryRun {
			for _, section := range d.sections {
				section.save()
			}
		}
		if review != nil {
			return review(d)
		}
		return nil
	})
	if err == nil && d.edit.Effects.Any() {
		s.Jobs.AfterEdit(ctx, caller.ProjectID, d.edit.Effects)
	}
	return d, err
}

// editOne is edit for a change to one definition, which it returns as it is afterwards.
func editOne[D, T any](ctx context.Context, s *Service, caller core.Caller, propose func(*draft) (*change[D, T], error)) (change[D, T], error) {
	var made *change[D, T]
	_, err := s.edit(ctx, caller, func(d *draft) (err error) {
		made, err = propose(d)
		return err
	}, nil)
	if err != nil {
		return change[D, T]{}, err
	}
	return *made, nil
}

// refuse adds mistakes that belong to no one change.
func (d *draft) refuse(mistakes ...*core.Error) {
	d.mistakes = append(d.mistakes, mistakes...)
	d.found.Add(int64(len(mistakes)))
}

// hasEnoughMistakes reports whether to stop looking for more. The draft is then incomplete, and sure to be refused.
func (d *draft) hasEnoughMistakes() bool { return d.found.Load() >= MaxMistakes }

// check returns the draft's mistakes. A refusal of the caller's key comes first, so that it decides the status.
func (d *draft) check(ctx context.Context) error {
	var group errgroup.Group
	group.SetLimit(parallelChecks)
	for _, section := range d.sections {
		section.build(ctx, &group)
	}
	if err := group.Wait(); err != nil {
		return err
	}
	mistakes := d.mistakes
	for _, section := range d.sections {
		more, err := section.check(ctx)
		if err != nil {
			return err
		}
		mistakes = append(mistakes, more...)
	}
	if i := slices.IndexFunc(mistakes, func(e *core.Error) bool { return e.Kind == core.Forbidden }); i > 0 {
		mistakes[0], mistakes[i] = mistakes[i], mistakes[0]
	}
	if len(mistakes) == 0 {
		return nil
	}
	return mistakes
}

// outcome returns the project's definitions as they are, and as the draft would leave them.
func (d *draft) outcome(ctx context.Context) (was, will *registry.Set, err error) {
	if d.was != nil {
		return d.was, d.will, nil
	}
	for _, load := range []func(context.Context) error{d.settings.load, d.agents.load, d.tools.load, d.servers.load} {
		if err := load(ctx); err != nil {
			return nil, nil, err
		}
	}
	d.was = &registry.Set{Settings: d.settings.stored[0].ProjectSettings, Agents: d.agents.stored, Tools: d.tools.stored, Servers: d.servers.stored}
	d.will = &registry.Set{Settings: d.settings.result()[0].ProjectSettings, Agents: d.agents.result(), Tools: d.tools.result(), Servers: d.servers.result()}
	return d.was, d.will, nil
}
