package operations

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflowservice/v1"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/workflows"
)

// timeline lists the callback attempts and the timers of a job's workflow, once it has closed.
func timeline(t *testing.T, job string) (shown []string) {
	events := temporalOf(t, stack.Env).GetWorkflowHistory(t.Context(), workflows.JobIDPrefix+job, "", true, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
	for events.HasNext() {
		event, err := events.Next()
		require.NoError(t, err)
		if marker := event.GetMarkerRecordedEventAttributes(); marker != nil {
			name := regexp.MustCompile(`"ActivityType":"(\w+)"`).FindSubmatch(marker.GetDetails()["data"].GetPayloads()[0].GetData())[1]
			if string(name) == workflows.DeliverCallback {
				shown = append(shown, "sent "+regexp.MustCompile(`attempt \d: \d+`).FindString(marker.GetFailure().GetMessage()))
			}
		} else if timer := event.GetTimerStartedEventAttributes(); timer != nil {
			shown = append(shown, timer.GetStartToFireTimeout().AsDuration().String())
		}
	}
	return shown
}

func TestAWorkflowsHistoryHasEachCallbackAttemptAndEachWait(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	receiver := harness.Listen(t, func(n int, w http.ResponseWriter, _ *http.Request) { w.WriteHeader([]int{503, 429, 200}[min(n, 3)-1]) })
	job := p.Run("assistant", M{"query": "hi", "callback_url": receiver.URL}).Text("job_id")
	assert.Equal(t, []string{"sent attempt 1: 503", "2s", "sent attempt 2: 429", "8s", "sent "}, timeline(t, job))

	job = p.Run("assistant", M{"query": "hi", "callback_url": receiver.URL}).Text("job_id")
	assert.Equal(t, []string{"sent "}, timeline(t, job))
}

func TestJobsAndTheirSubagentsAreFoundByProjectAgentAndSource(t *testing.T) {
	t.Parallel()
	p, temporal := stack.Project(t), temporalOf(t, stack.Env)
	p.Agent("desk", M{"subagents": []string{"assistant"}}, harness.CallThenRelay("assistant", `{"query":"look it up"}`))
	parent := p.As(M{"subject": "u1", "capabilities": []string{"subagents"}}).Run("desk", M{"query": "hi"}).Text("job_id")
	child := p.Get("/v1/agents/jobs?parent_job_id=" + parent).Text("data.0.job_id")

	for job, where := range map[string]string{
		parent: "NightshiftAgent = 'desk' AND NightshiftSource = 'api'", child: "NightshiftAgent = 'assistant' AND NightshiftSource = 'subagent'",
	} {
		var found *workflowservice.ListWorkflowExecutionsResponse
		harness.Until(t, func() bool {
			var err error
			found, err = temporal.ListWorkflow(t.Context(), &workflowservice.ListWorkflowExecutionsRequest{Query: fmt.Sprintf("NightshiftProject = '%s' AND %s", p.ID, where)})
			require.NoError(t, err)
			return len(found.GetExecutions()) > 0
		})
		require.Len(t, found.GetExecutions(), 1)
		assert.Equal(t, workflows.JobIDPrefix+job, found.GetExecutions()[0].GetExecution().GetWorkflowId())
	}
}

func TestJobsAndSubagentsRunInANamespaceWithoutSearchAttributes(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	p := s.project(s.start("serve"))
	p.Agent("desk", M{"subagents": []string{"assistant"}}, harness.CallThenRelay("assistant", `{"query":"look it up"}`))
	job := p.As(M{"subject": "u1", "capabilities": []string{"subagents"}}).Run("desk", M{"query": "hi"})
	assert.JSONEq(t, `{"text":"ok"}`, job.Text("result.text"))
}

func TestOverdueSchedulesAndLaterRunsAreMeasured(t *testing.T) {
	t.Parallel()
	s := newSite(t).with(env{"NIGHTSHIFT_MAX_BACKLOG": "1"})
	api := s.start("api")
	p := s.project(api)
	overdue := func(kind string) float64 {
		seconds, err := strconv.ParseFloat(regexp.MustCompile(`\nnightshift_overdue_seconds\{kind="` + kind + `"\} (\S+)`).FindStringSubmatch(scrape(t, api))[1], 64)
		require.NoError(t, err)
		return seconds
	}
	later := p.Submit("assistant", M{"query": "later", "run_at": time.Now().AddDate(0, 0, 1)})
	p.Submit("assistant", M{"query": "This one fills the backlog."})
	assert.Zero(t, overdue("run_at")+overdue("schedule"))

	p.Post(p.Base+"/schedules", M{"agent": "assistant", "query": "report", "cron": "0 3 * * *", "timezone": "UTC", "run_as": M{"subject": "u1"}}).Want(201)
	_, err := connect(t, s.env).Exec(t.Context(), `UPDATE schedules SET due_at = now() - interval '1 hour';
		UPDATE jobs SET run_at = now() - interval '2 hours', created_at = now() - interval '1 day' WHERE status = 'scheduled'`)
	require.NoError(t, err)
	assert.InDelta(t, 3600, overdue("schedule"), 600)
	assert.InDelta(t, 7200, overdue("run_at"), 600)

	s.start("worker")
	p.Await(later, "completed")
	harness.Until(t, func() bool { return overdue("run_at")+overdue("schedule") == 0 })
}
