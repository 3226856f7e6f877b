"""Reviewing together."""

import streamlit as st

from manifest_studio.ui.review import changes, history, meeting, spreadsheet
from manifest_studio.ui.view import View

_TABS = {
    "Changes": changes.draw,
    "Meeting": meeting.draw,
    "In Excel": spreadsheet.draw,
    "History": history.draw,
}


def draw(view: View) -> None:
    tabs = st.tabs(list(_TABS), key="review-tab", on_change="rerun")
    for tab, draw_tab in zip(tabs, _TABS.values(), strict=True):
        if tab.open:
            with tab:
                draw_tab(view)
