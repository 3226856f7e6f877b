"""What a source offers, and what it is asked."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar, runtime_checkable

from manifest_server.common.errors import CallError
from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject
from manifest_server.outbound.hosts import Hosts
from manifest_server.sources.shapes import AnswerShape

_Data = TypeVar("_Data")

BREAKDOWN = "breakdown:"
"""Starts a parameter that selects by one of the data's breakdowns, as in breakdown:SEX."""

MOST_ANSWER_CHARACTERS = 100_000
"""Of an answer's rows as JSON."""


class Parameter(NamedTuple):
    meaning: str
    types: tuple[str, ...] = ("string",)
    """Empty where any will do."""
    required: bool = False
    yields_to_codelist: bool = False
    """An input of this name that is tied to a code list selects by that breakdown instead."""


@dataclass(frozen=True)
class Operation:
    name: str
    title: str
    parameters: Mapping[str, Parameter]
    answer: AnswerShape
    """Everything that the operation gives when no output is left out."""
    render: Callable[[JsonObject], str]
    """The answer as a short text."""
    takes_breakdowns: bool = False
    is_relayed: bool = False
    """Another MCP server makes the answer, to its own output schema."""

    def parameter(self, name: str) -> Parameter | None:
        if self.takes_breakdowns and name.startswith(BREAKDOWN):
            return Parameter(tr("The breakdown {name}", name=name.removeprefix(BREAKDOWN)))
        return self.parameters.get(name)

    def parameter_for(self, input_name: str, codelist: str) -> str | None:
        """The parameter that an input feeds when nobody has said which."""
        for name in (input_name, codelist.lower()):
            parameter = self.parameters.get(name)
            if parameter and not (codelist and parameter.yields_to_codelist):
                return name
        return BREAKDOWN + codelist if self.takes_breakdowns and codelist else None

    def shape(self, outputs: list[str] | None) -> AnswerShape:
        return self.answer if outputs is None else self.answer.narrowed_to(outputs)


@dataclass(frozen=True, kw_only=True)
class HandledOperation(Operation, Generic[_Data]):
    """An operation that is code of ours, as against one that a source's settings describe."""

    handler: Callable[[_Data, "Call"], Awaitable[JsonObject]]
    """Gives the fields for the shape to choose from."""


@dataclass(frozen=True)
class Call:
    operation: str
    arguments: JsonObject
    """By the operation's parameter names."""
    input_names: Mapping[str, str]
    """What the model calls each parameter, for messages."""
    tool_names: Mapping[str, str]
    """What the model calls each operation, for messages."""

    def input_name(self, parameter: str) -> str:
        return self.input_names.get(parameter, parameter)

    def count(self, parameter: str) -> int | None:
        """Returns an argument that says how many, if the call has it."""
        if parameter not in self.arguments:
            return None
        if (count := int(self.arguments[parameter])) < 1:
            name = self.input_name(parameter)
            raise CallError(f"{name} must be at least 1, and is {count}.", name)
        return count

    def advice(self, operation: str, purpose: str) -> str:
        """A sentence that sends the model to another tool, if the server has that tool."""
        tool = self.tool_names.get(operation)
        return f" Call {tool} {purpose}." if tool else ""


class SourceCapabilities(NamedTuple):
    """What a source's data adds to what its operations declare."""

    breakdowns: list[str]
    codelists: list[str]
    fields: list[str]


NOTHING_OFFERED = SourceCapabilities([], [], [])


class Answer(NamedTuple):
    structured: Any
    text: str
    other_content: tuple[JsonObject, ...] = ()


class Source(Protocol):
    def offer(self) -> SourceCapabilities: ...

    async def answer(self, call: Call) -> JsonObject | Answer:
        """Fields for the operation's shape to choose from, or an answer that is ready."""

    async def read(self, operation: str) -> JsonObject | str: ...

    def close(self) -> None: ...


@runtime_checkable
class Preparable(Protocol):
    """A source that puts off some work until a call needs it."""

    def prepare(self) -> None:
        """Does that work now, so that no caller waits for it."""


class SourceKind(NamedTuple):
    title: str
    operations: Callable[[JsonObject], Mapping[str, Operation]]
    """Under these settings."""
    resources: Callable[[JsonObject], Mapping[str, str]]
    """The title of each document that it can serve, by operation."""
    open: Callable[[Path, JsonObject, Hosts], Source]
