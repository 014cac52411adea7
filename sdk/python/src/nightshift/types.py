# Code generated from sdk/openapi.json by `.ci/sdks generate`. DO NOT EDIT.

from __future__ import annotations

from typing import Any, Literal, NotRequired, TypedDict


class Agent(TypedDict):
    builtin: bool
    """
    Whether it comes with Nightshift.
    """
    client_tools: NotRequired[list[str]]
    """
    The client tools that it may call beside those in tools. A submit defines them, so these names are not checked.
    """
    context_tokens: NotRequired[int]
    """
    Compact past this size. Only for servers that drop old messages instead of reporting an overflow.
    """
    description: NotRequired[str]
    """
    Shown to a parent agent that may delegate to this one.
    """
    fallback_models: NotRequired[list[str]]
    """
    Asked in order while the model has an outage or its credit is spent.
    """
    id: NotRequired[str]
    """
    Its id, which never changes.
    """
    input_schema: NotRequired[dict[str, Any]]
    """
    JSON Schema of the agent's own top-level submit fields.
    """
    instructions: str
    """
    The system prompt.
    """
    max_cost: NotRequired[float]
    """
    Cost of the whole job, in the currency of NIGHTSHIFT_MODEL_PRICES, which must price the agent's models. Default: no limit.
    """
    max_output_tokens: NotRequired[int]
    """
    Longest single reply. Default: the provider's, or 32000 on Anthropic.
    """
    max_steps: NotRequired[int]
    """
    Model calls, subagents' included. Default 25.
    """
    max_tokens: NotRequired[int]
    """
    Input and output tokens of the whole job. Default: no limit.
    """
    model: NotRequired[str]
    """
    PROVIDER/NAME, such as openai/NAME or anthropic/NAME. Default: NIGHTSHIFT_MODEL.
    """
    name: str
    """
    Its name.
    """
    output_schema: NotRequired[dict[str, Any]]
    """
    JSON Schema of the result, which is an object.
    """
    reasoning_effort: NotRequired[Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]]
    """
    Default: the provider's. Left out for a model that takes none.
    """
    subagents: NotRequired[list[str]]
    """
    Agents that this one may call as tools.
    """
    temperature: NotRequired[float]
    """
    Default: the provider's. Left out for a model that takes none.
    """
    timeout_seconds: NotRequired[int]
    """
    Running time; waiting does not count. Default 1800.
    """
    tools: NotRequired[list[str]]
    """
    Narrows the catalog to these names. Absent: all that the grant reaches.
    """
    version: NotRequired[int]
    """
    Rises with each change, from 1. A built-in agent has none.
    """


class AgentSpec(TypedDict):
    client_tools: NotRequired[list[str]]
    """
    The client tools that it may call beside those in tools. A submit defines them, so these names are not checked.
    """
    context_tokens: NotRequired[int]
    """
    Compact past this size. Only for servers that drop old messages instead of reporting an overflow.
    """
    description: NotRequired[str]
    """
    Shown to a parent agent that may delegate to this one.
    """
    fallback_models: NotRequired[list[str]]
    """
    Asked in order while the model has an outage or its credit is spent.
    """
    input_schema: NotRequired[dict[str, Any]]
    """
    JSON Schema of the agent's own top-level submit fields.
    """
    instructions: str
    """
    The system prompt.
    """
    max_cost: NotRequired[float]
    """
    Cost of the whole job, in the currency of NIGHTSHIFT_MODEL_PRICES, which must price the agent's models. Default: no limit.
    """
    max_output_tokens: NotRequired[int]
    """
    Longest single reply. Default: the provider's, or 32000 on Anthropic.
    """
    max_steps: NotRequired[int]
    """
    Model calls, subagents' included. Default 25.
    """
    max_tokens: NotRequired[int]
    """
    Input and output tokens of the whole job. Default: no limit.
    """
    model: NotRequired[str]
    """
    PROVIDER/NAME, such as openai/NAME or anthropic/NAME. Default: NIGHTSHIFT_MODEL.
    """
    output_schema: NotRequired[dict[str, Any]]
    """
    JSON Schema of the result, which is an object.
    """
    reasoning_effort: NotRequired[Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]]
    """
    Default: the provider's. Left out for a model that takes none.
    """
    subagents: NotRequired[list[str]]
    """
    Agents that this one may call as tools.
    """
    temperature: NotRequired[float]
    """
    Default: the provider's. Left out for a model that takes none.
    """
    timeout_seconds: NotRequired[int]
    """
    Running time; waiting does not count. Default 1800.
    """
    tools: NotRequired[list[str]]
    """
    Narrows the catalog to these names. Absent: all that the grant reaches.
    """


class AgentVersion(TypedDict):
    changed: list[str]
    """
    The fields that differ from the version before. Empty for version 1.
    """
    client_tools: NotRequired[list[str]]
    """
    The client tools that it may call beside those in tools. A submit defines them, so these names are not checked.
    """
    context_tokens: NotRequired[int]
    """
    Compact past this size. Only for servers that drop old messages instead of reporting an overflow.
    """
    created_at: str
    """
    When it was created.
    """
    description: NotRequired[str]
    """
    Shown to a parent agent that may delegate to this one.
    """
    fallback_models: NotRequired[list[str]]
    """
    Asked in order while the model has an outage or its credit is spent.
    """
    input_schema: NotRequired[dict[str, Any]]
    """
    JSON Schema of the agent's own top-level submit fields.
    """
    instructions: str
    """
    The system prompt.
    """
    key_id: str | None
    """
    The key that saved it. Null for a definition from before there were versions.
    """
    max_cost: NotRequired[float]
    """
    Cost of the whole job, in the currency of NIGHTSHIFT_MODEL_PRICES, which must price the agent's models. Default: no limit.
    """
    max_output_tokens: NotRequired[int]
    """
    Longest single reply. Default: the provider's, or 32000 on Anthropic.
    """
    max_steps: NotRequired[int]
    """
    Model calls, subagents' included. Default 25.
    """
    max_tokens: NotRequired[int]
    """
    Input and output tokens of the whole job. Default: no limit.
    """
    model: NotRequired[str]
    """
    PROVIDER/NAME, such as openai/NAME or anthropic/NAME. Default: NIGHTSHIFT_MODEL.
    """
    name: str
    """
    Its name.
    """
    output_schema: NotRequired[dict[str, Any]]
    """
    JSON Schema of the result, which is an object.
    """
    reasoning_effort: NotRequired[Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]]
    """
    Default: the provider's. Left out for a model that takes none.
    """
    subagents: NotRequired[list[str]]
    """
    Agents that this one may call as tools.
    """
    temperature: NotRequired[float]
    """
    Default: the provider's. Left out for a model that takes none.
    """
    timeout_seconds: NotRequired[int]
    """
    Running time; waiting does not count. Default 1800.
    """
    tools: NotRequired[list[str]]
    """
    Narrows the catalog to these names. Absent: all that the grant reaches.
    """
    version: int
    """
    Counts from 1.
    """


class ApplyRequest(TypedDict):
    definitions: dict[str, Any]
    """
    What nightshift.yaml holds, with the values of secrets in place of {env: NAME}. /nightshift.schema.json describes it.
    """
    dry_run: NotRequired[bool]
    """
    Checks the definitions and answers the plan, but changes nothing.
    """
    force: NotRequired[bool]
    """
    Lets prune delete more than 5 definitions even if that is more than it leaves.
    """
    prune: NotRequired[bool]
    """
    Deletes what the project has and the definitions lack, in the sections that they have.
    """


class Approval(TypedDict):
    agent: str
    """
    The agent's name.
    """
    approver: Literal["project", "subject"]
    """
    Whether only a project key may decide, or the subject too.
    """
    arguments: dict[str, Any]
    """
    The arguments that the model gave the tool.
    """
    call_id: str
    """
    The tool call's id, which is the same on every attempt.
    """
    expires_at: str
    """
    When it expires.
    """
    job_id: str
    """
    The job's id.
    """
    reason: NotRequired[str]
    """
    Why the call is held, unless its tool holds every call: approval_when, a guard, an earlier denial, its handler, or a restore of the database.
    """
    requested_at: str
    """
    When the call was held.
    """
    subject: str
    """
    The end-user, by your own id.
    """
    tenant_id: str | None
    """
    The end-user's organisation. The same subject in two tenants is two people.
    """
    tool: str
    """
    The tool's name.
    """


class AuditEntry(TypedDict):
    action: str
    """
    What was done, such as webhook_tool.rotate.
    """
    created_at: str
    """
    When it was created.
    """
    decided_by: NotRequired[str]
    """
    Who approved or denied a call.
    """
    id: str
    """
    Its id, which never changes.
    """
    key_id: str | None
    """
    Null for a command run on the server, and for an end-user's decision.
    """
    target: str
    """
    (erased) in place of the id of a subject that has been erased.
    """
    tenant_id: NotRequired[str]
    """
    The tenant of the subject, or of the call that was decided.
    """


class CallApproval(TypedDict):
    decided_at: str
    """
    When the call was approved.
    """
    decided_by: str
    """
    Who approved or denied the call.
    """


class CallbackBody(TypedDict):
    agent_type: str
    """
    The agent's name with underscores.
    """
    created_at: str
    """
    When it was created.
    """
    error: str | None
    """
    What went wrong, in words.
    """
    id: str
    """
    Deduplicate on this.
    """
    job_id: str
    """
    The job's id.
    """
    latency_ms: float
    """
    From acceptance to the final state, in milliseconds.
    """
    metadata: NotRequired[dict[str, Any]]
    """
    An object of yours, of at most 16 KiB, which comes back in the job and its callback.
    """
    result: dict[str, Any] | None
    """
    As in the job. Null unless it completed.
    """
    status: Literal["completed", "failed", "cancelled"]
    """
    The job's final status.
    """
    type: Literal["agent.job.completed", "agent.job.failed"]
    """
    agent.job.failed is also for a job that was cancelled.
    """


class CallbackState(TypedDict):
    attempts: int
    """
    Redeliveries included.
    """
    next_attempt_at: NotRequired[str]
    """
    While it is pending after a failed attempt: the earliest time of the next.
    """
    status: Literal["pending", "delivered", "failed"]
    """
    It is failed once no attempt is left.
    """


class CancelRequest(TypedDict):
    agent: NotRequired[str]
    """
    The agent's name.
    """
    agent_version: NotRequired[int]
    """
    Each agent counts its own versions, so send agent too.
    """
    callback_status: NotRequired[Literal["pending", "delivered", "failed"]]
    """
    Only the jobs whose callback has this status.
    """
    cursor: NotRequired[str]
    """
    The next_cursor of the answer before.
    """
    error_code: NotRequired[str]
    """
    Such as timeout or model_error.
    """
    job_ids: NotRequired[list[str]]
    """
    The jobs to cancel. Without it, at least one filter is required, and the filters select among the jobs that have not ended.
    """
    limit: NotRequired[int]
    """
    How many of the jobs that match to take, in the order of the list. Default 1,000.
    """
    parent_job_id: NotRequired[str]
    """
    The job that called this one as a subagent.
    """
    query: NotRequired[str]
    """
    Only jobs whose query contains this text, in any case. A page searches at most 10,000 jobs, so follow next_cursor even if it is empty.
    """
    run_before: NotRequired[str]
    """
    Only jobs whose run_at is before this time.
    """
    session_id: NotRequired[str]
    """
    The conversation. Submit with it to add a turn.
    """
    short_id: NotRequired[str]
    """
    Only jobs whose id ends in these 8 characters, which is how the console shows it.
    """
    since: NotRequired[str]
    """
    Made at or after this time.
    """
    source: NotRequired[Literal["api", "schedule", "trigger", "subagent", "rerun", "follow_up"]]
    """
    What started the job. Reruns are listed only if this, source_id or session_id selects them.
    """
    source_id: NotRequired[str]
    """
    A schedule, a trigger, or the job whose reruns or follow-ups to list.
    """
    status: NotRequired[Literal["scheduled", "queued", "running", "waiting", "completed", "failed", "cancelled"]]
    """
    Scheduled jobs are listed soonest first.
    """
    subject: NotRequired[str]
    """
    The end-user, by your own id.
    """
    tenant_id: NotRequired[str]
    """
    The end-user's organisation. The same subject in two tenants is two people.
    """
    tool_errors: NotRequired[bool | None]
    """
    true: only jobs in which a tool's result was an error. false: only the others.
    """
    until: NotRequired[str]
    """
    Made before this time.
    """


