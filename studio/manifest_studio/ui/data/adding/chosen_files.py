"""Choosing the files of a load, and taking one away again."""

from pathlib import Path

import streamlit as st

from manifest_server.words import shortened
from manifest_studio.markup import tag
from manifest_studio.ui import components, controls
from manifest_studio.ui.data.adding.pending import PendingLoad
from manifest_studio.ui.text import action
from manifest_studio.ui.view import View

_INVITATION = (
    "Or drop them here: Excel, ODS, CSV, PC-Axis, JSON-stat, Parquet or a zip of them, "
    "as you publish them. Metadata files can come along."
)


def draw(view: View, pending: PendingLoad) -> None:
    def add(files: dict[str, Path]) -> None:
        PendingLoad.of(view).add_files(files)

    if not pending.files:
        controls.upload("Choose files", add, key=pending.key("files"), hint=_INVITATION)
        return
    with st.container(horizontal=True, vertical_alignment="center", key="chosen-files"):
        chips = tag("div", *map(_chip, pending.files), css="ms-chips")
        components.markup("chosen-file-names", chips, lambda picked: pending.remove_file(picked[0]))
        with st.container(width=150):
            controls.upload("Add another file", add, key=pending.key("more files"))


def _chip(name: str) -> str:
    remove = action("✕", name, css="ms-file-remove", aria_label=f"Remove {name}")
    return tag("span", tag("bdi", shortened(name, 50)), remove, css="ms-file")
