package console_test

import (
	"fmt"
	"net/http"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSavingAnAgentChangesOnlyWhatWasEdited(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	v, model := signIn(t, p.Key), "openai/"+stack.Model(nil)
	p.Agent("helper", nil, nil)
	for name, definition := range map[string]M{
		"every-field": {
			"instructions": "\n Help.\r\nBe <b>brief</b>.\n\n", "description": "Two\nlines", "model": model, "fallback_models": []string{model + "b", model + "c"},
			"temperature": 0, "reasoning_effort": "none", "tools": []string{"helper"}, "client_tools": []string{"pick_date"}, "subagents": []string{"helper"},
			"input_schema":  M{"type": "object", "properties": M{"id": M{"type": "integer", "maximum": 9007199254740993}}},
			"output_schema": M{"type": "object"}, "max_steps": 7, "max_tokens": 1_000_000_000_000, "timeout_seconds": 60, "max_output_tokens": 900, "context_tokens": 4096,
		},
		"no-tools": {"instructions": "Help.", "tools": []string{}, "max_steps": 7},
		"new":      {"instructions": "Help.", "max_steps": 7},
	} {
		p.Do(http.MethodPut, p.Base+"/agents/"+name, definition).Want(200)
		form := v.get("/console/agents/" + name + "/versions/1/edit").want(200)
		assert.Contains(t, v.post(form.form("/edit"), form.filled()...).want(200).text(), "Nothing was changed", name)
		assert.Contains(t, v.post(form.form("/edit"), form.filled("max_steps", "")...).want(200).text(), "Saved as version 2", name)
		assert.JSONEq(t, `["max_steps"]`, p.Get(p.Base+"/agents/"+name+"/versions/2").Text("changed"), name)
	}

	form := v.get("/console/agents/every-field/versions/2/edit")
	assert.Contains(t, v.post(form.form("/edit"), form.filled("all_tools", "true")...).want(422).text(), "Tools cannot be listed while all are offered")
	v.post(form.form("/edit"), form.filled("tools", " , ")...).want(200)
	assert.Contains(t, p.Get(p.Base+"/agents/every-field").Raw, `"tools":[]`, "an emptied list does not offer every tool")
	assert.Contains(t, v.send("/console/agents/helper", "/delete").want(409).text(), `used by the agent "every-field"`)
}

func TestNoFormOverwritesAVersionThatItHasNotSeen(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	v := signIn(t, p.Key)
	p.Agent("desk", nil, nil)
	assert.Contains(t, v.send("/console/agents/_new", "/agents", "name", "desk", "instructions", "Mine.").want(409).text(), "Name is taken")

	var saves sync.WaitGroup
	statuses := make([]int, 4)
	for i := range statuses {
		saves.Go(func() {
			statuses[i] = v.post("/console/agents/desk/versions/1/edit", "instructions", fmt.Sprint("Edit ", i)).Status
		})
	}
	saves.Wait()
	require.ElementsMatch(t, []int{200, 409, 409, 409}, statuses)
	v.post("/console/agents/desk/versions/1/restore", "replaces", "1").want(409)

	p.Do(http.MethodDelete, p.Base+"/agents/desk", nil).Want(204)
	assert.Contains(t, v.send("/console/agents/desk/versions/2/edit", "/edit", "instructions", "Mine.").want(409).text(), "Create it again")
	p.Get(p.Base + "/agents/desk").Want(404)
	assert.Contains(t, v.send("/console/agents/desk/versions?version=1", "/restore", "replaces", "0").want(200).text(), "created, as version 3")

	for path, status := range map[string]int{
		"/nobody": 404, "/desk/versions?version=9": 404, "/desk/versions?with=x": 422, "/desk/versions/x/edit": 404, "/desk?range=1y": 422,
		"/desk?range=all": 200, "/code-research/versions": 200, "/code-research/versions/1/edit": 404,
	} {
		v.get("/console/agents" + path).want(status)
	}
}
