"""The package's exceptions. A network failure is httpx's own `TransportError`."""

from .types import Problem


class NightshiftError(Exception):
    """The base of this package's errors."""


class SignatureError(NightshiftError):
    """A request is not from Nightshift, or is stale. Answer it with 401."""


class APIError(NightshiftError):
    """The API refused a request. `detail` says why and names the fix."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem
        self.status = problem["status"]
        self.detail = problem["detail"]
        self.errors = problem.get("errors", [])

    def __str__(self) -> str:
        return f"{self.status} {self.problem['title']}: {self.detail}"
