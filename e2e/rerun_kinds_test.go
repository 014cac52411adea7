package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/nightshift-agents/nightshift/e2e/harness"
)

// assertRerunsAlike checks that a job's rerun on its own definition makes the same calls and gives the very same answer.
func assertRerunsAlike(p harness.Project, job string) harness.Response {
	p.T.Helper()
	comparison := rerunOf(p, job, nil)
	assert.Equal(p.T, "same", comparison.Text("verdict"), comparison.Raw)
	assert.Equal(p.T, comparison.Get("original.[result,error]").Raw, comparison.Get("rerun.[result,error]").Raw)
	return comparison
}

func TestARerunWaitsForNoAsyncResultAndSchedulesNoFollowUp(t *testing.T) {
	t.Parallel()
	p, handler := stack.Project(t), harness.Listen(t, harness.Reply(202, ""))
	p.Tool("export", handler.URL, M{"async": true, "max_concurrency": 1})
	p.Agent("desk", nil, obey)
	user := p.As(grantWith("webhook_tools", "follow_ups"))
	export := user.Submit("desk", M{"query": "do export {}"})
	postResult(t, handler.Await(1)[0], M{"result": "3 rows"}).Want(200)
	user.Await(export, "completed")
	origin := user.Run("desk", M{"query": doLater("in 3 days", "water the plants")})
	followUp := followUpOf(user, origin).Text("job_id")

	assert.Contains(t, assertRerunsAlike(p, export).Text("rerun.result.text"), "3 rows")
	assert.Contains(t, assertRerunsAlike(p, origin.Text("job_id")).Text("rerun.result.text"), "Scheduled for")
	cancels := definitionOn(harness.CallThenRelay("cancel_follow_up", `{"follow_up_id":"`+followUp+`"}`))
	assert.Contains(t, rerunOf(p, origin.Text("job_id"), M{"definition": cancels}).Text("rerun.result.text"), "no recorded result")
	assert.Len(t, handler.All(), 1)
	assert.Equal(t, []string{followUp}, jobsWhere(p.Client, "status=scheduled"))

	p.Post(routeOfJob(followUp)+"/cancel", nil).Want(200)
	assertProblemSays(t, p.Post(routeOfJob(followUp)+"/rerun", nil), 409, "before it was due")
}

func TestAFailedJobItsRetryAndASubagentEachRerunAlike(t *testing.T) {
	t.Parallel()
	p, handler := stack.Project(t), harness.Listen(t, answerInTurn(504))
	p.Tool("refund", handler.URL, nil)
	p.Agent("clerk", nil, harness.CallThenRelay("refund", `{}`))
	p.Agent("desk", M{"subagents": []string{"clerk"}}, harness.CallThenRelay("clerk", `{"query":"refund"}`))
	grant := grantWith("webhook_tools", "subagents")

	failed := p.Run("clerk", M{"query": "go", "run_as": grant, "required_tools": []string{"refund"}}).Text("job_id")
	rerun := assertRerunsAlike(p, failed).Get("rerun")
	assert.Equal(t, "required_tool_failed", rerun.Get("error_code").Str)
	assertProblemSays(t, p.Post(routeOfJob(rerun.Get("job_id").Str)+"/retry", nil), 409, "rerun")
	retry := p.Await(retryOf(p.Client, failed)).Text("job_id")
	assertRerunsAlike(p, retry)
	assert.Equal(t, retry, p.Get(routeOfJob(failed)).Text("retried_by"))

	parent := p.As(grant).Run("desk", M{"query": "go"}).Text("job_id")
	sent, children := len(handler.All()), jobsWhere(p.Client, "parent_job_id="+parent)
	assert.Contains(t, assertRerunsAlike(p, children[0]).Text("rerun.result.text"), "an earlier job sent the same call")
	assert.Equal(t, children, jobsWhere(p.Client, "parent_job_id="+parent))
	assert.Len(t, handler.All(), sent)
}

func TestEveryTurnOfACompactedSessionRerunsOnTheHistoryThatItBeganWith(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	p.Agent("desk", nil, smallModel)
	turns := []harness.Response{p.Run("desk", M{"query": "<f0>"})}
	for turn := 1; turn <= 6; turn++ {
		turns = append(turns, p.Run("desk", M{"query": fmt.Sprintf("<f%d>%s", turn, strings.Repeat("z", 1800)), "session_id": turns[0].Text("session_id")}))
	}
	for _, turn := range turns {
		assertRerunsAlike(p, turn.Text("job_id"))
	}
}
