"""Code labels, edited in place."""

import re

import streamlit as st

from manifest_server.errors import InputError
from manifest_studio.data import tables
from manifest_studio.data.indexes import index_of
from manifest_studio.ingest.metadata import Record
from manifest_studio.ingest.store.catalog import Catalog
from manifest_studio.ui import grid
from manifest_studio.ui.text import note
from manifest_studio.ui.view import View


def draw_labels(view: View, codelist: str) -> None:
    try:
        catalog, in_use = tables.catalog_of(view.workspace, view.draft), _codes_in_use(view)
    except InputError as error:
        st.html(note("error", str(error)))
        return
    keys = list(dict.fromkeys([*catalog.labels, *in_use]))
    with st.container(horizontal=True):
        language = st.text_input(
            "Add a language", placeholder="Its two letters, such as fr", disabled=view.is_read_only
        ).strip()
    columns = dict.fromkeys(name for labels in catalog.labels.values() for name in labels) or {
        "label": None
    }
    if re.fullmatch("[a-zA-Z]{2,3}(-[a-zA-Z]{2,4})?", language):
        columns[f"label@{language.lower()}"] = None
    titles = {"code": "Code"} | {name: name.capitalize().replace("@", " in ") for name in columns}
    rows = [
        {"code": code, **catalog.labels.get((name, code), {})}
        for name, code in keys
        if name == codelist
    ]

    def save(before: list[Record], after: list[Record]) -> None:
        def relabel(now: Catalog) -> None:
            for old, new in zip(before, after, strict=True):
                for name in (name for name in columns if old.get(name) != new.get(name)):
                    now.relabel(codelist or "", new["code"], name, new.get(name, ""))

        tables.edit_catalog(view.editing, f"Changed a label in {codelist}", relabel)

    st.caption("A model finds a place or a group by its label.")
    grid.draw(view, f"labels-{codelist}", titles, rows, save, fixed=["code"])


def _codes_in_use(view: View) -> list[tuple[str, str]]:
    """Remembered for these figures, so that changing a label does not wait for a new index."""
    figures = [view.project.id, *(one for name, one in view.draft.files.items() if "/obs" in name)]
    if st.session_state.get("codes_in_use", (None,))[0] != figures:
        data = tables.data_folder(view.workspace, view.draft)
        with st.spinner("Reading the tables"), index_of(data) as index:
            codes = [
                (name, one.code) for name in index.facts["codelists"] for one in index.codes(name)
            ]
        st.session_state["codes_in_use"] = figures, codes
    return list(st.session_state["codes_in_use"][1])
