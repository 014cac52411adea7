package runner

import (
	"context"
	"time"

	"github.com/nightshift-agents/nightshift/internal/agent"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// work runs the job's agent. A *core.Failure ends the job.
func (j *job) work(ctx context.Context, history []core.Step) (agent.Outcome, error) {
	if err := j.admit(ctx); err != nil {
		return agent.Outcome{}, err
	}
	// A job that was accepted for later is asked now, as far as the model is concerned.
	if j.claimed.RunAt != nil && j.state.LastSeq == 1 {
		request := &history[len(history)-1]
		request.At = core.Now()
		if err := j.Store.DateRequest(ctx, j.hold.fence(), request.At); err != nil {
			return agent.Outcome{}, err
		}
	}
	code := j.Definitions.Code(j.plan.Agent)
	if j.plan.Agent.Model == "" {
		return j.answerWithoutModel(ctx, code)
	}
	if results := sentAfterBackup(j.claimed, history); len(results) > 0 {
		if err := j.Append(ctx, results); err != nil {
			return agent.Outcome{}, err
		}
		history = append(history, results...)
	}
	run := agent.Run{
		Agent: j.plan.Agent.AgentSpec, Origin: j.origin, Context: j.plan.Shown().Grant.Context, IsSubagent: j.plan.Parent != nil, History: history,
		ModelCalls: j.state.ModelCalls, Tokens: j.state.Tokens, Retrying: j.claimed.Retrying,
		RequiredTools: j.plan.RequiredTools, RetryWindow: j.RetryWindow, GiveUpSeq: j.giveUpSeq,
		Model: measured{j.Model, j}, Toolbox: j, Journal: j, LoadFile: j.loadFile, Drain: j.draining, OnText: j.publishText, OnRestart: j.publishRestart,
	}
	if j.plan.Rerun != nil {
		if err := j.useRecording(ctx, &run); err != nil {
			return agent.Outcome{}, err
		}
	}
	outcome, err := run.Continue(ctx)
	if err == nil && code != nil && outcome.Result != nil {
		outcome.Result, err = code.For(j.claimed.ProjectID).Review(ctx, j.request, outcome.Result)
		err = asFailure(err, core.CodeInvalidOutput)
	}
	return outcome, err
}

// admit returns a *core.Failure if the job must not run at all.
func (j *job) admit(ctx context.Context) error {
	if err := j.readGrant(ctx); err != nil {
		return err
	}
	switch {
	case j.state.SubjectDisabled:
		return core.SubjectDisabled
	case j.stalls > maxStalls:
		return core.Failf(core.CodeInternal, "%d runs in a row stopped before they got anywhere: see the worker's log", maxStalls)
	case j.state.LastSeq > 1:
		return nil
	}
	if err := j.Definitions.Ready(ctx, j.plan.Agent); err != nil || len(j.plan.RequiredTools) == 0 {
		return asFailure(err, core.CodeAgentMissing)
	}
	if _, err := j.Tools(ctx); err != nil {
		return err
	}
	if absent := j.catalog.Lacking(j.plan.RequiredTools); absent != nil {
		return core.Failf(core.CodeToolUnavailable, "the required tool %q is out of reach: %s", absent.Name, absent.Reason)
	}
	return nil
}

func (j *job) answerWithoutModel(ctx context.Context, code core.Builtin) (agent.Outcome, error) {
	start := time.Now()
	result, err := code.For(j.claimed.ProjectID).Answer(ctx, j.request)
	if err != nil {
		return agent.Outcome{}, asFailure(err, core.CodeAgentMissing)
	}
	reply := core.Step{Kind: core.Replied, At: core.Now(), DurationMS: core.Millis(time.Since(start)), Message: &core.Message{Role: core.Assistant, Text: string(result)}}
	return agent.Outcome{Result: result, Unsaved: []core.Step{reply}}, nil
}

// asFailure turns an error that was written for the caller into the job's end. Any other is left to be retried.
func asFailure(err error, code core.FailureCode) error {
	if core.KindOf(err) != "" {
		return core.Failf(code, "%v", err)
	}
	return err
}
