// Package agent is the loop: transcript, model, tools, transcript. It knows no Temporal and no SQL.
// All its state is in the steps that it has stored, so a new Run carries on where any other stopped.
package agent

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model"
)

// Journal stores a job's steps.
type Journal interface {
	// Append stores all the steps or none. After core.ErrStale, the Toolbox has the new catalog. It returns a core.OverLimit if checks fail.
	Append(ctx context.Context, steps []core.Step) error
	// UpdateRetrying shows a failed attempt on the job without storing a step. The next Append replaces it.
	UpdateRetrying(ctx context.Context, now core.Retrying) error
	// DrawModelCall returns a *core.Failure if a budget that the job shares with others has no room for a call of so many tokens.
	DrawModelCall(ctx context.Context, tokens int64) error
	// CheckCost returns a *core.Failure if the job, with the steps that it has not stored yet, has reached a max_cost.
	CheckCost(ctx context.Context, unsaved []core.Step) error
	// SessionSteps returns those of the requests, calls and results that keep accepts, oldest first. It reads the whole session
	// of the job's origin, with all its subagents.
	SessionSteps(ctx context.Context, keep func(step core.Step, bySubagent bool) bool) ([]core.Step, error)
	// SubagentUse sums what the job's subagents, and theirs, have used.
	SubagentUse(ctx context.Context) (calls int, tokens int64, err error)
}

// Toolbox lists and runs the tools that a job may use.
type Toolbox interface {
	// Tools is the catalog as it is now.
	Tools(ctx context.Context) ([]core.Tool, error)
	// ServerDown reports whether a tool is missing from the latest catalog because its MCP server is down.
	ServerDown(tool string) bool
	// AcquirePermit acquires a permit for a call to a tool with a MaxConcurrency, or puts the call in line, and its job is then woken in its turn.
	AcquirePermit(ctx context.Context, call core.Call) (taken bool, err error)
	// Invoke runs a tool of the latest catalog, releases the call's permit, and returns a step that ends the attempt. Calls may overlap.
	Invoke(ctx context.Context, call core.Call) (core.Step, error)
	// Subagent returns a subagent's job. If that has ended without a result, it also returns its steps and those of its own subagents.
	Subagent(ctx context.Context, id uuid.UUID) (core.Job, []core.Step, error)
	// Event is the signed event behind the job, if a tool of the latest catalog reads it.
	Event() core.Object
	// ClientUntil is when the job's client last counted, or will stop counting, as connected.
	ClientUntil() time.Time
}

// Run is one stretch of work on a job.
type Run struct {
	Agent  core.AgentSpec
	Origin core.Origin
	// Context is the grant's, and IsSubagent says that a model wrote the job's request.
	Context    core.Object
	IsSubagent bool
	// History is the session so far. It ends with this job's own steps.
	History []core.Step
	// ModelCalls and Tokens are what the job itself has used so far.
	ModelCalls int
	Tokens     int64
	// Retrying is set if the job's last run stopped while it was retrying a model call.
	Retrying *core.Retrying
	// RequiredTools are the tools whose last call must have been delivered and answered.
	RequiredTools []string
	// RetryWindow is how long a call that did not run is tried again.
	RetryWindow time.Duration
	// GiveUpSeq is the latest ToolRetrying step that the job's own stream cannot wait for.
	GiveUpSeq int

	Model   model.Model
	Toolbox Toolbox
	Journal Journal
	// LoadFile reads a file of the conversation for the model.
	LoadFile func(ctx context.Context, file core.File) ([]byte, error)
	// Drain ends when the worker is stopping. The run then waits for the tool calls that it has sent, and starts nothing new.
	Drain context.Context
	// OnText gets a reply as it is written, and OnRestart is told when that text must be discarded.
	OnText    func(text string)
	OnRestart func()

	transcript     transcript
	unsaved        []core.Step
	subagentCalls  int
	subagentTokens int64
	// likeliest names the tools that are offered from the start, if the catalog is too large to offer whole.
	likeliest []string
	// lastCatalog is the catalog as it was when this run last asked the model.
	lastCatalog []core.Tool
	// exceeded has the totals without room, and session the evidence for each tool's guards. Both last until a plan is stored.
	exceeded core.OverLimit
	session  map[string][]core.Step
}

// Outcome is where a run stopped. One of Result, Failure and Wait is set.
type Outcome struct {
	Result  core.Object
	Failure *core.Failure
	Wait    *core.Wait
	// Unsaved steps must be stored together with the Result or the Failure.
	Unsaved []core.Step
}

var errDrained = errors.New("the worker is stopping")

// Continue works until the job is final or must wait. The job's time is up when ctx's deadline passes.
// An error means that this run cannot go on, though another may.
func (r *Run) Continue(ctx context.Context) (Outcome, error) {
	r.transcript.bySubagent = r.IsSubagent
	r.transcript.load(r.History)
	r.History = nil

	outcome, err := r.loop(ctx)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) && !errors.Is(err, core.ErrFenced) {
		err = r.timedOut()
	}
	if failure, ok := errors.AsType[*core.Failure](err); ok {
		r.dropCalls(failure)
		return Outcome{Failure: failure, Unsaved: r.unsaved}, nil
	}
	switch {
	case errors.Is(err, errDrained):
		return Outcome{Wait: again()}, r.save(ctx)
	case errors.Is(err, core.ErrAnswered):
		return Outcome{Wait: again()}, nil
	}
	return outcome, err
}

func (r *Run) loop(ctx context.Context) (Outcome, error) {
	for {
		if wait, err := r.advanceCalls(ctx); wait != nil || err != nil {
			return Outcome{Wait: wait}, err
		}
		if result, err := r.conclude(ctx); result != nil || err != nil {
			return Outcome{Result: result, Unsaved: r.unsaved}, cmp.Or(err, r.transcript.missed.check(r.RequiredTools))
		}
		if err := r.askModel(ctx); err != nil {
			return Outcome{}, err
		}
	}
}

// stage adds a step that is stored with the next write. Nothing leaves the process before that write.
func (r *Run) stage(step core.Step) {
	r.finish(&step)
	r.apply(step)
	r.unsaved = append(r.unsaved, step)
}

// save stores the staged steps and more. The transcript gets more only if that works.
func (r *Run) save(ctx context.Context, more ...core.Step) error {
	if len(r.unsaved)+len(more) == 0 {
		return nil
	}
	for i := range more {
		r.finish(&more[i])
	}
	if err := r.Journal.Append(ctx, slices.Concat(r.unsaved, more)); err != nil {
		return err
	}
	r.unsaved = nil
	r.apply(more...)
	return nil
}

// finish gives a new step its time, and its call if the step may concern the totals.
func (r *Run) finish(step *core.Step) {
	step.At = core.Now()
	if call := r.transcript.openCall(step.CallID); call != nil && (step.Kind == core.ToolReturned || step.Kind == core.ApprovalDecided) {
		step.Of = new(*call)
	}
}

// apply adds new steps to the transcript and to what the job has used.
func (r *Run) apply(steps ...core.Step) {
	for _, step := range steps {
		r.transcript.apply(step)
	}
	calls, usage := core.UsageOf(steps)
	r.ModelCalls, r.Tokens = r.ModelCalls+calls, r.Tokens+usage.TotalTokens
}

// stopped returns why nothing new may start, if anything.
func (r *Run) stopped(ctx context.Context) error {
	if ctx.Err() == nil && r.Drain.Err() != nil {
		return errDrained
	}
	return context.Cause(ctx)
}

// again asks for another run at once.
func again() *core.Wait { return &core.Wait{Reason: core.ForWorker, Until: core.Now()} }
