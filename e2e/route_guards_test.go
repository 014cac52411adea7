package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/e2e/harness"
)

// guardedRoute is an operation of the OpenAPI document, with the owner's real ids in its path and a body that is valid.
type guardedRoute struct {
	id, method, pattern, path string
	body                      any
	// takesToken and permission are what the document says of the route.
	takesToken bool
	permission string
	responses  gjson.Result
}

// routeOwner is the end-user whose job and session the routes name.
var routeOwner = M{"subject": "owner", "tenant_id": "t1", "capabilities": []string{"webhook_tools", "client_tools", "approvals"}}

// ownedRoutes gives a project one of everything, and returns every operation with the texts that only that project should see.
func ownedRoutes(t *testing.T, p harness.Project) (routes []guardedRoute, private []string) {
	address := harness.Listen(t, nil).URL
	grant := routeOwner
	trigger := M{"agent": "assistant", "query": "hi", "run_as": grant}
	schedule := M{"agent": "assistant", "query": "hi", "run_as": grant, "cron": "0 3 29 2 *", "timezone": "UTC"}
	p.Tool("owned", address, M{"requires_approval": true, "approver": "subject"})
	p.Agent("owned", nil, harness.CallThenRelay("owned", `{}`))
	p.Post(p.Base+"/mcp-servers", M{"name": "owned", "url": address}).Want(201)
	job := p.Await(p.As(grant).Submit("owned", M{"query": "hi", "callback_url": address}), "waiting")
	p.Do("PUT", p.Base+"/webhook", M{"url": address}).Want(200)
	event := eventOnce(p, p.Submit("assistant", M{"query": "hi"}), "delivered")
	policy := M{"publisher": "Acme", "topic": "prior_auth", "valid_from": "2020-01-01", "codes": []string{"G0121"}}
	p.Do("PUT", p.Base+"/policies/owned", policy).Want(200)
	ids := []string{
		"{project_id}", p.ID, "{job_id}", job.Text("job_id"), "{call_id}", job.Text("pending_approvals.0.call_id"),
		"sessions/{id}", "sessions/" + job.Text("session_id"),
		"files/{id}", "files/" + p.As(grant).Post("/v1/files", "a note").Want(201).Text("file_id"),
		"watches/{id}", "watches/" + p.Post("/v1/340b/watches", M{}).Want(201).Text("id"),
		"keys/{id}", "keys/" + p.Post(p.Base+"/keys", nil).Want(201).Text("id"),
		"schedules/{id}", "schedules/" + p.Post(p.Base+"/schedules", schedule).Want(201).Text("id"),
		"triggers/{id}", "triggers/" + p.Post(p.Base+"/triggers", trigger).Want(201).Text("id"),
	}
	for i := 1; i < len(ids); i += 2 {
		private = append(private, ids[i][strings.Index(ids[i], "/")+1:])
	}
	fill := strings.NewReplacer(append(ids, "prior-auth/check", "prior-auth/check?cpt=G0121&payer=Acme&date=2027-01-01", "{event_id}", event, "{secret}", "wrong", "{name}", "owned", "{agent}", "owned", "{version}", "1", "{subject}", "owner", "{id}/{path}", private[len(private)-1]+"/wrong")...)
	bodies := M{
		"submitJob": M{"query": "hi"}, "decideApproval": M{"approved": true}, "answerClientTool": M{"result": "x"}, "postToolResult": M{"result": "x"}, "resolveCodes": M{"query": "asthma"},
		"putPolicy": policy, "putAgent": M{"instructions": "x"}, "mintToken": grant, "createTool": M{"name": "new", "url": address}, "createMCPServer": M{"name": "new", "url": address},
		"putTool": M{"url": address}, "testTool": M{"subject": "owner"}, "putMCPServer": M{"url": address}, "putSchedule": schedule, "putTrigger": trigger,
		"applyDefinitions": M{"definitions": M{"agents": M{"applied": M{"instructions": "x"}}}},
		"createSchedule":   schedule, "createTrigger": trigger, "setEventsURL": M{"url": address}, "redeliverCallbacks": M{"since": "2020-01-01T00:00:00Z"},
		"redeliverProjectEvents": M{"since": "2020-01-01T00:00:00Z"}, "retryJobs": M{"since": "2020-01-01T00:00:00Z"}, "cancelJobs": M{"agent": "none"},
		"resolveCall": M{"outcome": "failed"},
	}
	for pattern, item := range p.Get("/openapi.json").Want(200).Get("paths").Map() {
		for method, operation := range item.Map() {
			r := guardedRoute{id: operation.Get("operationId").String(), method: strings.ToUpper(method), pattern: pattern, path: fill.Replace(pattern)}
			if r.body = bodies[r.id]; r.body == nil && operation.Get("requestBody").Exists() {
				r.body = M{}
			}
			r.takesToken = strings.Contains(operation.Get("security").Raw, `"token"`)
			r.permission, r.responses = operation.Get("x-permission").Str, operation.Get("responses")
			require.NotContains(t, r.path, "{", "give this route a real id")
			routes = append(routes, r)
		}
	}
	// Deletions come last, so that the other routes find what they name.
	slices.SortFunc(routes, func(a, b guardedRoute) int {
		return strings.Compare(strings.Replace(a.method, "DELETE", "~", 1)+a.pattern, strings.Replace(b.method, "DELETE", "~", 1)+b.pattern)
	})
	return routes, private
}

