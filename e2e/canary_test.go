package e2e

import (
	"context"
	"encoding/hex"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/api/enums/v1"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

// canary is in everything that a user, a model or a handler says below. canaryAgent is a label, which is stored as it is.
const (
	canary      = "kanarienvogel"
	canaryAgent = "plain-label"
)

func TestNoSecretAndNoUserTextIsLoggedMeasuredOrStoredInTheClear(t *testing.T) {
	t.Parallel()
	own, err := harness.Start(map[string]string{"NIGHTSHIFT_LOG_LEVEL": "debug", "OPENAI_API_KEY": canary, "ANTHROPIC_API_KEY": canary})
	require.NoError(t, err)
	t.Cleanup(own.Close)
	p := own.Project(t)
	secrets := append(spreadCanaries(t, p), canary, p.Key, own.Env["NIGHTSHIFT_ENCRYPTION_KEY"])

	histories := canaryHistories(t, p)
	dump := canaryDump(t, own.Env["DATABASE_URL"])
	for name, place := range map[string]struct{ text, control string }{
		"the logs":           {canaryLogs(t, own.Dir), "level=DEBUG"},
		"the metrics":        {harness.Client{T: t}.Get(own.MetricsURL).Want(200).Raw, "/hooks/"},
		"Temporal's history": {histories, `"agent":"` + canaryAgent},
		"the databases":      {dump, hex.EncodeToString([]byte(`"agent":"` + canaryAgent))},
	} {
		assert.True(t, strings.Contains(place.text, place.control), "%s were not really read", name)
		for _, secret := range secrets {
			for _, form := range []string{secret, hex.EncodeToString([]byte(secret))} {
				if at := strings.Index(place.text, form); at >= 0 {
					t.Errorf("%s hold %q: %q", name, secret, place.text[max(at-200, 0):at+len(form)])
				}
			}
		}
	}
}

// spreadCanaries uses every way in and out, and returns the secrets that Nightshift made on the way.
func spreadCanaries(t *testing.T, p harness.Project) (secrets []string) {
	peer := func(reply func(int, http.ResponseWriter, *http.Request)) string {
		return harness.Listen(t, reply).URL + "/" + canary + "?token=" + canary
	}
	const arguments = `{"` + canary + `":"` + canary + `"}`
	described := func(more M) M {
		more["description"], more["parameters"] = canary, M{"type": "object", "description": canary}
		return more
	}
	remote := mcp.NewServer(&mcp.Implementation{Name: canary}, nil)
	remote.AddTool(&mcp.Tool{Name: "find", Description: canary, InputSchema: M{"type": "object"}}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: canary}}}, nil
	})
	served := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return remote }, nil))
	t.Cleanup(func() { served.CloseClientConnections(); served.Close() })
	for name, address := range map[string]string{"up": served.URL + "/" + canary, "down": peer(harness.Reply(500, canary))} {
		p.Post(p.Base+"/mcp-servers", M{"name": name, "url": address, "headers": M{"Authorization": canary}}).Want(201)
	}
	secrets = append(secrets,
		p.Do("PUT", p.Base+"/webhook", M{"url": peer(harness.Reply(400, canary))}).Want(200).Text("secret"),
		p.Tool("works", peer(harness.Reply(200, canary)), described(M{})),
		p.Tool("fails", peer(harness.Reply(500, canary)), described(M{})),
		p.Tool("drops", peer(answerInTurn(answerDropped)), described(M{})),
		p.Tool("gated", peer(nil), described(M{"requires_approval": true, "approver": "subject"})),
		p.Post(p.Base+"/webhook-tools/works/rotate", nil).Want(200).Text("secret"))

	calling := func(names ...string) scripted.Script {
		return func(_ context.Context, req scripted.Request) scripted.Turn {
			turn := scripted.Say(canary)
			for _, name := range names {
				if len(req.Results()) == 0 {
					turn.Calls = append(turn.Calls, scripted.Call{Name: name, Arguments: arguments})
				}
			}
			return turn
		}
	}
	p.Agent(canaryAgent, M{"instructions": canary}, calling("works", "fails", "drops", "up__find", canary))
	p.Agent("parent", M{"subagents": []string{canaryAgent}}, harness.CallThenRelay(canaryAgent, `{"query":"`+canary+`"}`))
	p.Agent("asks", M{"model": "anthropic/"}, calling("gated", canary+"_client"))
	p.Agent("refused", nil, modelAlways(scripted.Turn{Status: 400, Error: canary}))
	p.Agent("overloaded", M{"model": "anthropic/", "timeout_seconds": 2}, modelAlways(scripted.Turn{Status: 503, Error: canary}))
	p.Agent("sloppy", M{"output_schema": M{"type": "object", "required": []string{canary}}}, modelAlways(scripted.Say(canary)))

	grant := M{"subject": "u1", "scope": canary, "roles": []string{canary}, "capabilities": []string{"webhook_tools", "client_tools", "mcp_tools", "subagents", "approvals"}}
	user := p.As(grant)
	request := func(more M) M {
		more["query"], more["metadata"], more["callback_secret"] = canary, M{canary: canary}, canary
		more["callback_url"] = peer(func(n int, w http.ResponseWriter, r *http.Request) {
			harness.Reply(map[bool]int{true: 503, false: 400}[n == 1], canary)(n, w, r)
		})
		return more
	}
	for _, name := range []string{canaryAgent, "parent", "refused", "overloaded", "sloppy", "code-research"} {
		user.With("Idempotency-Key", canary+name).Submit(name, request(M{}))
	}
	user.Post("/v1/agents/"+canary, `{"query":"`+canary+`"}`).Want(404)
	user.Post("/v1/agents/assistant?"+canary+"="+canary, M{"query": canary}).Want(422)
	user.Post("/v1/agents/assistant", canary).Want(400)
	user.With("Authorization", "Bearer "+canary).Get("/v1/sessions").Want(401)
	user.Get("/" + canary).Want(404)

	stream := user.Stream("POST", "/v1/agents/asks", request(M{"client_tools": []M{described(M{"name": canary + "_client"})}}))
	for _, event := range stream.Until("client_tool.requested") {
		route, call := jobsRoute+event.Get("job_id").String(), event.Get("call_id").String()
		switch event.Name {
		case "approval.requested":
			user.Post(route+"/approvals/"+call, M{"approved": false, "note": canary}).Want(200)
		case "client_tool.requested":
			user.Post(route+"/tool-results/"+call, M{"result": canary}).Want(200)
		}
	}
	stream.Until("job.finished")

	errand := request(M{"name": canary, "agent": canaryAgent, "run_as": grant})
	trigger := p.Post(p.Base+"/triggers", errand).Want(201)
	sender := harness.Client{T: t}
	sender.With("X-Signature", signatureOf(trigger.Text("secret"), arguments)).Post(trigger.Text("url"), arguments).Want(202)
	sender.With("X-Signature", canary).Post(trigger.Text("url"), arguments).Want(401)
	errand["cron"], errand["timezone"] = "0 3 29 2 *", "UTC"
	p.Post(p.Base+"/schedules/"+p.Post(p.Base+"/schedules", errand).Want(201).Text("id")+"/run", nil).Want(202)
	return append(secrets, trigger.Text("secret"), path.Base(trigger.Text("url")), strings.TrimPrefix(user.Header.Get("Authorization"), "Bearer "))
}

