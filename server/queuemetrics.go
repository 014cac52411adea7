package server

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/store"
)

// queueTimeout is well under Prometheus's, so that a database that hangs costs a scrape only these gauges.
const queueTimeout = 3 * time.Second

var (
	databaseUp   = prometheus.NewDesc("nightshift_database_up", "Whether this process could read the queue from PostgreSQL.", nil, nil)
	openJobs     = prometheus.NewDesc("nightshift_jobs_open", "Jobs that have not ended.", []string{"status"}, nil)
	oldestQueued = prometheus.NewDesc("nightshift_oldest_queued_job_seconds", "Age of the oldest job that no worker has taken.", nil, nil)
	overdue      = prometheus.NewDesc("nightshift_overdue_seconds", "How long ago the most overdue schedule, or job with a run_at, should have started.", []string{"kind"}, nil)
	owed         = prometheus.NewDesc("nightshift_deliveries_owed", "Callbacks and project events that are still to be sent.", nil, nil)
	failingTools = prometheus.NewDesc("nightshift_tools_failing", "Webhook tools whose latest calls all failed.", nil, nil)
)

// queueMetrics reads the whole deployment's queue at each scrape, so every process reports the same figures.
type queueMetrics struct{ store *store.Store }

func (queueMetrics) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{databaseUp, openJobs, oldestQueued, overdue, owed, failingTools} {
		out <- desc
	}
}

func (m queueMetrics) Collect(out chan<- prometheus.Metric) {
	gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}
	ctx, cancel := context.WithTimeout(context.Background(), queueTimeout)
	defer cancel()
	queue, err := m.store.Queue(ctx)
	if err != nil {
		gauge(databaseUp, 0)
		return
	}
	gauge(databaseUp, 1)
	gauge(openJobs, float64(queue.Scheduled), string(core.Scheduled))
	gauge(openJobs, float64(queue.Queued), string(core.Queued))
	gauge(openJobs, float64(queue.Running), string(core.Running))
	gauge(openJobs, float64(queue.Waiting), string(core.Waiting))
	gauge(oldestQueued, queue.OldestQueued.Seconds())
	gauge(overdue, queue.OverdueSchedule.Seconds(), "schedule")
	gauge(overdue, queue.OverdueJob.Seconds(), "run_at")
	gauge(owed, float64(queue.Owed))
	gauge(failingTools, float64(queue.FailingTools))
}
