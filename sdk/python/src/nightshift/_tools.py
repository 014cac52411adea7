"""Client tools: functions that the model calls while you stream its job."""

import inspect
import json
from collections.abc import Callable, Iterable
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from .types import ToolSpec

# This fits in a request, and is well above the server's own limit, so the server still marks the result as cut.
LONGEST_RESULT = 100_000
_JSON_TYPES = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    NoneType: "null",
    list: "array",
    dict: "object",
}


class ClientTool:
    """A function with its description for the model. The arguments arrive as keywords.

    What is not given comes from the function's name, docstring and annotations. The model may repeat a call
    only if the tool is `idempotent`, or with `allow_repeats` once another side effect has succeeded.
    """

    def __init__(
        self,
        function: Callable[..., object],
        *,
        name: str | None = None,
        description: str | None = None,
        parameters: dict[str, Any] | None = None,
        idempotent: bool = False,
        allow_repeats: bool = False,
    ) -> None:
        self.function = function
        self.spec: ToolSpec = {
            "name": name or function.__name__,
            "description": description or inspect.getdoc(function) or "",
            "parameters": _parameters(function) if parameters is None else parameters,
        }
        if idempotent:
            self.spec["idempotent"] = True
        if allow_repeats:
            self.spec["allow_repeats"] = True


Tools = Iterable[ClientTool | Callable[..., object]]


def described(tools: Tools) -> list[ClientTool]:
    return [tool if isinstance(tool, ClientTool) else ClientTool(tool) for tool in tools]


def result_text(result: object) -> str:
    """Turns any result into text. The function has already run, so an odd type or size must not fail the call."""
    text = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False, default=str)
    return text[:LONGEST_RESULT]


def _parameters(function: Callable[..., object]) -> dict[str, Any]:
    parameters = inspect.signature(function, eval_str=True).parameters.values()
    for p in parameters:
        if p.kind not in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY):
            raise TypeError(f"{p} is not a single keyword argument: use ClientTool(function, parameters=SCHEMA)")
    return {
        "type": "object",
        "properties": {p.name: _schema(p.annotation) for p in parameters},
        "required": [p.name for p in parameters if p.default is p.empty],
        "additionalProperties": False,
    }


def _schema(hint: Any) -> dict[str, Any]:
    origin, args = get_origin(hint), get_args(hint)
    if hint in (Any, inspect.Parameter.empty):
        return {}
    if origin is Annotated:
        description = " ".join(note for note in args[1:] if isinstance(note, str))
        return _schema(args[0]) | ({"description": description} if description else {})
    if origin is Literal:
        return {"enum": list(args)}
    if origin in (Union, UnionType):
        return {"anyOf": [_schema(arg) for arg in args]}
    if origin is list:
        return {"type": "array", "items": _schema(args[0])}
    if origin is dict and args[0] is str:
        return {"type": "object", "additionalProperties": _schema(args[1])}
    if hint in _JSON_TYPES:
        return {"type": _JSON_TYPES[hint]}
    raise TypeError(f"{hint} is not a JSON type: annotate with one, or use ClientTool(function, parameters=SCHEMA)")
