package console

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/app/definitions"
	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// editor is the page with the form of a tool, a schedule or a trigger.
type editor[D any] struct {
	definitions.Editable[D]
	// Ref is the name or the id of what is edited, and empty for a new one.
	Ref string
	// Agents are the choices of a schedule or a trigger.
	Agents []string
}

// Title is the heading of the page.
func (e editor[D]) Title(noun string) string {
	if e.Ref == "" {
		return "New " + noun
	}
	return "Edit " + noun
}

// editableOf is a service method that reads a definition for a form.
type editableOf[D any] func(context.Context, core.Caller, string) (definitions.Editable[D], error)

func openEditor[D any](r *request, ref string, get editableOf[D]) (e editor[D], err error) {
	if e.Ref = ref; ref != "" {
		e.Editable, err = get(r.Context(), r.caller, ref)
	}
	return e, err
}

// readDefinition reads the form of an editor. Each field of D is read by its type, from the control that has its name in the API.
func readDefinition[D any](r *request, ref string, get editableOf[D]) (definitions.Form, error) {
	e, err := openEditor(r, ref, get)
	if err != nil {
		return definitions.Form{}, err
	}
	fields, err := r.object("", spec.ShapeOf[D](), core.JSON(e.Definition))
	return definitions.Form{Ref: ref, Revision: r.field("revision"), Fields: fields}, err
}

// object reads the controls of an object's fields, and leaves out those that are empty. stored is the object as it has been so far.
func (r *request) object(path string, shape spec.Shape, stored []byte) (map[string]json.RawMessage, error) {
	fields, before := map[string]json.RawMessage{}, spec.Members(stored)
	var mistakes []error
	for _, name := range slices.Sorted(maps.Keys(shape.Properties)) {
		value, err := r.member(core.JoinFields(path, name), shape.Member(name), before.Get(name))
		if mistakes = append(mistakes, err); value != nil {
			fields[name] = value
		}
	}
	return fields, errors.Join(mistakes...)
}

// member reads one field. It is nil for an empty control.
func (r *request) member(name string, shape spec.Shape, stored json.RawMessage) (json.RawMessage, error) {
	switch typed := r.field(name); {
	case len(shape.Properties) > 0:
		fields, err := r.object(name, shape, stored)
		return core.JSON(fields), err
	case shape.Is("boolean"):
		return core.JSON(r.Form.Has(name)), nil
	case typed == "" && shape.Secret && !r.Form.Has("remove_"+name):
		return stored, nil
	case typed == "":
		return nil, nil
	case shape.Is("integer"):
		n, err := r.number(name)
		return core.JSON(n), err
	case shape.Is("array") && len(r.Form[name]) > 1:
		return ticked(r.Form[name], stored), nil
	case shape.Is("array") && shape.Member("").Is("string") && !strings.HasPrefix(typed, "["):
		return core.JSON(r.list(name)), nil
	case !shape.Is("string"):
		return r.json(name)
	}
	// Typed text is trimmed, but text that was left alone keeps its spaces and its kind of line break.
	var before string
	if json.Unmarshal(stored, &before) == nil && throughBrowser.Replace(before) == r.text(name) {
		return stored, nil
	}
	return core.JSON(strings.TrimSpace(r.text(name))), nil
}

// ticked returns the values of a group of checkboxes. They keep the stored order if they are the same as before.
func ticked(values []string, stored json.RawMessage) json.RawMessage {
	var before []string
	if json.Unmarshal(stored, &before) == nil && slices.Equal(slices.Sorted(slices.Values(before)), slices.Sorted(slices.Values(values))) {
		return stored
	}
	return core.JSON(values)
}

// listText writes a list for a control that member reads: with commas, or as JSON if commas would not bring it back as it is.
func listText(items []string) string {
	text := strings.Join(items, ", ")
	if items != nil && (len(items) == 0 || !slices.Equal(splitList(text), items) || strings.HasPrefix(text, "[") || core.CheckLabel("", text) != nil) {
		return string(core.JSON(items))
	}
	return text
}

// jsonOf lets a map or a list be shown and edited as JSON. It is nil for an empty one.
func jsonOf(members any) core.Object {
	if reflect.ValueOf(members).Len() == 0 {
		return nil
	}
	return core.JSON(members)
}
