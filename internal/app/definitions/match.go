package definitions

import (
	"context"

	"github.com/dustin/go-humanize"
	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// match proposes the changes that make the section match its part of a file.
func (s *section[D, T]) match(ctx context.Context, content core.Object, prune bool) error {
	refuse := func(name string, err error) error {
		found, err := core.MistakesIn(err)
		s.draft.refuse(s.locate(name, found)...)
		return err
	}
	if content[0] != '{' {
		return refuse("", core.Errorf(core.Invalid, "must be a mapping: write {} if it is meant to be empty"))
	}
	entries := spec.Members(content)
	if s.naming == onlyOne {
		entries = spec.Fields{{Value: []byte(content)}}
	}
	if s.draft.entries += len(entries); s.draft.entries > maxEntries {
		return core.Errorf(core.TooLarge, "the file has more than %s definitions: apply it in parts, without prune", humanize.Comma(maxEntries))
	}
	if prune {
		if err := s.load(ctx); err != nil {
			return err
		}
	}
	if err := s.lookUp(ctx, namesOf(entries, func(f spec.Field) string { return f.Name })...); err != nil {
		return err
	}
	claimed := map[uuid.UUID]string{}
	for _, entry := range entries {
		if s.draft.hasEnoughMistakes() {
			return nil
		}
		if entry.Name == "" && s.naming != onlyOne {
			s.draft.refuse(core.Invalidf(s.section, "has an entry without a name: give it one"))
			continue
		}
		c, err := s.put(ctx, entry.Name, core.Object(entry.Value))
		if err == nil && c.before != nil {
			if other, twice := claimed[s.idOf(*c.before)]; twice {
				err = core.Errorf(core.Invalid, "is the same %s as %q: remove one of them", s.noun, other)
			}
			claimed[s.idOf(*c.before)] = entry.Name
		}
		if err := refuse(entry.Name, err); err != nil {
			return err
		}
	}
	if !prune {
		return nil
	}
	return refuse("", s.prune())
}

// prune proposes to delete the definitions that no change is for. The section must be loaded. A schedule or a
// trigger that is made after that counts as made after the apply, and stays.
func (s *section[D, T]) prune() error {
	extra := s.untouched()
	if len(extra) > 0 && !s.draft.caller.May(s.write) {
		return core.Errorf(core.Forbidden, "pruning would delete some, which needs %s: apply the file with one, or without prune", s.write.Holders())
	}
	for _, doc := range extra {
		s.changes = append(s.changes, &change[D, T]{name: s.handle(doc), before: &doc, verb: "delete"})
	}
	return nil
}
