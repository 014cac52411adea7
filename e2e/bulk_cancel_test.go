package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

const cancelRoute = "/v1/agents/jobs/cancel"

func TestABulkCancelTakesWhatItsFiltersSelect(t *testing.T) {
	t.Parallel()
	p, callbacks := stack.Project(t), harness.Listen(t, nil)
	model, thinking, _ := modelHeld(modelAlways(scripted.Say("ok")))
	p.Agent("slow", nil, model)
	trigger := newSignedTrigger(p, "github", M{"agent": "slow", "rate_limit_per_minute": 1, "callback_url": callbacks.URL})
	var jobs []string
	for i := range 6 {
		jobs = append(jobs, trigger.send(fmt.Sprint("d", i), fmt.Sprint(i)).Want(202).Text("job_id"))
	}
	<-thinking
	done, later := p.Run("assistant", M{"query": "hi"}).Text("job_id"), p.Submit("assistant", M{"query": "water the plants", "run_at": time.Now().Add(time.Hour)})

	for _, unfiltered := range []M{{}, {"limit": 5}, {"agent": ""}} {
		assertProblemSays(t, p.Post(cancelRoute, unfiltered), 422, "no filter")
	}
	assertProblemSays(t, p.Post(cancelRoute, M{"status": "failed"}), 422, "^status")
	assertProblemSays(t, p.Post(cancelRoute, M{"job_ids": jobs, "agent": "slow"}), 422, "^job_ids")
	p.As(grantWith()).Post(cancelRoute, M{"agent": "slow"}).Want(403)
	stranger := stack.Project(t).Post(cancelRoute, M{"job_ids": jobs[:2]}).Want(200)
	assert.Equal(t, `[0,2]`, stranger.Get("[cancelled.#,skipped.#]").Raw)

	first := p.Post(cancelRoute, M{"source_id": trigger.id, "limit": 4}).Want(200)
	rest := p.Post(cancelRoute, M{"source_id": trigger.id, "cursor": first.Text("next_cursor")}).Want(200)
	assert.EqualValues(t, 4, first.Get("cancelled.#").Int())
	assert.JSONEq(t, fmt.Sprintf(`{"cancelled":[%q,%q],"skipped":[],"next_cursor":null}`, jobs[1], jobs[0]), rest.Raw)
	assert.ElementsMatch(t, jobs, jobsWhere(p.Client, "status=cancelled&error_code=cancelled"))
	callbacks.Await(len(jobs))
	assert.Equal(t, `["2 selected","4 selected"]`, p.Get(p.Base+"/audit-log").Get(`data.#(action=="jobs.cancel")#.target`).Raw)

	assert.Contains(t, p.Post(cancelRoute, M{"job_ids": []string{done}}).Want(200).Text("skipped.0.reason"), "completed")
	assert.Equal(t, `["`+later+`"]`, p.Post(cancelRoute, M{"query": "PLANTS"}).Want(200).Get("cancelled").Raw)
}

func TestTheCLICancelsByIDsOrByFilters(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	var ids []string
	for i := range 6 {
		ids = append(ids, p.Submit("assistant", M{"query": "later", "run_at": time.Now().Add(time.Hour), "run_as": M{"subject": fmt.Sprint("u", i/5)}}))
	}
	user := cliOf(t, p)
	assert.Contains(t, user.exits(2, "jobs", "cancel").err, "either")
	user.exits(2, "jobs", "cancel", ids[0], "--subject", "u0")
	assert.Contains(t, user.exits(0, "jobs", "cancel", ids[0]).out, "is cancelled")
	assert.Regexp(t, "^Jobs cancelled: 1\nSkipped "+ids[0], user.exits(0, "jobs", "cancel", ids[0], ids[1]).out)
	assert.Equal(t, "Jobs cancelled: 3\n", user.exits(0, "jobs", "cancel", "--subject", "u0", "--status", "scheduled").out)
	assert.Equal(t, ids[5:], jobsWhere(p.Client, "status=scheduled"))
}
