"""Lists what the office publishes: its tables, services and documents."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import streamlit as st

from manifest_server.common.messages import join_texts
from manifest_server.statistics import parse_period
from manifest_studio.catalog.contents import Contents
from manifest_studio.catalog.edits import tables
from manifest_studio.catalog.published_items import (
    KIND_NAMES,
    PublishedItem,
    PublishedKind,
    published_items_of,
)
from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.design.draft import digest_of
from manifest_studio.i18n import reader_translator, tr, translated, trc, trn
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
    _Column.TITLE: tr("Title"),
    _Column.LATEST: tr("Latest period"),
    _Column.NEXT: tr("Next release"),
    _Column.FINDINGS: tr("Findings"),
}
_SORT_HINTS = {
    _Column.TITLE: tr("Sort by title"),
    _Column.LATEST: tr("Sort by latest period"),
    _Column.NEXT: tr("Sort by next release"),
    _Column.FINDINGS: tr("Sort by findings"),
}
_OTHER_SOURCES = {
    Section.DOCUMENTS: (
        tr("Add documents"),
        tr("Methods, classifications and notes, to search and read."),
    ),
    Section.SDMX: (tr("Connect an SDMX service"), tr("The figures stay with the service.")),
    Section.APIS: (tr("Connect an API"), tr("A JSON API or another MCP server answers the tools.")),
}


def draw(view: View, contents: Contents) -> None:
    if not (items := published_items_of(view.draft, contents)):
        _draw_first_steps(view)
        return
    with st.container(key="table-messages"):
        fetching.draw_reports(view)
        with st.container(key="data-findings"):
            findings.draw_for(view, ("data", ""))
    words = _draw_toolbar(view, contents, len(items))
    matches = [item for item in items if item.matches(words, contents, reader_translator())]
    order = state_of(_Sorting).column
    matches.sort(key=_sort_key(view, order))
    rows, foot = st.container(), st.container(horizontal=True, vertical_alignment="center")
    with foot:
        key = f"holdings-page-{digest_of([view.project.id, words, order])[:16]}"
        shown = listing.page_of(matches, _ROWS_AT_ONCE, key)
        st.html(tag("p", _describe_count(contents, matches, items), css="ms-quiet", role="status"))
    body = tag("tbody", *(_row(view, contents, item) for item in shown))
    table = tag(
        "table",
        _head(order),
        body,
        css="ms-table ms-holdings",
        aria_label=trc("the list of tables", "Published"),
    )
    with rows:
        listing.markup(
            "holdings",
            tag("div", table, css="ms-wide") if matches else prose(tr("Nothing has these words.")),
            sort=lambda column: replace_state(_Sorting(_Column(column))),
            release=lambda table_id: fetching.load_next_release(view, table_id),
        )


def _draw_first_steps(view: View) -> None:
    st.html(tag("h1", tr("Nothing is published here yet"), css="ms-title"))
    if view.is_read_only:
        st.caption(tr("An editor brings the office's tables, documents or services."))
        return
    steps = [
        (
            tr("Add your first table"),
            tr("Excel, CSV, PC-Axis and more, as you publish them."),
            None,
        ),
        *((label, text, section) for section, (label, text) in _OTHER_SOURCES.items()),
    ]
    for column, (label, text, section) in zip(st.columns(len(steps)), steps, strict=True):
        with column, st.container(border=True, height="stretch"):
            if section:
                _draw_source_button(section)
            else:
                controls.button(
                    label, key="first-table", type="primary", on_click=show_tab, args=(DataTab.ADD,)
                )
            st.caption(translated(text))


def _draw_toolbar(view: View, contents: Contents, count: int) -> list[str]:
    """Draws the search box and the buttons, and returns the words that are searched for."""
    words = []
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if count > 5:
            words = listing.search_words(tr("Find a table or a series"), f"find-{view.project.id}")
        if not view.is_read_only:
            if len(contents.readings.addresses) > 1:
                label = trn(
                    "Fetch the {count:,} that has an address",
                    "Fetch all {count:,} that have an address",
                    len(contents.readings.addresses),
                )
                controls.button(label, key="fetch-all", on_click=fetching.fetch, args=(view, None))
            _draw_source_buttons()
    if tables.holds_the_example(view.draft) and not view.is_read_only:
        st.caption(tr("These figures are invented. Your own replace them, under Add figures."))
    return words


def _draw_source_buttons() -> None:
    for section in _OTHER_SOURCES:
        _draw_source_button(section)


def _draw_source_button(section: Section) -> None:
    label, place = translated(_OTHER_SOURCES[section][0]), DataPlace(section=section)
    controls.button(label, key=f"source-{section}", on_click=show_data, args=(place,))


def draw_unreadable(view: View, cause: str) -> None:
    """Stands for the list while a table file has a fault, as one from a repository may."""
    st.html(note("error", tag("strong", tr("The tables cannot be read.")), " ", cause))
    if not view.is_read_only:
        st.caption(tr("Go back to a sound version under Review, History, or have the file mended."))
        with st.container(horizontal=True, gap="xsmall"):
            _draw_source_buttons()


def _describe_count(
    contents: Contents, matches: list[PublishedItem], items: list[PublishedItem]
) -> str:
    if len(matches) < len(items):
        return trn(
            "{count:,} of {total:,} match.",
            "{count:,} of {total:,} match.",
            len(matches),
            total=len(items),
        )
    if not contents.tables:
        return ""
    series = trn("{count:,} series", "{count:,} series", len(contents.series))
    # Translators: {series} is a count, such as "12 series".
    return trn(
        "{count:,} table, with {series}.",
        "{count:,} tables, with {series}.",
        len(contents.tables),
        series=series,
    )


def _sort_key(view: View, column: _Column) -> Callable[[PublishedItem], Any]:
    """Returns a key that puts the newest period, nearest release or gravest finding first."""

    def key(item: PublishedItem) -> Any:
        table, rank = item.table, (0, 0, 0)
        if table and column is _Column.FINDINGS:
            errors, warnings, suggestions = states.counts(view.findings.get(("data", table.id), []))
            rank = -errors, -warnings, -suggestions
        elif table and column is _Column.LATEST and (latest := parse_period(table.latest_period)):
            rank = -1, -latest.last_day, 0
        elif table and column is _Column.NEXT and (due := parse_period(table.next_release)):
            rank = -1, due.first_day, 0
        return rank, item.order

    return key


def _head(order: _Column) -> Html:
    cells = (
        tag(
            "th",
            action(label, "sort", column, css="ms-sort", title=_SORT_HINTS[column]),
            scope="col",
            aria_sort="other" if column == order else "none",
        )
        for column, label in _COLUMNS.items()
    )
    last = tag("th", tag("span", tr("Action"), css="ms-unseen"), scope="col")
    return tag("thead", tag("tr", *cells, last))


def _row(view: View, contents: Contents, item: PublishedItem) -> Html:
    title = listing.link(view, _place_of(item), item.title, dir="auto")
    about = join_texts(" · ", filter(None, (KIND_NAMES[item.kind], item.detail)))
    head = tag("th", title, tag("p", about, css="ms-quiet"), scope="row")
    if (table := item.table) is None:
        return tag("tr", head, tag("td", colspan=str(len(_COLUMNS))))
    button = ""
    if not view.is_read_only:
        label = fetching.button_label(contents, table.id)
        spoken = tr("{button} of {title}", button=label, title=table.title)
        button = action(label, "release", table.id, aria_label=spoken)
    cells = (
        trc("figures that a service gives", "Live")
        if item.kind is PublishedKind.DATAFLOW
        else table.latest_period or tr("No figures"),
        fetching.next_release(view, table),
        states.chips(view.findings.get(("data", table.id), [])),
        button,
    )
    return tag("tr", head, join_html(*(tag("td", cell) for cell in cells)))


def _place_of(item: PublishedItem) -> DataPlace:
    if item.table:
        return DataPlace(table=item.id)
    if item.kind is PublishedKind.DOCUMENT:
        return DataPlace(section=Section.DOCUMENTS, document=item.id)
    return DataPlace(section=Section.APIS)
