package workflows_test

import (
	"context"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
	"github.com/nightshift-agents/nightshift/workflows"
)

type M = harness.M

// scenarios make the workflow that each history is of, and return its id.
var scenarios = map[string]func(recorder) string{
	"success": func(r recorder) string {
		r.refunds(nil)
		r.Do("PUT", r.Base+"/webhook", M{"url": harness.Listen(r.T, nil).URL}).Want(200)
		return "job-" + r.submit()
	},
	"long-run": func(r recorder) string {
		r.answers(scripted.Turn{Text: "done", Delay: workflows.LocalPatience + time.Second})
		return "job-" + r.submit()
	},
	"callback-retries":        func(r recorder) string { r.refunds(nil); return "job-" + r.submit(503, 429) },
	"callback-failed":         func(r recorder) string { r.refunds(nil); return "job-" + r.submit(503, 503, 503) },
	"callback-attempts-apart": func(r recorder) string { r.refunds(nil); return "job-" + r.submit(503, 429) },
	"subagent-with-attributes": func(r recorder) string {
		r.Agent("desk", M{"subagents": []string{"assistant"}}, harness.CallThenRelay("assistant", `{"query":"look it up"}`))
		return "job-" + r.submit()
	},
	"failure": func(r recorder) string {
		r.answers(scripted.Turn{Status: 401})
		return "job-" + r.submit()
	},
	"cancel-by-api": func(r recorder) string {
		r.answers(scripted.Turn{Delay: time.Hour})
		id := r.submit()
		r.Post("/v1/agents/jobs/"+id+"/cancel", nil).Want(200)
		return "job-" + id
	},
	"cancel-in-temporal-running": func(r recorder) string {
		r.answers(scripted.Turn{Delay: time.Hour})
		return r.cancel(r.submit())
	},
	"cancel-in-temporal-waiting": func(r recorder) string { return r.cancel(r.held()) },
	"approval-given": func(r recorder) string {
		id := r.held()
		r.Post("/v1/agents/jobs/"+id+"/approvals/"+r.Await(id, "waiting").Text("pending_approvals.0.call_id"), M{"approved": true}).Want(200)
		return "job-" + id
	},
	"approval-expired": func(r recorder) string {
		r.refunds(M{"requires_approval": true, "approval_timeout_seconds": 3})
		return "job-" + r.submit()
	},
	"subagents": func(r recorder) string {
		r.Agent("desk", M{"subagents": []string{"assistant"}}, func(_ context.Context, req scripted.Request) scripted.Turn {
			if len(req.Results()) > 0 {
				return scripted.Say("done")
			}
			return scripted.Turn{Calls: []scripted.Call{{Name: "assistant", Arguments: `{"query":"look it up"}`}, {Name: "assistant", Arguments: `{"query":"check it"}`}}}
		})
		return "job-" + r.submit()
	},
	"delivery": func(r recorder) string {
		r.refunds(nil)
		id := r.submit(400, 503)
		r.history("job-" + id)
		r.Post("/v1/agents/jobs/"+id+"/redeliver", nil).Want(202)
		return r.find("WorkflowType = 'Delivery'")
	},
}

func (r recorder) refunds(spec M) {
	r.Tool("refund", harness.Listen(r.T, nil).URL, spec)
	r.Agent("desk", nil, func(_ context.Context, req scripted.Request) scripted.Turn {
		if len(req.Results()) > 0 {
			return scripted.Say("done")
		}
		return scripted.CallTool("refund", `{}`)
	})
}

func (r recorder) answers(turn scripted.Turn) {
	r.Agent("desk", nil, func(context.Context, scripted.Request) scripted.Turn { return turn })
}

// held returns a job whose workflow waits for an approval.
func (r recorder) held() string {
	r.refunds(M{"requires_approval": true})
	id := r.submit()
	harness.Until(r.T, func() bool { return r.Get("/v1/agents/jobs/"+id+"/workflow").Text("phase") == "waiting" })
	return id
}

func (r recorder) cancel(id string) string {
	require.NoError(r.T, r.temporal.CancelWorkflow(r.T.Context(), "job-"+id, ""))
	return "job-" + id
}
