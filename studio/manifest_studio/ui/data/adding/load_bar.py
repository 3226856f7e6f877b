"""Draws the bar that stays in view: Load, what it waits for, and Undo for a correction."""

from collections.abc import Callable

import streamlit as st

from manifest_server.common.words import counted, listed, shortened
from manifest_studio.common.markup import literal, tag
from manifest_studio.ingest.sheet_view.answers import QuestionGroup
from manifest_studio.ingest.sheet_view.wording import table_name
from manifest_studio.ui.data.adding.pending import PendingLoad
from manifest_studio.ui.data.adding.proposal import Proposal
from manifest_studio.ui.session.actions import run_slowly
from manifest_studio.ui.widgets import controls
from manifest_studio.ui.widgets.text import note


def waiting_for(proposal: Proposal | None, groups: list[QuestionGroup]) -> str:
    """Says what keeps the files from being loaded, or returns an empty text."""
    if count := sum(group.is_open for group in groups):
        return f"Load waits for {counted(count, 'answer')}, above the sheet."
    if proposal is None:
        return "Load waits for files that can be read."
    if unread := [table for table in proposal.wanted if proposal.summaries[table.key].problem]:
        names = listed(map(table_name, unread), most=3)
        return f"Load waits until {names} can be read, or is left out."
    batch = proposal.load.batch
    if not (proposal.wanted or batch.descriptions or batch.indicator_files):
        advice = "Take one back in." if proposal.load.tables else "Point at one on the sheet."
        return f"Load waits for a table. {advice}"
    return ""


def draw_load(
    pending: PendingLoad, proposal: Proposal | None, waiting: str, load: Callable[[], None]
) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        controls.button(
            "Load",
            key=pending.key("load"),
            type="primary",
            disabled=bool(waiting),
            on_click=run_slowly,
            args=("Loading", load),
        )
        if proposal and proposal.failure and not waiting:
            st.html(note("error", f"{proposal.failure} Nothing was loaded."))
        else:
            state = waiting or (_readiness(proposal) if proposal else "")
            st.html(tag("p", state, css="ms-prose", role="status"))


def _readiness(proposal: Proposal) -> str:
    if not proposal.wanted:
        return "Ready to load the descriptions."
    left_out = len(proposal.load.tables) - len(proposal.wanted)
    ending = f", and to leave out {left_out}" if left_out else ""
    ready = f"Ready to load {counted(len(proposal.wanted), 'table')}{ending}."
    is_lacking = proposal.lacking.fields or proposal.lacking.unitless
    return f"{ready} What the files do not say can be added below." if is_lacking else ready


def draw_undo(pending: PendingLoad) -> None:
    if pending.history:
        controls.button(
            f"Undo: {literal(shortened(pending.history[-1].what, 48))}",
            key="undo-correction",
            icon=":material/undo:",
            on_click=pending.undo,
        )
