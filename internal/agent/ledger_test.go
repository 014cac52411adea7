package agent

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// asAsked is a handler that fails, or loses its answer, if the arguments say so.
func asAsked(call core.Call) core.Step {
	if strings.Contains(call.Arguments, "lose") {
		return call.Unknown("no answer came", "")
	}
	crashed := strings.Contains(call.Arguments, "crash")
	step := call.Returned("receipt 7", crashed || strings.Contains(call.Arguments, "fail"))
	step.Uncertain = crashed
	return step
}

func TestWhichRepeatsAreSent(t *testing.T) {
	t.Parallel()
	const lost, failing, crashing = `refund {"do":"lose"}`, `refund {"do":"fail"}`, `refund {"do":"crash"}`
	// Replies are separated by "|", and the calls of one reply by ";".
	for name, c := range map[string]struct {
		replies, want string
		code          core.FailureCode
	}{
		"in one reply":                 {replies: "refund;refund", want: "succeeded withheld"},
		"in one reply, failing":        {replies: failing + ";" + failing, want: "failed withheld"},
		"after a success":              {replies: "refund|refund", want: "succeeded withheld"},
		"written differently":          {replies: `refund {"a":1.50,"b":"é"}|refund { "b":"\u00e9", "a":15e-1 }`, want: "succeeded withheld"},
		"wrapped in a string":          {replies: `refund {"a":1}|refund "{\"a\":1}"`, want: "succeeded withheld"},
		"with another long number":     {replies: `refund {"a":9007199254740993}|refund {"a":9007199254740992}`, want: "succeeded succeeded"},
		"after a read":                 {replies: "refund|status|refund", want: "succeeded succeeded withheld"},
		"after another call failed":    {replies: "refund|" + failing + "|refund", want: "succeeded failed withheld"},
		"after another call was lost":  {replies: "refund|" + lost + "|refund", want: "succeeded unknown withheld"},
		"after another side effect":    {replies: "refund|email|refund", want: "succeeded succeeded withheld"},
		"after a 500":                  {replies: crashing + "|email|" + crashing, want: "failed succeeded withheld"},
		"allowed, after a side effect": {replies: "lock|email|lock|lock", want: "succeeded succeeded succeeded withheld"},
		"allowed, after a 500":         {replies: `lock {"do":"crash"}|lock {"do":"crash"}`, want: "failed failed"},
		"allowed, but unknown":         {replies: `lock {"do":"lose"}|email|lock {"do":"lose"}`, want: "unknown succeeded withheld"},
		"a whole reply again":          {replies: "refund;email|refund;email", want: "succeeded succeeded withheld withheld"},
		"after a failure":              {replies: failing + "|" + failing, want: "failed failed"},
		"unknown, whatever came since": {replies: lost + "|email|" + lost, want: "unknown succeeded withheld"},
		"polling":                      {replies: "status;status" + strings.Repeat("|status", 9), want: "succeeded" + strings.Repeat(" succeeded", 10)},
		"retrying between fixes": {
			replies: failing + `|email {"n":1}|` + failing + `|email {"n":2}|` + failing + `|email {"n":3}|` + failing + "|" + failing,
			want:    strings.Repeat("failed succeeded ", 3) + "failed failed",
		},

		"stuck on a success":   {strings.Repeat("refund|", 9), "succeeded withheld withheld withheld withheld dropped", core.CodeStuck},
		"stuck on a failure":   {strings.Repeat(failing+"|", 9), strings.Repeat("failed ", 5) + "dropped", core.CodeStuck},
		"stuck on a refusal":   {strings.Repeat("absent|", 9), strings.Repeat("refused ", 5) + "dropped", core.CodeStuck},
		"stuck between checks": {strings.Repeat(lost+"|status|", 9), "unknown" + strings.Repeat(" succeeded withheld", 5) + " succeeded dropped", core.CodeStuck},
		"stuck in a cycle":     {strings.Repeat("refund|email|", 9), "succeeded succeeded " + strings.Repeat("withheld ", 9) + "dropped", core.CodeStuck},
	} {
		var replies []core.Message
		for reply := range strings.SplitSeq(c.replies, "|") {
			replies = append(replies, calls(strings.Split(reply, ";")...))
		}
		f := newFixture(t, replies...)
		f.handler = asAsked
		assert.Equal(t, c.code, cmp.Or(f.run().Failure, &core.Failure{}).Code, name)
		assert.Equal(t, c.want, f.outcomes(), name)
		assert.Len(t, f.sent, len(f.stepsOf(core.ToolCalled)), name)
	}
}

