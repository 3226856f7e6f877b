"""The little that Streamlit's own elements cannot do."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from manifest_studio.markup import Html


def _asset(name: str) -> str:
    return (Path(__file__).with_name("assets") / name).read_text(encoding="utf-8")


_page = st.components.v2.component(
    "page_helpers", js=_asset("page.js"), css=_asset("studio.css"), isolate_styles=False
)
_markup = st.components.v2.component("markup", js=_asset("markup.js"), isolate_styles=False)


def page_helpers(form_token: str, place: str, focus_keys: list[str]) -> None:
    """Styles the page and saves while typing.

    A new `place` scrolls to the top, and the first of `focus_keys` to be found gets the cursor.
    """
    if focus_keys:
        st.session_state["focus_count"] = st.session_state.get("focus_count", 0) + 1
    request = {
        "form": form_token,
        "place": place,
        "keys": focus_keys,
        "count": st.session_state.get("focus_count", 0),
    }
    _page(key="page-helpers", data=request)


def markup(key: str, html: Html, on_action: Callable[[list[str]], None]) -> None:
    """Many buttons as one element. Each of Streamlit's own adds to the time of every redraw."""

    def picked() -> None:
        if action := st.session_state[key].get("picked"):
            on_action(action)

    _markup(key=key, data={"html": str(html)}, on_picked_change=picked)
