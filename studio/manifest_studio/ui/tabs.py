"""A page's tabs. Only the open one is drawn, because every widget slows each redraw."""

from collections.abc import Callable, Mapping

import streamlit as st

from manifest_studio.ui.view import View, show_page


def draw(view: View, page: str, tabs: Mapping[str, Callable[[View], None]]) -> None:
    key = f"{page}-tab"
    wanted = st.session_state.pop(f"wanted-{key}", None)
    if wanted in tabs or st.session_state.get(key) not in tabs:
        st.session_state[key] = wanted if wanted in tabs else next(iter(tabs))
    drawn = st.tabs(list(tabs), key=key, on_change="rerun")
    for tab, draw_tab in zip(drawn, tabs.values(), strict=True):
        if tab.open:
            with tab:
                draw_tab(view)


def show(page: str, tab: str) -> None:
    st.session_state[f"wanted-{page}-tab"] = tab
    show_page(page)
