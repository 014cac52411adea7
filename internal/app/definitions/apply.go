package definitions

import (
	"context"
	"slices"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// freePrunes is how many definitions an apply may delete without force, however few its file has.
const freePrunes = 5

// Definitions is a project's definitions, as in nightshift.yaml.
type Definitions struct {
	Definitions core.Object `json:"definitions" doc:"What nightshift.yaml holds, with the values of secrets in place of {env: NAME}. /nightshift.schema.json describes it."`
}

// ApplyRequest asks to make a project match a file.
type ApplyRequest struct {
	Definitions
	DryRun bool `json:"dry_run,omitempty" doc:"Checks the definitions and answers the plan, but changes nothing."`
	Prune  bool `json:"prune,omitempty" doc:"Deletes what the project has and the definitions lack, in the sections that they have."`
	Force  bool `json:"force,omitempty" doc:"Lets prune delete more than 5 definitions even if that is more than it leaves."`
}

// Plan is what an apply did, or would do.
type Plan struct {
	Changes   []PlannedChange  `json:"changes" doc:"What differs between the file and the project."`
	Unchanged int              `json:"unchanged" doc:"How many of the definitions were as the project has them."`
	Kept      []DefinitionName `json:"kept" doc:"What the project has and the definitions lack, and is not deleted."`

	Unguarded       []string `json:"unguarded" doc:"The project's webhook and MCP tools that are not idempotent, and have neither a guard nor an approval."`
	UnlistedServers []string `json:"unlisted_servers,omitempty" doc:"MCP servers that did not list their tools in time, so that unguarded has none of theirs."`

	NeedsForce bool `json:"needs_force,omitempty" doc:"Of a dry run: it prunes so much that the same request would be refused without force."`
}

// DefinitionName is a definition's place in a file.
type DefinitionName struct {
	Section string `json:"section" enum:"settings,events,tools,mcp_servers,agents,schedules,triggers"`
	Name    string `json:"name,omitempty" doc:"The id of a schedule or a trigger that has no name of its own."`
}

// PlannedChange is one definition that an apply creates, updates or deletes.
type PlannedChange struct {
	DefinitionName
	Action string             `json:"action" enum:"create,update,delete" doc:"What is done to the definition."`
	Fields []spec.FieldChange `json:"fields,omitempty" doc:"Of an update: the fields that differ."`
	Secret string             `json:"secret,omitempty" doc:"A secret that was generated for a new definition, shown this once. Absent in a dry run."`

	SecretWithheld bool `json:"secret_withheld,omitempty" doc:"A secret was generated that a deploy key may not see. Rotate it with an admin key to get one."`
}

// Apply makes the project match a file, wholly or not at all. Its error lists the mistakes, each under its path in the file.
func (s *Service) Apply(ctx context.Context, caller core.Caller, req ApplyRequest) (plan Plan, err error) {
	file := spec.Members(req.Definitions.Definitions)
	file = slices.DeleteFunc(file, func(f spec.Field) bool { return f.Name == spec.SchemaKey })
	if len(file) == 0 {
		return plan, core.Invalidf("definitions", "there are none: write at least one section, such as agents")
	}
	propose := func(d *draft) error {
		d.fromFile, d.dryRun = true, req.DryRun
		keys := namesOf(d.sections, anySection.key)
		for _, f := range file {
			if d.hasEnoughMistakes() {
				break
			}
			if i := slices.Index(keys, f.Name); i < 0 {
				d.refuse(core.Invalidf(core.Cut(f.Name, 200), "is not a section: %s", spec.Suggest(f.Name, keys, "use "+strings.Join(keys, ", "))))
			} else if err := d.sections[i].match(ctx, core.Object(f.Value), req.Prune); err != nil {
				return err
			}
		}
		return nil
	}
	applied, err := s.edit(ctx, caller, propose, func(d *draft) error {
		plan = Plan{Changes: []PlannedChange{}, Kept: []DefinitionName{}}
		for _, section := range d.sections {
			if err := section.plan(ctx, &plan); err != nil {
				return err
			}
		}
		deleted := len(slices.DeleteFunc(slices.Clone(plan.Changes), func(c PlannedChange) bool { return c.Action != "delete" }))
		left := len(plan.Changes) - deleted + plan.Unchanged
		if plan.NeedsForce = deleted > max(left, freePrunes) && !req.Force; plan.NeedsForce && !req.DryRun {
			return core.Errorf(core.Conflict, "prune would delete %d definitions and the file has only %d, so it may be cut short: see the plan in a dry run, and add force if it is right", deleted, left)
		}
		return nil
	})
	if err != nil {
		return Plan{}, err
	}
	applied.noteUnguarded(ctx, &plan)
	return plan, nil
}

// plan adds the section's changes to a plan, with the definitions that the draft leaves alone.
func (s *section[D, T]) plan(ctx context.Context, into *Plan) error {
	for _, c := range s.changes {
		if c.unchanged {
			into.Unchanged++
			continue
		}
		planned := PlannedChange{DefinitionName: DefinitionName{s.section, c.name}, Action: c.verb, Fields: c.fields}
		if !s.draft.dryRun {
			planned.Secret, planned.SecretWithheld = c.generated, c.withheld
		}
		into.Changes = append(into.Changes, planned)
	}
	if s.naming == onlyOne || !s.draft.caller.May(s.read) {
		return nil
	}
	err := s.load(ctx)
	for _, doc := range s.untouched() {
		into.Kept = append(into.Kept, DefinitionName{s.section, s.handle(doc)})
	}
	return err
}
