"""A page's tabs. Only the open one is drawn, because every widget slows each redraw."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

import streamlit as st

if TYPE_CHECKING:
    from manifest_studio.ui.session.view import View

_PLACES = 3


class _Strip(NamedTuple):
    number: int
    titles: list[str]
    first: str
    place: int
    """Other titles go to another place. A browser fills a new strip with the tabs that were in its
    place until the new ones arrive, and would open whichever of those has the wanted position."""


def draw(
    view: "View", page: str, tabs: Mapping[str, Callable[["View"], None]], first: str = ""
) -> None:
    """`first` is the tab that opens on coming to the page, if not the leftmost."""
    titles, wanted = list(tabs), st.session_state.get(f"wanted-{page}-tab")
    strip: _Strip = st.session_state.get(f"{page}-strip", _Strip(0, [], "", -1))
    is_drawn = f"{page}-tabs-{strip.number}" in st.session_state
    if not is_drawn or strip.titles != titles or (wanted in tabs and wanted != open_on(page)):
        # A new widget, because a message on its way would put the old one back as it was.
        preferred = wanted, open_on(page) if is_drawn else first, *titles
        first = str(next(title for title in preferred if title in titles))
        place = (strip.place + (strip.titles != titles)) % _PLACES
        strip = _Strip(strip.number + 1, titles, first, place)
        st.session_state[f"{page}-strip"] = strip
        st.session_state[f"{page}-tab"] = first
    st.session_state.pop(f"wanted-{page}-tab", None)
    key = f"{page}-tabs-{strip.number}"
    for place in range(_PLACES):
        if place == strip.place:
            drawn = st.tabs(titles, default=strip.first, key=key, on_change="rerun")
        else:
            st.empty()
    for tab, (title, draw_tab) in zip(drawn, tabs.items(), strict=True):
        if tab.open:
            st.session_state[f"{page}-tab"] = title
            with tab:
                draw_tab(view)


def open_on(page: str) -> str:
    return str(st.session_state.get(f"{page}-tab", ""))


def show(page: str, tab: str) -> None:
    st.session_state.update({"page": page, f"wanted-{page}-tab": tab})
