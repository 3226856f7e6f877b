"""The Add figures tab: bringing files as they are, confirming how they are read, and loading."""

import tempfile
from dataclasses import replace
from pathlib import Path

import streamlit as st

from manifest_server.errors import ExplainedError
from manifest_studio.data import tables
from manifest_studio.ingest.choices import OpenQuestions, Question
from manifest_studio.ingest.sheet_view.answers import QuestionGroup
from manifest_studio.ingest.store.describing import checked_fields
from manifest_studio.markup import joined, prose
from manifest_studio.ui import progress, tabs
from manifest_studio.ui.data.adding import (
    cards,
    chosen_files,
    load_bar,
    provenance,
    questions,
    reports,
)
from manifest_studio.ui.data.adding.pending import Loaded, PendingLoad
from manifest_studio.ui.data.adding.proposal import Proposal
from manifest_studio.ui.data.adding.sheet_grid import ASSETS
from manifest_studio.ui.text import note
from manifest_studio.ui.view import View

TAB = "Add figures"


def draw(view: View) -> None:
    st.html(ASSETS / "adding.css")
    pending = PendingLoad.of(view)
    if pending.loaded and pending.files:
        pending = _after_load(view, pending)
    if pending.loaded and pending.loaded.revision == view.revision:
        reports.after_loading(pending.loaded.report)
    if tables.holds_the_example(view.draft):
        text = "Your files will replace the example's invented figures. Undo brings them back."
        st.html(note("suggestion", text))
    chosen_files.draw(pending)
    if pending.files:
        _form(view, pending)


def _form(view: View, pending: PendingLoad) -> None:
    # Each part has its place whether it is drawn or not, so that the sheet keeps the cursor.
    asking, messages, sheets, lacking = (
        st.container(key=f"adding-{part}") for part in ("asking", "messages", "sheets", "lacking")
    )
    with st.container(key="load-bar", horizontal=True, vertical_alignment="center"):
        loading, busy, undoing = (st.container(width=w) for w in ("stretch", "content", "content"))
    with undoing:
        load_bar.draw_undo(pending)
    proposal, still_open = None, list[Question]()
    try:
        with busy, st.spinner("Reading the files"):
            proposal, still_open = _proposed(view, pending)
    except OpenQuestions as unanswered:
        still_open = list(unanswered.questions)
    except ExplainedError as error:
        messages.html(note("error", str(error)))
    groups = _relevant(pending.question_groups(still_open), proposal)
    names = cards.names_of(proposal) if proposal else {}
    with asking:
        questions.draw(pending, groups, names if len(names) > 1 else {})
    waiting, supplied = load_bar.waiting_for(proposal, groups), {}
    if proposal:
        if proposal.rehearsal:
            with messages:
                reports.before_loading(proposal.rehearsal.prepared.report)
        with sheets:
            cards.draw(pending, proposal, still_open)
            _other_files(proposal)
        with lacking:
            supplied = provenance.draw(view, pending, proposal)
    with loading:
        if proposal and not waiting and (pending.is_load_asked or _needs_comparing(proposal)):
            load_bar.draw_load(pending, proposal, "Reading every figure.")
            _read_in_full(view, pending, proposal, supplied)
        pending.is_load_asked = False
        load_bar.draw_load(pending, proposal, waiting)


def _proposed(view: View, pending: PendingLoad) -> tuple[Proposal, list[Question]]:
    proposal = pending.proposal(view)
    return proposal, [*proposal.questions, *pending.late_questions]


def _relevant(groups: list[QuestionGroup], proposal: Proposal | None) -> list[QuestionGroup]:
    """Of a table that is left out, only the answer that left it out is still shown."""
    wanted = {"", *(proposal.summaries if proposal else ())}
    keys = {table.key for table in proposal.load.tables} if proposal else set()
    return [
        group
        for group in groups
        if any(
            q.table in wanted or (q.setting == "use" and q.table in keys) for q in group.questions
        )
    ]


def _other_files(proposal: Proposal) -> None:
    batch = proposal.load.batch
    described = (*batch.descriptions, *batch.indicator_files)
    remarks = [*(f"{name} describes series or codes." for name in described), *batch.passed_over]
    if remarks:
        st.html(joined(*(prose(remark, css="ms-quiet") for remark in remarks)))


def _needs_comparing(proposal: Proposal) -> bool:
    return proposal.changes_the_project and not (proposal.rehearsal or proposal.failure)


def _read_in_full(
    view: View, pending: PendingLoad, proposal: Proposal, supplied: dict[str, str]
) -> None:
    """Compares the files with the project, or loads them once that has been shown."""
    try:
        if _needs_comparing(proposal):
            pending.is_load_asked = False
            proposal.rehearse(progress.bar())
        else:
            _load(view, pending, proposal, supplied)
    except OpenQuestions as unanswered:
        pending.late_questions = list(unanswered.questions)
        proposal.failure = "" if unanswered.questions else "The files cannot be read."
    except ExplainedError as error:
        proposal.failure = str(error)
    pending.is_load_asked = False
    st.rerun()


def _load(view: View, pending: PendingLoad, proposal: Proposal, supplied: dict[str, str]) -> None:
    load = proposal.load
    request = replace(load.request, supplied=checked_fields(supplied))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        report = tables.load_into_draft(
            view.editing, load.batch, request, Path(scratch), progress.bar(), proposal.rehearsal
        )
    # A second click stops this run at its next call of Streamlit, so this is noted before any.
    pending.loaded = Loaded(view.workspace.head(view.project.id), report)
    tabs.show("data", TAB)


def _after_load(view: View, pending: PendingLoad) -> PendingLoad:
    for box in provenance.boxes_of(view).values():
        box.forget()
    return pending.start_afresh(view)
