"""Lists and edits the JSON APIs and MCP servers that answer tools."""

from functools import partial

import streamlit as st

from manifest_server.common.messages import join_texts
from manifest_server.common.words import listed
from manifest_server.outbound.hosts import service_address
from manifest_studio.catalog.edits import apis
from manifest_studio.common.markup import prose
from manifest_studio.i18n import tr
from manifest_studio.ui.session.actions import attempt
from manifest_studio.ui.session.navigation import show_tab
from manifest_studio.ui.session.pages import ProjectsTab
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls
from manifest_studio.ui.widgets.writing import TextBox


def draw(view: View) -> None:
    binding = view.draft.binding
    for name, settings in binding.sources.items():
        if settings["kind"] in ("api", "mcp"):
            with st.container(border=True):
                _draw_source(
                    view, name, str(settings.get("address", "")), binding.kinds[name].title
                )
    if view.is_read_only:
        return
    box = TextBox(view, "new api")

    def add() -> None:
        view.editing.apply(tr("Added an API"), partial(apis.add_api, address=box.typed or ""))
        box.forget()

    with st.container(horizontal=True, vertical_alignment="bottom"):
        box.draw(
            tr("Address of a JSON API"),
            placeholder=tr("Such as https://api.example.org/v2"),
            is_short=True,
        )
        controls.button(tr("Add the API"), key="add-api", on_click=attempt(add))
    st.caption(tr('Then open a tool, and describe its request under "Answered by".'))
    label = tr("Import an OpenAPI description or an MCP server")
    controls.button(label, key="import-api", on_click=show_tab, args=(ProjectsTab.IMPORT,))


def _draw_source(view: View, name: str, address: str, title: str) -> None:
    box = TextBox(view, "source address", name)

    def save() -> None:
        # Checked before it enters the draft, so that a pasted password never does.
        checked = service_address(box.typed or address, keep_slash=True)
        place = ("binding", "sources", name, "address")
        view.editing.apply(
            tr("Changed the address of {name}", name=name), lambda draft: draft.set(place, checked)
        )
        box.forget()

    with st.container(horizontal=True, vertical_alignment="bottom"):
        box.draw(join_texts(" ", [title, name]), address, tr("Its address"), is_short=True)
        if not view.is_read_only:
            controls.button(tr("Save"), key=f"save-{name}", on_click=attempt(save))
            remove = view.edit(
                tr("Removed {names}", names=name), partial(apis.remove_source, name=name)
            )
            controls.button(tr("Remove"), key=f"remove-{name}", on_click=remove)
    bound = ((tool, view.draft.binding.of_tool(tool)) for tool in view.draft.manifest.tools)
    answered = listed(
        tool.name for tool, tool_binding in bound if tool_binding and tool_binding.source == name
    )
    usage = tr("It answers {tools}.", tools=answered) if answered else tr("It answers no tool yet.")
    st.html(prose(usage, css="ms-quiet"))
