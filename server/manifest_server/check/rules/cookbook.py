"""The cookbook's seven errors and two warnings."""

import re
from collections.abc import Iterator

from manifest_server.check.prose import words_of
from manifest_server.check.rule import (
    SOUND_DESCRIPTION,
    ManifestNames,
    Problem,
    RenameKey,
    SetValue,
    fix,
    rule,
)
from manifest_server.check.tool_kinds import is_data_tool, is_search, limit_of
from manifest_server.common.values import as_list
from manifest_server.common.words import count_words, counted, listed, quoted
from manifest_server.manifest import Input, Manifest, Tool, guidance_of
from manifest_server.manifest.schemas import COMBINATORS
from manifest_server.sources.tables.operations import PROVENANCE

MIN_WORDS = 20
MAX_TOOLS = 10

_NAME = re.compile(r"[a-z][a-z0-9]*(_[a-z0-9]+)+")
_QUERY = {"type": "string", "description": "Words from the question"}


@rule(
    Tool,
    "tool-name",
    "error",
    "The name is not in the expected form",
    why="The name is the first thing a model reads. A verb and its object say what a call does.",
    bad={"name": "SeriesSearch"},
    good={"name": "search_series"},
)
def tool_name(tool: Tool, names: ManifestNames) -> Iterator[Problem]:
    if _NAME.fullmatch(tool.name):
        return
    path, mended = (*tool.path, "name"), "_".join(words_of(tool.name))
    is_certain = _NAME.fullmatch(mended) and mended not in names.tools
    yield Problem(
        path,
        (f"{quoted(tool.name)} must be" if tool.name else "it is empty, and must be")
        + " two or more lower-case words joined by underscores, as in get_observations.",
        fix(f"Rename it to {mended}", RenameKey(tool.path, mended)) if is_certain else None,
        explains=(path,),
    )


@rule(
    Tool,
    "description-short",
    "error",
    "The description is too short",
    why="The description is all that a model knows of the tool. With less to go on, it guesses.",
    bad={"description": "Searches the series."},
    good={"description": SOUND_DESCRIPTION},
)
def description_short(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    if (words := count_words(tool.description)) < MIN_WORDS:
        path = (*tool.path, "description")
        detail = (
            f"it has {counted(words, 'word')} and needs at least {MIN_WORDS}. "
            "Say what comes back and when to use the tool."
        )
        yield Problem(path, detail, explains=(path,))


@rule(
    Tool,
    "not-read-only",
    "error",
    "The tool is not marked read-only",
    why="Without the mark, assistants treat a call as risky and ask for permission each time.",
    bad={"readOnlyHint": False},
    good={"readOnlyHint": True},
)
def not_read_only(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    if tool.raw.get("readOnlyHint") is not True:
        detail = "mark it so if it only reads. A tool that changes anything does not belong here."
        yield Problem((*tool.path, "readOnlyHint"), detail)


@rule(
    Tool,
    "input-incomplete",
    "error",
    "An input is not explained",
    why="A model fills an input from its type and description alone.",
    bad={"inputs": {"query": {"type": "string"}}},
    good={"inputs": {"query": _QUERY}},
)
def input_incomplete(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for one in tool.inputs.values():
        lacks = [] if _is_typed(one) else ["type"]
        lacks += [] if one.description.strip() else ["description"]
        if lacks:
            needs = listed(f"a {key}" for key in lacks)
            path = one.path if len(lacks) > 1 else (*one.path, lacks[0])
            explains = tuple((*one.path, key) for key in lacks)
            yield Problem(path, f"{quoted(one.name)} needs {needs}.", explains=explains)


def _is_typed(one: Input) -> bool:
    return any(one.raw.get(key) for key in ("type", "$ref", *COMBINATORS))


@rule(
    Tool,
    "provenance-missing",
    "error",
    "Figures would travel without their source",
    why="A model can only cite, date and label a figure with what arrives beside it.",
    bad={"outputs": ["SERIES", "observations"]},
    good={"outputs": [*PROVENANCE, "observations"]},
)
def provenance_missing(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    missing = [name for name in PROVENANCE if name not in tool.outputs]
    if missing and is_data_tool(tool):
        path = (*tool.path, "outputs")
        mended = [*as_list(tool.raw["outputs"]), *missing]
        add = fix("Add them" if len(missing) > 1 else "Add it", SetValue(path, mended))
        yield Problem(path, f"add {listed(missing)} to the outputs.", add)


@rule(
    Tool,
    "example-missing",
    "error",
    "There is no example call",
    why="An example shows a model the shape of a correct call better than any rule can.",
    bad={"example": {}},
    good={"example": {"query": "unemployment"}},
)
def example_missing(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    example, path = tool.raw.get("example"), (*tool.path, "example")
    if tool.inputs and not example:
        yield Problem(path, "fill in the inputs of one call that works.", explains=(path,))
    elif not example and example != {}:
        add = fix("Add the empty call", SetValue(path, {}))
        yield Problem(path, "a tool without inputs has the empty call as its example.", add)


@rule(
    Manifest,
    "too-many-tools",
    "error",
    "There are too many tools",
    why="The more tools there are, the more often a model picks the wrong one.",
    bad={"tools": [{"name": f"get_table_{number}"} for number in range(MAX_TOOLS + 1)]},
    good={"tools": [{"name": "get_table"}]},
)
def too_many_tools(manifest: Manifest, _: ManifestNames) -> Iterator[Problem]:
    if (count := len(as_list(manifest.raw.get("tools")))) > MAX_TOOLS:
        detail = (
            f"there are {count}, and {MAX_TOOLS} is the most. Merge or remove those that overlap."
        )
        yield Problem(("tools",), detail)


@rule(
    Manifest,
    "guidance-missing",
    "warning",
    "There is no guidance",
    why="Guidance tells a model how the tools fit together, which no single description can.",
    bad={"resources": []},
    good={
        "resources": [
            {"uri": "stats://guidance", "description": "How to use the tools: search, then cite."}
        ]
    },
)
def guidance_missing(manifest: Manifest, _: ManifestNames) -> Iterator[Problem]:
    if guidance_of(manifest) is None:
        detail = "add a resource at stats://guidance that says how to use the tools."
        yield Problem(("resources",), detail)


@rule(
    Tool,
    "search-unlimited",
    "warning",
    "The search has no limit",
    why="A long list of matches crowds out the question and the answer.",
    bad={"inputs": {"query": _QUERY}},
    good={"inputs": {"query": _QUERY, "limit": {"type": "integer", "description": "Most matches"}}},
)
def search_unlimited(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    if is_search(tool) and limit_of(tool) is None:
        detail = "add a whole-number input named limit, for the most matches to return."
        yield Problem((*tool.path, "inputs"), detail)
