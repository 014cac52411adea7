package console

import (
	"github.com/nightshift-agents/nightshift/internal/app/definitions"
	"github.com/nightshift-agents/nightshift/internal/app/spec"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

func (c *console) editTool(r *request) error {
	e, err := openEditor(r, r.PathValue("name"), c.app.Definitions.EditableTool)
	if err != nil {
		return err
	}
	return c.render(r, "tool-form", e.Title("tool"), e)
}

func (c *console) saveTool(r *request) error {
	form, err := readDefinition(r, r.PathValue("name"), c.app.Definitions.EditableTool)
	if err != nil {
		return err
	}
	saved, err := c.app.Definitions.SaveTool(r.Context(), r.caller, form)
	if err != nil {
		return err
	}
	told := notice{Text: "The tool is saved. Running jobs see it at their next call.", Secret: saved.Secret}
	switch {
	case saved.Secret != "":
		told.Text = "The tool is published. Copy its secret now: it is not shown again."
	case form.Ref == "" && !c.may(r.caller, "tool.rotate"):
		told.Text = "The tool is published. Your key may not see its secret: rotate it with an admin key to get one."
	}
	return c.doneAt(r, c.url("tool", saved.Name), told)
}

func (c *console) deleteTool(r *request) error {
	if err := c.app.Definitions.DeleteTool(r.Context(), r.caller, r.PathValue("name")); err != nil {
		return err
	}
	return c.doneAt(r, c.url("tools"), notice{Text: "You deleted the tool " + r.PathValue("name") + "."})
}

func (c *console) toolTest(r *request) error {
	published, err := c.app.Definitions.Tool(r.Context(), r.caller, r.PathValue("name"))
	if err != nil {
		return err
	}
	return c.render(r, "tool-test", "Test "+published.Name, struct {
		view.WebhookTool
		Trial any
	}{published, r.outcome.answer})
}

func (c *console) sendToolTest(r *request) error {
	fields, err := r.object("", spec.ShapeOf[definitions.TestCall](), nil)
	if err != nil {
		return err
	}
	call, mistakes := spec.Decode[definitions.TestCall](fields)
	if len(mistakes) > 0 {
		return mistakes
	}
	trial, err := c.app.Definitions.TestTool(r.Context(), r.caller, r.PathValue("name"), call)
	if err != nil {
		return err
	}
	told := notice{Text: "The test call succeeded."}
	switch trial.Outcome {
	case core.CallFailed:
		told = notice{Text: "The test call failed.", Tone: "warn"}
	case core.CallUnknown:
		told = notice{Text: "The test call was sent, and may or may not have taken effect.", Tone: "warn"}
	}
	return c.answer(r, c.url("tool.test", r.PathValue("name")), told, trial)
}
