"""Edits where a table's next release comes from, and when it is due."""

from functools import partial

import streamlit as st

from manifest_studio.catalog.contents import DATAFLOW, Contents, PublishedTable
from manifest_studio.catalog.edits import dataflows, published_tables
from manifest_studio.common.markup import prose, tag
from manifest_studio.i18n import tr
from manifest_studio.ingest.metadata import SeriesRecord
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls, grid

_CALENDAR = {"RELEASE": tr("Release date"), "TIME_PERIOD": tr("Period"), "note": tr("Note")}
_MOST_SERIES_TO_PICK_FROM = 100


def draw(view: View, contents: Contents, table: PublishedTable) -> None:
    st.html(tag("h2", tr("Where it comes from"), css="ms-title"))
    flows = {
        DATAFLOW + name: flow for name, flow in dataflows.connected_dataflows(view.draft).items()
    }
    if flow := flows.get(table.id):
        origin = tr(
            "It is the dataflow {dataflow} of {agency}, version {version}. At each call,"
            " the server asks {address} for its figures.",
            dataflow=flow.id,
            agency=flow.agency,
            version=flow.version,
            address=flow.address,
        )
        st.html(prose(origin))
    elif contents.readings.with_id(table.id):
        _draw_address(view, contents, table)
    else:
        st.caption(
            tr("Load this table from a file once. It then has a plan, and can have an address.")
        )
    st.html(tag("h2", tr("Release calendar"), css="ms-title"))
    _draw_calendar(view, contents, table)


def _draw_address(view: View, contents: Contents, table: PublishedTable) -> None:
    controls.line(
        tr("Address of the file"),
        contents.readings.addresses.get(table.id, ""),
        partial(published_tables.set_address, view.editing, [table.id]),
        key=view.key("address", table.id),
        placeholder=tr("Such as https://stats.example.org/prices.xlsx, or a PxWeb saved query"),
        disabled=view.is_read_only,
    )
    st.caption(
        tr(
            "With an address that stays the same, one button fetches each release and reads it by "
            "the table's plan. If the file no longer fits, nothing changes and you are asked."
        )
    )


def _draw_calendar(view: View, contents: Contents, table: PublishedTable) -> None:
    def save(before: list[SeriesRecord], after: list[SeriesRecord]) -> None:
        edit = partial(grid.with_changes, before=before, after=after)
        published_tables.plan_releases(view.editing, table.id, edit)

    rows, titles = published_tables.planned_releases(contents, table), dict(_CALENDAR)
    if len(table.series) > 1:
        titles["SERIES"] = tr("Only for the series")
    titles |= {name: name for row in rows for name in row if name not in titles}
    if not view.is_read_only:
        st.caption(tr("Add a planned release in the last row, or paste rows from Excel."))
    choices = {"SERIES": table.series} if len(table.series) <= _MOST_SERIES_TO_PICK_FROM else {}
    grid.draw(view, f"calendar-{table.id}", titles, rows, save, choices=choices)
