package reruns

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/google/uuid"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/nightshift-agents/nightshift/internal/app/definitions"
	"github.com/nightshift-agents/nightshift/internal/app/view"
	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/tool"
	"github.com/nightshift-agents/nightshift/internal/tool/guard"
	"github.com/nightshift-agents/nightshift/internal/tool/rerun"
)

const (
	// maxJudged is how many calls one request may judge. They are all in memory at once, to be put in the order of time.
	maxJudged = 20_000
	// cachedSessions is how many jobs' sources are kept in memory.
	cachedSessions = 32
)

// GuardsRequest names past jobs, and the guards to judge their calls by.
type GuardsRequest struct {
	JobIDs     []uuid.UUID            `json:"job_ids,omitempty" maxItems:"10000" format:"uuid" doc:"Their subagents' calls are judged too. Limits add up these jobs' calls alone."`
	Tools      map[string]ToolRules   `json:"tools,omitempty" doc:"By a webhook tool's name. A tool that is not here is judged as it is stored."`
	MCPServers map[string]ServerRules `json:"mcp_servers,omitempty" doc:"The same for MCP servers."`
}

// ToolRules is the part of a webhook tool that decides its calls.
type ToolRules struct {
	Parameters core.Object `json:"parameters,omitempty" doc:"The schema of its arguments, against which the names in its guards are checked."`
	core.ApprovalRule
	core.Guards
}

// ServerRules is the part of an MCP server that decides its tools' calls.
type ServerRules struct {
	core.MCPApprovalRule
	Tools map[string]core.Guards `json:"tools,omitempty" maxProperties:"512" doc:"The guards of its tools, by the server's own names."`
}

// Guards says what some guards would have done with the calls that jobs have made. It only reads the store.
func (s *Service) Guards(ctx context.Context, caller core.Caller, r GuardsRequest) (report view.GuardReport, err error) {
	webhooks, servers, err := s.withRules(ctx, caller.ProjectID, r)
	if err != nil {
		return report, err
	}
	trial := &rerun.GuardTrial{Evidence: s.evidence(ctx, webhooks, servers), Tool: func(name string) (core.Tool, bool) { return tool.Named(name, webhooks, servers) }}
	seen, judged := map[uuid.UUID]bool{}, 0
	for left := slices.Clone(r.JobIDs); len(left) > 0; left = left[1:] {
		id := left[0]
		if seen[id] {
			continue
		}
		seen[id] = true
		job, steps, err := s.pastJob(ctx, caller.ProjectID, id)
		if core.KindOf(err) == core.NotFound && !slices.Contains(r.JobIDs, id) {
			continue // a subagent that has been deleted
		} else if core.KindOf(err) == core.NotFound {
			return report, core.Errorf(core.NotFound, "this project has no job %s: leave it out of job_ids", id)
		} else if err != nil {
			return report, err
		}
		if judged += trial.Add(job, steps); judged > maxJudged {
			return report, core.Invalidf("job_ids", "these jobs made more than %s calls: choose fewer", humanize.Comma(maxJudged))
		}
		for _, step := range steps {
			if step.StartsSubagent() {
				left = append(left, step.ChildID)
			}
		}
	}
	return trial.Report()
}

// withRules returns the project's webhook tools and MCP servers, behind those of the request, which are therefore found first.
func (s *Service) withRules(ctx context.Context, project uuid.UUID, r GuardsRequest) (webhooks []core.WebhookTool, servers []core.MCPServer, err error) {
	var mistakes []error
	for _, name := range slices.Sorted(maps.Keys(r.Tools)) {
		given := r.Tools[name]
		t := core.WebhookToolSpec{ToolSpec: core.ToolSpec{Name: name, Parameters: given.Parameters}, ApprovalRule: given.ApprovalRule, Guards: given.Guards}
		mistakes = append(mistakes, core.Within(fmt.Sprintf("tools.%.100s", name), definitions.CheckToolRules(&t)))
		webhooks = append(webhooks, core.WebhookTool{ID: core.NewID(), WebhookToolSpec: t})
	}
	servers, err = serversOf(r.MCPServers)
	if found, err := core.MistakesIn(errors.Join(append(mistakes, err)...)); err != nil {
		return nil, nil, err
	} else if len(found) > 0 {
		return nil, nil, found
	}
	storedTools, err := s.Store.Tools.All(ctx, project)
	if err != nil {
		return nil, nil, err
	}
	storedServers, err := s.Store.MCPServers.All(ctx, project)
	return append(webhooks, storedTools...), append(servers, storedServers...), err
}

// serversOf checks the rules of some servers, and returns servers that have only those.
func serversOf(rules map[string]ServerRules) (servers []core.MCPServer, err error) {
	var mistakes []error
	for _, name := range slices.Sorted(maps.Keys(rules)) {
		m := core.MCPServer{ID: core.NewID(), Name: name, Approval: rules[name].MCPApprovalRule, Tools: rules[name].Tools}
		mistakes = append(mistakes, core.Within(fmt.Sprintf("mcp_servers.%.100s", name), definitions.CheckServerRules(&m)))
		servers = append(servers, m)
	}
	return servers, errors.Join(mistakes...)
}

// pastJob reads a job and its steps. A rerun has none that count, because it sent nothing.
func (s *Service) pastJob(ctx context.Context, project, id uuid.UUID) (past *rerun.PastJob, steps []core.Step, err error) {
	past = &rerun.PastJob{}
	if past.Job, past.Plan, err = s.Store.JobWithPlan(ctx, project, id); err != nil || past.Plan.Rerun != nil {
		return past, nil, err
	}
	if past.Plan.Signed {
		request, err := s.Store.FirstRequest(ctx, id)
		if err != nil {
			return nil, nil, err
		}
		past.Plan.Event = request.Event()
	}
	past.Plan.Agent.AgentSpec, past.Job.Result = core.AgentSpec{}, nil // they may be large, and the job is kept to the end
	if past.FailedAt, err = s.Store.FailedAt(ctx, id); err != nil {
		return nil, nil, err
	}
	steps, err = s.Store.StepsBetween(ctx, id, 0, past.Job.LastSeq)
	return past, steps, err
}

// evidence returns a function that reads what the guards may take for a source in a job's session.
func (s *Service) evidence(ctx context.Context, webhooks []core.WebhookTool, servers []core.MCPServer) func(uuid.UUID) ([]core.Step, error) {
	stock := tool.Stock{Webhooks: webhooks}
	for _, server := range servers {
		stock.MCP = append(stock.MCP, tool.Listing{Server: server})
	}
	var sources []string
	for guards := range stock.Guards {
		sources = append(sources, guard.SourceTools(guards)...)
	}
	cache, _ := lru.New[uuid.UUID, []core.Step](cachedSessions) // fails only on a size below 1
	return func(root uuid.UUID) ([]core.Step, error) {
		if steps, ok := cache.Get(root); ok {
			return steps, nil
		}
		steps, err := s.Store.SessionSteps(ctx, root, func(step core.Step, bySubagent bool) bool {
			return guard.IsEvidence(step, bySubagent) && (step.Kind == core.Accepted || slices.Contains(sources, step.Tool))
		})
		cache.Add(root, steps)
		return steps, err
	}
}
