import random

import httpx
import pytest

from nightshift import NightshiftError

AWKWARD = "a\u0085b\u2028c\n\ndata: d\u0000🌙"


def stored(events):
    return [event for event in events if event.id is not None]


def cutting(length):
    """A network that breaks each stream after `length()` bytes, and hands those over one by one."""

    def network(request, forward):
        response = forward(request)
        if request.headers["Accept"] != "text/event-stream":
            return response

        def content(left):
            try:
                for chunk in response.iter_bytes():
                    yield from (bytes([byte]) for byte in chunk[:left])
                    left -= len(chunk)
                    if left <= 0:
                        raise httpx.ReadError("cut")
            finally:
                response.close()

        return httpx.Response(response.status_code, headers=response.headers, content=content(length()))

    return network


def test_text_arrives_live_and_then_whole(client):
    events = list(client.stream("desk", query=f"slowly one two {AWKWARD}"))
    assert [event.type for event in stored(events)] == ["job.accepted", "message", "job.finished"]
    live = "".join(event.data["text"] for event in events if event.type == "text.delta")
    assert live
    assert f"one two {AWKWARD}".startswith(live)
    assert events[-1].data["result"] == {"text": f"one two {AWKWARD}"}


def test_resuming_after_any_event_gives_the_rest(client):
    events = stored(client.stream("desk", query="call ping {}", tools=[ping]))
    for i, event in enumerate(events):
        assert list(client.events(event.data["job_id"], after=event.id)) == events[i + 1 :]


def ping():
    return AWKWARD


@pytest.mark.parametrize("seed", range(2))
def test_a_broken_stream_has_no_gap_and_no_repeat(client, through, seed):
    rng, calls = random.Random(seed), []
    # The first cut falls inside the request for the tool, which is offered only while a client is connected.
    lengths = [rng.randrange(300, 400), seed * 10, rng.randrange(300, 700), rng.randrange(300, 700)]

    def count():
        calls.append(1)
        return AWKWARD

    flaky = through(cutting(lambda: lengths.pop(0) if lengths else 10**6))
    events = stored(flaky.stream("desk", query="call count {}", tools=[count]))
    assert not lengths
    assert events == list(client.events(events[0].data["job_id"]))
    assert (events[-1].data["result"], calls) == ({"text": AWKWARD}, [1])


def test_live_text_never_has_a_hole(through):
    text, lengths = " ".join(map(str, range(20))), [500]
    flaky = through(cutting(lambda: lengths.pop() if lengths else 10**6))
    events = list(flaky.stream("desk", query=f"slowly {text}"))
    assert text.startswith("".join(event.data["text"] for event in events if event.type == "text.delta"))
    assert events[-2].data["text"] == text


def test_a_stream_that_keeps_breaking_says_how_to_resume(through):
    with pytest.raises(NightshiftError, match=r"resume job [0-9a-f-]{36} after=0"):
        list(through(cutting(lambda: 5), max_retries=1).stream("desk", query="hello"))
