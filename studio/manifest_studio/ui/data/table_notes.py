"""Edits what all the series of a table share: its title, footnotes, sources and decimals."""

from functools import partial

import streamlit as st

from manifest_server.sources.tables.files import DECIMALS
from manifest_studio.catalog.contents import Contents, PublishedTable
from manifest_studio.catalog.edits import published_tables
from manifest_studio.i18n import tr
from manifest_studio.ingest.metadata import SeriesRecord
from manifest_studio.ui.data.series_fields import Form, decimals_field, wanted_series_field
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls

_PROVENANCE = ("RELEASE", "SOURCE_URL", "license", "citation_requirement")
_NAMES = ("measurement_unit", "periodicity", *_PROVENANCE, "footnotes", "sources")


def mends_the_wanted_field(contents: Contents, table: PublishedTable) -> bool:
    """Tells whether all the table's series lack the field that a finding has led to."""
    name = wanted_series_field()
    return name in _PROVENANCE and published_tables.shared_text(contents, table, name) == ""


def draw(view: View, contents: Contents, table: PublishedTable) -> None:
    st.caption(tr("What you set here goes to every series of the table."))
    shared = partial(published_tables.shared_text, contents, table)
    describe = partial(published_tables.describe, view.editing, table.id)
    left, right = st.columns(2)
    has_plan = contents.readings.with_id(table.id) is not None
    if has_plan:
        with left:
            controls.line(
                tr("Title of the table"),
                table.title,
                partial(published_tables.retitle, view.editing, table.id),
                key=view.key("title", table.id),
                disabled=view.is_read_only,
            )
    with right if has_plan else left:
        set_decimals = partial(
            describe, tr("Changed the decimals of {subject}", subject=table.title)
        )
        decimals_field(view, view.key("decimals", table.id), shared(DECIMALS), set_decimals)
    form, texts = Form(view, _NAMES, "table", table.id), {name: shared(name) for name in _NAMES}
    form.draw(texts)
    if view.is_read_only:
        return

    def describe_others_too(summary: str, typed: SeriesRecord) -> None:
        provenance = {name: typed.get(name, texts[name] or "").strip() for name in _PROVENANCE}
        describe(summary, typed, {name: text for name, text in provenance.items() if text})

    with st.container(horizontal=True, vertical_alignment="center", key="save-bar"):
        key = view.key("save", table.id)
        controls.button(
            tr("Save"), key=key, type="primary", on_click=form.save, args=(table.title, describe)
        )
        if len(contents.tables) > 1:
            controls.button(
                tr("Save, and fill the other tables' gaps"),
                key=f"{key}-others",
                help=tr(
                    "Gives this release date, source address, licence and citation to each "
                    "series of the project that has none."
                ),
                on_click=form.save,
                args=(table.title, describe_others_too),
            )
        form.remind()
