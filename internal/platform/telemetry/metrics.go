// Package telemetry holds Nightshift's metrics and traces. Neither ever carries content, a subject or a secret.
package telemetry

import (
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Registry is what /metrics serves.
var Registry = prometheus.NewRegistry()

// Seconds is the buckets of every histogram.
var Seconds = []float64{.005, .025, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 300, 1800}

// models limits the values of the model label, which is the only one that projects choose.
var models = boundedLabel{limit: 100}

var (
	jobsAccepted  = counter("jobs_accepted_total", "Jobs stored, by what started them.", "source")
	jobsEnded     = counter("jobs_ended_total", "Jobs that reached a final state.", "status", "error_code")
	jobDuration   = histogram("job_duration_seconds", "From acceptance to the final state.", "status")
	modelDuration = histogram("model_call_duration_seconds", "Model calls, their retries included.", "model", "outcome")
	modelRetries  = counter("model_retries_total", "Model requests that failed and were made again.", "model", "status")
	modelTokens   = counter("model_tokens_total", "Tokens used.", "model", "direction")
	toolDuration  = histogram("tool_call_duration_seconds", "Tool calls, their retries included.", "kind", "outcome")
	deliveries    = counter("delivery_attempts_total", "Attempts at callbacks and project events.", "kind", "outcome")
	scheduleFails = counter("schedule_errors_total", "Times that a worker could not start a schedule's run, which it then tries again.").WithLabelValues()
	httpDuration  = histogram("http_request_duration_seconds", "API requests.", "method", "route", "status")
)

func init() {
	Registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	// These series start at 0. Prometheus sees no increase in one that first appears at 1, so the first failure would
	// raise no alert.
	deliveries.WithLabelValues(string(core.CallbackDelivery), string(core.CallbackFailed))
}

func counter(name, help string, labels ...string) *prometheus.CounterVec {
	return promauto.With(Registry).NewCounterVec(prometheus.CounterOpts{Namespace: "nightshift", Name: name, Help: help}, labels)
}

func histogram(name, help string, labels ...string) *prometheus.HistogramVec {
	return promauto.With(Registry).NewHistogramVec(prometheus.HistogramOpts{Namespace: "nightshift", Name: name, Help: help, Buckets: Seconds}, labels)
}

// JobAccepted counts a stored job.
func JobAccepted(source core.Source) { jobsAccepted.WithLabelValues(string(source)).Inc() }

// JobEnded counts a final job. A rerun is left out, because one that fails is a test's result and should page nobody.
func JobEnded(job core.Job) {
	if job.Source == core.FromRerun {
		return
	}
	code := ""
	if job.ErrorCode != nil {
		code = string(*job.ErrorCode)
	}
	jobsEnded.WithLabelValues(string(job.Status), code).Inc()
	jobDuration.WithLabelValues(string(job.Status)).Observe(*job.LatencyMS / 1000)
}

// ModelCalled records a model call.
func ModelCalled(model string, took time.Duration, usage core.Usage, failed bool) {
	model = models.of(model)
	modelDuration.WithLabelValues(model, outcome(failed)).Observe(took.Seconds())
	modelTokens.WithLabelValues(model, "input").Add(float64(max(usage.InputTokens, 0)))
	modelTokens.WithLabelValues(model, "output").Add(float64(max(usage.OutputTokens, 0)))
}

// ModelRetried counts a model request that is made again. The status is 0 when none came.
func ModelRetried(model string, status int) {
	modelRetries.WithLabelValues(models.of(model), strconv.Itoa(status)).Inc()
}

// ToolCalled records a tool call.
func ToolCalled(kind core.ToolKind, took time.Duration, failed bool) {
	toolDuration.WithLabelValues(string(kind), outcome(failed)).Observe(took.Seconds())
}

// DeliveryAttempted counts an attempt that left a callback or an event with the given status.
func DeliveryAttempted(kind core.DeliveryKind, status core.CallbackStatus) {
	label := string(status)
	if status == core.CallbackPending {
		label = "retried"
	}
	deliveries.WithLabelValues(string(kind), label).Inc()
}

// ScheduleFailed counts an error in starting a schedule's run.
func ScheduleFailed() { scheduleFails.Inc() }

// RequestServed records an API request by its route's pattern, never its path.
func RequestServed(method, route string, status int, took time.Duration) {
	httpDuration.WithLabelValues(method, route, strconv.Itoa(status)).Observe(took.Seconds())
}

func outcome(failed bool) string {
	if failed {
		return "error"
	}
	return "ok"
}