class Code(TypedDict):
    billable: bool
    """
    False for a category heading, a modifier, or a code that was terminated or deleted.
    """
    code: str
    """
    The code, as it is billed.
    """
    description: str
    """
    The code's title in its edition.
    """
    edition: str
    """
    The edition that it comes from.
    """
    system: Literal["icd10cm", "icd10pcs", "msdrg", "hcpcs", "cpt"]
    """
    The code set.
    """
    weak: bool
    """
    True if the code matches the query poorly. The answer never names such a code.
    """


class ComparedCall(TypedDict):
    arguments: NotRequired[dict[str, Any]]
    """
    As the tool got them, or would have.
    """
    change: Literal["same", "added", "removed", "moved"]
    """
    added: only the rerun made it, so it got no recorded result. removed: only the original did. moved: it now follows a call that it came before.
    """
    raw_arguments: NotRequired[str]
    """
    What the model wrote in place of arguments, if that is not a JSON object.
    """
    tool: str
    """
    The tool's name.
    """


class Decision(TypedDict):
    approved: bool
    """
    Whether the call may be sent.
    """
    decided_by: NotRequired[str]
    """
    Who decided, by your own id. It is recorded, and signed into the call. Default: key:KEY_ID. For a token it is always the subject.
    """
    note: NotRequired[str]
    """
    The model is told the note of a denial.
    """


class DecisionOutcome(TypedDict):
    approved: bool
    """
    Whether the call may be sent.
    """
    changed: bool
    """
    False if the call had been decided the same way before, so that this request changed nothing.
    """
    decided_by: str
    """
    Who approved or denied the call.
    """


class DefinitionName(TypedDict):
    name: NotRequired[str]
    """
    The id of a schedule or a trigger that has no name of its own.
    """
    section: Literal["settings", "events", "tools", "mcp_servers", "agents", "schedules", "triggers"]
    """
    The part of the file that it is in, such as `tools`.
    """


class Definitions(TypedDict):
    definitions: dict[str, Any]
    """
    What nightshift.yaml holds, with the values of secrets in place of {env: NAME}. /nightshift.schema.json describes it.
    """


class Delivery(TypedDict):
    attempt: int
    """
    From 1. A redelivery starts at 1 again.
    """
    call_id: NotRequired[str]
    """
    The tool call's id, which is the same on every attempt.
    """
    created_at: str
    """
    When it was created.
    """
    duration_ms: float
    """
    How long it took, in milliseconds.
    """
    error: str | None
    """
    What went wrong, in words.
    """
    event: NotRequired[str]
    """
    The type of the callback or project event.
    """
    event_id: NotRequired[str]
    """
    The id of the callback or the event, which is the same on every attempt.
    """
    host: NotRequired[str]
    """
    Of a callback or an event: the receiver's host.
    """
    id: str
    """
    Its id, which never changes.
    """
    job_id: str | None
    """
    The job's id.
    """
    next_attempt_at: NotRequired[str]
    """
    Of a callback or an event: the earliest time of the next attempt, if one was to follow.
    """
    number: int
    """
    The attempt's place among all attempts at its call, callback or event, redeliveries included.
    """
    redelivery: NotRequired[bool]
    """
    Whether the attempt belongs to a redelivery.
    """
    response: str
    """
    The start of the reply.
    """
    status_code: int | None
    """
    Null when no answer came.
    """
    subject: str | None
    """
    The end-user, by your own id.
    """
    tool: NotRequired[str]
    """
    The name that the tool had at the time.
    """
    tool_id: NotRequired[str]
    """
    The tool's id, which a rename does not change.
    """
    workflow_id: NotRequired[str]
    """
    Of a callback or an event: the Temporal workflow that made the attempt. Only the first three attempts, and those of each redelivery, have one.
    """


class Edition(TypedDict):
    added: int
    """
    How many codes the edition before did not have.
    """
    added_codes: list[str]
    """
    The first 1,000. Empty for a set's first edition.
    """
    current: bool
    """
    Answers come from this edition.
    """
    edition: str
    """
    Such as FY2027, FY2027 April or October 2026; undated if the file gave no date; sample for the sample.
    """
    imported_at: str
    """
    When it was loaded.
    """
    removed: int
    """
    How many codes of the edition before it lacks.
    """
    removed_codes: list[str]
    """
    The first 1,000.
    """
    revised: int
    """
    Entries whose text, billability, termination date or details changed.
    """
    revised_codes: list[str]
    """
    The first 1,000.
    """
    source: str
    """
    The file's name.
    """
    system: Literal[
        "icd10cm",
        "icd10pcs",
        "msdrg",
        "hcpcs",
        "cpt",
        "icd10cm_tabular",
        "icd10cm_index",
        "icd10cm_external_causes",
        "icd10cm_neoplasms",
        "cpt_descriptions",
        "fee_schedule",
        "gpci",
        "locality_counties",
        "facilities",
    ]
    """
    The code set or reference file.
    """
    total: int
    """
    Entries in the edition.
    """
    valid_from: str | None
    """
    The first day in force, if known.
    """
    valid_through: str | None
    """
    The last day in force, if known.
    """


class EventState(TypedDict):
    attempts: int
    """
    Redeliveries included.
    """
    created_at: str
    """
    When it was created.
    """
    data: dict[str, Any]
    """
    The details, which depend on the type.
    """
    id: str
    """
    Deduplicate on this.
    """
    last_outcome: str
    """
    What came of the latest attempt, such as "503 in 12ms" or "no connection".
    """
    next_attempt_at: NotRequired[str]
    """
    While it is pending after a failed attempt: the earliest time of the next.
    """
    status: Literal["pending", "delivered", "failed"]
    """
    It is failed once no attempt is left.
    """
    type: Literal[
        "turn.stopped",
        "scheduled_task.fired",
        "approval.requested",
        "tool.outcome_unknown",
        "webhook_tool.failing",
        "webhook_tool.recovered",
    ]
    """
    What happened.
    """


class EventsHook(TypedDict):
    secret: NotRequired[str]
    """
    Only when the URL is first set.
    """
    url: str
    """
    An HTTPS address. In development, HTTP on localhost is allowed too.
    """


class EventsURL(TypedDict):
    url: str
    """
    An HTTPS address. In development, HTTP on localhost is allowed too.
    """


class Facility(TypedDict):
    address: str
    """
    The street address.
    """
    ccn: str
    """
    The CMS Certification Number.
    """
    city: str
    """
    The city.
    """
    county: str
    """
    The county, which decides the payment locality.
    """
    name: str
    """
    Its name.
    """
    ownership: str
    """
    The kind of owner, as CMS names it.
    """
    state: str
    """
    The state's two letters.
    """
    type: str
    """
    The kind of hospital, as CMS names it.
    """
    zip: str
    """
    The ZIP code.
    """


class FeeParts(TypedDict):
    malpractice: float
    """
    The cost of liability insurance.
    """
    practice_expense: float
    """
    The cost of running the practice.
    """
    work: float
    """
    The physician's work.
    """


class FieldChange(TypedDict):
    after: NotRequired[Any]
    """
    Absent if it goes back to its default. A secret is shown as (stored).
    """
    before: NotRequired[Any]
    """
    Absent if it had its default. A secret is shown as (stored).
    """
    field: str
    """
    The field's name.
    """


class FieldError(TypedDict):
    field: str
    """
    The field's path in the body, or the parameter's name.
    """
    message: str
    """
    What is wrong with it, and the fix.
    """


class File(TypedDict):
    file_id: str
    """
    The file's id, for a submit's `attachments`.
    """
    media_type: str
    """
    image/png, image/jpeg, image/webp, image/gif, application/pdf or text/plain.
    """
    name: NotRequired[str]
    """
    Its name.
    """
    size: int
    """
    In bytes.
    """


class FileInfo(TypedDict):
    created_at: str
    """
    When it was created.
    """
    expires_at: str | None
    """
    When the file is deleted unless a job uses it. Null once one does: it is then deleted with its last job.
    """
    file_id: str
    """
    The file's id, for a submit's `attachments`.
    """
    media_type: str
    """
    image/png, image/jpeg, image/webp, image/gif, application/pdf or text/plain.
    """
    name: NotRequired[str]
    """
    Its name.
    """
    sha256: str
    """
    Of the content, in hex.
    """
    size: int
    """
    In bytes.
    """
    subject: str | None
    """
    The end-user, by your own id.
    """
    tenant_id: str | None
    """
    The end-user's organisation. The same subject in two tenants is two people.
    """


class Grant(TypedDict):
    allowed_agents: NotRequired[list[str]]
    """
    The agents that a token may submit to, or ["*"] for all. Absent: only the built-in ones. A run_as ignores it.
    """
    allowed_tools: NotRequired[list[str]]
    """
    Absent: all that the capabilities reach. Empty: none.
    """
    capabilities: NotRequired[
        list[Literal["webhook_tools", "client_tools", "mcp_tools", "subagents", "follow_ups", "approvals"]]
    ]
    """
    Default: none.
    """
    context: NotRequired[dict[str, Any]]
    """
    Facts that your backend vouches for, at most 4 KiB. The model is told them, guards can use them, and they are signed into calls.
    """
    roles: NotRequired[list[str]]
    """
    Passed to your handlers as they are.
    """
    scope: NotRequired[str]
    """
    Passed to your handlers as it is.
    """
    subject: NotRequired[str]
    """
    The end-user, by your own id. Required, except on a trigger that has subject_from.
    """
    tenant_id: NotRequired[str]
    """
    The end-user's organisation. The same subject in two tenants is two people.
    """
    timezone: NotRequired[str]
    """
    The end-user's IANA time zone, such as Europe/Berlin. The model is told the time in it, and follow-ups are set in it. Default: UTC, or a schedule's own.
    """


class GuardedCall(TypedDict):
    action: Literal["send", "pin", "hold", "refuse"]
    """
    What would have been done. pin: it is sent with another value. refuse includes a run that lacks a pin's value.
    """
    arguments: dict[str, Any]
    """
    As the tool got them, or would have at the time.
    """
    call_id: str
    """
    The tool call's id, which is the same on every attempt.
    """
    changed: bool
    """
    Whether its action, its approver or a pinned value differs from what it was.
    """
    created_at: str
    """
    When the call was first sent, held or refused.
    """
    job_id: str
    """
    The job or the subagent that made it.
    """
    reason: NotRequired[str]
    """
    Why, unless it would have been sent as it was.
    """
    root_job_id: str
    """
    The job at the top.
    """
    tool: str
    """
    The tool's name.
    """
    was: Literal["send", "hold", "refuse"]
    """
    What was done with it at the time.
    """


class Heading(TypedDict):
    publisher: str
    """
    The payer or agency. A check names it as its payer.
    """
    source_url: NotRequired[str]
    """
    Where the document was published. It is never opened.
    """
    topic: Literal["prior_auth", "coverage", "340b"]
    """
    What the document is about. Only prior_auth lists are used in checks.
    """
    valid_from: str
    """
    The first day in force.
    """
    valid_through: NotRequired[str]
    """
    The last day in force. Default: until a later version takes effect.
    """


class Health(TypedDict):
    status: Literal["ok"]
    """
    Always ok. A process that is not well answers another status code.
    """


class InboundRequest(TypedDict):
    created_at: str
    """
    When it was created.
    """
    event: NotRequired[str]
    """
    The event's type, if its sender gives one. Absent unless the signature was right.
    """
    event_id: NotRequired[str]
    """
    The sender's id for the delivery. Absent unless the signature was right.
    """
    id: str
    """
    Its id, which never changes.
    """
    job_id: NotRequired[str]
    """
    The job that the request started, or that its first delivery did.
    """
    outcome: Literal["started", "duplicate", "ignored", "refused"]
    """
    Only a refused request got an error status.
    """
    reason: NotRequired[str]
    """
    Why no job was started, or why its start was put off.
    """
    run_at: NotRequired[str]
    """
    Set if the job was held: the earliest that it starts.
    """


class JobWait(TypedDict):
    reason: Literal["approval", "client_tool", "subagents", "tool_result", "tool_retry", "tool_concurrency"]
    """
    What the job waits for.
    """
    tool: NotRequired[str]
    """
    With tool_result, tool_retry and tool_concurrency.
    """
    until: NotRequired[str]
    """
    When the wait expires, or the call is tried again.
    """


class Key(TypedDict):
    created_at: str
    """
    When it was created.
    """
    id: str
    """
    Its id, which never changes.
    """
    name: str
    """
    Its name.
    """
    prefix: str
    """
    The key's first characters, to tell it by.
    """
    role: Literal["admin", "operator", "deploy"]
    """
    admin may do everything, operator is for staff, and deploy is for CI.
    """


class KeyNamePatch(TypedDict):
    name: NotRequired[str | None]
    """
    Its name.
    """


class KeyRequest(TypedDict):
    name: NotRequired[str]
    """
    Its name.
    """
    role: NotRequired[Literal["admin", "operator", "deploy"]]
    """
    admin, the default, can do everything. operator reads, approves, cancels and redelivers. deploy defines agents, tools and MCP servers.
    """


