package core

import (
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func stateAfter(steps ...Step) *CallState {
	for i := range steps {
		steps[i].CallID, steps[i].Tool = "c", "refund"
	}
	return StateOf("c", steps)
}

func TestWhatIsKnownOfACallWhoseJobStopped(t *testing.T) {
	t.Parallel()
	asked, sent, queued := Step{Kind: ApprovalAsked}, Step{Kind: ToolCalled}, Step{Kind: ToolQueued}
	retrying := Step{Kind: ToolRetrying, Outcome: CallFailed}
	for _, c := range []struct {
		steps   []Step
		phase   CallPhase
		outcome CallOutcome
	}{
		{nil, CallNew, CallDropped},
		{[]Step{asked}, CallHeld, CallDropped},
		{[]Step{asked, {Kind: ApprovalDecided}}, CallDenied, CallDropped},
		{[]Step{asked, {Kind: ApprovalDecided, Approved: true}, queued}, CallApproved, CallDropped},
		{[]Step{queued, sent}, CallInFlight, CallUnknown},
		{[]Step{sent, retrying, queued}, CallAwaitsRetry, CallFailed},
		{[]Step{sent, retrying, {Kind: ToolResent}}, CallInFlight, CallUnknown},
		{[]Step{sent, {Kind: ToolPending}}, CallAwaitsResult, CallUnknown},
		{[]Step{sent, {Kind: ToolReturned, Outcome: CallSucceeded}, retrying}, CallAnswered, CallSucceeded},
	} {
		state := stateAfter(c.steps...)
		assert.Equal(t, c.phase, state.Phase, c.steps)
		assert.Equal(t, c.outcome, state.Result("it stopped").Outcome, c.steps)
	}
}

func TestACallThatMayHaveRunNeverCountsAsDropped(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	later := []StepKind{ToolQueued, ToolRetrying, ToolResent, ToolPending, ToolReturned}
	for range 1000 {
		steps := []Step{{Kind: ToolCalled}}
		for range random.IntN(6) {
			steps = append(steps, Step{Kind: later[random.IntN(len(later))], Outcome: CallFailed})
		}
		require.NotEqual(t, CallDropped, stateAfter(steps...).Result("it stopped").Outcome, steps)
	}
}

// constantsOf returns the values of a file's string constants of one type.
func constantsOf(t *testing.T, file, typeName string) (values []string) {
	parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, 0)
	require.NoError(t, err)
	for node := range ast.Preorder(parsed) {
		if spec, ok := node.(*ast.ValueSpec); ok {
			if name, ok := spec.Type.(*ast.Ident); ok && name.Name == typeName {
				value, err := strconv.Unquote(spec.Values[0].(*ast.BasicLit).Value)
				require.NoError(t, err)
				values = append(values, value)
			}
		}
	}
	return values
}

func TestTheAPIListsEveryStepAndWait(t *testing.T) {
	t.Parallel()
	listed := func(of any, name string) []string {
		field, _ := reflect.TypeOf(of).FieldByName(name)
		return strings.Split(field.Tag.Get("enum"), ",")
	}
	assert.ElementsMatch(t, constantsOf(t, "step.go", "StepKind"), listed(Entry{}, "Type"))
	// A job that waits for its turn or for a worker is shown as queued or running.
	assert.ElementsMatch(t, constantsOf(t, "progress.go", "WaitReason"), append(listed(JobWait{}, "Reason"), "turn", "worker"))
}
