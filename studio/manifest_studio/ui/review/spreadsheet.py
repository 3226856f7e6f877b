"""Offers the wording as a spreadsheet for colleagues, and takes their changes back in."""

import streamlit as st

from manifest_server.common.errors import InputError
from manifest_studio.common import spreadsheets
from manifest_studio.common.markup import join_html, literal
from manifest_studio.design.diff.wording import word_diff_html
from manifest_studio.design.draft import digest_of
from manifest_studio.design.labels import label
from manifest_studio.export.naming import package_name
from manifest_studio.i18n import tr, trn
from manifest_studio.importers import wording
from manifest_studio.ui.session.state import widget_value
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls
from manifest_studio.ui.widgets.text import note


def draw(view: View) -> None:
    # Translators: the spreadsheet's column is named Text in every language.
    st.caption(
        tr("Colleagues change the column Text in Excel. You see each change before it is made.")
    )
    controls.download(
        tr("Download the wording"),
        lambda: wording.as_spreadsheet(view.draft),
        view.file_name(f"{package_name(view.draft.manifest)}-wording", "xlsx"),
        spreadsheets.MIME_TYPE,
    )
    if not view.is_read_only and (
        file := st.file_uploader(
            tr("The edited spreadsheet"), max_upload_size=10, key=f"wording-file-{view.project.id}"
        )
    ):
        changes_in(view, file.getvalue(), file.name)


def changes_in(view: View, data: bytes, name: str) -> None:
    """Draws each change in an edited spreadsheet, with a tick to take it or leave it."""
    try:
        changes, strays = wording.rewordings_in(data, name, view.draft)
    except InputError as error:
        st.html(note("error", str(error)))
        return
    if strays:
        st.html(join_html(*(note("warning", stray) for stray in strays)))
    if not changes:
        st.html(note("good", tr("The draft has every change in this spreadsheet.")))
        return
    keys = {f"take-{digest_of(str(change))[:16]}": change for change in changes}
    for key, change in keys.items():
        with st.container(border=True, gap="xsmall"):
            field = literal(label(change.address, view.draft))
            st.checkbox(tr("Change {field}", field=field), not change.caution, key=key)
            if change.caution:
                st.html(note("warning", change.caution))
            st.html(word_diff_html(change.present, change.new))

    def taken() -> list[wording.Rewording]:
        """Reads the ticks at the press, which may come before the redraw for the last one."""
        return [change for key, change in keys.items() if widget_value(key, False)]

    apply = view.edit(
        tr("Applied {file}", file=name), lambda draft: wording.apply_rewordings(draft, taken())
    )
    count = len(taken())
    controls.button(
        trn("Apply {count:,} change", "Apply {count:,} changes", count),
        key="apply-wording",
        type="primary",
        disabled=not count,
        on_click=apply,
    )