class Limit(TypedDict):
    by: NotRequired[list[str]]
    """
    Keeps a total for each value of these arguments.
    """
    max: float
    """
    The highest total that is allowed.
    """
    on_breach: NotRequired[Literal["hold", "refuse"]]
    """
    Default: the tool's on_breach.
    """
    per: NotRequired[Literal["job", "session", "subject", "tenant", "project"]]
    """
    Whose calls share a total. job covers its subagents and retries. Default: subject.
    """
    sum: NotRequired[str]
    """
    The argument to add up. Absent: calls are counted.
    """
    window_seconds: NotRequired[int]
    """
    How long a call counts. Absent: for ever.
    """


class ListRow(TypedDict):
    code: str
    """
    A code such as G0121, or a range such as 70551-70553.
    """
    description: NotRequired[str]
    """
    The rest of the row, such as its conditions. They are kept and not applied.
    """
    row: NotRequired[int]
    """
    Its row in the source. Default: its place in the list.
    """
    sheet: NotRequired[str]
    """
    Its sheet in the source workbook.
    """


class Locality(TypedDict):
    contractor: str
    """
    The number of its Medicare Administrative Contractor.
    """
    name: str
    """
    Its name.
    """
    number: str
    """
    CMS's number for the locality.
    """
    state: str
    """
    The state's two letters.
    """


class MCPServerPatch(TypedDict):
    approval_except: NotRequired[list[str] | None]
    """
    Tools that need no approval, by the server's own names.
    """
    approval_timeout_seconds: NotRequired[int | None]
    """
    An approval counts as denied after this. Default: 24 hours.
    """
    approval_when: NotRequired[dict[str, Any] | None]
    """
    A JSON Schema. Holds only the calls whose arguments match it, or cannot be judged by it. It turns requires_approval on.
    """
    approver: NotRequired[Literal["project", "subject"]]
    """
    project, the default: only an admin or an operator key decides. subject: the end-user's token may too.
    """
    headers: NotRequired[dict[str, Any] | None]
    """
    Sent with every request. Secret.
    """
    name: NotRequired[str | None]
    """
    Its tools are named NAME__TOOL.
    """
    requires_approval: NotRequired[bool | None]
    """
    Holds calls until they are approved.
    """
    tools: NotRequired[dict[str, Any] | None]
    """
    The guards of its tools, by the server's own names.
    """
    url: NotRequired[str | None]
    """
    Its streamable HTTP endpoint.
    """


class NewKey(TypedDict):
    created_at: str
    """
    When it was created.
    """
    id: str
    """
    Its id, which never changes.
    """
    key: str
    """
    The key itself. It is shown only this once.
    """
    name: str
    """
    Its name.
    """
    prefix: str
    """
    The key's first characters, to tell it by.
    """
    role: Literal["admin", "operator", "deploy"]
    """
    admin may do everything, operator is for staff, and deploy is for CI.
    """


class NewPolicy(TypedDict):
    codes: NotRequired[list[str]]
    """
    The list as bare codes and ranges, in place of rows.
    """
    publisher: str
    """
    The payer or agency. A check names it as its payer.
    """
    rows: NotRequired[list[ListRow]]
    """
    The list of codes, each with its description and its place in the source.
    """
    source_url: NotRequired[str]
    """
    Where the document was published. It is never opened.
    """
    text: NotRequired[str]
    """
    The document's text.
    """
    topic: Literal["prior_auth", "coverage", "340b"]
    """
    What the document is about. Only prior_auth lists are used in checks.
    """
    valid_from: str
    """
    The first day in force.
    """
    valid_through: NotRequired[str]
    """
    The last day in force. Default: until a later version takes effect.
    """


NewTool = TypedDict(
    "NewTool",
    {
        "allow_repeats": NotRequired[bool],
        "approval_timeout_seconds": NotRequired[int],
        "approval_when": NotRequired[dict[str, Any]],
        "approver": NotRequired[Literal["project", "subject"]],
        "async": NotRequired[bool],
        "created_at": str,
        "description": NotRequired[str],
        "failing_since": str | None,
        "id": str,
        "idempotent": NotRequired[bool],
        "limits": NotRequired[list[Limit]],
        "max_concurrency": NotRequired[int],
        "name": str,
        "on_breach": NotRequired[Literal["hold", "refuse"]],
        "parameters": NotRequired[dict[str, Any]],
        "pin": NotRequired[dict[str, Any]],
        "requires_approval": NotRequired[bool],
        "result_timeout_seconds": NotRequired[int],
        "secret": str,
        "sources": NotRequired[dict[str, list[str]]],
        "timeout_seconds": NotRequired[int],
        "url": str,
    },
)


class PageAgent(TypedDict):
    data: list[Agent]
    """
    This page's items.
    """
    next_cursor: str | None
    """
    Send it as `cursor` for the next page. Null on the last page.
    """
    prev_cursor: NotRequired[str]
    """
    Reads the page before this one. Absent on the first.
    """


class PageAgentVersion(TypedDict):
    data: list[AgentVersion]
    """
    This page's items.
    """
    next_cursor: str | None
    """
    Send it as `cursor` for the next page. Null on the last page.
    """
    prev_cursor: NotRequired[str]
    """
    Reads the page before this one. Absent on the first.
    """


class PageApproval(TypedDict):
    data: list[Approval]
    """
    This page's items.
    """
    next_cursor: str | None
    """
    Send it as `cursor` for the next page. Null on the last page.
    """
    prev_cursor: NotRequired[str]
    """
    Reads the page before this one. Absent on the first.
    """


class PageAuditEntry(TypedDict):
    data: list[AuditEntry]
    """
    This page's items.
    """
    next_cursor: str | None
    """
    Send it as `cursor` for the next page. Null on the last page.
    """
    prev_cursor: NotRequired[str]
    """
    Reads the page before this one. Absent on the first.
    """


class PageDelivery(TypedDict):
    data: list[Delivery]
    """
    This page's items.
    """
    next_cursor: str | None
    """
    Send it as `cursor` for the next page. Null on the last page.
    """
    prev_cursor: NotRequired[str]
    """
    Reads the page before this one. Absent on the first.
    """


class PageEdition(TypedDict):
    data: list[Edition]
    """
    This page's items.
    """
    next_cursor: str | None
    """
    Send it as `cursor` for the next page. Null on the last page.
    """
    prev_cursor: NotRequired[str]
    """
    Reads the page before this one. Absent on the first.
    """


class PageEventState(TypedDict):
    data: list[EventState]
    """
    This page's items.
    """
    next_cursor: str | None
    """
    Send it as `cursor` for the next page. Null on the last page.
    """
    prev_cursor: NotRequired[str]
    """
    Reads the page before this one. Absent on the first.
    """


class PageFileInfo(TypedDict):
    data: list[FileInfo]
    """
    This page's items.
    """
    next_cursor: str | None
    """
    Send it as `cursor` for the next page. Null on the last page.
    """
    prev_cursor: NotRequired[str]
    """
    Reads the page before this one. Absent on the first.
    """


class PageInboundRequest(TypedDict):
    data: list[InboundRequest]
    """
    This page's items.
    """
    next_cursor: str | None
    """
    Send it as `cursor` for the next page. Null on the last page.
    """
    prev_cursor: NotRequired[str]
    """
    Reads the page before this one. Absent on the first.
    """


class PageKey(TypedDict):
    data: list[Key]
    """
    This page's items.
    """
    next_cursor: str | None
    """
    Send it as `cursor` for the next page. Null on the last page.
    """
    prev_cursor: NotRequired[str]
    """
    Reads the page before this one. Absent on the first.
    """


class PageTime(TypedDict):
    data: list[str]
    """
    This page's items.
    """
    next_cursor: str | None
    """
    Send it as `cursor` for the next page. Null on the last page.
    """
    prev_cursor: NotRequired[str]
    """
    Reads the page before this one. Absent on the first.
    """


class Passage(TypedDict):
    after: NotRequired[str]
    """
    The same in this version.
    """
    before: NotRequired[str]
    """
    The sentence, or the row's description, in the version before.
    """
    code: NotRequired[str]
    """
    Set for a row of the list.
    """


class PlannedChange(TypedDict):
    action: Literal["create", "update", "delete"]
    """
    What is done to the definition.
    """
    fields: NotRequired[list[FieldChange]]
    """
    Of an update: the fields that differ.
    """
    name: NotRequired[str]
    """
    The id of a schedule or a trigger that has no name of its own.
    """
    secret: NotRequired[str]
    """
    A secret that was generated for a new definition, shown this once. Absent in a dry run.
    """
    secret_withheld: NotRequired[bool]
    """
    A secret was generated that a deploy key may not see. Rotate it with an admin key to get one.
    """
    section: Literal["settings", "events", "tools", "mcp_servers", "agents", "schedules", "triggers"]
    """
    The part of the file that it is in, such as `tools`.
    """


class Policy(TypedDict):
    created_at: str
    """
    When it was created.
    """
    name: str
    """
    Its name.
    """
    publisher: str
    """
    The payer or agency. A check names it as its payer.
    """
    row_count: int
    """
    Codes and ranges in its list.
    """
    source_url: NotRequired[str]
    """
    Where the document was published. It is never opened.
    """
    topic: Literal["prior_auth", "coverage", "340b"]
    """
    What the document is about. Only prior_auth lists are used in checks.
    """
    valid_from: str
    """
    The first day in force.
    """
    valid_through: NotRequired[str]
    """
    The last day in force. Default: until a later version takes effect.
    """
    version: int
    """
    1 for a document's first version.
    """


class PolicyChange(TypedDict):
    added: list[Passage]
    """
    The rows and sentences that are new.
    """
    created_at: str
    """
    When it was created.
    """
    name: str
    """
    Its name.
    """
    previous: Heading
    """
    The publisher, topic, dates and source of the version before.
    """
    publisher: str
    """
    The payer or agency. A check names it as its payer.
    """
    removed: list[Passage]
    """
    The rows and sentences that are gone.
    """
    reworded: list[Passage]
    """
    The rows and sentences whose words changed.
    """
    row_count: int
    """
    Codes and ranges in its list.
    """
    source_url: NotRequired[str]
    """
    Where the document was published. It is never opened.
    """
    topic: Literal["prior_auth", "coverage", "340b"]
    """
    What the document is about. Only prior_auth lists are used in checks.
    """
    valid_from: str
    """
    The first day in force.
    """
    valid_through: NotRequired[str]
    """
    The last day in force. Default: until a later version takes effect.
    """
    version: int
    """
    1 for a document's first version.
    """


class PolicyDocument(TypedDict):
    created_at: str
    """
    When it was created.
    """
    name: str
    """
    Its name.
    """
    publisher: str
    """
    The payer or agency. A check names it as its payer.
    """
    row_count: int
    """
    Codes and ranges in its list.
    """
    rows: NotRequired[list[ListRow]]
    """
    The list of codes, each with its description and its place in the source.
    """
    source_url: NotRequired[str]
    """
    Where the document was published. It is never opened.
    """
    text: NotRequired[str]
    """
    The document's text.
    """
    topic: Literal["prior_auth", "coverage", "340b"]
    """
    What the document is about. Only prior_auth lists are used in checks.
    """
    valid_from: str
    """
    The first day in force.
    """
    valid_through: NotRequired[str]
    """
    The last day in force. Default: until a later version takes effect.
    """
    version: int
    """
    1 for a document's first version.
    """


class PriorAuthCheck(TypedDict):
    checked: list[Policy]
    """
    Every list of the payer that is in force on the date.
    """
    cpt: str
    """
    The code that was checked.
    """
    date: str
    """
    The day of service that was checked.
    """
    document: Policy | None
    """
    The version that lists the code, or else the first that was checked. Null if the status is unknown.
    """
    payer: str
    """
    The payer whose lists were read.
    """
    reason: str
    """
    The answer in a sentence.
    """
    row: ListRow | None
    """
    The row that lists the code. Null unless the status is required.
    """
    status: Literal["required", "not_listed", "unknown"]
    """
    Unknown if no list of the payer is in force. A code that is not listed may still need authorization under another rule.
    """


class Problem(TypedDict):
    detail: str
    """
    What is wrong, and the fix.
    """
    errors: NotRequired[list[FieldError]]
    """
    Each wrong field, when the request had some.
    """
    status: int
    """
    The HTTP status code.
    """
    title: str
    """
    The status code's name.
    """
    type: str
    """
    Always about:blank.
    """


