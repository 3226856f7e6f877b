"""Choosing the files of a load, and taking one away again."""

import streamlit as st

from manifest_server.words import shortened
from manifest_studio.markup import tag
from manifest_studio.ui import components
from manifest_studio.ui.data.adding.pending import PendingLoad
from manifest_studio.ui.text import action
from manifest_studio.ui.view import attempt

_INVITATION = (
    "Excel, ODS, CSV, PC-Axis, JSON-stat, Parquet or a zip of them, as you publish them. "
    "Metadata files can come along."
)


def draw(pending: PendingLoad) -> None:
    # The files move into the pending load, because the widget forgets them on another page.
    count = pending.uploads
    key = f"data-files-{pending.id}-{count}"

    def take() -> None:
        if pending.uploads == count and (uploads := st.session_state[key]):
            pending.add_files(uploads)

    def uploader(label: str) -> None:
        st.file_uploader(label, accept_multiple_files=True, key=key, on_change=attempt(take))

    if not pending.files:
        uploader(_INVITATION)
        return
    with st.container(horizontal=True, vertical_alignment="center", key="chosen-files"):
        chips = tag("div", *map(_chip, pending.files), css="ms-chips")
        components.markup("chosen-file-names", chips, lambda picked: pending.remove_file(picked[0]))
        with st.container(width=130):
            uploader("Add another file")


def _chip(name: str) -> str:
    remove = action("✕", name, css="ms-file-remove", aria_label=f"Remove {name}")
    return tag("span", tag("bdi", shortened(name, 50)), remove, css="ms-file")
