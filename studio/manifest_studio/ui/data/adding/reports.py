"""What a load would change in the project, and what it has changed."""

import streamlit as st

from manifest_studio.ingest.report import Report
from manifest_studio.markup import joined, prose, tag
from manifest_studio.ui import controls, tabs
from manifest_studio.ui.data import series
from manifest_studio.ui.text import note
from manifest_studio.ui.view import show_page


def before_loading(report: Report) -> None:
    heading = tag("strong", "Compared with what the project has: ")
    changes = [tag("div", *map(prose, report.changes()), css="ms-remarks", tabindex="0")]
    st.html(note("suggestion", heading, report.summary(), *changes * bool(report.changes())))


def after_loading(report: Report) -> None:
    st.html(note("good", tag("strong", "Loaded. "), report.summary()))
    with st.expander("What was read, left out and revised", expanded=bool(report.tally.revisions)):
        st.html(joined(*map(prose, report.details())))
    with st.container(horizontal=True):
        if report.lacking:
            controls.button("Add what is lacking", on_click=tabs.show, args=("data", series.TAB))
        controls.button("Try the tools", on_click=show_page, args=("try",))
