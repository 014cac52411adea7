"""How a handler asks for a person's approval."""

from ._http import encode


def ask_approval(reason: str) -> tuple[int, str]:
    """Returns the status and the body with which a handler that has done nothing has its call held.

    Once approved, the call comes again with the same `call_id` and an `approval`.
    """
    return 428, encode({"reason": reason}).decode()
