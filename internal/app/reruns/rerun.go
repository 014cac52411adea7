// Package reruns runs an ended job's request again on its recorded results, and compares the two.
package reruns

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/app/admission"
	"github.com/nightshift-agents/nightshift/internal/app/definitions"
	"github.com/nightshift-agents/nightshift/internal/app/jobs"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/engine/registry"
	"github.com/nightshift-agents/nightshift/internal/platform/schema"
	"github.com/nightshift-agents/nightshift/internal/platform/telemetry"
	"github.com/nightshift-agents/nightshift/internal/store"
	"github.com/nightshift-agents/nightshift/internal/tool/guard"
)

// Service holds the use cases.
type Service struct {
	Store       *store.Store
	Registry    *registry.Cache
	Admission   *admission.Control
	Jobs        *jobs.Service
	Definitions *definitions.Service
}

// RerunRequest says what to run a job's request on. If it is empty, that is the agent's current version.
type RerunRequest struct {
	Definition *core.AgentSpec      `json:"definition,omitempty" doc:"A definition to run on, as for PUT. It is not saved."`
	Version    int                  `json:"version,omitempty" minimum:"1" maximum:"1000000000" doc:"A stored version of the agent to run on."`
	Tools      []core.RerunTool     `json:"tools,omitempty" maxItems:"512" doc:"Shown to the model in place of the project's webhook tools of the same names, or beside them. They are not saved."`
	Subagents  []core.RerunSubagent `json:"subagents,omitempty" maxItems:"32" doc:"The same for the agent's subagents."`

	MCPServers map[string]ServerRules `json:"mcp_servers,omitempty" doc:"The guards of MCP servers' tools, by the server's name, in place of the stored ones. A rerun heeds only pin and allow_repeats."`
}

// Rerun starts a job that runs an ended job's request again, with the same history. Its tool calls are answered from
// that job's transcript, and it sends nothing.
func (s *Service) Rerun(ctx context.Context, caller core.Caller, id uuid.UUID, r RerunRequest) (view.Job, error) {
	original, was, err := s.Store.JobWithPlan(ctx, caller.ProjectID, id)
	switch {
	case err != nil:
		return view.Job{}, err
	case was.Rerun != nil:
		return view.Job{}, core.Errorf(core.Conflict, "this job is itself a rerun: rerun its original, %s", was.Rerun.Of)
	case !original.Status.Final():
		return view.Job{}, core.Errorf(core.Conflict, "this job has not ended, so its transcript is not complete: wait for it, or cancel it")
	}
	_, steps, err := s.Store.Recording(ctx, id)
	if err != nil {
		return view.Job{}, err
	}
	n := core.NewJob{
		ID: core.NewID(), ProjectID: caller.ProjectID, Source: core.FromRerun, SourceID: &id, Visibility: core.Hidden, RunBy: &caller, Request: *steps[0].Request,
		Plan: core.Plan{RequiredTools: was.RequiredTools, Signed: was.Signed, Trace: telemetry.TraceParent(ctx), Rerun: &core.Rerun{
			Of: id, Grant: was.Grant, ClientTools: was.ClientTools, Parent: was.Parent, Tools: r.Tools, Subagents: r.Subagents, MCPGuards: r.mcpGuards(),
		}},
	}
	if n.Plan.Agent, err = s.rerunAgent(ctx, caller, was, r); err != nil {
		return view.Job{}, err
	}
	if _, err := jobs.CheckInputs(n.Plan.Agent, n.Request.Inputs); err != nil {
		return view.Job{}, core.Errorf(core.Conflict, "the definition does not take this job's inputs: %v", err)
	}
	if err := cmp.Or(r.checkTools(), s.Registry.Ready(ctx, n.Plan.Agent)); err != nil {
		return view.Job{}, err
	}
	if err := s.Admission.Admit(ctx, caller.ProjectID); err != nil {
		return view.Job{}, err
	}
	job, err := s.Jobs.Accept(ctx, n)
	if refusal, ok := errors.AsType[*core.Error](err); ok && refusal.Field == "attachments" {
		err = core.Errorf(core.Conflict, "one of this job's attachments has been deleted, so its request cannot be run again")
	}
	return view.OfJob(caller, job), err
}

// rerunAgent returns the definition that a rerun asks for.
func (s *Service) rerunAgent(ctx context.Context, caller core.Caller, was core.Plan, r RerunRequest) (a core.Agent, err error) {
	name := was.Agent.Name
	switch {
	case r.Definition != nil && r.Version != 0:
		return a, core.Invalidf("version", "cannot be sent with a definition: remove one of them")
	case r.Definition != nil:
		a, err = core.Agent{Name: name, AgentSpec: *r.Definition}, core.Within("definition", s.Definitions.CheckAgent(name, *r.Definition))
	case r.Version != 0:
		var stored core.AgentVersion
		if stored, err = s.Store.AgentVersion(ctx, caller.ProjectID, name, r.Version); core.KindOf(err) == core.NotFound {
			return a, core.Invalidf("version", "%v", err)
		}
		a = stored.Agent
	default:
		var revision int64
		if revision, err = s.Store.Revision(ctx, caller); err == nil {
			a, err = s.Registry.Agent(ctx, caller.ProjectID, revision, name)
		}
	}
	if core.KindOf(err) == core.NotFound {
		return a, core.Errorf(core.Conflict, "the agent %q no longer exists, or is switched off: send a definition or a version to run on", name)
	}
	// A subagent that has no model uses its parent's.
	if a = s.Registry.WithModel(a); was.Parent != nil {
		a.Model = cmp.Or(a.Model, was.Agent.Model)
	}
	return a, err
}

func (r RerunRequest) mcpGuards() map[string]map[string]core.Guards {
	guards := map[string]map[string]core.Guards{}
	for name, rules := range r.MCPServers {
		guards[name] = rules.Tools
	}
	return guards
}

func (r RerunRequest) checkTools() (err error) {
	if _, err := serversOf(r.MCPServers); err != nil {
		return err
	}
	for i, t := range r.Tools {
		err = cmp.Or(err, schema.Check(fmt.Sprintf("tools[%d].parameters", i), t.Parameters), core.Within(fmt.Sprintf("tools[%d]", i), guard.Check(t.Guards, t.Parameters)))
	}
	for i, child := range r.Subagents {
		err = cmp.Or(err, schema.Check(fmt.Sprintf("subagents[%d].input_schema", i), child.InputSchema))
	}
	return err
}
