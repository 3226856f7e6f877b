"""What one run of a page works with, and how it asks for something to be done."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from manifest_server.common.errors import ExplainedError
from manifest_server.sources.base import SourceCapabilities
from manifest_studio.catalog.check import capabilities_by_source
from manifest_studio.design.draft import NAME_KEYS, SERVER, Address, Draft, digest_of, item_of
from manifest_studio.people import Person, Role
from manifest_studio.review.approvals import Review
from manifest_studio.settings import Settings
from manifest_studio.trial.records import design_of
from manifest_studio.ui.session import data_place
from manifest_studio.ui.session.data_place import DataPlace
from manifest_studio.ui.widgets import tabs
from manifest_studio.ui.widgets.findings_panel import BySubject, by_subject
from manifest_studio.workspace import ProjectEntry, Workspace
from manifest_studio.workspace.editing import Conflict, Editing


@dataclass(frozen=True)
class View:
    workspace: Workspace
    settings: Settings
    person: Person
    project: ProjectEntry
    revision: int

    @cached_property
    def editing(self) -> Editing:
        return Editing(self.workspace, self.project.id, self.person)

    @cached_property
    def draft(self) -> Draft:
        return self.workspace.draft(self.revision)

    @cached_property
    def review(self) -> Review:
        return Review(self.editing, self.settings, self.revision)

    def key(self, *identity: object) -> str:
        """The name of a control that belongs to this project."""
        return f"control-{digest_of([self.project.id, *identity])[:16]}"

    def file_name(self, stem: str, ending: str) -> str:
        """For a download of the draft, whose name says so until it is published as it stands."""
        return f"{stem}{'.draft' if self.review.has_news else ''}.{ending}"

    def link_to(self, page: str) -> str:
        address = self.settings.address or st.context.url or ""
        return f"{address.rstrip('/')}/?{urlencode({'project': self.project.id, 'page': page})}"

    @property
    def is_read_only(self) -> bool:
        return self.person.role < Role.EDITOR

    @cached_property
    def conflicts(self) -> dict[Address, Conflict]:
        return {conflict.address: conflict for conflict in self.editing.conflicts()}

    @cached_property
    def findings(self) -> BySubject:
        return by_subject(self.workspace, self.draft)

    @cached_property
    def offers(self) -> dict[str, SourceCapabilities]:
        return capabilities_by_source(self.workspace, self.draft)

    @cached_property
    def trial_design(self) -> str:
        return design_of(self.draft)

    @cached_property
    def item(self) -> Address:
        """The tool, resource or prompt that is open, or the server's own details."""
        item: Address = st.session_state.get("item", ())
        if item == SERVER or (
            len(item) == 2 and item[0] in NAME_KEYS and item[1] in self.draft.keys(item[0])
        ):
            return item
        return next((("tools", key) for key in self.draft.keys("tools")), SERVER)

    def edit(
        self, what: str, edit: Callable[[Draft], Draft], then_open: Address = ()
    ) -> Callable[[], None]:
        """A button's callback that edits the draft."""

        def work() -> None:
            self.editing.apply(what, edit)
            if then_open:
                go_to(then_open)

        return attempt(work)


def attempt(work: Callable[..., object], *arguments: Any) -> Callable[[], None]:
    """A callback whose failure is shown at the top of the page, in its own words."""

    def callback() -> None:
        try:
            work(*arguments)
        except ExplainedError as error:
            st.session_state["failure"] = str(error)
            st.session_state["failures"] = st.session_state.get("failures", 0) + 1

    return callback


def slowly(doing: str, work: Callable[[], object]) -> None:
    """Has work that may take a while done straight after this command, under a sign of it."""
    st.session_state["slow_work"] = doing, work


def go_to(address: Address) -> None:
    """Opens an item or a table and, if the address goes further, puts the cursor there."""
    st.session_state["wanted_field"] = address
    if address[0] == "data":
        show_data(DataPlace.at(address))
    else:
        st.session_state["item"] = item_of(address)
        show_page("tools")


def focus_on(key: str) -> None:
    """Puts the cursor in a control of the drawing in progress."""
    st.session_state["wanted_control"] = key


def show_data(place: DataPlace) -> None:
    data_place.keep(place)
    tabs.show("data", place.tab)


def show_page(name: str) -> None:
    st.session_state["page"] = name


def open_project(project: str) -> None:
    st.session_state["project"] = project
    st.session_state.pop("item", None)
    data_place.keep(DataPlace())
    show_page("tools")
