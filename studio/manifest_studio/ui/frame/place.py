"""Keeps the browser's address in step with the open project, page, item and tab."""

from collections.abc import Mapping

import streamlit as st

from manifest_studio.i18n import tr
from manifest_studio.ui.frame import sign_in
from manifest_studio.ui.session import commands, data_place
from manifest_studio.ui.session.actions import Failure
from manifest_studio.ui.session.data_place import DataPlace
from manifest_studio.ui.session.navigation import location, show_page
from manifest_studio.ui.session.pages import Page
from manifest_studio.ui.session.state import state_of
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls
from manifest_studio.ui.widgets.text import note
from manifest_studio.workspace import ProjectEntry, Workspace


def current_project(workspace: Workspace) -> ProjectEntry:
    """Returns the project that was asked for, even if it is removed, or else the latest."""
    here = location()
    if here.query is None:
        _visit(sign_in.place_asked_for())
    entries = sorted(workspace.projects(), key=lambda entry: entry.removed)
    wanted = here.project
    chosen = next((entry for entry in entries if entry.id == wanted), entries[0])
    if wanted and chosen.id != wanted:
        state_of(Failure).message = tr("That link is to a project that this studio does not have.")
        show_page(Page.PROJECTS)
    here.project = chosen.id
    return chosen


def _visit(address: Mapping[str, str]) -> None:
    here = location()
    here.query = dict(address)
    here.project = address.get("project")
    here.item = tuple(address.get("item", "").split("/", 1))
    here.page = next((page for page in Page if page == address.get("page")), Page.TOOLS)
    here.wanted_tabs[here.page] = address.get("tab", "")
    data_place.keep(DataPlace.from_query(address))


def keep_in_address(view: View, page: Page) -> None:
    """Writes the place to the address, so that a reload returns to it and Back to the last."""
    commands.offer("address", lambda command: _visit(command["value"]))
    address = {"project": view.project.id, "page": page.value, "item": "/".join(view.item)}
    if tab := location().open_tabs.get(page):
        address["tab"] = str(tab)
    if page == Page.DATA:
        address |= data_place.current().as_query()
    # Only after a move, and all at once, because each change of the address is a step for Back.
    if address != location().query:
        st.query_params.from_dict(address)
        location().query = address


def explain_removal(view: View) -> None:
    """Says that the open project has been removed, and offers the ways on."""
    news = tr(
        "The project {name} has been removed. It keeps all that was saved in it.",
        name=view.project.name,
    )
    st.html(note("error", news))
    with st.container(horizontal=True):
        controls.button(
            tr("Bring it back"),
            on_click=view.workspace.set_removed,
            args=(view.person, view.project.id, False),
            disabled=view.is_read_only,
        )
        if location().page != Page.PROJECTS:
            controls.button(tr("Open another project"), on_click=show_page, args=(Page.PROJECTS,))


def can_be_drawn(view: View, page: Page) -> bool:
    """A removed project keeps its editor, so that someone who is typing loses no key press."""
    return not view.project.removed or page in (Page.TOOLS, Page.PROJECTS)
