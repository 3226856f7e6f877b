"""Texts that the workspace could not take. They stay on every page until it does."""

from typing import Any, NamedTuple

import streamlit as st

from manifest_studio.draft import Address
from manifest_studio.edits.typed import to_text
from manifest_studio.labels import label
from manifest_studio.markup import prose, tag
from manifest_studio.ui.text import note
from manifest_studio.ui.view import View, attempt
from manifest_studio.workspace.database import NotSaved


class Unsaved(NamedTuple):
    seen: Any
    """What the field held in the store when this was typed."""
    value: Any
    cause: str


def of(view: View) -> dict[Address, Unsaved]:
    by_project: dict[str, dict[Address, Unsaved]] = st.session_state.setdefault("unsaved", {})
    return by_project.setdefault(view.project.id, {})


def write(view: View, address: Address, seen: Any, value: Any) -> None:
    waiting = of(view)
    seen = waiting[address].seen if address in waiting else seen
    try:
        view.editing.write(address, seen, value)
    except NotSaved as error:
        waiting[address] = Unsaved(seen, value, str(error))
    else:
        waiting.pop(address, None)


def draw(view: View) -> None:
    if not (waiting := of(view)):
        return

    def save_again() -> None:
        for address, one in list(waiting.items()):
            write(view, address, one.seen, one.value)

    cause = list(waiting.values())[-1].cause
    advice = "Your text is kept here for as long as this tab stays open. Tell your IT colleagues."
    texts = (
        tag("div", tag("p", label(address, view.draft), css="ms-label"), prose(to_text(one.value)))
        for address, one in waiting.items()
    )
    with st.container(border=True):
        st.html(tag("div", note("error", f"{cause} {advice}"), *texts, css="ms-unsaved"))
        st.button("Save again", on_click=attempt(save_again))
