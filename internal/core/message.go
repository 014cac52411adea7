package core

import (
	"encoding/json"
)

// Role says who a message is from.
type Role string

// The roles in a transcript.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	ToolRole  Role = "tool"
)

// Message is one entry of the conversation that a model is sent.
// An Assistant message with Calls is followed by one ToolRole message per call, in the calls' order.
type Message struct {
	Role  Role   `json:"role"`
	Text  string `json:"text,omitempty"`
	Calls []Call `json:"calls,omitempty"`
	// Files are the attachments of a User message, or the files that a tool answered with.
	Files []File `json:"files,omitempty"`
	// CallID is the Call.ID that a ToolRole message answers.
	CallID  string  `json:"call_id,omitempty"`
	IsError bool    `json:"is_error,omitempty"`
	Native  *Native `json:"native,omitempty"`
}

// File refers to a stored file. Its bytes are loaded for each model call, and are never part of a step.
type File struct {
	ID string `json:"file_id"`
	// MediaType has no parameters. A text file is UTF-8.
	MediaType string `json:"media_type" doc:"image/png, image/jpeg, image/webp, image/gif, application/pdf or text/plain."`
	Name      string `json:"name,omitempty"`
	Size      int64  `json:"size" doc:"In bytes."`
}

// Call is a model's request to run a tool.
type Call struct {
	// ID is ours and unique, whatever the provider sent.
	ID         string `json:"id"`
	ProviderID string `json:"provider_id,omitempty"`
	Name       string `json:"name"`
	// Arguments is what the model wrote, which may not be JSON. Nothing at all is "{}".
	Arguments string `json:"arguments"`
	// Approval is set on a call that is about to be sent after a decision.
	Approval *CallApproval `json:"-"`
	// ResultSecret is set on a call to an async tool.
	ResultSecret string `json:"-"`
	// Keep has the paths that guards read in the call's result, from which the cut at MaxToolResult must take nothing.
	Keep [][]string `json:"-"`
	// Attempts counts the attempts that earlier steps record. Earlier is what the model would be told of them.
	Attempts int   `json:"-"`
	Earlier  *Step `json:"-"`
}

// Native is an assistant message in its provider's own form, with the fields that we don't know.
type Native struct {
	Model string          `json:"model"`
	Data  json.RawMessage `json:"data,omitempty"`
	// Restart says that the model refused the native forms of earlier messages, and wrote this one without them.
	// They are never sent again, so the reasoning from here on stays bound to the conversation that the model saw.
	Restart bool `json:"restart,omitempty"`
}

// Usage counts what a job took from its model.
type Usage struct {
	InputTokens  int64 `json:"input_tokens" doc:"All input tokens, cached ones included."`
	OutputTokens int64 `json:"output_tokens"`
	CachedTokens int64 `json:"cached_tokens" doc:"Input tokens read from the provider's prompt cache."`
	TotalTokens  int64 `json:"total_tokens"`
	Estimated    bool  `json:"estimated,omitempty" doc:"The provider reported no counts for at least one call."`
}

// Plus returns the sum of two usages.
func (u Usage) Plus(v Usage) Usage {
	return Usage{
		InputTokens:  u.InputTokens + v.InputTokens,
		OutputTokens: u.OutputTokens + v.OutputTokens,
		CachedTokens: u.CachedTokens + v.CachedTokens,
		TotalTokens:  u.TotalTokens + v.TotalTokens,
		Estimated:    u.Estimated || v.Estimated,
	}
}
