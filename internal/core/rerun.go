package core

import "github.com/google/uuid"

// Rerun is the part of a plan that makes its job a rerun: an earlier job's request, run again on recorded tool results.
//
// The plan's own grant is empty, so it reaches no tool and names no end-user. What the original job was granted is kept
// here, and only decides which tools the model is shown.
type Rerun struct {
	// Of is the original job.
	Of uuid.UUID `json:"of"`

	Grant       Grant        `json:"grant"`
	ClientTools []ClientTool `json:"client_tools,omitempty"`
	Parent      *Lineage     `json:"parent,omitempty"`

	// Tools and Subagents replace the project's webhook tools and agents of the same names, or are added to them.
	Tools     []RerunTool     `json:"tools,omitempty"`
	Subagents []RerunSubagent `json:"subagents,omitempty"`
	// MCPGuards replaces the guards of some MCP servers, by the names of the server and of its tools.
	MCPGuards map[string]map[string]Guards `json:"mcp_guards,omitempty"`
}

// RerunTool is a webhook tool as the model of a rerun is shown it.
type RerunTool struct {
	ToolSpec
	Idempotent bool `json:"idempotent,omitempty" doc:"The model may repeat a call."`
	Guards
}

// RerunSubagent is a subagent as the model of a rerun is shown it.
type RerunSubagent struct {
	Name        string `json:"name" minLength:"1" maxLength:"64"`
	Description string `json:"description,omitempty" maxLength:"4000" doc:"Tells the model when to delegate to it."`
	InputSchema Object `json:"input_schema,omitempty" doc:"JSON Schema of its own inputs."`
}

// Shown returns the plan that decides which tools the model is shown. It differs from the plan itself only for a rerun.
func (p Plan) Shown() Plan {
	if r := p.Rerun; r != nil {
		p.Grant, p.ClientTools, p.Parent = r.Grant, r.ClientTools, r.Parent
	}
	return p
}
