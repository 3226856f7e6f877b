"""Draws the bar that stays in view: Load, what it waits for, and Undo for a correction."""

from collections.abc import Callable

import streamlit as st

from manifest_server.common.messages import sentences
from manifest_server.common.words import listed, shortened
from manifest_studio.common.markup import literal, tag
from manifest_studio.i18n import reader_translator, tr, trn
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
        return trn(
            "Load waits for {count:,} answer, above the sheet.",
            "Load waits for {count:,} answers, above the sheet.",
            count,
        )
    if proposal is None:
        return tr("Load waits for files that can be read.")
    if unread := [table for table in proposal.wanted if proposal.summaries[table.key].problem]:
        names = listed(map(table_name, unread), most=3)
        return trn(
            "Load waits until {tables} can be read, or is left out.",
            "Load waits until {tables} can be read, or are left out.",
            len(unread),
            tables=names,
        )
    batch = proposal.load.batch
    if not (proposal.wanted or batch.descriptions or batch.indicator_files):
        if proposal.load.tables:
            return tr("Load waits for a table. Take one back in.")
        return tr("Load waits for a table. Point at one on the sheet.")
    return ""


def draw_load(
    pending: PendingLoad, proposal: Proposal | None, waiting: str, load: Callable[[], None]
) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        controls.button(
            tr("Load"),
            key=pending.key("load"),
            type="primary",
            disabled=bool(waiting),
            on_click=run_slowly,
            args=(tr("Loading"), load),
        )
        if proposal and proposal.failure and not waiting:
            st.html(note("error", sentences(proposal.failure, tr("Nothing was loaded."))))
        else:
            state = waiting or (_readiness(proposal) if proposal else "")
            st.html(tag("p", state, css="ms-prose", role="status"))


def _readiness(proposal: Proposal) -> str:
    if not proposal.wanted:
        return tr("Ready to load the descriptions.")
    count = len(proposal.wanted)
    ready = trn("Ready to load {count:,} table.", "Ready to load {count:,} tables.", count)
    if left_out := len(proposal.load.tables) - count:
        ready = trn(
            "Ready to load {count:,} table, and to leave out {others}.",
            "Ready to load {count:,} tables, and to leave out {others}.",
            count,
            others=left_out,
        )
    if proposal.lacking.fields or proposal.lacking.unitless:
        return sentences(ready, tr("What the files do not say can be added below."))
    return ready


def draw_undo(pending: PendingLoad) -> None:
    if pending.history:
        step = reader_translator().render(pending.history[-1].what)
        controls.button(
            tr("Undo: {step}", step=literal(shortened(step, 48))),
            key="undo-correction",
            icon=":material/undo:",
            on_click=pending.undo,
        )
