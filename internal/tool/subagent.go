package tool

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
)

func subagentEntry(plan core.Plan, name string, defined map[string]core.Agent) (e Entry, obstacle string) {
	e.Name, e.Kind = name, core.KindSubagent
	child, ok := defined[name]
	switch {
	case !ok:
		return e, "the agent is not defined"
	case plan.Depth() >= core.MaxDepth:
		return e, fmt.Sprintf("subagents nest to a depth of at most %d", core.MaxDepth)
	}
	e.Subagent = &child
	e.Description = strings.TrimSpace(fmt.Sprintf("Hands a task to the %s agent and returns its result. %s", name, child.Description))
	e.Parameters = withQuery(child.InputSchema, false)
	return e, ""
}

// OfferAttachments gives each subagent that has a model an argument by which the files are passed on to it.
func (c *Catalog) OfferAttachments(files []core.File) {
	if len(files) == 0 {
		return
	}
	for i, e := range c.Entries {
		if e.Kind == core.KindSubagent && e.Subagent.Model != "" {
			c.Entries[i].Parameters, c.Entries[i].attachments = withQuery(e.Subagent.InputSchema, true), files
		}
	}
}

// withQuery adds the task to an agent's input schema, so that calling it looks like submitting to it.
func withQuery(inputs core.Object, withAttachments bool) core.Object {
	whole := map[string]json.RawMessage{"additionalProperties": []byte("false")}
	properties, required := map[string]json.RawMessage{}, []string{}
	// The schema was checked when it was saved, and a part that is absent keeps its default.
	_ = json.Unmarshal(inputs, &whole)
	_ = json.Unmarshal(whole["properties"], &properties)
	_ = json.Unmarshal(whole["required"], &required)
	properties["query"] = []byte(`{"type":"string","minLength":1,"description":"The task, with all that the agent needs to know."}`)
	if withAttachments {
		properties["attachments"] = []byte(`{"type":"boolean","description":"True gives the agent the files that the user attached last. It sees none otherwise."}`)
	}
	whole["type"], whole["properties"], whole["required"] = []byte(`"object"`), core.JSON(properties), core.JSON(append(required, "query"))
	return core.JSON(whole)
}

// Delegate returns what a call to a subagent runs under. The child has its parent's grant, reaches no webhook or
// MCP tool that the parent does not, gets no client tool, and has at most the time that the parent has left.
func (c Catalog) Delegate(job core.Job, parent core.Plan, call core.Step, timeLeft time.Duration) (core.Plan, core.Request) {
	lineage := core.Lineage{
		RootID: job.ID, RootSession: job.SessionID, RootSource: job.Source,
		MaxSteps: parent.Agent.StepLimit(), MaxTokens: parent.Agent.MaxTokens, MaxCost: parent.Agent.MaxCost,
	}
	if parent.Parent != nil {
		lineage = *parent.Parent
	}
	lineage.ParentID, lineage.Depth, lineage.Reach = job.ID, parent.Depth()+1, nil
	for _, e := range c.Entries {
		if e.Kind.Remote() {
			lineage.Reach = append(lineage.Reach, reachName(e.Tool))
		}
	}
	entry, _ := c.Find(call.Tool)
	plan := core.Plan{Agent: *entry.Subagent, Grant: parent.Grant, Parent: &lineage, FirstTry: parent.FirstTry, Signed: parent.Signed, RulesVersion: parent.RulesVersion, Trace: parent.Trace}
	plan.Agent.TimeoutSeconds = max(int(min(plan.Agent.Timeout(), timeLeft).Seconds()), 1)

	// The arguments have been checked against withQuery's schema.
	var request core.Request
	var inputs map[string]json.RawMessage
	_ = json.Unmarshal(call.Arguments, &inputs)
	_ = json.Unmarshal(inputs["query"], &request.Query)
	if entry.attachments != nil {
		if string(inputs["attachments"]) == "true" {
			request.Attachments = entry.attachments
		}
		delete(inputs, "attachments")
	}
	if delete(inputs, "query"); len(inputs) > 0 {
		request.Inputs = core.JSON(inputs)
	}
	return plan, request
}

// reachName holds the kind too, so that a child cannot reach a tool that lost a name clash in its parent.
func reachName(t core.Tool) string { return string(t.Kind) + ":" + t.Name }
