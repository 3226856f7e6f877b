"""Lists what the office publishes: its tables, services and documents."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import streamlit as st

from manifest_server.common.words import counted
from manifest_server.statistics import parse_period
from manifest_studio.catalog.contents import Contents
from manifest_studio.catalog.edits import tables
from manifest_studio.catalog.published_items import PublishedItem, PublishedKind, published_items_of
from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.design.draft import digest_of
from manifest_studio.ui.data import fetching, listing
from manifest_studio.ui.session.data_place import DataPlace, Section
from manifest_studio.ui.session.navigation import show_data, show_tab
from manifest_studio.ui.session.pages import DataTab
from manifest_studio.ui.session.state import replace_state, state_of
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls, findings, states
from manifest_studio.ui.widgets.text import action, note

_ROWS_AT_ONCE = 25


class _Column(StrEnum):
    TITLE = "title"
    LATEST = "latest"
    NEXT = "next"
    FINDINGS = "findings"


@dataclass(frozen=True)
class _Sorting:
    column: _Column = _Column.TITLE


_COLUMNS = {
    _Column.TITLE: "Title",
    _Column.LATEST: "Latest period",
    _Column.NEXT: "Next release",
    _Column.FINDINGS: "Findings",
}
_OTHER_SOURCES = {
    Section.DOCUMENTS: ("Add documents", "Methods, classifications and notes, to search and read."),
    Section.SDMX: ("Connect an SDMX service", "The figures stay with the service."),
    Section.APIS: ("Connect an API", "A JSON API or another MCP server answers the tools."),
}


def draw(view: View, contents: Contents) -> None:
    if not (holdings := published_items_of(view.draft, contents)):
        _first_steps(view)
        return
    with st.container(key="table-messages"):
        fetching.draw_news(view)
        with st.container(key="data-findings"):
            findings.draw_for(view, ("data", ""))
    words = _toolbar(view, contents, len(holdings))
    matches = [holding for holding in holdings if holding.matches(words, contents)]
    order = state_of(_Sorting).column
    matches.sort(key=_sort_key(view, order))
    rows, foot = st.container(), st.container(horizontal=True, vertical_alignment="center")
    with foot:
        key = f"holdings-page-{digest_of([view.project.id, words, order])[:16]}"
        shown = listing.page_of(matches, _ROWS_AT_ONCE, key)
        st.html(tag("p", _count(contents, matches, holdings), css="ms-quiet", role="status"))
    body = tag("tbody", *(_row(view, contents, holding) for holding in shown))
    table = tag("table", _head(order), body, css="ms-table ms-holdings", aria_label="Published")
    with rows:
        listing.markup(
            "holdings",
            tag("div", table, css="ms-wide") if matches else prose("Nothing has these words."),
            sort=lambda column: replace_state(_Sorting(_Column(column))),
            release=lambda table_id: fetching.load_next_release(view, table_id),
        )


def _first_steps(view: View) -> None:
    st.html(tag("h1", "Nothing is published here yet", css="ms-title"))
    if view.is_read_only:
        st.caption("An editor brings the office's tables, documents or services.")
        return
    steps = [
        ("Add your first table", "Excel, CSV, PC-Axis and more, as you publish them.", ""),
        *((label, text, section) for section, (label, text) in _OTHER_SOURCES.items()),
    ]
    for column, (label, text, section) in zip(st.columns(len(steps)), steps, strict=True):
        with column, st.container(border=True, height="stretch"):
            if section:
                controls.button(label, on_click=show_data, args=(DataPlace(section=section),))
            else:
                controls.button(label, type="primary", on_click=show_tab, args=(DataTab.ADD,))
            st.caption(text)


def _toolbar(view: View, contents: Contents, count: int) -> list[str]:
    words = []
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if count > 5:
            words = listing.search_words("Find a table or a series", f"find-{view.project.id}")
        if not view.is_read_only:
            if len(contents.readings.addresses) > 1:
                label = f"Fetch all {len(contents.readings.addresses):,} that have an address"
                controls.button(label, key="fetch-all", on_click=fetching.fetch, args=(view, None))
            _source_buttons()
    if tables.holds_the_example(view.draft) and not view.is_read_only:
        st.caption("These figures are invented. Your own replace them, under Add figures.")
    return words


def _source_buttons() -> None:
    for section, (label, _) in _OTHER_SOURCES.items():
        controls.button(label, on_click=show_data, args=(DataPlace(section=section),))


def draw_unreadable(view: View, cause: str) -> None:
    """Stands for the list while a table file has a fault, as one from a repository may."""
    st.html(note("error", tag("strong", "The tables cannot be read. "), cause))
    if not view.is_read_only:
        st.caption("Go back to a sound version under Review, History, or have the file mended.")
        with st.container(horizontal=True, gap="xsmall"):
            _source_buttons()


def _count(contents: Contents, matches: list[PublishedItem], holdings: list[PublishedItem]) -> str:
    if len(matches) < len(holdings):
        return f"{len(matches):,} of {len(holdings):,} match."
    if not contents.tables:
        return ""
    series = counted(len(contents.series), "series", "series")
    return f"{counted(len(contents.tables), 'table')}, with {series}."


def _sort_key(view: View, column: _Column) -> Callable[[PublishedItem], Any]:
    """The newest period, the nearest release and the gravest finding come first."""

    def key(holding: PublishedItem) -> Any:
        table, rank = holding.table, (0, 0, 0)
        if table and column is _Column.FINDINGS:
            errors, warnings, suggestions = states.counts(view.findings.get(("data", table.id), []))
            rank = -errors, -warnings, -suggestions
        elif table and column is _Column.LATEST and (latest := parse_period(table.latest_period)):
            rank = -1, -latest.last_day, 0
        elif table and column is _Column.NEXT and (due := parse_period(table.next_release)):
            rank = -1, due.first_day, 0
        return rank, holding.order

    return key


def _head(order: _Column) -> Html:
    cells = (
        tag(
            "th",
            action(label, "sort", column, css="ms-sort", title=f"Sort by {label.lower()}"),
            scope="col",
            aria_sort="other" if column == order else "none",
        )
        for column, label in _COLUMNS.items()
    )
    last = tag("th", tag("span", "Action", css="ms-unseen"), scope="col")
    return tag("thead", tag("tr", *cells, last))


def _row(view: View, contents: Contents, holding: PublishedItem) -> Html:
    title = listing.link(view, _place_of(holding), holding.title, dir="auto")
    about = " · ".join(filter(None, (holding.kind, holding.detail)))
    head = tag("th", title, tag("p", about, css="ms-quiet"), scope="row")
    if (table := holding.table) is None:
        return tag("tr", head, tag("td", colspan=str(len(_COLUMNS))))
    button = ""
    if not view.is_read_only:
        label = fetching.button_label(contents, table.id)
        button = action(label, "release", table.id, aria_label=f"{label} of {table.title}")
    cells = (
        "Live" if holding.kind is PublishedKind.DATAFLOW else table.latest_period or "No figures",
        fetching.next_release(view, table),
        states.chips(view.findings.get(("data", table.id), [])),
        button,
    )
    return tag("tr", head, join_html(*(tag("td", cell) for cell in cells)))


def _place_of(holding: PublishedItem) -> DataPlace:
    if holding.table:
        return DataPlace(table=holding.id)
    if holding.kind is PublishedKind.DOCUMENT:
        return DataPlace(section=Section.DOCUMENTS, document=holding.id)
    return DataPlace(section=Section.APIS)
