"""Defines what a source offers, and what it is asked."""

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
"""Limits the length of an answer's rows, written as JSON."""


class Parameter(NamedTuple):
    """Describes one value that an operation takes. A tool's input feeds it."""

    meaning: str
    types: tuple[str, ...] = ("string",)
    """The JSON types that it accepts. None is listed where any will do."""
    required: bool = False
    yields_to_codelist: bool = False
    """An input of this name that is tied to a code list selects by that breakdown instead."""


@dataclass(frozen=True)
class Operation:
    """Declares one thing that a source can do. A tool is bound to an operation."""

    name: str
    title: str
    parameters: Mapping[str, Parameter]
    answer: AnswerShape
    """Everything that the operation gives when no output is left out."""
    render: Callable[[JsonObject], str]
    """Writes the answer as a short text."""
    takes_breakdowns: bool = False
    is_relayed: bool = False
    """Another MCP server makes the answer, to its own output schema."""

    def parameter(self, name: str) -> Parameter | None:
        """Returns a declared parameter, or one that selects by a breakdown."""
        if self.takes_breakdowns and name.startswith(BREAKDOWN):
            return Parameter(tr("The breakdown {name}", name=name.removeprefix(BREAKDOWN)))
        return self.parameters.get(name)

    def parameter_for(self, input_name: str, codelist: str) -> str | None:
        """Returns the parameter that an input feeds when the binding does not say which."""
        for name in (input_name, codelist.lower()):
            parameter = self.parameters.get(name)
            if parameter and not (codelist and parameter.yields_to_codelist):
                return name
        return BREAKDOWN + codelist if self.takes_breakdowns and codelist else None

    def shape(self, outputs: list[str] | None) -> AnswerShape:
        """Returns the shape of the answer for a tool that lists these outputs, or lists none."""
        return self.answer if outputs is None else self.answer.narrowed_to(outputs)


@dataclass(frozen=True, kw_only=True)
class HandledOperation(Operation, Generic[_Data]):
    """Declares an operation that a function of ours answers, and no setting describes."""

    handler: Callable[[_Data, "Call"], Awaitable[JsonObject]]
    """Gives the fields for the shape to choose from."""


@dataclass(frozen=True)
class Call:
    """Holds one call of an operation, with the names that the model knows its parts by."""

    operation: str
    arguments: JsonObject
    """The values, under the names of the operation's parameters."""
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
        """Returns a sentence that sends the model to another tool, if the server has that tool."""
        tool = self.tool_names.get(operation)
        return f" Call {tool} {purpose}." if tool else ""


class SourceCapabilities(NamedTuple):
    """Lists what a source's data adds to what its operations declare."""

    breakdowns: list[str]
    codelists: list[str]
    fields: list[str]


NO_CAPABILITIES = SourceCapabilities([], [], [])


class Answer(NamedTuple):
    """Holds an answer that is ready to send, and is not narrowed to the tool's outputs."""

    structured: Any
    text: str
    other_content: tuple[JsonObject, ...] = ()


class Source(Protocol):
    """Answers the calls and reads the resources that are bound to it."""

    def capabilities(self) -> SourceCapabilities:
        """Returns the breakdowns, code lists and fields that the data has now."""

    async def answer(self, call: Call) -> JsonObject | Answer:
        """Returns fields for the operation's shape to choose from, or an answer that is ready."""

    async def read(self, operation: str) -> JsonObject | str:
        """Returns the content of a resource."""

    def close(self) -> None: ...


@runtime_checkable
class Preparable(Protocol):
    """Marks a source that puts off some work until a call needs it."""

    def prepare(self) -> None:
        """Does that work now, so that no caller waits for it."""


class SourceKind(NamedTuple):
    """Declares what the sources of one kind offer, and how one of them is opened."""

    title: str
    operations: Callable[[JsonObject], Mapping[str, Operation]]
    """Returns the operations of a source that has these settings."""
    resources: Callable[[JsonObject], Mapping[str, str]]
    """Returns the title of each document that it can serve, by operation."""
    open: Callable[[Path, JsonObject, Hosts], Source]
