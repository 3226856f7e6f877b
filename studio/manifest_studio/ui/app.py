"""One run of the studio: who is here, which project, which page."""

from collections.abc import Callable
from urllib.parse import urlencode

import streamlit as st

from manifest_studio.people import Person
from manifest_studio.ui import (
    components,
    conflicts,
    data_page,
    fields,
    preview_page,
    projects_page,
    publish_page,
    sidebar,
    tools_page,
    typing_route,
)
from manifest_studio.ui.guard import BROWSER_COOKIE
from manifest_studio.ui.text import action, note, tag
from manifest_studio.ui.view import View, show_page
from manifest_studio.workspace import ProjectEntry, Workspace

_PAGES: dict[str, tuple[Callable[[View], None], str]] = {
    "tools": (tools_page.draw, "edit"),
    "data": (data_page.draw, "table"),
    "preview": (preview_page.draw, "visibility"),
    "publish": (publish_page.draw, "upload"),
    "projects": (projects_page.draw, "folder_open"),
}


def draw(workspace: Workspace) -> None:
    st.set_page_config("Manifest Studio", page_icon="📋", layout="wide")
    person = Person(st.context.cookies.get(BROWSER_COOKIE, ""))
    project = _open_project(workspace)
    view = View(workspace, person, project, workspace.head(project.id))
    page = st.session_state["page"] if st.session_state["page"] in _PAGES else "tools"
    _keep_place_in_address(view, page)
    _menu(view, page)
    # Always drawn, so that a message coming or going does not move the field being typed in.
    with st.container(key="messages"):
        if failure := st.session_state.pop("failure", None):
            st.html(note("error", failure))
        conflicts.draw(view)
    with st.container(key=f"page-{page}"):
        _PAGES[page][0](view)
    with st.sidebar:
        sidebar.draw(view, is_editor=page == "tools")
        token = typing_route.open_form(view.editing, view.item).token
        components.page_helpers(token, "/".join((page, *view.item)), fields.wanted_keys(view))
        _follow_colleagues(view)


def _menu(view: View, page: str) -> None:
    """Not st.navigation, which drops the last key presses on a click and slows every run."""
    links = [
        action(
            name.capitalize(),
            name,
            element="a",
            css="ms-entry",
            href="?" + urlencode({"project": view.project.id, "page": name}),
            data_icon=icon,
            aria_current="page" if name == page else "false",
        )
        for name, (_, icon) in _PAGES.items()
    ]
    menu = tag("nav", *links, css="ms-menu", aria_label="Pages")
    components.markup("menu", menu, lambda picked: show_page(picked[0]))


def _open_project(workspace: Workspace) -> ProjectEntry:
    if "project" not in st.session_state:
        st.session_state["project"] = st.query_params.get("project")
        st.session_state["page"] = st.query_params.get("page")
        st.session_state["item"] = tuple(st.query_params.get("item", "").split("/", 1))
    entries = sorted(workspace.projects(), key=lambda entry: entry.removed)
    wanted = (one for one in entries if one.id == st.session_state["project"] and not one.removed)
    project = next(wanted, entries[0])
    st.session_state["project"] = project.id
    return project


def _keep_place_in_address(view: View, page: str) -> None:
    """So that a reload comes back to the same place."""
    for name, value in {
        "project": view.project.id,
        "page": page,
        "item": "/".join(view.item),
    }.items():
        if st.query_params.get(name) != value:
            st.query_params[name] = value


@st.fragment(run_every=0.7)
def _follow_colleagues(view: View) -> None:
    if view.workspace.head(view.project.id) != view.revision:
        st.rerun()