class ProjectEvent(TypedDict):
    created_at: str
    """
    When it was created.
    """
    data: dict[str, Any]
    """
    The details, which depend on the type.
    """
    id: str
    """
    Deduplicate on this.
    """
    type: Literal[
        "turn.stopped",
        "scheduled_task.fired",
        "approval.requested",
        "tool.outcome_unknown",
        "webhook_tool.failing",
        "webhook_tool.recovered",
    ]
    """
    What happened.
    """


class Query(TypedDict):
    care_setting: NotRequired[Literal["office", "outpatient", "inpatient"]]
    """
    Default: outpatient with a ccn; without one, office if the service is given there.
    """
    ccn: NotRequired[str]
    """
    A facility's CMS Certification Number: six characters, leading zeros included.
    """
    cpt: NotRequired[str]
    """
    A CPT or HCPCS code to price, in place of query.
    """
    date: NotRequired[str]
    """
    The date of service for that check. Default: today, in UTC.
    """
    limit: NotRequired[int]
    """
    Most codes to return. Default 10.
    """
    modifier: NotRequired[str]
    """
    A modifier of the code that is priced, such as 26 or TC.
    """
    payer: NotRequired[str]
    """
    Check the service against this publisher's prior authorization lists.
    """
    query: NotRequired[str]
    """
    Conditions, a procedure or a supply in words, or codes. Give this or cpt.
    """
    systems: NotRequired[list[Literal["icd10cm", "icd10pcs", "msdrg", "hcpcs", "cpt"]]]
    """
    Search only these. Default: all that are loaded.
    """


class RedeliverRequest(TypedDict):
    since: str
    """
    When the receiver's outage began.
    """


class Redelivered(TypedDict):
    count: int
    """
    How many are sent again.
    """


class RerunSubagent(TypedDict):
    description: NotRequired[str]
    """
    Tells the model when to delegate to it.
    """
    input_schema: NotRequired[dict[str, Any]]
    """
    JSON Schema of its own inputs.
    """
    name: str
    """
    Its name.
    """


class RerunTool(TypedDict):
    allow_repeats: NotRequired[bool]
    """
    Lets a job make the same call again once another side effect has succeeded, as in lock, unlock, lock.
    """
    description: NotRequired[str]
    """
    Tells the model when to call the tool.
    """
    idempotent: NotRequired[bool]
    """
    The model may repeat a call.
    """
    limits: NotRequired[list[Limit]]
    """
    Count calls, or add up an argument, across jobs and workers.
    """
    name: str
    """
    Its name.
    """
    on_breach: NotRequired[Literal["hold", "refuse"]]
    """
    hold, the default, waits for the project's approval. refuse tells the model that the call was not sent.
    """
    parameters: NotRequired[dict[str, Any]]
    """
    JSON Schema of the arguments, which are an object. Default: no arguments.
    """
    pin: NotRequired[dict[str, Any]]
    """
    Fills arguments that the model never sees. Maps an argument to subject, tenant_id, context.NAME, trigger:POINTER or {"value": …}.
    """
    sources: NotRequired[dict[str, list[str]]]
    """
    Maps an argument to the places where its value may have come from: request, context.NAME, trigger:POINTER or TOOL:POINTER.
    """


class RerunUsage(TypedDict):
    cost: NotRequired[float]
    """
    Of the calls whose model had a price. Absent if none had.
    """
    jobs: int
    """
    How many reruns there were.
    """
    total_tokens: int
    """
    Their input and output tokens.
    """


class Resolution(TypedDict):
    outcome: Literal["succeeded", "failed"]
    """
    failed means that the call did nothing, so it may be made again and counts toward no limit.
    """
    resolved_by: NotRequired[str]
    """
    Who found out, by your own id. Default: key:KEY_ID.
    """


class ResultReceipt(TypedDict):
    changed: bool
    """
    False if the call had the same result already, so that this request changed nothing.
    """


class RetriedJob(TypedDict):
    job_id: str
    """
    The failed job.
    """
    retried_by: str
    """
    The job that carries it on.
    """


class RetryRequest(TypedDict):
    agent: NotRequired[str]
    """
    The agent's name.
    """
    agent_version: NotRequired[int]
    """
    Each agent counts its own versions, so send agent too.
    """
    callback_status: NotRequired[Literal["pending", "delivered", "failed"]]
    """
    Only the jobs whose callback has this status.
    """
    cursor: NotRequired[str]
    """
    The next_cursor of the answer before.
    """
    error_code: NotRequired[str]
    """
    Such as timeout or model_error.
    """
    job_ids: NotRequired[list[str]]
    """
    The jobs to retry. Without it, since is required, and the filters select among the failed jobs that have not been retried.
    """
    limit: NotRequired[int]
    """
    How many of the jobs that match to take, newest first. Default 100.
    """
    parent_job_id: NotRequired[str]
    """
    The job that called this one as a subagent.
    """
    query: NotRequired[str]
    """
    Only jobs whose query contains this text, in any case. A page searches at most 10,000 jobs, so follow next_cursor even if it is empty.
    """
    run_before: NotRequired[str]
    """
    Only jobs whose run_at is before this time.
    """
    session_id: NotRequired[str]
    """
    The conversation. Submit with it to add a turn.
    """
    short_id: NotRequired[str]
    """
    Only jobs whose id ends in these 8 characters, which is how the console shows it.
    """
    since: NotRequired[str]
    """
    Made at or after this time.
    """
    source: NotRequired[Literal["api", "schedule", "trigger", "subagent", "rerun", "follow_up"]]
    """
    What started the job. Reruns are listed only if this, source_id or session_id selects them.
    """
    source_id: NotRequired[str]
    """
    A schedule, a trigger, or the job whose reruns or follow-ups to list.
    """
    status: NotRequired[Literal["scheduled", "queued", "running", "waiting", "completed", "failed", "cancelled"]]
    """
    Scheduled jobs are listed soonest first.
    """
    subject: NotRequired[str]
    """
    The end-user, by your own id.
    """
    tenant_id: NotRequired[str]
    """
    The end-user's organisation. The same subject in two tenants is two people.
    """
    tool_errors: NotRequired[bool | None]
    """
    true: only jobs in which a tool's result was an error. false: only the others.
    """
    until: NotRequired[str]
    """
    Made before this time.
    """


class Retrying(TypedDict):
    attempts: int
    """
    How many attempts have failed.
    """
    reason: str
    """
    Why the latest attempt failed.
    """
    since: str
    """
    When the first one failed.
    """


class Rotated(TypedDict):
    previousSecretUntil: str
    """
    Until then, requests are signed with the previous secret too.
    """
    secret: str
    """
    The signing secret. It is shown only this once.
    """


class Rotation(TypedDict):
    overlap_seconds: NotRequired[int]
    """
    How long the old secret keeps signing. Default: 24 hours. 0 ends all earlier secrets at once.
    """


class RunProblem(TypedDict):
    code: Literal["subject_disabled", "agent_unavailable", "required_tool_unavailable", "last_run_open", "backlog_full"]
    """
    What stands in the way.
    """
    message: str
    """
    The same in words, with the fix.
    """


class ScheduleDefinition(TypedDict):
    agent: str
    """
    The agent's name.
    """
    callback_secret: NotRequired[str]
    """
    Signs the callback. Without it the callback is unsigned. It is never returned.
    """
    callback_url: NotRequired[str]
    """
    Gets one POST when the job has ended. HTTPS, or in development HTTP on localhost.
    """
    cron: str
    """
    Five fields, as in Unix cron.
    """
    inputs: NotRequired[dict[str, Any]]
    """
    The agent's own inputs.
    """
    metadata: NotRequired[dict[str, Any]]
    """
    An object of yours, of at most 16 KiB, which comes back in the job and its callback.
    """
    name: NotRequired[str]
    """
    Its name.
    """
    paused: NotRequired[bool]
    """
    Absent: it stays as it is, so that a deploy does not undo a pause.
    """
    query: str
    """
    What the agent is asked, in words.
    """
    required_tools: NotRequired[list[str]]
    """
    A run that cannot reach one of these fails at once.
    """
    run_as: Grant
    """
    The grant that each run has: the end-user that it acts for, and the most that it may reach.
    """
    session: NotRequired[Literal["new", "same"]]
    """
    new, the default, starts a session for each run. same continues the last run's, so the agent remembers its earlier runs.
    """
    timezone: str
    """
    An IANA name, such as Europe/Berlin.
    """
    visible_to_subject: NotRequired[bool]
    """
    Lets the tokens of run_as's subject read the runs, without metadata or a trigger's body.
    """


class SchedulePatch(TypedDict):
    agent: NotRequired[str | None]
    """
    The agent's name.
    """
    callback_secret: NotRequired[str | None]
    """
    Signs the callback. Without it the callback is unsigned. It is never returned.
    """
    callback_url: NotRequired[str | None]
    """
    Gets one POST when the job has ended. HTTPS, or in development HTTP on localhost.
    """
    cron: NotRequired[str | None]
    """
    Five fields, as in Unix cron.
    """
    inputs: NotRequired[dict[str, Any] | None]
    """
    The agent's own inputs.
    """
    metadata: NotRequired[dict[str, Any] | None]
    """
    An object of yours, of at most 16 KiB, which comes back in the job and its callback.
    """
    name: NotRequired[str | None]
    """
    Its name.
    """
    query: NotRequired[str | None]
    """
    What the agent is asked, in words.
    """
    required_tools: NotRequired[list[str] | None]
    """
    A run that cannot reach one of these fails at once.
    """
    run_as: NotRequired[Grant]
    """
    The grant that each run has: the end-user that it acts for, and the most that it may reach.
    """
    session: NotRequired[Literal["new", "same"]]
    """
    new, the default, starts a session for each run. same continues the last run's, so the agent remembers its earlier runs.
    """
    timezone: NotRequired[str | None]
    """
    An IANA name, such as Europe/Berlin.
    """
    visible_to_subject: NotRequired[bool | None]
    """
    Lets the tokens of run_as's subject read the runs, without metadata or a trigger's body.
    """


class ScheduleSpec(TypedDict):
    agent: str
    """
    The agent's name.
    """
    callback_secret: NotRequired[str]
    """
    Signs the callback. Without it the callback is unsigned. It is never returned.
    """
    callback_url: NotRequired[str]
    """
    Gets one POST when the job has ended. HTTPS, or in development HTTP on localhost.
    """
    cron: str
    """
    Five fields, as in Unix cron.
    """
    inputs: NotRequired[dict[str, Any]]
    """
    The agent's own inputs.
    """
    metadata: NotRequired[dict[str, Any]]
    """
    An object of yours, of at most 16 KiB, which comes back in the job and its callback.
    """
    name: NotRequired[str]
    """
    Its name.
    """
    query: str
    """
    What the agent is asked, in words.
    """
    required_tools: NotRequired[list[str]]
    """
    A run that cannot reach one of these fails at once.
    """
    run_as: Grant
    """
    The grant that each run has: the end-user that it acts for, and the most that it may reach.
    """
    session: NotRequired[Literal["new", "same"]]
    """
    new, the default, starts a session for each run. same continues the last run's, so the agent remembers its earlier runs.
    """
    timezone: str
    """
    An IANA name, such as Europe/Berlin.
    """
    visible_to_subject: NotRequired[bool]
    """
    Lets the tokens of run_as's subject read the runs, without metadata or a trigger's body.
    """


class Session(TypedDict):
    created_at: str
    """
    When it was created.
    """
    session_id: str
    """
    The conversation. Submit with it to add a turn.
    """
    subject: str | None
    """
    The end-user, by your own id.
    """
    tenant_id: str | None
    """
    The end-user's organisation. The same subject in two tenants is two people.
    """
    turns: int
    """
    How many jobs the session has had.
    """
    updated_at: str
    """
    When it last changed.
    """


class SkippedJob(TypedDict):
    job_id: str
    """
    The job that was selected.
    """
    reason: str
    """
    Why it was left as it was.
    """


class SkippedRun(TypedDict):
    code: Literal["subject_disabled", "last_run_open"]
    """
    Why it was skipped.
    """
    due_at: str
    """
    When the run was due.
    """


class Subject(TypedDict):
    all_tenants: bool
    """
    The id is disabled in every tenant.
    """
    disabled: bool
    """
    Whether its tokens and runs are refused.
    """
    disabled_at: str | None
    """
    When it was disabled.
    """
    subject: str
    """
    The end-user, by your own id.
    """
    tenant_id: str | None
    """
    The end-user's organisation. The same subject in two tenants is two people.
    """


class TestCall(TypedDict):
    arguments: NotRequired[dict[str, Any]]
    """
    They must match the tool's parameters. Default: none.
    """
    context: NotRequired[dict[str, Any]]
    """
    Passed to the handler as it is.
    """
    roles: NotRequired[list[str]]
    """
    Passed to the handler as they are.
    """
    scope: NotRequired[str]
    """
    Passed to the handler as it is.
    """
    subject: str
    """
    The end-user for whom the handler acts.
    """
    tenant_id: NotRequired[str]
    """
    The end-user's organisation. The same subject in two tenants is two people.
    """


