"""What answers a tool, and which of its inputs feeds what."""

from typing import Any

import streamlit as st

from manifest_server.manifest.binding import ToolBinding
from manifest_server.manifest.model import Tool
from manifest_server.runtime.gaps import ANSWERED_BY, Gap
from manifest_server.sources.base import BREAKDOWN
from manifest_studio.markup import joined, literal
from manifest_studio.ui import fields
from manifest_studio.ui.text import note
from manifest_studio.ui.view import View


def draw(view: View, tool: Tool, gaps: list[Gap]) -> None:
    binding = view.draft.binding
    operations = [
        ([source, operation.name], f"{kind.title}: {operation.title.lower()}")
        for source, kind in binding.kinds.items()
        for operation in kind.operations.values()
    ]
    hint = "What the server does when a model calls this tool."
    address = (*view.item, ANSWERED_BY)
    fields.choice(view, address, "Answered by", [(None, "Nothing yet"), *operations], hint)
    if bound := binding.of_tool(tool):
        columns = st.columns(2)
        for at, (name, key) in enumerate(view.draft.input_keys(view.item[1]).items()):
            with columns[at % 2]:
                address = (*view.item, "inputs", key, ANSWERED_BY)
                fields.choice(
                    view, address, f"{literal(name)} stands for", _parameters(view, bound)
                )
        notes = [note("warning", gap.message) for gap in gaps]
        st.html(joined(*notes) if notes else note("good", "Every input and output is matched."))


def _parameters(view: View, bound: ToolBinding) -> list[tuple[Any, str]]:
    operation, offer = bound.operation, view.offers.get(bound.source)
    breakdowns = [BREAKDOWN + name for name in offer.breakdowns] if offer else []
    names = dict.fromkeys([*operation.parameters, *breakdowns, *bound.inputs.values()])
    known = ((name, operation.parameter(name)) for name in names)
    return [(None, "Nothing yet"), *((name, one.meaning) for name, one in known if one)]
