package core

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"
)

// CallOutcome says what came of a tool call.
type CallOutcome string

// The outcomes of a call that was sent.
const (
	CallSucceeded CallOutcome = "succeeded"
	CallFailed    CallOutcome = "failed"
	// CallUnknown means that the call may or may not have taken effect.
	CallUnknown CallOutcome = "unknown"
)

// The outcomes of a call that was never sent.
const (
	// CallRefused means that the tool was out of reach, the arguments were invalid or an approval was denied.
	CallRefused CallOutcome = "refused"
	// CallWithheld means that the call would have repeated a side effect.
	CallWithheld CallOutcome = "withheld"
	// CallDropped means that the job failed before the call's turn came.
	CallDropped CallOutcome = "dropped"
)

// Answer makes the step that answers a call. Every result passes through here, so none is longer than MaxToolResult.
func (c Call) Answer(outcome CallOutcome, text string) Step {
	return Step{Kind: ToolReturned, CallID: c.ID, Tool: c.Name, Outcome: outcome, Text: Cut(text, MaxToolResult), IsError: outcome != CallSucceeded}
}

// Returned answers a call with the tool's own result.
func (c Call) Returned(text string, failed bool) Step {
	if failed {
		return c.Answer(CallFailed, text)
	}
	step := c.Answer(CallSucceeded, text)
	if len(c.Keep) > 0 && step.Text != text && json.Valid([]byte(text)) {
		step.Kept = string(JSON(prune(Decode([]byte(text)), c.Keep)))
	}
	return step
}

// quotedReply is how much of a reply the reason for an unknown outcome quotes, in characters.
const quotedReply = 300

// Unknown answers a call that may or may not have taken effect. Whatever was received, such as a gateway's error page, comes first.
func (c Call) Unknown(cause, received string) Step {
	text := fmt.Sprintf("'%s': outcome unknown. It was sent, but %s, so it may or may not have taken effect. "+
		"Do not call it again: check with another tool if you can, or say that the outcome is unknown.", c.Name, cause)
	if received != "" {
		text = Cut(received, MaxToolResult-utf8.RuneCountInString(text)-1) + "\n" + text
	}
	step := c.Answer(CallUnknown, text)
	step.Reason = strings.TrimSpace(Cut(received, quotedReply) + "\nIt was sent, but " + cause + ".")
	return step
}

// SentOutcome is the outcome of a ToolReturned step whose call was sent. Release 0.1.0 stored no outcome
// and did not tell a failure from a lost answer, so its failures all count as unknown.
func (s Step) SentOutcome() CallOutcome {
	if s.IsError {
		return cmp.Or(s.Outcome, CallUnknown)
	}
	return CallSucceeded
}

// ResultPath begins the path of every result_url.
const ResultPath = "/tool-results/"

// HideSecret takes the call's ResultSecret out of a handler's text, in case the handler has echoed its result_url.
func (c Call) HideSecret(text string) string {
	if c.ResultSecret == "" {
		return text
	}
	return strings.ReplaceAll(text, c.ResultSecret, "[hidden]")
}

// NotCalled answers a call that was never sent, and says why.
func (c Call) NotCalled(outcome CallOutcome, why string) Step {
	return c.Unsent(outcome, fmt.Sprintf("'%s' was not called: %s.", c.Name, why))
}

// Unsent answers a call that has no ToolCalled step, so its answer carries the arguments.
func (c Call) Unsent(outcome CallOutcome, text string) Step {
	step := c.Answer(outcome, text)
	step.Arguments, step.RawArguments = c.ShownArguments()
	return step
}

// ShownArguments returns the call's arguments as an object or, if the model wrote anything else, as text.
func (c Call) ShownArguments() (object Object, raw string) {
	if strings.HasPrefix(strings.TrimSpace(c.Arguments), "{") && utf8.ValidString(c.Arguments) && json.Valid([]byte(c.Arguments)) {
		return Object(c.Arguments), ""
	}
	return nil, Cut(c.Arguments, MaxToolResult)
}
