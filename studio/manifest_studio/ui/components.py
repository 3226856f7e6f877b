"""The little that Streamlit's own elements cannot do."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from manifest_server.values import JsonObject


def _asset(name: str) -> str:
    return (Path(__file__).with_name("assets") / name).read_text(encoding="utf-8")


_page = st.components.v2.component(
    "page_helpers", js=_asset("page.js"), css=_asset("studio.css"), isolate_styles=False
)
_outline = st.components.v2.component("outline", js=_asset("outline.js"), isolate_styles=False)


def page_helpers(place: str, focus_keys: list[str]) -> None:
    """Styles the page and saves while typing.

    A new `place` scrolls to the top, and the first of `focus_keys` to be found gets the cursor.
    """
    if focus_keys:
        st.session_state["focus_count"] = st.session_state.get("focus_count", 0) + 1
    request = {"place": place, "keys": focus_keys, "count": st.session_state.get("focus_count", 0)}
    _page(key="page-helpers", data=request)


def outline(groups: list[JsonObject], on_pick: Callable[[list[str]], None]) -> None:
    """One element for the whole list, because a button for each of 100 tools slows every key."""

    def picked() -> None:
        if action := st.session_state["outline"].get("picked"):
            on_pick(action)

    _outline(key="outline", data=groups, on_picked_change=picked)
