# The API reference's prose, in the order in which it is shown. Descriptions are Markdown, and examples are JSON.
# `errors` has only an operation's own statuses: statuses.go adds the common ones.

introduction: |
  Nightshift runs AI-agent jobs when nobody is connected. An accepted job always ends, a side effect is never silently
  repeated, and no run reaches more than its grant.

  [Submit a job](#tag/Jobs/operation/submitJob), and then poll it, stream it or take its callback. The examples use the
  variables that `nightshift dev` prints.

  ```sh
  curl "$NIGHTSHIFT_URL/v1/agents/assistant" -H "X-API-Key: $NIGHTSHIFT_API_KEY" -d '{"query": "Write a one-line welcome."}'
  curl "$NIGHTSHIFT_URL/v1/agents/jobs/$JOB_ID?wait=60" -H "X-API-Key: $NIGHTSHIFT_API_KEY"
  ```

  - **Credentials.** A project key goes in `X-API-Key` and stays on your servers. An end-user's token goes in
    `Authorization: Bearer`, and works only under `/v1`.
  - **Bodies** are JSON in UTF-8, of at most 1 MiB. An unknown field is refused. Times are RFC 3339.
  - **Errors** are RFC 9457 problem documents, whose `detail` names the field and the fix. 400 is a body that is not JSON, 401
    and 403 a wrong credential, 404 something that is missing or not yours, 413 a large body, and 422 a wrong field. After
    429 or 503, wait for `Retry-After`.
  - **Lists** are newest first. They take `limit` and `cursor`, and answer `data` and `next_cursor`.
  - A **`PUT`** replaces a definition whole, so a field that is left out gets its default. It takes back what `GET` gave, and
    ignores the fields that cannot be set, such as `id`. A secret that is left out is kept.
  - In a **`PATCH`**, each field that is sent replaces the old value whole, and null resets it.

examples:
  Job: >-
    {"job_id": "019b7d3e-8a40-7c15-b2e9-51d07f3a96c8", "status": "completed", "agent": "support", "agent_type": "support", "agent_version": 3,
    "result": {"text": "Order A-1001 is cancelled."}, "error": null, "error_code": null, "latency_ms": 812.4,
    "session_id": "019b7d3e-8a40-7c16-a7f3-0c92b4e85d61", "parent_job_id": null, "subject": "customer-7", "tenant_id": "acme",
    "source": "api", "source_id": null, "created_at": "2027-01-02T03:00:00Z", "run_at": null, "finished_at": "2027-01-02T03:00:00.8124Z",
    "model": "openai/NAME", "model_calls": 2, "usage": {"input_tokens": 640, "output_tokens": 38, "total_tokens": 678},
    "metadata": {"ticket": 42}, "callback": {"status": "delivered", "attempts": 1}, "retrying": null, "tool_errors": 0,
    "unknown_calls": 0, "visible_to_subject": true}

sections:
  - name: Jobs
    description: A job is one request to an agent. It is `scheduled`, `queued`, `running` or `waiting`, and then `completed`, `failed` or `cancelled`.
    operations:
      - id: submitJob
        description: |-
          A 202 means that the job is stored and will reach a final state. The agent's own inputs go at top level, beside
          `query`. With `Accept: text/event-stream`, the answer is the job's events.

          With a `callback_url`, the job's end is posted there. The callback is signed only if you also send a `callback_secret`.
          Send an `Idempotency-Key`, so that repeating a request whose answer was lost starts no second job.

          With `run_at`, the job is `scheduled` until then, and runs its agent's definition of that day. With a project key,
          `run_as` runs it as an end-user without a token.
        request: >-
          {"query": "Cancel order A-1001 if it has not shipped.", "callback_url": "https://shop.example.com/callbacks",
          "callback_secret": "a-secret-of-your-own", "metadata": {"ticket": 42}}
        errors:
          409: The `Idempotency-Key` was used with another body, or the session is busy and `on_busy` is `reject`.
          429: The subject, its tenant or the project is past a limit, which `detail` names. No job was created.
      - id: getJob
        description: Answers the job as it is now. With `wait`, the answer is held until the job has ended or is waiting.
      - id: deleteJob
        description: Deletes the job with its transcript and its subagents. Its usage stays in the sums.
        errors:
          409: The job has not ended, is a subagent, or still owes its callback.
      - id: streamEvents
        description: |-
          Sends the job's events from its start, and ends after `job.finished`. If the stream ends earlier, open it again with
          `Last-Event-ID`: no stored event is skipped or repeated. `text.delta` events are live only. Disconnecting cancels nothing.
      - id: listJobs
        description: A token gets only the jobs that its subject started, and those that were made visible to it. `status=scheduled` lists upcoming runs.
      - id: cancelJob
        description: Ends the job at once, even with no worker running. A tool call in flight is broken off. A job that has ended stays as it is.
      - id: cancelJobs
        description: Send either `job_ids`, or at least one of the list's filters. Answers which jobs were cancelled, and a `next_cursor` if more may match.
        request: '{"source": "trigger", "status": "scheduled"}'
      - id: retryJob
        description: >-
          Answers a new job, with `retry_of`, that is the next turn of the same session. It runs under the failed job's grant, on the
          agent's current definition, and repeats no call that succeeded or has an unknown outcome. Asking again answers the same job.
        errors:
          403: The subject is disabled, or the token's grant does not cover the job's.
          409: The job has not failed or is a subagent, its agent is gone, its session has a later turn, its schedule has a run open, or its grant has been withdrawn.
      - id: retryJobs
        description: Use it after a provider's outage. Send either `job_ids`, or `since` with any other filters. Answers which jobs were retried, and why the others were not.
        request: '{"since": "2027-01-01T00:00:00Z", "error_code": "timeout"}'
      - id: listSteps
        description: Lists every step of the job, which are its request, the model's replies and failures, and each tool call with its result.
      - id: rerunJob
        description: |-
          Starts a new job with the same request, history, attachments and clock, on the agent's current version unless the body says
          otherwise. Each tool call gets the result that the original job recorded for the same tool and arguments, or is told that there is none.
          No tool call, callback, event or follow-up is sent, and the original's session is untouched. The model is really asked.
        request: '{"definition": {"instructions": "Look the order up before you cancel it."}}'
        errors:
          409: The job has not ended or is itself a rerun, its agent or an attachment is gone, or the definition does not take its inputs.
      - id: getComparison
        description: Takes the id of a rerun that has ended. Says which of its tool calls, its status and its structured result differ from the original's.
        errors:
          409: The job is not a rerun, or has not ended.
      - id: rerunGuards
        description: |-
          Judges the calls that some jobs and their subagents made, in the order of time, with the sources that each had then.
          Limits start at zero, and add up these jobs' calls alone. No model or MCP server is asked, and nothing is sent or stored.
        request: '{"job_ids": ["01a2d747-0f90-75da-9a39-a1477492edb8"], "tools": {"refund": {"limits": [{"sum": "amount", "max": 100}]}}}'
        errors:
          404: One of the jobs does not exist.
      - id: getWorkflow
        description: Says what the job's workflow is doing, and links to it in Temporal UI.
      - id: answerClientTool
        description: Gives the result of a call that arrived as a `client_tool.requested` event. Sending the same result again is harmless.
        request: '{"result": {"cart_items": 3}, "is_error": false}'
        errors:
          409: The call was answered otherwise, has expired, or its job has ended.

  - name: Approvals
    description: A call to a tool with `requires_approval` is held until someone decides it. Its job is `waiting`, and holds no worker.
    operations:
      - id: listApprovals
        description: Each has the exact arguments that will be sent if it is approved.
      - id: decideApproval
        description: |-
          Answers the job, with `decision`. Repeating a decision answers `"changed": false`. A token decides only a call whose
          `approver` is `subject`, and needs the `approvals` capability and a grant that covers the run's.
        request: '{"approved": false, "note": "Offer store credit instead.", "decided_by": "staff-12"}'
        errors:
          409: Nothing was decided, because the call was decided the other way, has expired, or its job or its tool is gone.
      - id: listUnknownCalls
        description: |-
          A call to a tool that is not `idempotent` is listed if it was sent and no answer came. Until it is resolved as failed, the same
          call is withheld in its session, and for 12 hours in the subject's other jobs.
      - id: resolveCall
        description: Check your own records first. The first resolution stands, and repeating it changes nothing.
        request: '{"outcome": "failed", "resolved_by": "staff-12"}'
        errors:
          409: The call has been resolved the other way.

  - name: Sessions
    description: Every job is a turn of a session. Submit with its `session_id` to continue the conversation.
    operations:
      - id: listSessions
        description: A token gets only its own subject's sessions.
      - id: getSession
        description: Says whose the session is, and how many turns it has.
      - id: deleteSession
        description: Deletes every turn, and the files that no other job uses.
        errors:
          409: The session is a subagent's, has a turn that has not ended, or owes a callback.
      - id: listMessages
        description: Lists the requests, replies, tool calls and results of all its turns. Send `order=asc` to read from the start.

  - name: Files
    description: Upload an image, a PDF or text, and name its `file_id` in a submit's `attachments`. A file that no job uses expires after 24 hours.
    operations:
      - id: uploadFile
        description: The body is the file itself, and not a form. It may be PNG, JPEG, WebP, GIF, PDF or UTF-8 text, and its content decides which.
        errors:
          400: The file is empty, or did not arrive whole within 10 minutes.
          409: The `Idempotency-Key` was used with another file.
          413: The file is larger than 20 MiB.
          415: The file is of another type, or its `Content-Type` contradicts its content.
          429: The owner has too many files that no job uses.
      - id: listFiles
        description: A token gets only its own subject's files.
      - id: getFile
        description: Also says who owns the file, and when it expires if no job uses it.
      - id: deleteFile
        description: Later turns of a session that used the file are told that it is gone.
        errors:
          409: A job uses the file, so a token cannot delete it.
      - id: downloadFile
        description: Answers the bytes as an attachment. Text of any format is served as `text/plain`.

  - name: What Nightshift sends
    description: |-
      Verify each request on its raw bytes before you parse it. The SDKs and the Standard Webhooks libraries check the
      `webhook-signature` header, which also signs the time. Redirects are not followed.
    operations:
      - id: toolCall
        description: |-
          Signed with the tool's own secret. Only `arguments` comes from the model, so check that `subject` may act on what they
          name. Your answer, cut to 20,000 characters, is the tool's result. Any status other than 2xx reaches the model as a failure.
        request: >-
          {"tool": "cancel_order", "arguments": {"order_id": "A-1001"}, "subject": "customer-7", "scope": null, "roles": ["buyer"],
          "tenant_id": "acme", "session_id": "019b7d3e-8a40-7c16-a7f3-0c92b4e85d61", "job_id": "019b7d3e-8a40-7c15-b2e9-51d07f3a96c8",
          "call_id": "call_019b7d3e8b917d23a45c6e07f8d1b39a", "root_job_id": "019b7d3e-8a40-7c15-b2e9-51d07f3a96c8", "source": "api"}
      - id: callback
        description: |-
          Sent to the job's `callback_url`. **It is signed only if the submit had a `callback_secret`.** Delivery is at least once,
          so deduplicate on `id`. A time-out after 10 s, a connection error, a 5xx and a 429 are retried.
        request: >-
          {"id": "evt_019b7d3e8a407c15b2e951d07f3a96c8", "type": "agent.job.completed", "created_at": "2027-01-02T03:00:01.5Z",
          "job_id": "019b7d3e-8a40-7c15-b2e9-51d07f3a96c8", "status": "completed", "agent_type": "support",
          "result": {"text": "Order A-1001 is cancelled."}, "error": null, "latency_ms": 812.4}
      - id: projectEvent
        description: Sent to the project's events URL, and signed with its secret. Events may arrive twice or out of order.
        request: >-
          {"id": "evt_019b7d3e9c527f60a1d83b47e5c02f96", "type": "webhook_tool.failing", "created_at": "2027-01-02T03:00:01.5Z",
          "data": {"tool": "cancel_order", "failing_since": "2027-01-02T03:00:01Z", "status_code": 500, "error": null,
          "job_id": "019b7d3e-8a40-7c15-b2e9-51d07f3a96c8"}}

  - name: Agents
    description: An agent is instructions, budgets and schemas. Defining one does not grant it, because a token needs it in `allowed_agents`.
    operations:
      - id: listAgents
        description: Lists the project's own agents, and the built-in ones that are switched on.
      - id: putAgent
        description: A field that is left out gets its default. A running job keeps the definition that it started with.
        request: >-
          {"instructions": "Decide how urgent a support message is.", "max_steps": 5,
          "output_schema": {"type": "object", "properties": {"urgent": {"type": "boolean"}}, "required": ["urgent"]}}
      - id: getAgent
        description: Answers the current definition.
      - id: listAgentVersions
        description: Each change to an agent is a numbered version, from 1. The newest comes first. A deleted agent keeps its versions.
      - id: getAgentVersion
        description: Answers the whole definition as it was.
      - id: restoreAgentVersion
        description: Saves that definition as a new version, unless it is the current one. It brings a deleted agent back.
      - id: deleteAgent
        description: Its jobs stay. A built-in agent is switched off in the project's `disabled_agents` instead.
        errors:
          409: Another agent, a schedule or a trigger names it.

  - name: Webhook tools
    description: |-
      Your own HTTPS endpoints, which an agent calls with the end-user's identity signed in. Publishing a tool grants it to
      nobody, because a grant needs the `webhook_tools` capability.
    operations:
      - id: createTool
        description: Answers the tool's `secret`, this once. Mark a tool that only reads as `idempotent`, so that its calls may be retried.
        request: &tool >-
          {"name": "order_status", "description": "Look up one of the orders of the customer.", "url": "https://shop.example.com/tools/order_status",
          "parameters": {"type": "object", "properties": {"order_id": {"type": "string"}}, "required": ["order_id"]}, "idempotent": true}
        errors:
          409: &taken The name is taken.
      - id: listTools
        description: A tool whose handler keeps failing has `failing_since`.
      - id: getTool
        description: The secret is never shown again. If it is lost, rotate it.
      - id: putTool
        description: If the tool is new and brings no `secret`, the answer has one, this once. A tool that is replaced keeps its id, secret and health.
        request: *tool
      - id: updateTool
        description: Running jobs see the change at their next call.
        request: '{"requires_approval": true, "timeout_seconds": 60}'
        errors:
          409: *taken
      - id: deleteTool
        description: Running jobs lose the tool at their next call.
      - id: rotateTool
        description: Until `previousSecretUntil`, each call is signed with both secrets. After a leak, send an overlap of 0.
        request: &overlap '{"overlap_seconds": 86400}'
      - id: testTool
        description: |-
          **The handler really acts.** It gets one signed call, which is never sent again. The answer is 200 whatever the handler says: read `outcome`.
          A call that the tool would hold is sent as approved by your key. The call belongs to no job, and is in neither the tool's deliveries nor its health.
        request: '{"subject": "customer-1", "arguments": {"order_id": "A-1001"}}'
        errors:
          403: The key is not an admin key, or the subject is disabled.
      - id: listToolDeliveries
        description: Each attempt has its status, duration and error, and the first 4,000 characters of the reply.
      - id: postToolResult
        description: |-
          Post here, without a key, after answering an async tool's call with 202. The URL comes in the call as `result_url`, and is a secret.
          The first result stands. Posting it again changes nothing, so it is safe to retry.
        request: '{"result": {"download": "https://shop.example.com/exports/41.csv"}}'
        errors:
          404: The URL is wrong, or its job has been deleted.
          409: The call already has another result.
          410: The call timed out or its job has ended, so nothing waits for the result.
          413: The body is larger than 1 MiB.

  - name: MCP servers
    description: Tools from MCP servers, over streamable HTTP. They are named `SERVER__TOOL`. A server is told no identity.
    operations:
      - id: createMCPServer
        description: The server gets the `headers` with every request. Their values are never shown again.
        request: &mcp '{"name": "wiki", "url": "https://wiki.example.com/mcp", "headers": {"Authorization": "Bearer wiki-token"}}'
        errors:
          409: *taken
      - id: listMCPServers
        description: Lists what is stored, and contacts no server.
      - id: getMCPServer
        description: Answers the names of its headers, without their values.
      - id: putMCPServer
        description: A stored header is kept if `header_names` lists it, unless the URL moves to another host.
        request: *mcp
      - id: updateMCPServer
        description: Running jobs see the change at their next call.
        request: '{"requires_approval": true, "approval_except": ["search"]}'
        errors:
          409: *taken
      - id: deleteMCPServer
        description: Running jobs lose its tools at their next call.

  - name: Schedules
    description: A schedule starts a job at set times, as the end-user in `run_as`.
    operations:
      - id: createSchedule
        description: A run is skipped while the last one has not ended. After an outage, the latest missed run is made up if it is under an hour late.
        request: &schedule >-
          {"name": "late-orders", "cron": "0 3 * * 1-5", "timezone": "America/New_York", "agent": "assistant",
          "query": "Cancel my orders that are more than a week late.", "run_as": {"subject": "customer-7", "capabilities": ["webhook_tools"]}}
        errors:
          409: *taken
      - id: listSchedules
        description: To list one schedule's runs, list jobs with its id as `source_id`.
      - id: getSchedule
        description: Its `callback_secret` is never returned.
      - id: putSchedule
        description: Sending it twice makes one schedule. With an id in the path, the schedule must exist, and `name` renames it.
        request: *schedule
        errors:
          409: &shared Several have this name. Use an id.
      - id: updateSchedule
        description: The change applies from the next run.
        request: '{"cron": "30 6 * * *"}'
      - id: deleteSchedule
        description: Its open run and the follow-ups of its runs are cancelled as `grant_withdrawn`. Jobs that have ended stay.
      - id: listNextRuns
        description: A paused schedule has none.
      - id: runSchedule
        description: Answers the job. It runs even if the schedule is paused.
        errors:
          409: The schedule's last run has not ended.
      - id: pauseSchedule
        description: A run that has started goes on.
      - id: resumeSchedule
        description: The runs that fell in the pause are not made up.

  - name: Triggers
    description: A trigger starts a job when another service, such as Stripe or Shopify, posts to its URL.
    operations:
      - id: createTrigger
        description: Answers the `url` to give to the sender, and the `secret` that it signs with. The secret cannot be changed.
        request: &trigger >-
          {"name": "failed-payments", "agent": "assistant", "query": "A payment failed. Cancel the order that it was for.",
          "run_as": {"subject": "customer-7", "capabilities": ["webhook_tools"]}}
        errors:
          409: *taken
      - id: listTriggers
        description: Each has a `problem` while it cannot run. To list one trigger's runs, list jobs with its id as `source_id`.
      - id: getTrigger
        description: Only an admin key is shown the `url`.
      - id: putTrigger
        description: A trigger that is replaced keeps its URL and its secret. With an id in the path, it must exist, and `name` renames it.
        request: *trigger
        errors:
          409: *shared
      - id: updateTrigger
        description: Its URL, its kind of signature and its secret stay as they are.
        request: '{"rate_limit_per_minute": 600}'
      - id: deleteTrigger
        description: Its URL answers 404 from then on. Its held events, open runs and their follow-ups are cancelled as `grant_withdrawn`. Jobs that have ended stay.
      - id: rotateTrigger
        description: The old URL answers 404 at once. The secret stays.
      - id: listTriggerRequests
        description: |-
          Says of each request whether it started a job, was a duplicate, was ignored or was refused, and why. No body is kept.
          The newest 1,000 of each outcome are kept for up to 30 days. Requests with a wrong signature are only sampled.
      - id: fireTrigger
        description: |-
          Takes any body of up to 1 MiB, signed as the trigger's sender signs. The model gets it marked as untrusted data.
          A redelivery answers the first delivery's `job_id`. A signed event past the trigger's rate is held, and answers its `run_at`.
        errors:
          401: The signature is missing, wrong or too old.
          403: The subject in the trigger's `run_as` is disabled.
          413: The body is larger than 1 MiB.

  - name: Apply
    description: All of a project's definitions at once, as `nightshift apply` and `nightshift export` write and read them.
    operations:
      - id: applyDefinitions
        description: |-
          Stores every change or none, and answers the plan. A refusal lists each mistake under its path, such as
          `agents.support.tools[0]`. A section that is left out is not touched. The body may be 16 MiB.

          A deploy key may send schedules, triggers, settings and events only as they are stored, and no secret but an MCP server's headers.
        request: >-
          {"dry_run": true, "definitions": {"tools": {"order_status": {"url": "https://shop.example.com/tools/order_status", "idempotent": true}},
          "agents": {"support": {"instructions": "Help the customer.", "tools": ["order_status"]}}}}
        errors:
          409: An agent that is in use would be deleted, several schedules or triggers have one name, or `prune` needs `force`.
      - id: exportDefinitions
        description: Has no secret and no trigger's URL, and applying it changes nothing. A deploy key gets no schedules, triggers or events.

  - name: Callbacks and events
    description: A callback tells one submit's receiver that its job has ended. Events tell one URL what happens in the whole project.
    operations:
      - id: redeliverCallback
        description: Gives the callback a fresh round of attempts, with the same `id` and body. One that waits for a slow attempt gets that now.
        errors:
          409: The job has not ended, or has no `callback_url`.
      - id: redeliverCallbacks
        description: Use it after a receiver's outage. Answers how many callbacks are sent again.
        request: '{"since": "2027-01-01T00:00:00Z"}'
      - id: listCallbackDeliveries
        description: Each attempt has its status, duration and error, and the start of the reply.
      - id: setEventsURL
        description: A project has one events URL. Setting it for the first time answers its `secret`.
        request: '{"url": "https://shop.example.com/events"}'
      - id: getEventsURL
        description: Answers 404 if none is set.
      - id: deleteEventsURL
        description: Removes the URL and its secret.
      - id: rotateEventsSecret
        description: Until `previousSecretUntil`, each event is signed with both secrets.
        request: *overlap
      - id: listProjectEvents
        description: An event is listed from its first attempt on. One that is `pending` is retried for 24 hours.
      - id: getProjectEvent
        description: Has the event's body, as its receiver gets it.
      - id: redeliverProjectEvent
        description: Sends the same `id` and body to the events URL as it now is. An event that waits for a slow attempt gets that now.
        errors:
          409: &noEventsURL The project has no events URL.
      - id: redeliverProjectEvents
        description: Use it after a receiver's outage. Answers how many events are sent again.
        request: '{"since": "2027-01-01T00:00:00Z"}'
        errors:
          409: *noEventsURL
      - id: listEventDeliveries
        description: Each attempt has its status, duration and error, and the start of the reply.

  - name: Access
    description: |-
      A key has a role: `admin`, `operator` for staff, or `deploy` for CI. A token carries a grant, which says whom a job acts
      for and the most that it may reach.
    operations:
      - id: mintToken
        description: Call it from your backend, for the end-user that it has signed in. A token is signed and not encrypted, so its holder can read the grant.
        request: >-
          {"subject": "customer-7", "tenant_id": "acme", "roles": ["buyer"], "capabilities": ["webhook_tools"],
          "allowed_agents": ["support"], "expires_in": 600}
      - id: createKey
        description: Answers the key, this once. Its role cannot be changed.
        request: '{"name": "refunds desk", "role": "operator"}'
      - id: listKeys
        description: Only a hash of each key is stored, so the list shows its first characters.
      - id: getKey
        description: Answers its name, its role and its first characters.
      - id: updateKey
        description: Only the name can be changed.
        request: '{"name": "night desk"}'
      - id: revokeKey
        description: Takes effect at once. Tokens that the key minted stay valid until they expire.
        errors:
          409: This is the project's last admin key.
      - id: listDisabledSubjects
        description: A subject that has been erased is not listed, even if it is disabled.
      - id: getSubject
        description: The same id in two tenants is two people, so say which one you mean.
        errors:
          409: &ambiguous The id is known in several tenants. Send `tenant_id`, `no_tenant` or `all_tenants`.
      - id: eraseSubject
        description: Deletes its jobs, sessions, files, schedules and triggers. Tokens that were minted before then get 401. Its usage stays with its tenant.
        errors:
          409: *ambiguous
      - id: disableSubject
        description: Cancels its jobs, refuses its tokens, and starts no more runs for it.
        errors:
          409: *ambiguous
      - id: enableSubject
        description: Its tokens, schedules and triggers work again. Cancelled jobs stay cancelled.
        errors:
          409: The id is known in several tenants, or was disabled with `all_tenants`, which enabling it then needs too.

  - name: Project
    description: Settings, usage and the audit log.
    operations:
      - id: whichProject
        description: Use it to find the `project_id` for the routes under `/api/projects`.
      - id: getProject
        description: Answers its name and its settings.
      - id: putProject
        description: A setting that is left out gets its default, but the project keeps its name.
        request: '{"cors_origins": ["https://shop.example.com"], "retention_days": 90}'
      - id: updateProject
        description: "`subject_limits` and `tenant_limits` are each replaced whole."
        request: '{"cors_origins": ["https://shop.example.com"], "subject_limits": {"open_jobs": 20, "submits_per_minute": 60}}'
      - id: getUsage
        description: A job counts on the day that it was accepted, in UTC. The sums include jobs that have been deleted. Reruns count only in `reruns`.
      - id: listAuditLog
        description: Each entry names the key that made the change, or who decided a held call.

  - name: Code research
    description: The data behind the built-in `code-research` agent. A project that has switched that agent off gets 404.
    operations:
      - id: resolveCodes
        description: Answers at once, by ranked search and without a model. A `weak` code is a lead, and is never named in `answer` or priced.
        request: '{"query": "CPT for screening colonoscopy", "care_setting": "outpatient"}'
      - id: listEditions
        description: Each has the counts of the codes that it added, revised and removed.
      - id: checkPriorAuth
        description: Reads only the lists that the project has stored. `not_listed` does not mean that the payer needs no authorization.
      - id: putPolicy
        description: Each `PUT` stores the document's next version, unless it equals the latest one.
        request: '{"publisher": "Acme Health", "topic": "prior_auth", "valid_from": "2026-01-01", "codes": ["G0121", "70551-70553"]}'
        errors:
          409: The project has 5,000 versions of documents already.
      - id: getPolicy
        description: Answers the latest version, or the one in `version`, with its content.
      - id: deletePolicy
        description: Checks no longer read it, and its changes are no longer listed.
      - id: listPolicies
        description: The list has no content.
      - id: listPolicyChanges
        description: It is empty until a document has two versions.
      - id: list340BChanges
        description: Send a watch's id as `watch` to get only the changes that pass its filter.
      - id: createWatch
        description: A change passes if it is of one of the `publishers` and touches one of the `words`. Nothing is pushed.
        request: '{"publishers": ["Example Pharma"], "words": ["contract pharmacy"]}'
        errors:
          409: The project has 1,000 watches already.
      - id: listWatches
        description: Each one's `id` can be sent as `watch` to the list of 340B changes.
      - id: deleteWatch
        description: The documents and their changes stay.

  - name: Health
    description: Probes for a load balancer or an orchestrator. They take no credential.
    operations:
      - id: health
        description: Answers 200 for as long as the process runs.
      - id: ready
        description: Send traffic to a process only while this answers 200.
        errors:
          503: The process is stopping, or cannot reach the database.
