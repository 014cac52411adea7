package rerun

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/internal/core"
)

func minute(n int) time.Time { return time.Unix(int64(n)*60, 0) }

// refundJob is a job of one session with one refund. Each event is a word and its minute, as in "held 1".
func refundJob(amount int, events ...string) (*PastJob, []core.Step) {
	job := &PastJob{Job: core.Job{ID: core.NewID()}, FailedAt: map[string]time.Time{}}
	var steps []core.Step
	for i, event := range events {
		var word string
		var at int
		_, _ = fmt.Sscan(event, &word, &at)
		if word == "resolved" {
			job.FailedAt["c"] = minute(at)
			continue
		}
		step := map[string]core.Step{
			"sent": {Kind: core.ToolCalled}, "held": {Kind: core.ApprovalAsked},
			"approved": {Kind: core.ApprovalDecided, Approved: true}, "denied": {Kind: core.ApprovalDecided},
			"declined": {Kind: core.ToolReturned, Outcome: core.CallFailed, IsError: true}, "lost": {Kind: core.ToolReturned, Outcome: core.CallUnknown, IsError: true},
		}[word]
		step.JobID, step.Seq, step.At, step.CallID, step.Tool, step.ToolKind = job.Job.ID, i+1, minute(at), "c", "refund", core.KindWebhook
		step.Arguments = core.JSON(map[string]int{"amount": amount})
		steps = append(steps, step)
	}
	return job, steps
}

func trialOf(tool core.Tool) *GuardTrial {
	tool.Name, tool.Kind = "refund", core.KindWebhook
	return &GuardTrial{Tool: func(name string) (core.Tool, bool) { return tool, name == tool.Name }}
}

func TestATrialCountsWhatARunWouldHave(t *testing.T) {
	t.Parallel()
	type job struct {
		amount int
		events string
	}
	for name, c := range map[string]struct {
		jobs []job
		want string
	}{
		"in the order of time":          {[]job{{60, "sent 2"}, {50, "sent 1"}}, "60 send→hold"},
		"a window slides":               {[]job{{60, "sent 1"}, {50, "sent 62"}}, ""},
		"a stopped call does not count": {[]job{{101, "sent 1"}, {100, "sent 2"}}, "101 send→hold"},
		"an approved one does":          {[]job{{101, "held 1,approved 3,sent 3"}, {1, "sent 2"}, {2, "sent 4"}}, "101 hold→hold, 2 send→hold"},
		"a denial holds the next":       {[]job{{101, "held 1,denied 2"}, {1, "sent 3"}}, "101 hold→hold, 1 send→hold"},
		"but not if nobody is asked":    {[]job{{10, "held 1,denied 2"}, {1, "sent 3"}}, "10 hold→send"},
		"a 4xx comes back, once given":  {[]job{{90, "sent 1,declined 3"}, {20, "sent 2"}, {30, "sent 4"}}, "20 send→hold"},
		"a lost call, once resolved":    {[]job{{90, "sent 1,lost 2,resolved 4"}, {20, "sent 3"}, {30, "sent 5"}}, "20 send→hold"},
	} {
		trial := trialOf(core.Tool{Guards: core.Guards{Limits: []core.Limit{{Sum: "amount", Max: 100, WindowSeconds: 3600}}}})
		for _, j := range c.jobs {
			trial.Add(refundJob(j.amount, strings.Split(j.events, ",")...))
		}
		report, err := trial.Report()
		require.NoError(t, err)
		var got []string
		for _, call := range report.Calls {
			got = append(got, fmt.Sprintf("%s %s→%s", strings.Trim(string(call.Arguments), `{"amount:}`), call.Was, call.Action))
			assert.Equal(t, call.Was != call.Action, call.Changed, name)
		}
		assert.Equal(t, c.want, strings.Join(got, ", "), name)
	}
}

func TestATrialHoldsTheSameCallsInWhateverOrderJobsAreAdded(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	for range 100 {
		amounts, total, want := random.Perm(30), 0, []int{}
		for _, amount := range amounts {
			if total+amount > 200 {
				want = append(want, amount)
			} else {
				total += amount
			}
		}
		trial, amountOf := trialOf(core.Tool{Guards: core.Guards{Limits: []core.Limit{{Sum: "amount", Max: 200}}}}), map[uuid.UUID]int{}
		for _, i := range random.Perm(len(amounts)) {
			job, steps := refundJob(amounts[i], fmt.Sprint("sent ", i))
			amountOf[job.Job.ID] = amounts[i]
			trial.Add(job, steps)
		}
		report, err := trial.Report()
		require.NoError(t, err)
		got := []int{}
		for _, call := range report.Calls {
			got = append(got, amountOf[call.JobID])
		}
		require.Equal(t, want, got)
	}
}

func TestATrialSaysWhenASourcesReplyWasCut(t *testing.T) {
	t.Parallel()
	trial := trialOf(core.Tool{Guards: core.Guards{Sources: map[string][]string{"amount": {"orders:/total"}}}})
	trial.Evidence = func(uuid.UUID) ([]core.Step, error) {
		return []core.Step{{Kind: core.ToolReturned, Tool: "orders", ToolKind: core.KindWebhook, Outcome: core.CallSucceeded, Text: `{"a":` + core.CutMark}}, nil
	}
	trial.Add(refundJob(7, "sent 1"))
	report, err := trial.Report()
	require.NoError(t, err)
	assert.Contains(t, report.Calls[0].Reason, "Only the start of a source's reply was kept")
}
