// Code generated from sdk/openapi.json by `.ci/sdks generate`. DO NOT EDIT.
import { segment } from "./ids.js";
import type { Transport } from "./transport.js";
import type { Abortable, Schemas } from "./types.js";

/** A method for each plain operation of the API. */
export class Operations {
  constructor(protected readonly transport: Transport) {}

  /** Read the project. */
  async getProject(options: Abortable = {}): Promise<Schemas["Project"]> {
    return this.transport.json("GET", `/api/projects/{project_id}`, { signal: options.signal });
  }

  /** Change the project's settings. */
  async updateProject(body: Schemas["ProjectSettingsPatch"] = {}, options: Abortable = {}): Promise<Schemas["Project"]> {
    return this.transport.json("PATCH", `/api/projects/{project_id}`, { body, repeatable: false, signal: options.signal });
  }

  /** Replace the project's settings. */
  async putProject(body: Schemas["SettingsDefinition"] = {}, options: Abortable = {}): Promise<Schemas["Project"]> {
    return this.transport.json("PUT", `/api/projects/{project_id}`, { body, repeatable: false, signal: options.signal });
  }

  /** List agents. */
  listAgents(options: Abortable & {
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["Agent"], void> {
    return this.transport.items("GET", `/api/projects/{project_id}/agents`, { query: { limit: options.page_size }, signal: options.signal });
  }

  /** Delete an agent. */
  async deleteAgent(name: string, options: Abortable = {}): Promise<void> {
    await this.transport.json("DELETE", `/api/projects/{project_id}/agents/${segment(name)}`, { repeatable: false, signal: options.signal });
  }

  /** Read an agent. */
  async getAgent(name: string, options: Abortable = {}): Promise<Schemas["Agent"]> {
    return this.transport.json("GET", `/api/projects/{project_id}/agents/${segment(name)}`, { signal: options.signal });
  }

  /** Define an agent, or replace its definition. */
  async putAgent(name: string, body: Schemas["AgentSpec"], options: Abortable = {}): Promise<Schemas["Agent"]> {
    return this.transport.json("PUT", `/api/projects/{project_id}/agents/${segment(name)}`, { body, repeatable: false, signal: options.signal });
  }

  /** List an agent's versions. */
  listAgentVersions(name: string, options: Abortable & {
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["AgentVersion"], void> {
    return this.transport.items("GET", `/api/projects/{project_id}/agents/${segment(name)}/versions`, { query: { limit: options.page_size }, signal: options.signal });
  }

  /** Read a version of an agent. */
  async getAgentVersion(name: string, version: number, options: Abortable = {}): Promise<Schemas["AgentVersion"]> {
    return this.transport.json("GET", `/api/projects/{project_id}/agents/${segment(name)}/versions/${segment(version)}`, { signal: options.signal });
  }

  /** Make an earlier definition the agent's next version. */
  async restoreAgentVersion(name: string, version: number, options: Abortable = {}): Promise<Schemas["Agent"]> {
    return this.transport.json("POST", `/api/projects/{project_id}/agents/${segment(name)}/versions/${segment(version)}/restore`, { repeatable: false, signal: options.signal });
  }

  /** Make the project match a set of definitions. */
  async applyDefinitions(body: Schemas["ApplyRequest"], options: Abortable = {}): Promise<Schemas["Plan"]> {
    return this.transport.json("POST", `/api/projects/{project_id}/apply`, { body, repeatable: false, signal: options.signal });
  }

  /** List management actions. */
  listAuditLog(options: Abortable & {
    /** Made at or after this time. */
    since?: string | Date;
    /** Made before this time. */
    until?: string | Date;
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["AuditEntry"], void> {
    return this.transport.items("GET", `/api/projects/{project_id}/audit-log`, { query: { since: options.since, until: options.until, limit: options.page_size }, signal: options.signal });
  }

  /** List attempts at callbacks. */
  listCallbackDeliveries(options: Abortable & {
    /** The job's id, from its submit. */
    job_id?: string;
    /** Only attempts that got no 2xx. */
    failed?: boolean;
    /** Made at or after this time. */
    since?: string | Date;
    /** Made before this time. */
    until?: string | Date;
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["Delivery"], void> {
    return this.transport.items("GET", `/api/projects/{project_id}/callbacks/deliveries`, { query: { job_id: options.job_id, failed: options.failed, since: options.since, until: options.until, limit: options.page_size }, signal: options.signal });
  }

  /** Send every failed callback again. */
  async redeliverCallbacks(body: Schemas["RedeliverRequest"], options: Abortable = {}): Promise<Schemas["Redelivered"]> {
    return this.transport.json("POST", `/api/projects/{project_id}/callbacks/redeliver`, { body, repeatable: false, signal: options.signal });
  }

  /** Read all of the project's definitions. */
  async exportDefinitions(options: Abortable = {}): Promise<Schemas["Definitions"]> {
    return this.transport.json("GET", `/api/projects/{project_id}/export`, { signal: options.signal });
  }

  /** List project keys. */
  listKeys(options: Abortable & {
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["Key"], void> {
    return this.transport.items("GET", `/api/projects/{project_id}/keys`, { query: { limit: options.page_size }, signal: options.signal });
  }

  /** Create a project key. */
  async createKey(body: Schemas["KeyRequest"] = {}, options: Abortable = {}): Promise<Schemas["NewKey"]> {
    return this.transport.json("POST", `/api/projects/{project_id}/keys`, { body, repeatable: false, signal: options.signal });
  }

  /** Revoke a project key. */
  async revokeKey(id: string, options: Abortable = {}): Promise<void> {
    await this.transport.json("DELETE", `/api/projects/{project_id}/keys/${segment(id)}`, { repeatable: false, signal: options.signal });
  }

  /** Read a project key. */
  async getKey(id: string, options: Abortable = {}): Promise<Schemas["Key"]> {
    return this.transport.json("GET", `/api/projects/{project_id}/keys/${segment(id)}`, { signal: options.signal });
  }

  /** Rename a project key. */
  async updateKey(id: string, body: Schemas["KeyNamePatch"] = {}, options: Abortable = {}): Promise<Schemas["Key"]> {
    return this.transport.json("PATCH", `/api/projects/{project_id}/keys/${segment(id)}`, { body, repeatable: false, signal: options.signal });
  }

  /** List MCP servers. */
  listMCPServers(options: Abortable & {
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["MCPServer"], void> {
    return this.transport.items("GET", `/api/projects/{project_id}/mcp-servers`, { query: { limit: options.page_size }, signal: options.signal });
  }

  /** Add an MCP server. */
  async createMCPServer(body: Schemas["MCPServerSpec"], options: Abortable = {}): Promise<Schemas["MCPServer"]> {
    return this.transport.json("POST", `/api/projects/{project_id}/mcp-servers`, { body, repeatable: false, signal: options.signal });
  }

  /** Remove an MCP server. */
  async deleteMCPServer(name: string, options: Abortable = {}): Promise<void> {
    await this.transport.json("DELETE", `/api/projects/{project_id}/mcp-servers/${segment(name)}`, { repeatable: false, signal: options.signal });
  }

  /** Read an MCP server. */
  async getMCPServer(name: string, options: Abortable = {}): Promise<Schemas["MCPServer"]> {
    return this.transport.json("GET", `/api/projects/{project_id}/mcp-servers/${segment(name)}`, { signal: options.signal });
  }

  /** Change an MCP server. */
  async updateMCPServer(name: string, body: Schemas["MCPServerPatch"] = {}, options: Abortable = {}): Promise<Schemas["MCPServer"]> {
    return this.transport.json("PATCH", `/api/projects/{project_id}/mcp-servers/${segment(name)}`, { body, repeatable: false, signal: options.signal });
  }

  /** Add an MCP server, or replace it. */
  async putMCPServer(name: string, body: Schemas["MCPServerDefinition"], options: Abortable = {}): Promise<Schemas["MCPServer"]> {
    return this.transport.json("PUT", `/api/projects/{project_id}/mcp-servers/${segment(name)}`, { body, repeatable: false, signal: options.signal });
  }

  /** List the latest version of each document. */
  listPolicies(options: Abortable & {
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["Policy"], void> {
    return this.transport.items("GET", `/api/projects/{project_id}/policies`, { query: { limit: options.page_size }, signal: options.signal });
  }

  /** Delete a document with all its versions. */
  async deletePolicy(name: string, options: Abortable = {}): Promise<void> {
    await this.transport.json("DELETE", `/api/projects/{project_id}/policies/${segment(name)}`, { repeatable: false, signal: options.signal });
  }

  /** Get a version of a document. */
  async getPolicy(name: string, options: Abortable & {
    /** Default: the latest. */
    version?: number;
  } = {}): Promise<Schemas["PolicyDocument"]> {
    return this.transport.json("GET", `/api/projects/{project_id}/policies/${segment(name)}`, { query: { version: options.version }, signal: options.signal });
  }

  /** Store a version of a payer's document. */
  async putPolicy(name: string, body: Schemas["NewPolicy"], options: Abortable = {}): Promise<Schemas["Policy"]> {
    return this.transport.json("PUT", `/api/projects/{project_id}/policies/${segment(name)}`, { body, repeatable: false, signal: options.signal });
  }

  /** List schedules. */
  listSchedules(options: Abortable & {
    /** Only those whose run_as names this subject. */
    subject?: string;
    /** Only those whose run_as names this tenant. */
    tenant_id?: string;
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["Schedule"], void> {
    return this.transport.items("GET", `/api/projects/{project_id}/schedules`, { query: { subject: options.subject, tenant_id: options.tenant_id, limit: options.page_size }, signal: options.signal });
  }

  /** Create a schedule. */
  async createSchedule(body: Schemas["ScheduleSpec"], options: Abortable = {}): Promise<Schemas["Schedule"]> {
    return this.transport.json("POST", `/api/projects/{project_id}/schedules`, { body, repeatable: false, signal: options.signal });
  }

  /** Delete a schedule. */
  async deleteSchedule(id: string, options: Abortable = {}): Promise<void> {
    await this.transport.json("DELETE", `/api/projects/{project_id}/schedules/${segment(id)}`, { repeatable: false, signal: options.signal });
  }

  /** Read a schedule. */
  async getSchedule(id: string, options: Abortable = {}): Promise<Schemas["Schedule"]> {
    return this.transport.json("GET", `/api/projects/{project_id}/schedules/${segment(id)}`, { signal: options.signal });
  }

  /** Change a schedule. */
  async updateSchedule(id: string, body: Schemas["SchedulePatch"] = {}, options: Abortable = {}): Promise<Schemas["Schedule"]> {
    return this.transport.json("PATCH", `/api/projects/{project_id}/schedules/${segment(id)}`, { body, repeatable: false, signal: options.signal });
  }

  /** Create a schedule with a name, or replace one. */
  async putSchedule(id: string, body: Schemas["ScheduleDefinition"], options: Abortable = {}): Promise<Schemas["Schedule"]> {
    return this.transport.json("PUT", `/api/projects/{project_id}/schedules/${segment(id)}`, { body, repeatable: false, signal: options.signal });
  }

  /** List a schedule's next times, earliest first. */
  listNextRuns(id: string, options: Abortable & {
    /** List times after this one. Default: now. */
    from?: string | Date;
    /** How many to list. */
    count?: number;
  } = {}): AsyncGenerator<string, void> {
    return this.transport.items("GET", `/api/projects/{project_id}/schedules/${segment(id)}/next-runs`, { query: { from: options.from, count: options.count }, signal: options.signal });
  }

  /** Pause a schedule. */
  async pauseSchedule(id: string, options: Abortable = {}): Promise<Schemas["Schedule"]> {
    return this.transport.json("POST", `/api/projects/{project_id}/schedules/${segment(id)}/pause`, { repeatable: false, signal: options.signal });
  }

  /** Resume a schedule. */
  async resumeSchedule(id: string, options: Abortable = {}): Promise<Schemas["Schedule"]> {
    return this.transport.json("POST", `/api/projects/{project_id}/schedules/${segment(id)}/resume`, { repeatable: false, signal: options.signal });
  }

  /** Start a schedule's run now. */
  async runSchedule(id: string, options: Abortable = {}): Promise<Schemas["Job"]> {
    return this.transport.json("POST", `/api/projects/{project_id}/schedules/${segment(id)}/run`, { repeatable: false, signal: options.signal });
  }

  /** List the subjects that are disabled. */
  listDisabledSubjects(options: Abortable & {
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["Subject"], void> {
    return this.transport.items("GET", `/api/projects/{project_id}/subjects`, { query: { limit: options.page_size }, signal: options.signal });
  }

  /** End a subject's tokens and erase its data. */
  async eraseSubject(subject: string, options: Abortable & {
    /** The subject's tenant. Needed if the id exists in several. */
    tenant_id?: string;
    /** Means the subject with this id that has no tenant. */
    no_tenant?: boolean;
    /** Means this id in every tenant. */
    all_tenants?: boolean;
  } = {}): Promise<void> {
    await this.transport.json("DELETE", `/api/projects/{project_id}/subjects/${segment(subject)}`, { query: { tenant_id: options.tenant_id, no_tenant: options.no_tenant, all_tenants: options.all_tenants }, repeatable: false, signal: options.signal });
  }

  /** Read whether a subject is disabled. */
  async getSubject(subject: string, options: Abortable & {
    /** Without it, the answer is whether the id is disabled in any tenant. */
    tenant_id?: string;
  } = {}): Promise<Schemas["Subject"]> {
    return this.transport.json("GET", `/api/projects/{project_id}/subjects/${segment(subject)}`, { query: { tenant_id: options.tenant_id }, signal: options.signal });
  }

  /** Stop a subject's tokens, schedules, triggers and jobs. */
  async disableSubject(subject: string, options: Abortable & {
    /** The subject's tenant. Needed if the id exists in several. */
    tenant_id?: string;
    /** Means the subject with this id that has no tenant. */
    no_tenant?: boolean;
    /** Means this id in every tenant. */
    all_tenants?: boolean;
  } = {}): Promise<Schemas["Subject"]> {
    return this.transport.json("POST", `/api/projects/{project_id}/subjects/${segment(subject)}/disable`, { query: { tenant_id: options.tenant_id, no_tenant: options.no_tenant, all_tenants: options.all_tenants }, repeatable: false, signal: options.signal });
  }

  /** Enable a subject again. */
  async enableSubject(subject: string, options: Abortable & {
    /** The subject's tenant. Needed if the id exists in several. */
    tenant_id?: string;
    /** Means the subject with this id that has no tenant. */
    no_tenant?: boolean;
    /** Means this id in every tenant. */
    all_tenants?: boolean;
  } = {}): Promise<Schemas["Subject"]> {
    return this.transport.json("POST", `/api/projects/{project_id}/subjects/${segment(subject)}/enable`, { query: { tenant_id: options.tenant_id, no_tenant: options.no_tenant, all_tenants: options.all_tenants }, repeatable: false, signal: options.signal });
  }

  /** Mint an end-user's token. */
  async mintToken(body: Schemas["TokenRequest"], options: Abortable = {}): Promise<Schemas["Token"]> {
    return this.transport.json("POST", `/api/projects/{project_id}/token`, { body, signal: options.signal });
  }

  /** List triggers. */
  listTriggers(options: Abortable & {
    /** Only those whose run_as names this subject. */
    subject?: string;
    /** Only those whose run_as names this tenant. */
    tenant_id?: string;
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["Trigger"], void> {
    return this.transport.items("GET", `/api/projects/{project_id}/triggers`, { query: { subject: options.subject, tenant_id: options.tenant_id, limit: options.page_size }, signal: options.signal });
  }

  /** Create a trigger. */
  async createTrigger(body: Schemas["TriggerRequest"], options: Abortable = {}): Promise<Schemas["NewTrigger"]> {
    return this.transport.json("POST", `/api/projects/{project_id}/triggers`, { body, repeatable: false, signal: options.signal });
  }

  /** Delete a trigger. */
  async deleteTrigger(id: string, options: Abortable = {}): Promise<void> {
    await this.transport.json("DELETE", `/api/projects/{project_id}/triggers/${segment(id)}`, { repeatable: false, signal: options.signal });
  }

  /** Read a trigger. */
  async getTrigger(id: string, options: Abortable = {}): Promise<Schemas["Trigger"]> {
    return this.transport.json("GET", `/api/projects/{project_id}/triggers/${segment(id)}`, { signal: options.signal });
  }

  /** Change what a trigger runs. */
  async updateTrigger(id: string, body: Schemas["TriggerPatch"] = {}, options: Abortable = {}): Promise<Schemas["Trigger"]> {
    return this.transport.json("PATCH", `/api/projects/{project_id}/triggers/${segment(id)}`, { body, repeatable: false, signal: options.signal });
  }

  /** Create a trigger with a name, or replace one. */
  async putTrigger(id: string, body: Schemas["TriggerRequest"], options: Abortable = {}): Promise<Schemas["NewTrigger"]> {
    return this.transport.json("PUT", `/api/projects/{project_id}/triggers/${segment(id)}`, { body, repeatable: false, signal: options.signal });
  }

  /** List what became of a trigger's recent requests. */
  listTriggerRequests(id: string, options: Abortable & {
    /** Only the requests with this outcome. */
    outcome?: "started" | "duplicate" | "ignored" | "refused";
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["InboundRequest"], void> {
    return this.transport.items("GET", `/api/projects/{project_id}/triggers/${segment(id)}/requests`, { query: { outcome: options.outcome, limit: options.page_size }, signal: options.signal });
  }

  /** Give a trigger a new URL. */
  async rotateTrigger(id: string, options: Abortable = {}): Promise<Schemas["Trigger"]> {
    return this.transport.json("POST", `/api/projects/{project_id}/triggers/${segment(id)}/rotate`, { repeatable: false, signal: options.signal });
  }

  /** Sum usage by subject, tenant, agent, model and day. */
  getUsage(options: Abortable & {
    /** Comma-separated. Without it, one total. agent_version groups by agent too. */
    group_by?: Array<"subject" | "tenant" | "agent" | "agent_version" | "model" | "day">;
    /** The end-user, by your own id. */
    subject?: string;
    /** Only what belongs to this tenant. */
    tenant_id?: string;
    /** The agent's name. */
    agent?: string;
    /** Each agent counts its own versions, so send agent too. */
    agent_version?: number;
    /** The model, as PROVIDER/NAME. */
    model?: string;
    /** Made at or after this time. */
    since?: string | Date;
    /** Made before this time. */
    until?: string | Date;
  } = {}): AsyncGenerator<Schemas["UsageRow"], void> {
    return this.transport.items("GET", `/api/projects/{project_id}/usage`, { query: { group_by: options.group_by, subject: options.subject, tenant_id: options.tenant_id, agent: options.agent, agent_version: options.agent_version, model: options.model, since: options.since, until: options.until }, signal: options.signal });
  }

  /** Stop the project's events. */
  async deleteEventsURL(options: Abortable = {}): Promise<void> {
    await this.transport.json("DELETE", `/api/projects/{project_id}/webhook`, { repeatable: false, signal: options.signal });
  }

  /** Read the project's events URL. */
  async getEventsURL(options: Abortable = {}): Promise<Schemas["EventsURL"]> {
    return this.transport.json("GET", `/api/projects/{project_id}/webhook`, { signal: options.signal });
  }

  /** Set the project's events URL. */
  async setEventsURL(body: Schemas["EventsURL"], options: Abortable = {}): Promise<Schemas["EventsHook"]> {
    return this.transport.json("PUT", `/api/projects/{project_id}/webhook`, { body, repeatable: false, signal: options.signal });
  }

  /** List webhook tools. */
  listTools(options: Abortable & {
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["WebhookTool"], void> {
    return this.transport.items("GET", `/api/projects/{project_id}/webhook-tools`, { query: { limit: options.page_size }, signal: options.signal });
  }

  /** Publish a webhook tool. */
  async createTool(body: Schemas["WebhookToolSpec"], options: Abortable = {}): Promise<Schemas["NewTool"]> {
    return this.transport.json("POST", `/api/projects/{project_id}/webhook-tools`, { body, repeatable: false, signal: options.signal });
  }

  /** List attempts at tool calls. */
  listToolDeliveries(options: Abortable & {
    /** The tool that has this name now, with its calls under earlier names. If none has it, the calls that were made under it. */
    tool?: string;
    /** The job's id, from its submit. */
    job_id?: string;
    /** Only attempts that got no 2xx. */
    failed?: boolean;
    /** Made at or after this time. */
    since?: string | Date;
    /** Made before this time. */
    until?: string | Date;
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["Delivery"], void> {
    return this.transport.items("GET", `/api/projects/{project_id}/webhook-tools/deliveries`, { query: { tool: options.tool, job_id: options.job_id, failed: options.failed, since: options.since, until: options.until, limit: options.page_size }, signal: options.signal });
  }

  /** Delete a webhook tool. */
  async deleteTool(name: string, options: Abortable = {}): Promise<void> {
    await this.transport.json("DELETE", `/api/projects/{project_id}/webhook-tools/${segment(name)}`, { repeatable: false, signal: options.signal });
  }

  /** Read a webhook tool. */
  async getTool(name: string, options: Abortable = {}): Promise<Schemas["WebhookTool"]> {
    return this.transport.json("GET", `/api/projects/{project_id}/webhook-tools/${segment(name)}`, { signal: options.signal });
  }

  /** Change a webhook tool. */
  async updateTool(name: string, body: Schemas["WebhookToolPatch"] = {}, options: Abortable = {}): Promise<Schemas["WebhookTool"]> {
    return this.transport.json("PATCH", `/api/projects/{project_id}/webhook-tools/${segment(name)}`, { body, repeatable: false, signal: options.signal });
  }

  /** Publish a webhook tool, or replace it. */
  async putTool(name: string, body: Schemas["ToolDefinition"], options: Abortable = {}): Promise<Schemas["NewTool"]> {
    return this.transport.json("PUT", `/api/projects/{project_id}/webhook-tools/${segment(name)}`, { body, repeatable: false, signal: options.signal });
  }

  /** Rotate a webhook tool's secret. */
  async rotateTool(name: string, body: Schemas["Rotation"] = {}, options: Abortable = {}): Promise<Schemas["Rotated"]> {
    return this.transport.json("POST", `/api/projects/{project_id}/webhook-tools/${segment(name)}/rotate`, { body, repeatable: false, signal: options.signal });
  }

  /** Send a webhook tool one real call. */
  async testTool(name: string, body: Schemas["TestCall"], options: Abortable = {}): Promise<Schemas["Trial"]> {
    return this.transport.json("POST", `/api/projects/{project_id}/webhook-tools/${segment(name)}/test`, { body, repeatable: false, signal: options.signal });
  }

  /** List attempts at project events. */
  listEventDeliveries(options: Abortable & {
    /** The job's id, from its submit. */
    job_id?: string;
    /** Only attempts that got no 2xx. */
    failed?: boolean;
    /** Made at or after this time. */
    since?: string | Date;
    /** Made before this time. */
    until?: string | Date;
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["Delivery"], void> {
    return this.transport.items("GET", `/api/projects/{project_id}/webhook/deliveries`, { query: { job_id: options.job_id, failed: options.failed, since: options.since, until: options.until, limit: options.page_size }, signal: options.signal });
  }

  /** List project events, with how their delivery stands. */
  listProjectEvents(options: Abortable & {
    /** Only those with this status. */
    status?: "pending" | "delivered" | "failed";
    /** Such as turn.stopped. */
    type?: string;
    /** The job's id, from its submit. */
    job_id?: string;
    /** Made at or after this time. */
    since?: string | Date;
    /** Made before this time. */
    until?: string | Date;
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["EventState"], void> {
    return this.transport.items("GET", `/api/projects/{project_id}/webhook/events`, { query: { status: options.status, type: options.type, job_id: options.job_id, since: options.since, until: options.until, limit: options.page_size }, signal: options.signal });
  }

  /** Read a project event, with how its delivery stands. */
  async getProjectEvent(eventId: string, options: Abortable = {}): Promise<Schemas["EventState"]> {
    return this.transport.json("GET", `/api/projects/{project_id}/webhook/events/${segment(eventId)}`, { signal: options.signal });
  }

  /** Send a project event again. */
  async redeliverProjectEvent(eventId: string, options: Abortable = {}): Promise<Schemas["EventState"]> {
    return this.transport.json("POST", `/api/projects/{project_id}/webhook/events/${segment(eventId)}/redeliver`, { repeatable: false, signal: options.signal });
  }

  /** Send every failed project event again. */
  async redeliverProjectEvents(body: Schemas["RedeliverRequest"], options: Abortable = {}): Promise<Schemas["Redelivered"]> {
    return this.transport.json("POST", `/api/projects/{project_id}/webhook/redeliver`, { body, repeatable: false, signal: options.signal });
  }

  /** Rotate the project's webhook secret. */
  async rotateEventsSecret(body: Schemas["Rotation"] = {}, options: Abortable = {}): Promise<Schemas["Rotated"]> {
    return this.transport.json("POST", `/api/projects/{project_id}/webhook/rotate`, { body, repeatable: false, signal: options.signal });
  }

  /** Whether the process is up. */
  async health(options: Abortable = {}): Promise<Schemas["Health"]> {
    return this.transport.json("GET", `/healthz`, { signal: options.signal });
  }

  /** Whether the process can accept jobs. */
  async ready(options: Abortable = {}): Promise<Schemas["Health"]> {
    return this.transport.json("GET", `/readyz`, { signal: options.signal });
  }

  /** The result_url of a call to an async tool. */
  async postToolResult(jobId: string, callId: string, secret: string, body: Schemas["ToolResult"], options: Abortable = {}): Promise<Schemas["ResultReceipt"]> {
    return this.transport.json("POST", `/tool-results/${segment(jobId)}/${segment(callId)}/${segment(secret)}`, { body, signal: options.signal });
  }

  /** List what each version of a 340B document changed. */
  list340BChanges(options: Abortable & {
    /** Only the changes that this watch selects. */
    watch?: string;
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["PolicyChange"], void> {
    return this.transport.items("GET", `/v1/340b/changes`, { query: { watch: options.watch, limit: options.page_size }, signal: options.signal });
  }

  /** List the saved filters. */
  listWatches(options: Abortable & {
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["Watch"], void> {
    return this.transport.items("GET", `/v1/340b/watches`, { query: { limit: options.page_size }, signal: options.signal });
  }

  /** Save a filter of 340B changes. */
  async createWatch(body: Schemas["WatchFilter"] = {}, options: Abortable = {}): Promise<Schemas["Watch"]> {
    return this.transport.json("POST", `/v1/340b/watches`, { body, repeatable: false, signal: options.signal });
  }

  /** Delete a saved filter. */
  async deleteWatch(id: string, options: Abortable = {}): Promise<void> {
    await this.transport.json("DELETE", `/v1/340b/watches/${segment(id)}`, { repeatable: false, signal: options.signal });
  }

  /** List jobs. */
  listJobs(options: Abortable & {
    /** Scheduled jobs are listed soonest first. */
    status?: "scheduled" | "queued" | "running" | "waiting" | "completed" | "failed" | "cancelled";
    /** Such as timeout or model_error. */
    error_code?: string;
    /** The agent's name. */
    agent?: string;
    /** Each agent counts its own versions, so send agent too. */
    agent_version?: number;
    /** The end-user, by your own id. */
    subject?: string;
    /** Only what belongs to this tenant. */
    tenant_id?: string;
    /** Only the jobs whose callback has this status. */
    callback_status?: "pending" | "delivered" | "failed";
    /** Only the turns of this session. */
    session_id?: string;
    /** Only the subagents that this job called. */
    parent_job_id?: string;
    /** What started the job. Reruns are listed only if this, source_id or session_id selects them. */
    source?: "api" | "schedule" | "trigger" | "subagent" | "rerun" | "follow_up";
    /** A schedule, a trigger, or the job whose reruns or follow-ups to list. */
    source_id?: string;
    /** Only jobs whose run_at is before this time. */
    run_before?: string | Date;
    /** Only jobs whose query contains this text, in any case. A page searches at most 10,000 jobs, so follow next_cursor even if it is empty. */
    query?: string;
    /** Only jobs whose id ends in these 8 characters, which is how the console shows it. */
    short_id?: string;
    /** Made at or after this time. */
    since?: string | Date;
    /** Made before this time. */
    until?: string | Date;
    /** true: only jobs in which a tool's result was an error. false: only the others. */
    tool_errors?: boolean;
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["Job"], void> {
    return this.transport.items("GET", `/v1/agents/jobs`, { query: { status: options.status, error_code: options.error_code, agent: options.agent, agent_version: options.agent_version, subject: options.subject, tenant_id: options.tenant_id, callback_status: options.callback_status, session_id: options.session_id, parent_job_id: options.parent_job_id, source: options.source, source_id: options.source_id, run_before: options.run_before, query: options.query, short_id: options.short_id, since: options.since, until: options.until, tool_errors: options.tool_errors, limit: options.page_size }, signal: options.signal });
  }

  /** Cancel many jobs. */
  async cancelJobs(body: Schemas["CancelRequest"] = {}, options: Abortable = {}): Promise<Schemas["CancelReport"]> {
    return this.transport.json("POST", `/v1/agents/jobs/cancel`, { body, repeatable: false, signal: options.signal });
  }

  /** Retry many failed jobs. */
  async retryJobs(body: Schemas["RetryRequest"] = {}, options: Abortable = {}): Promise<Schemas["RetryReport"]> {
    return this.transport.json("POST", `/v1/agents/jobs/retry`, { body, repeatable: false, signal: options.signal });
  }

  /** Delete a job that has ended. */
  async deleteJob(jobId: string, options: Abortable = {}): Promise<void> {
    await this.transport.json("DELETE", `/v1/agents/jobs/${segment(jobId)}`, { repeatable: false, signal: options.signal });
  }

  /** Approve or deny a held call. */
  async decideApproval(jobId: string, callId: string, body: Schemas["Decision"], options: Abortable = {}): Promise<Schemas["Job"]> {
    return this.transport.json("POST", `/v1/agents/jobs/${segment(jobId)}/approvals/${segment(callId)}`, { body, signal: options.signal });
  }

  /** Say what became of a call whose outcome is unknown. */
  async resolveCall(jobId: string, callId: string, body: Schemas["Resolution"], options: Abortable = {}): Promise<Schemas["UnknownCall"]> {
    return this.transport.json("POST", `/v1/agents/jobs/${segment(jobId)}/calls/${segment(callId)}/resolve`, { body, repeatable: false, signal: options.signal });
  }

  /** Cancel a job and its subagents. */
  async cancelJob(jobId: string, options: Abortable = {}): Promise<Schemas["Job"]> {
    return this.transport.json("POST", `/v1/agents/jobs/${segment(jobId)}/cancel`, { signal: options.signal });
  }

  /** Compare a rerun with its original job. */
  async getComparison(jobId: string, options: Abortable = {}): Promise<Schemas["Comparison"]> {
    return this.transport.json("GET", `/v1/agents/jobs/${segment(jobId)}/comparison`, { signal: options.signal });
  }

  /** Send a job's callback again. */
  async redeliverCallback(jobId: string, options: Abortable = {}): Promise<Schemas["Job"]> {
    return this.transport.json("POST", `/v1/agents/jobs/${segment(jobId)}/redeliver`, { repeatable: false, signal: options.signal });
  }

  /** Run a job's request again on its recorded tool results, sending nothing. */
  async rerunJob(jobId: string, body: Schemas["RerunRequest"] = {}, options: Abortable = {}): Promise<Schemas["Job"]> {
    return this.transport.json("POST", `/v1/agents/jobs/${segment(jobId)}/rerun`, { body, repeatable: false, signal: options.signal });
  }

  /** Carry a failed job on from its transcript, in a new job. */
  async retryJob(jobId: string, options: Abortable = {}): Promise<Schemas["Job"]> {
    return this.transport.json("POST", `/v1/agents/jobs/${segment(jobId)}/retry`, { signal: options.signal });
  }

  /** Read a job's transcript. */
  listSteps(jobId: string, options: Abortable & {
    /** desc, the default, is newest first. */
    order?: "desc" | "asc";
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["Entry"], void> {
    return this.transport.items("GET", `/v1/agents/jobs/${segment(jobId)}/steps`, { query: { order: options.order, limit: options.page_size }, signal: options.signal });
  }

  /** Answer a call to a client tool. */
  async answerClientTool(jobId: string, callId: string, body: Schemas["ToolResult"], options: Abortable = {}): Promise<Schemas["Job"]> {
    return this.transport.json("POST", `/v1/agents/jobs/${segment(jobId)}/tool-results/${segment(callId)}`, { body, signal: options.signal });
  }

  /** Describe a job's workflow, live from Temporal. */
  async getWorkflow(jobId: string, options: Abortable = {}): Promise<Schemas["Workflow"]> {
    return this.transport.json("GET", `/v1/agents/jobs/${segment(jobId)}/workflow`, { signal: options.signal });
  }

  /** List the calls that wait for a decision. */
  listApprovals(options: Abortable & {
    /** The end-user, by your own id. */
    subject?: string;
    /** Only what belongs to this tenant. */
    tenant_id?: string;
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["Approval"], void> {
    return this.transport.items("GET", `/v1/approvals`, { query: { subject: options.subject, tenant_id: options.tenant_id, limit: options.page_size }, signal: options.signal });
  }

  /** List the calls whose outcome is unknown. */
  listUnknownCalls(options: Abortable & {
    /** unknown, the default, lists the calls that somebody has yet to resolve. */
    outcome?: "unknown" | "resolved";
    /** The end-user, by your own id. */
    subject?: string;
    /** Only what belongs to this tenant. */
    tenant_id?: string;
    /** Only the calls of this job and its subagents. */
    job_id?: string;
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["UnknownCall"], void> {
    return this.transport.items("GET", `/v1/calls`, { query: { outcome: options.outcome, subject: options.subject, tenant_id: options.tenant_id, job_id: options.job_id, limit: options.page_size }, signal: options.signal });
  }

  /** List the editions loaded, and what each changed. */
  listEditions(options: Abortable & {
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["Edition"], void> {
    return this.transport.items("GET", `/v1/data/changes`, { query: { limit: options.page_size }, signal: options.signal });
  }

  /** List files. */
  listFiles(options: Abortable & {
    /** The end-user, by your own id. */
    subject?: string;
    /** Only what belongs to this tenant. */
    tenant_id?: string;
    /** Only the files that no job uses. */
    unused?: boolean;
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["FileInfo"], void> {
    return this.transport.items("GET", `/v1/files`, { query: { subject: options.subject, tenant_id: options.tenant_id, unused: options.unused, limit: options.page_size }, signal: options.signal });
  }

  /** Delete a file. */
  async deleteFile(id: string, options: Abortable = {}): Promise<void> {
    await this.transport.json("DELETE", `/v1/files/${segment(id)}`, { repeatable: false, signal: options.signal });
  }

  /** Read a file's name, type and size. */
  async getFile(id: string, options: Abortable = {}): Promise<Schemas["FileInfo"]> {
    return this.transport.json("GET", `/v1/files/${segment(id)}`, { signal: options.signal });
  }

  /** Download a file. */
  async downloadFile(id: string, options: Abortable = {}): Promise<Blob> {
    return this.transport.blob("GET", `/v1/files/${segment(id)}/content`, { signal: options.signal });
  }

  /** Say which past calls some guards would have held or refused. */
  async rerunGuards(body: Schemas["GuardsRequest"] = {}, options: Abortable = {}): Promise<Schemas["GuardReport"]> {
    return this.transport.json("POST", `/v1/guards/rerun`, { body, repeatable: false, signal: options.signal });
  }

  /** Search the loaded code sets, and price a service. */
  async resolveCodes(body: Schemas["Query"] = {}, options: Abortable = {}): Promise<Schemas["Result"]> {
    return this.transport.json("POST", `/v1/knowledge/resolve`, { body, signal: options.signal });
  }

  /** List what each version of a document changed. */
  listPolicyChanges(options: Abortable & {
    /** Default: all. */
    topic?: "prior_auth" | "coverage" | "340b";
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["PolicyChange"], void> {
    return this.transport.items("GET", `/v1/policies/changes`, { query: { topic: options.topic, limit: options.page_size }, signal: options.signal });
  }

  /** Check a code against a payer's prior authorization lists. */
  async checkPriorAuth(options: Abortable & {
    /** A CPT or HCPCS code. */
    cpt: string;
    /** A document's publisher. Case, blanks and punctuation do not count. */
    payer: string;
    /** The date of service. Default: today, in UTC. */
    date?: string;
  }): Promise<Schemas["PriorAuthCheck"]> {
    return this.transport.json("GET", `/v1/prior-auth/check`, { query: { cpt: options.cpt, payer: options.payer, date: options.date }, signal: options.signal });
  }

  /** Find the project that a key belongs to. */
  async whichProject(options: Abortable = {}): Promise<Schemas["Project"]> {
    return this.transport.json("GET", `/v1/project`, { signal: options.signal });
  }

  /** List sessions. */
  listSessions(options: Abortable & {
    /** The end-user, by your own id. */
    subject?: string;
    /** Only what belongs to this tenant. */
    tenant_id?: string;
    /** Made at or after this time. */
    since?: string | Date;
    /** Made before this time. */
    until?: string | Date;
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["Session"], void> {
    return this.transport.items("GET", `/v1/sessions`, { query: { subject: options.subject, tenant_id: options.tenant_id, since: options.since, until: options.until, limit: options.page_size }, signal: options.signal });
  }

  /** Delete a session with its jobs. */
  async deleteSession(id: string, options: Abortable = {}): Promise<void> {
    await this.transport.json("DELETE", `/v1/sessions/${segment(id)}`, { repeatable: false, signal: options.signal });
  }

  /** Read a session. */
  async getSession(id: string, options: Abortable = {}): Promise<Schemas["Session"]> {
    return this.transport.json("GET", `/v1/sessions/${segment(id)}`, { signal: options.signal });
  }

  /** Read a session's transcript. */
  listMessages(id: string, options: Abortable & {
    /** desc, the default, is newest first. */
    order?: "desc" | "asc";
    /** Default 50. */
    page_size?: number;
  } = {}): AsyncGenerator<Schemas["Entry"], void> {
    return this.transport.items("GET", `/v1/sessions/${segment(id)}/messages`, { query: { order: options.order, limit: options.page_size }, signal: options.signal });
  }
}
