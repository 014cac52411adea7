package definitions

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/jobs"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/schema"
	"github.com/nightshift-agents/nightshift/internal/store"
)

var agentName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)

type agentChange = change[core.AgentSpec, core.Agent]

func agentKind() kind[core.AgentSpec, core.Agent] {
	return kind[core.AgentSpec, core.Agent]{
		section: "agents", noun: "agent", read: core.ReadDefinitions, write: core.WriteDefinitions, shown: reflect.TypeFor[view.Agent](),
		table:      func(db *store.Store) store.Table[core.Agent] { return db.Agents },
		identity:   func(a core.Agent) (uuid.UUID, string) { return a.ID, a.Name },
		blank:      func(name string) core.Agent { return core.Agent{ID: core.NewID(), Name: name} },
		definition: func(a core.Agent) core.AgentSpec { return a.AgentSpec },
		set:        (*Service).setAgent,
		version:    func(a core.Agent) int { return a.Version },
		references: func(ctx context.Context, d *draft, before, after *core.Agent) error {
			return errors.Join(numberVersion(ctx, d, before, after), agentReferences(ctx, d, before, after))
		},
	}
}

func (s *Service) setAgent(_ context.Context, _ core.Caller, target *core.Agent, spec core.AgentSpec) error {
	var err error
	// An agent that is stored already keeps its name, even if a later release has a built-in one with it.
	if _, taken := s.Registry.Builtin(target.Name); target.Instructions == "" && (taken || target.Name == "jobs") {
		err = core.Invalidf("name", "%q is reserved: choose another name", target.Name)
	}
	target.AgentSpec = spec
	return errors.Join(err, s.CheckAgent(target.Name, spec))
}

// CheckAgent returns every mistake in an agent that does not depend on the project's other definitions.
func (s *Service) CheckAgent(name string, spec core.AgentSpec) error {
	mistakes := []error{s.Registry.CheckMaxCost(spec), schema.Check("input_schema", spec.InputSchema), schema.Check("output_schema", spec.OutputSchema)}
	if !agentName.MatchString(name) {
		mistakes = append(mistakes, core.Invalidf("name", "must be 1 to 64 letters, digits, _ or -, starting with a letter or a digit"))
	}
	for i, child := range spec.Subagents {
		if slices.Contains(spec.Subagents[:i], child) {
			mistakes = append(mistakes, core.Invalidf(fmt.Sprintf("subagents[%d]", i), "%.80q appears twice: list it once", child))
		}
	}
	checkModel := func(field, model string) {
		if err := s.CheckModel(model); err != nil {
			mistakes = append(mistakes, core.Invalidf(field, "%v", err))
		}
	}
	if spec.Model != "" {
		checkModel("model", spec.Model)
	}
	for _, fallback := range spec.FallbackModels {
		checkModel("fallback_models", fallback)
	}
	for input := range schema.Fields(spec.InputSchema) {
		if slices.Contains(jobs.SubmitFields, input) {
			mistakes = append(mistakes, core.Invalidf("input_schema", "%q is a field of every submit: remove it, or rename it", input))
		}
	}
	return errors.Join(mistakes...)
}

// PutAgent defines an agent, or replaces its definition. The body is a core.AgentSpec. Jobs that were already accepted
// keep the old definition.
func (s *Service) PutAgent(ctx context.Context, caller core.Caller, name string, body core.Object) (view.Agent, error) {
	c, err := editOne(ctx, s, caller, func(d *draft) (*agentChange, error) { return d.agents.put(ctx, name, body) })
	return view.OfAgent(c.stored()), err
}

// DeleteAgent removes a definition. It returns Conflict while another agent, a schedule or a trigger names it.
func (s *Service) DeleteAgent(ctx context.Context, caller core.Caller, name string) error {
	_, err := editOne(ctx, s, caller, func(d *draft) (*agentChange, error) { return d.agents.remove(ctx, name) })
	if _, ok := s.Registry.Builtin(name); ok && core.KindOf(err) == core.NotFound {
		return core.Invalidf("name", "%q is built in and cannot be deleted: switch it off in the project's disabled_agents", name)
	}
	return err
}
