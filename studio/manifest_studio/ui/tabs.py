"""A page's tabs. Only the open one is drawn, because every widget slows each redraw."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import streamlit as st

from manifest_studio.ui.view import View, show_page


class _Strip(NamedTuple):
    number: int
    titles: list[str]
    first: str


def draw(view: View, page: str, tabs: Mapping[str, Callable[[View], None]]) -> None:
    titles, wanted = list(tabs), st.session_state.get(f"wanted-{page}-tab")
    strip: _Strip = st.session_state.get(f"{page}-strip", _Strip(0, [], ""))
    is_drawn = f"{page}-tabs-{strip.number}" in st.session_state
    if not is_drawn or strip.titles != titles or (wanted in tabs and wanted != open_on(page)):
        # A new widget, because a message on its way would put the old one back as it was.
        preferred = wanted, open_on(page) if is_drawn else "", *titles
        first = next(title for title in preferred if title in titles)
        strip = st.session_state[f"{page}-strip"] = _Strip(strip.number + 1, titles, str(first))
        st.session_state[f"{page}-tab"] = first
    st.session_state.pop(f"wanted-{page}-tab", None)
    drawn = st.tabs(
        titles, default=strip.first, key=f"{page}-tabs-{strip.number}", on_change="rerun"
    )
    for tab, (title, draw_tab) in zip(drawn, tabs.items(), strict=True):
        if tab.open:
            st.session_state[f"{page}-tab"] = title
            with tab:
                draw_tab(view)


def open_on(page: str) -> str:
    return str(st.session_state.get(f"{page}-tab", ""))


def show(page: str, tab: str) -> None:
    st.session_state[f"wanted-{page}-tab"] = tab
    show_page(page)
