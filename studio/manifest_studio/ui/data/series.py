"""The series, what they lack, and a form for each one's metadata."""

import tempfile
from pathlib import Path

import streamlit as st

from manifest_server.errors import InputError
from manifest_server.sources.vocabulary import RECORD_FIELDS
from manifest_server.words import counted, listed
from manifest_studio import spreadsheets
from manifest_studio.data import tables
from manifest_studio.ingest.report import still_lacking
from manifest_studio.ingest.store.catalog import NEEDED, Catalog
from manifest_studio.ingest.store.describing import reword_series
from manifest_studio.ui import controls
from manifest_studio.ui.text import note
from manifest_studio.ui.view import View, attempt, slowly
from manifest_studio.ui.writing import Box

TAB = "Series"
FIELDS = {
    "name": ("Name", "What people search for, such as Unemployment rate"),
    "measurement_unit": ("Unit", "Such as Percent of the labour force"),
    "RELEASE": ("Release date", "Such as 2025-06-30"),
    "SOURCE_URL": ("Source address", "The web page where the figures are published"),
    "license": ("Licence", "Such as CC BY 4.0"),
    "citation_requirement": ("Citation", "How an answer should credit the office"),
    "UNIT_MULT": ("Multiplier", "3 or thousands, if the figures are in thousands"),
    "periodicity": ("Frequency", "Such as Quarterly"),
}
_LONG_FIELDS = {
    "definition_long": "Definition",
    "methodology": "Method",
    "universe": "Coverage",
    "series_break": "Breaks",
    "limitation": "Limits",
    "keywords": "Other words for it",
}


def draw(view: View) -> None:
    try:
        catalog = tables.catalog_of(view.workspace, view.draft)
    except InputError as error:
        st.html(note("error", str(error)))
        return
    if lacking := catalog.lacking():
        st.html(note("warning", " ".join(still_lacking(lacking)), " Fill them in below."))
    rows = [
        {"Identifier": idno, **{FIELDS[name][0]: record.get(name, "") for name in NEEDED}}
        for idno, record in catalog.series.items()
    ]
    st.dataframe(rows, hide_index=True, height=min(38 + 35 * len(rows), 220))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = {idno: record.get("name", "") for idno, record in catalog.series.items()}
        idno = st.selectbox("Series", names, format_func=lambda one: f"{one} {names[one]}".strip())
        st.download_button(
            "Download the metadata",
            lambda: spreadsheets.as_workbook(catalog.as_sheets()),
            view.file_name("metadata", "xlsx"),
            spreadsheets.MIME_TYPE,
            icon=":material/download:",
            on_click="ignore",
            help=(
                "Series, code labels and calendar. Edit it in Excel, then bring it under Add "
                "figures."
            ),
        )
    if idno is not None:
        with st.container(border=True):
            _form(view, catalog, idno)


def _form(view: View, catalog: Catalog, idno: str) -> None:
    record = catalog.series[idno]
    labels = FIELDS | {
        name: (title, RECORD_FIELDS[name].meaning) for name, title in _LONG_FIELDS.items()
    }
    boxes = {name: Box(view, "series", idno, name) for name in labels}
    for at, (name, (title, hint)) in enumerate(labels.items()):
        if at % 2 == 0:
            row = st.columns(2)
        with row[at % 2]:
            boxes[name].draw(title, record.get(name, ""), hint, is_short=name in FIELDS)
    if view.is_read_only:
        return

    def save(for_others: bool) -> None:
        typed = {name: box.typed for name, box in boxes.items() if box.typed is not None}
        what = (
            f"Changed the {listed(labels[name][0].lower() for name in typed) or 'sources'} of "
            f"{idno}"
        )
        tables.edit_catalog(
            view.editing, what, lambda now: reword_series(now, idno, typed, for_others)
        )
        for box in boxes.values():
            box.forget()

    def remove() -> None:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            tables.remove_series(view.editing, [idno], Path(scratch))

    with st.container(horizontal=True, vertical_alignment="center"):
        controls.button("Save", type="primary", on_click=attempt(save, False))
        if (others := len(catalog.series) - 1) and catalog.lacking():
            controls.button(
                "Save, and fill the others' gaps",
                on_click=attempt(save, True),
                help=(
                    "Gives this release date, source address, licence and citation to whichever "
                    f"of the {counted(others, 'other series', 'other series')} lack them."
                ),
            )
        controls.button("Remove this series", on_click=slowly, args=("Removing the series", remove))
        if any(box.typed is not None for box in boxes.values()):
            st.caption("What you typed is kept here, and is served once you save it.")
