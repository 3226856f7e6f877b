"""The data that the tools answer from."""

import streamlit as st

from manifest_studio.data import drafts
from manifest_studio.ui import tabs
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
    shown = {
        **({series.TAB: series.draw} if has_data else {}),
        **({} if view.is_read_only else _WAYS_IN),
        **(_ABOUT_THE_DATA if has_data else {}),
    }
    if shown:
        tabs.draw(view, "data", shown)
    else:
        st.write("This project has no data yet. An editor can add it here.")
