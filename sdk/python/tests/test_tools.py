import asyncio
import datetime
from typing import Annotated, Literal

import pytest

from nightshift import AsyncClient, ClientTool


def test_a_tool_may_allow_repeats():
    assert ClientTool(lambda: None, name="lock", allow_repeats=True).spec["allow_repeats"]


def test_a_function_describes_itself():
    def find(text: Annotated[str, "What to look for."], kind: Literal["a", "b"], ids: "list[int] | None" = None):
        """Finds things."""

    assert ClientTool(find).spec == {
        "name": "find",
        "description": "Finds things.",
        "parameters": {
            "type": "object",
            "properties": {
                "text": {"type": "string", "description": "What to look for."},
                "kind": {"enum": ["a", "b"]},
                "ids": {"anyOf": [{"type": "array", "items": {"type": "integer"}}, {"type": "null"}]},
            },
            "required": ["text", "kind"],
            "additionalProperties": False,
        },
    }


def test_what_json_cannot_carry_is_refused():
    def on(day: datetime.date): ...

    for function in (on, lambda *many: None):
        with pytest.raises(TypeError, match="parameters=SCHEMA"):
            ClientTool(function)


def test_a_long_integer_arrives_whole(user):
    def follower(n: int):
        return {"n": n + 1}

    job = user.run("desk", query='call follower {"n":9007199254740993}', tools=[follower])
    assert job["result"] == {"text": '{"n": 9007199254740994}'}


@pytest.mark.parametrize(
    ("function", "start", "is_error"),
    [
        (lambda: None, "null", False),
        (lambda: [datetime.date(2027, 1, 2)], '["2027-01-02"]', False),
        (lambda: "\x01" * 2_000_000, "\x01" * 100, False),
        (lambda: "a\udc80", "a\ufffd", False),
        (lambda: 1 / 0, "ZeroDivisionError", True),
    ],
    ids=["none", "date", "huge", "surrogate", "error"],
)
def test_any_outcome_reaches_the_model(user, function, start, is_error):
    events = list(user.stream("desk", query="call f {}", tools=[ClientTool(function, name="f")]))
    (returned,) = [event.data for event in events if event.type == "tool.returned"]
    assert returned["result"].startswith(start)
    assert returned.get("is_error", False) == is_error


def test_a_replay_runs_only_the_calls_that_still_wait(user):
    calls = []

    def charge():
        calls.append(1)
        return "charged"

    # Each stream is left open while the next replays the job, so that its client is never away.
    submit = {"query": "call charge {}", "tools": [charge], "idempotency_key": "charge-1"}
    first, second = user.stream("desk", **submit), user.stream("desk", **submit)
    for stream in (first, second):
        job_id = next(event for event in stream if event.type == "client_tool.requested").data["job_id"]
    assert calls == []
    next(event for event in second if event.type == "tool.returned")
    for stream in (first, second, user.events(job_id, tools=[charge])):
        assert list(stream)[-1].data["status"] == "completed"
    assert calls == [1]


def test_a_job_that_ends_during_a_call_ends_its_stream(user):
    stream = user.stream("desk", query="call stop {}", tools=[ClientTool(lambda: user.cancel_job(job_id), name="stop")])
    job_id = next(stream).data["job_id"]
    assert list(stream)[-1].data["status"] == "cancelled"


def test_the_async_client_runs_both_kinds_of_function(server):
    async def awaited(n: int):
        await asyncio.sleep(0)
        return n * 2

    def blocking(n: int):
        return n * 3

    async def main():
        async with AsyncClient(**server) as client:
            queries = ['call awaited {"n":7}', 'call blocking {"n":7}']
            jobs = await asyncio.gather(*(client.run("desk", query=q, tools=[awaited, blocking]) for q in queries))
            jobs.append(await client.wait((await client.submit("desk", query="hello"))["job_id"]))
            assert [job["result"]["text"] for job in jobs] == ["14", "21", "hello"]

            job_id = (await client.submit("desk", query="hang"))["job_id"]
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(client.wait(job_id), 0.2)
            await client.cancel_job(job_id)
            assert [event.data async for event in client.events(job_id)][-1]["status"] == "cancelled"

    asyncio.run(main())
