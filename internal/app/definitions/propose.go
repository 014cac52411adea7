package definitions

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// change is what a draft does to one definition.
type change[D, T any] struct {
	// name is what the request calls the definition. before is nil for a new one, and after for one that is deleted.
	name          string
	before, after *T
	// def is what after is to be given. It is nil for a deletion, and for an action such as a rotation.
	def *D
	// verb names the change in the audit log.
	verb     string
	mistakes core.Mistakes

	// The rest is set once the change has been built.
	unchanged bool
	fields    []spec.FieldChange
	// generated is the secret that was made for a new definition, unless it is withheld because the caller may not see it.
	generated string
	withheld  bool
}

// stored returns the definition as the change leaves it, or the zero value if there is none.
func (c change[D, T]) stored() T { return core.OrZero(c.after) }

// define proposes to give a definition to before, or to a new one if that is nil.
func (s *section[D, T]) define(name string, before *T, def D) *change[D, T] {
	c := &change[D, T]{name: name, before: before, def: &def, verb: "update"}
	if before == nil {
		c.after, c.verb = new(s.blank(name)), "create"
	} else {
		c.after = new(*before)
	}
	s.changes = append(s.changes, c)
	return c
}

// create proposes a new definition, as a POST does.
func (s *section[D, T]) create(def D) (*change[D, T], error) { return s.define("", nil, def), nil }

// patch proposes to change the fields that a PATCH names. allow, if set, may refuse the step from one definition to the other.
func (s *section[D, T]) patch(ctx context.Context, name string, patch spec.Patch, allow func(before, after D) error) (*change[D, T], error) {
	before, err := s.get(ctx, name)
	if err != nil {
		return nil, err
	}
	def := spec.Masked(s.definition(*before))
	if err := spec.ApplyPatch(&def, patch); err != nil {
		return nil, err
	}
	if allow != nil {
		err = allow(s.definition(*before), def)
	}
	return s.define(name, before, def), err
}

// put proposes to create a definition or to replace it whole, as a PUT or a file does. It takes JSON that has not been validated.
func (s *section[D, T]) put(ctx context.Context, name string, body core.Object) (*change[D, T], error) {
	name, byID := s.asID(name)
	before, err := s.find(ctx, name)
	if err != nil {
		return nil, err
	}
	// A file may come from another project, where its ids were made. There such an id serves as a name.
	if byID && before == nil && !s.draft.fromFile {
		return nil, s.notFound(name)
	}
	var fields map[string]json.RawMessage
	if json.Unmarshal(body, &fields) != nil || fields == nil {
		return nil, core.Errorf(core.Invalid, "the %s must be an object with its fields", s.noun)
	}
	var mistakes core.Mistakes
	if s.naming != onlyOne && (!byID || before == nil || s.idOf(*before).String() != name) {
		var given string
		if json.Unmarshal(fields["name"], &given) == nil && given != "" && given != name && !byID {
			mistakes.Add(core.Invalidf("name", "differs from %.200q, which it is written under: remove it", name))
		}
		fields["name"] = core.JSON(name)
	}
	writable := spec.FieldNames(reflect.TypeFor[D]())
	for _, field := range spec.FieldNames(s.shown) {
		if !slices.Contains(writable, field) {
			delete(fields, field)
		}
	}
	if before != nil {
		keepSecrets(fields, s.definition(*before))
	}
	def, more := spec.Decode[D](fields)
	c := s.define(name, before, def)
	return c, s.note(c, append(mistakes, more...))
}

// keepSecrets adds the stored secrets that fields leaves out, since GET never returns one. A map of secrets is not added,
// because GET does return its names.
func keepSecrets[D any](fields map[string]json.RawMessage, stored D) {
	masked := spec.Members(core.JSON(spec.Masked(stored)))
	for _, name := range spec.Secrets[D]() {
		if kept := core.JSON(spec.Stored); fields[name] == nil && spec.Same(masked.Get(name), kept) {
			fields[name] = kept
		}
	}
}

// act proposes a change to what is stored beside a definition, such as its secret. Nothing is checked, so that it works
// on a definition that could no longer be saved as it is.
func (s *section[D, T]) act(ctx context.Context, name, verb string, action func(*T) error) (*change[D, T], error) {
	before, err := s.get(ctx, name)
	if err != nil {
		return nil, err
	}
	c := &change[D, T]{name: name, before: before, after: new(*before), verb: verb}
	s.changes = append(s.changes, c)
	return c, action(c.after)
}

// remove proposes to delete a definition.
func (s *section[D, T]) remove(ctx context.Context, name string) (*change[D, T], error) {
	before, err := s.get(ctx, name)
	if err != nil {
		return nil, err
	}
	c := &change[D, T]{name: name, before: before, verb: "delete"}
	s.changes = append(s.changes, c)
	return c, nil
}
