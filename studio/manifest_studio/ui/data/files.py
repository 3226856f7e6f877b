"""Bringing files as they are."""

import tempfile
from pathlib import Path

import streamlit as st

from manifest_studio.data import tables
from manifest_studio.ingest.batch import open_batch
from manifest_studio.ingest.choices import Request
from manifest_studio.markup import tag
from manifest_studio.ui import progress
from manifest_studio.ui.data.uploads import saved_in
from manifest_studio.ui.text import note
from manifest_studio.ui.view import View

TAB = "Add figures"


def draw(view: View) -> None:
    files = st.file_uploader("CSV, Excel, Parquet or a zip of them", accept_multiple_files=True)
    if files and st.button("Load", type="primary"):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            folder = Path(scratch)
            batch = open_batch(saved_in(folder, files), folder)
            report = tables.load_into_draft(view.editing, batch, Request(), folder, progress.bar())
        st.html(note("good", tag("strong", "Loaded. "), report.summary()))