class TextDelta(TypedDict):
    reset: NotRequired[bool]
    """
    The model call starts again: drop the text since the last stored event.
    """
    text: str
    """
    The next piece of the reply.
    """


class Token(TypedDict):
    access_token: str
    """
    Send it in Authorization: Bearer.
    """
    expires_in: int
    """
    How many seconds it is valid for.
    """
    token_type: Literal["Bearer"]
    """
    Always Bearer.
    """


class TokenRequest(TypedDict):
    allowed_agents: NotRequired[list[str]]
    """
    The agents that a token may submit to, or ["*"] for all. Absent: only the built-in ones. A run_as ignores it.
    """
    allowed_tools: NotRequired[list[str]]
    """
    Absent: all that the capabilities reach. Empty: none.
    """
    capabilities: NotRequired[
        list[Literal["webhook_tools", "client_tools", "mcp_tools", "subagents", "follow_ups", "approvals"]]
    ]
    """
    Default: none.
    """
    context: NotRequired[dict[str, Any]]
    """
    Facts that your backend vouches for, at most 4 KiB. The model is told them, guards can use them, and they are signed into calls.
    """
    expires_in: NotRequired[int]
    """
    Seconds. Default 900.
    """
    roles: NotRequired[list[str]]
    """
    Passed to your handlers as they are.
    """
    scope: NotRequired[str]
    """
    Passed to your handlers as it is.
    """
    subject: str
    """
    The end-user, by your own id. Required, except on a trigger that has subject_from.
    """
    tenant_id: NotRequired[str]
    """
    The end-user's organisation. The same subject in two tenants is two people.
    """
    timezone: NotRequired[str]
    """
    The end-user's IANA time zone, such as Europe/Berlin. The model is told the time in it, and follow-ups are set in it. Default: UTC, or a schedule's own.
    """


class ToolCallBody(TypedDict):
    approval: NotRequired[CallApproval]
    """
    Only on a call that was held and approved.
    """
    arguments: dict[str, Any]
    """
    The arguments that the model gave the tool.
    """
    call_id: str
    """
    Unique, and the same on every retry.
    """
    context: NotRequired[dict[str, Any]]
    """
    The grant's context, if it has one.
    """
    job_id: str
    """
    The job's id.
    """
    result_url: NotRequired[str]
    """
    Only for an async tool: where to post the result after answering 202. It is a secret, and the same on every retry.
    """
    roles: list[str]
    """
    The grant's `roles`, to which Nightshift gives no meaning.
    """
    root_job_id: str
    """
    The same as job_id, except in a subagent's call, where it is the job at the top.
    """
    scope: str | None
    """
    The grant's `scope`, to which Nightshift gives no meaning.
    """
    session_id: str
    """
    The conversation. Submit with it to add a turn.
    """
    source: Literal["api", "schedule", "trigger", "follow_up"]
    """
    What started the job at the top.
    """
    subject: str
    """
    The end-user, by your own id.
    """
    tenant_id: str | None
    """
    The end-user's organisation. The same subject in two tenants is two people.
    """
    tool: str
    """
    The tool's name.
    """


ToolDefinition = TypedDict(
    "ToolDefinition",
    {
        "allow_repeats": NotRequired[bool],
        "approval_timeout_seconds": NotRequired[int],
        "approval_when": NotRequired[dict[str, Any]],
        "approver": NotRequired[Literal["project", "subject"]],
        "async": NotRequired[bool],
        "description": NotRequired[str],
        "idempotent": NotRequired[bool],
        "limits": NotRequired[list[Limit]],
        "max_concurrency": NotRequired[int],
        "name": NotRequired[str],
        "on_breach": NotRequired[Literal["hold", "refuse"]],
        "parameters": NotRequired[dict[str, Any]],
        "pin": NotRequired[dict[str, Any]],
        "requires_approval": NotRequired[bool],
        "result_timeout_seconds": NotRequired[int],
        "secret": NotRequired[str],
        "sources": NotRequired[dict[str, list[str]]],
        "timeout_seconds": NotRequired[int],
        "url": str,
    },
)


class ToolResult(TypedDict):
    is_error: NotRequired[bool]
    """
    Whether the model is told that the call failed.
    """
    result: Any
    """
    Text, or any JSON. The model is shown the first 20,000 characters.
    """


class ToolRules(TypedDict):
    allow_repeats: NotRequired[bool]
    """
    Lets a job make the same call again once another side effect has succeeded, as in lock, unlock, lock.
    """
    approval_timeout_seconds: NotRequired[int]
    """
    An approval counts as denied after this. Default: 24 hours.
    """
    approval_when: NotRequired[dict[str, Any]]
    """
    A JSON Schema. Holds only the calls whose arguments match it, or cannot be judged by it. It turns requires_approval on.
    """
    approver: NotRequired[Literal["project", "subject"]]
    """
    project, the default: only an admin or an operator key decides. subject: the end-user's token may too.
    """
    limits: NotRequired[list[Limit]]
    """
    Count calls, or add up an argument, across jobs and workers.
    """
    on_breach: NotRequired[Literal["hold", "refuse"]]
    """
    hold, the default, waits for the project's approval. refuse tells the model that the call was not sent.
    """
    parameters: NotRequired[dict[str, Any]]
    """
    The schema of its arguments, against which the names in its guards are checked.
    """
    pin: NotRequired[dict[str, Any]]
    """
    Fills arguments that the model never sees. Maps an argument to subject, tenant_id, context.NAME, trigger:POINTER or {"value": …}.
    """
    requires_approval: NotRequired[bool]
    """
    Holds calls until they are approved.
    """
    sources: NotRequired[dict[str, list[str]]]
    """
    Maps an argument to the places where its value may have come from: request, context.NAME, trigger:POINTER or TOOL:POINTER.
    """


class ToolSpec(TypedDict):
    allow_repeats: NotRequired[bool]
    """
    Lets a job make the same call again once another side effect has succeeded, as in lock, unlock, lock.
    """
    description: NotRequired[str]
    """
    Tells the model when to call the tool.
    """
    idempotent: NotRequired[bool]
    """
    Calling it twice does no harm, so the model may repeat a call.
    """
    name: str
    """
    Its name.
    """
    parameters: NotRequired[dict[str, Any]]
    """
    JSON Schema of the arguments, which are an object. Default: no arguments.
    """


class Trial(TypedDict):
    call_id: str
    """
    The tool call's id, which is the same on every attempt.
    """
    duration_ms: float
    """
    How long it took, in milliseconds.
    """
    error: str | None
    """
    Why no answer came, or why it broke off.
    """
    outcome: Literal["succeeded", "failed", "unknown"]
    """
    As a job would count it. An async tool's 202 has succeeded.
    """
    response: str
    """
    The first 4,000 characters of the reply.
    """
    status_code: int | None
    """
    Null if no answer came.
    """


class Trigger(TypedDict):
    agent: str
    """
    The agent's name.
    """
    callback_url: NotRequired[str]
    """
    Gets one POST when the job has ended. HTTPS, or in development HTTP on localhost.
    """
    created_at: str
    """
    When it was created.
    """
    id: str
    """
    Its id, which never changes.
    """
    inputs: NotRequired[dict[str, Any]]
    """
    The agent's own inputs.
    """
    match: NotRequired[dict[str, list[Any]]]
    """
    Maps a JSON pointer into the body, or header:NAME, to its allowed values. null allows a missing value. An event that fails any entry gets 200 and starts no job.
    """
    metadata: NotRequired[dict[str, Any]]
    """
    An object of yours, of at most 16 KiB, which comes back in the job and its callback.
    """
    name: NotRequired[str]
    """
    Its name.
    """
    problem: RunProblem | None
    """
    Why the trigger cannot run now, or null if it can.
    """
    query: str
    """
    What the agent is asked, in words.
    """
    rate_limit_per_minute: NotRequired[int]
    """
    How many jobs start in a minute. A signed event past it is held, and starts in its turn. Default 300.
    """
    required_tools: NotRequired[list[str]]
    """
    A run that cannot reach one of these fails at once.
    """
    run_as: Grant
    """
    The grant that each run has: the end-user that it acts for, and the most that it may reach.
    """
    signature: Literal["hmac", "standard", "github", "stripe", "slack", "shopify", "none"]
    """
    How the trigger's sender signs its requests.
    """
    subject_from: NotRequired[str]
    """
    A JSON pointer to the subject in the verified body, in place of run_as.subject. A shopify trigger may use header:X-Shopify-Shop-Domain.
    """
    subject_prefix: NotRequired[str]
    """
    Put in front of the value at subject_from.
    """
    tenant_from: NotRequired[str]
    """
    Like subject_from, in place of run_as.tenant_id.
    """
    url: str
    """
    Empty for an operator key, because posting to it can start a run.
    """
    visible_to_subject: bool
    """
    Whether the tokens of run_as's subject can read the runs.
    """


class TriggerAnswer(TypedDict):
    challenge: NotRequired[str]
    """
    The answer to Slack's url_verification.
    """
    duplicate: NotRequired[bool]
    """
    An earlier delivery started the job.
    """
    ignored: NotRequired[bool]
    """
    The request started no job. The trigger's list of requests says why.
    """
    job_id: NotRequired[str]
    """
    Absent if the request started no job.
    """
    run_at: NotRequired[str]
    """
    Set if the job is held: the earliest that it starts.
    """


class TriggerPatch(TypedDict):
    agent: NotRequired[str | None]
    """
    The agent's name.
    """
    callback_secret: NotRequired[str | None]
    """
    Signs the callback. Without it the callback is unsigned. It is never returned.
    """
    callback_url: NotRequired[str | None]
    """
    Gets one POST when the job has ended. HTTPS, or in development HTTP on localhost.
    """
    inputs: NotRequired[dict[str, Any] | None]
    """
    The agent's own inputs.
    """
    match: NotRequired[dict[str, Any] | None]
    """
    Maps a JSON pointer into the body, or header:NAME, to its allowed values. null allows a missing value. An event that fails any entry gets 200 and starts no job.
    """
    metadata: NotRequired[dict[str, Any] | None]
    """
    An object of yours, of at most 16 KiB, which comes back in the job and its callback.
    """
    name: NotRequired[str | None]
    """
    Its name.
    """
    query: NotRequired[str | None]
    """
    What the agent is asked, in words.
    """
    rate_limit_per_minute: NotRequired[int | None]
    """
    How many jobs start in a minute. A signed event past it is held, and starts in its turn. Default 300.
    """
    required_tools: NotRequired[list[str] | None]
    """
    A run that cannot reach one of these fails at once.
    """
    run_as: NotRequired[Grant]
    """
    The grant that each run has: the end-user that it acts for, and the most that it may reach.
    """
    subject_from: NotRequired[str | None]
    """
    A JSON pointer to the subject in the verified body, in place of run_as.subject. A shopify trigger may use header:X-Shopify-Shop-Domain.
    """
    subject_prefix: NotRequired[str | None]
    """
    Put in front of the value at subject_from.
    """
    tenant_from: NotRequired[str | None]
    """
    Like subject_from, in place of run_as.tenant_id.
    """
    visible_to_subject: NotRequired[bool | None]
    """
    Lets the tokens of run_as's subject read the runs, without metadata or a trigger's body.
    """


class TriggerRequest(TypedDict):
    agent: str
    """
    The agent's name.
    """
    callback_secret: NotRequired[str]
    """
    Signs the callback. Without it the callback is unsigned. It is never returned.
    """
    callback_url: NotRequired[str]
    """
    Gets one POST when the job has ended. HTTPS, or in development HTTP on localhost.
    """
    inputs: NotRequired[dict[str, Any]]
    """
    The agent's own inputs.
    """
    match: NotRequired[dict[str, list[Any]]]
    """
    Maps a JSON pointer into the body, or header:NAME, to its allowed values. null allows a missing value. An event that fails any entry gets 200 and starts no job.
    """
    metadata: NotRequired[dict[str, Any]]
    """
    An object of yours, of at most 16 KiB, which comes back in the job and its callback.
    """
    name: NotRequired[str]
    """
    Its name.
    """
    query: str
    """
    What the agent is asked, in words.
    """
    rate_limit_per_minute: NotRequired[int]
    """
    How many jobs start in a minute. A signed event past it is held, and starts in its turn. Default 300.
    """
    required_tools: NotRequired[list[str]]
    """
    A run that cannot reach one of these fails at once.
    """
    run_as: Grant
    """
    The grant that each run has: the end-user that it acts for, and the most that it may reach.
    """
    secret: NotRequired[str]
    """
    Required at creation where the sender issues it: stripe, slack and shopify. Otherwise generated if absent. It cannot be changed.
    """
    signature: NotRequired[Literal["hmac", "standard", "github", "stripe", "slack", "shopify", "none"]]
    """
    Default: hmac. It cannot be changed.
    """
    subject_from: NotRequired[str]
    """
    A JSON pointer to the subject in the verified body, in place of run_as.subject. A shopify trigger may use header:X-Shopify-Shop-Domain.
    """
    subject_prefix: NotRequired[str]
    """
    Put in front of the value at subject_from.
    """
    tenant_from: NotRequired[str]
    """
    Like subject_from, in place of run_as.tenant_id.
    """
    visible_to_subject: NotRequired[bool]
    """
    Lets the tokens of run_as's subject read the runs, without metadata or a trigger's body.
    """


