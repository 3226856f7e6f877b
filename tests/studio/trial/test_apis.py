"""Replies in the shapes of the SDKs' own types, and the addresses that providers hand out."""

import asyncio
import json

import pytest
from openai.types.responses import ResponseFunctionToolCall, ResponseReasoningItem

from manifest_server import InputError
from manifest_studio.clients.in_memory import ToolReply
from manifest_studio.settings import Assistant
from manifest_studio.trial import assistants
from manifest_studio.trial.assistants import NotRun, connect_to
from tests.support.certificates import self_signed
from tests.support.loopback import serving

AZURE = "https://office.openai.azure.com"
DATED = "?api-version=2025-04-01-preview"
CALL = {"type": "function_call", "call_id": "c1", "name": "search", "arguments": '{"q": "rain"}'}
REASONING = {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"}
NEEDS_RESPONSES = (
    "Function tools with reasoning_effort are not supported for m in /v1/chat/completions."
)


def chat(finish_reason="stop", **message):
    message = {"role": "assistant", **message}
    return {"choices": [{"index": 0, "finish_reason": finish_reason, "message": message}]}


def unfinished(reason):
    return {"status": "incomplete", "incomplete_details": {"reason": reason}, "output": []}


def converse(api, reply, path="/v1", certificate=None):
    """Asks, answers the calls, and asks again. Gives the first turn and the second request."""

    async def ask(url):
        messages = [{"role": "user", "content": "Rain?"}]
        async with connect_to(Assistant.checked("m", api, url + path, "m", "s3cret")) as connection:
            turn = await connection.reply("Guidance", [], messages)
            messages += connection.dialect.result_messages(
                [(call, ToolReply(False, "5")) for call in turn.calls]
            )
            await connection.reply("Guidance", [], messages)
        return turn

    with serving(reply if callable(reply) else lambda _: reply, certificate) as service:
        return asyncio.run(ask(service.url)), service.asked[-1]


def test_the_responses_api_gets_its_reasoning_and_the_results_back():
    output = [
        ResponseReasoningItem(**REASONING).to_dict(),
        ResponseFunctionToolCall(**CALL).to_dict(),
    ]
    turn, asked = converse("openai-responses", {"status": "completed", "output": output})
    sent, result = json.loads(asked.body), {"type": "function_call_output", "call_id": "c1"}
    assert turn.calls == [("c1", "search", {"q": "rain"})]
    assert (asked.path, sent["instructions"], sent["store"]) == ("/v1/responses", "Guidance", False)
    assert sent["input"][1:] == [REASONING, CALL, result | {"output": "5"}]


def test_azure_is_asked_for_the_reasoning_that_it_needs_back():
    def azure(asked):
        sent = json.loads(asked.body)
        if any(item.get("id") and not item.get("encrypted_content") for item in sent["input"]):
            message = "Item with id 'rs_1' not found. Items are not persisted when `store` is false"
            return 400, {"error": {"message": message, "param": "input"}}
        is_wanted = "reasoning.encrypted_content" in sent.get("include", ())
        reasoning = REASONING if is_wanted else REASONING | {"encrypted_content": None}
        return {"status": "completed", "output": [reasoning, CALL]}

    _, asked = converse("openai-responses", azure)
    assert REASONING in json.loads(asked.body)["input"]


def test_a_model_that_does_not_reason_is_asked_for_its_reasoning_only_once():
    was_asked = []

    def model(asked):
        was_asked.append("include" in json.loads(asked.body))
        if was_asked[-1]:
            message = "Encrypted content is not supported with this model."
            return 400, {"error": {"message": message, "param": "include", "code": None}}
        return {"status": "completed", "output": [CALL]}

    turn, _ = converse("openai-responses", model)
    assert (len(turn.calls), was_asked) == (1, [True, False, False])


def test_reasoning_content_is_passed_back():
    call = {"id": "c1", "type": "function", "function": {"name": "search", "arguments": "{}"}}
    _, asked = converse("openai", chat("tool_calls", tool_calls=[call], reasoning_content="Hmm"))
    assert json.loads(asked.body)["messages"][2]["reasoning_content"] == "Hmm"


@pytest.mark.parametrize(
    ("api", "reply", "cause"),
    [
        ("openai", chat(refusal="No."), "refused"),
        ("openai", chat("content_filter"), "content filter"),
        ("openai", (400, {"error": {"code": "content_filter"}}), "content filter"),
        ("openai", (400, {"error": {"message": NEEDS_RESPONSES}}), "Responses API"),
        ("openai-responses", unfinished("content_filter"), "content filter"),
        ("openai-responses", unfinished("max_output_tokens"), "cut off"),
        ("openai-responses", {"status": "failed", "output": []}, "did not finish"),
        ("openai-responses", chat(), "not of this API"),
        (
            "openai-responses",
            {"output": [{"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}]},
            "refused",
        ),
        ("anthropic", {"content": [], "stop_reason": "refusal"}, "refused"),
    ],
)
def test_a_refusal_or_a_filter_is_not_run(api, reply, cause):
    with pytest.raises(NotRun, match=cause):
        converse(api, reply)


@pytest.mark.parametrize("api", ["openai", "anthropic"])
def test_an_untrusted_certificate_says_so(api, tmp_path, monkeypatch):
    monkeypatch.setattr(assistants, "RETRIES", 0)
    with pytest.raises(NotRun, match="certificate that is not trusted"):
        converse(api, {}, certificate=self_signed(tmp_path))


@pytest.mark.parametrize("operation", ["deployments/ours/chat/completions", "responses"])
def test_azures_target_address_is_asked_as_it_was_copied(operation):
    target = f"/openai/{operation}{DATED}"
    _, asked = converse("openai", chat() | {"output": []}, target)
    assert (asked.target, asked.headers["api-key"]) == (target, "s3cret")


@pytest.mark.parametrize(
    "target",
    [
        "/openai/v1/chat/completions",
        "/openai/v1/chat/completions?api-version=preview",
        "/openai/v1/responses?api-version=preview",
        "/models/chat/completions?api-version=2024-05-01-preview",
    ],
)
def test_azures_addresses_without_a_deployment_get_none(target):
    _, asked = converse("openai", chat() | {"output": []}, target)
    assert (asked.target, asked.headers["authorization"]) == (target, "Bearer s3cret")


def test_an_azure_resource_is_completed_and_no_other_query_is_kept():
    for typed in (f"{AZURE}/", f"{AZURE}/openai/"):
        assert Assistant.checked("m", "openai", typed, "m", "").endpoint == f"{AZURE}/openai/v1"
    with pytest.raises(InputError, match="without the part from"):
        Assistant.checked("m", "openai", f"{AZURE}/openai{DATED}&api-key=s3cret", "m", "")
