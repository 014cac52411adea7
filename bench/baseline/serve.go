package baseline

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"os"

	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/worker"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model/provider"
	"github.com/nightshift-agents/nightshift/internal/webhook"
	"github.com/nightshift-agents/nightshift/workflows"
)

const taskQueue = "baseline"

// Config says where everything is, and defines the one agent.
type Config struct {
	Listen, Temporal, Namespace   string
	ModelURL, Model, Instructions string
	Tool                          core.ToolSpec
	ToolURL                       string
}

// Serve runs a worker and a REST API in this process, until one of them fails.
func Serve(config Config) error {
	temporal, err := client.Dial(ClientOptions(config.Temporal, config.Namespace))
	if err != nil {
		return err
	}
	w := worker.New(temporal, taskQueue, worker.Options{})
	w.RegisterWorkflow(Agent)
	w.RegisterActivity(&Activities{
		config: config, model: provider.New(provider.Config{OpenAIBaseURL: config.ModelURL}), sender: webhook.NewClient(webhook.Policy{Development: true}),
	})
	if err := w.Start(); err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /health", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("POST /v1/agents/{agent}", func(w http.ResponseWriter, r *http.Request) {
		var job Job
		if err := json.NewDecoder(r.Body).Decode(&job); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		id := core.NewID()
		if _, err := temporal.ExecuteWorkflow(r.Context(), client.StartWorkflowOptions{ID: workflows.JobID(id), TaskQueue: taskQueue}, Agent, job); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		w.WriteHeader(http.StatusAccepted)
		_, _ = w.Write(core.JSON(map[string]any{"job_id": id}))
	})
	return http.ListenAndServe(config.Listen, mux)
}

// ClientOptions are the defaults, but log only errors: the SDK's own logger would print a line for every activity.
func ClientOptions(address, namespace string) client.Options {
	quiet := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelError}))
	return client.Options{HostPort: address, Namespace: namespace, Logger: log.NewStructuredLogger(quiet)}
}
