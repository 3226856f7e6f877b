"""One run of the studio: who is here, which project, which page."""

import time
from collections.abc import Callable

import streamlit as st

from manifest_server.errors import ExplainedError
from manifest_studio.markup import tag
from manifest_studio.settings import Settings
from manifest_studio.ui import (
    components,
    conflicts,
    data_page,
    fields,
    preview_page,
    projects_page,
    publish_page,
    review_page,
    sidebar,
    sign_in,
    tools_page,
    try_page,
    typing_route,
    unsaved,
)
from manifest_studio.ui.text import action, note
from manifest_studio.ui.view import View, attempt, show_page
from manifest_studio.workspace import ProjectEntry, Workspace

_PAGES: dict[str, tuple[Callable[[View], None], str]] = {
    "tools": (tools_page.draw, "edit"),
    "data": (data_page.draw, "table"),
    "preview": (preview_page.draw, "visibility"),
    "try": (try_page.draw, "play_arrow"),
    "review": (review_page.draw, "forum"),
    "publish": (publish_page.draw, "upload"),
    "projects": (projects_page.draw, "folder_open"),
}
_REST = 12  # times as long as the last redraw for a colleague's edit took
_LONGEST_REST = 8.0  # seconds


def draw(workspace: Workspace, settings: Settings) -> None:
    st.set_page_config("Manifest Studio", page_icon="📋", layout="wide")
    if (person := sign_in.visitor(workspace, settings)) is None:
        return
    menu = st.container(key="menu-place")
    # Always drawn, so that a message coming or going does not move the field being typed in.
    messages = st.container(key="messages")
    if slow_work := st.session_state.pop("slow_work", None):
        with messages, st.spinner(slow_work[0]):
            attempt(slow_work[1])()
    project = _open_project(workspace)
    activity = workspace.activity(project.id)
    view = View(workspace, settings, person, project, revision=activity[0])
    page = st.session_state["page"] if st.session_state["page"] in _PAGES else "tools"
    _keep_place_in_address(view, page)
    with menu:
        _menu(view, page)
    with messages:
        if failure := st.session_state.pop("failure", None):
            st.html(note("error", failure))
        unsaved.draw(view)
        conflicts.draw(view)
    with st.container(key=f"page-{page}"):
        try:
            _PAGES[page][0](view)
        except ExplainedError as error:
            st.html(note("error", str(error)))
    fields.end_run()
    with st.sidebar:
        sidebar.draw(view, is_editor=page == "tools")
        token = typing_route.open_form(view.editing, view.item).token
        # A failure counts as a new place, so that the page scrolls up to its message.
        place = "/".join((page, *view.item, str(st.session_state.get("failures"))))
        components.page_helpers(token, place, fields.wanted_keys(view))
        _follow_colleagues(view, activity, _rested_at())


def _menu(view: View, page: str) -> None:
    """Not st.navigation, which drops the last key presses on a click and slows every run."""
    links = [
        action(
            name.capitalize(),
            name,
            element="a",
            css="ms-entry",
            href=view.link_to(name),
            data_icon=icon,
            aria_current="page" if name == page else "false",
        )
        for name, (_, icon) in _PAGES.items()
    ]
    menu = tag("nav", *links, css="ms-menu", aria_label="Pages")
    components.markup("menu", menu, lambda picked: show_page(picked[0]))


def _open_project(workspace: Workspace) -> ProjectEntry:
    if "project" not in st.session_state:
        place = sign_in.place_asked_for()
        st.session_state["project"] = place.get("project")
        st.session_state["page"] = place.get("page")
        st.session_state["item"] = tuple(place.get("item", "").split("/", 1))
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


def _rested_at() -> float:
    """Otherwise ten pages that follow each other's typing leave no time for the typing itself."""
    now = time.monotonic()
    redraw = now - st.session_state.pop("following_since", now)
    rested: float = st.session_state.get("rested_at", now)
    st.session_state["rested_at"] = rested = max(rested, now + min(_REST * redraw, _LONGEST_REST))
    return rested


@st.fragment(run_every=0.7)
def _follow_colleagues(view: View, activity: tuple[int, int], not_before: float) -> None:
    if time.monotonic() >= not_before and view.workspace.activity(view.project.id) != activity:
        st.session_state["following_since"] = time.monotonic()
        st.rerun()
