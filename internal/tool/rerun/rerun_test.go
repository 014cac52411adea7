package rerun

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// stepsOf makes a job's steps from its replies, in which calls are separated by " + " and written as a tool's name and
// its arguments. Each call is sent, and its result is its number.
func stepsOf(replies ...string) (steps []core.Step) {
	made := 0
	for _, reply := range replies {
		message := &core.Message{}
		steps = append(steps, core.Step{Kind: core.Replied, Message: message})
		for written := range strings.SplitSeq(reply, " + ") {
			made++
			c := callOf(written)
			message.Calls = append(message.Calls, c)
			steps = append(steps, core.Step{Kind: core.ToolCalled, CallID: c.ID}, c.Returned(fmt.Sprint(made), false))
		}
	}
	return steps
}

func callOf(written string) core.Call {
	name, arguments, found := strings.Cut(written, " ")
	if !found {
		arguments = "{}"
	}
	return core.Call{ID: core.NewID().String(), Name: name, Arguments: arguments}
}

func ask(t *testing.T, box *Toolbox, written string) core.Step {
	step, err := box.Invoke(t.Context(), callOf(written))
	require.NoError(t, err)
	return step
}

func TestCallsGetTheResultsRecordedForEqualArgumentsInOrder(t *testing.T) {
	t.Parallel()
	original := stepsOf(`status {"id":1,"full":true}`, `status {"id":2}`, `status {"id":1,"full":true}`, `big {"n":12345678901234567890}`)
	box := NewToolbox(nil, original, nil)
	assert.Equal(t, "2", ask(t, box, `status {"id":2.0}`).Text)
	assert.Equal(t, "1", ask(t, box, `status { "full": true, "id": 1 }`).Text)
	assert.Equal(t, "3", ask(t, box, `status {"id":1,"full":true}`).Text)
	for _, unrecorded := range []string{`status {"id":1,"full":true}`, `status {"id":"2"}`, `other {"id":2}`, `big {"n":12345678901234567891}`} {
		step := ask(t, box, unrecorded)
		assert.Contains(t, step.Text, "no recorded result", unrecorded)
		assert.Equal(t, core.CallFailed, step.Outcome)
	}

	afterACrash := NewToolbox(nil, original, stepsOf(`status {"id":1,"full":true}`))
	assert.Equal(t, "3", ask(t, afterACrash, `status {"id":1,"full":true}`).Text)
}

func TestOnlyResultsFromOutsideAreRecords(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		started       core.StepKind
		outcome, want core.CallOutcome
		recorded      bool
	}{
		{core.ToolCalled, core.CallUnknown, core.CallUnknown, true},
		{core.ToolCalled, core.CallFailed, core.CallFailed, true},
		{core.ClientAsked, core.CallSucceeded, core.CallSucceeded, true},
		{core.ApprovalAsked, core.CallRefused, core.CallFailed, true},
		{core.ToolCalled, "", core.CallUnknown, true},
		{"", "", core.CallFailed, false},
		{"", core.CallRefused, core.CallFailed, false},
		{"", core.CallWithheld, core.CallFailed, false},
		{core.ApprovalAsked, core.CallDropped, core.CallFailed, false},
	} {
		steps := stepsOf("refund")
		steps[1].Kind, steps[2].Outcome, steps[2].IsError = c.started, c.outcome, c.outcome != core.CallSucceeded
		got := ask(t, NewToolbox(nil, steps, nil), "refund")
		assert.Equal(t, c.want, got.Outcome, c)
		assert.Equal(t, c.recorded, got.Text == "1", c)
	}
}

func changesOf(original, rerun []core.Step) string {
	var changes []string
	for _, c := range compareCalls(callsIn(original), callsIn(rerun)) {
		changes = append(changes, c.Tool+" "+string(c.Change))
	}
	return strings.Join(changes, ", ")
}

func TestCallsAreComparedByValueAndByOrderAcrossReplies(t *testing.T) {
	t.Parallel()
	for want, jobs := range map[string][2]string{
		"a same":                     {`a {"x":1,"y":2}`, `a {"y":2,"x":1.0}`},
		"b same, a same":             {"a + b", "b + a"},
		"b same, a same, c same":     {"a + b; c", "b; a + c"},
		"b same, a moved":            {"a; b", "b; a"},
		"a removed, a added, b same": {`a {"x":1}; b`, `a {"x":2}; b`},
		"a same, a added":            {"a", "a; a"},
		"a removed, a same":          {"a; a", "a"},
	} {
		assert.Equal(t, want, changesOf(stepsOf(strings.Split(jobs[0], "; ")...), stepsOf(strings.Split(jobs[1], "; ")...)))
	}
}

func TestAComparisonAccountsForEveryCallOfBothJobs(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(15, 4))
	job := func() []core.Step {
		replies := make([]string, random.IntN(6))
		for i := range replies {
			replies[i] = []string{"a", "b", "c", "a + b", "c + a + a"}[random.IntN(5)]
		}
		return stepsOf(replies...)
	}
	for range 500 {
		original, rerun := job(), job()
		changes := changesOf(original, rerun)
		both := strings.Count(changes, "same") + strings.Count(changes, " moved")
		assert.Len(t, callsIn(original), both+strings.Count(changes, "removed"))
		assert.Len(t, callsIn(rerun), both+strings.Count(changes, "added"))
		assert.Equal(t, view.Same, Compare(Transcript{Steps: original}, Transcript{Steps: original}).Verdict)
	}
}

func TestVerdicts(t *testing.T) {
	t.Parallel()
	completed := func(result string, structured bool) Transcript {
		return Transcript{Job: view.Job{Status: core.Completed, Result: core.Object(result)}, Structured: structured}
	}
	ended := func(code core.FailureCode, modelCalls int) Transcript {
		return Transcript{Job: view.Job{Status: core.Failf(code, "").Status(), ErrorCode: &code, ModelCalls: modelCalls}}
	}
	done := completed(`{"text":"Done."}`, false)
	for want, jobs := range map[string][][2]Transcript{
		"same []": {
			{done, completed(`{"text":"It is done."}`, false)},
			{completed(`{"a":1,"b":2}`, true), completed(`{"b":2.0,"a":1}`, true)},
			{ended(core.CodeMaxSteps, 3), ended(core.CodeMaxSteps, 5)},
		},
		"changed [result]":      {{completed(`{"a":1}`, true), completed(`{"a":2}`, true)}, {completed(`{"a":1}`, true), done}},
		"changed [status]":      {{done, ended(core.CodeTimeout, 3)}, {ended(core.CodeMaxSteps, 3), ended(core.CodeStuck, 3)}, {ended(core.CodeModel, 1), done}},
		"inconclusive [status]": {{done, ended(core.CodeTimeout, 0)}, {done, ended(core.CodeModel, 1)}, {done, ended(core.CodeCancelled, 1)}},
		"inconclusive []":       {{ended(core.CodeModel, 0), ended(core.CodeModel, 0)}},
	} {
		for i, pair := range jobs {
			got := Compare(pair[0], pair[1])
			assert.Equal(t, want, fmt.Sprint(got.Verdict, " ", got.Changes), i)
		}
	}
}
