package spec

import (
	"encoding/json"
	"errors"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Patch is a JSON object of the fields to change. Each replaces the old value whole, and null resets one.
type Patch = core.Object

// ApplyPatch changes the fields of target that patch names.
func ApplyPatch[T any](target *T, patch Patch) error {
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
