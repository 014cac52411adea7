package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

// notManagement lists the writes that the audit log leaves out. Every other route that writes must be in the log.
var notManagement = []string{"rerunGuards", "submitJob", "uploadFile", "cancelJob", "redeliverCallback", "answerClientTool", "postToolResult", "fireTrigger", "mintToken", "resolveCodes"}

func TestAnActionIsUndoneIfItsAuditEntryCannotBeWritten(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	routes, _ := ownedRoutes(t, p)
	// A job can be deleted only once it has ended and its event has been delivered.
	p.Agent("quick", nil, modelAlways(scripted.Say("Done.")))
	ended := p.Run("quick", M{"query": "hi"})
	harness.Until(t, func() bool {
		return p.Get(p.Base+"/webhook/deliveries?job_id="+ended.Text("job_id")).Get("data.#").Int() > 0
	})
	paths := map[string]string{"deleteJob": "/v1/agents/jobs/" + ended.Text("job_id"), "deleteSession": "/v1/sessions/" + ended.Text("session_id")}
	p.Post(p.Base+"/subjects/gone/disable", nil).Want(200)
	paths["rerunJob"] = paths["deleteJob"] + "/rerun"
	p.Agent("refused", nil, modelAlways(scripted.Turn{Status: 400}))
	paths["retryJob"] = "/v1/agents/jobs/" + p.Run("refused", M{"query": "hi"}).Text("job_id") + "/retry"
	p.Tool("lost", harness.Listen(t, harness.Reply(504, "")).URL, nil)
	p.Agent("loses", nil, harness.CallThenRelay("lost", `{}`))
	lost := p.Run("loses", M{"query": "hi", "run_as": grantWith("webhook_tools")}).Text("job_id")
	harness.Until(t, func() bool { return p.Get(p.Base+"/webhook/deliveries?job_id="+lost).Get("data.#").Int() == 2 })
	paths["resolveCall"] = resolveRoute(p)
	paths["putPolicy"] = p.Base + "/policies/another"
	paths["enableSubject"] = p.Base + "/subjects/gone/enable"

	db, err := pgx.Connect(t.Context(), stack.Env["DATABASE_URL"])
	require.NoError(t, err)
	defer db.Close(t.Context())
	_, err = db.Exec(t.Context(), fmt.Sprintf("ALTER TABLE audit_log ADD CHECK (project_id <> '%s') NOT VALID", p.ID))
	require.NoError(t, err)

	before := readAll(p, routes)
	for _, r := range routes {
		if r.method == "GET" || slices.Contains(notManagement, r.id) {
			continue
		}
		if path, ok := paths[r.id]; ok {
			r.path = path
		}
		if r.id == "cancelJobs" {
			r.body = M{"agent": "owned"}
		}
		res := p.Do(r.method, r.path, r.body)
		assert.Equal(t, 500, res.Status, "%s: %s", r.id, res.Raw)
	}
	assert.Equal(t, before, readAll(p, routes))
}