class UnavailableTool(TypedDict):
    count: NotRequired[int]
    """
    With the name *: how many further tools were left out for this reason.
    """
    name: str
    """
    A tool, SERVER__* for all of an MCP server's, or * for further tools that are only counted.
    """
    reason: str
    """
    Why the job could not reach it.
    """


class UnknownCall(TypedDict):
    agent: str
    """
    The agent's name.
    """
    arguments: dict[str, Any]
    """
    The arguments that the model gave the tool.
    """
    call_id: str
    """
    The tool call's id, which is the same on every attempt.
    """
    created_at: str
    """
    When the outcome became unknown.
    """
    job_id: str
    """
    The job's id.
    """
    outcome: Literal["unknown", "succeeded", "failed"]
    """
    unknown until the call is resolved.
    """
    reason: str
    """
    Why its outcome is unknown.
    """
    resolved_at: NotRequired[str]
    """
    When it was resolved.
    """
    resolved_by: NotRequired[str]
    """
    Who resolved it.
    """
    session_id: str
    """
    The conversation. Submit with it to add a turn.
    """
    subject: str | None
    """
    The end-user, by your own id.
    """
    tenant_id: str | None
    """
    The end-user's organisation. The same subject in two tenants is two people.
    """
    tool: str
    """
    The tool's name.
    """


class Usage(TypedDict):
    cached_tokens: int
    """
    Input tokens read from the provider's prompt cache.
    """
    estimated: NotRequired[bool]
    """
    The provider reported no counts for at least one call.
    """
    input_tokens: int
    """
    All input tokens, cached ones included.
    """
    output_tokens: int
    """
    The tokens that the model wrote.
    """
    total_tokens: int
    """
    Input and output tokens together.
    """


class UsageRow(TypedDict):
    agent: NotRequired[str]
    """
    The agent's name.
    """
    agent_version: NotRequired[int]
    """
    Absent for built-in agents, and for jobs from before there were versions.
    """
    cached_tokens: int
    """
    Input tokens read from the provider's prompt cache.
    """
    completed: int
    """
    How many of the jobs completed.
    """
    cost: NotRequired[float]
    """
    Of the calls whose model had a price. Absent if none had.
    """
    day: NotRequired[str]
    """
    In UTC.
    """
    estimated: NotRequired[bool]
    """
    The provider reported no counts for at least one call.
    """
    failed: int
    """
    How many of the jobs failed.
    """
    failure_rate: NotRequired[float]
    """
    failed / (completed + failed). Absent if both are 0.
    """
    input_tokens: int
    """
    All input tokens, cached ones included.
    """
    jobs: int
    """
    How many jobs the row covers.
    """
    latency_mean_ms: NotRequired[float]
    """
    Of the completed jobs.
    """
    latency_p50_ms: NotRequired[float]
    """
    Of the completed jobs, in a report that is grouped or filtered by agent_version.
    """
    latency_p95_ms: NotRequired[float]
    """
    As latency_p50_ms.
    """
    model: NotRequired[str]
    """
    A job that used several models counts under each, with what it took from that one.
    """
    model_calls: int
    """
    How many times a model replied.
    """
    output_tokens: int
    """
    The tokens that the model wrote.
    """
    reruns: NotRequired[RerunUsage]
    """
    What the group's reruns used, which the other figures leave out. Absent if it has none.
    """
    subject: NotRequired[str]
    """
    Absent for erased subjects, and for jobs that had none.
    """
    tenant_id: NotRequired[str]
    """
    The end-user's organisation. The same subject in two tenants is two people.
    """
    total_tokens: int
    """
    Input and output tokens together.
    """
    unpriced_tokens: int
    """
    The tokens that cost leaves out, because their model had no price.
    """


class UserLimits(TypedDict):
    open_jobs: NotRequired[int]
    """
    Jobs that tokens submitted, and that are due and have not ended. Default: 100 for a subject, and no limit for a tenant.
    """
    scheduled_jobs: NotRequired[int]
    """
    Jobs that wait for their time: follow-ups, and those that tokens submitted with run_at. Default: 100 for a subject, and no limit for a tenant.
    """
    submits_per_minute: NotRequired[int]
    """
    For each API process. Default: no limit.
    """
    tokens_per_day: NotRequired[int]
    """
    Input and output tokens of the jobs that were started since midnight UTC. Default: no limit.
    """


class Watch(TypedDict):
    created_at: str
    """
    When it was created.
    """
    id: str
    """
    Its id, which never changes.
    """
    publishers: NotRequired[list[str]]
    """
    Only changes to documents of these publishers.
    """
    words: NotRequired[list[str]]
    """
    Only changes that added, removed or reworded a passage with one of these words or phrases, in any case.
    """


class WatchFilter(TypedDict):
    publishers: NotRequired[list[str]]
    """
    Only changes to documents of these publishers.
    """
    words: NotRequired[list[str]]
    """
    Only changes that added, removed or reworded a passage with one of these words or phrases, in any case.
    """


WebhookTool = TypedDict(
    "WebhookTool",
    {
        "allow_repeats": NotRequired[bool],
        "approval_timeout_seconds": NotRequired[int],
        "approval_when": NotRequired[dict[str, Any]],
        "approver": NotRequired[Literal["project", "subject"]],
        "async": NotRequired[bool],
        "created_at": str,
        "description": NotRequired[str],
        "failing_since": str | None,
        "id": str,
        "idempotent": NotRequired[bool],
        "limits": NotRequired[list[Limit]],
        "max_concurrency": NotRequired[int],
        "name": str,
        "on_breach": NotRequired[Literal["hold", "refuse"]],
        "parameters": NotRequired[dict[str, Any]],
        "pin": NotRequired[dict[str, Any]],
        "requires_approval": NotRequired[bool],
        "result_timeout_seconds": NotRequired[int],
        "sources": NotRequired[dict[str, list[str]]],
        "timeout_seconds": NotRequired[int],
        "url": str,
    },
)


WebhookToolPatch = TypedDict(
    "WebhookToolPatch",
    {
        "allow_repeats": NotRequired[bool | None],
        "approval_timeout_seconds": NotRequired[int | None],
        "approval_when": NotRequired[dict[str, Any] | None],
        "approver": NotRequired[Literal["project", "subject"]],
        "async": NotRequired[bool | None],
        "description": NotRequired[str | None],
        "idempotent": NotRequired[bool | None],
        "limits": NotRequired[list[Limit] | None],
        "max_concurrency": NotRequired[int | None],
        "name": NotRequired[str | None],
        "on_breach": NotRequired[Literal["hold", "refuse"]],
        "parameters": NotRequired[dict[str, Any] | None],
        "pin": NotRequired[dict[str, Any] | None],
        "requires_approval": NotRequired[bool | None],
        "result_timeout_seconds": NotRequired[int | None],
        "sources": NotRequired[dict[str, Any] | None],
        "timeout_seconds": NotRequired[int | None],
        "url": NotRequired[str | None],
    },
)


WebhookToolSpec = TypedDict(
    "WebhookToolSpec",
    {
        "allow_repeats": NotRequired[bool],
        "approval_timeout_seconds": NotRequired[int],
        "approval_when": NotRequired[dict[str, Any]],
        "approver": NotRequired[Literal["project", "subject"]],
        "async": NotRequired[bool],
        "description": NotRequired[str],
        "idempotent": NotRequired[bool],
        "limits": NotRequired[list[Limit]],
        "max_concurrency": NotRequired[int],
        "name": str,
        "on_breach": NotRequired[Literal["hold", "refuse"]],
        "parameters": NotRequired[dict[str, Any]],
        "pin": NotRequired[dict[str, Any]],
        "requires_approval": NotRequired[bool],
        "result_timeout_seconds": NotRequired[int],
        "sources": NotRequired[dict[str, list[str]]],
        "timeout_seconds": NotRequired[int],
        "url": str,
    },
)


class Workflow(TypedDict):
    attempt: int | None
    """
    The pending activity's attempt.
    """
    history_bytes: int
    """
    The size of the workflow's history.
    """
    history_events: int
    """
    How many events the workflow's history has.
    """
    pending_activity: str | None
    """
    The ordinary activity that is running, if there is one.
    """
    phase: Literal["absent", "running", "waiting", "delivering", "done", "unknown"]
    """
    absent: not started yet, or past Temporal's retention. unknown: no worker answered.
    """
    run_id: NotRequired[str]
    """
    The id of the workflow's current run.
    """
    status: NotRequired[str]
    """
    Temporal's own, such as running or completed.
    """
    temporal_ui_url: str | None
    """
    The workflow's page in Temporal UI, if its address is set.
    """
    waiting_for: NotRequired[
        Literal[
            "turn", "approval", "client_tool", "subagents", "worker", "tool_result", "tool_retry", "tool_concurrency"
        ]
    ]
    """
    What the job waits for.
    """
    workflow_id: str
    """
    The workflow's id in Temporal.
    """


class CancelReport(TypedDict):
    cancelled: list[str]
    """
    The ids of the jobs that it cancelled.
    """
    next_cursor: str | None
    """
    Set if more jobs may match: send the request again with it as cursor.
    """
    skipped: list[SkippedJob]
    """
    The jobs that had ended, or do not exist.
    """


class Entry(TypedDict):
    approved: NotRequired[bool]
    """
    Whether the call may be sent.
    """
    approver: NotRequired[Literal["project", "subject"]]
    """
    Of approval.requested: who may decide.
    """
    arguments: NotRequired[dict[str, Any]]
    """
    The arguments that the model gave the tool.
    """
    attachments: NotRequired[list[File]]
    """
    The files of a query, or those that a tool answered with.
    """
    attempts: NotRequired[int]
    """
    Of model.retrying and tool.retrying: how many attempts have failed.
    """
    call_id: NotRequired[str]
    """
    The tool call's id, which is the same on every attempt.
    """
    child_job_id: NotRequired[str]
    """
    The subagent's job.
    """
    created_at: str
    """
    When it was created.
    """
    decided_by: NotRequired[str]
    """
    Of approval.decided. Absent if the request expired.
    """
    duration_ms: NotRequired[float]
    """
    How long it took, in milliseconds.
    """
    expires_at: NotRequired[str]
    """
    When it expires.
    """
    follow_up: NotRequired[bool]
    """
    Of job.accepted: the agent wrote this request to itself, so do not show it as the user's words.
    """
    inputs: NotRequired[dict[str, Any]]
    """
    The agent's own inputs, as its `input_schema` describes them.
    """
    is_error: NotRequired[bool]
    """
    Whether the model is told that the call failed.
    """
    job_id: str
    """
    The job's id.
    """
    model: NotRequired[str]
    """
    The model that answered or failed.
    """
    outcome: NotRequired[Literal["succeeded", "failed", "unknown", "refused", "withheld", "dropped"]]
    """
    Of a tool call. A refused, withheld or dropped call was never sent.
    """
    payload: NotRequired[str]
    """
    A trigger's body. Never shown to a token.
    """
    raw_arguments: NotRequired[str]
    """
    What the model wrote in place of arguments, if that is not a JSON object.
    """
    reason: NotRequired[str]
    """
    Of model.retrying and tool.retrying: why the latest attempt failed. Of approval.requested: why the call is held. Of tool.pending: why no 202 was seen.
    """
    result: NotRequired[str]
    """
    Of tool.returned: what the model is told.
    """
    retry_at: NotRequired[str]
    """
    Of tool.retrying: when the call is sent again.
    """
    retry_of: NotRequired[str]
    """
    Of job.accepted: the failed job whose request this repeats.
    """
    role: NotRequired[Literal["user", "assistant", "tool"]]
    """
    Who speaks in this step.
    """
    seq: int
    """
    The step's number in its job, and its event's id in a stream.
    """
    since: NotRequired[str]
    """
    Of model.retrying and tool.retrying: when the first one failed.
    """
    text: NotRequired[str]
    """
    A query, a reply, a note, a summary or a model's error.
    """
    tool: NotRequired[str]
    """
    The tool's name.
    """
    tool_kind: NotRequired[Literal["builtin", "webhook", "subagent", "mcp", "client", "follow_up", "recorded"]]
    """
    Where the tool runs.
    """
    type: Literal[
        "job.accepted",
        "message",
        "tool.called",
        "tool.returned",
        "tool.queued",
        "tool.retrying",
        "tool.resent",
        "tool.pending",
        "client_tool.requested",
        "approval.requested",
        "approval.decided",
        "repair.requested",
        "context.compacted",
        "model.retrying",
        "model.failed",
    ]
    """
    What happened.
    """
    undelivered: NotRequired[bool]
    """
    Of tool.returned: the tool never took the call, because it could not be reached, was too busy, or the call was invalid.
    """
    usage: NotRequired[Usage]
    """
    The tokens that the model read and wrote.
    """


