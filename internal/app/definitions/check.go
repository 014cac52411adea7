package definitions

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// build works out what each change would store, and checks it on its own.
func (s *section[D, T]) build(ctx context.Context, group *errgroup.Group) {
	for _, c := range s.changes {
		if c.def != nil && !s.draft.hasEnoughMistakes() {
			group.Go(func() error { return s.buildOne(ctx, c) })
		}
	}
}

func (s *section[D, T]) buildOne(ctx context.Context, c *change[D, T]) error {
	refusal := s.set(s.draft.service, ctx, s.draft.caller, c.after, *c.def)
	def := s.definition(*c.after)
	if c.before != nil {
		c.fields = spec.Diff(s.definition(*c.before), def, s.defaults)
		if c.unchanged = len(c.fields) == 0; c.unchanged {
			// What is stored stands, even if today's checks would refuse it.
			if c.after = c.before; !c.givesSecret() {
				return nil
			}
		}
	} else if s.secret != nil && *s.secret(&def) != *s.secret(c.def) {
		// Whoever knows such a secret can sign a request as any end-user.
		if c.withheld = !s.draft.caller.May(core.ActAsUsers); !c.withheld {
			c.generated = *s.secret(&def)
		}
	}
	return s.note(c, refusal)
}

// givesSecret reports whether the change's definition holds the value of any secret.
func (c *change[D, T]) givesSecret() bool {
	return !spec.Same(core.JSON(c.def), core.JSON(spec.Masked(*c.def)))
}

// note adds the mistakes in err to a change, but for those in a field that has one already. It returns any other kind of error.
func (s *section[D, T]) note(c *change[D, T], err error) error {
	found, err := core.MistakesIn(err)
	found = slices.DeleteFunc(found, func(e *core.Error) bool { return c.mistakes.Concern(e.Field) })
	c.mistakes = append(c.mistakes, found...)
	s.draft.found.Add(int64(len(found)))
	return err
}

// check checks each change against the others and against what is stored, and returns all of the section's mistakes.
func (s *section[D, T]) check(ctx context.Context) (mistakes core.Mistakes, err error) {
	newNames := map[string]bool{}
	for _, c := range s.changes {
		cutShort := s.draft.hasEnoughMistakes()
		if cutShort && len(c.mistakes) == 0 {
			continue
		}
		if refusal := s.authorize(c); refusal != nil {
			c.mistakes = nil
			err = s.note(c, refusal)
		} else if !cutShort && (c.def != nil || c.after == nil) {
			err = s.note(c, errors.Join(s.checkName(ctx, c, newNames), s.checkReferences(ctx, c)))
		}
		if err != nil {
			return nil, err
		}
		mistakes = append(mistakes, s.locate(c.name, c.mistakes)...)
	}
	return mistakes, nil
}

// locate puts mistakes at their place in the file, if the draft is one.
func (s *section[D, T]) locate(name string, mistakes core.Mistakes) (located core.Mistakes) {
	if !s.draft.fromFile {
		return mistakes
	}
	name = core.Cut(name, 256)
	for _, e := range mistakes {
		located.Add(&core.Error{Kind: e.Kind, Field: core.JoinFields(s.section, name, e.Field), Message: e.Message})
	}
	return located
}

// authorize lets a file hold definitions that the caller's key cannot write, as long as it leaves them as they are. That
// is how a deploy key applies the project's whole file. Such a key cannot test a guess at a secret: any value is refused.
func (s *section[D, T]) authorize(c *change[D, T]) error {
	if c.unchanged && len(c.mistakes) == 0 && !c.givesSecret() || s.draft.caller.May(s.write) {
		return nil
	}
	return core.Errorf(core.Forbidden, "this %s is new, has changed or is given a secret, which needs %s: apply the file with one, or leave %s out",
		s.noun, s.write.Holders(), s.section)
}

// checkName refuses a new name that is taken. newNames has those of the section's earlier changes.
func (s *section[D, T]) checkName(ctx context.Context, c *change[D, T], newNames map[string]bool) error {
	name := s.nameOf(c.stored())
	if name == "" || c.before != nil && s.nameOf(*c.before) == name {
		return nil
	}
	err := s.lookUp(ctx, name)
	if len(s.named[name]) > 0 || newNames[name] {
		return &core.Error{Kind: core.Conflict, Field: "name", Message: fmt.Sprintf("%q exists already: change that one, or choose another name", name)}
	}
	newNames[name] = true
	return err
}

func (s *section[D, T]) checkReferences(ctx context.Context, c *change[D, T]) error {
	if s.references == nil || c.mistakes.Concern("name") {
		return nil
	}
	return s.references(ctx, s.draft, c.before, c.after)
}

// save queues the section's writes. A file leaves no trace where it changes nothing, while a request for one definition is always audited.
func (s *section[D, T]) save() {
	for _, c := range s.changes {
		edit := s.draft.edit
		if s.withdraw != nil && c.before != nil {
			s.withdraw(edit, s.idOf(*c.before), *c.before, c.after)
		}
		switch {
		case c.after == nil:
			s.rows.Remove(edit, *c.before)
			s.rows.Audit(edit, *c.before, c.verb)
		case !c.unchanged:
			s.rows.Save(edit, *c.after)
			s.rows.Audit(edit, *c.after, c.verb)
		case !s.draft.fromFile:
			s.rows.Audit(edit, *c.after, c.verb)
		}
	}
}
