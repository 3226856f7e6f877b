"""Draws a card for each table of a load, of which one is open with its sheet."""

from collections import Counter
from collections.abc import Iterator

import streamlit as st

from manifest_server.common.messages import sentences
from manifest_server.common.values import compact
from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.i18n import tr, trc, trn
from manifest_studio.ingest.choices import LEAVE_OUT, LOAD_IT, TableQuestion
from manifest_studio.ingest.containers.sheet import Sheet
from manifest_studio.ingest.pipeline.planned_tables import PlannedTable
from manifest_studio.ingest.sheet_view.parts import SheetMap
from manifest_studio.ingest.sheet_view.summary import TableSummary
from manifest_studio.ingest.sheet_view.wording import table_name
from manifest_studio.ingest.stored_names import as_stored
from manifest_studio.ui.data.adding import settings, sheet_grid
from manifest_studio.ui.data.adding.pending import PendingLoad
from manifest_studio.ui.data.adding.proposal import Proposal
from manifest_studio.ui.widgets import components, controls, figures
from manifest_studio.ui.widgets.text import note


def names_of(proposal: Proposal) -> dict[str, str]:
    """Returns what to call each table, by its key."""
    return {
        table.key: table.key if proposal.has_several_files else table_name(table)
        for table in proposal.load.tables
    }


def draw(pending: PendingLoad, proposal: Proposal, questions: list[TableQuestion]) -> None:
    load = proposal.load
    table, sheet = _open_table_and_sheet(pending, proposal)
    if sheet is None:
        return
    counts = Counter(question.table for question in questions)
    if len(load.tables) + len(load.other_sheets) > 1:
        cards = _all_cards(proposal, table, sheet, counts)
        components.markup("table-cards", cards, lambda picked: pending.open_card(*picked))
    with st.container(border=True, key="open-card", gap="xsmall"):
        with st.container(key="card-head", gap="xsmall"):
            if table:
                _head(pending, proposal, table, sheet)
            else:
                _head_without_table(pending, sheet)
        choices = load.sheet_choices(sheet)
        sheet_map = SheetMap(pending.rows_of(sheet), table, load.tables, choices)
        sheet_grid.draw(pending, sheet_map, proposal)
        if table and not table.is_left_out:
            _foot(proposal, table)


def _open_table_and_sheet(
    pending: PendingLoad, proposal: Proposal
) -> tuple[PlannedTable | None, Sheet | None]:
    """A correction may give a sheet other tables, or none. The sheet stays open then."""
    load, card = proposal.load, pending.card
    named = next((sheet for sheet in load.batch.sheets if sheet.name == card.sheet), None)
    fitting = [table for table in load.tables if named is None or named in table.found.sheets]
    first = min(fitting, key=lambda table: table.is_left_out, default=None)
    table = next((table for table in fitting if table.key == card.table), first)
    sheet = named or (table.found.sheets[0] if table else next(iter(load.other_sheets), None))
    card.table, card.sheet = table.key if table else "", sheet.name if sheet else ""
    return table, sheet


def _all_cards(
    proposal: Proposal, open_table: PlannedTable | None, open_sheet: Sheet, counts: Counter[str]
) -> Html:
    names = names_of(proposal)
    cards = []
    for table in proposal.load.tables:
        summary = proposal.summaries.get(table.key)
        chips = _chips(table, summary)
        if count := counts[table.key]:
            chips.append(_chip(trn("{count:,} question", "{count:,} questions", count), "warning"))
        size = summary.size if summary and not summary.problem else ""
        is_open = table is open_table
        cards.append(_card(names[table.key], size, chips, (table.key, ""), is_open))
    for sheet in proposal.load.other_sheets:
        name = sheet.name if proposal.has_several_files else sheet.tab or sheet.name
        cards.append(
            _card(name, "", [_chip(tr("No table found"))], ("", sheet.name), sheet is open_sheet)
        )
    return tag(
        "div", *cards, css="ms-table-cards", role="group", aria_label=tr("Tables and sheets")
    )


def _card(name: str, size: str, chips: list[Html], place: tuple[str, str], is_open: bool) -> Html:
    return tag(
        "button",
        tag("strong", name, css="ms-one-line", dir="auto", title=name),
        tag("span", tag("span", size, css="ms-quiet") if size else "", *chips, css="ms-chips"),
        css="ms-table-card",
        data_action=compact(place),
        aria_current="true" if is_open else "false",
    )


