// Code generated from sdk/openapi.json by `.ci/sdks generate`. DO NOT EDIT.
import { segment } from "./ids.js";
/** A method for each plain operation of the API. */
export class Operations {
    transport;
    constructor(transport) {
        this.transport = transport;
    }
    /** Read the project. */
    async getProject(options = {}) {
        return this.transport.json("GET", `/api/projects/{project_id}`, { signal: options.signal });
    }
    /** Change the project's settings. */
    async updateProject(body = {}, options = {}) {
        return this.transport.json("PATCH", `/api/projects/{project_id}`, { body, repeatable: false, signal: options.signal });
    }
    /** Replace the project's settings. */
    async putProject(body = {}, options = {}) {
        return this.transport.json("PUT", `/api/projects/{project_id}`, { body, repeatable: false, signal: options.signal });
    }
    /** List agents. */
    listAgents(options = {}) {
        return this.transport.items("GET", `/api/projects/{project_id}/agents`, { query: { limit: options.page_size }, signal: options.signal });
    }
    /** Delete an agent. */
    async deleteAgent(name, options = {}) {
        await this.transport.json("DELETE", `/api/projects/{project_id}/agents/${segment(name)}`, { repeatable: false, signal: options.signal });
    }
    /** Read an agent. */
    async getAgent(name, options = {}) {
        return this.transport.json("GET", `/api/projects/{project_id}/agents/${segment(name)}`, { signal: options.signal });
    }
    /** Define an agent, or replace its definition. */
    async putAgent(name, body, options = {}) {
        return this.transport.json("PUT", `/api/projects/{project_id}/agents/${segment(name)}`, { body, repeatable: false, signal: options.signal });
    }
    /** List an agent's versions. */
    listAgentVersions(name, options = {}) {
        return this.transport.items("GET", `/api/projects/{project_id}/agents/${segment(name)}/versions`, { query: { limit: options.page_size }, signal: options.signal });
    }
    /** Read a version of an agent. */
    async getAgentVersion(name, version, options = {}) {
        return this.transport.json("GET", `/api/projects/{project_id}/agents/${segment(name)}/versions/${segment(version)}`, { signal: options.signal });
    }
    /** Make an earlier definition the agent's next version. */
    async restoreAgentVersion(name, version, options = {}) {
        return this.transport.json("POST", `/api/projects/{project_id}/agents/${segment(name)}/versions/${segment(version)}/restore`, { repeatable: false, signal: options.signal });
    }
    /** Make the project match a set of definitions. */
    async applyDefinitions(body, options = {}) {
        return this.transport.json("POST", `/api/projects/{project_id}/apply`, { body, repeatable: false, signal: options.signal });
    }
    /** List management actions. */
    listAuditLog(options = {}) {
        return this.transport.items("GET", `/api/projects/{project_id}/audit-log`, { query: { since: options.since, until: options.until, limit: options.page_size }, signal: options.signal });
    }
    /** List attempts at callbacks. */
    listCallbackDeliveries(options = {}) {
        return this.transport.items("GET", `/api/projects/{project_id}/callbacks/deliveries`, { query: { job_id: options.job_id, failed: options.failed, since: options.since, until: options.until, limit: options.page_size }, signal: options.signal });
    }
    /** Send every failed callback again. */
    async redeliverCallbacks(body, options = {}) {
        return this.transport.json("POST", `/api/projects/{project_id}/callbacks/redeliver`, { body, repeatable: false, signal: options.signal });
    }
    /** Read all of the project's definitions. */
    async exportDefinitions(options = {}) {
        return this.transport.json("GET", `/api/projects/{project_id}/export`, { signal: options.signal });
    }
    /** List project keys. */
    listKeys(options = {}) {
        return this.transport.items("GET", `/api/projects/{project_id}/keys`, { query: { limit: options.page_size }, signal: options.signal });
    }
    /** Create a project key. */
    async createKey(body = {}, options = {}) {
        return this.transport.json("POST", `/api/projects/{project_id}/keys`, { body, repeatable: false, signal: options.signal });
    }
    /** Revoke a project key. */
    async revokeKey(id, options = {}) {
        await this.transport.json("DELETE", `/api/projects/{project_id}/keys/${segment(id)}`, { repeatable: false, signal: options.signal });
    }
    /** Read a project key. */
    async getKey(id, options = {}) {
        return this.transport.json("GET", `/api/projects/{project_id}/keys/${segment(id)}`, { signal: options.signal });
    }
    /** Rename a project key. */
    async updateKey(id, body = {}, options = {}) {
        return this.transport.json("PATCH", `/api/projects/{project_id}/keys/${segment(id)}`, { body, repeatable: false, signal: options.signal });
    }
    /** List MCP servers. */
    listMCPServers(options = {}) {
        return this.transport.items("GET", `/api/projects/{project_id}/mcp-servers`, { query: { limit: options.page_size }, signal: options.signal });
    }
    /** Add an MCP server. */
    async createMCPServer(body, options = {}) {
        return this.transport.json("POST", `/api/projects/{project_id}/mcp-servers`, { body, repeatable: false, signal: options.signal });
    }
    /** Remove an MCP server. */
    async deleteMCPServer(name, options = {}) {
        await this.transport.json("DELETE", `/api/projects/{project_id}/mcp-servers/${segment(name)}`, { repeatable: false, signal: options.signal });
    }
    /** Read an MCP server. */
    async getMCPServer(name, options = {}) {
        return this.transport.json("GET", `/api/projects/{project_id}/mcp-servers/${segment(name)}`, { signal: options.signal });
    }
    /** Change an MCP server. */
    async updateMCPServer(name, body = {}, options = {}) {
        return this.transport.json("PATCH", `/api/projects/{project_id}/mcp-servers/${segment(name)}`, { body, repeatable: false, signal: options.signal });
    }
    /** Add an MCP server, or replace it. */
    async putMCPServer(name, body, options = {}) {
        return this.transport.json("PUT", `/api/projects/{project_id}/mcp-servers/${segment(name)}`, { body, repeatable: false, signal: options.signal });
    }
    /** List the latest version of each document. */
    listPolicies(options = {}) {
        return this.transport.items("GET", `/api/projects/{project_id}/policies`, { query: { limit: options.page_size }, signal: options.signal });
    }
    /** Delete a document with all its versions. */
    async deletePolicy(name, options = {}) {
        await this.transport.json("DELETE", `/api/projects/{project_id}/policies/${segment(name)}`, { repeatable: false, signal: options.signal });
    }
    /** Get a version of a document. */
    async getPolicy(name, options = {}) {
        return this.transport.json("GET", `/api/projects/{project_id}/policies/${segment(name)}`, { query: { version: options.version }, signal: options.signal });
    }
    /** Store a version of a payer's document. */
    async putPolicy(name, body, options = {}) {
        return this.transport.json("PUT", `/api/projects/{project_id}/policies/${segment(name)}`, { body, repeatable: false, signal: options.signal });
    }
    /** List schedules. */
    listSchedules(options = {}) {
        return this.transport.items("GET", `/api/projects/{project_id}/schedules`, { query: { subject: options.subject, tenant_id: options.tenant_id, limit: options.page_size }, signal: options.signal });
    }
    /** Create a schedule. */
    async createSchedule(body, options = {}) {
        return this.transport.json("POST", `/api/projects/{project_id}/schedules`, { body, repeatable: false, signal: options.signal });
    }
    /** Delete a schedule. */
    async deleteSchedule(id, options = {}) {
        await this.transport.json("DELETE", `/api/projects/{project_id}/schedules/${segment(id)}`, { repeatable: false, signal: options.signal });
    }
    /** Read a schedule. */
    async getSchedule(id, options = {}) {
        return this.transport.json("GET", `/api/projects/{project_id}/schedules/${segment(id)}`, { signal: options.signal });
    }
    /** Change a schedule. */
    async updateSchedule(id, body = {}, options = {}) {
        return this.transport.json("PATCH", `/api/projects/{project_id}/schedules/${segment(id)}`, { body, repeatable: false, signal: options.signal });
    }
    /** Create a schedule with a name, or replace one. */
    async putSchedule(id, body, options = {}) {
        return this.transport.json("PUT", `/api/projects/{project_id}/schedules/${segment(id)}`, { body, repeatable: false, signal: options.signal });
    }
    /** List a schedule's next times, earliest first. */
    listNextRuns(id, options = {}) {
        return this.transport.items("GET", `/api/projects/{project_id}/schedules/${segment(id)}/next-runs`, { query: { from: options.from, count: options.count }, signal: options.signal });
    }
    /** Pause a schedule. */
    async pauseSchedule(id, options = {}) {
        return this.transport.json("POST", `/api/projects/{project_id}/schedules/${segment(id)}/pause`, { repeatable: false, signal: options.signal });
    }
    /** Resume a schedule. */
    async resumeSchedule(id, options = {}) {
        return this.transport.json("POST", `/api/projects/{project_id}/schedules/${segment(id)}/resume`, { repeatable: false, signal: options.signal });
    }
    /** Start a schedule's run now. */
    async runSchedule(id, options = {}) {
        return this.transport.json("POST", `/api/projects/{project_id}/schedules/${segment(id)}/run`, { repeatable: false, signal: options.signal });
    }
    /** List the subjects that are disabled. */
    listDisabledSubjects(options = {}) {
        return this.transport.items("GET", `/api/projects/{project_id}/subjects`, { query: { limit: options.page_size }, signal: options.signal });
    }
    /** End a subject's tokens and erase its data. */
    async eraseSubject(subject, options = {}) {
        await this.transport.json("DELETE", `/api/projects/{project_id}/subjects/${segment(subject)}`, { query: { tenant_id: options.tenant_id, no_tenant: options.no_tenant, all_tenants: options.all_tenants }, repeatable: false, signal: options.signal });
    }
    /** Read whether a subject is disabled. */
    async getSubject(subject, options = {}) {
        return this.transport.json("GET", `/api/projects/{project_id}/subjects/${segment(subject)}`, { query: { tenant_id: options.tenant_id }, signal: options.signal });
    }
    /** Stop a subject's tokens, schedules, triggers and jobs. */
    async disableSubject(subject, options = {}) {
        return this.transport.json("POST", `/api/projects/{project_id}/subjects/${segment(subject)}/disable`, { query: { tenant_id: options.tenant_id, no_tenant: options.no_tenant, all_tenants: options.all_tenants }, repeatable: false, signal: options.signal });
    }
    /** Enable a subject again. */
    async enableSubject(subject, options = {}) {
        return this.transport.json("POST", `/api/projects/{project_id}/subjects/${segment(subject)}/enable`, { query: { tenant_id: options.tenant_id, no_tenant: options.no_tenant, all_tenants: options.all_tenants }, repeatable: false, signal: options.signal });
    }
    /** Mint an end-user's token. */
    async mintToken(body, options = {}) {
        return this.transport.json("POST", `/api/projects/{project_id}/token`, { body, signal: options.signal });
    }
    /** List triggers. */
    listTriggers(options = {}) {
        return this.transport.items("GET", `/api/projects/{project_id}/triggers`, { query: { subject: options.subject, tenant_id: options.tenant_id, limit: options.page_size }, signal: options.signal });
    }
    /** Create a trigger. */
    async createTrigger(body, options = {}) {
        return this.transport.json("POST", `/api/projects/{project_id}/triggers`, { body, repeatable: false, signal: options.signal });
    }
    /** Delete a trigger. */
    async deleteTrigger(id, options = {}) {
        await this.transport.json("DELETE", `/api/projects/{project_id}/triggers/${segment(id)}`, { repeatable: false, signal: options.signal });
    }
    /** Read a trigger. */
    async getTrigger(id, options = {}) {
        return this.transport.json("GET", `/api/projects/{project_id}/triggers/${segment(id)}`, { signal: options.signal });
    }
    /** Change what a trigger runs. */
    async updateTrigger(id, body = {}, options = {}) {
        return this.transport.json("PATCH", `/api/projects/{project_id}/triggers/${segment(id)}`, { body, repeatable: false, signal: options.signal });
    }
    /** Create a trigger with a name, or replace one. */
    async putTrigger(id, body, options = {}) {
        return this.transport.json("PUT", `/api/projects/{project_id}/triggers/${segment(id)}`, { body, repeatable: false, signal: options.signal });
    }
    /** List what became of a trigger's recent requests. */
    listTriggerRequests(id, options = {}) {
        return this.transport.items("GET", `/api/projects/{project_id}/triggers/${segment(id)}/requests`, { query: { outcome: options.outcome, limit: options.page_size }, signal: options.signal });
    }
    /** Give a trigger a new URL. */
    async rotateTrigger(id, options = {}) {
        return this.transport.json("POST", `/api/projects/{project_id}/triggers/${segment(id)}/rotate`, { repeatable: false, signal: options.signal });
    }
    /** Sum usage by subject, tenant, agent, model and day. */
    getUsage(options = {}) {
        return this.transport.items("GET", `/api/projects/{project_id}/usage`, { query: { group_by: options.group_by, subject: options.subject, tenant_id: options.tenant_id, agent: options.agent, agent_version: options.agent_version, model: options.model, since: options.since, until: options.until }, signal: options.signal });
    }
    /** Stop the project's events. */
    async deleteEventsURL(options = {}) {
        await this.transport.json("DELETE", `/api/projects/{project_id}/webhook`, { repeatable: false, signal: options.signal });
    }
    /** Read the project's events URL. */
    async getEventsURL(options = {}) {
        return this.transport.json("GET", `/api/projects/{project_id}/webhook`, { signal: options.signal });
    }
    /** Set the project's events URL. */
    async setEventsURL(body, options = {}) {
        return this.transport.json("PUT", `/api/projects/{project_id}/webhook`, { body, repeatable: false, signal: options.signal });
    }
    /** List webhook tools. */
    listTools(options = {}) {
        return this.transport.items("GET", `/api/projects/{project_id}/webhook-tools`, { query: { limit: options.page_size }, signal: options.signal });
    }
    /** Publish a webhook tool. */
    async createTool(body, options = {}) {
        return this.transport.json("POST", `/api/projects/{project_id}/webhook-tools`, { body, repeatable: false, signal: options.signal });
    }
    /** List attempts at tool calls. */
    listToolDeliveries(options = {}) {
        return this.transport.items("GET", `/api/projects/{project_id}/webhook-tools/deliveries`, { query: { tool: options.tool, job_id: options.job_id, failed: options.failed, since: options.since, until: options.until, limit: options.page_size }, signal: options.signal });
    }
    /** Delete a webhook tool. */
    async deleteTool(name, options = {}) {
        await this.transport.json("DELETE", `/api/projects/{project_id}/webhook-tools/${segment(name)}`, { repeatable: false, signal: options.signal });
    }
    /** Read a webhook tool. */
    async getTool(name, options = {}) {
        return this.transport.json("GET", `/api/projects/{project_id}/webhook-tools/${segment(name)}`, { signal: options.signal });
    }
    /** Change a webhook tool. */
    async updateTool(name, body = {}, options = {}) {
        return this.transport.json("PATCH", `/api/projects/{project_id}/webhook-tools/${segment(name)}`, { body, repeatable: false, signal: options.signal });
    }
    /** Publish a webhook tool, or replace it. */
    async putTool(name, body, options = {}) {
        return this.transport.json("PUT", `/api/projects/{project_id}/webhook-tools/${segment(name)}`, { body, repeatable: false, signal: options.signal });
    }
    /** Rotate a webhook tool's secret. */
    async rotateTool(name, body = {}, options = {}) {
        return this.transport.json("POST", `/api/projects/{project_id}/webhook-tools/${segment(name)}/rotate`, { body, repeatable: false, signal: options.signal });
    }
    /** Send a webhook tool one real call. */
    async testTool(name, body, options = {}) {
        return this.transport.json("POST", `/api/projects/{project_id}/webhook-tools/${segment(name)}/test`, { body, repeatable: false, signal: options.signal });
    }
    /** List attempts at project events. */
    listEventDeliveries(options = {}) {
        return this.transport.items("GET", `/api/projects/{project_id}/webhook/deliveries`, { query: { job_id: options.job_id, failed: options.failed, since: options.since, until: options.until, limit: options.page_size }, signal: options.signal });
    }
    /** List project events, with how their delivery stands. */
    listProjectEvents(options = {}) {
        return this.transport.items("GET", `/api/projects/{project_id}/webhook/events`, { query: { status: options.status, type: options.type, job_id: options.job_id, since: options.since, until: options.until, limit: options.page_size }, signal: options.signal });
    }
    /** Read a project event, with how its delivery stands. */
    async getProjectEvent(eventId, options = {}) {
        return this.transport.json("GET", `/api/projects/{project_id}/webhook/events/${segment(eventId)}`, { signal: options.signal });
    }
    /** Send a project event again. */
    async redeliverProjectEvent(eventId, options = {}) {
        return this.transport.json("POST", `/api/projects/{project_id}/webhook/events/${segment(eventId)}/redeliver`, { repeatable: false, signal: options.signal });
    }
    /** Send every failed project event again. */
    async redeliverProjectEvents(body, options = {}) {
        return this.transport.json("POST", `/api/projects/{project_id}/webhook/redeliver`, { body, repeatable: false, signal: options.signal });
    }
    /** Rotate the project's webhook secret. */
    async rotateEventsSecret(body = {}, options = {}) {
        return this.transport.json("POST", `/api/projects/{project_id}/webhook/rotate`, { body, repeatable: false, signal: options.signal });
    }
    /** Whether the process is up. */
    async health(options = {}) {
        return this.transport.json("GET", `/healthz`, { signal: options.signal });
    }
    /** Whether the process can accept jobs. */
    async ready(options = {}) {
        return this.transport.json("GET", `/readyz`, { signal: options.signal });
    }
    /** The result_url of a call to an async tool. */
    async postToolResult(jobId, callId, secret, body, options = {}) {
        return this.transport.json("POST", `/tool-results/${segment(jobId)}/${segment(callId)}/${segment(secret)}`, { body, signal: options.signal });
    }
    /** List what each version of a 340B document changed. */
    list340BChanges(options = {}) {
        return this.transport.items("GET", `/v1/340b/changes`, { query: { watch: options.watch, limit: options.page_size }, signal: options.signal });
    }
    /** List the saved filters. */
    listWatches(options = {}) {
        return this.transport.items("GET", `/v1/340b/watches`, { query: { limit: options.page_size }, signal: options.signal });
    }
    /** Save a filter of 340B changes. */
    async createWatch(body = {}, options = {}) {
        return this.transport.json("POST", `/v1/340b/watches`, { body, repeatable: false, signal: options.signal });
    }
    /** Delete a saved filter. */
    async deleteWatch(id, options = {}) {
        await this.transport.json("DELETE", `/v1/340b/watches/${segment(id)}`, { repeatable: false, signal: options.signal });
    }
    /** List jobs. */
    listJobs(options = {}) {
        return this.transport.items("GET", `/v1/agents/jobs`, { query: { status: options.status, error_code: options.error_code, agent: options.agent, agent_version: options.agent_version, subject: options.subject, tenant_id: options.tenant_id, callback_status: options.callback_status, session_id: options.session_id, parent_job_id: options.parent_job_id, source: options.source, source_id: options.source_id, run_before: options.run_before, query: options.query, short_id: options.short_id, since: options.since, until: options.until, tool_errors: options.tool_errors, limit: options.page_size }, signal: options.signal });
    }
    /** Cancel many jobs. */
    async cancelJobs(body = {}, options = {}) {
        return this.transport.json("POST", `/v1/agents/jobs/cancel`, { body, repeatable: false, signal: options.signal });
    }
    /** Retry many failed jobs. */
    async retryJobs(body = {}, options = {}) {
        return this.transport.json("POST", `/v1/agents/jobs/retry`, { body, repeatable: false, signal: options.signal });
    }
    /** Delete a job that has ended. */
    async deleteJob(jobId, options = {}) {
        await this.transport.json("DELETE", `/v1/agents/jobs/${segment(jobId)}`, { repeatable: false, signal: options.signal });
    }
    /** Approve or deny a held call. */
    async decideApproval(jobId, callId, body, options = {}) {
        return this.transport.json("POST", `/v1/agents/jobs/${segment(jobId)}/approvals/${segment(callId)}`, { body, signal: options.signal });
    }
    /** Say what became of a call whose outcome is unknown. */
    async resolveCall(jobId, callId, body, options = {}) {
        return this.transport.json("POST", `/v1/agents/jobs/${segment(jobId)}/calls/${segment(callId)}/resolve`, { body, repeatable: false, signal: options.signal });
    }
    /** Cancel a job and its subagents. */
    async cancelJob(jobId, options = {}) {
        return this.transport.json("POST", `/v1/agents/jobs/${segment(jobId)}/cancel`, { signal: options.signal });
    }
    /** Compare a rerun with its original job. */
    async getComparison(jobId, options = {}) {
        return this.transport.json("GET", `/v1/agents/jobs/${segment(jobId)}/comparison`, { signal: options.signal });
    }
    /** Send a job's callback again. */
    async redeliverCallback(jobId, options = {}) {
        return this.transport.json("POST", `/v1/agents/jobs/${segment(jobId)}/redeliver`, { repeatable: false, signal: options.signal });
    }
    /** Run a job's request again on its recorded tool results, sending nothing. */
    async rerunJob(jobId, body = {}, options = {}) {
        return this.transport.json("POST", `/v1/agents/jobs/${segment(jobId)}/rerun`, { body, repeatable: false, signal: options.signal });
    }
    /** Carry a failed job on from its transcript, in a new job. */
    async retryJob(jobId, options = {}) {
        return this.transport.json("POST", `/v1/agents/jobs/${segment(jobId)}/retry`, { signal: options.signal });
    }
    /** Read a job's transcript. */
    listSteps(jobId, options = {}) {
        return this.transport.items("GET", `/v1/agents/jobs/${segment(jobId)}/steps`, { query: { order: options.order, limit: options.page_size }, signal: options.signal });
    }
    /** Answer a call to a client tool. */
    async answerClientTool(jobId, callId, body, options = {}) {
        return this.transport.json("POST", `/v1/agents/jobs/${segment(jobId)}/tool-results/${segment(callId)}`, { body, signal: options.signal });
    }
    /** Describe a job's workflow, live from Temporal. */
    async getWorkflow(jobId, options = {}) {
        return this.transport.json("GET", `/v1/agents/jobs/${segment(jobId)}/workflow`, { signal: options.signal });
    }
    /** List the calls that wait for a decision. */
    listApprovals(options = {}) {
        return this.transport.items("GET", `/v1/approvals`, { query: { subject: options.subject, tenant_id: options.tenant_id, limit: options.page_size }, signal: options.signal });
    }
    /** List the calls whose outcome is unknown. */
    listUnknownCalls(options = {}) {
        return this.transport.items("GET", `/v1/calls`, { query: { outcome: options.outcome, subject: options.subject, tenant_id: options.tenant_id, job_id: options.job_id, limit: options.page_size }, signal: options.signal });
    }
    /** List the editions loaded, and what each changed. */
    listEditions(options = {}) {
        return this.transport.items("GET", `/v1/data/changes`, { query: { limit: options.page_size }, signal: options.signal });
    }
    /** List files. */
    listFiles(options = {}) {
        return this.transport.items("GET", `/v1/files`, { query: { subject: options.subject, tenant_id: options.tenant_id, unused: options.unused, limit: options.page_size }, signal: options.signal });
    }
    /** Delete a file. */
    async deleteFile(id, options = {}) {
        await this.transport.json("DELETE", `/v1/files/${segment(id)}`, { repeatable: false, signal: options.signal });
    }
    /** Read a file's name, type and size. */
    async getFile(id, options = {}) {
        return this.transport.json("GET", `/v1/files/${segment(id)}`, { signal: options.signal });
    }
    /** Download a file. */
    async downloadFile(id, options = {}) {
        return this.transport.blob("GET", `/v1/files/${segment(id)}/content`, { signal: options.signal });
    }
    /** Say which past calls some guards would have held or refused. */
    async rerunGuards(body = {}, options = {}) {
        return this.transport.json("POST", `/v1/guards/rerun`, { body, repeatable: false, signal: options.signal });
    }
    /** Search the loaded code sets, and price a service. */
    async resolveCodes(body = {}, options = {}) {
        return this.transport.json("POST", `/v1/knowledge/resolve`, { body, signal: options.signal });
    }
    /** List what each version of a document changed. */
    listPolicyChanges(options = {}) {
        return this.transport.items("GET", `/v1/policies/changes`, { query: { topic: options.topic, limit: options.page_size }, signal: options.signal });
    }
    /** Check a code against a payer's prior authorization lists. */
    async checkPriorAuth(options) {
        return this.transport.json("GET", `/v1/prior-auth/check`, { query: { cpt: options.cpt, payer: options.payer, date: options.date }, signal: options.signal });
    }
    /** Find the project that a key belongs to. */
    async whichProject(options = {}) {
        return this.transport.json("GET", `/v1/project`, { signal: options.signal });
    }
    /** List sessions. */
    listSessions(options = {}) {
        return this.transport.items("GET", `/v1/sessions`, { query: { subject: options.subject, tenant_id: options.tenant_id, since: options.since, until: options.until, limit: options.page_size }, signal: options.signal });
    }
    /** Delete a session with its jobs. */
    async deleteSession(id, options = {}) {
        await this.transport.json("DELETE", `/v1/sessions/${segment(id)}`, { repeatable: false, signal: options.signal });
    }
    /** Read a session. */
    async getSession(id, options = {}) {
        return this.transport.json("GET", `/v1/sessions/${segment(id)}`, { signal: options.signal });
    }
    /** Read a session's transcript. */
    listMessages(id, options = {}) {
        return this.transport.items("GET", `/v1/sessions/${segment(id)}/messages`, { query: { order: options.order, limit: options.page_size }, signal: options.signal });
    }
}
