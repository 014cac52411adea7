# Code generated from _async/operations.py by `.ci/sdks generate`. DO NOT EDIT.
"""A method for each plain operation of the API."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal, Unpack, cast

from .. import types
from .._http import once, segment
from .transport import Transport


class Operations:
    _transport: Transport

    def get_project(self) -> types.Project:
        """Read the project."""
        return cast(types.Project, (self._transport.send("GET", "/api/projects/{project_id}")).json())

    def update_project(self, **body: Unpack[types.ProjectSettingsPatch]) -> types.Project:
        """Change the project's settings."""
        return cast(
            types.Project, (self._transport.send("PATCH", "/api/projects/{project_id}", body, repeatable=False)).json()
        )

    def put_project(self, **body: Unpack[types.SettingsDefinition]) -> types.Project:
        """Replace the project's settings."""
        return cast(
            types.Project, (self._transport.send("PUT", "/api/projects/{project_id}", body, repeatable=False)).json()
        )

    def list_agents(self, *, page_size: int | None = None) -> Iterator[types.Agent]:
        """List agents.

        `page_size`: Default 50.
        """
        return self._transport.items("GET", "/api/projects/{project_id}/agents", params={"limit": page_size})

    def delete_agent(self, name: str) -> None:
        """Delete an agent."""
        self._transport.send("DELETE", f"/api/projects/{{project_id}}/agents/{segment(name)}", repeatable=False)

    def get_agent(self, name: str) -> types.Agent:
        """Read an agent."""
        return cast(
            types.Agent, (self._transport.send("GET", f"/api/projects/{{project_id}}/agents/{segment(name)}")).json()
        )

    def put_agent(self, name: str, /, **body: Unpack[types.AgentSpec]) -> types.Agent:
        """Define an agent, or replace its definition."""
        return cast(
            types.Agent,
            (
                self._transport.send(
                    "PUT", f"/api/projects/{{project_id}}/agents/{segment(name)}", body, repeatable=False
                )
            ).json(),
        )

    def list_agent_versions(self, name: str, *, page_size: int | None = None) -> Iterator[types.AgentVersion]:
        """List an agent's versions.

        `page_size`: Default 50.
        """
        return self._transport.items(
            "GET", f"/api/projects/{{project_id}}/agents/{segment(name)}/versions", params={"limit": page_size}
        )

    def get_agent_version(self, name: str, version: int) -> types.AgentVersion:
        """Read a version of an agent."""
        return cast(
            types.AgentVersion,
            (
                self._transport.send(
                    "GET", f"/api/projects/{{project_id}}/agents/{segment(name)}/versions/{segment(version)}"
                )
            ).json(),
        )

    def restore_agent_version(self, name: str, version: int) -> types.Agent:
        """Make an earlier definition the agent's next version."""
        return cast(
            types.Agent,
            (
                self._transport.send(
                    "POST",
                    f"/api/projects/{{project_id}}/agents/{segment(name)}/versions/{segment(version)}/restore",
                    repeatable=False,
                )
            ).json(),
        )

    def apply_definitions(self, **body: Unpack[types.ApplyRequest]) -> types.Plan:
        """Make the project match a set of definitions."""
        return cast(
            types.Plan,
            (self._transport.send("POST", "/api/projects/{project_id}/apply", body, repeatable=False)).json(),
        )

    def list_audit_log(
        self, *, since: str | datetime | None = None, until: str | datetime | None = None, page_size: int | None = None
    ) -> Iterator[types.AuditEntry]:
        """List management actions.

        `since`: Made at or after this time.
        `until`: Made before this time.
        `page_size`: Default 50.
        """
        return self._transport.items(
            "GET", "/api/projects/{project_id}/audit-log", params={"since": since, "until": until, "limit": page_size}
        )

    def list_callback_deliveries(
        self,
        *,
        job_id: str | None = None,
        failed: bool | None = None,
        since: str | datetime | None = None,
        until: str | datetime | None = None,
        page_size: int | None = None,
    ) -> Iterator[types.Delivery]:
        """List attempts at callbacks.

        `job_id`: The job's id, from its submit.
        `failed`: Only attempts that got no 2xx.
        `since`: Made at or after this time.
        `until`: Made before this time.
        `page_size`: Default 50.
        """
        return self._transport.items(
            "GET",
            "/api/projects/{project_id}/callbacks/deliveries",
            params={"job_id": job_id, "failed": failed, "since": since, "until": until, "limit": page_size},
        )

    def redeliver_callbacks(self, **body: Unpack[types.RedeliverRequest]) -> types.Redelivered:
        """Send every failed callback again."""
        return cast(
            types.Redelivered,
            (
                self._transport.send("POST", "/api/projects/{project_id}/callbacks/redeliver", body, repeatable=False)
            ).json(),
        )

    def export_definitions(self) -> types.Definitions:
        """Read all of the project's definitions."""
        return cast(types.Definitions, (self._transport.send("GET", "/api/projects/{project_id}/export")).json())

    def list_keys(self, *, page_size: int | None = None) -> Iterator[types.Key]:
        """List project keys.

        `page_size`: Default 50.
        """
        return self._transport.items("GET", "/api/projects/{project_id}/keys", params={"limit": page_size})

    def create_key(self, **body: Unpack[types.KeyRequest]) -> types.NewKey:
        """Create a project key."""
        return cast(
            types.NewKey,
            (self._transport.send("POST", "/api/projects/{project_id}/keys", body, repeatable=False)).json(),
        )

    def revoke_key(self, id: str) -> None:
        """Revoke a project key."""
        self._transport.send("DELETE", f"/api/projects/{{project_id}}/keys/{segment(id)}", repeatable=False)

    def get_key(self, id: str) -> types.Key:
        """Read a project key."""
        return cast(types.Key, (self._transport.send("GET", f"/api/projects/{{project_id}}/keys/{segment(id)}")).json())

    def update_key(self, id: str, /, **body: Unpack[types.KeyNamePatch]) -> types.Key:
        """Rename a project key."""
        return cast(
            types.Key,
            (
                self._transport.send(
                    "PATCH", f"/api/projects/{{project_id}}/keys/{segment(id)}", body, repeatable=False
                )
            ).json(),
        )

    def list_mcp_servers(self, *, page_size: int | None = None) -> Iterator[types.MCPServer]:
        """List MCP servers.

        `page_size`: Default 50.
        """
        return self._transport.items("GET", "/api/projects/{project_id}/mcp-servers", params={"limit": page_size})

    def create_mcp_server(self, **body: Unpack[types.MCPServerSpec]) -> types.MCPServer:
        """Add an MCP server."""
        return cast(
            types.MCPServer,
            (self._transport.send("POST", "/api/projects/{project_id}/mcp-servers", body, repeatable=False)).json(),
        )

    def delete_mcp_server(self, name: str) -> None:
        """Remove an MCP server."""
        self._transport.send("DELETE", f"/api/projects/{{project_id}}/mcp-servers/{segment(name)}", repeatable=False)

    def get_mcp_server(self, name: str) -> types.MCPServer:
        """Read an MCP server."""
        return cast(
            types.MCPServer,
            (self._transport.send("GET", f"/api/projects/{{project_id}}/mcp-servers/{segment(name)}")).json(),
        )

    def update_mcp_server(self, name: str, /, **body: Unpack[types.MCPServerPatch]) -> types.MCPServer:
        """Change an MCP server."""
        return cast(
            types.MCPServer,
            (
                self._transport.send(
                    "PATCH", f"/api/projects/{{project_id}}/mcp-servers/{segment(name)}", body, repeatable=False
                )
            ).json(),
        )

    def put_mcp_server(self, name: str, /, **body: Unpack[types.MCPServerDefinition]) -> types.MCPServer:
        """Add an MCP server, or replace it."""
        return cast(
            types.MCPServer,
            (
                self._transport.send(
                    "PUT", f"/api/projects/{{project_id}}/mcp-servers/{segment(name)}", body, repeatable=False
                )
            ).json(),
        )

    def list_policies(self, *, page_size: int | None = None) -> Iterator[types.Policy]:
        """List the latest version of each document.

        `page_size`: Default 50.
        """
        return self._transport.items("GET", "/api/projects/{project_id}/policies", params={"limit": page_size})

    def delete_policy(self, name: str) -> None:
        """Delete a document with all its versions."""
        self._transport.send("DELETE", f"/api/projects/{{project_id}}/policies/{segment(name)}", repeatable=False)

    def get_policy(self, name: str, *, version: int | None = None) -> types.PolicyDocument:
        """Get a version of a document.

        `version`: Default: the latest.
        """
        return cast(
            types.PolicyDocument,
            (
                self._transport.send(
                    "GET", f"/api/projects/{{project_id}}/policies/{segment(name)}", params={"version": version}
                )
            ).json(),
        )

    def put_policy(self, name: str, /, **body: Unpack[types.NewPolicy]) -> types.Policy:
        """Store a version of a payer's document."""
        return cast(
            types.Policy,
            (
                self._transport.send(
                    "PUT", f"/api/projects/{{project_id}}/policies/{segment(name)}", body, repeatable=False
                )
            ).json(),
        )

    def list_schedules(
        self, *, subject: str | None = None, tenant_id: str | None = None, page_size: int | None = None
    ) -> Iterator[types.Schedule]:
        """List schedules.

        `subject`: Only those whose run_as names this subject.
        `tenant_id`: Only those whose run_as names this tenant.
        `page_size`: Default 50.
        """
        return self._transport.items(
            "GET",
            "/api/projects/{project_id}/schedules",
            params={"subject": subject, "tenant_id": tenant_id, "limit": page_size},
        )

    def create_schedule(self, **body: Unpack[types.ScheduleSpec]) -> types.Schedule:
        """Create a schedule."""
        return cast(
            types.Schedule,
            (self._transport.send("POST", "/api/projects/{project_id}/schedules", body, repeatable=False)).json(),
        )

    def delete_schedule(self, id: str) -> None:
        """Delete a schedule."""
        self._transport.send("DELETE", f"/api/projects/{{project_id}}/schedules/{segment(id)}", repeatable=False)

    def get_schedule(self, id: str) -> types.Schedule:
        """Read a schedule."""
        return cast(
            types.Schedule,
            (self._transport.send("GET", f"/api/projects/{{project_id}}/schedules/{segment(id)}")).json(),
        )

    def update_schedule(self, id: str, /, **body: Unpack[types.SchedulePatch]) -> types.Schedule:
        """Change a schedule."""
        return cast(
            types.Schedule,
            (
                self._transport.send(
                    "PATCH", f"/api/projects/{{project_id}}/schedules/{segment(id)}", body, repeatable=False
                )
            ).json(),
        )

    def put_schedule(self, id: str, /, **body: Unpack[types.ScheduleDefinition]) -> types.Schedule:
        """Create a schedule with a name, or replace one."""
        return cast(
            types.Schedule,
            (
                self._transport.send(
                    "PUT", f"/api/projects/{{project_id}}/schedules/{segment(id)}", body, repeatable=False
                )
            ).json(),
        )

    def list_next_runs(
        self, id: str, *, from_: str | datetime | None = None, count: int | None = None
    ) -> Iterator[str]:
        """List a schedule's next times, earliest first.

        `from_`: List times after this one. Default: now.
        `count`: How many to list.
        """
        return self._transport.items(
            "GET",
            f"/api/projects/{{project_id}}/schedules/{segment(id)}/next-runs",
            params={"from": from_, "count": count},
        )

    def pause_schedule(self, id: str) -> types.Schedule:
        """Pause a schedule."""
        return cast(
            types.Schedule,
            (
                self._transport.send(
                    "POST", f"/api/projects/{{project_id}}/schedules/{segment(id)}/pause", repeatable=False
                )
            ).json(),
        )

    def resume_schedule(self, id: str) -> types.Schedule:
        """Resume a schedule."""
        return cast(
            types.Schedule,
            (
                self._transport.send(
                    "POST", f"/api/projects/{{project_id}}/schedules/{segment(id)}/resume", repeatable=False
                )
            ).json(),
        )

    def run_schedule(self, id: str) -> types.Job:
        """Start a schedule's run now."""
        return cast(
            types.Job,
            (
                self._transport.send(
                    "POST", f"/api/projects/{{project_id}}/schedules/{segment(id)}/run", repeatable=False
                )
            ).json(),
        )

    def list_disabled_subjects(self, *, page_size: int | None = None) -> Iterator[types.Subject]:
        """List the subjects that are disabled.

        `page_size`: Default 50.
        """
        return self._transport.items("GET", "/api/projects/{project_id}/subjects", params={"limit": page_size})

    def erase_subject(
        self,
        subject: str,
        *,
        tenant_id: str | None = None,
        no_tenant: bool | None = None,
        all_tenants: bool | None = None,
    ) -> None:
        """End a subject's tokens and erase its data.

        `tenant_id`: The subject's tenant. Needed if the id exists in several.
        `no_tenant`: Means the subject with this id that has no tenant.
        `all_tenants`: Means this id in every tenant.
        """
        self._transport.send(
            "DELETE",
            f"/api/projects/{{project_id}}/subjects/{segment(subject)}",
            params={"tenant_id": tenant_id, "no_tenant": no_tenant, "all_tenants": all_tenants},
            repeatable=False,
        )

    def get_subject(self, subject: str, *, tenant_id: str | None = None) -> types.Subject:
        """Read whether a subject is disabled.

        `tenant_id`: Without it, the answer is whether the id is disabled in any tenant.
        """
        return cast(
            types.Subject,
            (
                self._transport.send(
                    "GET", f"/api/projects/{{project_id}}/subjects/{segment(subject)}", params={"tenant_id": tenant_id}
                )
            ).json(),
        )

    def disable_subject(
        self,
        subject: str,
        *,
        tenant_id: str | None = None,
        no_tenant: bool | None = None,
        all_tenants: bool | None = None,
    ) -> types.Subject:
        """Stop a subject's tokens, schedules, triggers and jobs.

        `tenant_id`: The subject's tenant. Needed if the id exists in several.
        `no_tenant`: Means the subject with this id that has no tenant.
        `all_tenants`: Means this id in every tenant.
        """
        return cast(
            types.Subject,
            (
                self._transport.send(
                    "POST",
                    f"/api/projects/{{project_id}}/subjects/{segment(subject)}/disable",
                    params={"tenant_id": tenant_id, "no_tenant": no_tenant, "all_tenants": all_tenants},
                    repeatable=False,
                )
            ).json(),
        )

    def enable_subject(
        self,
        subject: str,
        *,
        tenant_id: str | None = None,
        no_tenant: bool | None = None,
        all_tenants: bool | None = None,
    ) -> types.Subject:
        """Enable a subject again.

        `tenant_id`: The subject's tenant. Needed if the id exists in several.
        `no_tenant`: Means the subject with this id that has no tenant.
        `all_tenants`: Means this id in every tenant.
        """
        return cast(
            types.Subject,
            (
                self._transport.send(
                    "POST",
                    f"/api/projects/{{project_id}}/subjects/{segment(subject)}/enable",
                    params={"tenant_id": tenant_id, "no_tenant": no_tenant, "all_tenants": all_tenants},
                    repeatable=False,
                )
            ).json(),
        )

    def mint_token(self, **body: Unpack[types.TokenRequest]) -> types.Token:
        """Mint an end-user's token."""
        return cast(types.Token, (self._transport.send("POST", "/api/projects/{project_id}/token", body)).json())

    def list_triggers(
        self, *, subject: str | None = None, tenant_id: str | None = None, page_size: int | None = None
    ) -> Iterator[types.Trigger]:
        """List triggers.

        `subject`: Only those whose run_as names this subject.
        `tenant_id`: Only those whose run_as names this tenant.
        `page_size`: Default 50.
        """
        return self._transport.items(
            "GET",
            "/api/projects/{project_id}/triggers",
            params={"subject": subject, "tenant_id": tenant_id, "limit": page_size},
        )

    def create_trigger(self, **body: Unpack[types.TriggerRequest]) -> types.NewTrigger:
        """Create a trigger."""
        return cast(
            types.NewTrigger,
            (self._transport.send("POST", "/api/projects/{project_id}/triggers", body, repeatable=False)).json(),
        )

    def delete_trigger(self, id: str) -> None:
        """Delete a trigger."""
        self._transport.send("DELETE", f"/api/projects/{{project_id}}/triggers/{segment(id)}", repeatable=False)

    def get_trigger(self, id: str) -> types.Trigger:
        """Read a trigger."""
        return cast(
            types.Trigger, (self._transport.send("GET", f"/api/projects/{{project_id}}/triggers/{segment(id)}")).json()
        )

    def update_trigger(self, id: str, /, **body: Unpack[types.TriggerPatch]) -> types.Trigger:
        """Change what a trigger runs."""
        return cast(
            types.Trigger,
            (
                self._transport.send(
                    "PATCH", f"/api/projects/{{project_id}}/triggers/{segment(id)}", body, repeatable=False
                )
            ).json(),
        )

    def put_trigger(self, id: str, /, **body: Unpack[types.TriggerRequest]) -> types.NewTrigger:
        """Create a trigger with a name, or replace one."""
        return cast(
            types.NewTrigger,
            (
                self._transport.send(
                    "PUT", f"/api/projects/{{project_id}}/triggers/{segment(id)}", body, repeatable=False
                )
            ).json(),
        )

    def list_trigger_requests(
        self,
        id: str,
        *,
        outcome: Literal["started", "duplicate", "ignored", "refused"] | None = None,
        page_size: int | None = None,
    ) -> Iterator[types.InboundRequest]:
        """List what became of a trigger's recent requests.

        `outcome`: Only the requests with this outcome.
        `page_size`: Default 50.
        """
        return self._transport.items(
            "GET",
            f"/api/projects/{{project_id}}/triggers/{segment(id)}/requests",
            params={"outcome": outcome, "limit": page_size},
        )

    def rotate_trigger(self, id: str) -> types.Trigger:
        """Give a trigger a new URL."""
        return cast(
            types.Trigger,
            (
                self._transport.send(
                    "POST", f"/api/projects/{{project_id}}/triggers/{segment(id)}/rotate", repeatable=False
                )
            ).json(),
        )

    def get_usage(
        self,
        *,
        group_by: list[Literal["subject", "tenant", "agent", "agent_version", "model", "day"]] | None = None,
        subject: str | None = None,
        tenant_id: str | None = None,
        agent: str | None = None,
        agent_version: int | None = None,
        model: str | None = None,
        since: str | datetime | None = None,
        until: str | datetime | None = None,
    ) -> Iterator[types.UsageRow]:
        """Sum usage by subject, tenant, agent, model and day.

        `group_by`: Comma-separated. Without it, one total. agent_version groups by agent too.
        `subject`: The end-user, by your own id.
        `tenant_id`: Only what belongs to this tenant.
        `agent`: The agent's name.
        `agent_version`: Each agent counts its own versions, so send agent too.
        `model`: The model, as PROVIDER/NAME.
        `since`: Made at or after this time.
        `until`: Made before this time.
        """
        return self._transport.items(
            "GET",
            "/api/projects/{project_id}/usage",
            params={
                "group_by": group_by,
                "subject": subject,
                "tenant_id": tenant_id,
                "agent": agent,
                "agent_version": agent_version,
                "model": model,
                "since": since,
                "until": until,
            },
        )

    def delete_events_url(self) -> None:
        """Stop the project's events."""
        self._transport.send("DELETE", "/api/projects/{project_id}/webhook", repeatable=False)

    def get_events_url(self) -> types.EventsURL:
        """Read the project's events URL."""
        return cast(types.EventsURL, (self._transport.send("GET", "/api/projects/{project_id}/webhook")).json())

    def set_events_url(self, **body: Unpack[types.EventsURL]) -> types.EventsHook:
        """Set the project's events URL."""
        return cast(
            types.EventsHook,
            (self._transport.send("PUT", "/api/projects/{project_id}/webhook", body, repeatable=False)).json(),
        )

    def list_tools(self, *, page_size: int | None = None) -> Iterator[types.WebhookTool]:
        """List webhook tools.

        `page_size`: Default 50.
        """
        return self._transport.items("GET", "/api/projects/{project_id}/webhook-tools", params={"limit": page_size})

    def create_tool(self, **body: Unpack[types.WebhookToolSpec]) -> types.NewTool:
        """Publish a webhook tool."""
        return cast(
            types.NewTool,
            (self._transport.send("POST", "/api/projects/{project_id}/webhook-tools", body, repeatable=False)).json(),
        )

    def list_tool_deliveries(
        self,
        *,
        tool: str | None = None,
        job_id: str | None = None,
        failed: bool | None = None,
        since: str | datetime | None = None,
        until: str | datetime | None = None,
        page_size: int | None = None,
    ) -> Iterator[types.Delivery]:
        """List attempts at tool calls.

        `tool`: The tool that has this name now, with its calls under earlier names. If none has it, the calls that were made under it.
        `job_id`: The job's id, from its submit.
        `failed`: Only attempts that got no 2xx.
        `since`: Made at or after this time.
        `until`: Made before this time.
        `page_size`: Default 50.
        """
        return self._transport.items(
            "GET",
            "/api/projects/{project_id}/webhook-tools/deliveries",
            params={
                "tool": tool,
                "job_id": job_id,
                "failed": failed,
                "since": since,
                "until": until,
                "limit": page_size,
            },
        )

    def delete_tool(self, name: str) -> None:
        """Delete a webhook tool."""
        self._transport.send("DELETE", f"/api/projects/{{project_id}}/webhook-tools/{segment(name)}", repeatable=False)

    def get_tool(self, name: str) -> types.WebhookTool:
        """Read a webhook tool."""
        return cast(
            types.WebhookTool,
            (self._transport.send("GET", f"/api/projects/{{project_id}}/webhook-tools/{segment(name)}")).json(),
        )

    def update_tool(self, name: str, /, **body: Unpack[types.WebhookToolPatch]) -> types.WebhookTool:
        """Change a webhook tool."""
        return cast(
            types.WebhookTool,
            (
                self._transport.send(
                    "PATCH", f"/api/projects/{{project_id}}/webhook-tools/{segment(name)}", body, repeatable=False
                )
            ).json(),
        )

    def put_tool(self, name: str, /, **body: Unpack[types.ToolDefinition]) -> types.NewTool:
        """Publish a webhook tool, or replace it."""
        return cast(
            types.NewTool,
            (
                self._transport.send(
                    "PUT", f"/api/projects/{{project_id}}/webhook-tools/{segment(name)}", body, repeatable=False
                )
            ).json(),
        )

    def rotate_tool(self, name: str, /, **body: Unpack[types.Rotation]) -> types.Rotated:
        """Rotate a webhook tool's secret."""
        return cast(
            types.Rotated,
            (
                self._transport.send(
                    "POST", f"/api/projects/{{project_id}}/webhook-tools/{segment(name)}/rotate", body, repeatable=False
                )
            ).json(),
        )

    def test_tool(self, name: str, /, **body: Unpack[types.TestCall]) -> types.Trial:
        """Send a webhook tool one real call."""
        return cast(
            types.Trial,
            (
                self._transport.send(
                    "POST", f"/api/projects/{{project_id}}/webhook-tools/{segment(name)}/test", body, repeatable=False
                )
            ).json(),
        )

    def list_event_deliveries(
        self,
        *,
        job_id: str | None = None,
        failed: bool | None = None,
        since: str | datetime | None = None,
        until: str | datetime | None = None,
        page_size: int | None = None,
    ) -> Iterator[types.Delivery]:
        """List attempts at project events.

        `job_id`: The job's id, from its submit.
        `failed`: Only attempts that got no 2xx.
        `since`: Made at or after this time.
        `until`: Made before this time.
        `page_size`: Default 50.
        """
        return self._transport.items(
            "GET",
            "/api/projects/{project_id}/webhook/deliveries",
            params={"job_id": job_id, "failed": failed, "since": since, "until": until, "limit": page_size},
        )

    def list_project_events(
        self,
        *,
        status: Literal["pending", "delivered", "failed"] | None = None,
        type: str | None = None,
        job_id: str | None = None,
        since: str | datetime | None = None,
        until: str | datetime | None = None,
        page_size: int | None = None,
    ) -> Iterator[types.EventState]:
        """List project events, with how their delivery stands.

        `status`: Only those with this status.
        `type`: Such as turn.stopped.
        `job_id`: The job's id, from its submit.
        `since`: Made at or after this time.
        `until`: Made before this time.
        `page_size`: Default 50.
        """
        return self._transport.items(
            "GET",
            "/api/projects/{project_id}/webhook/events",
            params={
                "status": status,
                "type": type,
                "job_id": job_id,
                "since": since,
                "until": until,
                "limit": page_size,
            },
        )

    def get_project_event(self, event_id: str) -> types.EventState:
        """Read a project event, with how its delivery stands."""
        return cast(
            types.EventState,
            (self._transport.send("GET", f"/api/projects/{{project_id}}/webhook/events/{segment(event_id)}")).json(),
        )

    def redeliver_project_event(self, event_id: str) -> types.EventState:
        """Send a project event again."""
        return cast(
            types.EventState,
            (
                self._transport.send(
                    "POST",
                    f"/api/projects/{{project_id}}/webhook/events/{segment(event_id)}/redeliver",
                    repeatable=False,
                )
            ).json(),
        )

    def redeliver_project_events(self, **body: Unpack[types.RedeliverRequest]) -> types.Redelivered:
        """Send every failed project event again."""
        return cast(
            types.Redelivered,
            (
                self._transport.send("POST", "/api/projects/{project_id}/webhook/redeliver", body, repeatable=False)
            ).json(),
        )

    def rotate_events_secret(self, **body: Unpack[types.Rotation]) -> types.Rotated:
        """Rotate the project's webhook secret."""
        return cast(
            types.Rotated,
            (self._transport.send("POST", "/api/projects/{project_id}/webhook/rotate", body, repeatable=False)).json(),
        )

    def health(self) -> types.Health:
        """Whether the process is up."""
        return cast(types.Health, (self._transport.send("GET", "/healthz")).json())

    def ready(self) -> types.Health:
        """Whether the process can accept jobs."""
        return cast(types.Health, (self._transport.send("GET", "/readyz")).json())

    def post_tool_result(
        self, job_id: str, call_id: str, secret: str, **body: Unpack[types.ToolResult]
    ) -> types.ResultReceipt:
        """The result_url of a call to an async tool."""
        return cast(
            types.ResultReceipt,
            (
                self._transport.send(
                    "POST", f"/tool-results/{segment(job_id)}/{segment(call_id)}/{segment(secret)}", body
                )
            ).json(),
        )

    def list_340b_changes(
        self, *, watch: str | None = None, page_size: int | None = None
    ) -> Iterator[types.PolicyChange]:
        """List what each version of a 340B document changed.

        `watch`: Only the changes that this watch selects.
        `page_size`: Default 50.
        """
        return self._transport.items("GET", "/v1/340b/changes", params={"watch": watch, "limit": page_size})

    def list_watches(self, *, page_size: int | None = None) -> Iterator[types.Watch]:
        """List the saved filters.

        `page_size`: Default 50.
        """
        return self._transport.items("GET", "/v1/340b/watches", params={"limit": page_size})

    def create_watch(self, **body: Unpack[types.WatchFilter]) -> types.Watch:
        """Save a filter of 340B changes."""
        return cast(types.Watch, (self._transport.send("POST", "/v1/340b/watches", body, repeatable=False)).json())

    def delete_watch(self, id: str) -> None:
        """Delete a saved filter."""
        self._transport.send("DELETE", f"/v1/340b/watches/{segment(id)}", repeatable=False)

    def list_jobs(
        self,
        *,
        status: Literal["scheduled", "queued", "running", "waiting", "completed", "failed", "cancelled"] | None = None,
        error_code: str | None = None,
        agent: str | None = None,
        agent_version: int | None = None,
        subject: str | None = None,
        tenant_id: str | None = None,
        callback_status: Literal["pending", "delivered", "failed"] | None = None,
        session_id: str | None = None,
        parent_job_id: str | None = None,
        source: Literal["api", "schedule", "trigger", "subagent", "rerun", "follow_up"] | None = None,
        source_id: str | None = None,
        run_before: str | datetime | None = None,
        query: str | None = None,
        short_id: str | None = None,
        since: str | datetime | None = None,
        until: str | datetime | None = None,
        tool_errors: bool | None = None,
        page_size: int | None = None,
    ) -> Iterator[types.Job]:
        """List jobs.

        `status`: Scheduled jobs are listed soonest first.
        `error_code`: Such as timeout or model_error.
        `agent`: The agent's name.
        `agent_version`: Each agent counts its own versions, so send agent too.
        `subject`: The end-user, by your own id.
        `tenant_id`: Only what belongs to this tenant.
        `callback_status`: Only the jobs whose callback has this status.
        `session_id`: Only the turns of this session.
        `parent_job_id`: Only the subagents that this job called.
        `source`: What started the job. Reruns are listed only if this, source_id or session_id selects them.
        `source_id`: A schedule, a trigger, or the job whose reruns or follow-ups to list.
        `run_before`: Only jobs whose run_at is before this time.
        `query`: Only jobs whose query contains this text, in any case. A page searches at most 10,000 jobs, so follow next_cursor even if it is empty.
        `short_id`: Only jobs whose id ends in these 8 characters, which is how the console shows it.
        `since`: Made at or after this time.
        `until`: Made before this time.
        `tool_errors`: true: only jobs in which a tool's result was an error. false: only the others.
        `page_size`: Default 50.
        """
        return self._transport.items(
            "GET",
            "/v1/agents/jobs",
            params={
                "status": status,
                "error_code": error_code,
                "agent": agent,
                "agent_version": agent_version,
                "subject": subject,
                "tenant_id": tenant_id,
                "callback_status": callback_status,
                "session_id": session_id,
                "parent_job_id": parent_job_id,
                "source": source,
                "source_id": source_id,
                "run_before": run_before,
                "query": query,
                "short_id": short_id,
                "since": since,
                "until": until,
                "tool_errors": tool_errors,
                "limit": page_size,
            },
        )

    def cancel_jobs(self, **body: Unpack[types.CancelRequest]) -> types.CancelReport:
        """Cancel many jobs."""
        return cast(
            types.CancelReport, (self._transport.send("POST", "/v1/agents/jobs/cancel", body, repeatable=False)).json()
        )

    def retry_jobs(self, **body: Unpack[types.RetryRequest]) -> types.RetryReport:
        """Retry many failed jobs."""
        return cast(
            types.RetryReport, (self._transport.send("POST", "/v1/agents/jobs/retry", body, repeatable=False)).json()
        )

    def delete_job(self, job_id: str) -> None:
        """Delete a job that has ended."""
        self._transport.send("DELETE", f"/v1/agents/jobs/{segment(job_id)}", repeatable=False)

    def decide_approval(self, job_id: str, call_id: str, **body: Unpack[types.Decision]) -> types.Job:
        """Approve or deny a held call."""
        return cast(
            types.Job,
            (
                self._transport.send("POST", f"/v1/agents/jobs/{segment(job_id)}/approvals/{segment(call_id)}", body)
            ).json(),
        )

    def resolve_call(self, job_id: str, call_id: str, **body: Unpack[types.Resolution]) -> types.UnknownCall:
        """Say what became of a call whose outcome is unknown."""
        return cast(
            types.UnknownCall,
            (
                self._transport.send(
                    "POST",
                    f"/v1/agents/jobs/{segment(job_id)}/calls/{segment(call_id)}/resolve",
                    body,
                    repeatable=False,
                )
            ).json(),
        )

    def cancel_job(self, job_id: str) -> types.Job:
        """Cancel a job and its subagents."""
        return cast(types.Job, (self._transport.send("POST", f"/v1/agents/jobs/{segment(job_id)}/cancel")).json())

    def get_comparison(self, job_id: str) -> types.Comparison:
        """Compare a rerun with its original job."""
        return cast(
            types.Comparison, (self._transport.send("GET", f"/v1/agents/jobs/{segment(job_id)}/comparison")).json()
        )

    def redeliver_callback(self, job_id: str) -> types.Job:
        """Send a job's callback again."""
        return cast(
            types.Job,
            (self._transport.send("POST", f"/v1/agents/jobs/{segment(job_id)}/redeliver", repeatable=False)).json(),
        )

    def rerun_job(self, job_id: str, **body: Unpack[types.RerunRequest]) -> types.Job:
        """Run a job's request again on its recorded tool results, sending nothing."""
        return cast(
            types.Job,
            (self._transport.send("POST", f"/v1/agents/jobs/{segment(job_id)}/rerun", body, repeatable=False)).json(),
        )

    def retry_job(self, job_id: str) -> types.Job:
        """Carry a failed job on from its transcript, in a new job."""
        return cast(types.Job, (self._transport.send("POST", f"/v1/agents/jobs/{segment(job_id)}/retry")).json())

    def list_steps(
        self, job_id: str, *, order: Literal["desc", "asc"] | None = None, page_size: int | None = None
    ) -> Iterator[types.Entry]:
        """Read a job's transcript.

        `order`: desc, the default, is newest first.
        `page_size`: Default 50.
        """
        return self._transport.items(
            "GET", f"/v1/agents/jobs/{segment(job_id)}/steps", params={"order": order, "limit": page_size}
        )

    def answer_client_tool(self, job_id: str, call_id: str, **body: Unpack[types.ToolResult]) -> types.Job:
        """Answer a call to a client tool."""
        return cast(
            types.Job,
            (
                self._transport.send("POST", f"/v1/agents/jobs/{segment(job_id)}/tool-results/{segment(call_id)}", body)
            ).json(),
        )

    def get_workflow(self, job_id: str) -> types.Workflow:
        """Describe a job's workflow, live from Temporal."""
        return cast(types.Workflow, (self._transport.send("GET", f"/v1/agents/jobs/{segment(job_id)}/workflow")).json())

    def list_approvals(
        self, *, subject: str | None = None, tenant_id: str | None = None, page_size: int | None = None
    ) -> Iterator[types.Approval]:
        """List the calls that wait for a decision.

        `subject`: The end-user, by your own id.
        `tenant_id`: Only what belongs to this tenant.
        `page_size`: Default 50.
        """
        return self._transport.items(
            "GET", "/v1/approvals", params={"subject": subject, "tenant_id": tenant_id, "limit": page_size}
        )

    def list_unknown_calls(
        self,
        *,
        outcome: Literal["unknown", "resolved"] | None = None,
        subject: str | None = None,
        tenant_id: str | None = None,
        job_id: str | None = None,
        page_size: int | None = None,
    ) -> Iterator[types.UnknownCall]:
        """List the calls whose outcome is unknown.

        `outcome`: unknown, the default, lists the calls that somebody has yet to resolve.
        `subject`: The end-user, by your own id.
        `tenant_id`: Only what belongs to this tenant.
        `job_id`: Only the calls of this job and its subagents.
        `page_size`: Default 50.
        """
        return self._transport.items(
            "GET",
            "/v1/calls",
            params={
                "outcome": outcome,
                "subject": subject,
                "tenant_id": tenant_id,
                "job_id": job_id,
                "limit": page_size,
            },
        )

    def list_editions(self, *, page_size: int | None = None) -> Iterator[types.Edition]:
        """List the editions loaded, and what each changed.

        `page_size`: Default 50.
        """
        return self._transport.items("GET", "/v1/data/changes", params={"limit": page_size})

    def list_files(
        self,
        *,
        subject: str | None = None,
        tenant_id: str | None = None,
        unused: bool | None = None,
        page_size: int | None = None,
    ) -> Iterator[types.FileInfo]:
        """List files.

        `subject`: The end-user, by your own id.
        `tenant_id`: Only what belongs to this tenant.
        `unused`: Only the files that no job uses.
        `page_size`: Default 50.
        """
        return self._transport.items(
            "GET",
            "/v1/files",
            params={"subject": subject, "tenant_id": tenant_id, "unused": unused, "limit": page_size},
        )

    def delete_file(self, id: str) -> None:
        """Delete a file."""
        self._transport.send("DELETE", f"/v1/files/{segment(id)}", repeatable=False)

    def get_file(self, id: str) -> types.FileInfo:
        """Read a file's name, type and size."""
        return cast(types.FileInfo, (self._transport.send("GET", f"/v1/files/{segment(id)}")).json())

    def download_file(self, id: str) -> bytes:
        """Download a file."""
        return (self._transport.send("GET", f"/v1/files/{segment(id)}/content")).content

    def rerun_guards(self, **body: Unpack[types.GuardsRequest]) -> types.GuardReport:
        """Say which past calls some guards would have held or refused."""
        return cast(
            types.GuardReport, (self._transport.send("POST", "/v1/guards/rerun", body, repeatable=False)).json()
        )

    def resolve_codes(self, **body: Unpack[types.Query]) -> types.Result:
        """Search the loaded code sets, and price a service."""
        return cast(types.Result, (self._transport.send("POST", "/v1/knowledge/resolve", body)).json())

    def list_policy_changes(
        self, *, topic: Literal["prior_auth", "coverage", "340b"] | None = None, page_size: int | None = None
    ) -> Iterator[types.PolicyChange]:
        """List what each version of a document changed.

        `topic`: Default: all.
        `page_size`: Default 50.
        """
        return self._transport.items("GET", "/v1/policies/changes", params={"topic": topic, "limit": page_size})

    def check_prior_auth(self, *, cpt: str, payer: str, date: str | None = None) -> types.PriorAuthCheck:
        """Check a code against a payer's prior authorization lists.

        `cpt`: A CPT or HCPCS code.
        `payer`: A document's publisher. Case, blanks and punctuation do not count.
        `date`: The date of service. Default: today, in UTC.
        """
        return cast(
            types.PriorAuthCheck,
            (
                self._transport.send("GET", "/v1/prior-auth/check", params={"cpt": cpt, "payer": payer, "date": date})
            ).json(),
        )

    def which_project(self) -> types.Project:
        """Find the project that a key belongs to."""
        return cast(types.Project, (self._transport.send("GET", "/v1/project")).json())

    def list_sessions(
        self,
        *,
        subject: str | None = None,
        tenant_id: str | None = None,
        since: str | datetime | None = None,
        until: str | datetime | None = None,
        page_size: int | None = None,
    ) -> Iterator[types.Session]:
        """List sessions.

        `subject`: The end-user, by your own id.
        `tenant_id`: Only what belongs to this tenant.
        `since`: Made at or after this time.
        `until`: Made before this time.
        `page_size`: Default 50.
        """
        return self._transport.items(
            "GET",
            "/v1/sessions",
            params={"subject": subject, "tenant_id": tenant_id, "since": since, "until": until, "limit": page_size},
        )

    def delete_session(self, id: str) -> None:
        """Delete a session with its jobs."""
        self._transport.send("DELETE", f"/v1/sessions/{segment(id)}", repeatable=False)

    def get_session(self, id: str) -> types.Session:
        """Read a session."""
        return cast(types.Session, (self._transport.send("GET", f"/v1/sessions/{segment(id)}")).json())

    def list_messages(
        self, id: str, *, order: Literal["desc", "asc"] | None = None, page_size: int | None = None
    ) -> Iterator[types.Entry]:
        """Read a session's transcript.

        `order`: desc, the default, is newest first.
        `page_size`: Default 50.
        """
        return self._transport.items(
            "GET", f"/v1/sessions/{segment(id)}/messages", params={"order": order, "limit": page_size}
        )