class Estimate(TypedDict):
    amount: float
    """
    The physician's fee in US dollars, the patient's share included. It leaves out what a hospital is paid.
    """
    capped: bool
    """
    The cap on imaging lowered the amount.
    """
    care_setting: Literal["office", "outpatient", "inpatient"]
    """
    The setting that was priced.
    """
    code: str
    """
    The code that was priced.
    """
    conversion_factor: float
    """
    Dollars for each relative value unit.
    """
    edition: str
    """
    The edition of the fee schedule.
    """
    global_period: str
    """
    Days of follow-up care that the fee includes (000, 010, 090), or XXX, YYY, ZZZ or MMM.
    """
    indices: FeeParts
    """
    The locality's geographic practice cost indices. Work has its floor.
    """
    locality: Locality | None
    """
    Null for the national amount, which is given when there is no ccn.
    """
    modifier: NotRequired[str]
    """
    The modifier that was priced.
    """
    multiplier: float
    """
    1, except for a service on both sides (modifier 50).
    """
    rvus: FeeParts
    """
    Relative value units. If the imaging cap applies, these are the cap's.
    """
    status: str
    """
    The fee schedule's status: A, R or T.
    """


class GuardReport(TypedDict):
    calls: list[GuardedCall]
    """
    Oldest first. A call that was sent at once, and still would be, is left out.
    """
    changed: int
    """
    How many would have been treated otherwise than they were.
    """
    held: int
    """
    How many would have been held.
    """
    judged: int
    """
    How many calls to webhook and MCP tools were judged.
    """
    pinned: int
    """
    How many would have been sent with another value.
    """
    refused: int
    """
    How many would have been refused.
    """


class Guards(TypedDict):
    allow_repeats: NotRequired[bool]
    """
    Lets a job make the same call again once another side effect has succeeded, as in lock, unlock, lock.
    """
    limits: NotRequired[list[Limit]]
    """
    Count calls, or add up an argument, across jobs and workers.
    """
    on_breach: NotRequired[Literal["hold", "refuse"]]
    """
    hold, the default, waits for the project's approval. refuse tells the model that the call was not sent.
    """
    pin: NotRequired[dict[str, Any]]
    """
    Fills arguments that the model never sees. Maps an argument to subject, tenant_id, context.NAME, trigger:POINTER or {"value": …}.
    """
    sources: NotRequired[dict[str, list[str]]]
    """
    Maps an argument to the places where its value may have come from: request, context.NAME, trigger:POINTER or TOOL:POINTER.
    """


class Job(TypedDict):
    agent: str
    """
    The agent's name.
    """
    agent_type: str
    """
    The agent's name with underscores.
    """
    agent_version: int | None
    """
    The version of the agent that it ran on. Null for a built-in agent, for a rerun on a given definition, and for a job from before there were versions.
    """
    callback: CallbackState | None
    """
    Null without a callback_url.
    """
    cost: NotRequired[float]
    """
    Of this job's own model calls, if each had a price. For the project key only.
    """
    created_at: str
    """
    When it was created.
    """
    decision: NotRequired[DecisionOutcome]
    """
    Only in the answer to a decision.
    """
    error: str | None
    """
    What went wrong, in words.
    """
    error_code: str | None
    """
    Why it failed or was cancelled, such as timeout or model_error.
    """
    finished_at: str | None
    """
    When it ended.
    """
    job_id: str
    """
    The job's id.
    """
    latency_ms: float | None
    """
    From acceptance, or from run_at, to the final state.
    """
    metadata: dict[str, Any] | None
    """
    An object of yours, of at most 16 KiB, which comes back in the job and its callback.
    """
    model: str | None
    """
    The model that gave the latest reply, which may be a fallback.
    """
    model_calls: int
    """
    How many times a model replied.
    """
    parent_job_id: str | None
    """
    The job that called this one as a subagent.
    """
    pending_approvals: NotRequired[list[Approval]]
    """
    When one job is read while it waits.
    """
    result: dict[str, Any] | None
    """
    Once completed: {"text": …}, or what the agent's output_schema describes.
    """
    retried_by: NotRequired[str]
    """
    The job that carries this failed one on.
    """
    retry_of: NotRequired[str]
    """
    The failed job that this one carries on.
    """
    retrying: Retrying | None
    """
    Set while a model call that failed is being made again.
    """
    run_at: str | None
    """
    When a job that was accepted for later is due.
    """
    session_id: str
    """
    The conversation. Submit with it to add a turn.
    """
    source: Literal["api", "schedule", "trigger", "subagent", "rerun", "follow_up"]
    """
    What started it.
    """
    source_id: str | None
    """
    The schedule, the trigger, the job that this is a rerun of, or the job that began this chain of follow-ups.
    """
    status: Literal["scheduled", "queued", "running", "waiting", "completed", "failed", "cancelled"]
    """
    completed, failed and cancelled are final.
    """
    subject: str | None
    """
    The end-user, by your own id.
    """
    tenant_id: str | None
    """
    The end-user's organisation. The same subject in two tenants is two people.
    """
    tool_errors: int
    """
    How many of this job's tool results are errors.
    """
    unavailable_tools: NotRequired[list[UnavailableTool]]
    """
    For the project key only.
    """
    unknown_calls: int
    """
    How many of this job's calls have an unknown outcome that nobody has resolved.
    """
    usage: Usage
    """
    This job's own; a subagent reports its own.
    """
    visible_to_subject: bool
    """
    Whether its subject's tokens can read it.
    """
    waiting: NotRequired[JobWait]
    """
    What the job waits for, while its status is waiting.
    """


class MCPServer(TypedDict):
    approval_except: NotRequired[list[str]]
    """
    Tools that need no approval, by the server's own names.
    """
    approval_timeout_seconds: NotRequired[int]
    """
    An approval counts as denied after this. Default: 24 hours.
    """
    approval_when: NotRequired[dict[str, Any]]
    """
    A JSON Schema. Holds only the calls whose arguments match it, or cannot be judged by it. It turns requires_approval on.
    """
    approver: NotRequired[Literal["project", "subject"]]
    """
    project, the default: only an admin or an operator key decides. subject: the end-user's token may too.
    """
    created_at: str
    """
    When it was created.
    """
    header_names: list[str]
    """
    The values are secret and never returned.
    """
    id: str
    """
    Its id, which never changes.
    """
    name: str
    """
    Its name.
    """
    requires_approval: NotRequired[bool]
    """
    Holds calls until they are approved.
    """
    tools: NotRequired[dict[str, Guards]]
    """
    The guards of its tools, by the server's own names.
    """
    url: str
    """
    An HTTPS address. In development, HTTP on localhost is allowed too.
    """


class MCPServerDefinition(TypedDict):
    approval_except: NotRequired[list[str]]
    """
    Tools that need no approval, by the server's own names.
    """
    approval_timeout_seconds: NotRequired[int]
    """
    An approval counts as denied after this. Default: 24 hours.
    """
    approval_when: NotRequired[dict[str, Any]]
    """
    A JSON Schema. Holds only the calls whose arguments match it, or cannot be judged by it. It turns requires_approval on.
    """
    approver: NotRequired[Literal["project", "subject"]]
    """
    project, the default: only an admin or an operator key decides. subject: the end-user's token may too.
    """
    header_names: NotRequired[list[str]]
    """
    Headers that keep their stored values. Any other that is not in headers is removed.
    """
    headers: NotRequired[dict[str, str]]
    """
    Sent with every request. Secret.
    """
    name: NotRequired[str]
    """
    Its tools are named NAME__TOOL.
    """
    requires_approval: NotRequired[bool]
    """
    Holds calls until they are approved.
    """
    tools: NotRequired[dict[str, Guards]]
    """
    The guards of its tools, by the server's own names.
    """
    url: str
    """
    Its streamable HTTP endpoint.
    """


class MCPServerSpec(TypedDict):
    approval_except: NotRequired[list[str]]
    """
    Tools that need no approval, by the server's own names.
    """
    approval_timeout_seconds: NotRequired[int]
    """
    An approval counts as denied after this. Default: 24 hours.
    """
    approval_when: NotRequired[dict[str, Any]]
    """
    A JSON Schema. Holds only the calls whose arguments match it, or cannot be judged by it. It turns requires_approval on.
    """
    approver: NotRequired[Literal["project", "subject"]]
    """
    project, the default: only an admin or an operator key decides. subject: the end-user's token may too.
    """
    headers: NotRequired[dict[str, str]]
    """
    Sent with every request. Secret.
    """
    name: str
    """
    Its tools are named NAME__TOOL.
    """
    requires_approval: NotRequired[bool]
    """
    Holds calls until they are approved.
    """
    tools: NotRequired[dict[str, Guards]]
    """
    The guards of its tools, by the server's own names.
    """
    url: str
    """
    Its streamable HTTP endpoint.
    """


class NewTrigger(TypedDict):
    agent: str
    """
    The agent's name.
    """
    callback_url: NotRequired[str]
    """
    Gets one POST when the job has ended. HTTPS, or in development HTTP on localhost.
    """
    created_at: str
    """
    When it was created.
    """
    id: str
    """
    Its id, which never changes.
    """
    inputs: NotRequired[dict[str, Any]]
    """
    The agent's own inputs.
    """
    match: NotRequired[dict[str, list[Any]]]
    """
    Maps a JSON pointer into the body, or header:NAME, to its allowed values. null allows a missing value. An event that fails any entry gets 200 and starts no job.
    """
    metadata: NotRequired[dict[str, Any]]
    """
    An object of yours, of at most 16 KiB, which comes back in the job and its callback.
    """
    name: NotRequired[str]
    """
    Its name.
    """
    problem: RunProblem | None
    """
    Why the trigger cannot run now, or null if it can.
    """
    query: str
    """
    What the agent is asked, in words.
    """
    rate_limit_per_minute: NotRequired[int]
    """
    How many jobs start in a minute. A signed event past it is held, and starts in its turn. Default 300.
    """
    required_tools: NotRequired[list[str]]
    """
    A run that cannot reach one of these fails at once.
    """
    run_as: Grant
    """
    The grant that each run has: the end-user that it acts for, and the most that it may reach.
    """
    secret: NotRequired[str]
    """
    The signing secret. It is shown only this once.
    """
    signature: Literal["hmac", "standard", "github", "stripe", "slack", "shopify", "none"]
    """
    How the trigger's sender signs its requests.
    """
    subject_from: NotRequired[str]
    """
    A JSON pointer to the subject in the verified body, in place of run_as.subject. A shopify trigger may use header:X-Shopify-Shop-Domain.
    """
    subject_prefix: NotRequired[str]
    """
    Put in front of the value at subject_from.
    """
    tenant_from: NotRequired[str]
    """
    Like subject_from, in place of run_as.tenant_id.
    """
    url: str
    """
    Empty for an operator key, because posting to it can start a run.
    """
    visible_to_subject: bool
    """
    Whether the tokens of run_as's subject can read the runs.
    """


class PageEntry(TypedDict):
    data: list[Entry]
    """
    This page's items.
    """
    next_cursor: str | None
    """
    Send it as `cursor` for the next page. Null on the last page.
    """
    prev_cursor: NotRequired[str]
    """
    Reads the page before this one. Absent on the first.
    """


class PageJob(TypedDict):
    data: list[Job]
    """
    This page's items.
    """
    next_cursor: str | None
    """
    Send it as `cursor` for the next page. Null on the last page.
    """
    prev_cursor: NotRequired[str]
    """
    Reads the page before this one. Absent on the first.
    """


class PageMCPServer(TypedDict):
    data: list[MCPServer]
    """
    This page's items.
    """
    next_cursor: str | None
    """
    Send it as `cursor` for the next page. Null on the last page.
    """
    prev_cursor: NotRequired[str]
    """
    Reads the page before this one. Absent on the first.
    """


