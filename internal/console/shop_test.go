package console_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

// shop is a project that has something for every page.
type shop struct {
	harness.Project
	// done has a tool call, a subagent, an approval and two callback attempts. held waits for heldCall.
	done, held, heldCall, failed string
	session, schedule, trigger   string
	// rerun is a rerun of done, which may not have ended.
	rerun string
}

var shopper = M{"subject": "customer_4821", "tenant_id": "eu", "capabilities": []string{"webhook_tools", "subagents", "approvals"}}

// inTurn is a model that takes one turn after each tool result.
func inTurn(turns ...scripted.Turn) scripted.Script {
	return func(_ context.Context, req scripted.Request) scripted.Turn {
		n := len(req.Results())
		turn := turns[min(n, len(turns)-1)]
		turn.Delay, turn.Usage = time.Duration(300+110*n)*time.Millisecond, core.Usage{InputTokens: int64(1184 + 317*n), OutputTokens: int64(41 + 13*n)}
		return turn
	}
}

func openShop(t *testing.T) shop {
	s := shop{Project: stack.Project(t)}
	s.Do(http.MethodPatch, s.Base, M{"name": "Example shop"}).Want(200)
	handler := func(status int, body string) string {
		return harness.Listen(t, func(n int, w http.ResponseWriter, r *http.Request) {
			time.Sleep(180 * time.Millisecond)
			harness.Reply(status, body)(n, w, r)
		}).URL
	}
	order := M{"type": "object", "properties": M{"order_id": M{"type": "string"}}}
	s.Tool("track_parcel", handler(503, "the carrier is not answering"), M{"description": "Asks the carrier where a parcel is.", "idempotent": true, "parameters": order})
	s.Tool("get_order", handler(200, `{"status":"delivered","total":"64.00"}`), M{"description": "Reads one of the customer's orders.", "parameters": order, "idempotent": true})
	s.Tool("refund_order", handler(200, "refunded"), M{"description": "Refunds an order to its card.", "parameters": order, "requires_approval": true})
	s.Tool("export_customers", handler(200, ""), M{"description": "Exports the customer list."})
	s.Agent("returns-policy", nil, inTurn(scripted.Say("Damaged on arrival: refund in full, no return needed.")))
	s.Agent("parcel-watch", M{"tools": []string{"track_parcel"}, "max_steps": 5}, inTurn(scripted.CallTool("track_parcel", `{"order_id":"A-0977"}`)))
	s.Agent("support-desk", M{"subagents": []string{"returns-policy"}, "tools": []string{"get_order", "refund_order"}}, inTurn(
		scripted.CallTool("get_order", `{"order_id":"A-1042"}`),
		scripted.CallTool("returns-policy", `{"query":"A kettle arrived cracked. What do we owe?"}`),
		scripted.CallTool("refund_order", `{"order_id":"A-1042"}`),
		scripted.Say("I've refunded €64.00 for order A-1042 to your card. There's no need to send the kettle back."),
	))
	receiver := harness.Listen(t, func(n int, w http.ResponseWriter, _ *http.Request) {
		if n == 1 {
			w.WriteHeader(http.StatusBadGateway)
		}
	})

	user, query := s.As(shopper), "The kettle in order A-1042 arrived cracked. Can I have my money back?"
	s.done = user.Submit("support-desk", M{"query": query, "callback_url": receiver.URL})
	s.failed = user.Submit("parcel-watch", M{"query": "Where is my parcel?"})
	s.held = user.Submit("support-desk", M{"query": query})
	s.Post("/v1/agents/jobs/"+s.done+"/approvals/"+heldCall(s.Project, s.done), M{"approved": true, "decided_by": "staff-12"}).Want(200)
	s.heldCall = heldCall(s.Project, s.held)

	spec := M{"name": "Late parcels", "agent": "parcel-watch", "query": "Check each parcel that is overdue, and tell its customer.", "run_as": shopper}
	s.trigger = s.Post(s.Base+"/triggers", spec).Want(201).Text("id")
	spec["cron"], spec["timezone"] = "30 2 29 2 *", "Europe/Berlin"
	s.schedule = s.Post(s.Base+"/schedules", spec).Want(201).Text("id")
	s.session = s.Await(s.failed, "failed").Text("session_id")
	harness.Until(t, func() bool { return s.Get("/v1/agents/jobs/"+s.done).Text("callback.status") == "delivered" })
	s.rerun = s.Post("/v1/agents/jobs/"+s.done+"/rerun", nil).Want(202).Text("job_id")
	return s
}

