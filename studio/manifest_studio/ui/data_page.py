"""The data that the tools answer from."""

import streamlit as st

from manifest_server.errors import InputError
from manifest_studio import bundled, tables
from manifest_studio.ui.text import note
from manifest_studio.ui.view import View, attempt

_COLUMNS = {
    "idno": "Identifier",
    "name": "Name",
    "measurement_unit": "Unit",
    "time_period_start": "From",
    "time_period_end": "To",
    "disaggregation": "Breakdowns",
    "RELEASE": "Released",
}


def draw(view: View) -> None:
    st.title("Data")
    if view.draft.files:
        _series(view)
    else:
        st.write(
            "This project has no data yet. The tools answer from the tables that you add here."
        )
    if not view.is_read_only:
        _upload(view)


def _series(view: View) -> None:
    try:
        with st.spinner("Reading the tables"), tables.index_of(view.workspace, view.draft) as index:
            records = index.records()
    except InputError as error:
        st.html(note("error", str(error)))
        return
    rows = [{title: one.get(key, "") for key, title in _COLUMNS.items()} for one in records]
    st.dataframe(rows, hide_index=True)


def _upload(view: View) -> None:
    with st.container(border=True):
        st.subheader("Add or replace tables")
        st.caption("Lay them out as the example's are, and keep their names.")
        with st.container(horizontal=True):
            for file in sorted((bundled.EXAMPLE / "data").iterdir()):
                st.download_button(
                    f"Example {file.name}", file.read_bytes(), file.name, size="small"
                )
        if files := st.file_uploader("Tables", type="csv", accept_multiple_files=True):
            replace = attempt(tables.replace_tables, view.editing, {one.name: one for one in files})
            st.button("Use these tables", type="primary", on_click=replace)
