"""Bringing files as they are."""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st

from manifest_server.errors import ExplainedError
from manifest_studio.data import tables
from manifest_studio.ingest.batch import Batch, open_batch
from manifest_studio.ingest.load import Load, Request
from manifest_studio.ingest.preview import Preview, lacking
from manifest_studio.ingest.reading.choices import SETTINGS, Choices, Unclear
from manifest_studio.ingest.report import Report
from manifest_studio.ingest.store.catalog import NEEDED
from manifest_studio.ingest.store.describing import checked_fields
from manifest_studio.markup import joined, prose, tag
from manifest_studio.ui import progress, tabs
from manifest_studio.ui.data import reading, series
from manifest_studio.ui.data.uploads import saved_in
from manifest_studio.ui.text import note
from manifest_studio.ui.view import View, show_page
from manifest_studio.ui.writing import Box

TAB = "Add figures"


@dataclass
class _Upload:
    """Kept for as long as the same files are chosen. Its folder goes when it does."""

    ids: tuple[str, ...]
    folder: tempfile.TemporaryDirectory[str] = field(default_factory=tempfile.TemporaryDirectory)
    batch: Batch = field(default_factory=Batch)
    choices: dict[str, Choices] = field(default_factory=dict)
    failure: ExplainedError | None = None


def draw(view: View) -> None:
    round_number = st.session_state.get("loads", 0)
    if (done := st.session_state.get("load_report")) and done[0] == view.revision:
        _report(done[1])
    if tables.holds_the_example(view.draft):
        text = "Your files will replace the example's invented figures. Undo brings them back."
        st.html(note("suggestion", text))
    files = st.file_uploader(
        "CSV, Excel, Parquet or a zip of them, as they are. Metadata files can come along.",
        accept_multiple_files=True,
        key=f"data-files-{view.project.id}-{round_number}",
    )
    if not files:
        st.session_state.pop("upload", None)
        return
    st.session_state.pop("load_report", None)
    try:
        _form(view, _opened(files))
    except ExplainedError as error:
        st.html(note("error", str(error)))


def _opened(files: list[Any]) -> _Upload:
    ids = tuple(file.file_id for file in files)
    upload: _Upload | None = st.session_state.get("upload")
    if upload is None or upload.ids != ids:
        upload = _Upload(ids, choices=_still_chosen(upload, files))
        with st.spinner("Opening the files"):
            folder = Path(upload.folder.name)
            upload.batch = open_batch(saved_in(folder, files), folder)
        st.session_state["upload"] = upload
    return upload


def _still_chosen(earlier: _Upload | None, files: list[Any]) -> dict[str, Choices]:
    """Adding a file keeps what was said of the others. A file that replaces one starts afresh."""
    kept = tuple(file.name for file in files if earlier and file.file_id in earlier.ids)
    return {n: one for n, one in (earlier.choices if earlier else {}).items() if n.startswith(kept)}


def _form(view: View, upload: _Upload) -> None:
    boxes = {name: Box(view, "load", name) for name in (*NEEDED, "UNIT_MULT")}
    supplied = {name: box.typed or "" for name, box in boxes.items()}
    data = tables.data_folder(view.workspace, tables.ready_for(upload.batch, view.draft))
    load = Load(data, upload.batch, Request(upload.choices))
    frames, previews = [], []
    for frame in upload.batch.frames:
        key = f"{upload.ids[0]}-{frame.sheet.name}"
        with st.container(border=True):
            if reading.heading(frame, key, is_one_of_many=len(upload.batch.frames) > 1):
                frames.append(frame)
                previews.append(reading.draw(load, frame, upload.choices, key, upload.failure))
    described = [one.name for _, one in (*upload.batch.metadata, *upload.batch.indicator_files)]
    remarks = [
        *(f"{name} describes series or codes." for name in described),
        *upload.batch.passed_over,
    ]
    if remarks:
        st.html(joined(*(prose(remark, css="ms-quiet") for remark in remarks)))
    asked = _what_is_lacking(load, upload.batch, [one for one in previews if one], boxes)
    earlier = _earlier(load, previews, upload.failure)
    if upload.failure:
        st.html(note("error", f"{upload.failure} Nothing was loaded."))
    if st.button("Load", type="primary", disabled=not all(previews) or not (frames or described)):
        batch = Batch(frames, upload.batch.metadata, upload.batch.indicator_files)
        given = {name: supplied[name] for name in asked}
        _load(view, upload, batch, given, earlier, list(boxes.values()))


def _what_is_lacking(
    load: Load, batch: Batch, previews: list[Preview], boxes: dict[str, Box]
) -> list[str]:
    names = lacking(load, batch, previews)
    if names:
        with st.container(border=True):
            st.subheader("What the files do not say")
            st.caption(
                "These come with every figure. Nothing is made up for you: leave out what you do "
                "not know yet, and add it under Series."
            )
            columns = st.columns(2)
            for at, name in enumerate(names):
                with columns[at % 2]:
                    title, hint = series.FIELDS[name]
                    boxes[name].draw(title, placeholder=hint, is_short=True)
    return names


def _earlier(load: Load, previews: list[Preview | None], failure: Exception | None) -> str:
    loaded = {idno for one in previews if one for idno in one.facts.series}
    is_asked = isinstance(failure, Unclear) and failure.setting == "earlier"
    if not is_asked and not loaded & load.catalog.series.keys():
        return ""
    setting = SETTINGS["earlier"]
    options = {"": "Keep them, and ask me if they do not fit"} | setting.options
    return st.radio(setting.title, options, format_func=options.__getitem__, horizontal=True)


def _load(
    view: View, upload: _Upload, batch: Batch, given: dict[str, str], earlier: str, boxes: list[Box]
) -> None:
    try:
        request = Request(upload.choices, checked_fields(given), earlier)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            report = tables.load_into_draft(
                view.editing, batch, request, Path(scratch), progress.bar()
            )
    except ExplainedError as error:
        upload.failure = error
    else:
        st.session_state["load_report"] = view.workspace.head(view.project.id), report
        st.session_state["loads"] = st.session_state.get("loads", 0) + 1
        tabs.show("data", TAB)
        for box in boxes:
            box.forget()
    st.rerun()


def _report(report: Report) -> None:
    st.html(note("good", tag("strong", "Loaded. "), report.summary()))
    with st.expander("What was read, left out and revised", expanded=bool(report.tally.revisions)):
        st.html(joined(*(prose(line) for line in report.details())))
    with st.container(horizontal=True):
        if report.lacking:
            st.button("Add what is lacking", on_click=tabs.show, args=("data", series.TAB))
        st.button("Try the tools", on_click=show_page, args=("try",))
