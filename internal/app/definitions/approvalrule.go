package definitions

import (
	"cmp"
	"maps"
	"slices"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/schema"
)

// checkApprovalRule validates a tool's or an MCP server's rule, and fills in its defaults. parameters is the schema of
// the arguments, if that is known.
func checkApprovalRule(rule *core.ApprovalRule, parameters core.Object) error {
	rule.Approver = cmp.Or(rule.Approver, core.ProjectApproves)
	if rule.ApprovalWhen == nil {
		return nil
	}
	rule.RequiresApproval = true
	// A condition that requires a mistyped argument would hold nothing.
	declared := schema.Fields(parameters)
	if err := schema.Check("approval_when", rule.ApprovalWhen); err != nil || len(declared) == 0 {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(schema.Fields(rule.ApprovalWhen))) {
		if _, ok := declared[name]; !ok {
			return core.Invalidf("approval_when", "names %.100q, which is not among the tool's parameters: correct it, or add it to them", name)
		}
	}
	return nil
}

// checkApprovalPatch refuses a PATCH that switches approval off and leaves the condition, which would switch it on again.
func checkApprovalPatch(before, after core.ApprovalRule) error {
	if after.ApprovalWhen != nil && before.RequiresApproval && !after.RequiresApproval {
		return core.Invalidf("requires_approval", "cannot be false while approval_when is set: set approval_when to null too")
	}
	return nil
}
