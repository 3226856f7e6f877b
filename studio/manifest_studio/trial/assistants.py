"""Asking a model, through OpenAI's or Anthropic's SDK. Both are slow to import, so it waits."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any, NamedTuple, Protocol

from manifest_server.errors import ExplainedError
from manifest_server.values import JsonObject
from manifest_server.words import shortened
from manifest_studio.calling import Outcome
from manifest_studio.settings import Assistant

SECONDS = 180.0
"""For one reply. A small model on a laptop needs a good part of it."""
RETRIES = 2
_MOST_TOKENS = 2_048  # Anthropic's API wants a limit
_NO_KEY = "none"  # both SDKs want a key, and would otherwise take one from the environment


class NotRun(ExplainedError):
    """The assistant gave no reply, which says nothing about the design."""

    def __init__(self, cause: str, holds_for_all: bool = False) -> None:
        super().__init__(cause)
        self.holds_for_all = holds_for_all


class ToolCall(NamedTuple):
    id: str
    name: str
    arguments: Any
    """An object, or whatever else the model wrote."""


class Turn(NamedTuple):
    text: str
    calls: list[ToolCall]
    is_cut: bool = False


class _Dialect(Protocol):
    async def reply(self, system: str, tools: list[JsonObject], messages: list[Any]) -> Turn:
        """Also adds the reply to `messages`."""

    def results(self, outcomes: list[tuple[ToolCall, Outcome]]) -> list[JsonObject]: ...


class _OpenAI(NamedTuple):
    client: Any
    model: str

    async def reply(self, system: str, tools: list[JsonObject], messages: list[Any]) -> Turn:
        opening = [{"role": "system", "content": system}] if system else []
        reply = await self.client.chat.completions.create(
            model=self.model, messages=opening + messages, **({"tools": tools} if tools else {})
        )
        message = reply.choices[0].message
        calls = [
            ToolCall(one.id, one.function.name, _parsed(one.function.arguments))
            for one in message.tool_calls or ()
        ]
        messages.append(
            message.model_dump(
                include={"role", "content", "tool_calls"}, exclude_none=True, warnings=False
            )
        )
        return Turn(message.content or "", calls, reply.choices[0].finish_reason == "length")

    def results(self, outcomes: list[tuple[ToolCall, Outcome]]) -> list[JsonObject]:
        return [
            {"role": "tool", "tool_call_id": call.id, "content": one.text} for call, one in outcomes
        ]


class _Anthropic(NamedTuple):
    client: Any
    model: str
    most_tokens: int

    async def reply(self, system: str, tools: list[JsonObject], messages: list[Any]) -> Turn:
        given = {name: one for name, one in (("system", system), ("tools", tools)) if one}
        reply = await self.client.messages.create(
            model=self.model, max_tokens=self.most_tokens, messages=messages, **given
        )
        if reply.content is None and reply.stop_reason is None:
            raise ValueError("not a message")
        content = reply.content or []  # Ollama sends null for an empty reply
        calls = [ToolCall(one.id, one.name, one.input) for one in content if one.type == "tool_use"]
        blocks = [one.model_dump(exclude_none=True, warnings=False) for one in content]
        messages.append({"role": "assistant", "content": blocks})
        text = "".join(one.text for one in content if one.type == "text")
        return Turn(text, calls, reply.stop_reason == "max_tokens")

    def results(self, outcomes: list[tuple[ToolCall, Outcome]]) -> list[JsonObject]:
        blocks = [
            {
                "type": "tool_result",
                "tool_use_id": call.id,
                "content": one.text,
                "is_error": one.is_error,
            }
            for call, one in outcomes
        ]
        return [{"role": "user", "content": blocks}]


def _parsed(arguments: Any) -> Any:
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):
            return json.loads(arguments.strip() or "{}", parse_constant=str)
    return {} if arguments is None else arguments


class Line(NamedTuple):
    """An open connection to an assistant."""

    dialect: _Dialect
    sdk: Any
    key: str

    async def reply(self, system: str, tools: list[JsonObject], messages: list[Any]) -> Turn:
        try:
            turn = await self.dialect.reply(system, tools, messages)
        except self.sdk.APITimeoutError:
            raise NotRun(f"The assistant timed out after {SECONDS:g} seconds.") from None
        except self.sdk.APIConnectionError:
            raise NotRun("The assistant could not be reached.", holds_for_all=True) from None
        except self.sdk.APIStatusError as error:
            raise self._refusal(error.status_code, str(error.body)) from None
        except (self.sdk.APIError, AttributeError, IndexError, TypeError, ValueError):
            # The SDKs hand over whatever came, unchecked.
            raise NotRun("The endpoint's reply is not of this API.") from None
        if turn.is_cut and not any(isinstance(call.arguments, dict) for call in turn.calls):
            raise NotRun("The assistant's reply was cut off at its length limit.")
        return turn._replace(text=self._hidden(turn.text))

    def _refusal(self, status: int, said: str) -> NotRun:
        if status in (401, 403):  # whose text may quote a part of the key
            return NotRun(f"The key was refused (HTTP {status}).", holds_for_all=True)
        if status == 429:
            return NotRun("The assistant is getting too many requests (HTTP 429).")
        cause = f"The assistant answered with HTTP {status}: {shortened(self._hidden(said), 200)}"
        return NotRun(cause, holds_for_all=status == 404 or status < 400)

    def _hidden(self, text: str) -> str:
        return text.replace(self.key, "hidden") if self.key else text


@asynccontextmanager
async def line_to(assistant: Assistant, most_tokens: int = _MOST_TOKENS) -> AsyncIterator[Line]:
    sdk: Any
    if assistant.api == "anthropic":
        import anthropic as sdk

        make, endpoint = sdk.AsyncAnthropic, assistant.endpoint.removesuffix("/v1")
    else:
        import openai as sdk

        make, endpoint = sdk.AsyncOpenAI, assistant.endpoint
    async with make(
        base_url=endpoint,
        api_key=assistant.key or _NO_KEY,
        timeout=SECONDS,
        max_retries=RETRIES,
        http_client=sdk.DefaultAsyncHttpxClient(follow_redirects=False),  # or the key would follow
    ) as client:
        if assistant.api == "anthropic":
            yield Line(_Anthropic(client, assistant.model, most_tokens), sdk, assistant.key)
        else:
            yield Line(_OpenAI(client, assistant.model), sdk, assistant.key)
