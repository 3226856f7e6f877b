"""Each run of the studio finds who is here, carries out their commands, and draws their page."""

import time
from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from manifest_server.common.errors import ExplainedError
from manifest_studio.common.markup import literal, tag
from manifest_studio.design.draft import digest_of
from manifest_studio.i18n import Languages, reader_translator, reading_with, tr
from manifest_studio.settings import Settings
from manifest_studio.ui.data import page as data_page
from manifest_studio.ui.frame import conflicts, language, place, sidebar, sign_in
from manifest_studio.ui.preview import page as preview_page
from manifest_studio.ui.projects import page as projects_page
from manifest_studio.ui.projects import starting
from manifest_studio.ui.publish import page as publish_page
from manifest_studio.ui.review import page as review_page
from manifest_studio.ui.session import commands, data_place
from manifest_studio.ui.session.actions import Failure
from manifest_studio.ui.session.data_place import DataPlace
from manifest_studio.ui.session.navigation import location, show_page
from manifest_studio.ui.session.pages import Page
from manifest_studio.ui.session.state import state_of
from manifest_studio.ui.session.view import View
from manifest_studio.ui.tools import page as tools_page
from manifest_studio.ui.trying import page as try_page
from manifest_studio.ui.web import page_routes
from manifest_studio.ui.widgets import components, fields
from manifest_studio.ui.widgets.text import action, note
from manifest_studio.workspace import Workspace
from manifest_studio.workspace.operator_log import failures_explained


class _MenuEntry(NamedTuple):
    label: str
    icon: str
    draw: Callable[[View], None]


_PAGES = {
    Page.TOOLS: _MenuEntry(tr("Tools"), "edit", tools_page.draw),
    Page.DATA: _MenuEntry(tr("Data"), "table", data_page.draw),
    Page.PREVIEW: _MenuEntry(tr("Preview"), "visibility", preview_page.draw),
    Page.TRY: _MenuEntry(tr("Try"), "play_arrow", try_page.draw),
    Page.REVIEW: _MenuEntry(tr("Review"), "forum", review_page.draw),
    Page.PUBLISH: _MenuEntry(tr("Publish"), "upload", publish_page.draw),
    Page.PROJECTS: _MenuEntry(tr("Projects"), "folder_open", projects_page.draw),
}


def draw(workspace: Workspace, settings: Settings, languages: Languages) -> None:
    st.set_page_config("Manifest Studio", page_icon="📋", layout="wide")
    with reading_with(language.current(languages)):
        try:
            with failures_explained("drawing"):
                _run(workspace, settings, languages)
        except ExplainedError as error:
            st.error(literal(str(error)))  # not a note, whose styles may not have been drawn


def _run(workspace: Workspace, settings: Settings, languages: Languages) -> None:
    if (person := sign_in.visitor(workspace, settings)) is None:
        language.draw_links(languages)
        return
    if (batch := components.outbox()) is None:
        return  # a button that was drawn before the scripts had loaded would lose its click
    menu = st.container(key="menu-place")
    # Always drawn, so that a message coming or going does not move the field being typed in.
    messages = st.container(key="messages")
    commands.carry_out(batch, workspace, person, messages)
    # A command may have named the person, or changed their language. A rerun would be simpler,
    # but Streamlit would empty each of its widgets that this run had not yet drawn.
    person = sign_in.visitor(workspace, settings) or person
    earlier_language = reader_translator()
    with reading_with(language.current(languages)):
        started, drawing = time.monotonic(), commands.begin_drawing()
        project = place.current_project(workspace)
        activity = workspace.activity(project.id)
        view = View(workspace, settings, person, project, revision=activity[0])
        page = location().page
        with menu:
            _draw_menu(view, page)
            if reader_translator() is not earlier_language:
                components.texts()
        with messages:
            _draw_messages(view)
        with st.container(key=f"page-{page}"):
            if place.can_be_drawn(view, page):
                _draw_page(view, page)
        with st.sidebar:
            sidebar.draw(view, page, languages)
        place.keep_in_address(view, page)
        components.part(
            "drawn",
            "drawn",
            drawing=drawing,
            seconds=time.monotonic() - started,
            batch=batch["number"],
            replies=commands.replies(),
            person=digest_of(person.id)[:16],
            token=page_routes.token_for(view.editing, view.item),
            activity=activity,
            # A failure counts as a new place, so that the page scrolls up to its message.
            place=[page, *view.item, data_place.current().table, state_of(Failure).count],
            focus=_keys_to_focus(view, page),
            languageChoice=language.address_of_choice(),
        )
        location().wanted_field = ()


def _draw_messages(view: View) -> None:
    if failure := state_of(Failure).message:
        st.html(note("error", failure))
    if view.project.removed:
        place.explain_removal(view)
    conflicts.draw(view)
    if location().page == Page.TOOLS:
        starting.offer_own_language(view)


def _draw_page(view: View, page: Page) -> None:
    try:
        with failures_explained("drawing", project=view.project.id, page=page):
            _PAGES[page].draw(view)
    except ExplainedError as error:
        # The rest is still drawn, or the browser would have no replies and no way to another page.
        st.html(note("error", str(error)))


def _draw_menu(view: View, page: Page) -> None:
    """Draws the menu. st.navigation drops the last key presses on a click, and is slower."""
    links = [
        action(
            entry.label,
            name,
            element="a",
            css="ms-entry",
            href=view.link_to(name),
            data_icon=entry.icon,
            aria_current="page" if name == page else "false",
        )
        for name, entry in _PAGES.items()
    ]
    menu = tag("nav", *links, css="ms-menu", aria_label=tr("Pages"))
    components.markup("menu", menu, lambda picked: _turn_to(Page(picked[0])))


def _turn_to(page: Page) -> None:
    """The menu leads to the start of the Data page, and Back to the table that was open."""
    data_place.keep(DataPlace())
    show_page(page)


def _keys_to_focus(view: View, page: Page) -> list[str]:
    """Returns the keys of the widgets that should take the cursor, the best first."""
    here = location()
    if control := here.wanted_control:
        here.wanted_control = ""
        return [control]
    return fields.wanted_keys(view) if page == Page.TOOLS else []
