package tool

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"runtime/debug"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/platform/telemetry"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
	"github.com/nightshift-agents/nightshift/internal/tool/mcp"
)

// Invoker runs the kinds of tool that answer within a run: built-in, follow-up, webhook and MCP.
type Invoker struct {
	Webhooks  *webhook.Client
	MCP       *mcp.Pool
	FollowUps FollowUps
	// PublicURL is the base of the result URLs of async tools. It is empty on a worker that has not been told it.
	PublicURL string
}

var errNoPublicURL = errors.New("an async tool needs a result_url, so set NIGHTSHIFT_PUBLIC_URL on the workers too")

// Caller is the job that makes a call.
type Caller struct {
	Job     core.Job
	Origin  core.Origin
	Grant   core.Grant
	Request core.Request
	// Reload returns the job's catalog as it is now. It is called before each attempt after the first, and an error ends the attempts.
	Reload func(ctx context.Context) (Catalog, error)
	// StoreFile stores an image or a PDF that a tool answered with.
	StoreFile func(ctx context.Context, mediaType string, content io.Reader) (core.File, error)
}

// Invoke runs a call for a job, and returns a ToolReturned step, or a ToolRetrying or ToolPending step if the call must wait.
// A tool's failure is a result, and so is a panic. An error is Nightshift's own.
func (i Invoker) Invoke(ctx context.Context, e Entry, by Caller, call core.Call) (step core.Step, err error) {
	start := time.Now()
	ctx, span := telemetry.StartTool(ctx, e.Tool, call.ID)
	defer func() {
		if cause := recover(); cause != nil {
			// The panic's value may quote the arguments, so only its type is logged.
			slog.Error("a tool call panicked", "job_id", by.Job.ID, "tool", e.Name, "panic", fmt.Sprintf("%T", cause), "stack", string(debug.Stack()))
			step = crashed(e, call)
		}
		took := time.Since(start)
		step.ToolKind, step.DurationMS = e.Kind, core.Millis(took)
		span.End(failureOf(step))
		telemetry.ToolCalled(e.Kind, took, step.IsError)
	}()
	switch e.Kind {
	case core.KindBuiltin:
		text, err := e.local.Run(ctx, core.Object(call.Arguments))
		return localResult(call, text, err)
	case core.KindFollowUp:
		text, err := i.followUp(ctx, by, call)
		return localResult(call, text, err)
	}
	if call.ResultSecret != "" && i.PublicURL == "" {
		return unreachable(call, errNoPublicURL), nil
	}
	return i.send(ctx, e, by, call), nil
}

// localResult answers a call that ran in this process. An error that was written for a caller is told to the model.
func localResult(call core.Call, text string, err error) (core.Step, error) {
	if core.KindOf(err) != "" {
		return call.Returned(err.Error(), true), nil
	}
	return call.Returned(text, err != nil), err
}

func crashed(e Entry, call core.Call) core.Step {
	if e.Kind == core.KindBuiltin {
		return call.Returned(fmt.Sprintf("'%s' failed with an internal error.", call.Name), true)
	}
	step := call.Unknown("an internal error lost its answer", "")
	step.AnswerLost = true
	return step
}

// failureOf is a failed call's outcome, or else empty.
func failureOf(step core.Step) string {
	if !step.IsError {
		return ""
	}
	return string(step.Outcome)
}
