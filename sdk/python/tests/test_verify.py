import json
from pathlib import Path

import pytest

from nightshift import SignatureError, verify_callback, verify_event, verify_tool_call

VECTORS = json.loads((Path(__file__).parents[2] / "signature-vectors.json").read_bytes())
UNTIMED = {"X-RCI-Signature": verify_callback, "X-Oberik-Signature": verify_tool_call, "X-Signature": verify_event}
TIMED = next(case for case in VECTORS["cases"] if case["header"] == "webhook-signature" and case["valid"])


@pytest.mark.parametrize("case", VECTORS["cases"], ids=lambda case: f"{case['header']}: {case['name']}")
def test_vector(case):
    untimed = case["header"] in UNTIMED
    for verify in [UNTIMED[case["header"]]] if untimed else UNTIMED.values():
        for secrets in (case["secret"], ["another secret", case["secret"], ""]):
            request = (case["body"].encode(), case["headers"], secrets)
            if case["valid"]:
                assert verify(*request, untimed=untimed, now=VECTORS["now"]) == json.loads(case["body"])
            else:
                with pytest.raises(SignatureError):
                    verify(*request, untimed=untimed, now=VECTORS["now"])


def test_a_replay_cannot_leave_out_its_date():
    case = VECTORS["cases"][0]
    with pytest.raises(SignatureError, match="no webhook-signature header"):
        verify_callback(case["body"].encode(), case["headers"], case["secret"])


def test_a_parsed_body_is_named_as_the_mistake():
    with pytest.raises(TypeError, match="raw bytes"):
        verify_event(json.loads(TIMED["body"]), TIMED["headers"], TIMED["secret"])


def test_what_the_server_sends_verifies(client, user, receiver):
    tool = client.create_tool(name="signed", url=receiver.url, parameters={"type": "object"})
    user.run("desk", query='call signed {"id":9007199254740993}')
    call = verify_tool_call(*receiver.got.get(timeout=120), tool["secret"])
    assert (call["subject"], call["arguments"]) == ("u1", {"id": 9007199254740993})

    job = client.submit("desk", query="a&b<c> é", callback_url=receiver.url, callback_secret="clé de rappel")
    callback = verify_callback(*receiver.got.get(timeout=120), "clé de rappel")
    assert (callback["job_id"], callback["result"]) == (job["job_id"], {"text": "a&b<c> é"})

    hook = client.request("PUT", "/api/projects/{project_id}/webhook", {"url": receiver.url})
    client.run("desk", query="hello")
    event = verify_event(*receiver.got.get(timeout=120), hook["secret"])
    assert event["type"] == "turn.stopped"
    assert client.request("DELETE", "/api/projects/{project_id}/webhook") is None
