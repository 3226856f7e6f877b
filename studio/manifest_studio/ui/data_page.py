"""The data that the tools answer from."""

import streamlit as st

from manifest_studio.data import drafts
from manifest_studio.ui.data import breakdowns, connections, files, series, service, small_tables
from manifest_studio.ui.view import View

_ABOUT_THE_DATA = {
    "Breakdowns": breakdowns.draw,
    "Code labels": small_tables.draw_labels,
    "Release calendar": small_tables.draw_calendar,
}
_WAYS_IN = {
    files.TAB: files.draw,
    "SDMX service": service.draw,
    "APIs and servers": connections.draw,
}


def draw(view: View) -> None:
    has_data = drafts.has_data(view.draft)
    tabs = {
        **({series.TAB: series.draw} if has_data else {}),
        **({} if view.is_read_only else _WAYS_IN),
        **(_ABOUT_THE_DATA if has_data else {}),
    }
    if not tabs:
        st.write("This project has no data yet. An editor can add it here.")
        return
    wanted = st.session_state.pop("wanted_data_tab", None) or st.session_state.get("data-tab")
    if wanted != st.session_state.get("data-tab") or wanted not in tabs:
        st.session_state["data-tab"] = wanted if wanted in tabs else next(iter(tabs))
    for tab, draw_tab in zip(
        st.tabs(list(tabs), key="data-tab", on_change="rerun"), tabs.values(), strict=True
    ):
        if tab.open:
            with tab:
                draw_tab(view)
