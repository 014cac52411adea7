package core

import (
	"github.com/google/uuid"
)

// Retry marks the request of a job that carries a failed one on.
type Retry struct {
	Of   uuid.UUID   `json:"of"`
	Code FailureCode `json:"code"`
	// Unfinished says that the failed job asked for calls that did not run, or for a subagent that was stopped.
	Unfinished bool `json:"unfinished,omitempty"`
	// Cleared names the tool of each call whose unknown outcome has since been resolved as failed.
	Cleared []string `json:"cleared,omitempty"`
}

// PastReply records what came of one reply's calls in a job that failed. A retry holds these itself, so it repeats nothing
// even if that job is deleted, or is compacted out of the conversation.
type PastReply struct {
	// Results are ToolReturned steps. One that is not Repeatable has its call's Arguments, and that call must not be made again.
	// Its RawArguments are what the model wrote, if that differs.
	Results    []Step `json:"results"`
	BySubagent bool   `json:"by_subagent,omitempty"`
}

// pastResult is how much of a result a PastReply keeps, in characters.
const pastResult = 2000

// PastReplies reads the steps of one job that has ended. It leaves out the calls that were refused, withheld or dropped,
// and reports whether the job left work undone as Retry.Unfinished describes.
func PastReplies(steps []Step, bySubagent bool) (replies []PastReply, unfinished bool) {
	for _, calls := range CallsIn(steps) {
		reply := PastReply{BySubagent: bySubagent}
		for _, call := range calls {
			result := pastCall(call)
			unfinished = unfinished || result.Outcome == CallDropped || result.Undelivered || result.ToolKind == KindSubagent && result.IsError
			if result.Undelivered || result.Outcome == CallSucceeded || result.Outcome == CallFailed || result.Outcome == CallUnknown {
				reply.Results = append(reply.Results, result)
			}
		}
		if len(reply.Results) > 0 {
			replies = append(replies, reply)
		}
	}
	return replies, unfinished
}

// pastCall is what a retry keeps of a call.
func pastCall(call *CallState) Step {
	last, sent := call.Result("its job ended"), call.Sent
	result := Step{CallID: call.ID, Tool: call.Name, Outcome: last.Outcome, IsError: last.IsError, Undelivered: last.Undelivered, Text: Cut(last.Text, pastResult)}
	if sent != nil {
		result.ToolKind, result.Outcome = sent.ToolKind, last.SentOutcome()
		// A subagent that was stopped may be asked again, because the calls that it made are on record too.
		result.Repeatable = sent.Repeatable || sent.ToolKind == KindSubagent && result.IsError
	}
	if result.Repeatable = result.Repeatable || !call.MayHaveActed(last); !result.Repeatable {
		if result.Arguments = Object(call.Arguments); call.Written != call.Arguments {
			result.RawArguments = call.Written
		}
	}
	return result
}
