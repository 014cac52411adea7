package definitions

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// checkUnused returns Conflict if the draft would leave an agent, a schedule or a trigger that names an agent which it deletes.
func (d *draft) checkUnused(ctx context.Context, name string) error {
	if d.users == nil {
		d.users = map[string][]string{}
		for _, c := range d.agents.changes {
			if c.after == nil {
				d.users[c.before.Name] = nil
			}
		}
		if err := cmp.Or(
			d.agents.findUsers(ctx, func(a core.Agent) []string { return a.Subagents }),
			d.schedules.findUsers(ctx, func(s core.Schedule) []string { return []string{s.Agent} }),
			d.triggers.findUsers(ctx, func(t core.Trigger) []string { return []string{t.Agent} }),
		); err != nil {
			return err
		}
	}
	if users := d.users[name]; len(users) > 0 {
		return inUse(name, users...)
	}
	return nil
}

// findUsers notes the definitions that the draft would leave and that name an agent which it deletes. One that is saved
// while the draft is being checked refuses it too.
func (s *section[D, T]) findUsers(ctx context.Context, agentsOf func(T) []string) error {
	if err := s.load(ctx); err != nil {
		return err
	}
	users := s.draft.users
	for _, doc := range s.result() {
		for _, agent := range agentsOf(doc) {
			if soFar, deleted := users[agent]; deleted {
				users[agent] = append(soFar, s.describe(doc))
			}
		}
	}
	if s.snapshot != nil {
		s.snapshot.CheckLater(func(doc T) error {
			for _, agent := range agentsOf(doc) {
				if _, deleted := users[agent]; deleted {
					return inUse(agent, s.describe(doc))
				}
			}
			return nil
		})
	}
	return nil
}

// describe names a definition, as far as the caller may know it.
func (s *section[D, T]) describe(doc T) string {
	if !s.draft.caller.May(s.read) {
		return "a " + s.noun
	}
	id, name := s.identity(doc)
	return fmt.Sprintf("the %s %q", s.noun, cmp.Or(name, id.String()))
}

func inUse(agent string, users ...string) error {
	if more := len(users) - namesInMessage; more > 0 {
		users = append(slices.Clone(users[:namesInMessage]), fmt.Sprintf("%d more", more))
	}
	return core.Errorf(core.Conflict, "the agent %q cannot be deleted while it is used by %s: change or delete those first", agent, strings.Join(users, ", "))
}
