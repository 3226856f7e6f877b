"""Finds where a design promises what its source cannot do.

Each gap keeps the server from starting.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

from manifest_server.check import fatal_findings
from manifest_server.common.errors import InputError
from manifest_server.common.messages import join_texts, tr, trn
from manifest_server.common.values import JsonPath
from manifest_server.common.words import listed, quoted
from manifest_server.manifest import Input, Manifest, Project, Tool, ToolBinding
from manifest_server.manifest.schemas import TYPE_WORDS, type_in_words
from manifest_server.sources.api.operations import MappedReply, WholeReply
from manifest_server.sources.base import BREAKDOWN, SourceCapabilities
from manifest_server.statistics import RECORD_FIELDS

ANSWERED_BY = "$answeredBy"
"""The last step of a gap's path when the fault is in the binding and not in the manifest."""


class BindingGapKind(Enum):
    UNANSWERED = auto()
    INPUT = auto()
    OUTPUT = auto()


class BindingGap(NamedTuple):
    path: JsonPath
    tool: str
    message: str
    kind: BindingGapKind


def refuse_fatal_findings(project: Project) -> None:
    refuse_to_serve((finding.tool, finding.message) for finding in fatal_findings(project.manifest))


def refuse_to_serve(faults: Iterable[tuple[str | None, str]]) -> None:
    lines = [join_texts(": ", [tool, message]) if tool else message for tool, message in faults]
    if lines:
        raise InputError(join_texts("\n  ", [tr("The project cannot be served:"), *lines]))


def binding_gaps(
    project: Project, capabilities_by_source: Mapping[str, SourceCapabilities]
) -> Iterator[BindingGap]:
    for tool in Manifest(project.manifest).tools:
        yield from tool_gaps(tool, project.binding.of_tool(tool), capabilities_by_source)


def tool_gaps(
    tool: Tool, bound: ToolBinding | None, capabilities_by_source: Mapping[str, SourceCapabilities]
) -> Iterator[BindingGap]:
    """Yields a tool's gaps.

    A source whose capabilities are not given is held only to what its operations declare.
    """
    binding_path = (*tool.path, ANSWERED_BY)
    if bound is None:
        message: str = tr(
            'Nothing answers this tool. Choose an operation under "Answered by", or remove the '
            "tool."
        )
        yield BindingGap(binding_path, tool.name, message, BindingGapKind.UNANSWERED)
        return
    capabilities = capabilities_by_source.get(bound.source)
    for message in _input_gaps(tool, bound, capabilities):
        yield BindingGap(binding_path, tool.name, message, BindingGapKind.INPUT)
    for field, message in _output_gaps(tool, bound, capabilities):
        yield BindingGap((*tool.path, field), tool.name, message, BindingGapKind.OUTPUT)


def _input_gaps(
    tool: Tool, bound: ToolBinding, capabilities: SourceCapabilities | None
) -> Iterator[str]:
    for tool_input in tool.inputs.values():
        if fault := _input_fault(tool_input, bound, capabilities):
            yield fault
    for name, count in Counter(bound.inputs.values()).items():
        if count > 1 and (parameter := bound.operation.parameter(name)):
            yield trn(
                "{count} input is matched to {meaning}. Keep one.",
                "{count} inputs are matched to {meaning}. Keep one.",
                count,
                meaning=quoted(parameter.meaning),
            )
    for name, parameter in bound.operation.parameters.items():
        if parameter.required and name not in bound.inputs.values():
            yield tr(
                "The operation needs an input for {meaning}, and has none.",
                meaning=quoted(parameter.meaning),
            )


def _input_fault(
    tool_input: Input, bound: ToolBinding, capabilities: SourceCapabilities | None
) -> str | None:
    name = bound.inputs.get(tool_input.name, "")
    parameter = bound.operation.parameter(name)
    if parameter is None:
        return tr(
            'The input {name} would be ignored. Match it under "Answered by", or remove it.',
            name=quoted(tool_input.name),
        )
    if parameter.types and tool_input.type not in parameter.types:
        needed = listed((TYPE_WORDS[kind] for kind in parameter.types), "or")
        return tr(
            "The input {name} has the type {type}, and the operation needs {needed}.",
            name=quoted(tool_input.name),
            type=type_in_words(tool_input.raw),
            needed=needed,
        )
    breakdown = name.removeprefix(BREAKDOWN).upper()
    if capabilities and name.startswith(BREAKDOWN) and breakdown not in capabilities.breakdowns:
        return tr(
            "The input {name} selects by {breakdown}, and the data has no such breakdown.",
            name=quoted(tool_input.name),
            breakdown=breakdown,
        )
    return None


def missing_outputs(
    tool: Tool, bound: ToolBinding, capabilities: SourceCapabilities | None
) -> list[str]:
    """Gives the outputs that the tool promises and its operation cannot give."""
    shape = bound.operation.answer
    others = (
        set(capabilities.breakdowns)
        if capabilities and shape.rows and shape.rows.carries_codes
        else set()
    )
    if shape.takes_record_fields:
        others |= {*RECORD_FIELDS, *(capabilities.fields if capabilities else ())}
    return [name for name in tool.outputs if not shape.gives(name) and name not in others]


def _output_gaps(
    tool: Tool, bound: ToolBinding, capabilities: SourceCapabilities | None
) -> Iterator[tuple[str, str]]:
    """Yields the field in which each is mended, and its message."""
    if missing := listed(map(quoted, missing_outputs(tool, bound, capabilities))):
        if isinstance(bound.operation.answer, WholeReply | MappedReply):
            message = tr(
                'The operation does not give {missing}. Under "Answered by", in "The reply", pick '
                "a field or type a fixed text for each.",
                missing=missing,
            )
            yield ANSWERED_BY, message
        else:
            message = tr(
                "The operation does not give {missing}. Change the outputs.", missing=missing
            )
            yield "outputs", message
    if "outputSchema" in tool.raw and not bound.operation.is_relayed:
        message = tr(
            "The tool has an output schema from elsewhere, which this operation's answers would "
            "not fit. Remove it under Outputs."
        )
        yield "outputSchema", message
