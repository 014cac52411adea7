package upgrade

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/e2e/harness"
)

// assertVersionsBegin checks that the release's agents are version 1, and that its jobs can be rerun. Those of 0.1.0 have no version.
func assertVersionsBegin(t *testing.T, f fixture, p harness.Project) {
	route := p.Base + "/agents/desk"
	versions := p.Get(route + "/versions").Want(200)
	assert.JSONEq(t, `[[1,"Do as asked."]]`, versions.Get("data.#.[version,instructions]").Raw)
	if !gjson.GetBytes(f.Reads[route], "version").Exists() {
		assert.Equal(t, "null", versions.Get("data.0.key_id").Raw)
		assert.Equal(t, "null", p.Get(jobRoute(f.Jobs["finished"])).Get("agent_version").Raw)
	}
	assert.Equal(t, "1", p.Get(jobRoute(f.Jobs["triggered"])).Text("agent_version"))

	rerun := p.Await(p.Post(jobRoute(f.Jobs["finished"])+"/rerun", nil).Want(202).Text("job_id"), "completed")
	assert.Regexp(t, answers["finished"], rerun.Text("result.text"))
	assert.Equal(t, "same", p.Get(jobRoute(rerun.Text("job_id"))+"/comparison").Want(200).Text("verdict"))

	assert.Equal(t, "1", p.Do("PUT", route, p.Get(route).Raw).Want(200).Text("version"))
	assert.Equal(t, "2", p.Do("PUT", route, M{"instructions": "Changed.", "model": "openai/scripted"}).Want(200).Text("version"))
	assert.Equal(t, "Do as asked.", p.Post(route+"/versions/1/restore", nil).Want(200).Text("instructions"))
}
