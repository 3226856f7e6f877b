"""Calling a tool as a model would, and finding out what real models do."""

import streamlit as st

from manifest_studio.ui.trying import by_hand, calls, questions, results, running
from manifest_studio.ui.view import View

_TABS = {
    "Call a tool": calls.draw,
    "Questions": questions.draw,
    "Trial": running.draw,
    "Without an assistant": by_hand.draw,
    results.TAB: results.draw,
}


def draw(view: View) -> None:
    if wanted := st.session_state.pop("wanted_try_tab", None):
        st.session_state["try-tab"] = wanted
    tabs = st.tabs(list(_TABS), key="try-tab", on_change="rerun")
    for tab, draw_tab in zip(tabs, _TABS.values(), strict=True):
        if tab.open:
            with tab:
                draw_tab(view)
