"""Lets an officer name each breakdown's total, and offer the breakdown as an input."""

from typing import Any

import streamlit as st

from manifest_server.common.values import ABSENT
from manifest_server.common.words import listed
from manifest_studio.catalog import bindings, table_figures
from manifest_studio.catalog.contents import Contents, PublishedTable
from manifest_studio.catalog.edits import breakdowns, totals
from manifest_studio.catalog.table_figures import TableBreakdown
from manifest_studio.common.markup import join_html, prose, tag
from manifest_studio.i18n import tr, trn
from manifest_studio.ui.data import listing
from manifest_studio.ui.session.data_place import DataPlace
from manifest_studio.ui.session.navigation import focus_on, location
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls

_DIFFERS = False
"""This stands for the total where the table's series name different ones. No code equals it."""


def draw(view: View, contents: Contents, table: PublishedTable) -> None:
    table_breakdowns = table_figures.breakdowns_of(view.draft, contents, table)
    st.caption(
        tr(
            "A call that names no code gets the total. Where there is no total, it gets every row "
            "with its code. Whether there is one at all, and the input, hold for all tables."
        )
        if table_breakdowns
        else tr("This table is broken down by nothing but area and period.")
    )
    for breakdown in table_breakdowns:
        with st.container(border=True):
            _draw_breakdown(view, table, breakdown, contents)


def _draw_breakdown(
    view: View, table: PublishedTable, breakdown: TableBreakdown, contents: Contents
) -> None:
    name = breakdown.name
    code_names = {
        code: " ".join(dict.fromkeys([code, contents.name_of(name, code)]))
        for code in breakdown.codes
    }
    usual = breakdown.usual_total
    chosen, *others = breakdown.totals
    options = [
        *([(_DIFFERS, tr("Differs by series"))] if others else []),
        (
            ABSENT,
            tr("As usual: no total")
            if usual is None
            else tr("As usual: {code}", code=code_names[usual]),
        ),
        (None, tr("There is no total, in any table")),
        *code_names.items(),
    ]

    def set_total(code: Any) -> None:
        if code is not _DIFFERS:
            totals.set_total(view.editing, table.id, name, code)

    def set_offered(is_wanted: bool) -> None:
        if is_wanted:
            summary, edit = tr("Offered {breakdown} as an input", breakdown=name), breakdowns.offer
        else:
            summary, edit = (
                tr("Withdrew {breakdown} as an input", breakdown=name),
                breakdowns.withdraw,
            )
        view.editing.apply(summary, lambda draft: edit(draft, name))

    about, total, offer = st.columns([3, 2, 2], vertical_alignment="center")
    with about:
        summary = trn(
            "{count:,} code: {codes}",
            "{count:,} codes: {codes}",
            len(code_names),
            codes=listed(code_names.values(), most=6),
        )
        to_codes = listing.link(
            view,
            DataPlace(codelist=name),
            tr("Label or merge the codes of {breakdown}", breakdown=name),
        )
        heading = tag("span", name, css="ms-name")
        listing.markup(
            view.key("codes of", name), join_html(heading, prose(summary, css="ms-quiet"), to_codes)
        )
    with total:
        key, value = view.key("total", table.id, name), _DIFFERS if others else chosen
        controls.choice(
            tr("Total of {breakdown}", breakdown=name),
            options,
            value,
            set_total,
            key=key,
            disabled=view.is_read_only,
        )
        if location().wanted_field[2:] == ("breakdowns", name):
            focus_on(key)
    with offer:
        controls.switch(
            tr("Offer {breakdown} as an input", breakdown=name),
            name in bindings.offered_breakdowns(view.draft),
            set_offered,
            key=view.key("offer", name),
            disabled=view.is_read_only,
        )
