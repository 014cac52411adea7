package server

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/nightshift-agents/nightshift/internal/telemetry"
)

const defaultOpsListen = "127.0.0.1:9464"

// startOps serves metrics and probes on a port of their own, which is on loopback unless it is set.
func (s *Server) startOps(run *Running) error {
	listener, err := listen(s.cfg.OpsListen, defaultOpsListen, "NIGHTSHIFT_OPS_LISTEN", true)
	if err != nil {
		return err
	}
	mux, ready := http.NewServeMux(), s.ready(run)
	mux.Handle("GET /metrics", promhttp.HandlerFor(telemetry.Registry, promhttp.HandlerOpts{}))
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
