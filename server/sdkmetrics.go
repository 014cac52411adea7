package server

import (
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.temporal.io/sdk/client"

	"github.com/nightshift-agents/nightshift/internal/platform/telemetry"
)

// sdkLabels are the SDK's tags that have few values. Every metric has them all, and Prometheus drops the empty ones.
var sdkLabels = [...]string{"operation", "status_code", "workflow_type", "activity_type", "worker_type", "poller_type", "failure_reason"}

// sdkFamilies holds each metric by name, from the first time that the SDK asks for it.
var sdkFamilies sync.Map

// sdkMetrics puts the Temporal SDK's metrics on /metrics. Its value is that of each of sdkLabels.
type sdkMetrics [len(sdkLabels)]string

func (m sdkMetrics) WithTags(tags map[string]string) client.MetricsHandler {
	for i, label := range sdkLabels {
		if value, ok := tags[label]; ok {
			m[i] = value
		}
	}
	return m
}

func (m sdkMetrics) Counter(name string) client.MetricsCounter {
	return sdkCounter{sdkFamily(name, func() *prometheus.CounterVec {
		return prometheus.NewCounterVec(prometheus.CounterOpts{Name: name + "_total", Help: sdkHelp}, sdkLabels[:])
	}).WithLabelValues(m[:]...)}
}

func (m sdkMetrics) Gauge(name string) client.MetricsGauge {
	return sdkGauge{sdkFamily(name, func() *prometheus.GaugeVec {
		return prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: name, Help: sdkHelp}, sdkLabels[:])
	}).WithLabelValues(m[:]...)}
}

func (m sdkMetrics) Timer(name string) client.MetricsTimer {
	return sdkTimer{sdkFamily(name, func() *prometheus.HistogramVec {
		return prometheus.NewHistogramVec(prometheus.HistogramOpts{Name: name + "_seconds", Help: sdkHelp, Buckets: telemetry.Seconds}, sdkLabels[:])
	}).WithLabelValues(m[:]...)}
}

const sdkHelp = "From the Temporal SDK."

func sdkFamily[V prometheus.Collector](name string, create func() V) V {
	family, known := sdkFamilies.Load(name)
	if !known {
		if family, known = sdkFamilies.LoadOrStore(name, create()); !known {
			telemetry.Registry.MustRegister(family.(V))
		}
	}
	return family.(V)
}

type (
	sdkCounter struct{ counter prometheus.Counter }
	sdkGauge   struct{ gauge prometheus.Gauge }
	sdkTimer   struct{ observer prometheus.Observer }
)

func (c sdkCounter) Inc(n int64)             { c.counter.Add(float64(n)) }
func (g sdkGauge) Update(value float64)      { g.gauge.Set(value) }
func (t sdkTimer) Record(took time.Duration) { t.observer.Observe(took.Seconds()) }