func heldCall(p harness.Project, job string) (call string) {
	harness.Until(p.T, func() bool {
		res := p.Get("/v1/agents/jobs/" + job)
		require.Empty(p.T, res.Text("finished_at"), res.Raw)
		call = res.Text("pending_approvals.0.call_id")
		return call != ""
	})
	return call
}

// pages names the address of every page.
func (s shop) pages() map[string]string {
	return map[string]string{
		"overview": "/console/overview", "jobs": "/console/jobs", "job": "/console/jobs/" + s.done, "job-held": "/console/jobs/" + s.held,
		"job-failed": "/console/jobs/" + s.failed, "approvals": "/console/approvals", "tools": "/console/tools", "tool": "/console/tools/track_parcel",
		"schedules": "/console/schedules", "triggers": "/console/triggers", "playground": "/console/playground",
		"upcoming": "/console/upcoming", "sessions": "/console/sessions", "session": "/console/sessions/" + s.session, "usage": "/console/usage",
		"events": "/console/events", "subjects": "/console/subjects", "subject": "/console/subjects/one?subject=customer_4821",
		"unknown-calls": "/console/unknown-calls", "keys": "/console/keys", "audit": "/console/audit-log",
		"agents": "/console/agents", "agent": "/console/agents/returns-policy", "agent-new": "/console/agents/_new",
		"agent-edit": "/console/agents/returns-policy/versions/1/edit", "agent-versions": "/console/agents/returns-policy/versions",
		"comparison": "/console/jobs/" + s.rerun + "/comparison",
		"tool-new":   "/console/tools/~new", "tool-edit": "/console/tools/refund_order/edit", "tool-test": "/console/tools/refund_order/test",
		"schedule": "/console/schedules/" + s.schedule, "schedule-new": "/console/schedules/new", "schedule-edit": "/console/schedules/" + s.schedule + "/edit",
		"trigger": "/console/triggers/" + s.trigger, "trigger-new": "/console/triggers/new", "trigger-edit": "/console/triggers/" + s.trigger + "/edit",
		"trigger-test": "/console/triggers/" + s.trigger + "/test",
	}
}

// backdate copies an ended job into the past, once for each row of a query that selects at, ms, status and tokens.
func backdate(t testing.TB, job, rows string) {
	execute(t, `
		INSERT INTO jobs (id, project_id, session_id, turn, root_id, agent, subject, source, status, error_code, created_at, finished_at,
			plan, watched, input_tokens, output_tokens)
		SELECT (lpad(to_hex((extract(epoch FROM at) * 1000)::bigint), 12, '0') || left(md5(random()::text), 20))::uuid, project_id, session_id,
			-row_number() OVER (), root_id, agent, subject, source, past.status, CASE past.status WHEN 'failed' THEN 'model_error' END,
			at, at + ms * interval '1 ms', '', false, tokens, tokens / 10
		FROM jobs, (`+rows+`) past (at, ms, status, tokens) WHERE id = $1`, job)
}

func execute(t testing.TB, sql string, args ...any) {
	db, err := pgx.Connect(t.Context(), stack.Env["DATABASE_URL"])
	require.NoError(t, err)
	defer db.Close(t.Context())
	_, err = db.Exec(t.Context(), sql, args...)
	require.NoError(t, err)
}
