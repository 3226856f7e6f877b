"""Where a person is: the project, page, item and tab. The browser's address holds it too."""

from collections.abc import Mapping

import streamlit as st

from manifest_studio.ui.frame import sign_in
from manifest_studio.ui.session import commands, data_place
from manifest_studio.ui.session.data_place import DataPlace
from manifest_studio.ui.session.view import View, show_page
from manifest_studio.ui.widgets import controls, tabs
from manifest_studio.ui.widgets.text import note
from manifest_studio.workspace import ProjectEntry, Workspace


def project(workspace: Workspace) -> ProjectEntry:
    """The one asked for, even if it is removed. For none, or an unknown one, the latest."""
    if "project" not in st.session_state:
        _visit(sign_in.place_asked_for())
    entries = sorted(workspace.projects(), key=lambda entry: entry.removed)
    wanted = st.session_state["project"]
    found = next((entry for entry in entries if entry.id == wanted), entries[0])
    if wanted and found.id != wanted:
        st.session_state["failure"] = "That link is to a project that this studio does not have."
        show_page("projects")
    st.session_state["project"] = found.id
    return found


def _visit(address: Mapping[str, str]) -> None:
    st.session_state["address"] = dict(address)
    st.session_state["project"] = address.get("project")
    st.session_state["item"] = tuple(address.get("item", "").split("/", 1))
    data_place.keep(DataPlace.in_query(address))
    tabs.show(address.get("page", "tools"), address.get("tab", ""))


def keep_in_address(view: View, page: str) -> None:
    """So that a reload comes back to the same place, and Back to the one before."""
    commands.offer("address", lambda command: _visit(command["value"]))
    address = {"project": view.project.id, "page": page, "item": "/".join(view.item)}
    if tab := tabs.open_on(page):
        address["tab"] = tab
    if page == "data":
        address |= data_place.current().as_query()
    # Only after a move, and all at once, because each change of the address is a step for Back.
    if address != st.session_state.get("address"):
        st.query_params.from_dict(address)
        st.session_state["address"] = address


def explain_absence(view: View, page: str) -> bool:
    """Says so if the project is removed, and returns whether the page is still to be drawn."""
    if not view.project.removed:
        return True
    news = f"The project {view.project.name} has been removed. It keeps all that was saved in it."
    st.html(note("error", news))
    with st.container(horizontal=True):
        controls.button(
            "Bring it back",
            on_click=view.workspace.set_removed,
            args=(view.person, view.project.id, False),
            disabled=view.is_read_only,
        )
        if page != "projects":
            controls.button("Open another project", on_click=show_page, args=("projects",))
    # The editor stays, so that someone who is typing loses no key press.
    return page in ("tools", "projects")
