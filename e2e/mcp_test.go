package e2e

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

// mcpFixture is a server on the official SDK. Each tool answers with its server, name and arguments.
type mcpFixture struct {
	*harness.Receiver
	server  *mcp.Server
	handler atomic.Pointer[mcp.StreamableHTTPHandler]
}

func addMCPServer(p harness.Project, name string, tools ...string) *mcpFixture {
	return addPagedMCPServer(p, name, 2, tools...)
}

func addPagedMCPServer(p harness.Project, name string, pageSize int, tools ...string) *mcpFixture {
	f := &mcpFixture{server: mcp.NewServer(&mcp.Implementation{Name: name}, &mcp.ServerOptions{PageSize: pageSize})}
	for _, tool := range tools {
		f.server.AddTool(&mcp.Tool{Name: tool, InputSchema: M{"type": "object"}}, func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: fmt.Sprintf("%s %s %s", name, tool, r.Params.Arguments)}}}, nil
		})
	}
	f.restart()
	f.Receiver = harness.Listen(p.T, func(_ int, w http.ResponseWriter, r *http.Request) {
		if handler := f.handler.Load(); handler != nil {
			handler.ServeHTTP(w, r)
			return
		}
		w.WriteHeader(http.StatusBadGateway)
	})
	// Without this the worker's listening stream would come back while the server closes.
	p.T.Cleanup(f.stop)
	p.Post(p.Base+"/mcp-servers", M{"name": name, "url": f.URL, "headers": M{"Authorization": "Bearer static-secret"}}).Want(201)
	return f
}

func (f *mcpFixture) stop() { f.handler.Store(nil) }

// restart forgets every session.
func (f *mcpFixture) restart() {
	f.handler.Store(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return f.server }, nil))
}

func (f *mcpFixture) asked(method string) []harness.Received {
	return slices.DeleteFunc(f.All(), func(r harness.Received) bool { return r.Get("method").Str != method })
}

func TestMCPToolsArePagedNamedApartAndToldNoIdentity(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	crm := addMCPServer(p, "crm", "a", "b", "c", "find", "odd.name")
	addMCPServer(p, "wiki", "find")
	p.Tool("crm__c", harness.Listen(t, nil).URL, nil)
	p.Agent("lister", nil, namesItsTools)
	p.Agent("desk", nil, func(_ context.Context, req scripted.Request) scripted.Turn {
		if results := req.Results(); len(results) == 10 {
			return scripted.Say(results[8].Text + "|" + results[9].Text)
		}
		return scripted.CallTool([]string{"crm__find", "wiki__find"}[len(req.Results())%2], fmt.Sprintf(`{"id":900719925474099%d}`, len(req.Results())))
	})

	assert.Equal(t, "tools:", p.As(grantWith()).Run("lister", M{"query": "list"}).Text("result.text"))
	assert.Empty(t, crm.All())
	narrow := p.As(M{"subject": "u1", "capabilities": []string{"mcp_tools"}, "allowed_tools": []string{"wiki__find"}})
	start := time.Now()
	assert.Equal(t, "tools: wiki__find", narrow.Run("lister", M{"query": "list"}).Text("result.text"))

	user := p.As(M{"subject": "who-subject", "tenant_id": "who-tenant", "scope": "who-scope", "roles": []string{"who-role"}, "capabilities": []string{"mcp_tools", "webhook_tools"}})
	listed := user.Run("lister", M{"query": "list"})
	assert.Regexp(t, `^tools: crm__c crm__a crm__b crm__find crm__odd_name_\w{8} wiki__find$`, listed.Text("result.text"))
	assert.Contains(t, p.Get(routeOfJob(listed.Text("job_id"))).Text(`unavailable_tools.#(name=="crm__c").reason`), "name clash")

	job := user.Run("desk", M{"query": "look"})
	assert.Equal(t, `crm find {"id":9007199254740998}|wiki find {"id":9007199254740999}`, job.Text("result.text"))
	const pages, listLasts = 3, 30 * time.Second
	assert.LessOrEqual(t, len(crm.asked("tools/list")), pages*(1+int(time.Since(start)/listLasts)))
	for _, request := range crm.All() {
		assert.Equal(t, "Bearer static-secret", request.Header.Get("Authorization"))
		assert.NotRegexp(t, strings.Join([]string{"who-", job.Text("job_id"), job.Text("session_id"), p.ID}, "|"), fmt.Sprint(request.Header, request.Raw))
	}
	assert.NotContains(t, p.Get(p.Base+"/mcp-servers").Raw+p.Get(p.Base+"/mcp-servers/crm").Want(200).Raw, "static-secret")
}

func TestAnMCPServerThatIsDownFailsNoJobAndIsReconnected(t *testing.T) {
	t.Parallel()
	p := stack.Project(t)
	crm := addMCPServer(p, "crm", "find")
	p.Agent("desk", nil, harness.CallThenRelay("crm__find", `{}`))

	crm.stop()
	job := p.Await(p.Submit("desk", M{"query": "look"}), "completed")
	assert.Contains(t, job.Text("result.text"), "was not called")
	assert.Contains(t, job.Text("unavailable_tools.0.reason"), `"crm" is down`)
	assert.Contains(t, postSchedule(p, M{"run_as": grantWith("mcp_tools"), "required_tools": []string{"crm__find"}}).Want(422).Raw, "is down")

	crm.restart()
	harness.Until(t, func() bool {
		time.Sleep(time.Second)
		return p.Run("desk", M{"query": "look"}).Text("result.text") == "crm find {}"
	})
	crm.restart()
	job = p.Run("desk", M{"query": "look"})
	assert.JSONEq(t, `["crm find {}",[]]`, job.Get("[result.text,unavailable_tools]").Raw)
}
