package console

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/nightshift-agents/nightshift/internal/app/definitions"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

// agentForm is the form of a new agent, or of a change to the version Base. Its address names that version, so that a
// reload, which brings back what was typed, cannot pass old text off as a change to a newer version.
type agentForm struct {
	Current agentState
	Base    view.AgentVersion
}

// Fields returns one group of the form's fields.
func (f agentForm) Fields(group string) []agentValue {
	return slices.DeleteFunc(agentValues(f.Base.AgentSpec), func(v agentValue) bool { return v.Group != group })
}

// AllTools reports whether the agent is offered every tool. A new one is not.
func (f agentForm) AllTools() bool { return f.Base.Version != 0 && f.Base.Tools == nil }

// Stale reports whether the agent has been changed or deleted since the form's version.
func (f agentForm) Stale() bool { return f.Current.Version != f.Base.Version }

func (c *console) newAgent(r *request) error {
	return c.render(r, "agent-form", "New agent", agentForm{})
}

func (c *console) editAgent(r *request) (err error) {
	var form agentForm
	if form.Base, err = c.versionInPath(r); err != nil {
		return err
	}
	if form.Current, err = c.agentState(r, form.Base.Name); err != nil {
		return err
	}
	return c.render(r, "agent-form", "Edit "+form.Base.Name, form)
}

func (c *console) versionInPath(r *request) (view.AgentVersion, error) {
	number, err := strconv.ParseUint(r.PathValue("version"), 10, 31)
	if err != nil {
		return view.AgentVersion{}, errNoPage
	}
	return c.app.Definitions.AgentVersion(r.Context(), r.caller, r.PathValue("name"), int(number))
}

func (c *console) createAgent(r *request) error {
	definition, err := readAgent(r, core.AgentSpec{})
	if err != nil {
		return err
	}
	return c.replaceAgent(r, r.field("name"), 0, definition)
}

func (c *console) saveAgent(r *request) error {
	base, err := c.versionInPath(r)
	if err != nil {
		return err
	}
	definition, err := readAgent(r, base.AgentSpec)
	if err != nil {
		return err
	}
	// A stale form has a second button, which names the version that the user has chosen to replace.
	replaces := base.Version
	if r.Form.Has("replaces") {
		if replaces, err = r.number("replaces"); err != nil {
			return err
		}
	}
	return c.replaceAgent(r, base.Name, replaces, definition)
}

func (c *console) restoreAgent(r *request) error {
	old, err := c.versionInPath(r)
	if err != nil {
		return err
	}
	replaces, err := r.number("replaces")
	if err != nil {
		return err
	}
	return c.replaceAgent(r, old.Name, replaces, core.JSON(old.AgentSpec))
}

func (c *console) replaceAgent(r *request, name string, replaces int, definition core.Object) error {
	form := definitions.Form{Ref: name, Revision: definitions.RevisionOf(replaces)}
	if err := json.Unmarshal(definition, &form.Fields); err != nil {
		return err
	}
	saved, err := c.app.Definitions.SaveAgent(r.Context(), r.caller, form)
	if err != nil {
		return err
	}
	n := notice{Text: fmt.Sprintf("Saved as version %d. Jobs that were accepted before keep their version.", saved.Version)}
	switch replaces {
	case 0:
		n.Text = fmt.Sprintf("The agent was created, as version %d.", saved.Version)
	case saved.Version:
		n = notice{Text: fmt.Sprintf("Nothing was changed: version %d has this definition already.", saved.Version), Tone: "warn"}
	}
	return c.doneAt(r, c.url("agent", name), n)
}

func (c *console) deleteAgent(r *request) error {
	if err := c.app.Definitions.DeleteAgent(r.Context(), r.caller, r.PathValue("name")); err != nil {
		return err
	}
	return c.done(r, notice{Text: "The agent was deleted."})
}
