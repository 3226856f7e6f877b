"""Lets an officer choose the files of a load, and take one away again."""

import tempfile
from pathlib import Path

import streamlit as st

from manifest_server.common.words import shortened
from manifest_studio.common.markup import tag
from manifest_studio.i18n import tr
from manifest_studio.ingest.downloads import download, table_address
from manifest_studio.people import Role
from manifest_studio.ui.data.adding.pending import PendingLoad
from manifest_studio.ui.session.actions import run_slowly
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import components, controls
from manifest_studio.ui.widgets.text import action
from manifest_studio.ui.widgets.writing import TextBox

_INVITATION = tr(
    "Or drop them here: Excel, ODS, CSV, PC-Axis, JSON-stat, Parquet or a zip of them, as you "
    "publish them. Metadata files can come along."
)


def draw(view: View, pending: PendingLoad) -> None:
    def add(files: dict[str, Path]) -> None:
        PendingLoad.of(view).add_files(files)

    if not pending.files:
        controls.upload(tr("Choose files"), add, key=pending.key("files"), hint=_INVITATION)
        _address(view)
        return
    with st.container(horizontal=True, vertical_alignment="center", key="chosen-files"):
        chips = tag("div", *map(_chip, pending.files), css="ms-chips")
        components.markup("chosen-file-names", chips, lambda picked: pending.remove_file(picked[0]))
        with st.container(width=150):
            controls.upload(tr("Add another file"), add, key=pending.key("more files"))


def _address(view: View) -> None:
    box = TextBox(view, "file address")

    def fetch() -> None:
        view.person.require(Role.EDITOR)
        address = table_address(box.typed or "")
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            file = download(address, view.settings.hosts, Path(folder))
            PendingLoad.of(view).add_download(file, address)
        box.forget()

    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = tr(
            "A file on your website, or a PxWeb saved query. Later releases come from there too."
        )
        box.draw(tr("Or give its address"), placeholder=hint, is_short=True)
        controls.button(tr("Fetch the file"), on_click=run_slowly, args=(tr("Fetching"), fetch))


def _chip(name: str) -> str:
    remove = action("✕", name, css="ms-file-remove", aria_label=tr("Remove {name}", name=name))
    return tag("span", tag("bdi", shortened(name, 50)), remove, css="ms-file")
