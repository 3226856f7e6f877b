"""One run of the studio: who is here, which project, which page."""

from collections.abc import Callable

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
)
from manifest_studio.ui.guard import BROWSER_COOKIE
from manifest_studio.ui.text import note
from manifest_studio.ui.view import View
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
    # The pages are empty, and drawn below. On a click in the menu the browser forgets what was
    # typed in a page's own widgets, and keeps it for those of the main script.
    pages = {
        name: st.Page(
            lambda: None,
            title=name.capitalize(),
            icon=f":material/{icon}:",
            url_path=name,
            default=name == "tools",
        )
        for name, (_, icon) in _PAGES.items()
    }
    current = st.navigation(list(pages.values()), position="top")
    if (wanted := pages.get(st.session_state.pop("wanted_page", ""), current)) is not current:
        st.switch_page(wanted)
    name = current.url_path or "tools"
    is_editor = name == "tools"
    _keep_place_in_address(view, is_editor)
    # Always drawn, so that a message coming or going does not move the field being typed in.
    with st.container(key="messages"):
        if failure := st.session_state.pop("failure", None):
            st.html(note("error", failure))
        conflicts.draw(view)
    with st.container(key=f"page-{name}"):
        _PAGES[name][0](view)
    with st.sidebar:
        sidebar.draw(view, is_editor)
        components.page_helpers("/".join(view.item), fields.wanted_keys(view))
        _follow_colleagues(view)
    st.session_state.pop("following", None)


def _open_project(workspace: Workspace) -> ProjectEntry:
    if "project" not in st.session_state:
        st.session_state["project"] = st.query_params.get("project")
        st.session_state["item"] = tuple(st.query_params.get("item", "").split("/", 1))
    entries = sorted(workspace.projects(), key=lambda entry: entry.removed)
    wanted = (one for one in entries if one.id == st.session_state["project"] and not one.removed)
    project = next(wanted, entries[0])
    st.session_state["project"] = project.id
    return project


def _keep_place_in_address(view: View, is_editor: bool) -> None:
    """So that a reload comes back to the same place."""
    place = {"project": view.project.id} | ({"item": "/".join(view.item)} if is_editor else {})
    for name, value in place.items():
        if st.query_params.get(name) != value:
            st.query_params[name] = value


@st.fragment(run_every=0.7)
def _follow_colleagues(view: View) -> None:
    if view.workspace.head(view.project.id) != view.revision:
        st.session_state["following"] = True
        st.rerun()
