package telemetry

import (
	"context"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	semconv "go.opentelemetry.io/otel/semconv/v1.41.0"
	"go.opentelemetry.io/otel/trace"
)

// TraceHeader carries a trace from one service to the next.
const TraceHeader = "traceparent"

var tracer = otel.Tracer("nightshift")

// Span is a timed part of a trace.
type Span struct{ span trace.Span }

// StartSpan starts a span.
func StartSpan(ctx context.Context, name string) (context.Context, Span) {
	ctx, span := tracer.Start(ctx, name)
	return ctx, Span{span}
}

// End ends the span, as failed if errorType is not empty. That is a code or a status, never an error's text, which may hold content.
func (s Span) End(errorType string) {
	if errorType != "" {
		s.span.SetAttributes(semconv.ErrorTypeKey.String(errorType))
		s.span.SetStatus(codes.Error, "")
	}
	s.span.End()
}

// TraceParent returns ctx's place in its trace, or "" if it has none.
func TraceParent(ctx context.Context) string {
	carrier := propagation.MapCarrier{}
	propagation.TraceContext{}.Inject(ctx, carrier)
	return carrier[TraceHeader]
}

// ContinueTrace makes spans started from the returned context children of parent.
func ContinueTrace(ctx context.Context, parent string) context.Context {
	return propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{TraceHeader: parent})
}
