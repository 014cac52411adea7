"""Submit and stream Nightshift jobs, and verify what Nightshift sends you.

Bodies are plain dicts, typed in `nightshift.types`.
"""

from ._async.client import AsyncClient
from ._errors import APIError, NightshiftError, SignatureError
from ._events import DeltaEvent, EntryEvent, Event, FinishedEvent
from ._sync.client import Client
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
    "verify_callback",
    "verify_event",
    "verify_tool_call",
]
