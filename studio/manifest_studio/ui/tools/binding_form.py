"""Edits what answers a tool, and which parameter each of its inputs feeds."""

from functools import partial
from typing import Any

import streamlit as st

from manifest_server.manifest import Binding, Tool, ToolBinding
from manifest_server.runtime import ANSWERED_BY, BindingGap
from manifest_server.sources.base import BREAKDOWN
from manifest_studio.catalog.edits import apis
from manifest_studio.common.markup import join_html, literal
from manifest_studio.i18n import tr
from manifest_studio.ui.session.view import View
from manifest_studio.ui.tools import request_form
from manifest_studio.ui.widgets import controls, fields
from manifest_studio.ui.widgets.text import note


def draw(view: View, tool: Tool, gaps: list[BindingGap]) -> None:
    binding = view.draft.binding
    operations = [
        ([source, operation.name], words_for(binding, source, operation.title))
        for source, offered in binding.operations.items()
        for operation in offered.values()
    ]
    hint = tr("What the server does when a model calls this tool.")
    address = (*view.item, ANSWERED_BY)
    fields.choice(view, address, tr("Answered by"), [(None, tr("Nothing yet")), *operations], hint)
    request = apis.request_of(view.draft, view.item[1])
    if request is None and not view.is_read_only:
        _draw_new_request_buttons(view, tool)
    if bound := binding.of_tool(tool):
        if request:
            request_form.draw(view, tool, bound, request)
        if not request or any(gap.path[-1] == ANSWERED_BY for gap in gaps):
            _draw_inputs(view, bound)
        notes = [note("error", gap.message) for gap in gaps]
        st.html(
            join_html(*notes) if notes else note("good", tr("Every input and output is matched."))
        )


def words_for(binding: Binding, source: str, title: str) -> str:
    """Returns the label of an operation or a resource, among those of all sources."""
    kind = binding.kinds[source]
    if binding.available[source]["kind"] in ("tables", "sdmx", "documents"):
        return tr("{source}: {operation}", source=kind.title, operation=title)
    return tr("{kind} ({source}): {operation}", kind=kind.title, source=source, operation=title)


def _draw_new_request_buttons(view: View, tool: Tool) -> None:
    for source, settings in view.draft.binding.sources.items():
        if settings["kind"] == "api":
            start = partial(apis.new_request, tool_key=view.item[1], source=source)
            controls.button(
                tr(
                    "Answer it from {address}",
                    address=literal(str(settings.get("address") or source)),
                ),
                key=f"request-{source}",
                on_click=view.edit(tr("Gave {tool} a request", tool=tool.name), start),
            )


def _draw_inputs(view: View, bound: ToolBinding) -> None:
    columns = st.columns(2)
    for index, (name, key) in enumerate(view.draft.input_keys(view.item[1]).items()):
        with columns[index % 2]:
            address = (*view.item, "inputs", key, ANSWERED_BY)
            fields.choice(
                view, address, tr("{name} stands for", name=name), _parameter_options(view, bound)
            )


def _parameter_options(view: View, bound: ToolBinding) -> list[tuple[Any, str]]:
    operation, capabilities = bound.operation, view.capabilities.get(bound.source)
    breakdowns = [BREAKDOWN + name for name in capabilities.breakdowns] if capabilities else []
    names = dict.fromkeys([*operation.parameters, *breakdowns, *bound.inputs.values()])
    known = ((name, operation.parameter(name)) for name in names)
    return [
        (None, tr("Nothing yet")),
        *((name, parameter.meaning) for name, parameter in known if parameter),
    ]
