"""Every function that draws a page is given a `View`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

import streamlit as st

from manifest_server.sources.base import SourceCapabilities
from manifest_studio.catalog.check import capabilities_by_source
from manifest_studio.design.draft import NAME_KEYS, SERVER, Address, Draft, digest_of, new_key
from manifest_studio.design.edits.items import add_item
from manifest_studio.i18n import tr
from manifest_studio.people import Person, Role
from manifest_studio.review.approvals import Review
from manifest_studio.settings import Settings
from manifest_studio.trial.records import design_of
from manifest_studio.ui.session.actions import attempt
from manifest_studio.ui.session.findings import BySubject, by_subject
from manifest_studio.ui.session.navigation import go_to, location
from manifest_studio.ui.session.pages import Page
from manifest_studio.workspace import ProjectEntry, Workspace
from manifest_studio.workspace.editing import Conflict, Editing

_ADDED = {
    "tools": tr("Added a tool"),
    "resources": tr("Added a resource"),
    "prompts": tr("Added a prompt template"),
}


@dataclass(frozen=True)
class View:
    """Holds the person, the project and the revision that one drawing of a page shows."""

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
        """Returns the key of a control that belongs to this project."""
        return f"control-{digest_of([self.project.id, *identity])[:16]}"

    def file_name(self, stem: str, ending: str) -> str:
        """Returns a download's name, which says "draft" until it is published."""
        return f"{stem}{'.draft' if self.review.has_news else ''}.{ending}"

    def link_to(self, page: Page) -> str:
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
    def capabilities(self) -> dict[str, SourceCapabilities]:
        return capabilities_by_source(self.workspace, self.draft)

    @cached_property
    def trial_design(self) -> str:
        return design_of(self.draft)

    @cached_property
    def item(self) -> Address:
        """Returns the address of the open tool, resource or prompt, or of the server."""
        item = location().item
        if item == SERVER or (
            len(item) == 2 and item[0] in NAME_KEYS and item[1] in self.draft.keys(item[0])
        ):
            return item
        return next((("tools", key) for key in self.draft.keys("tools")), SERVER)

    def edit(
        self, label: str, edit: Callable[[Draft], Draft], then_open: Address = ()
    ) -> Callable[[], None]:
        """Returns a button's callback that edits the draft, under this label in its history."""

        def work() -> None:
            self.editing.apply(label, edit)
            if then_open:
                go_to(then_open)

        return attempt(work)

    def add_item(self, section: str) -> None:
        """Adds a tool, a resource or a prompt, and puts the cursor in its name."""
        key = new_key()
        first_field = (section, key, NAME_KEYS[section])
        add = self.edit(_ADDED[section], lambda draft: add_item(draft, section, key), first_field)
        add()
