package console

import (
	"encoding/json"
	"net/url"
	"slices"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// codeResearch is the built-in agent that answers without a model.
const codeResearch = "code-research"

// playgroundCapabilities leaves out client_tools, since the page brings none, and approvals, since the signed-in key decides.
var playgroundCapabilities = []core.Capability{core.CanWebhookTools, core.CanMCPTools, core.CanSubagents, core.CanFollowUps}

// input is one of an agent's own fields. A text input is sent as it is typed, and any other is read as JSON.
type input struct {
	Name, Description, Value string
	Text                     bool
}

// inputsOf lists an agent's inputs, with the values that they have in given.
func inputsOf(a view.Agent, given core.Object) (inputs []input) {
	var values map[string]json.RawMessage
	_ = json.Unmarshal(given, &values) // none were given
	for name, schema := range gjson.GetBytes(a.InputSchema, "properties").ForEach {
		in := input{Name: name.Str, Description: schema.Get("description").Str, Value: string(values[name.Str])}
		in.Text = schema.Get("enum.0").Type == gjson.String ||
			slices.ContainsFunc(schema.Get("type").Array(), func(t gjson.Result) bool { return t.Str == "string" })
		if in.Text {
			in.Value = gjson.Parse(in.Value).String()
		}
		inputs = append(inputs, in)
	}
	return inputs
}

type playgroundView struct {
	conversation
	Agents []string
	Inputs map[string][]input
	// Agent and Grant are those of the latest turn, and so the defaults of the next.
	Agent        string
	Grant        core.Grant
	Capabilities []core.Capability
	Model        string
	// CodeResearch says that the project has that agent, which the page then suggests.
	CodeResearch bool
}

// playground shows the conversation that session names. Without one, like may name a job whose agent and grant to start from.
func (c *console) playground(r *request) error {
	data := playgroundView{Model: c.model, Capabilities: playgroundCapabilities, Grant: core.Grant{Subject: "playground"}, Inputs: map[string][]input{}}
	if c.model == "" {
		data.Agent = codeResearch
	}
	like, err := r.optionalID("like")
	if err != nil {
		return err
	}
	if data.conversation, err = c.conversation(r); err != nil {
		return err
	} else if len(data.Turns) > 0 {
		like = data.Turns[len(data.Turns)-1].ID
	}
	var given core.Object
	if like != uuid.Nil {
		template, err := c.app.Jobs.TemplateOf(r.Context(), r.caller, like)
		if err != nil {
			return err
		}
		data.Agent, data.Grant, given = template.Agent, template.RunAs, template.Inputs
	}
	agents, err := allPages(r, c.app.Definitions.Agents)
	if err != nil {
		return err
	}
	for _, a := range agents {
		data.Agents, data.Inputs[a.Name] = append(data.Agents, a.Name), inputsOf(a, given)
	}
	data.CodeResearch = slices.Contains(data.Agents, codeResearch)
	return c.render(r, "playground", "Playground", data)
}

// restartConversation cancels a conversation's open turns, so that none goes on unseen, and starts another under the same grant.
func (c *console) restartConversation(r *request) error {
	if _, err := c.app.Jobs.Session(r.Context(), r.caller, r.id()); err != nil {
		return err
	}
	turns, err := c.app.Jobs.List(r.Context(), r.caller, core.JobFilter{SessionID: r.id()}, core.Paging{})
	if err != nil {
		return err
	}
	var told notice
	for _, job := range turns.Data {
		if job.Status.Final() {
			continue
		}
		if job, err = c.app.Jobs.Cancel(r.Context(), r.caller, job.ID); err != nil {
			return err
		} else if job.Status == core.Cancelled {
			told.Text = "What the last conversation had left to run is cancelled."
		}
	}
	query := url.Values{}
	if len(turns.Data) > 0 {
		query.Set("like", turns.Data[0].ID.String())
	}
	return c.doneAt(r, withQuery(c.url("playground"), query), told)
}
