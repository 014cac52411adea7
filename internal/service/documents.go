package service

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// Patch is a JSON object of the fields to change. Each replaces the old value whole, and null resets one.
type Patch = core.Object

// applyPatch changes the fields of target that patch names.
func applyPatch[T any](target *T, patch Patch) error {
	var fields map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal(core.JSON(target), &fields), json.Unmarshal(patch, &fields)); err != nil || fields == nil {
		return core.Errorf(core.Invalid, "the changes must be a JSON object")
	}
	var patched T
	if err := json.Unmarshal(core.JSON(fields), &patched); err != nil {
		return core.Errorf(core.Invalid, "a field has the wrong type: %v", err)
	}
	*target = patched
	return nil
}

func create[T any](ctx context.Context, s *Service, caller core.Caller, docs store.Documents[T], doc T) error {
	return s.audited(ctx, caller, docs.Noun+".create", docs.Name(doc), docs.Insert(ctx, caller.ProjectID, doc))
}

func update[T any](ctx context.Context, s *Service, caller core.Caller, docs store.Documents[T], name, verb string, change func(*T) error) (T, error) {
	doc, err := docs.Update(ctx, caller.ProjectID, name, change)
	return doc, s.audited(ctx, caller, docs.Noun+"."+verb, name, err)
}

func remove[T any](ctx context.Context, s *Service, caller core.Caller, docs store.Documents[T], name string) error {
	return s.audited(ctx, caller, docs.Noun+".delete", name, docs.Delete(ctx, caller.ProjectID, name))
}
