package view

import "github.com/nightshift-agents/nightshift/internal/core"

// Verdict sums up a comparison.
type Verdict string

// The verdicts. Inconclusive means that the rerun was stopped by something other than its definition.
const (
	Same         Verdict = "same"
	Changed      Verdict = "changed"
	Inconclusive Verdict = "inconclusive"
)

// The things that can differ between a job and its rerun.
const (
	ToolCallsChanged = "tool_calls"
	StatusChanged    = "status"
	ResultChanged    = "result"
)

// Comparison says how a rerun differs from its original job.
type Comparison struct {
	Verdict   Verdict        `json:"verdict" enum:"same,changed,inconclusive" doc:"inconclusive if the rerun was cancelled, or its model or Nightshift failed."`
	Changes   []string       `json:"changes" enum:"tool_calls,status,result" doc:"What differs. status includes the error_code. result is compared only if both completed and either has an output_schema."`
	ToolCalls []ComparedCall `json:"tool_calls" doc:"The calls that only the original made, and then all of the rerun's, in order."`
	Original  Job            `json:"original" doc:"The job that was rerun."`
	Rerun     Job            `json:"rerun" doc:"Its rerun."`
}

// CallChange says in which of the two jobs a call was made.
type CallChange string

// What can have become of a call.
const (
	CallKept    CallChange = "same"
	CallAdded   CallChange = "added"
	CallRemoved CallChange = "removed"
	CallMoved   CallChange = "moved"
)

// ComparedCall is a tool call of a job, of its rerun, or of both.
type ComparedCall struct {
	Change       CallChange  `json:"change" enum:"same,added,removed,moved" doc:"added: only the rerun made it, so it got no recorded result. removed: only the original did. moved: it now follows a call that it came before."`
	Tool         string      `json:"tool" doc:"The tool's name."`
	Arguments    core.Object `json:"arguments,omitempty" doc:"As the tool got them, or would have."`
	RawArguments string      `json:"raw_arguments,omitempty" doc:"What the model wrote in place of arguments, if that is not a JSON object."`
}
