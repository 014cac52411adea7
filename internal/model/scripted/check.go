package scripted

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/core"
)

const maxOpenAITools = 128

// Check returns the reason for which the protocol's provider would answer 400 to a request body, or nil.
func Check(protocol Protocol, body string) error {
	_, err := Parse(protocol, body)
	return err
}

// Parse reads a request body that passes Check.
func Parse(protocol Protocol, body string) (Request, error) {
	if !utf8.ValidString(body) || !gjson.Valid(body) {
		return Request{}, errors.New("the body is not JSON in UTF-8")
	}
	req := Request{Protocol: protocol, Body: body, Messages: make([]core.Message, 0, strings.Count(body, `"role"`))}
	parse := req.parseOpenAI
	switch protocol {
	case Responses:
		parse = req.parseResponses
	case Anthropic:
		parse = req.parseAnthropic
	}
	if err := parse(gjson.Parse(body)); err != nil {
		return Request{}, err
	}
	if req.Model == "" {
		return Request{}, errors.New("model: required")
	}
	return req, checkTranscript(req.Messages)
}

func checkTranscript(messages []core.Message) error {
	if len(messages) == 0 || messages[0].Role != core.User {
		return errors.New("messages: the first must be from the user")
	}
	answered := make(map[string]bool, len(messages)/2)
	open := 0
	for i, m := range messages {
		if m.Role == core.ToolRole {
			if done, known := answered[m.CallID]; done || !known {
				return fmt.Errorf("messages.%d: the result for %q answers no open call", i, m.CallID)
			}
			answered[m.CallID] = true
			open--
			continue
		}
		if open > 0 {
			return fmt.Errorf("messages.%d: %d calls before it have no result", i, open)
		}
		for _, call := range m.Calls {
			if _, known := answered[call.ID]; known || call.ID == "" {
				return fmt.Errorf("messages.%d: call id %q is empty or not unique", i, call.ID)
			}
			if !plain(call.Name) || !gjson.Valid(call.Arguments) || !gjson.Parse(call.Arguments).IsObject() {
				return fmt.Errorf("messages.%d: call %q needs a valid name and an object of arguments", i, call.ID)
			}
			answered[call.ID] = false
			open++
		}
	}
	if open > 0 {
		return fmt.Errorf("messages: the last %d calls have no result", open)
	}
	return nil
}

func (r *Request) addTool(tool gjson.Result, schemaField string) error {
	name, schema := tool.Get("name").Str, tool.Get(schemaField)
	if !plain(name) || r.Offers(name) {
		return fmt.Errorf("tools: the name %q is invalid or not unique", name)
	}
	if schema.Get("type").Str != "object" || schema.Get("anyOf").Exists() || schema.Get("oneOf").Exists() || schema.Get("allOf").Exists() {
		return fmt.Errorf("tools: %s of %q must have type object and no anyOf, oneOf or allOf at the top", schemaField, name)
	}
	if problem := r.schemaProblem(schema); problem != "" {
		return fmt.Errorf("invalid schema for function '%s': %s", name, problem)
	}
	if r.Protocol != Anthropic && len(r.Tools) == maxOpenAITools {
		return fmt.Errorf("tools: array too long, expected at most %d", maxOpenAITools)
	}
	r.Tools = append(r.Tools, core.ToolSpec{Name: name, Description: tool.Get("description").Str, Parameters: core.Object(schema.Raw)})
	return nil
}

// schemaProblem returns what the protocol's provider has against a schema or the schemas of its properties and items, or "".
func (r *Request) schemaProblem(schema gjson.Result) string {
	if items := schema.Get("items"); items.IsObject() {
		return r.schemaProblem(items)
	} else if schema.Get("type").Str == "array" && r.Protocol != Anthropic {
		return "array schema missing items"
	}
	for key, property := range schema.Get("properties").ForEach {
		if r.Protocol == Anthropic && !plain(strings.ReplaceAll(key.Str, ".", "_")) {
			return "property keys should match pattern '^[a-zA-Z0-9_.-]{1,64}$'"
		}
		if problem := r.schemaProblem(property); problem != "" {
			return problem
		}
	}
	return ""
}

// plain repeats the clients' rule on purpose: a check that shared their code would share their faults.
func plain(name string) bool {
	for _, c := range name {
		if c != '_' && c != '-' && (c < '0' || c > '9') && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') {
			return false
		}
	}
	return name != "" && len(name) <= 64
}

// each calls visit on the items of a list until one fails.
func each(list gjson.Result, visit func(item gjson.Result) error) error {
	for _, item := range list.ForEach {
		if err := visit(item); err != nil {
			return err
		}
	}
	return nil
}

// textOf reads content that is a string or a list of text blocks.
func textOf(content gjson.Result) string {
	text := content.Str
	if content.IsArray() {
		for _, block := range content.ForEach {
			text += block.Get("text").Str
		}
	}
	return text
}

// withoutTime takes off the note of the time that ends a request or a late result, so that a script sees the text that a test sent.
func withoutTime(text string) string {
	if i := strings.LastIndex(text, "\n\n[Time: "); i >= 0 && strings.IndexByte(text[i:], ']') == len(text)-i-1 {
		return text[:i]
	}
	return text
}

func (r *Request) add(m core.Message) {
	if m.Role == core.User && strings.Contains(m.Text, "\n\n[Time: ") {
		defer func() { r.Asked = len(r.Messages) - 1 }()
	}
	m.Text = withoutTime(m.Text)
	if n := len(r.Messages) - 1; n >= 0 && m.Role == core.User {
		last := &r.Messages[n]
		if last.Role == core.User {
			last.Text += "\n\n" + m.Text
		}
		if last.Role == core.User || last.Role == core.ToolRole && len(m.Files) > 0 && r.Protocol != Anthropic {
			last.Files = append(last.Files, m.Files...)
			return
		}
	}
	r.Messages = append(r.Messages, m)
}
