package openai

import (
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model/httpcall"
	"github.com/nightshift-agents/nightshift/internal/model/prompt"
)

// minOutputTokens is the lowest limit that the Responses API takes.
const minOutputTokens = 16

type responsesRequest struct {
	Model  string `json:"model"`
	Stream bool   `json:"stream"`
	// Store is always false. The conversation is ours to keep, so every request carries all of it.
	Store           bool           `json:"store"`
	Include         []string       `json:"include,omitempty"`
	MaxOutputTokens int64          `json:"max_output_tokens,omitempty"`
	Temperature     *float64       `json:"temperature,omitempty"`
	Reasoning       *reasoning     `json:"reasoning,omitempty"`
	Text            *textConfig    `json:"text,omitempty"`
	Tools           []functionTool `json:"tools,omitempty"`
	Instructions    string         `json:"instructions,omitempty"`
	Input           []any          `json:"input"`
}

type reasoning struct {
	Effort string `json:"effort"`
}

type textConfig struct {
	Format textFormat `json:"format"`
}

type textFormat struct {
	Type string `json:"type"`
	jsonSchema
}

type functionTool struct {
	Type string `json:"type"`
	function
	// Strict is always false. Left out, it would make the model fill in every optional argument.
	Strict bool `json:"strict"`
}

type messageItem struct {
	Type string    `json:"type"`
	Role core.Role `json:"role"`
	// Content is text, or a list of inputPart.
	Content any `json:"content"`
}

type callItem struct {
	Type      string `json:"type"`
	CallID    string `json:"call_id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

type outputItem struct {
	Type   string `json:"type"`
	CallID string `json:"call_id"`
	// Output is text, or a list of inputPart.
	Output any `json:"output"`
}

type inputPart struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	ImageURL string `json:"image_url,omitempty"`
	Detail   string `json:"detail,omitempty"`
	fileData
}

func (o *protocol) responsesRequest(p *prompt.Prompt, quirks httpcall.Quirks) *responsesRequest {
	r := &responsesRequest{Model: p.Name, Stream: true, Temperature: p.Temperature, Instructions: p.Instructions, Input: inputItems(p, quirks)}
	if quirks&noInclude == 0 {
		r.Include = []string{"reasoning.encrypted_content"}
	}
	if p.MaxOutputTokens > 0 {
		r.MaxOutputTokens = max(p.MaxOutputTokens, minOutputTokens)
	}
	if p.ReasoningEffort != "" {
		r.Reasoning = &reasoning{p.ReasoningEffort}
	}
	if o.SendsSchema(p) {
		r.Text = &textConfig{textFormat{"json_schema", outputSchema(p)}}
	}
	for _, tool := range p.Offered {
		r.Tools = append(r.Tools, functionTool{Type: "function", function: functionOf(tool)})
	}
	return r
}

func inputItems(p *prompt.Prompt, quirks httpcall.Quirks) []any {
	items := make([]any, 0, len(p.Messages))
	ids := p.CallIDs()
	var user userTurn
	for i, m := range p.Messages {
		switch m.Role {
		case core.User:
			user.add(m.Text, p.Media(i))
		case core.ToolRole:
			files := p.Media(i)
			if quirks&textResults != 0 {
				files = nil
				user.addResultFiles(p.MediaOfResults(i))
			}
			items = append(items, &outputItem{"function_call_output", ids.Of(m), inputContent(prompt.Filled(m.Text), files)})
		case core.Assistant:
			items = appendAssistant(items, p, i, ids.Choose(m.Calls, false))
		}
		if text, files, done := user.end(p, i); done {
			items = append(items, &messageItem{"message", core.User, inputContent(text, files)})
		}
	}
	return items
}

func inputContent(text string, files []prompt.File) any {
	if len(files) == 0 {
		return text
	}
	var parts []inputPart
	for _, file := range files {
		if file.IsImage() {
			parts = append(parts, inputPart{Type: "input_image", ImageURL: file.URL, Detail: "auto"})
		} else {
			parts = append(parts, inputPart{Type: "input_file", fileData: pdfData(file)})
		}
	}
	return append(parts, inputPart{Type: "input_text", Text: text})
}

var nativeItems = prompt.NativeList{Path: "output", CallType: "function_call", IDField: "call_id"}

func appendAssistant(items []any, p *prompt.Prompt, i int, ids []string) []any {
	m := p.Messages[i]
	if native := nativeItems.Items(p.Native(i), ids); native != nil {
		return append(items, native...)
	}
	if len(m.Calls) == 0 || !prompt.Blank(m.Text) {
		items = append(items, &messageItem{"message", core.Assistant, prompt.Filled(m.Text)})
	}
	for n, call := range m.Calls {
		name, arguments := p.CallForModel(call)
		items = append(items, &callItem{"function_call", ids[n], name, arguments})
	}
	return items
}
