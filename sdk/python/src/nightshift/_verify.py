"""Checks that a request came from Nightshift."""

import hmac
import json
import time
from collections.abc import Callable, Iterable
from typing import Any, Protocol, cast

from ._errors import SignatureError
from ._signature import CALLBACK_HEADER, EVENT_HEADER, TOOL_HEADER, standard_signature, untimed_signature
from .types import CallbackBody, ProjectEvent, ToolCallBody

TOLERANCE_SECONDS = 300

Secrets = str | Iterable[str]


class Headers(Protocol):
    """A dict, or any framework's request headers."""

    def items(self) -> Iterable[tuple[str, str]]: ...


def verify_tool_call(
    body: bytes, headers: Headers, secrets: Secrets, *, untimed: bool = False, now: float | None = None
) -> ToolCallBody:
    """Returns the call in a raw `body` if one of `secrets` signed it, and otherwise raises SignatureError.

    It checks the Standard Webhooks headers, which sign the time, and refuses a request over 5 minutes old.
    `untimed` checks the `sha256=` header instead, under which a captured request is good for ever.
    Trust the call's `subject` and `context`, and not its `arguments`, which a model wrote.
    """
    return cast(ToolCallBody, _verified(TOOL_HEADER, body, headers, secrets, untimed, now))


def verify_callback(
    body: bytes, headers: Headers, secrets: Secrets, *, untimed: bool = False, now: float | None = None
) -> CallbackBody:
    """As `verify_tool_call`, for a job's end. The secret is the submit's `callback_secret`."""
    return cast(CallbackBody, _verified(CALLBACK_HEADER, body, headers, secrets, untimed, now))


def verify_event(
    body: bytes, headers: Headers, secrets: Secrets, *, untimed: bool = False, now: float | None = None
) -> ProjectEvent:
    """As `verify_tool_call`, for a project event. The secret is the project's webhook secret.

    The `data` of a `tool.outcome_unknown` is an `UnknownCall`, and that of an `approval.requested` an `Approval`.
    """
    return cast(ProjectEvent, _verified(EVENT_HEADER, body, headers, secrets, untimed, now))


def _verified(kind: str, body: bytes, headers: Headers, secrets: Secrets, untimed: bool, now: float | None) -> Any:
    if not isinstance(body, bytes | bytearray):
        raise TypeError(f"body is a {type(body).__name__}: pass the request's raw bytes, which is what is signed")
    given = {name.lower(): value for name, value in headers.items()}
    # Anyone can sign with an empty secret, which is what an unset variable gives.
    usable = [secret for secret in ([secrets] if isinstance(secrets, str) else secrets) if secret]
    # Neither scheme falls back on the other: whoever replays a request could leave out the headers that date it.
    if untimed:
        _match(given, kind, ",", usable, lambda s: untimed_signature(s, body))
    else:
        message_id, timestamp = given.get("webhook-id", ""), given.get("webhook-timestamp", "")
        _match(given, "webhook-signature", " ", usable, lambda s: standard_signature(s, message_id, timestamp, body))
        moment = time.time() if now is None else now
        if not timestamp.isdecimal() or abs(int(timestamp) - int(moment)) > TOLERANCE_SECONDS:
            raise SignatureError("webhook-timestamp is not within 5 minutes of now: a replay, or a clock is wrong")
    return json.loads(body)


def _match(headers: dict[str, str], name: str, separator: str, secrets: list[str], sign: Callable[[str], str]) -> None:
    if not headers.get(name):
        raise SignatureError(f"there is no {name} header")
    signatures = [part.strip().encode(errors="replace") for part in headers[name].split(separator)]
    if not any(
        hmac.compare_digest(signature, want.encode()) for want in map(sign, secrets) for signature in signatures
    ):
        raise SignatureError(f"{name} matches none of the secrets")
