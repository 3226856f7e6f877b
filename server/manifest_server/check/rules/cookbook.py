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
    Severity,
    fix,
    rule,
)
from manifest_server.check.tool_kinds import is_data_tool, is_search, limit_of
from manifest_server.common.messages import tr, trn
from manifest_server.common.values import as_list
from manifest_server.common.words import count_words, listed, quoted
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
    Severity.ERROR,
    tr("The name is not in the expected form"),
    why=tr(
        "The name is the first thing a model reads. A verb and its object say what a call does."
    ),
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
        tr(
            "{name} must be two or more lower-case words joined by underscores, as in "
            "get_observations.",
            name=quoted(tool.name),
        )
        if tool.name
        else tr(
            "it is empty, and must be two or more lower-case words joined by underscores, as in "
            "get_observations."
        ),
        fix(tr("Rename it to {name}", name=mended), RenameKey(tool.path, mended))
        if is_certain
        else None,
        explains=(path,),
    )


@rule(
    Tool,
    "description-short",
    Severity.ERROR,
    tr("The description is too short"),
    why=tr(
        "The description is all that a model knows of the tool. With less to go on, it guesses."
    ),
    bad={"description": tr("Searches the series.")},
    good={"description": SOUND_DESCRIPTION},
)
def description_short(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    if (words := count_words(tool.description)) < MIN_WORDS:
        path = (*tool.path, "description")
        detail = trn(
            "it has {count:,} word and needs at least {fewest}. Say what comes back and when to "
            "use the tool.",
            "it has {count:,} words and needs at least {fewest}. Say what comes back and when to "
            "use the tool.",
            words,
            fewest=MIN_WORDS,
        )
        yield Problem(path, detail, explains=(path,))


@rule(
    Tool,
    "not-read-only",
    Severity.ERROR,
    tr("The tool is not marked read-only"),
    why=tr("Without the mark, assistants treat a call as risky and ask for permission each time."),
    bad={"readOnlyHint": False},
    good={"readOnlyHint": True},
)
def not_read_only(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    if tool.raw.get("readOnlyHint") is not True:
        detail = tr(
            "mark it so if it only reads. A tool that changes anything does not belong here."
        )
        yield Problem((*tool.path, "readOnlyHint"), detail)


@rule(
    Tool,
    "input-incomplete",
    Severity.ERROR,
    tr("An input is not explained"),
    why=tr("A model fills an input from its type and description alone."),
    bad={"inputs": {"query": {"type": "string"}}},
    good={"inputs": {"query": _QUERY}},
)
def input_incomplete(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for tool_input in tool.inputs.values():
        of_type, of_description = (*tool_input.path, "type"), (*tool_input.path, "description")
        is_typed, is_described = _is_typed(tool_input), bool(tool_input.description.strip())
        if not is_typed and not is_described:
            detail = tr("{name} needs a type and a description.", name=quoted(tool_input.name))
            yield Problem(tool_input.path, detail, explains=(of_type, of_description))
        elif not is_typed:
            yield Problem(
                of_type,
                tr("{name} needs a type.", name=quoted(tool_input.name)),
                explains=(of_type,),
            )
        elif not is_described:
            detail = tr("{name} needs a description.", name=quoted(tool_input.name))
            yield Problem(of_description, detail, explains=(of_description,))


def _is_typed(tool_input: Input) -> bool:
    return any(tool_input.raw.get(key) for key in ("type", "$ref", *COMBINATORS))


@rule(
    Tool,
    "provenance-missing",
    Severity.ERROR,
    tr("Figures would travel without their source"),
    why=tr("A model can only cite, date and label a figure with what arrives beside it."),
    bad={"outputs": ["SERIES", "observations"]},
    good={"outputs": [*PROVENANCE, "observations"]},
)
def provenance_missing(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    missing = [name for name in PROVENANCE if name not in tool.outputs]
    if missing and is_data_tool(tool):
        path = (*tool.path, "outputs")
        mended = [*as_list(tool.raw["outputs"]), *missing]
        add = fix(tr("Add them") if len(missing) > 1 else tr("Add it"), SetValue(path, mended))
        yield Problem(path, tr("add {missing} to the outputs.", missing=listed(missing)), add)


@rule(
    Tool,
    "example-missing",
    Severity.ERROR,
    tr("There is no example call"),
    why=tr("An example shows a model the shape of a correct call better than any rule can."),
    bad={"example": {}},
    good={"example": {"query": "unemployment"}},
)
def example_missing(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    example, path = tool.raw.get("example"), (*tool.path, "example")
    if tool.inputs and not example:
        yield Problem(path, tr("fill in the inputs of one call that works."), explains=(path,))
    elif not example and example != {}:
        add = fix(tr("Add the empty call"), SetValue(path, {}))
        yield Problem(path, tr("a tool without inputs has the empty call as its example."), add)


@rule(
    Manifest,
    "too-many-tools",
    Severity.ERROR,
    tr("There are too many tools"),
    why=tr("The more tools there are, the more often a model picks the wrong one."),
    bad={"tools": [{"name": f"get_table_{number}"} for number in range(MAX_TOOLS + 1)]},
    good={"tools": [{"name": "get_table"}]},
)
def too_many_tools(manifest: Manifest, _: ManifestNames) -> Iterator[Problem]:
    if (count := len(as_list(manifest.raw.get("tools")))) > MAX_TOOLS:
        detail = tr(
            "there are {count}, and {most} is the most. Merge or remove those that overlap.",
            count=count,
            most=MAX_TOOLS,
        )
        yield Problem(("tools",), detail)


@rule(
    Manifest,
    "guidance-missing",
    Severity.WARNING,
    tr("There is no guidance"),
    why=tr("Guidance tells a model how the tools fit together, which no single description can."),
    bad={"resources": []},
    good={
        "resources": [
            {"uri": "stats://guidance", "description": "How to use the tools: search, then cite."}
        ]
    },
)
def guidance_missing(manifest: Manifest, _: ManifestNames) -> Iterator[Problem]:
    if guidance_of(manifest) is None:
        detail = tr("add a resource at stats://guidance that says how to use the tools.")
        yield Problem(("resources",), detail)


@rule(
    Tool,
    "search-unlimited",
    Severity.WARNING,
    tr("The search has no limit"),
    why=tr("A long list of matches crowds out the question and the answer."),
    bad={"inputs": {"query": _QUERY}},
    good={"inputs": {"query": _QUERY, "limit": {"type": "integer", "description": "Most matches"}}},
)
def search_unlimited(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    if is_search(tool) and limit_of(tool) is None:
        detail = tr("add a whole-number input named limit, for the most matches to return.")
        yield Problem((*tool.path, "inputs"), detail)
