"""Boxes for comments and notes, and the name that goes with them."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from manifest_studio.draft import digest_of
from manifest_studio.ui.view import View, attempt
from manifest_studio.workspace import unsent


class Box:
    """A text that is kept while it is typed, until it is sent."""

    def __init__(self, view: View, *identity: object) -> None:
        self._editing = view.editing
        self._is_read_only = view.is_read_only
        self._start = ""
        self._key = f"unsent-{digest_of([view.project.id, *identity])[:16]}"

    def draw(
        self, label: str, start: str = "", placeholder: str = "", is_short: bool = False
    ) -> None:
        self._start, kept = start, unsent.read(self._editing, self._key)
        kept = self._unsaved().get(self._key, kept)
        if self._key not in st.session_state or (
            kept is None and st.session_state[self._key] != start
        ):
            st.session_state[self._key] = start if kept is None else kept
        keep = attempt(self._keep)
        if is_short:
            st.text_input(
                label,
                key=self._key,
                placeholder=placeholder,
                on_change=keep,
                autocomplete="off",
                disabled=self._is_read_only,
            )
        else:
            st.text_area(
                label,
                key=self._key,
                height="content",
                placeholder=placeholder,
                on_change=keep,
                disabled=self._is_read_only,
            )

    def _keep(self) -> None:
        self._unsaved()[self._key] = self.typed
        unsent.keep(self._editing, self._key, self.typed)
        del self._unsaved()[self._key]

    @staticmethod
    def _unsaved() -> dict[str, str | None]:
        """What the workspace could not take, as on a full disk."""
        texts: dict[str, str | None] = st.session_state.setdefault("unsaved_boxes", {})
        return texts

    @property
    def typed(self) -> str | None:
        """None while it is as it started."""
        kept = (
            self._start if self._key in st.session_state else unsent.read(self._editing, self._key)
        )
        text: str = st.session_state.get(self._key, self._start if kept is None else kept)
        return None if text == self._start else text

    def clear(self) -> None:
        st.session_state[self._key] = self._start
        self.forget()

    def forget(self) -> None:
        """The box starts afresh when it is next drawn."""
        unsent.keep(self._editing, self._key, None)
        self._unsaved().pop(self._key, None)


def ask_name(view: View, place: str) -> None:
    """Asked beside whatever first needs it, so that it never interrupts."""
    if not view.person.name:
        hint = "Asked once, and shown with what you write"
        st.text_input("Your name", key=f"name-{place}", placeholder=hint, autocomplete="name")


def signed(view: View, place: str, work: Callable[[View], None], *boxes: Box) -> Callable[[], None]:
    """A callback that acts under the person's name, and empties the boxes if it succeeds."""

    def callback() -> None:
        person = view.person
        if not person.name:
            person = view.workspace.named(person, st.session_state.get(f"name-{place}", ""))
        work(replace(view, person=person))
        for box in boxes:
            box.clear()

    return attempt(callback)
