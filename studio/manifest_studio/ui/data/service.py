"""Connects dataflows of an SDMX service to the project."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from manifest_server.common.errors import InputError
from manifest_server.common.words import counted
from manifest_server.sources.sdmx.flows import Service
from manifest_studio.catalog.contents import contents_of, table_of
from manifest_studio.catalog.edits import dataflows, tables
from manifest_studio.common.markup import tag
from manifest_studio.ingest.sdmx.structures import (
    DataflowStructure,
    ListedDataflow,
    find_dataflows,
    read_structure,
)
from manifest_studio.ui.session.actions import run_slowly
from manifest_studio.ui.session.data_place import DataPlace, Section
from manifest_studio.ui.session.navigation import show_data
from manifest_studio.ui.session.state import has_widget, replace_state, state_of, widget_value
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls
from manifest_studio.ui.widgets.text import note
from manifest_studio.ui.widgets.writing import TextBox

_ROLES = {
    "series": ("Dimension of the series", "None: the dataflow is one series"),
    "area": ("Dimension of the area", "None: the whole country"),
}


@dataclass(frozen=True)
class _Dataflows:
    """Holds the dataflows that a service listed, and the structures read from it so far."""

    service: Service | None = None
    flows: Sequence[ListedDataflow] = ()
    structures: dict[ListedDataflow, DataflowStructure] = field(default_factory=dict)


def draw(view: View) -> None:
    if view.is_read_only:
        st.caption("An editor can connect one.")
        return
    st.caption(
        "The names and codes are copied into the project. The figures stay with the service, and "
        "the server asks for them at each call."
    )
    if tables.holds_the_example(view.draft):
        text = "A dataflow will replace the example's invented figures. Undo brings them back."
        st.html(note("suggestion", text))
    address = TextBox(view, "sdmx address")

    def find() -> None:
        replace_state(_Dataflows())
        replace_state(_Dataflows(*find_dataflows(address.typed or "", view.settings.hosts)))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = "Such as https://sdmx.example.org/rest"
        address.draw("Address of the service", placeholder=hint, is_short=True)
        controls.button(
            "Find its dataflows", on_click=run_slowly, args=("Asking the service", find)
        )
    listing = state_of(_Dataflows)
    if listing.service is not None:
        _pick(view, listing.service, listing)


def _pick(view: View, service: Service, listing: _Dataflows) -> None:
    flows, known = listing.flows, listing.structures
    picked: list[ListedDataflow] = st.multiselect(
        f"Dataflows ({len(flows):,})",
        flows,
        format_func=lambda flow: f"{flow.id}: {flow.name} ({flow.agency}, {flow.version})",
        select_all=False,
        placeholder="Type to search",
    )
    for listed in picked:
        try:
            if listed not in known:
                with st.spinner("Reading the structure"):
                    known[listed] = read_structure(service, listed, view.settings.hosts)
            _ask_for_roles(listed, known[listed])
        except InputError as error:
            st.html(note("error", f"{listed.id}: {error}"))

    def connect() -> None:
        confirmed = [_confirmed(listed, known[listed]) for listed in picked]
        first, *_ = dataflows.connect(view.editing, confirmed, view.settings.hosts) or [""]
        replace_state(_Dataflows())
        record = contents_of(view.workspace, view.editing.draft()).series.get(first)
        is_one = record is not None and len(confirmed) == 1
        show_data(DataPlace(table_of(record or {}), Section.NOTES) if is_one else DataPlace())

    is_ready = bool(picked) and all(listed in known for listed in picked)
    controls.button(
        "Connect",
        type="primary",
        disabled=not is_ready,
        on_click=run_slowly,
        args=("Connecting", connect),
    )


def _confirmed(listed: ListedDataflow, structure: DataflowStructure) -> DataflowStructure:
    """Reads the chosen roles at the press, which may come before the redraw for the last choice."""
    keys = {role: f"{role}-{listed}" for role in (*_ROLES, "time")}
    roles: dict[str, Any] = {
        role: widget_value(key, "") for role, key in keys.items() if has_widget(key)
    }
    return replace(structure, flow=replace(structure.flow, **roles))


def _ask_for_roles(listed: ListedDataflow, structure: DataflowStructure) -> None:
    flow = structure.flow
    roles = dict(_ROLES)
    if flow.time in ("", *flow.dimensions):
        roles["time"] = ("Dimension of the period", "Choose one")
    names = {
        dimension: f"{dimension}: {structure.titles[dimension]} "
        f"({counted(len(structure.codes[dimension]), 'code')})"
        for dimension in flow.dimensions
    }
    with st.container(border=True):
        st.html(tag("h2", f"{listed.id}: {listed.name}", css="ms-title"))
        for column, (role, (title, none)) in zip(
            st.columns(len(roles)), roles.items(), strict=True
        ):
            options = {"": none} | names
            index = list(options).index(getattr(flow, role))
            column.selectbox(title, options, index, options.__getitem__, key=f"{role}-{listed}")
        st.caption("The other dimensions become breakdowns.")
