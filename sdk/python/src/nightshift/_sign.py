"""The requests that Nightshift would send, so that a handler can be tested without a server."""

import time
import uuid
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

from ._http import encode
from ._signature import CALLBACK_HEADER, EVENT_HEADER, TOOL_HEADER, standard_signature, untimed_signature


class Signed(NamedTuple):
    """A request to POST."""

    body: bytes
    headers: dict[str, str]


def sign_tool_call(call: Mapping[str, Any], secret: str, *, now: float | None = None) -> Signed:
    """Returns a signed call to a webhook tool. It needs `tool` and `subject`. Ids that are left out are made up."""
    ids = {"session_id": str(uuid.uuid4()), "job_id": str(uuid.uuid4()), "call_id": f"call_{uuid.uuid4().hex}"}
    given = {"tool": call["tool"], "subject": call["subject"], **call}
    whole = {"arguments": {}, "scope": None, "roles": [], "tenant_id": None, "source": "api", **ids, **given}
    whole.setdefault("root_job_id", whole["job_id"])
    request = _signed(TOOL_HEADER, whole["call_id"], encode(whole), secret, now)
    request.headers["idempotency-key"] = whole["call_id"]
    return request


def sign_callback(callback: Mapping[str, Any], secret: str, *, now: float | None = None) -> Signed:
    """Returns a signed report of a job's end. By default it is that of a completed job of the assistant."""
    status = callback.get("status", "completed")
    kind = "agent.job.completed" if status == "completed" else "agent.job.failed"
    job = {"job_id": str(uuid.uuid4()), "status": status, "agent_type": "assistant", "result": None, "error": None}
    whole = {**_envelope(now), "type": kind, **job, "latency_ms": 0, **callback}
    return _signed(CALLBACK_HEADER, whole["id"], encode(whole), secret, now)


def sign_event(event: Mapping[str, Any], secret: str, *, now: float | None = None) -> Signed:
    """Returns a signed project event. It needs `type`."""
    whole = {**_envelope(now), "type": event["type"], "data": {}, **event}
    return _signed(EVENT_HEADER, whole["id"], encode(whole), secret, now)


def sign(body: bytes, secret: str, *, now: float | None = None) -> dict[str, str]:
    """Returns the headers for any body. They also pass a trigger whose signature is `hmac` or `standard`."""
    return _signed(EVENT_HEADER, _envelope(now)["id"], body, secret, now).headers


def _envelope(now: float | None) -> dict[str, Any]:
    moment = datetime.now(UTC) if now is None else datetime.fromtimestamp(now, UTC)
    return {"id": f"evt_{uuid.uuid4().hex}", "created_at": moment.isoformat().replace("+00:00", "Z")}


def _signed(kind: str, message_id: str, body: bytes, secret: str, now: float | None) -> Signed:
    if not secret:
        raise ValueError("secret is empty, and the verifiers accept nothing that an empty one signs")
    timestamp = str(int(time.time() if now is None else now))
    headers = {
        "content-type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": standard_signature(secret, message_id, timestamp, body),
        kind: untimed_signature(secret, body),
    }
    return Signed(body, headers)
