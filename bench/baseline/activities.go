package baseline

import (
	"context"
	"fmt"

	"go.temporal.io/sdk/activity"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model"
	"github.com/nightshift-agents/nightshift/internal/webhook"
)

// Activities are the agent's three kinds of call.
type Activities struct {
	config Config
	model  model.Model
	sender *webhook.Client
}

// CallModel returns the model's next message.
func (a *Activities) CallModel(ctx context.Context, conversation []core.Message) (core.Message, error) {
	reply, err := a.model.Complete(ctx, model.Request{
		Model: a.config.Model, Instructions: a.config.Instructions, Tools: []core.ToolSpec{a.config.Tool}, Messages: conversation,
	})
	return reply.Message, err
}

// CallTool returns the handler's reply.
func (a *Activities) CallTool(ctx context.Context, call core.Call) (string, error) {
	return a.post(ctx, webhook.Message{
		URL: a.config.ToolURL, ID: call.ID, IdempotencyKey: call.ID, SignatureHeader: webhook.ToolHeader, Secrets: []string{"a-tool-secret"},
		Body: core.JSON(map[string]any{"tool": call.Name, "arguments": core.Object(call.Arguments), "call_id": call.ID}),
	})
}

// SendCallback reports a job's answer.
func (a *Activities) SendCallback(ctx context.Context, job Job, answer string) error {
	id := activity.GetInfo(ctx).WorkflowExecution.ID
	_, err := a.post(ctx, webhook.Message{
		URL: job.CallbackURL, ID: id, SignatureHeader: webhook.CallbackHeader, Secrets: []string{job.CallbackSecret},
		Body: core.JSON(map[string]any{"job_id": id, "status": core.Completed, "result": map[string]string{"text": answer}}),
	})
	return err
}

func (a *Activities) post(ctx context.Context, message webhook.Message) (string, error) {
	response := a.sender.Send(ctx, message)
	if response.Err == nil && !response.OK() {
		return "", fmt.Errorf("the receiver answered %d", response.Status)
	}
	return string(response.Body), response.Err
}
