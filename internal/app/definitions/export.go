package definitions

import (
	"context"
	"slices"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// Export returns the project's definitions, without secrets and without the sections that the
// caller may not read. Applying it changes nothing.
func (s *Service) Export(ctx context.Context, caller core.Caller) (Definitions, error) {
	var file spec.Fields
	_, err := s.edit(ctx, caller, func(d *draft) error {
		file = nil
		for _, section := range d.sections {
			content, err := section.export(ctx)
			if err != nil {
				return err
			}
			if content != nil {
				file = append(file, spec.Field{Name: section.key(), Value: []byte(content)})
			}
		}
		return nil
	}, nil)
	return Definitions{core.JSON(file)}, err
}

// export returns the section's part of a file, or nil if the file should leave it out.
func (s *section[D, T]) export(ctx context.Context) (core.Object, error) {
	if !s.draft.caller.May(s.read) {
		return nil, nil
	}
	if err := s.load(ctx); err != nil || s.naming == onlyOne && len(s.stored) == 0 {
		return nil, err
	}
	var entries spec.Fields
	for _, doc := range s.stored {
		def, handle := spec.Masked(s.definition(doc)), s.handle(doc)
		// A secret that would be generated is left out, so that the file also sets up another project. So is the project's name.
		if s.secret != nil {
			*s.secret(&def) = ""
		}
		fields := slices.DeleteFunc(spec.Written(def, s.defaults), func(f spec.Field) bool { return f.Name == "name" && handle == s.nameOf(doc) })
		entries = append(entries, spec.Field{Name: handle, Value: core.JSON(fields)})
	}
	if s.naming == onlyOne {
		return core.Object(entries[0].Value), nil
	}
	slices.SortFunc(entries, func(a, b spec.Field) int { return strings.Compare(a.Name, b.Name) })
	return core.JSON(entries), nil
}
