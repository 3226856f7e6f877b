"""Two texts for one field: both are shown, and the later writer chooses."""

import streamlit as st

from manifest_server.values import ABSENT
from manifest_studio.edits import fields as stored
from manifest_studio.edits.typed import to_text
from manifest_studio.ui.fields import key_of
from manifest_studio.ui.text import note, prose, tag
from manifest_studio.ui.view import View, attempt


def draw(view: View) -> None:
    for address, conflict in view.conflicts.items():
        is_gone = view.draft.get(stored.holder_of(address)) is ABSENT
        news = (
            f"{conflict.label} was removed while you were writing. Copy your text if you need it."
            if is_gone
            else f"A colleague changed {conflict.label} while you were writing. Which stays?"
        )
        versions = [("Yours", conflict.value, "Keep mine", True)]
        if is_gone:
            versions = [("Yours", conflict.value, "Dismiss", False)]
        else:
            versions.append(("Theirs", stored.read(view.draft, address), "Keep theirs", False))
        with st.container(border=True):
            st.html(note("warning", news[0].upper() + news[1:]))
            for column, (whose, value, action, keep_mine) in zip(
                st.columns(2), versions, strict=False
            ):
                column.html(
                    tag("div", tag("p", whose, css="ms-label"), prose(to_text(value) or "(empty)"))
                )
                column.button(
                    action,
                    key=f"{action}-{key_of(view, address)}",
                    on_click=attempt(view.editing.settle, address, keep_mine),
                )
