package definitions

import (
	"slices"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/store"
)

// section is a draft's definitions of one kind: those that are stored, and the changes to them.
type section[D, T any] struct {
	kind[D, T]
	draft   *draft
	rows    store.Table[T]
	changes []*change[D, T]
	// stored is every stored definition once the section is loaded, and listed has them under their names and ids.
	stored []T
	listed map[string][]T
	// snapshot is where stored came from, for schedules and triggers.
	snapshot *store.Snapshot[T]
	// named has the definitions under each name or id that the draft depends on. It has all of them if complete is set.
	named    map[string][]T
	complete bool
}

func newSection[D, T any](d *draft, k kind[D, T]) *section[D, T] {
	s := &section[D, T]{kind: k, draft: d, rows: k.table(d.service.Store), named: map[string][]T{}}
	d.sections = append(d.sections, s)
	return s
}

func (s *section[D, T]) key() string { return s.section }

func (s *section[D, T]) idOf(doc T) uuid.UUID {
	id, _ := s.identity(doc)
	return id
}

func (s *section[D, T]) nameOf(doc T) string {
	_, name := s.identity(doc)
	return name
}

// result returns the definitions that the draft would leave. The section must be loaded.
func (s *section[D, T]) result() []T {
	all := s.untouched()
	for _, c := range s.changes {
		if c.after != nil {
			all = append(all, *c.after)
		}
	}
	return all
}

// untouched returns the stored definitions that no change is for. The section must be loaded.
func (s *section[D, T]) untouched() []T {
	touched := map[uuid.UUID]bool{}
	for _, c := range s.changes {
		if c.before != nil {
			touched[s.idOf(*c.before)] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(s.stored), func(doc T) bool { return touched[s.idOf(doc)] })
}

// handle returns what a stored definition is called in a file: its name, or its id if the name does not tell it apart.
// The section must be loaded.
func (s *section[D, T]) handle(doc T) string {
	id, name := s.identity(doc)
	if same := s.listed[name]; len(same) == 1 && s.idOf(same[0]) == id {
		return name
	}
	return id.String()
}
