"""Two values for one field: both are shown, and a person chooses."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from manifest_server.values import ABSENT
from manifest_studio.diff.changes import gist
from manifest_studio.draft import Address
from manifest_studio.edits import fields as stored
from manifest_studio.edits.typed import to_text
from manifest_studio.markup import prose, tag
from manifest_studio.publishing import incoming
from manifest_studio.ui.fields import key_of
from manifest_studio.ui.text import note
from manifest_studio.ui.view import View, attempt

_Version = tuple[str, Any, str, Callable[[], None]]
"""Whose it is, the value, the button's label, and what the button does."""


def draw(view: View) -> None:
    for address, conflict in view.conflicts.items():
        mine, theirs = (attempt(view.editing.settle, address, keep) for keep in (True, False))
        if view.draft.get(stored.holder_of(address)) is ABSENT:
            news = (
                f"A colleague removed {conflict.label} while you were writing. Copy what you need."
            )
            _choice(view, address, news, ("Yours", conflict.value, "Dismiss", theirs))
        else:
            news = f"A colleague changed {conflict.label} while you were writing. Which stays?"
            present = stored.read(view.draft, address)
            _choice(
                view,
                address,
                news,
                ("Yours", conflict.value, "Keep mine", mine),
                ("Theirs", present, "Keep theirs", theirs),
            )
    for clash in () if view.is_read_only else incoming.clashes(view.editing):
        take, keep = (
            attempt(incoming.settle, view.editing, clash.address, one) for one in (True, False)
        )
        _choice(
            view,
            clash.address,
            f"Both the draft and the repository changed {clash.label}. Which stays?",
            ("In the draft", view.draft.get(clash.address), "Keep the draft's", keep),
            ("In the repository", clash.value, "Take the repository's", take),
        )


def _choice(view: View, address: Address, news: str, *versions: _Version) -> None:
    with st.container(border=True):
        st.html(note("warning", news))
        for column, (whose, value, label, choose) in zip(st.columns(2), versions, strict=False):
            text = "(removed)" if value is ABSENT else to_text(gist(value) or value) or "(empty)"
            text = "(another file)" if address[0] == "files" and value is not ABSENT else text
            column.html(tag("div", tag("p", whose, css="ms-label"), prose(text)))
            column.button(label, key=f"{label}-{key_of(view, address)}", on_click=choose)