func TestAWithheldCallGetsTheEarlierResultAndTheReason(t *testing.T) {
	t.Parallel()
	f := newFixture(t, calls(`refund {"order":"A-1"}`), calls(`refund {"order":"A-1"}`))
	f.handler = asAsked
	f.run()
	assert.Equal(t, "'refund' was withheld and not sent again: the same call has already succeeded. The earlier result:\nreceipt 7", f.lastTold().Text)
	assert.False(t, f.lastTold().IsError)
	assert.JSONEq(t, `{"order":"A-1"}`, string(f.stepsOf(core.ToolReturned)[1].Arguments))
}

func TestACycleWhoseResultsChangeIsNotStuck(t *testing.T) {
	t.Parallel()
	f := newFixture(t, slices.Repeat([]core.Message{calls(`lock {"on":true}`), calls(`lock {"on":false}`)}, 10)...)
	f.handler = func(call core.Call) core.Step { return call.Returned(call.ID, false) }
	assert.Nil(t, f.run().Failure)
	assert.Len(t, f.sent, 20)
}

func TestALaterJobMayMakeTheSameCall(t *testing.T) {
	t.Parallel()
	f := newFixture(t, calls("refund"), says("done"), calls("refund"))
	f.run()
	f.accept("once more")
	f.run()
	assert.Len(t, f.sent, 2)
}

func TestAFailureStoredWithoutAnOutcomeIsNotRepeated(t *testing.T) {
	t.Parallel()
	f, call := newFixture(t), core.Call{ID: "call_1", Name: "refund", Arguments: "{}"}
	f.steps = append(f.steps,
		core.Step{Kind: core.Replied, Message: &core.Message{Role: core.Assistant, Calls: []core.Call{call}}},
		core.Step{Kind: core.ToolCalled, CallID: call.ID, Tool: call.Name, ToolKind: core.KindWebhook, Arguments: core.Object("{}")},
		core.Step{Kind: core.ToolReturned, CallID: call.ID, Tool: call.Name, Text: "'refund' returned 504: ", IsError: true})
	f.script(calls("refund"))
	f.run()
	assert.Empty(t, f.sent)
	assert.Contains(t, f.lastTold().Text, "outcome is unknown")
}

func TestARepeatAsksForNoSecondApproval(t *testing.T) {
	t.Parallel()
	for approved, want := range map[bool]string{true: "succeeded withheld", false: "refused withheld"} {
		f := newFixture(t, calls("wire", "wire"))
		require.Equal(t, core.ForApproval, f.run().Wait.Reason)
		f.steps = append(f.steps, core.Step{Kind: core.ApprovalDecided, CallID: f.stepsOf(core.ApprovalAsked)[0].CallID, Approved: approved})
		require.NotNil(t, f.run().Result)
		assert.Equal(t, want, f.outcomes())
		assert.Len(t, f.stepsOf(core.ApprovalAsked), 1)
	}
}

func TestAClientToolIsNotAskedTwice(t *testing.T) {
	t.Parallel()
	f := newFixture(t, calls("click", "click"), calls("click"))
	require.Equal(t, core.ForClient, f.run().Wait.Reason)
	f.steps = append(f.steps, core.Call{ID: f.stepsOf(core.ClientAsked)[0].CallID}.Returned("clicked", false))
	require.NotNil(t, f.run().Result)
	assert.Equal(t, "succeeded withheld withheld", f.outcomes())
}

func TestASubagentIsStartedAgainOnlyIfItCannotHaveActed(t *testing.T) {
	t.Parallel()
	for want, child := range map[string]core.Job{
		"succeeded withheld": {Status: core.Completed, ModelCalls: 2},
		"unknown withheld":   {Status: core.Failed, ModelCalls: 2},
		"failed failed":      {Status: core.Failed},
	} {
		f := newFixture(t, calls("helper"), calls("helper"))
		child.ErrorCode, child.Error = new(core.CodeTimeout), new("too slow")
		f.child = child
		f.run()
		assert.Equal(t, want, f.outcomes())
	}
}

func TestCallsThatAreNeverSentKeepTheirArguments(t *testing.T) {
	t.Parallel()
	f := newFixture(t, calls(`absent {"a":1}`, `refund {"a":`), calls(`refund {"a":2}`))
	f.agent.MaxSteps = 2
	assert.Equal(t, core.CodeMaxSteps, f.run().Failure.Code)
	assert.Equal(t, "refused refused dropped", f.outcomes())
	var arguments []string
	for step := range slices.Values(f.stepsOf(core.ToolReturned)) {
		arguments = append(arguments, string(step.Arguments)+"/"+step.RawArguments)
	}
	assert.Equal(t, []string{`{"a":1}/`, `/{"a":`, `{"a":2}/`}, arguments)
}
