"""Offering a breakdown as an input, and saying which of its codes is the total."""

import re
from collections.abc import Iterator
from typing import Any

from manifest_server.common.values import ABSENT, as_object
from manifest_server.common.words import fold
from manifest_server.manifest import ToolBinding
from manifest_server.sources.base import BREAKDOWN, Operation
from manifest_server.sources.tables.operations import OBSERVATIONS
from manifest_studio.design.draft import Draft
from manifest_studio.design.edits import items
from manifest_studio.design.edits.upgrades import SEVERAL_CODES, with_input

_LONGEST_INPUT_NAME = 40


def tools_that(draft: Draft, operation: Operation) -> Iterator[tuple[str, ToolBinding]]:
    for key in draft.keys("tools"):
        bound = draft.binding.of_tool(draft.tool(key))
        if bound and bound.operation is operation:
            yield key, bound


def offered(draft: Draft) -> set[str]:
    return {
        parameter.removeprefix(BREAKDOWN).upper()
        for _, bound in tools_that(draft, OBSERVATIONS)
        for parameter in bound.inputs.values()
        if parameter.startswith(BREAKDOWN)
    }


def offer(draft: Draft, breakdown: str) -> Draft:
    """As an input of each tool that gives figures, tied to its code list."""
    schema = {
        "type": "string",
        "description": f"A label or a code from the {breakdown} code list, for series that have "
        f"this breakdown. {SEVERAL_CODES} Leave it out for the total, or for every code where "
        "there is no total.",
        "codelist": breakdown,
    }
    for key, bound in list(tools_that(draft, OBSERVATIONS)):
        if _inputs_for(bound, breakdown):
            continue
        taken = {*draft.input_keys(key), *OBSERVATIONS.parameters}
        name = "_".join(re.findall("[a-z0-9]+", fold(breakdown)))[:_LONGEST_INPUT_NAME].strip("_")
        name = items.free_name(name if name[:1].isalpha() else f"group_{name}".strip("_"), taken)
        draft = with_input(draft, key, name, BREAKDOWN + breakdown, schema)
    return draft


def withdraw(draft: Draft, breakdown: str) -> Draft:
    for key, bound in list(tools_that(draft, OBSERVATIONS)):
        for name in _inputs_for(bound, breakdown):
            draft = items.remove(draft, ("tools", key, "inputs", draft.input_keys(key)[name]))
    return draft


def _inputs_for(bound: ToolBinding, breakdown: str) -> list[str]:
    wanted = (BREAKDOWN + breakdown).upper()
    return [name for name, parameter in bound.inputs.items() if parameter.upper() == wanted]


def statistics_source(draft: Draft) -> tuple[Draft, tuple[str, ...]]:
    """The draft with its source of figures written down, and that source's address in it."""
    sources = draft.binding.sources
    name = next(
        (name for name, settings in sources.items() if settings["kind"] in ("tables", "sdmx")), None
    )
    if name is None:
        name = items.free_name("tables", sources)
        sources = sources | {name: {"kind": "tables"}}
    return draft.set(("binding", "sources"), sources), ("binding", "sources", name)


def totals_of(draft: Draft) -> dict[str, Any]:
    draft, source = statistics_source(draft)
    return as_object(draft.get((*source, "totals")))


def with_total(draft: Draft, breakdown: str, code: Any) -> Draft:
    """A code, None for no total, or ABSENT to leave it to the server."""
    draft, source = statistics_source(draft)
    draft = draft.set((*source, "totals", breakdown), code)
    return draft if draft.get((*source, "totals")) else draft.set((*source, "totals"), ABSENT)
