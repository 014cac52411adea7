"""The benchmark's agent as a LangGraph graph: plain dictionaries and one HTTP client, to cost Aegra little."""

import functools
import json
import operator
import os
from typing import Annotated, Any, TypedDict

import aiohttp
from langgraph.graph import END, START, StateGraph

PEERS = os.environ["BENCH_PEERS"]
SYSTEM = {"role": "system", "content": os.environ["BENCH_INSTRUCTIONS"]}
TOOLS = [{"type": "function", "function": json.loads(os.environ["BENCH_TOOL"])}]


class State(TypedDict):
    """The conversation, in the provider's own form."""

    messages: Annotated[list[dict[str, Any]], operator.add]


@functools.cache
def http() -> aiohttp.ClientSession:
    """Return the client, which has to be made inside the server's event loop."""
    return aiohttp.ClientSession(raise_for_status=True)


async def call_model(state: State) -> State:
    """Add the model's next message."""
    request = {"model": "scripted", "stream": True, "tools": TOOLS, "messages": [SYSTEM, *state["messages"]]}
    async with http().post(f"{PEERS}/v1/chat/completions", json=request) as response:
        lines = (await response.text()).splitlines()
    reply: dict[str, Any] = {"role": "assistant", "content": ""}
    for line in lines:
        if not line.startswith("data: {"):
            continue
        for choice in json.loads(line.removeprefix("data: "))["choices"]:
            reply["content"] += choice["delta"].get("content", "")
            for call in choice["delta"].get("tool_calls", []):
                index = call.pop("index")
                if "id" in call:
                    reply.setdefault("tool_calls", []).append(call)
                else:
                    reply["tool_calls"][index]["function"]["arguments"] += call["function"]["arguments"]
    return {"messages": [reply]}


async def call_tools(state: State) -> State:
    """Add the handler's reply to each call."""
    results = []
    for call in state["messages"][-1]["tool_calls"]:
        body = {"tool": call["function"]["name"], "arguments": json.loads(call["function"]["arguments"])}
        async with http().post(f"{PEERS}/tool", json=body) as response:
            results.append({"role": "tool", "tool_call_id": call["id"], "content": await response.text()})
    return {"messages": results}


async def after_model(state: State) -> str:
    """Go on while the model calls tools."""
    return "tools" if "tool_calls" in state["messages"][-1] else END


builder = StateGraph(State)
builder.add_node("model", call_model)
builder.add_node("tools", call_tools)
builder.add_edge(START, "model")
builder.add_conditional_edges("model", after_model)
builder.add_edge("tools", "model")
graph = builder.compile()
