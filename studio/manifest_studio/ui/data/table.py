"""Draws one published table: its heading, its findings and its sections."""

from collections.abc import Callable

import streamlit as st

from manifest_server.common.messages import join_texts
from manifest_studio.catalog.contents import Contents, PublishedTable
from manifest_studio.catalog.edits import published_tables
from manifest_studio.common.markup import Html, tag
from manifest_studio.i18n import tr, trc, trn
from manifest_studio.ui.data import breakdowns, fetching, listing, release, series, table_notes
from manifest_studio.ui.session import data_place
from manifest_studio.ui.session.actions import run_slowly
from manifest_studio.ui.session.data_place import DataPlace, Section
from manifest_studio.ui.session.navigation import show_data
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls, findings

_SECTIONS: dict[str, tuple[str, Callable[[View, Contents, PublishedTable], None]]] = {
    Section.SERIES: (trc("several series", "Series"), series.draw),
    Section.NOTES: (tr("Notes and sources"), table_notes.draw),
    Section.BREAKDOWNS: (tr("Breakdowns"), breakdowns.draw),
    Section.RELEASE: (trc("a table's section", "Release"), release.draw),
}


def draw(view: View, contents: Contents, table: PublishedTable) -> None:
    listing.draw_way_back(view)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        title = tag("h1", table.title, css="ms-title", dir="auto")
        st.html(tag("div", title, _overview(view, table)))
        if not view.is_read_only:
            _draw_buttons(view, contents, table)
    # Always drawn, so that a message coming or going does not move the field being typed in.
    with st.container(key="table-messages"):
        fetching.draw_reports(view, table.id)
        with st.container(key="data-findings"):
            findings.draw_for(view, ("data", table.id))
    if table_notes.mends_the_wanted_field(contents, table):
        data_place.keep(DataPlace(table.id, Section.NOTES))
    section = data_place.current().section
    section = section if section in _SECTIONS else Section.SERIES
    links = (
        listing.link(
            view,
            DataPlace(table.id, name),
            title_text,
            css="ms-section-link",
            aria_current="true" if name == section else "false",
        )
        for name, (title_text, _) in _SECTIONS.items()
    )
    listing.markup("sections", tag("nav", *links, css="ms-sections", aria_label=tr("This table")))
    with st.container(key=f"table-{section}"):
        _SECTIONS[section][1](view, contents, table)


def _overview(view: View, table: PublishedTable) -> Html:
    parts = [trn("{count:,} series", "{count:,} series", len(table.series))]
    if table.latest_period:
        parts.append(tr("Latest period: {period}", period=table.latest_period))
    parts.append(tr("Next release: {date}", date=fetching.next_release(view, table)))
    return tag("p", join_texts(" · ", parts), css="ms-quiet")


def _draw_buttons(view: View, contents: Contents, table: PublishedTable) -> None:
    def remove() -> None:
        published_tables.remove(view.editing, table.id)
        show_data(DataPlace())

    controls.button(
        fetching.button_label(contents, table.id),
        key=f"next-release-{table.id}",
        type="primary",
        on_click=fetching.load_next_release,
        args=(view, table.id),
    )
    controls.button(
        tr("Remove this table"),
        key=f"remove-table-{table.id}",
        help=tr("Undo brings it back."),
        on_click=run_slowly,
        args=(tr("Removing the table"), remove),
    )