// canaryHistories waits for every job's workflow to close. Protocol buffers hold payloads as they are, so their bytes can be searched.
func canaryHistories(t *testing.T, p harness.Project) string {
	temporal := temporalClientOn(t, p.Stack)
	for _, job := range listedField(p.Client, "/v1/agents/jobs", "job_id") {
		p.Await(job)
	}
	jobs := listedField(p.Client, "/v1/agents/jobs", "job_id")
	require.Len(t, jobs, 10)
	var all []byte
	for _, job := range jobs {
		for events := temporal.GetWorkflowHistory(t.Context(), "job-"+job, "", true, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
			event, err := events.Next()
			require.NoError(t, err)
			encoded, err := event.Marshal()
			require.NoError(t, err)
			all = append(all, encoded...)
		}
	}
	require.Contains(t, string(all), "up__find")
	return string(all)
}

// canaryDump copies out every table of every database, Temporal's too, as pg_dump does: bytea comes as hex.
func canaryDump(t *testing.T, databaseURL string) string {
	config, err := pgx.ParseConfig(databaseURL)
	require.NoError(t, err)
	connect := func(listing string) (*pgx.Conn, []string) {
		conn, err := pgx.ConnectConfig(t.Context(), config)
		require.NoError(t, err)
		t.Cleanup(func() { _ = conn.Close(context.Background()) })
		rows, _ := conn.Query(t.Context(), listing)
		names, err := pgx.CollectRows(rows, pgx.RowTo[string])
		require.NoError(t, err)
		return conn, names
	}
	var dump strings.Builder
	_, databases := connect("SELECT datname FROM pg_database WHERE NOT datistemplate")
	for _, config.Database = range databases {
		conn, tables := connect("SELECT relid::regclass::text FROM pg_stat_user_tables")
		for _, table := range tables {
			_, err := conn.PgConn().CopyTo(t.Context(), &dump, "COPY (TABLE "+table+") TO STDOUT")
			require.NoError(t, err)
		}
	}
	return dump.String()
}

// canaryLogs reads Nightshift's, Temporal's and PostgreSQL's logs.
func canaryLogs(t *testing.T, dir string) (all string) {
	require.NoError(t, filepath.WalkDir(dir, func(file string, _ fs.DirEntry, _ error) error {
		if filepath.Ext(file) != ".log" {
			return nil
		}
		content, err := os.ReadFile(file)
		all += string(content)
		return err
	}))
	return all
}
