"""How each API is asked for a reply, and how that reply is read."""

import json
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple, Protocol

from manifest_server.common.values import JsonObject
from manifest_studio.clients.in_memory import ToolReply


class ToolCall(NamedTuple):
    id: str
    name: str
    arguments: Any
    """An object, or whatever else the model wrote."""


class Ending(Enum):
    WHOLE = auto()
    CUT = auto()
    REFUSED = auto()
    FILTERED = auto()
    FAILED = auto()


class Turn(NamedTuple):
    text: str
    calls: list[ToolCall]
    ending: Ending


# By each API's own word for why it stopped.
_ENDINGS = {
    "length": Ending.CUT,
    "max_tokens": Ending.CUT,
    "max_output_tokens": Ending.CUT,
    "model_context_window_exceeded": Ending.CUT,
    "refusal": Ending.REFUSED,
    "content_filter": Ending.FILTERED,
    "pause_turn": Ending.FAILED,
    "schema_enforcement_failed": Ending.FAILED,
}


class Dialect(Protocol):
    async def reply(self, system: str, tools: list[JsonObject], messages: list[Any]) -> Turn:
        """Also adds the reply to `messages`."""

    def results(self, outcomes: list[tuple[ToolCall, ToolReply]]) -> list[JsonObject]: ...


class OpenAIChat(NamedTuple):
    client: Any
    model: str

    async def reply(self, system: str, tools: list[JsonObject], messages: list[Any]) -> Turn:
        opening = [{"role": "system", "content": system}] if system else []
        reply = await self.client.chat.completions.create(
            model=self.model, messages=opening + messages, **_given(tools=tools)
        )
        choice = reply.choices[0]
        ending, message = _ENDINGS.get(choice.finish_reason, Ending.WHOLE), choice.message
        if ending is Ending.FILTERED:
            return Turn("", [], ending)
        calls = [
            ToolCall(call.id, call.function.name, _parsed(call.function.arguments))
            for call in message.tool_calls or ()
        ]
        # DeepSeek refuses a conversation in which a call has lost the reasoning that led to it.
        kept = {"role", "content", "tool_calls", "reasoning_content"}
        messages.append(message.model_dump(include=kept, exclude_none=True, warnings=False))
        return Turn(message.content or "", calls, Ending.REFUSED if message.refusal else ending)

    def results(self, outcomes: list[tuple[ToolCall, ToolReply]]) -> list[JsonObject]:
        return [
            {"role": "tool", "tool_call_id": call.id, "content": outcome.text}
            for call, outcome in outcomes
        ]


@dataclass
class OpenAIResponses:
    """Nothing is stored at the provider, so every item goes back, with its encrypted reasoning."""

    client: Any
    model: str
    include: tuple[str, ...] = ("reasoning.encrypted_content",)
    """Azure sends that only when asked, and a model that does not reason refuses the asking."""

    async def _response(self, **request: Any) -> Any:
        from openai import BadRequestError

        try:
            return await self.client.responses.create(**request, **_given(include=self.include))
        except BadRequestError as error:
            if error.param != "include":
                raise
        self.include = ()
        return await self.client.responses.create(**request)

    async def reply(self, system: str, tools: list[JsonObject], messages: list[Any]) -> Turn:
        reply = await self._response(
            model=self.model,
            input=messages,
            store=False,
            **_given(instructions=system, tools=tools),
        )
        items = reply.output
        calls = [
            ToolCall(item.call_id, item.name, _parsed(item.arguments))
            for item in items
            if item.type == "function_call"
        ]
        parts = [part for item in items if item.type == "message" for part in item.content]
        messages += [_as_received(item) for item in items]
        if any(part.type == "refusal" for part in parts):
            ending = Ending.REFUSED
        elif reply.status in ("completed", None):
            ending = Ending.WHOLE
        else:
            ending = _ENDINGS.get(getattr(reply.incomplete_details, "reason", ""), Ending.FAILED)
        text = "".join(part.text for part in parts if part.type == "output_text")
        return Turn(text, calls, ending)

    def results(self, outcomes: list[tuple[ToolCall, ToolReply]]) -> list[JsonObject]:
        return [
            {"type": "function_call_output", "call_id": call.id, "output": outcome.text}
            for call, outcome in outcomes
        ]


class Anthropic(NamedTuple):
    client: Any
    model: str
    most_tokens: int

    async def reply(self, system: str, tools: list[JsonObject], messages: list[Any]) -> Turn:
        reply = await self.client.messages.create(
            model=self.model,
            max_tokens=self.most_tokens,
            messages=messages,
            **_given(system=system, tools=tools),
        )
        if reply.content is None and reply.stop_reason is None:
            raise ValueError("not a message")
        blocks = reply.content or []  # Ollama sends null for an empty reply
        calls = [
            ToolCall(block.id, block.name, block.input)
            for block in blocks
            if block.type == "tool_use"
        ]
        messages.append({"role": "assistant", "content": list(map(_as_received, blocks))})
        text = "".join(block.text for block in blocks if block.type == "text")
        return Turn(text, calls, _ENDINGS.get(reply.stop_reason, Ending.WHOLE))

    def results(self, outcomes: list[tuple[ToolCall, ToolReply]]) -> list[JsonObject]:
        blocks = [
            {
                "type": "tool_result",
                "tool_use_id": call.id,
                "content": outcome.text,
                "is_error": outcome.is_error,
            }
            for call, outcome in outcomes
        ]
        return [{"role": "user", "content": blocks}]


def _given(**options: Any) -> JsonObject:
    return {name: value for name, value in options.items() if value}


def _as_received(model: Any) -> Any:
    return model.model_dump(exclude_none=True, by_alias=True, warnings=False)


def _parsed(arguments: Any) -> Any:
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):
            return json.loads(arguments.strip() or "{}", parse_constant=str)
    return {} if arguments is None else arguments
