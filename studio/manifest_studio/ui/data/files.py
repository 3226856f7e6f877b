"""The Add figures tab takes files as they are, confirms how they are read, and loads them."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import streamlit as st

from manifest_server.common.errors import ExplainedError
from manifest_studio.catalog.edits import tables
from manifest_studio.common.markup import join_html, prose
from manifest_studio.design.edits import EditRefused
from manifest_studio.i18n import tr
from manifest_studio.ingest.choices import OpenQuestions, TableQuestion
from manifest_studio.ingest.sheet_view.answers import QuestionGroup
from manifest_studio.ingest.store.descriptions import validate_fields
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
from manifest_studio.ui.session.navigation import show_tab
from manifest_studio.ui.session.pages import DataTab
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import components, progress
from manifest_studio.ui.widgets.text import note
from manifest_studio.ui.widgets.writing import TextBox


def draw(view: View) -> None:
    components.style("adding", "sheet")
    pending = PendingLoad.of(view)
    if pending.loaded and pending.loaded.revision == view.revision:
        reports.after_loading(view, pending.loaded.report)
    if tables.holds_the_example(view.draft):
        text = tr("Your files will replace the example's invented figures. Undo brings them back.")
        st.html(note("suggestion", text))
    with st.container(key="adding-awaited"):
        if pending.awaited:
            reports.awaited_release(pending, pending.awaited)
    chosen_files.draw(view, pending)
    if pending.files:
        _draw_form(view, pending)


def _draw_form(view: View, pending: PendingLoad) -> None:
    # Each part has its place whether it is drawn or not, so that the sheet keeps the cursor.
    asking, messages, sheets, lacking = (
        st.container(key=f"adding-{part}") for part in ("asking", "messages", "sheets", "lacking")
    )
    with st.container(key="load-bar", horizontal=True, vertical_alignment="center"):
        loading, busy, undoing = (
            st.container(width=width) for width in ("stretch", "content", "content")
        )
    with undoing:
        load_bar.draw_undo(pending)
    proposal, still_open = None, list[TableQuestion]()
    try:
        with busy, st.spinner(tr("Reading the files")):
            proposal, still_open = _proposed(view, pending)
    except OpenQuestions as unanswered:
        still_open = list(unanswered.questions)
    except ExplainedError as error:
        messages.html(note("error", str(error)))
    groups = _relevant(pending.question_groups(still_open), proposal)
    names = cards.names_of(proposal) if proposal else {}
    with asking:
        questions.draw(pending, groups, names if len(names) > 1 else {})
    waiting, boxes = load_bar.waiting_for(proposal, groups), {}
    if proposal:
        if pending.awaited and proposal.load.stored.with_id(pending.awaited.table):
            with messages:
                reports.unless_found(pending.awaited, proposal)
        if proposal.rehearsal:
            with messages:
                reports.before_loading(proposal.rehearsal.prepared.report)
        with sheets:
            cards.draw(pending, proposal, still_open)
            _draw_other_files(proposal)
        with lacking:
            boxes = provenance.draw(view, pending, proposal)
    load = partial(_load, view, pending, boxes)
    with loading:
        if proposal and not waiting and _needs_comparing(proposal):
            load_bar.draw_load(pending, proposal, tr("Reading every figure."), load)
            with _noting_failure(pending, proposal):
                proposal.rehearse(progress.bar())
            st.rerun()
        load_bar.draw_load(pending, proposal, waiting, load)


def _proposed(view: View, pending: PendingLoad) -> tuple[Proposal, list[TableQuestion]]:
    proposal = pending.proposal(view)
    return proposal, [*proposal.questions, *pending.late_questions]


def _relevant(groups: list[QuestionGroup], proposal: Proposal | None) -> list[QuestionGroup]:
    """Drops the questions about tables that are left out, except the one that left each out."""
    wanted = {"", *(proposal.summaries if proposal else ())}
    keys = {table.key for table in proposal.load.tables} if proposal else set()
    return [
        group
        for group in groups
        if any(
            question.table in wanted or (question.setting == "use" and question.table in keys)
            for question in group.questions
        )
    ]


def _draw_other_files(proposal: Proposal) -> None:
    batch = proposal.load.batch
    described = (*batch.descriptions, *batch.indicator_files)
    remarks = [
        *(tr("{name} describes series or codes.", name=name) for name in described),
        *batch.passed_over,
    ]
    if remarks:
        st.html(join_html(*(prose(remark, css="ms-quiet") for remark in remarks)))


def _needs_comparing(proposal: Proposal) -> bool:
    return proposal.changes_the_project and not (proposal.rehearsal or proposal.failure)


@contextmanager
def _noting_failure(pending: PendingLoad, proposal: Proposal) -> Iterator[None]:
    """Keeps what stops a reading of every figure, for the next drawing to show."""
    try:
        yield
    except OpenQuestions as unanswered:
        pending.late_questions = list(unanswered.questions)
        proposal.failure = "" if unanswered.questions else tr("The files cannot be read.")
    except ExplainedError as error:
        proposal.failure = str(error)


def _load(view: View, pending: PendingLoad, boxes: dict[str, TextBox]) -> None:
    if pending is not PendingLoad.of(view):
        return  # An earlier press has loaded these files.
    # An entry that was sent with this press may have changed the plan.
    proposal = pending.proposal(view)
    if _needs_comparing(proposal):
        raise EditRefused(
            tr(
                "Nothing was loaded, because the plan has just changed. See what the files now do "
                "to the project, and press Load again."
            )
        )
    with (
        _noting_failure(pending, proposal),
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
    ):
        supplied = validate_fields({name: box.typed or "" for name, box in boxes.items()})
        batch, request = proposal.load.batch, replace(proposal.load.request, supplied=supplied)
        report = tables.load_into_draft(
            view.editing, batch, request, Path(scratch), progress.bar(), proposal.rehearsal
        )
        pending.start_afresh(view, Loaded(view.workspace.head(view.project.id), report))
        for box in provenance.boxes_of(view).values():
            box.forget()
        show_tab(DataTab.ADD)
