package tool

import (
	"context"
	"fmt"
	"time"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/telemetry"
	"github.com/nightshift-agents/nightshift/internal/tool/mcp"
	"github.com/nightshift-agents/nightshift/internal/webhook"
)

// Invoker runs the kinds of tool that answer within a run: built-in, webhook and MCP.
type Invoker struct {
	Webhooks *webhook.Client
	MCP      *mcp.Pool
}

// Invoke runs a call for a job under its grant, and returns the step that answers it.
// A tool's failure is a result. An error is Nightshift's own.
func (i Invoker) Invoke(ctx context.Context, e Entry, job core.Job, grant core.Grant, call core.Call) (step core.Step, err error) {
	start := time.Now()
	ctx, span := telemetry.StartSpan(ctx, "tool.call", "tool.name", e.Name, "tool.kind", string(e.Kind), "call.id", call.ID)
	switch e.Kind {
	case core.KindWebhook:
		step = i.callWebhook(ctx, e.webhook, job, grant, call)
	case core.KindMCP:
		step = i.callMCP(ctx, e, call)
	default:
		step, err = callLocal(ctx, e.local, call)
	}
	took, failed := time.Since(start), err != nil || step.IsError
	step.ToolKind, step.DurationMS = e.Kind, core.Millis(took)
	span.End(failed)
	telemetry.ToolCalled(e.Kind, took, failed)
	return step, err
}

func callLocal(ctx context.Context, local *core.LocalTool, call core.Call) (core.Step, error) {
	text, err := local.Run(ctx, core.Object(call.Arguments))
	if core.KindOf(err) != "" {
		return call.Returned(err.Error(), true), nil
	}
	return call.Returned(text, false), err
}

// unanswered tells the model whether a call that got no answer may have taken effect.
func unanswered(call core.Call, sent bool, cause error) core.Step {
	if sent {
		return call.Returned(core.OutcomeUnknown(call.Name, cause.Error()), true)
	}
	return call.Returned(fmt.Sprintf("'%s' could not be reached, so nothing was done: %v", call.Name, cause), true)
}
