// Package baseline is the usual way to put an agent on Temporal: an activity for each model or tool call,
// the conversation passed as input, and the SDK's defaults. It has Nightshift's own model client and sender,
// and unlike Nightshift it authenticates nobody and stores nothing outside Temporal.
package baseline

import (
	"time"

	"go.temporal.io/sdk/workflow"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// Job is a submit's body.
type Job struct {
	Query          string `json:"query"`
	CallbackURL    string `json:"callback_url"`
	CallbackSecret string `json:"callback_secret"`
}

// Agent alternates between the model and its tools, and then reports the answer.
func Agent(ctx workflow.Context, job Job) error {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{StartToCloseTimeout: time.Minute})
	var act *Activities
	conversation := []core.Message{{Role: core.User, Text: job.Query}}
	for {
		var reply core.Message
		if err := workflow.ExecuteActivity(ctx, act.CallModel, conversation).Get(ctx, &reply); err != nil {
			return err
		}
		if len(reply.Calls) == 0 {
			return workflow.ExecuteActivity(ctx, act.SendCallback, job, reply.Text).Get(ctx, nil)
		}
		conversation = append(conversation, reply)
		for _, call := range reply.Calls {
			result := core.Message{Role: core.ToolRole, CallID: call.ID}
			if err := workflow.ExecuteActivity(ctx, act.CallTool, call).Get(ctx, &result.Text); err != nil {
				return err
			}
			conversation = append(conversation, result)
		}
	}
}
