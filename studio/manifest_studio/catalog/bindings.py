"""Reads what a draft's binding says: which tools do what, and which codes are totals."""

from collections.abc import Iterator
from typing import Any

from manifest_server.common.values import as_object
from manifest_server.manifest import ToolBinding
from manifest_server.sources.base import BREAKDOWN, Operation
from manifest_server.sources.tables.operations import OBSERVATIONS
from manifest_studio.design.draft import Draft
from manifest_studio.design.edits import items


def tools_bound_to(draft: Draft, operation: Operation) -> Iterator[tuple[str, ToolBinding]]:
    """Yields the key and the binding of each tool that an operation answers."""
    for key in draft.keys("tools"):
        bound = draft.binding.of_tool(draft.tool(key))
        if bound and bound.operation is operation:
            yield key, bound


def offered_breakdowns(draft: Draft) -> set[str]:
    """Returns the breakdowns that some tool takes as an input."""
    return {
        parameter.removeprefix(BREAKDOWN).upper()
        for _, bound in tools_bound_to(draft, OBSERVATIONS)
        for parameter in bound.inputs.values()
        if parameter.startswith(BREAKDOWN)
    }


def statistics_source(draft: Draft) -> tuple[Draft, tuple[str, ...]]:
    """Returns the draft with its source of figures written down, and that source's address."""
    sources = draft.binding.sources
    name = next(
        (name for name, settings in sources.items() if settings["kind"] in ("tables", "sdmx")), None
    )
    if name is None:
        name = items.free_name("tables", sources)
        sources = sources | {name: {"kind": "tables"}}
    return draft.set(("binding", "sources"), sources), ("binding", "sources", name)


def totals_of(draft: Draft) -> dict[str, Any]:
    """Returns the total that the binding names for each breakdown, for all tables."""
    draft, source = statistics_source(draft)
    return as_object(draft.get((*source, "totals")))
