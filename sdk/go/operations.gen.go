// Code generated from sdk/openapi.json by `.ci/sdks generate`. DO NOT EDIT.

package nightshift

import (
	"context"
	"iter"
	"strconv"
	"time"
)

// GetProject calls GET /api/projects/{project_id}. Read the project.
func (c *Client) GetProject(ctx context.Context) (Project, error) {
	return call[Project](ctx, c, request{method: "GET", route: "/api/projects/{project_id}", repeatable: true})
}

// UpdateProject calls PATCH /api/projects/{project_id}. Change the project's settings.
func (c *Client) UpdateProject(ctx context.Context, body ProjectSettingsPatch) (Project, error) {
	return call[Project](ctx, c, request{method: "PATCH", route: "/api/projects/{project_id}", body: body})
}

// PutProject calls PUT /api/projects/{project_id}. Replace the project's settings.
func (c *Client) PutProject(ctx context.Context, body SettingsDefinition) (Project, error) {
	return call[Project](ctx, c, request{method: "PUT", route: "/api/projects/{project_id}", body: body})
}

// ListAgentsParams are the options of ListAgents. A zero field is not sent.
type ListAgentsParams struct {
	// Default 50.
	PageSize int
}

// ListAgents calls GET /api/projects/{project_id}/agents. List agents.
func (c *Client) ListAgents(ctx context.Context, params ListAgentsParams) iter.Seq2[Agent, error] {
	return list[Agent](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/agents", query: map[string]any{"limit": params.PageSize}, repeatable: true})
}

// DeleteAgent calls DELETE /api/projects/{project_id}/agents/{name}. Delete an agent.
func (c *Client) DeleteAgent(ctx context.Context, name string) error {
	_, err := c.content(ctx, request{method: "DELETE", route: "/api/projects/{project_id}/agents/{name}", values: []string{name}})
	return err
}

// GetAgent calls GET /api/projects/{project_id}/agents/{name}. Read an agent.
func (c *Client) GetAgent(ctx context.Context, name string) (Agent, error) {
	return call[Agent](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/agents/{name}", values: []string{name}, repeatable: true})
}

// PutAgent calls PUT /api/projects/{project_id}/agents/{name}. Define an agent, or replace its definition.
func (c *Client) PutAgent(ctx context.Context, name string, body AgentSpec) (Agent, error) {
	return call[Agent](ctx, c, request{method: "PUT", route: "/api/projects/{project_id}/agents/{name}", values: []string{name}, body: body})
}

// ListAgentVersionsParams are the options of ListAgentVersions. A zero field is not sent.
type ListAgentVersionsParams struct {
	// Default 50.
	PageSize int
}

// ListAgentVersions calls GET /api/projects/{project_id}/agents/{name}/versions. List an agent's versions.
func (c *Client) ListAgentVersions(ctx context.Context, name string, params ListAgentVersionsParams) iter.Seq2[AgentVersion, error] {
	return list[AgentVersion](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/agents/{name}/versions", values: []string{name}, query: map[string]any{"limit": params.PageSize}, repeatable: true})
}

// GetAgentVersion calls GET /api/projects/{project_id}/agents/{name}/versions/{version}. Read a version of an agent.
func (c *Client) GetAgentVersion(ctx context.Context, name string, version int) (AgentVersion, error) {
	return call[AgentVersion](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/agents/{name}/versions/{version}", values: []string{name, strconv.Itoa(version)}, repeatable: true})
}

// RestoreAgentVersion calls POST /api/projects/{project_id}/agents/{name}/versions/{version}/restore. Make an earlier definition the agent's next version.
func (c *Client) RestoreAgentVersion(ctx context.Context, name string, version int) (Agent, error) {
	return call[Agent](ctx, c, request{method: "POST", route: "/api/projects/{project_id}/agents/{name}/versions/{version}/restore", values: []string{name, strconv.Itoa(version)}})
}

// ApplyDefinitions calls POST /api/projects/{project_id}/apply. Make the project match a set of definitions.
func (c *Client) ApplyDefinitions(ctx context.Context, body ApplyRequest) (Plan, error) {
	return call[Plan](ctx, c, request{method: "POST", route: "/api/projects/{project_id}/apply", body: body})
}

// ListAuditLogParams are the options of ListAuditLog. A zero field is not sent.
type ListAuditLogParams struct {
	// Made at or after this time.
	Since time.Time
	// Made before this time.
	Until time.Time
	// Default 50.
	PageSize int
}

// ListAuditLog calls GET /api/projects/{project_id}/audit-log. List management actions.
func (c *Client) ListAuditLog(ctx context.Context, params ListAuditLogParams) iter.Seq2[AuditEntry, error] {
	return list[AuditEntry](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/audit-log", query: map[string]any{"since": params.Since, "until": params.Until, "limit": params.PageSize}, repeatable: true})
}

// ListCallbackDeliveriesParams are the options of ListCallbackDeliveries. A zero field is not sent.
type ListCallbackDeliveriesParams struct {
	// The job's id, from its submit.
	JobID string
	// Only attempts that got no 2xx.
	Failed bool
	// Made at or after this time.
	Since time.Time
	// Made before this time.
	Until time.Time
	// Default 50.
	PageSize int
}

// ListCallbackDeliveries calls GET /api/projects/{project_id}/callbacks/deliveries. List attempts at callbacks.
func (c *Client) ListCallbackDeliveries(ctx context.Context, params ListCallbackDeliveriesParams) iter.Seq2[Delivery, error] {
	return list[Delivery](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/callbacks/deliveries", query: map[string]any{"job_id": params.JobID, "failed": params.Failed, "since": params.Since, "until": params.Until, "limit": params.PageSize}, repeatable: true})
}

// RedeliverCallbacks calls POST /api/projects/{project_id}/callbacks/redeliver. Send every failed callback again.
func (c *Client) RedeliverCallbacks(ctx context.Context, body RedeliverRequest) (Redelivered, error) {
	return call[Redelivered](ctx, c, request{method: "POST", route: "/api/projects/{project_id}/callbacks/redeliver", body: body})
}

// ExportDefinitions calls GET /api/projects/{project_id}/export. Read all of the project's definitions.
func (c *Client) ExportDefinitions(ctx context.Context) (Definitions, error) {
	return call[Definitions](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/export", repeatable: true})
}

// ListKeysParams are the options of ListKeys. A zero field is not sent.
type ListKeysParams struct {
	// Default 50.
	PageSize int
}

// ListKeys calls GET /api/projects/{project_id}/keys. List project keys.
func (c *Client) ListKeys(ctx context.Context, params ListKeysParams) iter.Seq2[Key, error] {
	return list[Key](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/keys", query: map[string]any{"limit": params.PageSize}, repeatable: true})
}

// CreateKey calls POST /api/projects/{project_id}/keys. Create a project key.
func (c *Client) CreateKey(ctx context.Context, body KeyRequest) (NewKey, error) {
	return call[NewKey](ctx, c, request{method: "POST", route: "/api/projects/{project_id}/keys", body: body})
}

// RevokeKey calls DELETE /api/projects/{project_id}/keys/{id}. Revoke a project key.
func (c *Client) RevokeKey(ctx context.Context, id string) error {
	_, err := c.content(ctx, request{method: "DELETE", route: "/api/projects/{project_id}/keys/{id}", values: []string{id}})
	return err
}

// GetKey calls GET /api/projects/{project_id}/keys/{id}. Read a project key.
func (c *Client) GetKey(ctx context.Context, id string) (Key, error) {
	return call[Key](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/keys/{id}", values: []string{id}, repeatable: true})
}

// UpdateKey calls PATCH /api/projects/{project_id}/keys/{id}. Rename a project key.
func (c *Client) UpdateKey(ctx context.Context, id string, body KeyNamePatch) (Key, error) {
	return call[Key](ctx, c, request{method: "PATCH", route: "/api/projects/{project_id}/keys/{id}", values: []string{id}, body: body})
}

// ListMCPServersParams are the options of ListMCPServers. A zero field is not sent.
type ListMCPServersParams struct {
	// Default 50.
	PageSize int
}

// ListMCPServers calls GET /api/projects/{project_id}/mcp-servers. List MCP servers.
func (c *Client) ListMCPServers(ctx context.Context, params ListMCPServersParams) iter.Seq2[MCPServer, error] {
	return list[MCPServer](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/mcp-servers", query: map[string]any{"limit": params.PageSize}, repeatable: true})
}

// CreateMCPServer calls POST /api/projects/{project_id}/mcp-servers. Add an MCP server.
func (c *Client) CreateMCPServer(ctx context.Context, body MCPServerSpec) (MCPServer, error) {
	return call[MCPServer](ctx, c, request{method: "POST", route: "/api/projects/{project_id}/mcp-servers", body: body})
}

// DeleteMCPServer calls DELETE /api/projects/{project_id}/mcp-servers/{name}. Remove an MCP server.
func (c *Client) DeleteMCPServer(ctx context.Context, name string) error {
	_, err := c.content(ctx, request{method: "DELETE", route: "/api/projects/{project_id}/mcp-servers/{name}", values: []string{name}})
	return err
}

// GetMCPServer calls GET /api/projects/{project_id}/mcp-servers/{name}. Read an MCP server.
func (c *Client) GetMCPServer(ctx context.Context, name string) (MCPServer, error) {
	return call[MCPServer](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/mcp-servers/{name}", values: []string{name}, repeatable: true})
}

// UpdateMCPServer calls PATCH /api/projects/{project_id}/mcp-servers/{name}. Change an MCP server.
func (c *Client) UpdateMCPServer(ctx context.Context, name string, body MCPServerPatch) (MCPServer, error) {
	return call[MCPServer](ctx, c, request{method: "PATCH", route: "/api/projects/{project_id}/mcp-servers/{name}", values: []string{name}, body: body})
}

// PutMCPServer calls PUT /api/projects/{project_id}/mcp-servers/{name}. Add an MCP server, or replace it.
func (c *Client) PutMCPServer(ctx context.Context, name string, body MCPServerDefinition) (MCPServer, error) {
	return call[MCPServer](ctx, c, request{method: "PUT", route: "/api/projects/{project_id}/mcp-servers/{name}", values: []string{name}, body: body})
}

// ListPoliciesParams are the options of ListPolicies. A zero field is not sent.
type ListPoliciesParams struct {
	// Default 50.
	PageSize int
}

// ListPolicies calls GET /api/projects/{project_id}/policies. List the latest version of each document.
func (c *Client) ListPolicies(ctx context.Context, params ListPoliciesParams) iter.Seq2[Policy, error] {
	return list[Policy](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/policies", query: map[string]any{"limit": params.PageSize}, repeatable: true})
}

// DeletePolicy calls DELETE /api/projects/{project_id}/policies/{name}. Delete a document with all its versions.
func (c *Client) DeletePolicy(ctx context.Context, name string) error {
	_, err := c.content(ctx, request{method: "DELETE", route: "/api/projects/{project_id}/policies/{name}", values: []string{name}})
	return err
}

// GetPolicyParams are the options of GetPolicy. A zero field is not sent.
type GetPolicyParams struct {
	// Default: the latest.
	Version int
}

// GetPolicy calls GET /api/projects/{project_id}/policies/{name}. Get a version of a document.
func (c *Client) GetPolicy(ctx context.Context, name string, params GetPolicyParams) (PolicyDocument, error) {
	return call[PolicyDocument](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/policies/{name}", values: []string{name}, query: map[string]any{"version": params.Version}, repeatable: true})
}

// PutPolicy calls PUT /api/projects/{project_id}/policies/{name}. Store a version of a payer's document.
func (c *Client) PutPolicy(ctx context.Context, name string, body NewPolicy) (Policy, error) {
	return call[Policy](ctx, c, request{method: "PUT", route: "/api/projects/{project_id}/policies/{name}", values: []string{name}, body: body})
}

// ListSchedulesParams are the options of ListSchedules. A zero field is not sent.
type ListSchedulesParams struct {
	// Only those whose run_as names this subject.
	Subject string
	// Only those whose run_as names this tenant.
	TenantID string
	// Default 50.
	PageSize int
}

// ListSchedules calls GET /api/projects/{project_id}/schedules. List schedules.
func (c *Client) ListSchedules(ctx context.Context, params ListSchedulesParams) iter.Seq2[Schedule, error] {
	return list[Schedule](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/schedules", query: map[string]any{"subject": params.Subject, "tenant_id": params.TenantID, "limit": params.PageSize}, repeatable: true})
}

// CreateSchedule calls POST /api/projects/{project_id}/schedules. Create a schedule.
func (c *Client) CreateSchedule(ctx context.Context, body ScheduleSpec) (Schedule, error) {
	return call[Schedule](ctx, c, request{method: "POST", route: "/api/projects/{project_id}/schedules", body: body})
}

// DeleteSchedule calls DELETE /api/projects/{project_id}/schedules/{id}. Delete a schedule.
func (c *Client) DeleteSchedule(ctx context.Context, id string) error {
	_, err := c.content(ctx, request{method: "DELETE", route: "/api/projects/{project_id}/schedules/{id}", values: []string{id}})
	return err
}

// GetSchedule calls GET /api/projects/{project_id}/schedules/{id}. Read a schedule.
func (c *Client) GetSchedule(ctx context.Context, id string) (Schedule, error) {
	return call[Schedule](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/schedules/{id}", values: []string{id}, repeatable: true})
}

// UpdateSchedule calls PATCH /api/projects/{project_id}/schedules/{id}. Change a schedule.
func (c *Client) UpdateSchedule(ctx context.Context, id string, body SchedulePatch) (Schedule, error) {
	return call[Schedule](ctx, c, request{method: "PATCH", route: "/api/projects/{project_id}/schedules/{id}", values: []string{id}, body: body})
}

// PutSchedule calls PUT /api/projects/{project_id}/schedules/{id}. Create a schedule with a name, or replace one.
func (c *Client) PutSchedule(ctx context.Context, id string, body ScheduleDefinition) (Schedule, error) {
	return call[Schedule](ctx, c, request{method: "PUT", route: "/api/projects/{project_id}/schedules/{id}", values: []string{id}, body: body})
}

// ListNextRunsParams are the options of ListNextRuns. A zero field is not sent.
type ListNextRunsParams struct {
	// List times after this one. Default: now.
	From time.Time
	// How many to list.
	Count int
}

// ListNextRuns calls GET /api/projects/{project_id}/schedules/{id}/next-runs. List a schedule's next times, earliest first.
func (c *Client) ListNextRuns(ctx context.Context, id string, params ListNextRunsParams) iter.Seq2[time.Time, error] {
	return list[time.Time](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/schedules/{id}/next-runs", values: []string{id}, query: map[string]any{"from": params.From, "count": params.Count}, repeatable: true})
}

// PauseSchedule calls POST /api/projects/{project_id}/schedules/{id}/pause. Pause a schedule.
func (c *Client) PauseSchedule(ctx context.Context, id string) (Schedule, error) {
	return call[Schedule](ctx, c, request{method: "POST", route: "/api/projects/{project_id}/schedules/{id}/pause", values: []string{id}})
}

// ResumeSchedule calls POST /api/projects/{project_id}/schedules/{id}/resume. Resume a schedule.
func (c *Client) ResumeSchedule(ctx context.Context, id string) (Schedule, error) {
	return call[Schedule](ctx, c, request{method: "POST", route: "/api/projects/{project_id}/schedules/{id}/resume", values: []string{id}})
}

// RunSchedule calls POST /api/projects/{project_id}/schedules/{id}/run. Start a schedule's run now.
func (c *Client) RunSchedule(ctx context.Context, id string) (Job, error) {
	return call[Job](ctx, c, request{method: "POST", route: "/api/projects/{project_id}/schedules/{id}/run", values: []string{id}})
}

// ListDisabledSubjectsParams are the options of ListDisabledSubjects. A zero field is not sent.
type ListDisabledSubjectsParams struct {
	// Default 50.
	PageSize int
}

// ListDisabledSubjects calls GET /api/projects/{project_id}/subjects. List the subjects that are disabled.
func (c *Client) ListDisabledSubjects(ctx context.Context, params ListDisabledSubjectsParams) iter.Seq2[Subject, error] {
	return list[Subject](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/subjects", query: map[string]any{"limit": params.PageSize}, repeatable: true})
}

// EraseSubjectParams are the options of EraseSubject. A zero field is not sent.
type EraseSubjectParams struct {
	// The subject's tenant. Needed if the id exists in several.
	TenantID string
	// Means the subject with this id that has no tenant.
	NoTenant bool
	// Means this id in every tenant.
	AllTenants bool
}

// EraseSubject calls DELETE /api/projects/{project_id}/subjects/{subject}. End a subject's tokens and erase its data.
func (c *Client) EraseSubject(ctx context.Context, subject string, params EraseSubjectParams) error {
	_, err := c.content(ctx, request{method: "DELETE", route: "/api/projects/{project_id}/subjects/{subject}", values: []string{subject}, query: map[string]any{"tenant_id": params.TenantID, "no_tenant": params.NoTenant, "all_tenants": params.AllTenants}})
	return err
}

// GetSubjectParams are the options of GetSubject. A zero field is not sent.
type GetSubjectParams struct {
	// Without it, the answer is whether the id is disabled in any tenant.
	TenantID string
}

// GetSubject calls GET /api/projects/{project_id}/subjects/{subject}. Read whether a subject is disabled.
func (c *Client) GetSubject(ctx context.Context, subject string, params GetSubjectParams) (Subject, error) {
	return call[Subject](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/subjects/{subject}", values: []string{subject}, query: map[string]any{"tenant_id": params.TenantID}, repeatable: true})
}

// DisableSubjectParams are the options of DisableSubject. A zero field is not sent.
type DisableSubjectParams struct {
	// The subject's tenant. Needed if the id exists in several.
	TenantID string
	// Means the subject with this id that has no tenant.
	NoTenant bool
	// Means this id in every tenant.
	AllTenants bool
}

// DisableSubject calls POST /api/projects/{project_id}/subjects/{subject}/disable. Stop a subject's tokens, schedules, triggers and jobs.
func (c *Client) DisableSubject(ctx context.Context, subject string, params DisableSubjectParams) (Subject, error) {
	return call[Subject](ctx, c, request{method: "POST", route: "/api/projects/{project_id}/subjects/{subject}/disable", values: []string{subject}, query: map[string]any{"tenant_id": params.TenantID, "no_tenant": params.NoTenant, "all_tenants": params.AllTenants}})
}

// EnableSubjectParams are the options of EnableSubject. A zero field is not sent.
type EnableSubjectParams struct {
	// The subject's tenant. Needed if the id exists in several.
	TenantID string
	// Means the subject with this id that has no tenant.
	NoTenant bool
	// Means this id in every tenant.
	AllTenants bool
}

// EnableSubject calls POST /api/projects/{project_id}/subjects/{subject}/enable. Enable a subject again.
func (c *Client) EnableSubject(ctx context.Context, subject string, params EnableSubjectParams) (Subject, error) {
	return call[Subject](ctx, c, request{method: "POST", route: "/api/projects/{project_id}/subjects/{subject}/enable", values: []string{subject}, query: map[string]any{"tenant_id": params.TenantID, "no_tenant": params.NoTenant, "all_tenants": params.AllTenants}})
}

// MintToken calls POST /api/projects/{project_id}/token. Mint an end-user's token.
func (c *Client) MintToken(ctx context.Context, body TokenRequest) (Token, error) {
	return call[Token](ctx, c, request{method: "POST", route: "/api/projects/{project_id}/token", body: body, repeatable: true})
}

// ListTriggersParams are the options of ListTriggers. A zero field is not sent.
type ListTriggersParams struct {
	// Only those whose run_as names this subject.
	Subject string
	// Only those whose run_as names this tenant.
	TenantID string
	// Default 50.
	PageSize int
}

// ListTriggers calls GET /api/projects/{project_id}/triggers. List triggers.
func (c *Client) ListTriggers(ctx context.Context, params ListTriggersParams) iter.Seq2[Trigger, error] {
	return list[Trigger](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/triggers", query: map[string]any{"subject": params.Subject, "tenant_id": params.TenantID, "limit": params.PageSize}, repeatable: true})
}

// CreateTrigger calls POST /api/projects/{project_id}/triggers. Create a trigger.
func (c *Client) CreateTrigger(ctx context.Context, body TriggerRequest) (NewTrigger, error) {
	return call[NewTrigger](ctx, c, request{method: "POST", route: "/api/projects/{project_id}/triggers", body: body})
}

// DeleteTrigger calls DELETE /api/projects/{project_id}/triggers/{id}. Delete a trigger.
func (c *Client) DeleteTrigger(ctx context.Context, id string) error {
	_, err := c.content(ctx, request{method: "DELETE", route: "/api/projects/{project_id}/triggers/{id}", values: []string{id}})
	return err
}

// GetTrigger calls GET /api/projects/{project_id}/triggers/{id}. Read a trigger.
func (c *Client) GetTrigger(ctx context.Context, id string) (Trigger, error) {
	return call[Trigger](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/triggers/{id}", values: []string{id}, repeatable: true})
}

// UpdateTrigger calls PATCH /api/projects/{project_id}/triggers/{id}. Change what a trigger runs.
func (c *Client) UpdateTrigger(ctx context.Context, id string, body TriggerPatch) (Trigger, error) {
	return call[Trigger](ctx, c, request{method: "PATCH", route: "/api/projects/{project_id}/triggers/{id}", values: []string{id}, body: body})
}

// PutTrigger calls PUT /api/projects/{project_id}/triggers/{id}. Create a trigger with a name, or replace one.
func (c *Client) PutTrigger(ctx context.Context, id string, body TriggerRequest) (NewTrigger, error) {
	return call[NewTrigger](ctx, c, request{method: "PUT", route: "/api/projects/{project_id}/triggers/{id}", values: []string{id}, body: body})
}

// ListTriggerRequestsParams are the options of ListTriggerRequests. A zero field is not sent.
type ListTriggerRequestsParams struct {
	// Only the requests with this outcome. Values: started, duplicate, ignored, refused.
	Outcome string
	// Default 50.
	PageSize int
}

// ListTriggerRequests calls GET /api/projects/{project_id}/triggers/{id}/requests. List what became of a trigger's recent requests.
func (c *Client) ListTriggerRequests(ctx context.Context, id string, params ListTriggerRequestsParams) iter.Seq2[InboundRequest, error] {
	return list[InboundRequest](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/triggers/{id}/requests", values: []string{id}, query: map[string]any{"outcome": params.Outcome, "limit": params.PageSize}, repeatable: true})
}

// RotateTrigger calls POST /api/projects/{project_id}/triggers/{id}/rotate. Give a trigger a new URL.
func (c *Client) RotateTrigger(ctx context.Context, id string) (Trigger, error) {
	return call[Trigger](ctx, c, request{method: "POST", route: "/api/projects/{project_id}/triggers/{id}/rotate", values: []string{id}})
}

// GetUsageParams are the options of GetUsage. A zero field is not sent.
type GetUsageParams struct {
	// Comma-separated. Without it, one total. agent_version groups by agent too. Values: subject, tenant, agent, agent_version, model, day.
	GroupBy []string
	// The end-user, by your own id.
	Subject string
	// Only what belongs to this tenant.
	TenantID string
	// The agent's name.
	Agent string
	// Each agent counts its own versions, so send agent too.
	AgentVersion int
	// The model, as PROVIDER/NAME.
	Model string
	// Made at or after this time.
	Since time.Time
	// Made before this time.
	Until time.Time
}

// GetUsage calls GET /api/projects/{project_id}/usage. Sum usage by subject, tenant, agent, model and day.
func (c *Client) GetUsage(ctx context.Context, params GetUsageParams) iter.Seq2[UsageRow, error] {
	return list[UsageRow](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/usage", query: map[string]any{"group_by": params.GroupBy, "subject": params.Subject, "tenant_id": params.TenantID, "agent": params.Agent, "agent_version": params.AgentVersion, "model": params.Model, "since": params.Since, "until": params.Until}, repeatable: true})
}

// DeleteEventsURL calls DELETE /api/projects/{project_id}/webhook. Stop the project's events.
func (c *Client) DeleteEventsURL(ctx context.Context) error {
	_, err := c.content(ctx, request{method: "DELETE", route: "/api/projects/{project_id}/webhook"})
	return err
}

// GetEventsURL calls GET /api/projects/{project_id}/webhook. Read the project's events URL.
func (c *Client) GetEventsURL(ctx context.Context) (EventsURL, error) {
	return call[EventsURL](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/webhook", repeatable: true})
}

// SetEventsURL calls PUT /api/projects/{project_id}/webhook. Set the project's events URL.
func (c *Client) SetEventsURL(ctx context.Context, body EventsURL) (EventsHook, error) {
	return call[EventsHook](ctx, c, request{method: "PUT", route: "/api/projects/{project_id}/webhook", body: body})
}

// ListToolsParams are the options of ListTools. A zero field is not sent.
type ListToolsParams struct {
	// Default 50.
	PageSize int
}

// ListTools calls GET /api/projects/{project_id}/webhook-tools. List webhook tools.
func (c *Client) ListTools(ctx context.Context, params ListToolsParams) iter.Seq2[WebhookTool, error] {
	return list[WebhookTool](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/webhook-tools", query: map[string]any{"limit": params.PageSize}, repeatable: true})
}

// CreateTool calls POST /api/projects/{project_id}/webhook-tools. Publish a webhook tool.
func (c *Client) CreateTool(ctx context.Context, body WebhookToolSpec) (NewTool, error) {
	return call[NewTool](ctx, c, request{method: "POST", route: "/api/projects/{project_id}/webhook-tools", body: body})
}

// ListToolDeliveriesParams are the options of ListToolDeliveries. A zero field is not sent.
type ListToolDeliveriesParams struct {
	// The tool that has this name now, with its calls under earlier names. If none has it, the calls that were made under it.
	Tool string
	// The job's id, from its submit.
	JobID string
	// Only attempts that got no 2xx.
	Failed bool
	// Made at or after this time.
	Since time.Time
	// Made before this time.
	Until time.Time
	// Default 50.
	PageSize int
}

// ListToolDeliveries calls GET /api/projects/{project_id}/webhook-tools/deliveries. List attempts at tool calls.
func (c *Client) ListToolDeliveries(ctx context.Context, params ListToolDeliveriesParams) iter.Seq2[Delivery, error] {
	return list[Delivery](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/webhook-tools/deliveries", query: map[string]any{"tool": params.Tool, "job_id": params.JobID, "failed": params.Failed, "since": params.Since, "until": params.Until, "limit": params.PageSize}, repeatable: true})
}

// DeleteTool calls DELETE /api/projects/{project_id}/webhook-tools/{name}. Delete a webhook tool.
func (c *Client) DeleteTool(ctx context.Context, name string) error {
	_, err := c.content(ctx, request{method: "DELETE", route: "/api/projects/{project_id}/webhook-tools/{name}", values: []string{name}})
	return err
}

// GetTool calls GET /api/projects/{project_id}/webhook-tools/{name}. Read a webhook tool.
func (c *Client) GetTool(ctx context.Context, name string) (WebhookTool, error) {
	return call[WebhookTool](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/webhook-tools/{name}", values: []string{name}, repeatable: true})
}

// UpdateTool calls PATCH /api/projects/{project_id}/webhook-tools/{name}. Change a webhook tool.
func (c *Client) UpdateTool(ctx context.Context, name string, body WebhookToolPatch) (WebhookTool, error) {
	return call[WebhookTool](ctx, c, request{method: "PATCH", route: "/api/projects/{project_id}/webhook-tools/{name}", values: []string{name}, body: body})
}

// PutTool calls PUT /api/projects/{project_id}/webhook-tools/{name}. Publish a webhook tool, or replace it.
func (c *Client) PutTool(ctx context.Context, name string, body ToolDefinition) (NewTool, error) {
	return call[NewTool](ctx, c, request{method: "PUT", route: "/api/projects/{project_id}/webhook-tools/{name}", values: []string{name}, body: body})
}

// RotateTool calls POST /api/projects/{project_id}/webhook-tools/{name}/rotate. Rotate a webhook tool's secret.
func (c *Client) RotateTool(ctx context.Context, name string, body Rotation) (Rotated, error) {
	return call[Rotated](ctx, c, request{method: "POST", route: "/api/projects/{project_id}/webhook-tools/{name}/rotate", values: []string{name}, body: body})
}

// TestTool calls POST /api/projects/{project_id}/webhook-tools/{name}/test. Send a webhook tool one real call.
func (c *Client) TestTool(ctx context.Context, name string, body TestCall) (Trial, error) {
	return call[Trial](ctx, c, request{method: "POST", route: "/api/projects/{project_id}/webhook-tools/{name}/test", values: []string{name}, body: body})
}

// ListEventDeliveriesParams are the options of ListEventDeliveries. A zero field is not sent.
type ListEventDeliveriesParams struct {
	// The job's id, from its submit.
	JobID string
	// Only attempts that got no 2xx.
	Failed bool
	// Made at or after this time.
	Since time.Time
	// Made before this time.
	Until time.Time
	// Default 50.
	PageSize int
}

// ListEventDeliveries calls GET /api/projects/{project_id}/webhook/deliveries. List attempts at project events.
func (c *Client) ListEventDeliveries(ctx context.Context, params ListEventDeliveriesParams) iter.Seq2[Delivery, error] {
	return list[Delivery](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/webhook/deliveries", query: map[string]any{"job_id": params.JobID, "failed": params.Failed, "since": params.Since, "until": params.Until, "limit": params.PageSize}, repeatable: true})
}

// ListProjectEventsParams are the options of ListProjectEvents. A zero field is not sent.
type ListProjectEventsParams struct {
	// Only those with this status. Values: pending, delivered, failed.
	Status string
	// Such as turn.stopped.
	Type string
	// The job's id, from its submit.
	JobID string
	// Made at or after this time.
	Since time.Time
	// Made before this time.
	Until time.Time
	// Default 50.
	PageSize int
}

// ListProjectEvents calls GET /api/projects/{project_id}/webhook/events. List project events, with how their delivery stands.
func (c *Client) ListProjectEvents(ctx context.Context, params ListProjectEventsParams) iter.Seq2[EventState, error] {
	return list[EventState](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/webhook/events", query: map[string]any{"status": params.Status, "type": params.Type, "job_id": params.JobID, "since": params.Since, "until": params.Until, "limit": params.PageSize}, repeatable: true})
}

// GetProjectEvent calls GET /api/projects/{project_id}/webhook/events/{event_id}. Read a project event, with how its delivery stands.
func (c *Client) GetProjectEvent(ctx context.Context, eventID string) (EventState, error) {
	return call[EventState](ctx, c, request{method: "GET", route: "/api/projects/{project_id}/webhook/events/{event_id}", values: []string{eventID}, repeatable: true})
}

// RedeliverProjectEvent calls POST /api/projects/{project_id}/webhook/events/{event_id}/redeliver. Send a project event again.
func (c *Client) RedeliverProjectEvent(ctx context.Context, eventID string) (EventState, error) {
	return call[EventState](ctx, c, request{method: "POST", route: "/api/projects/{project_id}/webhook/events/{event_id}/redeliver", values: []string{eventID}})
}

// RedeliverProjectEvents calls POST /api/projects/{project_id}/webhook/redeliver. Send every failed project event again.
func (c *Client) RedeliverProjectEvents(ctx context.Context, body RedeliverRequest) (Redelivered, error) {
	return call[Redelivered](ctx, c, request{method: "POST", route: "/api/projects/{project_id}/webhook/redeliver", body: body})
}

// RotateEventsSecret calls POST /api/projects/{project_id}/webhook/rotate. Rotate the project's webhook secret.
func (c *Client) RotateEventsSecret(ctx context.Context, body Rotation) (Rotated, error) {
	return call[Rotated](ctx, c, request{method: "POST", route: "/api/projects/{project_id}/webhook/rotate", body: body})
}

// Health calls GET /healthz. Whether the process is up.
func (c *Client) Health(ctx context.Context) (Health, error) {
	return call[Health](ctx, c, request{method: "GET", route: "/healthz", repeatable: true})
}

// Ready calls GET /readyz. Whether the process can accept jobs.
func (c *Client) Ready(ctx context.Context) (Health, error) {
	return call[Health](ctx, c, request{method: "GET", route: "/readyz", repeatable: true})
}

// PostToolResult calls POST /tool-results/{job_id}/{call_id}/{secret}. The result_url of a call to an async tool.
func (c *Client) PostToolResult(ctx context.Context, jobID string, callID string, secret string, body ToolResult) (ResultReceipt, error) {
	return call[ResultReceipt](ctx, c, request{method: "POST", route: "/tool-results/{job_id}/{call_id}/{secret}", values: []string{jobID, callID, secret}, body: body, repeatable: true})
}

// List340BChangesParams are the options of List340BChanges. A zero field is not sent.
type List340BChangesParams struct {
	// Only the changes that this watch selects.
	Watch string
	// Default 50.
	PageSize int
}

// List340BChanges calls GET /v1/340b/changes. List what each version of a 340B document changed.
func (c *Client) List340BChanges(ctx context.Context, params List340BChangesParams) iter.Seq2[PolicyChange, error] {
	return list[PolicyChange](ctx, c, request{method: "GET", route: "/v1/340b/changes", query: map[string]any{"watch": params.Watch, "limit": params.PageSize}, repeatable: true})
}

// ListWatchesParams are the options of ListWatches. A zero field is not sent.
type ListWatchesParams struct {
	// Default 50.
	PageSize int
}

// ListWatches calls GET /v1/340b/watches. List the saved filters.
func (c *Client) ListWatches(ctx context.Context, params ListWatchesParams) iter.Seq2[Watch, error] {
	return list[Watch](ctx, c, request{method: "GET", route: "/v1/340b/watches", query: map[string]any{"limit": params.PageSize}, repeatable: true})
}

// CreateWatch calls POST /v1/340b/watches. Save a filter of 340B changes.
func (c *Client) CreateWatch(ctx context.Context, body WatchFilter) (Watch, error) {
	return call[Watch](ctx, c, request{method: "POST", route: "/v1/340b/watches", body: body})
}

// DeleteWatch calls DELETE /v1/340b/watches/{id}. Delete a saved filter.
func (c *Client) DeleteWatch(ctx context.Context, id string) error {
	_, err := c.content(ctx, request{method: "DELETE", route: "/v1/340b/watches/{id}", values: []string{id}})
	return err
}

// ListJobsParams are the options of ListJobs. A zero field is not sent.
type ListJobsParams struct {
	// Scheduled jobs are listed soonest first. Values: scheduled, queued, running, waiting, completed, failed, cancelled.
	Status string
	// Such as timeout or model_error.
	ErrorCode string
	// The agent's name.
	Agent string
	// Each agent counts its own versions, so send agent too.
	AgentVersion int
	// The end-user, by your own id.
	Subject string
	// Only what belongs to this tenant.
	TenantID string
	// Only the jobs whose callback has this status. Values: pending, delivered, failed.
	CallbackStatus string
	// Only the turns of this session.
	SessionID string
	// Only the subagents that this job called.
	ParentJobID string
	// What started the job. Reruns are listed only if this, source_id or session_id selects them. Values: api, schedule, trigger, subagent, rerun, follow_up.
	Source string
	// A schedule, a trigger, or the job whose reruns or follow-ups to list.
	SourceID string
	// Only jobs whose run_at is before this time.
	RunBefore time.Time
	// Only jobs whose query contains this text, in any case. A page searches at most 10,000 jobs, so follow next_cursor even if it is empty.
	Query string
	// Only jobs whose id ends in these 8 characters, which is how the console shows it.
	ShortID string
	// Made at or after this time.
	Since time.Time
	// Made before this time.
	Until time.Time
	// true: only jobs in which a tool's result was an error. false: only the others.
	ToolErrors bool
	// Default 50.
	PageSize int
}

// ListJobs calls GET /v1/agents/jobs. List jobs.
func (c *Client) ListJobs(ctx context.Context, params ListJobsParams) iter.Seq2[Job, error] {
	return list[Job](ctx, c, request{method: "GET", route: "/v1/agents/jobs", query: map[string]any{"status": params.Status, "error_code": params.ErrorCode, "agent": params.Agent, "agent_version": params.AgentVersion, "subject": params.Subject, "tenant_id": params.TenantID, "callback_status": params.CallbackStatus, "session_id": params.SessionID, "parent_job_id": params.ParentJobID, "source": params.Source, "source_id": params.SourceID, "run_before": params.RunBefore, "query": params.Query, "short_id": params.ShortID, "since": params.Since, "until": params.Until, "tool_errors": params.ToolErrors, "limit": params.PageSize}, repeatable: true})
}

// CancelJobs calls POST /v1/agents/jobs/cancel. Cancel many jobs.
func (c *Client) CancelJobs(ctx context.Context, body CancelRequest) (CancelReport, error) {
	return call[CancelReport](ctx, c, request{method: "POST", route: "/v1/agents/jobs/cancel", body: body})
}

// RetryJobs calls POST /v1/agents/jobs/retry. Retry many failed jobs.
func (c *Client) RetryJobs(ctx context.Context, body RetryRequest) (RetryReport, error) {
	return call[RetryReport](ctx, c, request{method: "POST", route: "/v1/agents/jobs/retry", body: body})
}

// DeleteJob calls DELETE /v1/agents/jobs/{job_id}. Delete a job that has ended.
func (c *Client) DeleteJob(ctx context.Context, jobID string) error {
	_, err := c.content(ctx, request{method: "DELETE", route: "/v1/agents/jobs/{job_id}", values: []string{jobID}})
	return err
}

// DecideApproval calls POST /v1/agents/jobs/{job_id}/approvals/{call_id}. Approve or deny a held call.
func (c *Client) DecideApproval(ctx context.Context, jobID string, callID string, body Decision) (Job, error) {
	return call[Job](ctx, c, request{method: "POST", route: "/v1/agents/jobs/{job_id}/approvals/{call_id}", values: []string{jobID, callID}, body: body, repeatable: true})
}

// ResolveCall calls POST /v1/agents/jobs/{job_id}/calls/{call_id}/resolve. Say what became of a call whose outcome is unknown.
func (c *Client) ResolveCall(ctx context.Context, jobID string, callID string, body Resolution) (UnknownCall, error) {
	return call[UnknownCall](ctx, c, request{method: "POST", route: "/v1/agents/jobs/{job_id}/calls/{call_id}/resolve", values: []string{jobID, callID}, body: body})
}

// CancelJob calls POST /v1/agents/jobs/{job_id}/cancel. Cancel a job and its subagents.
func (c *Client) CancelJob(ctx context.Context, jobID string) (Job, error) {
	return call[Job](ctx, c, request{method: "POST", route: "/v1/agents/jobs/{job_id}/cancel", values: []string{jobID}, repeatable: true})
}

// GetComparison calls GET /v1/agents/jobs/{job_id}/comparison. Compare a rerun with its original job.
func (c *Client) GetComparison(ctx context.Context, jobID string) (Comparison, error) {
	return call[Comparison](ctx, c, request{method: "GET", route: "/v1/agents/jobs/{job_id}/comparison", values: []string{jobID}, repeatable: true})
}

// RedeliverCallback calls POST /v1/agents/jobs/{job_id}/redeliver. Send a job's callback again.
func (c *Client) RedeliverCallback(ctx context.Context, jobID string) (Job, error) {
	return call[Job](ctx, c, request{method: "POST", route: "/v1/agents/jobs/{job_id}/redeliver", values: []string{jobID}})
}

// RerunJob calls POST /v1/agents/jobs/{job_id}/rerun. Run a job's request again on its recorded tool results, sending nothing.
func (c *Client) RerunJob(ctx context.Context, jobID string, body RerunRequest) (Job, error) {
	return call[Job](ctx, c, request{method: "POST", route: "/v1/agents/jobs/{job_id}/rerun", values: []string{jobID}, body: body})
}

// RetryJob calls POST /v1/agents/jobs/{job_id}/retry. Carry a failed job on from its transcript, in a new job.
func (c *Client) RetryJob(ctx context.Context, jobID string) (Job, error) {
	return call[Job](ctx, c, request{method: "POST", route: "/v1/agents/jobs/{job_id}/retry", values: []string{jobID}, repeatable: true})
}

// ListStepsParams are the options of ListSteps. A zero field is not sent.
type ListStepsParams struct {
	// desc, the default, is newest first. Values: desc, asc.
	Order string
	// Default 50.
	PageSize int
}

// ListSteps calls GET /v1/agents/jobs/{job_id}/steps. Read a job's transcript.
func (c *Client) ListSteps(ctx context.Context, jobID string, params ListStepsParams) iter.Seq2[Entry, error] {
	return list[Entry](ctx, c, request{method: "GET", route: "/v1/agents/jobs/{job_id}/steps", values: []string{jobID}, query: map[string]any{"order": params.Order, "limit": params.PageSize}, repeatable: true})
}

// AnswerClientTool calls POST /v1/agents/jobs/{job_id}/tool-results/{call_id}. Answer a call to a client tool.
func (c *Client) AnswerClientTool(ctx context.Context, jobID string, callID string, body ToolResult) (Job, error) {
	return call[Job](ctx, c, request{method: "POST", route: "/v1/agents/jobs/{job_id}/tool-results/{call_id}", values: []string{jobID, callID}, body: body, repeatable: true})
}

// GetWorkflow calls GET /v1/agents/jobs/{job_id}/workflow. Describe a job's workflow, live from Temporal.
func (c *Client) GetWorkflow(ctx context.Context, jobID string) (Workflow, error) {
	return call[Workflow](ctx, c, request{method: "GET", route: "/v1/agents/jobs/{job_id}/workflow", values: []string{jobID}, repeatable: true})
}

// ListApprovalsParams are the options of ListApprovals. A zero field is not sent.
type ListApprovalsParams struct {
	// The end-user, by your own id.
	Subject string
	// Only what belongs to this tenant.
	TenantID string
	// Default 50.
	PageSize int
}

// ListApprovals calls GET /v1/approvals. List the calls that wait for a decision.
func (c *Client) ListApprovals(ctx context.Context, params ListApprovalsParams) iter.Seq2[Approval, error] {
	return list[Approval](ctx, c, request{method: "GET", route: "/v1/approvals", query: map[string]any{"subject": params.Subject, "tenant_id": params.TenantID, "limit": params.PageSize}, repeatable: true})
}

// ListUnknownCallsParams are the options of ListUnknownCalls. A zero field is not sent.
type ListUnknownCallsParams struct {
	// unknown, the default, lists the calls that somebody has yet to resolve. Values: unknown, resolved.
	Outcome string
	// The end-user, by your own id.
	Subject string
	// Only what belongs to this tenant.
	TenantID string
	// Only the calls of this job and its subagents.
	JobID string
	// Default 50.
	PageSize int
}

// ListUnknownCalls calls GET /v1/calls. List the calls whose outcome is unknown.
func (c *Client) ListUnknownCalls(ctx context.Context, params ListUnknownCallsParams) iter.Seq2[UnknownCall, error] {
	return list[UnknownCall](ctx, c, request{method: "GET", route: "/v1/calls", query: map[string]any{"outcome": params.Outcome, "subject": params.Subject, "tenant_id": params.TenantID, "job_id": params.JobID, "limit": params.PageSize}, repeatable: true})
}

// ListEditionsParams are the options of ListEditions. A zero field is not sent.
type ListEditionsParams struct {
	// Default 50.
	PageSize int
}

// ListEditions calls GET /v1/data/changes. List the editions loaded, and what each changed.
func (c *Client) ListEditions(ctx context.Context, params ListEditionsParams) iter.Seq2[Edition, error] {
	return list[Edition](ctx, c, request{method: "GET", route: "/v1/data/changes", query: map[string]any{"limit": params.PageSize}, repeatable: true})
}

// ListFilesParams are the options of ListFiles. A zero field is not sent.
type ListFilesParams struct {
	// The end-user, by your own id.
	Subject string
	// Only what belongs to this tenant.
	TenantID string
	// Only the files that no job uses.
	Unused bool
	// Default 50.
	PageSize int
}

// ListFiles calls GET /v1/files. List files.
func (c *Client) ListFiles(ctx context.Context, params ListFilesParams) iter.Seq2[FileInfo, error] {
	return list[FileInfo](ctx, c, request{method: "GET", route: "/v1/files", query: map[string]any{"subject": params.Subject, "tenant_id": params.TenantID, "unused": params.Unused, "limit": params.PageSize}, repeatable: true})
}

// DeleteFile calls DELETE /v1/files/{id}. Delete a file.
func (c *Client) DeleteFile(ctx context.Context, id string) error {
	_, err := c.content(ctx, request{method: "DELETE", route: "/v1/files/{id}", values: []string{id}})
	return err
}

// GetFile calls GET /v1/files/{id}. Read a file's name, type and size.
func (c *Client) GetFile(ctx context.Context, id string) (FileInfo, error) {
	return call[FileInfo](ctx, c, request{method: "GET", route: "/v1/files/{id}", values: []string{id}, repeatable: true})
}

// DownloadFile calls GET /v1/files/{id}/content. Download a file.
func (c *Client) DownloadFile(ctx context.Context, id string) ([]byte, error) {
	return c.content(ctx, request{method: "GET", route: "/v1/files/{id}/content", values: []string{id}, repeatable: true})
}

// RerunGuards calls POST /v1/guards/rerun. Say which past calls some guards would have held or refused.
func (c *Client) RerunGuards(ctx context.Context, body GuardsRequest) (GuardReport, error) {
	return call[GuardReport](ctx, c, request{method: "POST", route: "/v1/guards/rerun", body: body})
}

// ResolveCodes calls POST /v1/knowledge/resolve. Search the loaded code sets, and price a service.
func (c *Client) ResolveCodes(ctx context.Context, body Query) (Result, error) {
	return call[Result](ctx, c, request{method: "POST", route: "/v1/knowledge/resolve", body: body, repeatable: true})
}

// ListPolicyChangesParams are the options of ListPolicyChanges. A zero field is not sent.
type ListPolicyChangesParams struct {
	// Default: all. Values: prior_auth, coverage, 340b.
	Topic string
	// Default 50.
	PageSize int
}

// ListPolicyChanges calls GET /v1/policies/changes. List what each version of a document changed.
func (c *Client) ListPolicyChanges(ctx context.Context, params ListPolicyChangesParams) iter.Seq2[PolicyChange, error] {
	return list[PolicyChange](ctx, c, request{method: "GET", route: "/v1/policies/changes", query: map[string]any{"topic": params.Topic, "limit": params.PageSize}, repeatable: true})
}

// CheckPriorAuthParams are the options of CheckPriorAuth. A zero field is not sent.
type CheckPriorAuthParams struct {
	// A CPT or HCPCS code.
	CPT string
	// A document's publisher. Case, blanks and punctuation do not count.
	Payer string
	// The date of service. Default: today, in UTC.
	Date string
}

// CheckPriorAuth calls GET /v1/prior-auth/check. Check a code against a payer's prior authorization lists.
func (c *Client) CheckPriorAuth(ctx context.Context, params CheckPriorAuthParams) (PriorAuthCheck, error) {
	return call[PriorAuthCheck](ctx, c, request{method: "GET", route: "/v1/prior-auth/check", query: map[string]any{"cpt": params.CPT, "payer": params.Payer, "date": params.Date}, repeatable: true})
}

// WhichProject calls GET /v1/project. Find the project that a key belongs to.
func (c *Client) WhichProject(ctx context.Context) (Project, error) {
	return call[Project](ctx, c, request{method: "GET", route: "/v1/project", repeatable: true})
}

// ListSessionsParams are the options of ListSessions. A zero field is not sent.
type ListSessionsParams struct {
	// The end-user, by your own id.
	Subject string
	// Only what belongs to this tenant.
	TenantID string
	// Made at or after this time.
	Since time.Time
	// Made before this time.
	Until time.Time
	// Default 50.
	PageSize int
}

// ListSessions calls GET /v1/sessions. List sessions.
func (c *Client) ListSessions(ctx context.Context, params ListSessionsParams) iter.Seq2[Session, error] {
	return list[Session](ctx, c, request{method: "GET", route: "/v1/sessions", query: map[string]any{"subject": params.Subject, "tenant_id": params.TenantID, "since": params.Since, "until": params.Until, "limit": params.PageSize}, repeatable: true})
}

// DeleteSession calls DELETE /v1/sessions/{id}. Delete a session with its jobs.
func (c *Client) DeleteSession(ctx context.Context, id string) error {
	_, err := c.content(ctx, request{method: "DELETE", route: "/v1/sessions/{id}", values: []string{id}})
	return err
}

// GetSession calls GET /v1/sessions/{id}. Read a session.
func (c *Client) GetSession(ctx context.Context, id string) (Session, error) {
	return call[Session](ctx, c, request{method: "GET", route: "/v1/sessions/{id}", values: []string{id}, repeatable: true})
}

// ListMessagesParams are the options of ListMessages. A zero field is not sent.
type ListMessagesParams struct {
	// desc, the default, is newest first. Values: desc, asc.
	Order string
	// Default 50.
	PageSize int
}

// ListMessages calls GET /v1/sessions/{id}/messages. Read a session's transcript.
func (c *Client) ListMessages(ctx context.Context, id string, params ListMessagesParams) iter.Seq2[Entry, error] {
	return list[Entry](ctx, c, request{method: "GET", route: "/v1/sessions/{id}/messages", values: []string{id}, query: map[string]any{"order": params.Order, "limit": params.PageSize}, repeatable: true})
}
