package anthropic

import (
	"encoding/json"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model/prompt"
)

type message struct {
	Role    core.Role `json:"role"`
	Content []any     `json:"content"`
}

type textBlock struct {
	Type         string `json:"type"`
	Text         string `json:"text"`
	CacheControl *typed `json:"cache_control,omitempty"`
}

type fileBlock struct {
	Type   string `json:"type"`
	Source source `json:"source"`
}

type source struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      string `json:"data"`
}

type toolUse struct {
	Type  string          `json:"type"`
	ID    string          `json:"id"`
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`
}

type toolResult struct {
	Type         string `json:"type"`
	ToolUseID    string `json:"tool_use_id"`
	Content      []any  `json:"content"`
	IsError      bool   `json:"is_error,omitempty"`
	CacheControl *typed `json:"cache_control,omitempty"`
}

// messages joins neighbours from the same side, since a reply's results must all be in the next message.
// It marks two ends for the cache: this request's, and the last one's, which a step with many calls
// would put beyond the provider's look-back.
func messages(p *prompt.Prompt) []message {
	list := make([]message, 0, len(p.Messages)+1)
	add := func(role core.Role, blocks []any) {
		if last := len(list) - 1; last >= 0 && list[last].Role == role {
			list[last].Content = append(list[last].Content, blocks...)
		} else {
			list = append(list, message{role, blocks})
		}
	}
	end, lastReply := len(p.Messages)-1, len(p.Messages)-1
	for lastReply >= 0 && p.Messages[lastReply].Role != core.Assistant {
		lastReply--
	}
	ids := p.CallIDs()
	for i, m := range p.Messages {
		var mark *typed
		if i == end || i == lastReply-1 {
			mark = cacheMark
		}
		switch m.Role {
		case core.Assistant:
			add(core.Assistant, assistantBlocks(p, i, ids.Choose(m.Calls, false)))
		case core.User:
			add(core.User, content(m.Text, p.Media(i), mark))
		case core.ToolRole:
			add(core.User, []any{&toolResult{"tool_result", ids.Of(m), content(m.Text, p.Media(i), nil), m.IsError, mark}})
		}
	}
	if lastReply == end {
		add(core.User, content("Continue.", nil, cacheMark))
	}
	return list
}

// content puts files before the text about them, as Anthropic advises.
func content(text string, files []prompt.File, mark *typed) (blocks []any) {
	for _, file := range files {
		kind := "image"
		if file.IsPDF() {
			kind = "document"
		}
		blocks = append(blocks, &fileBlock{kind, source{"base64", file.MediaType, file.Base64()}})
	}
	return append(blocks, &textBlock{"text", prompt.Filled(text), mark})
}

func assistantBlocks(p *prompt.Prompt, i int, ids []string) (blocks []any) {
	m := p.Messages[i]
	if native := nativeBlocks.Items(p.Native(i), ids); native != nil {
		return native
	}
	if len(m.Calls) == 0 || !prompt.Blank(m.Text) {
		blocks = content(m.Text, nil, nil)
	}
	for n, call := range m.Calls {
		name, arguments := p.CallForModel(call)
		blocks = append(blocks, &toolUse{"tool_use", ids[n], name, json.RawMessage(arguments)})
	}
	return blocks
}

var nativeBlocks = prompt.NativeList{Path: "@this", CallType: "tool_use", IDField: "id"}
