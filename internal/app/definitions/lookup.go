package definitions

import (
	"context"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/records"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// namesInMessage is how many definitions a message lists.
const namesInMessage = 5

// load reads every definition of the kind. The draft then starts again if any of them changes before it is stored,
// unless they are schedules or triggers. Of those it depends only on the ones that it looks up.
func (s *section[D, T]) load(ctx context.Context) (err error) {
	if s.listed != nil {
		return nil
	}
	if busy, ok := s.rows.(store.Documents[T]); ok && s.naming == byNameOrID {
		s.snapshot, err = busy.Snapshot(ctx, s.draft.edit)
		s.stored, s.listed = s.snapshot.Docs, s.index(s.snapshot.Docs)
		return err
	}
	s.stored, err = s.rows.Every(ctx, s.draft.edit)
	s.listed = s.index(s.stored)
	s.named, s.complete = s.listed, true
	return err
}

// lookUp reads the definitions that have some names into s.named. The draft then depends on those alone.
func (s *section[D, T]) lookUp(ctx context.Context, names ...string) error {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, known := s.named[name]
		return known
	})
	if s.complete || len(names) == 0 {
		return nil
	}
	found, err := s.rows.Named(ctx, s.draft.edit, names)
	index := s.index(found)
	for _, name := range names {
		s.named[name] = index[name]
	}
	return err
}

// index files definitions under their names, and schedules and triggers under their ids too. An id wins over a name.
func (s *section[D, T]) index(docs []T) map[string][]T {
	named := map[string][]T{}
	for _, doc := range docs {
		named[s.nameOf(doc)] = append(named[s.nameOf(doc)], doc)
	}
	if s.naming == byNameOrID {
		delete(named, "")
		for _, doc := range docs {
			named[s.idOf(doc).String()] = []T{doc}
		}
	}
	return named
}

// find returns the stored definition that a name or an id stands for, or nil. It returns Conflict if there are several.
func (s *section[D, T]) find(ctx context.Context, name string) (*T, error) {
	err := s.lookUp(ctx, name)
	found := s.named[name]
	switch {
	case err != nil || len(found) == 0:
		return nil, err
	case len(found) == 1:
		return &found[0], nil
	}
	ids := namesOf(found[:min(len(found), namesInMessage)], func(doc T) string { return s.idOf(doc).String() })
	return nil, core.Errorf(core.Conflict, "%d %ss are named %q: use an id in place of the name, or rename or delete all but one (%s)",
		len(found), s.noun, name, strings.Join(ids, ", "))
}

// get is find for a definition that must exist.
func (s *section[D, T]) get(ctx context.Context, name string) (*T, error) {
	found, err := s.find(ctx, name)
	if err == nil && found == nil {
		return nil, s.notFound(name)
	}
	return found, err
}

func (s *section[D, T]) notFound(name string) error {
	if s.naming == onlyOne {
		return records.ErrNoEventsURL
	}
	return core.Errorf(core.NotFound, "this project has no %s %.200q", s.noun, name)
}

// asID reports whether a name has the form of the ids that Nightshift makes, and if so returns it as they are written.
// Any other UUID, such as a customer's, is an ordinary name.
func (s *section[D, T]) asID(name string) (string, bool) {
	if id, err := uuid.Parse(name); s.naming == byNameOrID && err == nil && id.Version() == 7 && strings.EqualFold(id.String(), name) {
		return id.String(), true
	}
	return name, false
}

// idOf returns the id of the schedule or the trigger that a path names.
func idOf[D, T any](ctx context.Context, s *Service, caller core.Caller, k kind[D, T], name string) (id uuid.UUID, err error) {
	_, err = s.edit(ctx, caller, func(d *draft) error {
		return d.edit.Unconfirmed(func() error {
			section := newSection(d, k)
			name, _ := section.asID(name)
			found, err := section.get(ctx, name)
			id = section.idOf(core.OrZero(found))
			return err
		})
	}, nil)
	return id, err
}
