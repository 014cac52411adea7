package upgrade

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/nightshift-agents/nightshift/e2e/harness"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/devstack/port"
	"github.com/nightshift-agents/nightshift/internal/model/scripted"
)

// The peers' address is sealed into the fixture, so it is fixed. The port is below those that the kernel and package port hand out.
const (
	peersPort = 19098
	peersURL  = "http://127.0.0.1:19098"
)

const (
	callbackSecret = "a-callback-secret"
	triggerSecret  = "a-trigger-secret-of-the-sender"
	mcpCredential  = "Bearer an-mcp-credential"
)

// request is a tool call, a callback or an event as it arrived. A model call that is never answered is noted too.
type request struct {
	// To is the path, followed by the name of the job if the request has one.
	To        string
	Body      string
	Signature string
}

// peers is the model, the tools' handler, an MCP server, and the receiver of callbacks and events.
type peers struct {
	// recording makes them leave some requests unanswered, so that the release is killed in the middle of those.
	recording bool

	mu       sync.Mutex
	received []request
}

func startPeers(t *testing.T, p *peers) *peers {
	var claim *port.Claim
	harness.Until(t, func() bool { // Another run of this test may have the port.
		claim, _ = port.Exact(peersPort)
		return claim != nil
	})
	t.Cleanup(claim.Release)
	listener, err := net.Listen("tcp4", claim.Address())
	require.NoError(t, err)

	mux := http.NewServeMux()
	mux.Handle("/v1/", scripted.Script(p.model))
	mux.Handle("/mcp", p.mcpServer())
	mux.HandleFunc("/", p.receive)
	server := &http.Server{Handler: mux}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
	return p
}

// model reads a query as a job's name and then the tools to call, one after another. It answers with the turn's number and the results.
func (p *peers) model(ctx context.Context, req scripted.Request) scripted.Turn {
	query := req.Query()
	if _, task, isFollowUp := strings.Cut(query, "Your task: "); isFollowUp {
		query = task
	}
	line, _, _ := strings.Cut(query, "\n")
	words, results := strings.Fields(line), req.Results()
	job, tools := words[0], words[1:]
	if p.recording && len(results) == 1 && (job == "mid-model" || job == "subagent") {
		p.note(request{To: "/model " + job})
		<-ctx.Done()
	}
	switch {
	case len(results) < len(tools) && tools[len(results)] == "clerk":
		return scripted.CallTool("clerk", `{"query":"subagent charge"}`)
	case len(results) < len(tools) && tools[len(results)] == "schedule_follow_up":
		return scripted.CallTool("schedule_follow_up", `{"delay_or_weekday":"in 3 days","task":"follow-up charge"}`)
	case len(results) < len(tools):
		return scripted.CallTool(tools[len(results)], fmt.Sprintf(`{"job":%q}`, job))
	}
	turn := len(slices.DeleteFunc(req.Messages, func(m core.Message) bool { return m.Role != core.User }))
	answer := fmt.Sprint("turn ", turn)
	for _, result := range results {
		answer += "; " + result.Text
	}
	return scripted.Say(answer)
}

func (p *peers) mcpServer() http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: "crm"}, nil)
	server.AddTool(&mcp.Tool{Name: "find", InputSchema: M{"type": "object"}}, func(_ context.Context, r *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		p.note(request{To: "/mcp " + gjson.GetBytes(r.Params.Arguments, "job").Str, Signature: r.Extra.Header.Get("Authorization")})
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "found"}}}, nil
	})
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
}

// receive serves /tools/NAME, /callback and /events.
func (p *peers) receive(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	to := r.URL.Path + " " + gjson.GetBytes(body, "[arguments.job,metadata.job,type].0").Str
	n := p.note(request{to, string(body), r.Header.Get("X-Oberik-Signature") + r.Header.Get("X-RCI-Signature") + r.Header.Get("X-Signature")})
	switch {
	case !p.recording:
	case to == "/tools/report async":
		w.WriteHeader(http.StatusAccepted)
	case to == "/tools/busy retry":
		w.Header().Set("Retry-After", "40")
		w.WriteHeader(http.StatusTooManyRequests)
	case to == "/callback owing" && n == 1, to == "/callback backlog":
		w.WriteHeader(http.StatusServiceUnavailable)
	case to == "/callback redelivered" && n == 1:
		w.WriteHeader(http.StatusBadRequest)
	case to == "/callback owing", to == "/callback redelivered", r.URL.Path == "/events", strings.HasPrefix(to, "/tools/slow_"):
		<-r.Context().Done()
	}
	_, _ = io.WriteString(w, "done")
}

// note returns how many requests have now gone to the same place.
func (p *peers) note(r request) int {
	p.mu.Lock()
	p.received = append(p.received, r)
	p.mu.Unlock()
	return len(p.sent(r.To))
}

// sent returns the requests whose To begins with a prefix.
func (p *peers) sent(prefix string) []request {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.received), func(r request) bool { return !strings.HasPrefix(r.To, prefix) })
}
