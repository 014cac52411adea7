package agent

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model"
)

var errWorkerDied = errors.New("the worker died")

// fixture is one session in memory. It is a Run's Journal, Toolbox and Model.
type fixture struct {
	t     *testing.T
	agent core.AgentSpec
	tools []core.Tool
	// model answers each request, and handler each call. By default a call succeeds with "done".
	model   func(req model.Request) (model.Reply, error)
	handler func(call core.Call) core.Step
	// dies, if set, says whether the worker dies just before a write.
	dies func(steps []core.Step) bool
	// child is how every subagent ends.
	child core.Job
	// full, if set, says whether a call to a tool with a MaxConcurrency finds no place.
	full func(call core.Call) bool
	// down says that the MCP server lists no tools.
	down     bool
	required []string

	steps    []core.Step
	requests []model.Request
	retrying core.Retrying
	mu       sync.Mutex
	sent     []core.Call
}

func newFixture(t *testing.T, replies ...core.Message) *fixture {
	f := &fixture{t: t, agent: core.AgentSpec{Model: "test/model"}, tools: []core.Tool{
		{ToolSpec: core.ToolSpec{Name: "refund"}, Kind: core.KindWebhook},
		{ToolSpec: core.ToolSpec{Name: "email"}, Kind: core.KindMCP},
		{ToolSpec: core.ToolSpec{Name: "lock"}, Kind: core.KindWebhook, Guards: core.Guards{AllowRepeats: true}},
		{ToolSpec: core.ToolSpec{Name: "status"}, Kind: core.KindWebhook, Repeatable: true},
		{ToolSpec: core.ToolSpec{Name: "wire"}, Kind: core.KindWebhook, ApprovalWindow: time.Hour},
		{ToolSpec: core.ToolSpec{Name: "click"}, Kind: core.KindClient},
		{ToolSpec: core.ToolSpec{Name: "helper"}, Kind: core.KindSubagent},
	}}
	f.handler = func(call core.Call) core.Step { return call.Returned("done", false) }
	f.script(replies...)
	f.accept("go")
	return f
}

// script makes the model give the replies in turn, and then the answer "finished".
func (f *fixture) script(replies ...core.Message) {
	before := len(f.stepsOf(core.Replied))
	f.model = func(model.Request) (model.Reply, error) {
		if n := len(f.stepsOf(core.Replied)) - before; n < len(replies) {
			return model.Reply{Message: replies[n]}, nil
		}
		return model.Reply{Message: says("finished")}, nil
	}
}

func says(text string) core.Message { return core.Message{Role: core.Assistant, Text: text} }

// calls makes a reply from calls that are written as a tool's name, a space and its arguments.
func calls(written ...string) core.Message {
	reply := says("")
	for _, call := range written {
		name, arguments, found := strings.Cut(call, " ")
		if !found {
			arguments = "{}"
		}
		reply.Calls = append(reply.Calls, core.Call{Name: name, Arguments: arguments})
	}
	return reply
}

func (f *fixture) accept(query string) {
	f.steps = append(f.steps, core.Step{Kind: core.Accepted, At: core.Now(), Request: &core.Request{Query: query}})
}

// run works on the latest job until it ends or waits. Whenever its worker dies, a new one takes over from the stored steps.
func (f *fixture) run() Outcome {
	for {
		run := Run{Agent: f.agent, History: slices.Clone(f.steps), Model: f, Toolbox: f, Journal: f, Drain: f.t.Context(), OnRestart: func() {}}
		run.RequiredTools, run.RetryWindow = f.required, 5*time.Minute
		outcome, err := run.Continue(f.t.Context())
		if !errors.Is(err, errWorkerDied) {
			require.NoError(f.t, err)
			f.steps = append(f.steps, outcome.Unsaved...)
			return outcome
		}
	}
}

func (f *fixture) stepsOf(kind core.StepKind) []core.Step {
	return slices.DeleteFunc(slices.Clone(f.steps), func(s core.Step) bool { return s.Kind != kind })
}

// outcomes lists what came of each call, in the order in which the model made them.
func (f *fixture) outcomes() string {
	var list []string
	for _, reply := range f.stepsOf(core.Replied) {
		for _, call := range reply.Message.Calls {
			list = append(list, string(f.answerTo(call).Outcome))
		}
	}
	return strings.Join(list, " ")
}

func (f *fixture) answerTo(call core.Call) core.Step {
	if i := slices.IndexFunc(f.steps, func(s core.Step) bool { return s.Kind == core.ToolReturned && s.CallID == call.ID }); i >= 0 {
		return f.steps[i]
	}
	return core.Step{Outcome: "open"}
}

// lastTold is the last message that the model was sent.
func (f *fixture) lastTold() core.Message {
	messages := f.requests[len(f.requests)-1].Messages
	return messages[len(messages)-1]
}

func (f *fixture) Complete(_ context.Context, req model.Request) (model.Reply, error) {
	req.Messages = slices.Clone(req.Messages)
	f.requests = append(f.requests, req)
	reply, err := f.model(req)
	reply.Model, reply.Usage, reply.Message.Calls = req.Model, core.Usage{TotalTokens: 1}, slices.Clone(reply.Message.Calls)
	for i := range reply.Message.Calls {
		reply.Message.Calls[i].ID = core.NewCallID()
	}
	return reply, err
}

func (f *fixture) MaxTools(model.Request) int { return 128 }

func (f *fixture) Append(_ context.Context, steps []core.Step) error {
	if f.dies != nil && f.dies(steps) {
		return errWorkerDied
	}
	f.steps = append(f.steps, steps...)
	return nil
}

func (f *fixture) UpdateRetrying(_ context.Context, now core.Retrying) error {
	f.retrying = now
	return nil
}

func (f *fixture) DrawModelCall(context.Context, int64) error      { return nil }
func (f *fixture) CheckCost(context.Context, []core.Step) error    { return nil }
func (f *fixture) SubagentUse(context.Context) (int, int64, error) { return 0, 0, nil }
func (f *fixture) Tools(context.Context) ([]core.Tool, error)      { return f.tools, nil }
func (f *fixture) ClientUntil() time.Time                          { return time.Now().Add(time.Minute) }

func (f *fixture) ServerDown(string) bool { return f.down }

func (f *fixture) AcquirePermit(_ context.Context, call core.Call) (bool, error) {
	return f.full == nil || !f.full(call), nil
}

func (f *fixture) Subagent(context.Context, uuid.UUID) (core.Job, []core.Step, error) {
	return f.child, nil, nil
}

func (f *fixture) Event() core.Object { return nil }

func (f *fixture) SessionSteps(_ context.Context, keep func(core.Step, bool) bool) ([]core.Step, error) {
	return slices.DeleteFunc(slices.Clone(f.steps), func(step core.Step) bool { return !keep(step, false) }), nil
}

func (f *fixture) Invoke(_ context.Context, call core.Call) (core.Step, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.sent = append(f.sent, call)
	return f.handler(call), nil
}
