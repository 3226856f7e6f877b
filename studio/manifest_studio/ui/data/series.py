"""Lists the series of a table, and draws the open one's chart and form."""

import tempfile
from pathlib import Path

import streamlit as st

from manifest_server.common.messages import join_texts
from manifest_server.sources.tables.files import DECIMALS, HEADLINE
from manifest_server.sources.tables.search import is_headline
from manifest_studio.catalog import table_figures
from manifest_studio.catalog.contents import Contents, PublishedTable
from manifest_studio.catalog.edits import tables
from manifest_studio.catalog.published_items import matching_series
from manifest_studio.common import spreadsheets
from manifest_studio.common.markup import Html, prose, tag
from manifest_studio.i18n import tr, trc, trn
from manifest_studio.ingest.metadata import SeriesRecord
from manifest_studio.ui.data import listing
from manifest_studio.ui.data.series_fields import FIELDS, Form, decimals_field
from manifest_studio.ui.session import data_place
from manifest_studio.ui.session.actions import run_slowly
from manifest_studio.ui.session.data_place import DataPlace, Section
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls, figures

_ROWS_AT_ONCE = 10


def draw(view: View, contents: Contents, table: PublishedTable) -> None:
    wanted = data_place.current().series
    idno = wanted if wanted in table.series else table.series[0]
    if len(table.series) == 1:
        _draw_series(view, contents, idno)
        return
    choosing, editing = st.columns([1, 2], gap="medium")
    with choosing:
        _draw_list(view, contents, table, idno)
    with editing:
        _draw_series(view, contents, idno)


def _draw_list(view: View, contents: Contents, table: PublishedTable, open_idno: str) -> None:
    words = []
    if len(table.series) > _ROWS_AT_ONCE:
        words = listing.search_words(tr("Find a series"), view.key("find", table.id))
    matches = matching_series(words, contents, table)
    position = matches.index(open_idno) if open_idno in matches else 0
    rows = st.container()
    # Another key for each page that holds the open series, so that a finding turns to its page.
    key = view.key("series page", table.id, words, position // _ROWS_AT_ONCE)
    shown = listing.page_of(matches, _ROWS_AT_ONCE, key, position)
    links = [_link(view, table, idno, contents.series[idno], open_idno) for idno in shown]
    with rows:
        html = tag("nav", *links, css="ms-series-list", aria_label=trc("several series", "Series"))
        listing.markup("series-list", html if links else prose(tr("No series has these words.")))


def _link(
    view: View, table: PublishedTable, idno: str, record: SeriesRecord, open_idno: str
) -> Html:
    marks = (
        [tag("span", tr("Headline"), css="ms-chip ms-suggestion")] if is_headline(record) else []
    )
    return listing.link(
        view,
        DataPlace(table.id, Section.SERIES, idno),
        tag("bdi", record.get("name", idno)),
        tag("span", *marks, tag("span", idno, css="ms-quiet ms-one-line"), css="ms-series-about"),
        css="ms-series-link",
        aria_current="true" if idno == open_idno else "false",
    )


def _draw_series(view: View, contents: Contents, idno: str) -> None:
    record = contents.series[idno]

    def edit(summary: str, typed: SeriesRecord) -> None:
        tables.edit_series(view.editing, summary, {idno: typed})

    def set_headline(is_on: bool) -> None:
        summary = (
            tr("Made {series} a headline series", series=idno)
            if is_on
            else tr("Took the headline mark off {series}", series=idno)
        )
        edit(summary, {HEADLINE: "yes" if is_on else ""})

    title = tag("h2", record.get("name", idno), css="ms-title", dir="auto")
    st.html(tag("div", title, tag("p", _describe_extent(contents, idno), css="ms-quiet")))
    with st.container(key="series-chart", gap="xsmall"):
        rows = table_figures.chart_rows(view.draft, contents, idno)
        codelists = {name: None for row in rows for name in row}
        figures.chart(
            rows, [name for name in codelists if name not in ("TIME_PERIOD", "OBS_VALUE")], 200
        )
    left, right = st.columns(2, vertical_alignment="bottom")
    with left:
        decimals_field(
            view,
            view.key("decimals of", idno),
            record.get(DECIMALS, ""),
            lambda typed: edit(tr("Changed the decimals of {subject}", subject=idno), typed),
        )
    with right:
        controls.switch(
            tr("Headline series, which a search puts first"),
            is_headline(record),
            set_headline,
            key=view.key("headline", idno),
            disabled=view.is_read_only,
        )
    form = Form(view, FIELDS, "series", idno)
    form.draw(record)
    with st.container(horizontal=True, vertical_alignment="center", key="save-bar"):
        if not view.is_read_only:
            key = view.key("save", "series", idno)
            controls.button(
                tr("Save"), key=key, type="primary", on_click=form.save, args=(idno, edit)
            )
            if "dataflow" not in record:
                _draw_remove_button(view, idno)
        _draw_download_button(view)
        form.remind()


def _describe_extent(contents: Contents, idno: str) -> str:
    if not (summary := contents.summaries.get(idno)) or not summary.values:
        return idno
    first, last = summary.first_period, summary.last_period
    periods = (
        first
        if first == last
        else trc("a span of periods", "{first} to {last}", first=first, last=last)
    )
    count = trn("{count:,} figure", "{count:,} figures", summary.values)
    return join_texts(" · ", [idno, count, periods])


def _draw_remove_button(view: View, idno: str) -> None:
    def remove() -> None:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            tables.remove_series(view.editing, [idno], Path(scratch))

    controls.button(
        tr("Remove this series"),
        key=view.key("remove", idno),
        on_click=run_slowly,
        args=(tr("Removing the series"), remove),
    )


def _draw_download_button(view: View) -> None:
    controls.download(
        tr("Download the metadata"),
        lambda: spreadsheets.as_workbook(tables.catalog_of(view.workspace, view.draft).as_sheets()),
        view.file_name("metadata", "xlsx"),
        spreadsheets.MIME_TYPE,
        help=tr(
            "Every table's series, labels and calendar. Edit it in Excel, then bring it under Add "
            "figures."
        ),
    )