class PagePolicy(TypedDict):
    data: list[Policy]
    """
    This page's items.
    """
    next_cursor: str | None
    """
    Send it as `cursor` for the next page. Null on the last page.
    """
    prev_cursor: NotRequired[str]
    """
    Reads the page before this one. Absent on the first.
    """


class PagePolicyChange(TypedDict):
    data: list[PolicyChange]
    """
    This page's items.
    """
    next_cursor: str | None
    """
    Send it as `cursor` for the next page. Null on the last page.
    """
    prev_cursor: NotRequired[str]
    """
    Reads the page before this one. Absent on the first.
    """


class PageSession(TypedDict):
    data: list[Session]
    """
    This page's items.
    """
    next_cursor: str | None
    """
    Send it as `cursor` for the next page. Null on the last page.
    """
    prev_cursor: NotRequired[str]
    """
    Reads the page before this one. Absent on the first.
    """


class PageSubject(TypedDict):
    data: list[Subject]
    """
    This page's items.
    """
    next_cursor: str | None
    """
    Send it as `cursor` for the next page. Null on the last page.
    """
    prev_cursor: NotRequired[str]
    """
    Reads the page before this one. Absent on the first.
    """


class PageTrigger(TypedDict):
    data: list[Trigger]
    """
    This page's items.
    """
    next_cursor: str | None
    """
    Send it as `cursor` for the next page. Null on the last page.
    """
    prev_cursor: NotRequired[str]
    """
    Reads the page before this one. Absent on the first.
    """


class PageUnknownCall(TypedDict):
    data: list[UnknownCall]
    """
    This page's items.
    """
    next_cursor: str | None
    """
    Send it as `cursor` for the next page. Null on the last page.
    """
    prev_cursor: NotRequired[str]
    """
    Reads the page before this one. Absent on the first.
    """


class PageUsageRow(TypedDict):
    data: list[UsageRow]
    """
    This page's items.
    """
    next_cursor: str | None
    """
    Send it as `cursor` for the next page. Null on the last page.
    """
    prev_cursor: NotRequired[str]
    """
    Reads the page before this one. Absent on the first.
    """


class PageWatch(TypedDict):
    data: list[Watch]
    """
    This page's items.
    """
    next_cursor: str | None
    """
    Send it as `cursor` for the next page. Null on the last page.
    """
    prev_cursor: NotRequired[str]
    """
    Reads the page before this one. Absent on the first.
    """


class PageWebhookTool(TypedDict):
    data: list[WebhookTool]
    """
    This page's items.
    """
    next_cursor: str | None
    """
    Send it as `cursor` for the next page. Null on the last page.
    """
    prev_cursor: NotRequired[str]
    """
    Reads the page before this one. Absent on the first.
    """


class Plan(TypedDict):
    changes: list[PlannedChange]
    """
    What differs between the file and the project.
    """
    kept: list[DefinitionName]
    """
    What the project has and the definitions lack, and is not deleted.
    """
    needs_force: NotRequired[bool]
    """
    Of a dry run: it prunes so much that the same request would be refused without force.
    """
    unchanged: int
    """
    How many of the definitions were as the project has them.
    """
    unguarded: list[str]
    """
    The project's webhook and MCP tools that are not idempotent, and have neither a guard nor an approval.
    """
    unlisted_servers: NotRequired[list[str]]
    """
    MCP servers that did not list their tools in time, so that unguarded has none of theirs.
    """


class Project(TypedDict):
    callback_retries: Literal["standard", "extended"]
    """
    standard, the default, is three attempts. extended goes on for 24 hours, as for project events.
    """
    cors_origins: list[str]
    """
    Browser origins that may call /v1 with a token. https://*.example.com covers every subdomain. Default: none.
    """
    created_at: str
    """
    When it was created.
    """
    disabled_agents: list[str]
    """
    Built-in agents that are switched off, such as assistant or code-research. Default: none.
    """
    id: str
    """
    Its id, which never changes.
    """
    name: str
    """
    Its name.
    """
    retention_days: int
    """
    Delete sessions, with their jobs, this long after their last turn. 0 keeps them.
    """
    subject_limits: UserLimits
    """
    What each subject's tokens may submit. Past a limit, the answer is 429.
    """
    tenant_limits: UserLimits
    """
    What each tenant's tokens may submit together.
    """


class ProjectSettingsPatch(TypedDict):
    callback_retries: NotRequired[Literal["standard", "extended"]]
    """
    standard, the default, is three attempts. extended goes on for 24 hours, as for project events.
    """
    cors_origins: NotRequired[list[str] | None]
    """
    Browser origins that may call /v1 with a token. https://*.example.com covers every subdomain. Default: none.
    """
    disabled_agents: NotRequired[list[str] | None]
    """
    Built-in agents that are switched off, such as assistant or code-research. Default: none.
    """
    name: NotRequired[str | None]
    """
    Its name.
    """
    retention_days: NotRequired[int | None]
    """
    Delete sessions, with their jobs, this long after their last turn. 0 keeps them.
    """
    subject_limits: NotRequired[UserLimits]
    """
    What each subject's tokens may submit. Past a limit, the answer is 429.
    """
    tenant_limits: NotRequired[UserLimits]
    """
    What each tenant's tokens may submit together.
    """


class Result(TypedDict):
    answer: str
    """
    The closest codes in words, or the model's text.
    """
    codes: list[Code]
    """
    Best first. Each is in a loaded set.
    """
    facility: Facility | None
    """
    Null without a ccn, or if it is unknown.
    """
    mode: Literal["search", "model"]
    """
    Whether ranked search or a model chose the codes.
    """
    notes: list[str]
    """
    What to know before relying on the answer.
    """
    payment_estimate: Estimate | None
    """
    Medicare's fee for the CPT or HCPCS code that the answer names. Null if there is none, or a note says why it has no amount.
    """
    prior_auth: PriorAuthCheck | None
    """
    Null unless a payer was given or named.
    """


class RetryReport(TypedDict):
    next_cursor: str | None
    """
    Set if more jobs match: send the request again with it as cursor.
    """
    retried: list[RetriedJob]
    """
    The jobs that have a retry.
    """
    skipped: list[SkippedJob]
    """
    The jobs that could not be retried.
    """


class Schedule(TypedDict):
    agent: str
    """
    The agent's name.
    """
    armed_at: str
    """
    When its times were last set or it was resumed.
    """
    callback_url: NotRequired[str]
    """
    Gets one POST when the job has ended. HTTPS, or in development HTTP on localhost.
    """
    created_at: str
    """
    When it was created.
    """
    cron: str
    """
    Five fields, as in Unix cron.
    """
    id: str
    """
    Its id, which never changes.
    """
    inputs: NotRequired[dict[str, Any]]
    """
    The agent's own inputs.
    """
    last_skipped: SkippedRun | None
    """
    The latest time at which it started no job, or null if there has been none.
    """
    metadata: NotRequired[dict[str, Any]]
    """
    An object of yours, of at most 16 KiB, which comes back in the job and its callback.
    """
    name: NotRequired[str]
    """
    Its name.
    """
    paused: bool
    """
    Whether the schedule starts no runs.
    """
    problem: RunProblem | None
    """
    Why it could not run now, or null if it could.
    """
    query: str
    """
    What the agent is asked, in words.
    """
    required_tools: NotRequired[list[str]]
    """
    A run that cannot reach one of these fails at once.
    """
    run_as: Grant
    """
    The grant that each run has: the end-user that it acts for, and the most that it may reach.
    """
    session: Literal["new", "same"]
    """
    Whether each run starts a session, or continues the last run's.
    """
    timezone: str
    """
    An IANA name, such as Europe/Berlin.
    """
    visible_to_subject: bool
    """
    Whether the tokens of run_as's subject can read the runs.
    """


class ServerRules(TypedDict):
    approval_except: NotRequired[list[str]]
    """
    Tools that need no approval, by the server's own names.
    """
    approval_timeout_seconds: NotRequired[int]
    """
    An approval counts as denied after this. Default: 24 hours.
    """
    approval_when: NotRequired[dict[str, Any]]
    """
    A JSON Schema. Holds only the calls whose arguments match it, or cannot be judged by it. It turns requires_approval on.
    """
    approver: NotRequired[Literal["project", "subject"]]
    """
    project, the default: only an admin or an operator key decides. subject: the end-user's token may too.
    """
    requires_approval: NotRequired[bool]
    """
    Holds calls until they are approved.
    """
    tools: NotRequired[dict[str, Guards]]
    """
    The guards of its tools, by the server's own names.
    """


class SettingsDefinition(TypedDict):
    callback_retries: NotRequired[Literal["standard", "extended"]]
    """
    standard, the default, is three attempts. extended goes on for 24 hours, as for project events.
    """
    cors_origins: NotRequired[list[str]]
    """
    Browser origins that may call /v1 with a token. https://*.example.com covers every subdomain. Default: none.
    """
    disabled_agents: NotRequired[list[str]]
    """
    Built-in agents that are switched off, such as assistant or code-research. Default: none.
    """
    name: NotRequired[str]
    """
    Its name.
    """
    retention_days: NotRequired[int]
    """
    Delete sessions, with their jobs, this long after their last turn. 0 keeps them.
    """
    subject_limits: NotRequired[UserLimits]
    """
    What each subject's tokens may submit. Past a limit, the answer is 429.
    """
    tenant_limits: NotRequired[UserLimits]
    """
    What each tenant's tokens may submit together.
    """


class Submission(TypedDict):
    attachments: NotRequired[list[str]]
    """
    Ids from POST /v1/files. At most 64 MiB together.
    """
    callback_secret: NotRequired[str]
    """
    Signs the callback. Without it the callback is unsigned. It is never returned.
    """
    callback_url: NotRequired[str]
    """
    Gets one POST when the job has ended. HTTPS, or in development HTTP on localhost.
    """
    client_tools: NotRequired[list[ToolSpec]]
    """
    On a streaming submit only.
    """
    metadata: NotRequired[dict[str, Any]]
    """
    Echoed in the job and its callback. At most 16 KiB.
    """
    on_busy: NotRequired[Literal["enqueue", "reject", "interrupt"]]
    """
    Default: enqueue.
    """
    query: str
    """
    What the agent is asked, in words.
    """
    required_tools: NotRequired[list[str]]
    """
    With a project key: the submit is refused, or a scheduled job fails, if one of these is out of reach.
    """
    run_as: NotRequired[Grant]
    """
    With a project key: the end-user to run as, and what the job may reach.
    """
    run_at: NotRequired[str]
    """
    Keeps the job scheduled until then, at most a year ahead. A time that has passed means now.
    """
    session_id: NotRequired[str]
    """
    Continues a conversation.
    """
    visible_to_subject: NotRequired[bool]
    """
    With a project key, and run_as or the session_id of an end-user's session: shows the turn to that end-user. Otherwise it is hidden from them.
    """


class Comparison(TypedDict):
    changes: list[Literal["tool_calls", "status", "result"]]
    """
    What differs. status includes the error_code. result is compared only if both completed and either has an output_schema.
    """
    original: Job
    """
    The job that was rerun.
    """
    rerun: Job
    """
    Its rerun.
    """
    tool_calls: list[ComparedCall]
    """
    The calls that only the original made, and then all of the rerun's, in order.
    """
    verdict: Literal["same", "changed", "inconclusive"]
    """
    inconclusive if the rerun was cancelled, or its model or Nightshift failed.
    """


class GuardsRequest(TypedDict):
    job_ids: NotRequired[list[str]]
    """
    Their subagents' calls are judged too. Limits add up these jobs' calls alone.
    """
    mcp_servers: NotRequired[dict[str, ServerRules]]
    """
    The same for MCP servers.
    """
    tools: NotRequired[dict[str, ToolRules]]
    """
    By a webhook tool's name. A tool that is not here is judged as it is stored.
    """


class PageSchedule(TypedDict):
    data: list[Schedule]
    """
    This page's items.
    """
    next_cursor: str | None
    """
    Send it as `cursor` for the next page. Null on the last page.
    """
    prev_cursor: NotRequired[str]
    """
    Reads the page before this one. Absent on the first.
    """


class RerunRequest(TypedDict):
    definition: NotRequired[AgentSpec]
    """
    A definition to run on, as for PUT. It is not saved.
    """
    mcp_servers: NotRequired[dict[str, ServerRules]]
    """
    The guards of MCP servers' tools, by the server's name, in place of the stored ones. A rerun heeds only pin and allow_repeats.
    """
    subagents: NotRequired[list[RerunSubagent]]
    """
    The same for the agent's subagents.
    """
    tools: NotRequired[list[RerunTool]]
    """
    Shown to the model in place of the project's webhook tools of the same names, or beside them. They are not saved.
    """
    version: NotRequired[int]
    """
    A stored version of the agent to run on.
    """
