package console

import (
	"cmp"

	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
)

var inboundOutcomes = []core.InboundOutcome{core.InboundStarted, core.InboundDuplicate, core.InboundIgnored, core.InboundRefused}

type triggerView struct {
	view.Trigger
	Last *view.Job
}

func (c *console) triggerView(r *request, trigger view.Trigger) (triggerView, error) {
	last, err := c.lastRun(r, trigger.ID)
	return triggerView{trigger, last}, err
}

func (c *console) triggers(r *request) error {
	return unattendedKind[view.Trigger, triggerView]{"triggers", "trigger", "Triggers", c.app.Triggers.List, c.app.Definitions.TriggerID, c.triggerView}.show(c, r)
}

func (c *console) trigger(r *request) error {
	trigger, err := c.app.Triggers.Get(r.Context(), r.caller, r.id())
	if err != nil {
		return err
	}
	outcome, err := oneOf(r, "outcome", inboundOutcomes)
	if err != nil {
		return err
	}
	requests, err := c.app.Triggers.Requests(r.Context(), r.caller, trigger.ID, core.InboundFilter{Outcome: outcome}, r.paging())
	if err != nil {
		return err
	}
	return c.render(r, "trigger", cmp.Or(trigger.Name, trigger.Agent), struct {
		view.Trigger
		listView[core.InboundRequest]
		Outcomes []core.InboundOutcome
	}{trigger, listOf(r, requests), inboundOutcomes})
}

func (c *console) editTrigger(r *request) error {
	e, err := openEditor(r, r.PathValue("id"), c.app.Definitions.EditableTrigger)
	if err != nil {
		return err
	}
	if e.Agents, err = c.agentChoices(r, e.Definition.Agent); err != nil {
		return err
	}
	return c.render(r, "trigger-form", e.Title("trigger"), e)
}

func (c *console) saveTrigger(r *request) error {
	form, err := readDefinition(r, r.PathValue("id"), c.app.Definitions.EditableTrigger)
	if err != nil {
		return err
	}
	saved, err := c.app.Definitions.SaveTrigger(r.Context(), r.caller, form)
	if err != nil {
		return err
	}
	told := notice{Text: "The trigger is saved.", Secret: saved.Secret}
	if saved.Secret != "" {
		told.Text = "The trigger is saved. Copy its secret now: it is not shown again. Give the sender that and the URL on this page."
	}
	return c.doneAt(r, c.url("trigger", saved.ID), told)
}

func (c *console) deleteTrigger(r *request) error {
	if err := c.app.Definitions.DeleteTrigger(r.Context(), r.caller, r.id()); err != nil {
		return err
	}
	return c.doneAt(r, c.url("triggers"), notice{Text: "You deleted the trigger. Its URL answers 404, and its open jobs are cancelled."})
}

func (c *console) rotateTrigger(r *request) error {
	trigger, err := c.app.Definitions.RotateTrigger(r.Context(), r.caller, r.id())
	if err != nil {
		return err
	}
	return c.done(r, notice{Text: "Give the sender this new URL: the old one now answers 404. The secret is the same.", Secret: trigger.URL})
}
