package openai

import (
	"encoding/json"
	"strconv"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model/httpcall"
	"github.com/nightshift-agents/nightshift/internal/model/prompt"
)

type chatRequest struct {
	Model               string          `json:"model"`
	Stream              bool            `json:"stream"`
	StreamOptions       *streamOptions  `json:"stream_options,omitempty"`
	MaxTokens           int64           `json:"max_tokens,omitempty"`
	MaxCompletionTokens int64           `json:"max_completion_tokens,omitempty"`
	Temperature         *float64        `json:"temperature,omitempty"`
	ReasoningEffort     string          `json:"reasoning_effort,omitempty"`
	ResponseFormat      *responseFormat `json:"response_format,omitempty"`
	Tools               []chatTool      `json:"tools,omitempty"`
	// Messages holds a *chatMessage, or a message in its native form.
	Messages []any `json:"messages"`
}

type streamOptions struct {
	IncludeUsage bool `json:"include_usage"`
}

type responseFormat struct {
	Type       string     `json:"type"`
	JSONSchema jsonSchema `json:"json_schema"`
}

type chatTool struct {
	Type     string   `json:"type"`
	Function function `json:"function"`
}

type chatMessage struct {
	Role       core.Role `json:"role"`
	ToolCallID string    `json:"tool_call_id,omitempty"`
	// Content is text, a list of chatPart, or null.
	Content          any        `json:"content"`
	ReasoningContent *string    `json:"reasoning_content,omitempty"`
	ToolCalls        []chatCall `json:"tool_calls,omitempty"`
}

type chatCall struct {
	ID       string       `json:"id"`
	Type     string       `json:"type"`
	Function chatFunction `json:"function"`
}

type chatFunction struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

type chatPart struct {
	Type     string    `json:"type"`
	Text     string    `json:"text,omitempty"`
	ImageURL *imageURL `json:"image_url,omitempty"`
	File     *fileData `json:"file,omitempty"`
}

type imageURL struct {
	URL string `json:"url"`
}

func (o *protocol) chatRequest(p *prompt.Prompt, quirks httpcall.Quirks) *chatRequest {
	r := &chatRequest{Model: p.Name, Stream: true, Temperature: p.Temperature, ReasoningEffort: p.ReasoningEffort, Messages: chatMessages(p, quirks)}
	if quirks&noStreamOptions == 0 {
		r.StreamOptions = &streamOptions{IncludeUsage: true}
	}
	if o.official || quirks&completionTokens != 0 {
		r.MaxCompletionTokens = p.MaxOutputTokens
	} else {
		r.MaxTokens = p.MaxOutputTokens
	}
	if o.SendsSchema(p) {
		r.ResponseFormat = &responseFormat{"json_schema", outputSchema(p)}
	}
	for _, tool := range p.Offered {
		r.Tools = append(r.Tools, chatTool{"function", functionOf(tool)})
	}
	return r
}

func chatMessages(p *prompt.Prompt, quirks httpcall.Quirks) []any {
	list := make([]any, 0, len(p.Messages)+1)
	if !prompt.Blank(p.Instructions) {
		list = append(list, &chatMessage{Role: "system", Content: p.Instructions})
	}
	ids := p.CallIDs()
	var user userTurn
	for i, m := range p.Messages {
		switch m.Role {
		case core.User:
			user.add(m.Text, p.Media(i))
		case core.ToolRole:
			list = append(list, &chatMessage{Role: core.ToolRole, ToolCallID: ids.Of(m), Content: prompt.Filled(m.Text)})
			user.addResultFiles(p.MediaOfResults(i))
		case core.Assistant:
			list = append(list, chatAssistant(p, i, &ids, quirks))
		}
		if text, files, done := user.end(p, i); done {
			list = append(list, &chatMessage{Role: core.User, Content: chatContent(text, files)})
		}
	}
	return list
}

// chatContent is plain text where it can be, since not every server takes a list.
func chatContent(text string, files []prompt.File) any {
	if len(files) == 0 {
		return text
	}
	var parts []chatPart
	for _, file := range files {
		if file.IsImage() {
			parts = append(parts, chatPart{Type: "image_url", ImageURL: &imageURL{file.URL}})
		} else {
			parts = append(parts, chatPart{Type: "file", File: new(pdfData(file))})
		}
	}
	return append(parts, chatPart{Type: "text", Text: text})
}

func chatAssistant(p *prompt.Prompt, i int, ids *prompt.CallIDs, quirks httpcall.Quirks) any {
	m := &p.Messages[i]
	if native := p.Native(i); gjson.GetBytes(native, "role").Exists() && gjson.GetBytes(native, "tool_calls.#").Int() == int64(len(m.Calls)) {
		for n, id := range ids.Choose(m.Calls, true) {
			if id != m.Calls[n].ProviderID {
				native, _ = sjson.SetBytes(native, "tool_calls."+strconv.Itoa(n)+".id", id) // fails only for a bad path
			}
		}
		return json.RawMessage(native)
	}
	message := &chatMessage{Role: core.Assistant, Content: assistantContent(m)}
	if quirks&blankReasoning != 0 {
		message.ReasoningContent = new("")
	}
	for n, id := range ids.Choose(m.Calls, false) {
		name, arguments := p.CallForModel(m.Calls[n])
		message.ToolCalls = append(message.ToolCalls, chatCall{id, "function", chatFunction{name, arguments}})
	}
	return message
}

// assistantContent is null for a message that has only calls.
func assistantContent(m *core.Message) any {
	if len(m.Calls) > 0 && prompt.Blank(m.Text) {
		return nil
	}
	return prompt.Filled(m.Text)
}
