"""A dialect asks one vendor's API for a reply, and reads that reply."""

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
    """They should be an object, but may be whatever the model wrote."""


class Ending(Enum):
    """Says why a reply ended."""

    WHOLE = auto()
    CUT = auto()
    REFUSED = auto()
    FILTERED = auto()
    FAILED = auto()


class Turn(NamedTuple):
    """Holds one reply of an assistant, in the same form for every API."""

    text: str
    calls: list[ToolCall]
    ending: Ending


# The keys are the APIs' own words for why a reply stopped.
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
        """Returns the assistant's next reply, and adds it to `messages`."""

    def result_messages(self, answers: list[tuple[ToolCall, ToolReply]]) -> list[JsonObject]:
        """Returns the messages that give the assistant the server's answers to its calls."""


class OpenAIChat(NamedTuple):
    client: Any
    model: str

    async def reply(self, system: str, tools: list[JsonObject], messages: list[Any]) -> Turn:
        opening = [{"role": "system", "content": system}] if system else []
        reply = await self.client.chat.completions.create(
            model=self.model, messages=opening + messages, **_non_empty(tools=tools)
        )
        choice = reply.choices[0]
        ending, message = _ENDINGS.get(choice.finish_reason, Ending.WHOLE), choice.message
        if ending is Ending.FILTERED:
            return Turn("", [], ending)
        calls = [
            ToolCall(call.id, call.function.name, _parse_arguments(call.function.arguments))
            for call in message.tool_calls or ()
        ]
        # DeepSeek refuses a conversation in which a call has lost the reasoning that led to it.
        kept_keys = {"role", "content", "tool_calls", "reasoning_content"}
        messages.append(message.model_dump(include=kept_keys, exclude_none=True, warnings=False))
        return Turn(message.content or "", calls, Ending.REFUSED if message.refusal else ending)

    def result_messages(self, answers: list[tuple[ToolCall, ToolReply]]) -> list[JsonObject]:
        return [
            {"role": "tool", "tool_call_id": call.id, "content": answer.text}
            for call, answer in answers
        ]


@dataclass
class OpenAIResponses:
    """Nothing is stored at the provider, so every item goes back, with its encrypted reasoning."""

    client: Any
    model: str
    include: tuple[str, ...] = ("reasoning.encrypted_content",)
    """Azure sends the reasoning only on request, and a model that does not reason refuses that."""

    async def _create_response(self, **request: Any) -> Any:
        from openai import BadRequestError

        try:
            return await self.client.responses.create(**request, **_non_empty(include=self.include))
        except BadRequestError as error:
            if error.param != "include":
                raise
        self.include = ()
        return await self.client.responses.create(**request)

    async def reply(self, system: str, tools: list[JsonObject], messages: list[Any]) -> Turn:
        reply = await self._create_response(
            model=self.model,
            input=messages,
            store=False,
            **_non_empty(instructions=system, tools=tools),
        )
        items = reply.output
        calls = [
            ToolCall(item.call_id, item.name, _parse_arguments(item.arguments))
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

    def result_messages(self, answers: list[tuple[ToolCall, ToolReply]]) -> list[JsonObject]:
        return [
            {"type": "function_call_output", "call_id": call.id, "output": answer.text}
            for call, answer in answers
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
            **_non_empty(system=system, tools=tools),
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

    def result_messages(self, answers: list[tuple[ToolCall, ToolReply]]) -> list[JsonObject]:
        blocks = [
            {
                "type": "tool_result",
                "tool_use_id": call.id,
                "content": answer.text,
                "is_error": answer.is_error,
            }
            for call, answer in answers
        ]
        return [{"role": "user", "content": blocks}]


def _non_empty(**options: Any) -> JsonObject:
    return {name: value for name, value in options.items() if value}


def _as_received(sdk_object: Any) -> Any:
    """Returns a part of a reply as the JSON that it came in, so that it can be sent back."""
    return sdk_object.model_dump(exclude_none=True, by_alias=True, warnings=False)


def _parse_arguments(arguments: Any) -> Any:
    """Returns arguments that are not JSON as they are, for the grader to judge."""
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):
            return json.loads(arguments.strip() or "{}", parse_constant=str)
    return {} if arguments is None else arguments
