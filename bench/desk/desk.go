// Package desk is the benchmark's agent without an engine: its three kinds of call and its REST API.
// The Go rivals share it, and it uses Nightshift's model client and sender, so a comparison measures only the engines.
// Unlike Nightshift, it authenticates nobody and encrypts nothing.
package desk

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model"
	"github.com/nightshift-agents/nightshift/internal/model/provider"
	"github.com/nightshift-agents/nightshift/internal/platform/webhook"
)

// ConfigVariable is the environment variable that holds a rival's Config as JSON.
const ConfigVariable = "BENCH_CONFIG"

// Config says where everything is, and defines the agent.
type Config struct {
	Listen string
	// Role is serve, api or worker, as for Nightshift.
	Role                          string
	Temporal, Namespace           string
	DatabaseURL                   string
	ModelURL, Model, Instructions string
	Tool                          core.ToolSpec
	ToolURL                       string
}

// Job is the body of a submit.
type Job struct {
	Query          string `json:"query"`
	CallbackURL    string `json:"callback_url"`
	CallbackSecret string `json:"callback_secret"`
}

// Agent makes the calls. It is safe for concurrent use.
type Agent struct {
	Config Config
	model  model.Model
	sender *webhook.Client
}

// FromEnvironment returns the agent that ConfigVariable describes.
func FromEnvironment() (*Agent, error) {
	var config Config
	if err := json.Unmarshal([]byte(os.Getenv(ConfigVariable)), &config); err != nil {
		return nil, fmt.Errorf("this program is started by `go run ./bench`, which sets %s: %w", ConfigVariable, err)
	}
	return &Agent{
		Config: config,
		model:  provider.New(provider.Config{OpenAIBaseURL: config.ModelURL}),
		sender: webhook.NewClient(webhook.Policy{Development: true}),
	}, nil
}

// CallModel returns the model's next message.
func (a *Agent) CallModel(ctx context.Context, conversation []core.Message) (core.Message, error) {
	reply, err := a.model.Complete(ctx, model.Request{
		Model: a.Config.Model, Instructions: a.Config.Instructions, Tools: []core.ToolSpec{a.Config.Tool}, Messages: conversation,
	})
	return reply.Message, err
}

// CallTool returns the handler's reply.
func (a *Agent) CallTool(ctx context.Context, call core.Call) (string, error) {
	return a.post(ctx, webhook.Message{
		URL: a.Config.ToolURL, ID: call.ID, IdempotencyKey: call.ID, SignatureHeader: webhook.ToolHeader, Secrets: []string{"a-tool-secret"},
		Body: core.JSON(map[string]any{"tool": call.Name, "arguments": core.Object(call.Arguments), "call_id": call.ID}),
	})
}

// SendCallback reports a job's answer.
func (a *Agent) SendCallback(ctx context.Context, id string, job Job, answer string) error {
	_, err := a.post(ctx, webhook.Message{
		URL: job.CallbackURL, ID: id, SignatureHeader: webhook.CallbackHeader, Secrets: []string{job.CallbackSecret},
		Body: core.JSON(map[string]any{"job_id": id, "status": core.Completed, "result": map[string]string{"text": answer}}),
	})
	return err
}

func (a *Agent) post(ctx context.Context, message webhook.Message) (string, error) {
	response := a.sender.Send(ctx, message)
	if response.Err == nil && !response.OK() {
		return "", fmt.Errorf("the receiver answered %d", response.Status)
	}
	return string(response.Body), response.Err
}