// readAll returns the response of every route that reads, by operation id.
func readAll(p harness.Project, routes []guardedRoute) map[string]string {
	read := map[string]string{}
	for _, r := range routes {
		// A stream has no end, a workflow's history moves by itself, and the job is not a rerun.
		if r.method == "GET" && r.id != "streamEvents" && r.id != "getWorkflow" && r.id != "getComparison" {
			read[r.id] = p.Get(r.path).Want(200).Raw
		}
	}
	return read
}

func TestEveryRouteRefusesWhoeverDoesNotOwnWhatItNames(t *testing.T) {
	t.Parallel()
	p, other := stack.Project(t), stack.Project(t)
	routes, private := ownedRoutes(t, p)
	require.Greater(t, len(routes), 70)
	before := readAll(p, routes)
	tokenOf := func(in harness.Project, subject, tenant string) harness.Client {
		return in.As(M{"subject": subject, "tenant_id": tenant, "capabilities": []string{"approvals", "client_tools"}})
	}
	tokens := []harness.Client{tokenOf(p, "stranger", "t1"), tokenOf(p, "owner", "t2"), tokenOf(p, "owner", ""), tokenOf(other, "owner", "t1")}

	for _, r := range routes {
		expect := func(c harness.Client, route string, statuses ...int) {
			res := c.Do(r.method, route, r.body)
			assert.Contains(t, statuses, res.Status, "%s: %s", r.id, res.Raw)
			for _, id := range private {
				assert.True(t, !strings.Contains(res.Raw, id) || strings.Contains(route, id), "%s shows %s", r.id, res.Raw)
			}
		}
		nobody, namesOne := harness.Client{T: t, URL: p.URL}, strings.Contains(strings.Replace(r.pattern, "{project_id}", "", 1), "{")
		switch {
		case r.id == "health" || r.id == "ready":
			expect(nobody, r.path, 200)
			continue
		case r.id == "fireTrigger" || r.id == "postToolResult":
			expect(other.Client, r.path, 404)
			continue
		case strings.HasPrefix(r.pattern, "/api/"):
			expect(other.Client, r.path, 404)
			for _, token := range append(tokens, tokenOf(p, "owner", "t1")) {
				expect(token, r.path, 403)
			}
			// The owner's id under the other project's own prefix. A subject or a PUT needs nothing to exist.
			if namesOne && r.method != "PUT" && !strings.Contains(r.pattern, "{subject}") {
				expect(other.Client, strings.Replace(r.path, p.ID, other.ID, 1), 404)
			}
		case r.id == "submitJob":
			expect(other.Client, r.path, 404)
			for _, c := range append(tokens, other.Client) {
				c.Post("/v1/agents/assistant", M{"query": "hi", "session_id": private[3]}).Want(404)
			}
		case r.id == "uploadFile":
			for _, c := range append(tokens, other.Client) {
				c.Post("/v1/agents/assistant", M{"query": "hi", "attachments": private[4:5]}).Want(404)
			}
		case r.id == "retryJobs":
			expect(other.Client, r.path, 202)
		case r.id == "cancelJobs":
			expect(other.Client, r.path, 200)
		case r.id == "createWatch":
			expect(other.Client, r.path, 201)
		case r.id == "deleteWatch":
			expect(other.Client, r.path, 404)
		case namesOne:
			for _, c := range append(tokens, other.Client) {
				expect(c, r.path, 404)
			}
		default:
			expect(other.Client, r.path, 200)
			for _, token := range tokens {
				expect(token, r.path, map[bool]int{true: 403, false: 200}[!r.takesToken])
			}
		}
		if !r.takesToken {
			expect(tokenOf(p, "owner", "t1"), r.path, 403)
		}
		expect(nobody, r.path, 401)
		expect(nobody.With("X-API-Key", p.Key[:len(p.Key)-1]), r.path, 401)
	}
	assert.Equal(t, before, readAll(p, routes))
	assert.True(t, slices.ContainsFunc(private, func(id string) bool { return strings.Contains(before["listJobs"], id) }), "the owner does see its ids")
}
