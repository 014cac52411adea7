package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracegrpc"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/sdk/resource"
	"go.opentelemetry.io/otel/sdk/trace"
)

// flushTimeout is how long a collector that is away can hold up a stop.
const flushTimeout = 5 * time.Second

// startTracing exports spans as the standard OTEL_ variables say, and not at all unless they name an endpoint.
func startTracing(ctx context.Context, run *Running) error {
	if otlpSetting("ENDPOINT") == "" || os.Getenv("OTEL_TRACES_EXPORTER") == "none" || strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") {
		return nil
	}
	exporter, err := newExporter(ctx)
	if err != nil {
		return err
	}
	process, err := resource.New(ctx,
		resource.WithAttributes(attribute.String("service.name", "nightshift"), attribute.String("service.version", Version)),
		resource.WithHost(), resource.WithFromEnv())
	if err != nil {
		return fmt.Errorf("OTEL_RESOURCE_ATTRIBUTES: write it as KEY=VALUE,KEY=VALUE (%w)", err)
	}
	provider := trace.NewTracerProvider(trace.WithBatcher(exporter), trace.WithResource(process))
	otel.SetTracerProvider(provider)
	otel.SetErrorHandler(otel.ErrorHandlerFunc(func(err error) { slog.Warn("spans were not exported", "error", err) }))
	run.onStop(func() {
		ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
		defer cancel()
		if err := provider.Shutdown(ctx); err != nil {
			otel.Handle(err)
		}
	})
	return nil
}

func newExporter(ctx context.Context) (trace.SpanExporter, error) {
	// The exporters would send to localhost instead of refusing.
	if endpoint := otlpSetting("ENDPOINT"); !strings.HasPrefix(endpoint, "http://") && !strings.HasPrefix(endpoint, "https://") {
		return nil, errors.New("OTEL_EXPORTER_OTLP_ENDPOINT: start it with http:// or https://, for gRPC too")
	}
	switch protocol := otlpSetting("PROTOCOL"); protocol {
	case "", "http/protobuf":
		return otlptracehttp.New(ctx)
	case "grpc":
		return otlptracegrpc.New(ctx)
	default:
		return nil, fmt.Errorf("OTEL_EXPORTER_OTLP_PROTOCOL: %q is not supported: use http/protobuf or grpc", protocol)
	}
}

func otlpSetting(name string) string {
	return strings.TrimSpace(cmp.Or(os.Getenv("OTEL_EXPORTER_OTLP_TRACES_"+name), os.Getenv("OTEL_EXPORTER_OTLP_"+name)))
}
