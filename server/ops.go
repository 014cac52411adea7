package server

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/nightshift-agents/nightshift/internal/platform/telemetry"
)

const defaultOpsListen = "127.0.0.1:9464"

// startOps serves metrics and probes on a port of their own, which is on loopback unless it is set.
func (s *Server) startOps(run *Running) error {
	listener, err := listen(s.cfg.OpsListen, defaultOpsListen, "NIGHTSHIFT_OPS_LISTEN", true)
	if err != nil {
		return err
	}
	mux, ready := http.NewServeMux(), s.ready(run)
	queue := prometheus.NewRegistry()
	queue.MustRegister(queueMetrics{s.Store})
	mux.Handle("GET /metrics", promhttp.HandlerFor(prometheus.Gatherers{telemetry.Registry, queue}, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		if err := ready(r.Context()); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		}
	})
	run.OpsURL = urlOf(listener)
	run.serve(listener, mux)
	return nil
}

// Probe asks the process whose NIGHTSHIFT_OPS_LISTEN is address whether it is ready.
func Probe(ctx context.Context, address string) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+cmp.Or(strings.TrimSpace(address), defaultOpsListen)+"/readyz", nil)
	if err != nil {
		return fmt.Errorf("NIGHTSHIFT_OPS_LISTEN: %w", err)
	}
	// A transport of its own uses no proxy.
	res, err := (&http.Client{Transport: &http.Transport{}, Timeout: 4 * time.Second}).Do(req)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	if res.StatusCode != http.StatusOK {
		return fmt.Errorf("the process is not ready: /readyz answered %s", res.Status)
	}
	return nil
}
