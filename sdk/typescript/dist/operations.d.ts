import type { Transport } from "./transport.js";
import type { Abortable, Schemas } from "./types.js";
/** A method for each plain operation of the API. */
export declare class Operations {
    protected readonly transport: Transport;
    constructor(transport: Transport);
    /** Read the project. */
    getProject(options?: Abortable): Promise<Schemas["Project"]>;
    /** Change the project's settings. */
    updateProject(body?: Schemas["ProjectSettingsPatch"], options?: Abortable): Promise<Schemas["Project"]>;
    /** Replace the project's settings. */
    putProject(body?: Schemas["SettingsDefinition"], options?: Abortable): Promise<Schemas["Project"]>;
    /** List agents. */
    listAgents(options?: Abortable & {
        /** Default 50. */
        page_size?: number;
    }): AsyncGenerator<Schemas["Agent"], void>;
    /** Delete an agent. */
    deleteAgent(name: string, options?: Abortable): Promise<void>;
    /** Read an agent. */
    getAgent(name: string, options?: Abortable): Promise<Schemas["Agent"]>;
    /** Define an agent, or replace its definition. */
    putAgent(name: string, body: Schemas["AgentSpec"], options?: Abortable): Promise<Schemas["Agent"]>;
    /** List an agent's versions. */
    listAgentVersions(name: string, options?: Abortable & {
        /** Default 50. */
        page_size?: number;
    }): AsyncGenerator<Schemas["AgentVersion"], void>;
    /** Read a version of an agent. */
    getAgentVersion(name: string, version: number, options?: Abortable): Promise<Schemas["AgentVersion"]>;
    /** Make an earlier definition the agent's next version. */
    restoreAgentVersion(name: string, version: number, options?: Abortable): Promise<Schemas["Agent"]>;
    /** Make the project match a set of definitions. */
    applyDefinitions(body: Schemas["ApplyRequest"], options?: Abortable): Promise<Schemas["Plan"]>;
    /** List management actions. */
    listAuditLog(options?: Abortable & {
        /** Made at or after this time. */
        since?: string | Date;
        /** Made before this time. */
        until?: string | Date;
        /** Default 50. */
        page_size?: number;
    }): AsyncGenerator<Schemas["AuditEntry"], void>;
    /** List attempts at callbacks. */
    listCallbackDeliveries(options?: Abortable & {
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
    }): AsyncGenerator<Schemas["Delivery"], void>;
    /** Send every failed callback again. */
    redeliverCallbacks(body: Schemas["RedeliverRequest"], options?: Abortable): Promise<Schemas["Redelivered"]>;
    /** Read all of the project's definitions. */
    exportDefinitions(options?: Abortable): Promise<Schemas["Definitions"]>;
    /** List project keys. */
    listKeys(options?: Abortable & {
        /** Default 50. */
        page_size?: number;
    }): AsyncGenerator<Schemas["Key"], void>;
    /** Create a project key. */
    createKey(body?: Schemas["KeyRequest"], options?: Abortable): Promise<Schemas["NewKey"]>;
    /** Revoke a project key. */
    revokeKey(id: string, options?: Abortable): Promise<void>;
    /** Read a project key. */
    getKey(id: string, options?: Abortable): Promise<Schemas["Key"]>;
    /** Rename a project key. */
    updateKey(id: string, body?: Schemas["KeyNamePatch"], options?: Abortable): Promise<Schemas["Key"]>;
    /** List MCP servers. */
    listMCPServers(options?: Abortable & {
        /** Default 50. */
        page_size?: number;
    }): AsyncGenerator<Schemas["MCPServer"], void>;
    /** Add an MCP server. */
    createMCPServer(body: Schemas["MCPServerSpec"], options?: Abortable): Promise<Schemas["MCPServer"]>;
    /** Remove an MCP server. */
    deleteMCPServer(name: string, options?: Abortable): Promise<void>;
    /** Read an MCP server. */
    getMCPServer(name: string, options?: Abortable): Promise<Schemas["MCPServer"]>;
    /** Change an MCP server. */
    updateMCPServer(name: string, body?: Schemas["MCPServerPatch"], options?: Abortable): Promise<Schemas["MCPServer"]>;
    /** Add an MCP server, or replace it. */
    putMCPServer(name: string, body: Schemas["MCPServerDefinition"], options?: Abortable): Promise<Schemas["MCPServer"]>;
    /** List the latest version of each document. */
    listPolicies(options?: Abortable & {
        /** Default 50. */
        page_size?: number;
    }): AsyncGenerator<Schemas["Policy"], void>;
    /** Delete a document with all its versions. */
    deletePolicy(name: string, options?: Abortable): Promise<void>;
    /** Get a version of a document. */
    getPolicy(name: string, options?: Abortable & {
        /** Default: the latest. */
        version?: number;
    }): Promise<Schemas["PolicyDocument"]>;
    /** Store a version of a payer's document. */
    putPolicy(name: string, body: Schemas["NewPolicy"], options?: Abortable): Promise<Schemas["Policy"]>;
    /** List schedules. */
    listSchedules(options?: Abortable & {
        /** Only those whose run_as names this subject. */
        subject?: string;
        /** Only those whose run_as names this tenant. */
        tenant_id?: string;
        /** Default 50. */
        page_size?: number;
    }): AsyncGenerator<Schemas["Schedule"], void>;
    /** Create a schedule. */
    createSchedule(body: Schemas["ScheduleSpec"], options?: Abortable): Promise<Schemas["Schedule"]>;
    /** Delete a schedule. */
    deleteSchedule(id: string, options?: Abortable): Promise<void>;
    /** Read a schedule. */
    getSchedule(id: string, options?: Abortable): Promise<Schemas["Schedule"]>;
    /** Change a schedule. */
    updateSchedule(id: string, body?: Schemas["SchedulePatch"], options?: Abortable): Promise<Schemas["Schedule"]>;
    /** Create a schedule with a name, or replace one. */
    putSchedule(id: string, body: Schemas["ScheduleDefinition"], options?: Abortable): Promise<Schemas["Schedule"]>;
    /** List a schedule's next times, earliest first. */
    listNextRuns(id: string, options?: Abortable & {
        /** List times after this one. Default: now. */
        from?: string | Date;
        /** How many to list. */
        count?: number;
    }): AsyncGenerator<string, void>;
    /** Pause a schedule. */
    pauseSchedule(id: string, options?: Abortable): Promise<Schemas["Schedule"]>;
    /** Resume a schedule. */
    resumeSchedule(id: string, options?: Abortable): Promise<Schemas["Schedule"]>;
    /** Start a schedule's run now. */
    runSchedule(id: string, options?: Abortable): Promise<Schemas["Job"]>;
    /** List the subjects that are disabled. */
    listDisabledSubjects(options?: Abortable & {
        /** Default 50. */
        page_size?: number;
    }): AsyncGenerator<Schemas["Subject"], void>;
    /** End a subject's tokens and erase its data. */
    eraseSubject(subject: string, options?: Abortable & {
        /** The subject's tenant. Needed if the id exists in several. */
        tenant_id?: string;
        /** Means the subject with this id that has no tenant. */
        no_tenant?: boolean;
        /** Means this id in every tenant. */
        all_tenants?: boolean;
    }): Promise<void>;
    /** Read whether a subject is disabled. */
    getSubject(subject: string, options?: Abortable & {
        /** Without it, the answer is whether the id is disabled in any tenant. */
        tenant_id?: string;
    }): Promise<Schemas["Subject"]>;
    /** Stop a subject's tokens, schedules, triggers and jobs. */
    disableSubject(subject: string, options?: Abortable & {
        /** The subject's tenant. Needed if the id exists in several. */
        tenant_id?: string;
        /** Means the subject with this id that has no tenant. */
        no_tenant?: boolean;
        /** Means this id in every tenant. */
        all_tenants?: boolean;
    }): Promise<Schemas["Subject"]>;
    /** Enable a subject again. */
    enableSubject(subject: string, options?: Abortable & {
        /** The subject's tenant. Needed if the id exists in several. */
        tenant_id?: string;
        /** Means the subject with this id that has no tenant. */
        no_tenant?: boolean;
        /** Means this id in every tenant. */
        all_tenants?: boolean;
    }): Promise<Schemas["Subject"]>;
    /** Mint an end-user's token. */
    mintToken(body: Schemas["TokenRequest"], options?: Abortable): Promise<Schemas["Token"]>;
    /** List triggers. */
    listTriggers(options?: Abortable & {
        /** Only those whose run_as names this subject. */
        subject?: string;
        /** Only those whose run_as names this tenant. */
        tenant_id?: string;
        /** Default 50. */
        page_size?: number;
    }): AsyncGenerator<Schemas["Trigger"], void>;
    /** Create a trigger. */
    createTrigger(body: Schemas["TriggerRequest"], options?: Abortable): Promise<Schemas["NewTrigger"]>;
    /** Delete a trigger. */
    deleteTrigger(id: string, options?: Abortable): Promise<void>;
    /** Read a trigger. */
    getTrigger(id: string, options?: Abortable): Promise<Schemas["Trigger"]>;
    /** Change what a trigger runs. */
    updateTrigger(id: string, body?: Schemas["TriggerPatch"], options?: Abortable): Promise<Schemas["Trigger"]>;
    /** Create a trigger with a name, or replace one. */
    putTrigger(id: string, body: Schemas["TriggerRequest"], options?: Abortable): Promise<Schemas["NewTrigger"]>;
    /** List what became of a trigger's recent requests. */
    listTriggerRequests(id: string, options?: Abortable & {
        /** Only the requests with this outcome. */
        outcome?: "started" | "duplicate" | "ignored" | "refused";
        /** Default 50. */
        page_size?: number;
    }): AsyncGenerator<Schemas["InboundRequest"], void>;
    /** Give a trigger a new URL. */
    rotateTrigger(id: string, options?: Abortable): Promise<Schemas["Trigger"]>;
    /** Sum usage by subject, tenant, agent, model and day. */
    getUsage(options?: Abortable & {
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
    }): AsyncGenerator<Schemas["UsageRow"], void>;
    /** Stop the project's events. */
    deleteEventsURL(options?: Abortable): Promise<void>;
    /** Read the project's events URL. */
    getEventsURL(options?: Abortable): Promise<Schemas["EventsURL"]>;
    /** Set the project's events URL. */
    setEventsURL(body: Schemas["EventsURL"], options?: Abortable): Promise<Schemas["EventsHook"]>;
    /** List webhook tools. */
    listTools(options?: Abortable & {
        /** Default 50. */
        page_size?: number;
    }): AsyncGenerator<Schemas["WebhookTool"], void>;
    /** Publish a webhook tool. */
    createTool(body: Schemas["WebhookToolSpec"], options?: Abortable): Promise<Schemas["NewTool"]>;
    /** List attempts at tool calls. */
    listToolDeliveries(options?: Abortable & {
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
    }): AsyncGenerator<Schemas["Delivery"], void>;
    /** Delete a webhook tool. */
    deleteTool(name: string, options?: Abortable): Promise<void>;
    /** Read a webhook tool. */
    getTool(name: string, options?: Abortable): Promise<Schemas["WebhookTool"]>;
    /** Change a webhook tool. */
    updateTool(name: string, body?: Schemas["WebhookToolPatch"], options?: Abortable): Promise<Schemas["WebhookTool"]>;
    /** Publish a webhook tool, or replace it. */
    putTool(name: string, body: Schemas["ToolDefinition"], options?: Abortable): Promise<Schemas["NewTool"]>;
    /** Rotate a webhook tool's secret. */
    rotateTool(name: string, body?: Schemas["Rotation"], options?: Abortable): Promise<Schemas["Rotated"]>;
    /** Send a webhook tool one real call. */
    testTool(name: string, body: Schemas["TestCall"], options?: Abortable): Promise<Schemas["Trial"]>;
    /** List attempts at project events. */
    listEventDeliveries(options?: Abortable & {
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
    }): AsyncGenerator<Schemas["Delivery"], void>;
    /** List project events, with how their delivery stands. */
    listProjectEvents(options?: Abortable & {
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
    }): AsyncGenerator<Schemas["EventState"], void>;
    /** Read a project event, with how its delivery stands. */
    getProjectEvent(eventId: string, options?: Abortable): Promise<Schemas["EventState"]>;
    /** Send a project event again. */
    redeliverProjectEvent(eventId: string, options?: Abortable): Promise<Schemas["EventState"]>;
    /** Send every failed project event again. */
    redeliverProjectEvents(body: Schemas["RedeliverRequest"], options?: Abortable): Promise<Schemas["Redelivered"]>;
    /** Rotate the project's webhook secret. */
    rotateEventsSecret(body?: Schemas["Rotation"], options?: Abortable): Promise<Schemas["Rotated"]>;
    /** Whether the process is up. */
    health(options?: Abortable): Promise<Schemas["Health"]>;
    /** Whether the process can accept jobs. */
    ready(options?: Abortable): Promise<Schemas["Health"]>;
    /** The result_url of a call to an async tool. */
    postToolResult(jobId: string, callId: string, secret: string, body: Schemas["ToolResult"], options?: Abortable): Promise<Schemas["ResultReceipt"]>;
    /** List what each version of a 340B document changed. */
    list340BChanges(options?: Abortable & {
        /** Only the changes that this watch selects. */
        watch?: string;
        /** Default 50. */
        page_size?: number;
    }): AsyncGenerator<Schemas["PolicyChange"], void>;
    /** List the saved filters. */
    listWatches(options?: Abortable & {
        /** Default 50. */
        page_size?: number;
    }): AsyncGenerator<Schemas["Watch"], void>;
    /** Save a filter of 340B changes. */
    createWatch(body?: Schemas["WatchFilter"], options?: Abortable): Promise<Schemas["Watch"]>;
    /** Delete a saved filter. */
    deleteWatch(id: string, options?: Abortable): Promise<void>;
    /** List jobs. */
    listJobs(options?: Abortable & {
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
    }): AsyncGenerator<Schemas["Job"], void>;
    /** Cancel many jobs. */
    cancelJobs(body?: Schemas["CancelRequest"], options?: Abortable): Promise<Schemas["CancelReport"]>;
    /** Retry many failed jobs. */
    retryJobs(body?: Schemas["RetryRequest"], options?: Abortable): Promise<Schemas["RetryReport"]>;
    /** Delete a job that has ended. */
    deleteJob(jobId: string, options?: Abortable): Promise<void>;
    /** Approve or deny a held call. */
    decideApproval(jobId: string, callId: string, body: Schemas["Decision"], options?: Abortable): Promise<Schemas["Job"]>;
    /** Say what became of a call whose outcome is unknown. */
    resolveCall(jobId: string, callId: string, body: Schemas["Resolution"], options?: Abortable): Promise<Schemas["UnknownCall"]>;
    /** Cancel a job and its subagents. */
    cancelJob(jobId: string, options?: Abortable): Promise<Schemas["Job"]>;
    /** Compare a rerun with its original job. */
    getComparison(jobId: string, options?: Abortable): Promise<Schemas["Comparison"]>;
    /** Send a job's callback again. */
    redeliverCallback(jobId: string, options?: Abortable): Promise<Schemas["Job"]>;
    /** Run a job's request again on its recorded tool results, sending nothing. */
    rerunJob(jobId: string, body?: Schemas["RerunRequest"], options?: Abortable): Promise<Schemas["Job"]>;
    /** Carry a failed job on from its transcript, in a new job. */
    retryJob(jobId: string, options?: Abortable): Promise<Schemas["Job"]>;
    /** Read a job's transcript. */
    listSteps(jobId: string, options?: Abortable & {
        /** desc, the default, is newest first. */
        order?: "desc" | "asc";
        /** Default 50. */
        page_size?: number;
    }): AsyncGenerator<Schemas["Entry"], void>;
    /** Answer a call to a client tool. */
    answerClientTool(jobId: string, callId: string, body: Schemas["ToolResult"], options?: Abortable): Promise<Schemas["Job"]>;
    /** Describe a job's workflow, live from Temporal. */
    getWorkflow(jobId: string, options?: Abortable): Promise<Schemas["Workflow"]>;
    /** List the calls that wait for a decision. */
    listApprovals(options?: Abortable & {
        /** The end-user, by your own id. */
        subject?: string;
        /** Only what belongs to this tenant. */
        tenant_id?: string;
        /** Default 50. */
        page_size?: number;
    }): AsyncGenerator<Schemas["Approval"], void>;
    /** List the calls whose outcome is unknown. */
    listUnknownCalls(options?: Abortable & {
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
    }): AsyncGenerator<Schemas["UnknownCall"], void>;
    /** List the editions loaded, and what each changed. */
    listEditions(options?: Abortable & {
        /** Default 50. */
        page_size?: number;
    }): AsyncGenerator<Schemas["Edition"], void>;
    /** List files. */
    listFiles(options?: Abortable & {
        /** The end-user, by your own id. */
        subject?: string;
        /** Only what belongs to this tenant. */
        tenant_id?: string;
        /** Only the files that no job uses. */
        unused?: boolean;
        /** Default 50. */
        page_size?: number;
    }): AsyncGenerator<Schemas["FileInfo"], void>;
    /** Delete a file. */
    deleteFile(id: string, options?: Abortable): Promise<void>;
    /** Read a file's name, type and size. */
    getFile(id: string, options?: Abortable): Promise<Schemas["FileInfo"]>;
    /** Download a file. */
    downloadFile(id: string, options?: Abortable): Promise<Blob>;
    /** Say which past calls some guards would have held or refused. */
    rerunGuards(body?: Schemas["GuardsRequest"], options?: Abortable): Promise<Schemas["GuardReport"]>;
    /** Search the loaded code sets, and price a service. */
    resolveCodes(body?: Schemas["Query"], options?: Abortable): Promise<Schemas["Result"]>;
    /** List what each version of a document changed. */
    listPolicyChanges(options?: Abortable & {
        /** Default: all. */
        topic?: "prior_auth" | "coverage" | "340b";
        /** Default 50. */
        page_size?: number;
    }): AsyncGenerator<Schemas["PolicyChange"], void>;
    /** Check a code against a payer's prior authorization lists. */
    checkPriorAuth(options: Abortable & {
        /** A CPT or HCPCS code. */
        cpt: string;
        /** A document's publisher. Case, blanks and punctuation do not count. */
        payer: string;
        /** The date of service. Default: today, in UTC. */
        date?: string;
    }): Promise<Schemas["PriorAuthCheck"]>;
    /** Find the project that a key belongs to. */
    whichProject(options?: Abortable): Promise<Schemas["Project"]>;
    /** List sessions. */
    listSessions(options?: Abortable & {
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
    }): AsyncGenerator<Schemas["Session"], void>;
    /** Delete a session with its jobs. */
    deleteSession(id: string, options?: Abortable): Promise<void>;
    /** Read a session. */
    getSession(id: string, options?: Abortable): Promise<Schemas["Session"]>;
    /** Read a session's transcript. */
    listMessages(id: string, options?: Abortable & {
        /** desc, the default, is newest first. */
        order?: "desc" | "asc";
        /** Default 50. */
        page_size?: number;
    }): AsyncGenerator<Schemas["Entry"], void>;
}
