"""Submit and stream Nightshift jobs, and verify what Nightshift sends you.

Bodies are plain dicts, typed in `nightshift.types`.
"""

from ._approval import ask_approval
from ._async.client import AsyncClient
from ._async.result import async_post_result
from ._errors import APIError, NightshiftError, SignatureError
from ._events import DeltaEvent, EntryEvent, Event, FinishedEvent
from ._sign import Signed, sign, sign_callback, sign_event, sign_tool_call
from ._sync.client import Client
from ._sync.result import post_result
from ._tools import ClientTool
from ._verify import verify_callback, verify_event, verify_tool_call

__all__ = [
    "APIError",
    "AsyncClient",
    "Client",
    "ClientTool",
    "DeltaEvent",
    "EntryEvent",
    "Event",
    "FinishedEvent",
    "NightshiftError",
    "SignatureError",
    "Signed",
    "ask_approval",
    "async_post_result",
    "post_result",
    "sign",
    "sign_callback",
    "sign_event",
    "sign_tool_call",
    "verify_callback",
    "verify_event",
    "verify_tool_call",
]
