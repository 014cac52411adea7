package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/core"
	nightshift "github.com/nightshift-agents/nightshift/sdk/go"
)

const (
	// keptShown is how many of the definitions that a file lacks are named. An app may have made thousands of schedules.
	keptShown = 10
	// namesShown is how many unguarded tools are named.
	namesShown = 50
	// linesShown is how many lines a plan shows of each side of a long value's change.
	linesShown = 20
)

var actionSigns = map[string]string{"create": "+", "update": "~", "delete": "-"}

// describePlan words what an apply did, or would do.
func describePlan(plan nightshift.Plan, opts ApplyOptions) string {
	var out strings.Builder
	line := func(format string, args ...any) { out.WriteString(Line(fmt.Sprintf(format, args...)) + "\n") }
	counts := map[string]int{}
	for _, change := range plan.Changes {
		counts[change.Action]++
		line("%s %s %s", actionSigns[change.Action], change.Action, core.JoinFields(change.Section, change.Name))
		for _, field := range change.Fields {
			for _, text := range describeField(field) {
				line("    %s", text)
			}
		}
		if change.Secret != "" {
			line("    secret, shown only this once: %s", change.Secret)
		}
		if change.SecretWithheld {
			line("    A deploy key is not shown its secret. With an admin key, run: nightshift tools rotate %s --overlap 0", change.Name)
		}
		if change.Section == "triggers" && change.Action == "create" && !opts.DryRun {
			line("    Its URL is a secret too: read it from GET /api/projects/{project_id}/triggers/%s", url.PathEscape(change.Name))
		}
	}
	for _, kept := range plan.Kept[:min(len(plan.Kept), keptShown)] {
		line("  keep %s, which is not in the file", core.JoinFields(kept.Section, kept.Name))
	}
	if more := len(plan.Kept) - keptShown; more > 0 {
		line("  keep %d more", more)
	}
	if len(plan.Kept) > 0 {
		line("--prune deletes those, in the sections that the file has. An empty section is written as in `tools: {}`.")
	}
	if plan.NeedsForce {
		line("This deletes more than it leaves, so it needs --force. Check first that the file is whole.")
	}
	if len(plan.Unguarded) > 0 {
		line("! These tools have side effects, and no guard and no approval: %s.", someOf(plan.Unguarded))
		line("  Give each pin, sources, limits or requires_approval, or mark it idempotent if a repeat does no harm.")
	}
	switch {
	case len(plan.Changes) == 0:
		line("No changes: %d unchanged.", plan.Unchanged)
	case opts.DryRun:
		line("Dry run: %d to create, %d to update, %d to delete, %d unchanged.", counts["create"], counts["update"], counts["delete"], plan.Unchanged)
	default:
		line("Applied: %d created, %d updated, %d deleted, %d unchanged.", counts["create"], counts["update"], counts["delete"], plan.Unchanged)
	}
	return out.String()
}

func someOf(names []string) string {
	if more := len(names) - namesShown; more > 0 {
		return fmt.Sprintf("%s and %d more, which --json lists", strings.Join(names[:namesShown], ", "), more)
	}
	return strings.Join(names, ", ")
}

// describeField shows a short change on one line, and of a long one the lines that differ.
func describeField(field nightshift.FieldChange) []string {
	before, after := string(field.Before), string(field.After)
	if before == after {
		return []string{field.Field + ": a new secret"}
	}
	if len(before)+len(after) <= snippetLength {
		return []string{fmt.Sprintf("%s: %s → %s", field.Field, cmp.Or(before, "(default)"), cmp.Or(after, "(default)"))}
	}
	was, is := linesOf(field.Before), linesOf(field.After)
	for len(was) > 0 && len(is) > 0 && was[0] == is[0] {
		was, is = was[1:], is[1:]
	}
	for len(was) > 0 && len(is) > 0 && was[len(was)-1] == is[len(is)-1] {
		was, is = was[:len(was)-1], is[:len(is)-1]
	}
	return slices.Concat([]string{field.Field + ":"}, marked("-", was), marked("+", is))
}

// linesOf splits text into its lines, and any other value into those of its indented JSON.
func linesOf(value json.RawMessage) []string {
	if value == nil {
		return nil
	}
	var text string
	if json.Unmarshal(value, &text) != nil {
		text = indented(value)
	}
	return strings.Split(text, "\n")
}

func marked(sign string, lines []string) (shown []string) {
	for _, line := range lines[:min(len(lines), linesShown)] {
		shown = append(shown, "  "+sign+" "+line)
	}
	if more := len(lines) - linesShown; more > 0 {
		shown = append(shown, fmt.Sprintf("  %s … and %d more lines", sign, more))
	}
	return shown
}
