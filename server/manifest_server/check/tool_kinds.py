"""Tells from their names what a tool or an input is for, so that a rename evades no rule."""

from collections.abc import Iterator

from manifest_server.check.prose import verb_in_name, words_of
from manifest_server.check.rule import ManifestNames
from manifest_server.manifest import Input, Tool, listed_words
from manifest_server.sources import KINDS
from manifest_server.sources.tables.operations import OBSERVATIONS

_SHAPES = [
    operation.answer for kind in KINDS.values() for operation in kind.operations({}).values()
]
_OUTPUTS_OF_AN_OFFICE = ("idno", "SERIES", "observations", "OBS_VALUE", "sectionTitle")
_FIGURE_OUTPUTS = {"observations", "observation", "obsvalue", "obs", "datapoints", "figures"}
_VAGUE_FIGURE_OUTPUTS = {"value", "values", "val", "vals", "data", "rows", "points", "records"}


def squeeze_name(name: str) -> str:
    return "".join(words_of(name))


def is_named(name: str, word_list: str) -> bool:
    return not listed_words(word_list).isdisjoint(words_of(name))


def is_period(tool_input: Input) -> bool:
    named = is_named(tool_input.name, "name_of_period") or squeeze_name(
        tool_input.name
    ) in listed_words("name_of_time")
    return named and not is_named(tool_input.name, "name_of_format")


def is_coded_concept(tool_input: Input) -> bool:
    """Tells whether an input is an area or a breakdown, for which an office keeps a code list."""
    telling = [
        word for word in words_of(tool_input.name) if word not in listed_words("name_of_label")
    ]
    return bool(telling) and telling[-1] in listed_words("name_of_area", "name_of_breakdown")


def is_search(tool: Tool) -> bool:
    """Tells whether a tool searches. To find by an identifier is no search."""
    if tool.name.startswith("search"):
        return True
    takes_words = any(is_named(name, "name_of_query") for name in tool.inputs)
    return takes_words and verb_in_name(tool.name) in listed_words("searching_verb")


def limit_of(tool: Tool) -> Input | None:
    """Returns the input for the most results to return."""
    numbers = (
        tool_input
        for tool_input in tool.inputs.values()
        if tool_input.type in ("integer", "number")
    )
    limits = (
        tool_input
        for tool_input in numbers
        if is_named(tool_input.name, "name_of_limit")
        or squeeze_name(tool_input.name) in ("perpage", "n", "k")
    )
    return tool.inputs.get("limit") or next(limits, None)


def takes_series(tool: Tool) -> bool:
    return any(is_named(name, "name_of_series") for name in tool.inputs)


def is_of_statistics(names: ManifestNames) -> bool:
    """Tells whether the manifest serves an office's series or documents."""
    return not names.outputs.isdisjoint(_OUTPUTS_OF_AN_OFFICE)


def is_data_tool(tool: Tool) -> bool:
    outputs = set(map(squeeze_name, tool.outputs))
    if outputs & _FIGURE_OUTPUTS:
        return True
    if not outputs or is_search(tool):
        return False
    if OBSERVATIONS.name == tool.id or "observations" in words_of(tool.name):
        return True
    by_time = any(map(is_period, tool.inputs.values()))
    by_subject = takes_series(tool) or any(map(is_coded_concept, tool.inputs.values()))
    with_figures = outputs & _VAGUE_FIGURE_OUTPUTS or {"refarea", "unitmeasure"} <= outputs
    return bool(by_time and by_subject and with_figures)


def carried_with(outputs: list[str]) -> Iterator[str]:
    """Yields what the standard tools give inside and beside the outputs that are listed."""
    for shape in _SHAPES:
        if set(shape.outputs) & set(outputs):
            yield from shape.always
        if shape.rows and (shape.rows.chosen_singly or shape.rows.name in outputs):
            yield shape.rows.name
            if not shape.rows.chosen_singly:
                yield from shape.rows.fields


def edge_of(field: Input) -> str | None:
    """Returns "start" or "end" for an input that is one end of a span."""
    edges = [edge for edge in ("start", "end") if is_named(field.name, f"name_of_{edge}")]
    return edges[0] if len(edges) == 1 else None
