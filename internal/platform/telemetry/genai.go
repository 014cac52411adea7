package telemetry

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"go.opentelemetry.io/otel/attribute"
	semconv "go.opentelemetry.io/otel/semconv/v1.41.0"
	"go.opentelemetry.io/otel/trace"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model"
)

// The spans in this file follow OpenTelemetry's GenAI conventions. None has the attributes that hold content.

// StartAgent starts the span of one run of a job.
func StartAgent(ctx context.Context, job, session uuid.UUID, agent core.Agent) (context.Context, Span) {
	ctx, span := tracer.Start(ctx, "invoke_agent "+agent.Name)
	if span.IsRecording() {
		span.SetAttributes(semconv.GenAIOperationNameInvokeAgent, semconv.GenAIAgentName(agent.Name),
			semconv.GenAIConversationID(session.String()), attribute.String("job.id", job.String()))
		span.SetAttributes(requested(agent.Model)...)
	}
	return ctx, Span{span}
}

// StartTool starts the span of a tool call, its retries included.
func StartTool(ctx context.Context, tool core.Tool, callID string) (context.Context, Span) {
	ctx, span := tracer.Start(ctx, "execute_tool "+tool.Name)
	if span.IsRecording() {
		span.SetAttributes(semconv.GenAIOperationNameExecuteTool, semconv.GenAIToolName(tool.Name), semconv.GenAIToolCallID(callID),
			semconv.GenAIToolType("extension"), attribute.String("tool.kind", string(tool.Kind)))
	}
	return ctx, Span{span}
}

// ModelSpan is the span of a model call, its retries included.
type ModelSpan struct{ span Span }

// StartModel starts a ModelSpan.
func StartModel(ctx context.Context, req model.Request) (context.Context, ModelSpan) {
	_, name, _ := strings.Cut(req.Model, "/")
	ctx, span := tracer.Start(ctx, "chat "+name, trace.WithSpanKind(trace.SpanKindClient))
	if span.IsRecording() {
		span.SetAttributes(append(requested(req.Model), semconv.GenAIOperationNameChat)...)
		if req.Temperature != nil {
			span.SetAttributes(semconv.GenAIRequestTemperature(*req.Temperature))
		}
		if req.MaxOutputTokens > 0 {
			span.SetAttributes(semconv.GenAIRequestMaxTokensKey.Int64(req.MaxOutputTokens))
		}
		if req.OutputSchema != nil {
			span.SetAttributes(semconv.GenAIOutputTypeJSON)
		}
	}
	return ctx, ModelSpan{Span{span}}
}

// Retried adds an event for an attempt that failed.
func (s ModelSpan) Retried(err *model.Error) {
	s.span.span.AddEvent("retry", trace.WithAttributes(append(requested(err.Model), semconv.ErrorTypeKey.String(errorType(err)))...))
}

// End ends the span with the call's reply or its error.
func (s ModelSpan) End(reply model.Reply, err error) {
	if err != nil {
		s.span.End(errorType(err))
		return
	}
	if span := s.span.span; span.IsRecording() {
		provider, name, _ := strings.Cut(reply.Model, "/")
		span.SetAttributes(semconv.GenAIProviderNameKey.String(provider), semconv.GenAIResponseModel(name), semconv.GenAIResponseFinishReasons(finishReason(reply)),
			semconv.GenAIUsageInputTokensKey.Int64(reply.Usage.InputTokens), semconv.GenAIUsageOutputTokensKey.Int64(reply.Usage.OutputTokens),
			semconv.GenAIUsageCacheReadInputTokensKey.Int64(reply.Usage.CachedTokens))
	}
	s.span.End("")
}

func requested(fullName string) []attribute.KeyValue {
	provider, name, ok := strings.Cut(fullName, "/")
	if !ok {
		return nil
	}
	return []attribute.KeyValue{semconv.GenAIProviderNameKey.String(provider), semconv.GenAIRequestModel(name)}
}

func finishReason(reply model.Reply) string {
	switch {
	case reply.Stop == model.Truncated:
		return "length"
	case reply.Stop == model.Refused:
		return "content_filter"
	case len(reply.Message.Calls) > 0:
		return "tool_call"
	}
	return "stop"
}

// errorType is the provider's status if it sent one.
func errorType(err error) string {
	failed, ok := errors.AsType[*model.Error](err)
	switch {
	case !ok:
		return "cancelled"
	case failed.Status == 0:
		return string(failed.Kind)
	}
	return strconv.Itoa(failed.Status)
}