def _chip(text: str, kind: str = "") -> Html:
    return tag("span", text, css=f"ms-chip ms-{kind}" if kind else "ms-chip")


def _chips(table: PlannedTable, summary: TableSummary | None) -> list[Html]:
    chips = []
    if summary is None:
        chips.append(_chip(trc("a table", "Left out")))
    elif summary.problem:
        chips.append(_chip(tr("Cannot be read"), "error"))
    elif table.is_known:
        chips.append(_chip(trc("a table being loaded", "Next release"), "suggestion"))
    if (count := len(table.found.sheets)) > 1:
        chips.append(_chip(trn("{count} alike sheet", "{count} alike sheets", count)))
    return chips


def _head(pending: PendingLoad, proposal: Proposal, table: PlannedTable, sheet: Sheet) -> None:
    summary = proposal.summaries.get(table.key)
    title = (table.plan and table.plan.title) or table.found.title or table_name(table)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.html(tag("h2", title, css="ms-title ms-table-title", dir="auto", title=title))
        settings.draw(pending, table, sheet)
        name = table_name(table)
        if table.is_left_out:
            use, label, what = (
                LOAD_IT,
                tr("Take this table back in"),
                tr("taking back {table}", table=name),
            )
        else:
            use, label, what = (
                LEAVE_OUT,
                tr("Leave this table out"),
                tr("leaving out {table}", table=name),
            )
        controls.button(
            label,
            key=pending.key(table.key, use),
            on_click=lambda: pending.correct(
                what, pending.decisions.request.choosing(table.key, "use", use)
            ),
        )
    if summary is None:
        st.html(
            note(
                "suggestion", tr("This table is left out, and none of its figures will be loaded.")
            )
        )
    elif summary.problem:
        advice = tr("Correct it on the sheet, or leave the table out.")
        st.html(note("error", sentences(summary.problem, advice)))
    else:
        st.html(tag("dl", *_facts(table, summary), css="ms-facts"))
    if len(table.found.sheets) > 1:
        _sheet_stepper(pending, table, sheet)


def _facts(table: PlannedTable, summary: TableSummary) -> Iterator[Html]:
    kind = tr("New table")
    if summary.is_in_project:
        kind = (
            tr("Next release of {table}", table=table.id)
            if table.is_known
            else tr("For series that you have")
        )
    facts = {kind: summary.size, **summary.facts}
    if format_name := table.found.declaration.format:
        facts[tr("Recognised as")] = format_name
    for title, text in facts.items():
        yield tag("div", tag("dt", title), tag("dd", text, dir="auto", title=text))


def _sheet_stepper(pending: PendingLoad, table: PlannedTable, sheet: Sheet) -> None:
    tabs = [(as_stored(alike.name), alike.tab or alike.name) for alike in table.found.sheets]
    names = [name for name, _ in tabs]
    position = names.index(sheet.name)

    def show(name: str) -> None:
        pending.open_card(table.key, name)

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        with st.container(width=260):
            key = pending.key(table.key, "sheet")
            controls.choice(tr("Sheet"), tabs, sheet.name, show, key=key, is_label_hidden=True)
        for label, step in ((tr("Previous sheet"), -1), (tr("Next sheet"), 1)):
            controls.button(label, on_click=show, args=(names[(position + step) % len(names)],))
        text = tr(
            "Sheet {number} of {total} alike sheets. A correction holds for them all.",
            number=position + 1,
            total=len(names),
        )
        st.html(tag("p", text, css="ms-quiet"))


def _head_without_table(pending: PendingLoad, sheet: Sheet) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(tag("h2", sheet.tab or sheet.name, css="ms-title ms-table-title", dir="auto"))
        if sheet.encoding:
            settings.draw(pending, None, sheet)
    text = tr('No table was found here. If there is one, select it and choose "This is the table".')
    st.html(note("suggestion", text))


def _foot(proposal: Proposal, table: PlannedTable) -> None:
    summary = proposal.summaries[table.key]
    if summary.problem:
        return
    left, right = st.columns(2, gap="medium")
    lines = summary.left_out or [tr("Nothing is left out.")]
    listing = tag("div", *map(prose, lines), css="ms-remarks", tabindex="0")
    left.html(join_html(tag("h3", tr("What is left out, and why"), css="ms-subtitle"), listing))
    if line := proposal.chart_line(table):
        with right, st.container(gap="xsmall"):
            st.html(tag("h3", line.name, css="ms-subtitle", dir="auto"))
            figures.chart(line.points, [])
