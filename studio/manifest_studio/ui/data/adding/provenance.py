"""Asks for the fields of the series that the files do not give."""

from functools import partial

import streamlit as st

from manifest_studio.i18n import tr
from manifest_studio.ingest.pipeline.planned_tables import PlannedTable
from manifest_studio.ingest.store.catalog import NEEDED_FIELDS
from manifest_studio.ui.data.adding.cards import names_of
from manifest_studio.ui.data.adding.pending import PendingLoad
from manifest_studio.ui.data.adding.proposal import Proposal
from manifest_studio.ui.data.series_fields import FIELDS
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls
from manifest_studio.ui.widgets.writing import TextBox

_MULTIPLIER = "UNIT_MULT"
_MOST_UNIT_FIELDS = 12


def boxes_of(view: View) -> dict[str, TextBox]:
    return {name: TextBox(view, "load", name) for name in (*NEEDED_FIELDS, _MULTIPLIER)}


def draw(view: View, pending: PendingLoad, proposal: Proposal) -> dict[str, TextBox]:
    """Returns the boxes that are for all the series. A unit goes to its own table's choices."""
    pending.unitless.update(proposal.lacking.unitless)
    unitless = [table for table in proposal.wanted if table.key in pending.unitless]
    names = list(proposal.lacking.fields)
    if len(unitless) == len(proposal.wanted) == 1:
        names.append(_MULTIPLIER)
    if not (names or unitless):
        return {}
    boxes, table_names = boxes_of(view), names_of(proposal)
    fields = [
        partial(_unit, pending, table, table_names[table.key] if len(table_names) > 1 else "")
        for table in unitless[:_MOST_UNIT_FIELDS]
    ]
    fields += [partial(_box, boxes[name], name) for name in names]
    with st.container(border=True):
        st.subheader(tr("What the files do not say"))
        st.caption(
            tr(
                "These come with every figure. Nothing is made up for you: leave out what you do "
                "not know yet, and add it to the table later."
            )
        )
        controls.in_two_columns(fields)
    return {name: boxes[name] for name in names}


def _box(box: TextBox, name: str) -> None:
    title, hint, _ = FIELDS[name]
    box.draw(title, placeholder=hint, is_short=True)


def _unit(pending: PendingLoad, table: PlannedTable, name: str) -> None:
    def choose(unit: str) -> None:
        pending.correct(tr("the unit"), pending.decisions.request.choosing(table.key, "unit", unit))

    title, hint, _ = FIELDS["measurement_unit"]
    label = tr("Unit of {table}", table=name) if name else title
    key = pending.key(table.key, "lacking unit")
    controls.line(label, table.choices.unit, choose, key=key, placeholder=hint)
