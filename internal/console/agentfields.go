package console

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// notation says how a field's value is written in a form.
type notation int

const (
	asText notation = iota
	asList
	asNumber
	asJSON
)

// agentField is a field of core.AgentSpec as the form, the agent's page and the comparison of versions show it.
type agentField struct {
	Group, Name, Label string
	notation           notation
	// Default says what holds while the field is not set.
	Default, Hint string
	// Rows makes it a box of several lines, and Options a select.
	Rows    int
	Options []string
}

var agentFields = []agentField{
	{Group: "prompt", Name: "instructions", Label: "Instructions", Rows: 16, Hint: "The system prompt."},
	{Group: "prompt", Name: "description", Label: "Description", Rows: 2, Default: "None", Hint: "Shown to a parent agent that may delegate to this one."},

	{Group: "model", Name: "model", Label: "Model", Default: "The server’s", Hint: "PROVIDER/NAME, such as openai/NAME or anthropic/NAME."},
	{Group: "model", Name: "fallback_models", Label: "Fallback models", notation: asList, Default: "None", Hint: "With commas. Asked in order while the model is down."},
	{Group: "model", Name: "temperature", Label: "Temperature", notation: asNumber, Default: "The provider’s", Hint: "From 0 to 2."},
	{Group: "model", Name: "reasoning_effort", Label: "Reasoning effort", Default: "The provider’s", Options: strings.Fields("none minimal low medium high xhigh max")},

	{Group: "tools", Name: "tools", Label: "Tools", notation: asList, Rows: 2, Default: "All that the grant reaches", Hint: "Names, with commas. Unless all are offered, an empty list means no tools."},
	{Group: "tools", Name: "client_tools", Label: "Client tools", notation: asList, Default: "None", Hint: "Names, with commas, of tools that a submit defines."},
	{Group: "tools", Name: "subagents", Label: "Subagents", notation: asList, Default: "None", Hint: "Names, with commas, of agents that it may call."},

	{Group: "schemas", Name: "input_schema", Label: "Input schema", notation: asJSON, Rows: 7, Default: "None", Hint: "JSON Schema of its own fields in a submit."},
	{Group: "schemas", Name: "output_schema", Label: "Output schema", notation: asJSON, Rows: 7, Default: "Free text", Hint: "JSON Schema of the result, which is an object."},

	{Group: "limits", Name: "max_steps", Label: "Max steps", notation: asNumber, Default: fmt.Sprint(core.DefaultMaxSteps), Hint: "Model calls of a job, its subagents’ included."},
	{Group: "limits", Name: "timeout_seconds", Label: "Time-out in seconds", notation: asNumber, Default: fmt.Sprint(core.DefaultTimeout.Seconds()), Hint: "Running time. Waiting does not count."},
	{Group: "limits", Name: "max_tokens", Label: "Max tokens", notation: asNumber, Default: "No limit", Hint: "Input and output of a whole job."},
	{Group: "limits", Name: "max_cost", Label: "Max cost", notation: asNumber, Default: "No limit", Hint: "Of a whole job. Its models need a price."},
	{Group: "limits", Name: "max_output_tokens", Label: "Max output tokens", notation: asNumber, Default: "The provider’s", Hint: "The longest single reply."},
	{Group: "limits", Name: "context_tokens", Label: "Context tokens", notation: asNumber, Default: "The model’s", Hint: "Compacts past this size. Only for servers that report no overflow."},
}

// agentValue is a field with its value in one definition, which is nil if it is not set.
type agentValue struct {
	agentField
	Value json.RawMessage
}

func agentValues(definition core.AgentSpec) (values []agentValue) {
	members := spec.Members(core.JSON(definition))
	for _, f := range agentFields {
		values = append(values, agentValue{f, members.Get(f.Name)})
	}
	return values
}

// IsJSON reports whether the field holds a JSON document.
func (f agentField) IsJSON() bool { return f.notation == asJSON }

// IsLong reports whether the field's value needs a box of its own.
func (f agentField) IsLong() bool { return f.Rows > 0 && f.notation != asList }

// Placeholder says what leaving the field empty means. For tools, a checkbox decides that.
func (f agentField) Placeholder() string {
	if f.Name == "tools" {
		return ""
	}
	return f.Default
}

// Text writes the value as a form holds it.
func (v agentValue) Text() string {
	switch value := gjson.ParseBytes(v.Value); v.notation {
	case asList:
		var items []string
		for _, item := range value.Array() {
			items = append(items, item.Str)
		}
		return strings.Join(items, ", ")
	case asJSON:
		return indented(core.Object(v.Value))
	default:
		return cell(value)
	}
}

// Shown writes the value for reading, or says what holds in its place.
func (v agentValue) Shown() string {
	if v.Value == nil {
		return v.Default
	} else if v.Text() == "" {
		return "None"
	}
	return v.Text()
}
