"""The wording as a spreadsheet for colleagues, and their changes on the way back."""

import streamlit as st

from manifest_server.errors import InputError
from manifest_server.words import counted
from manifest_studio import spreadsheets
from manifest_studio.diff.wording import marked_up
from manifest_studio.export.naming import package_name
from manifest_studio.importers import wording
from manifest_studio.labels import label
from manifest_studio.markup import joined, literal
from manifest_studio.ui.text import note
from manifest_studio.ui.view import View


def draw(view: View) -> None:
    st.caption("Colleagues change the column Text in Excel. You see each change before it is made.")
    st.download_button(
        "Download the wording",
        lambda: wording.as_spreadsheet(view.draft),
        f"{package_name(view.draft.manifest)}-wording.xlsx",
        spreadsheets.MIME_TYPE,
        icon=":material/download:",
        on_click="ignore",
    )
    if not view.is_read_only and (
        file := st.file_uploader("The edited spreadsheet", max_upload_size=10)
    ):
        changes_in(view, file.getvalue(), file.name)


def changes_in(view: View, data: bytes, name: str) -> None:
    try:
        changes, strays = wording.rewordings_in(data, name, view.draft)
    except InputError as error:
        st.html(note("error", str(error)))
        return
    if strays:
        st.html(joined(*(note("warning", one) for one in strays)))
    if not changes:
        st.html(note("good", "The draft has every change in this spreadsheet."))
        return
    taken = []
    for change in changes:
        with st.container(border=True, gap="xsmall"):
            what, key = label(change.address, view.draft), f"take-{change}"
            if st.checkbox(f"Change {literal(what)}", not change.caution, key=key):
                taken.append(change)
            if change.caution:
                st.html(note("warning", change.caution))
            st.html(marked_up(change.present, change.new))
    apply = view.edit(f"Applied {name}", lambda draft: wording.reworded(draft, taken))
    st.button(
        f"Apply {counted(len(taken), 'change')}", type="primary", disabled=not taken, on_click=apply
    )
