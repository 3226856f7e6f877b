"""Draws boxes for comments and notes, and asks for the name that goes with them."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from manifest_studio.design.draft import digest_of
from manifest_studio.i18n import reader_translator, tr
from manifest_studio.ui.session.actions import attempt
from manifest_studio.ui.session.navigation import focus_on
from manifest_studio.ui.session.state import widget_value
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls
from manifest_studio.workspace import unsent


class TextBox:
    """Keeps a text in the workspace while it is typed, until a button sends it."""

    def __init__(self, view: View, *identity: object) -> None:
        self._view = view
        self._start = ""
        self._key = f"unsent-{digest_of([view.project.id, *identity])[:16]}"

    def draw(
        self, label: str, start: str = "", placeholder: str = "", is_short: bool = False
    ) -> None:
        self._start = start = reader_translator().render(start)
        controls.field(
            "line" if is_short else "text",
            self._key,
            label,
            start if (typed := self.typed) is None else typed,
            {"project": self._view.project.id, "box": self._key, "start": start},
            placeholder=placeholder,
            disabled=self._view.is_read_only,
        )

    @property
    def typed(self) -> str | None:
        """Returns the typed text, or None while it is as it started."""
        text = unsent.read(self._view.editing, self._key)
        return None if text == self._start else text

    def focus(self) -> None:
        focus_on(self._key)

    def forget(self) -> None:
        """Empties the box, which starts afresh when it is next drawn."""
        unsent.keep(self._view.editing, self._key, None)


def ask_name(view: View, place: str) -> None:
    """Asks for a person's name beside whatever first needs it, so that it never interrupts."""
    if not view.person.name:
        hint = tr("Asked once, and shown with what you write")
        st.text_input(tr("Your name"), key=f"name-{place}", placeholder=hint, autocomplete="name")


def signed(
    view: View, place: str, work: Callable[[View], None], *boxes: TextBox
) -> Callable[[], None]:
    """Returns a callback that acts under the person's name, and empties the boxes on success."""

    def callback() -> None:
        # The name may have been given since this page was drawn.
        person = view.person if view.person.name else view.workspace.person(view.person.id)
        if not person.name:
            person = view.workspace.named(person, widget_value(f"name-{place}", ""))
        work(replace(view, person=person))
        for box in boxes:
            box.forget()

    return attempt(callback)
