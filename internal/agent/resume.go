package agent

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// retryNote tells the model of a retry. It takes the failed job's error code.
const retryNote = "(The job stopped here (%s), and is now being retried. Carry on with the request, and give your whole answer. " +
	"Calls that were not made or not delivered, and subagents that were stopped, can be called now. " +
	"Do not repeat any other call that succeeded or whose outcome is unknown.)"

// maxListedCalls is how many of the calls before a retry a model is told of, where its conversation does not show them.
const maxListedCalls = 100

// resume goes on from where the turn before failed, in place of starting a new one. If the model simply never got to reply,
// as in an outage, it is sent the same conversation again.
func (t *transcript) resume(step core.Step) {
	t.closeCalls()
	retry, last := step.Request.Retry, &t.messages[len(t.messages)-1]
	note := fmt.Sprintf(retryNote, retry.Code)
	for _, tool := range retry.Cleared {
		note += fmt.Sprintf(" (A call to '%s' whose outcome was unknown has been found to have done nothing, so it can be made again.)", tool)
	}
	switch {
	case last.Role == core.Assistant:
		t.messages = append(t.messages, core.Message{Role: core.User, Text: note})
	case retry.Unfinished || len(retry.Cleared) > 0:
		// Some chat templates refuse a user's message right after a tool's.
		last.Text += "\n\n" + note
	}
	t.tellTimeIfStale(t.timeOf(step))
}

// pastNote lists the side effects from before a retry, for a model that is not shown the turn in which they were made.
// A subagent is told only of those that subagents made.
func pastNote(req core.Request) string {
	if list := listCalls(req.Past, req.Retry != nil); list != "" {
		return "\n\nAn earlier attempt at this work was stopped. It had sent these calls, which must not be made again:" + list
	}
	return ""
}

// listCalls writes a line for each side effect in some replies. Unless all is set, it takes only those of subagents.
func listCalls(replies []core.PastReply, all bool) string {
	var lines []string
	for _, reply := range replies {
		for _, result := range reply.Results {
			if !result.Repeatable && (reply.BySubagent || all) {
				lines = append(lines, fmt.Sprintf("\n- %s %s: %s", result.Tool, core.Cut(cmp.Or(result.RawArguments, string(result.Arguments)), 500), result.Outcome))
			}
		}
	}
	return strings.Join(lines[max(len(lines)-maxListedCalls, 0):], "")
}

// inherit starts a job's records from the calls that were made before its retry.
func (t *transcript) inherit(past []core.PastReply) {
	for _, reply := range past {
		var calls []*core.CallState
		for _, result := range reply.Results {
			if !result.Repeatable {
				t.ledger.inherited[keyOf(result.Tool, string(result.Arguments))] = &result
			}
			calls = append(calls, &core.CallState{Call: core.Call{Name: result.Tool}, Phase: core.CallAnswered, Sent: &result, Last: &result})
		}
		if !reply.BySubagent {
			t.missed.add(calls)
		}
	}
}
