"""Connects dataflows of an SDMX service to the project."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from manifest_server.common.errors import InputError
from manifest_server.sources.sdmx.flows import Service
from manifest_studio.catalog.contents import contents_of, table_of
from manifest_studio.catalog.edits import dataflows, tables
from manifest_studio.common.markup import tag
from manifest_studio.design.draft import digest_of
from manifest_studio.i18n import tr, translated, trn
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
from manifest_studio.ui.widgets import controls, drop_down
from manifest_studio.ui.widgets.text import note
from manifest_studio.ui.widgets.writing import TextBox

_ROLES = {
    "series": (tr("Dimension of the series"), tr("None: the dataflow is one series")),
    "area": (tr("Dimension of the area"), tr("None: the whole country")),
}


@dataclass(frozen=True)
class _Dataflows:
    """Holds the dataflows that a service listed, and the structures read from it so far."""

    service: Service | None = None
    flows: Sequence[ListedDataflow] = ()
    structures: dict[ListedDataflow, DataflowStructure] = field(default_factory=dict)


def draw(view: View) -> None:
    if view.is_read_only:
        st.caption(tr("An editor can connect one."))
        return
    st.caption(
        tr(
            "The names and codes are copied into the project. The figures stay with the service, "
            "and the server asks for them at each call."
        )
    )
    if tables.holds_the_example(view.draft):
        text = tr("A dataflow will replace the example's invented figures. Undo brings them back.")
        st.html(note("suggestion", text))
    address = TextBox(view, "sdmx address")

    def find() -> None:
        replace_state(_Dataflows())
        replace_state(_Dataflows(*find_dataflows(address.typed or "", view.settings.hosts)))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = tr("Such as https://sdmx.example.org/rest")
        address.draw(tr("Address of the service"), placeholder=hint, is_short=True)
        controls.button(
            tr("Find its dataflows"),
            key="find-dataflows",
            on_click=run_slowly,
            args=(tr("Asking the service"), find),
        )
    listing = state_of(_Dataflows)
    if listing.service is not None:
        _draw_dataflows(view, listing.service, listing)


def _draw_dataflows(view: View, service: Service, listing: _Dataflows) -> None:
    flows, structures = listing.flows, listing.structures
    picked: list[ListedDataflow] = st.multiselect(
        tr("Dataflows ({count:,})", count=len(flows)),
        flows,
        format_func=lambda flow: f"{flow.id}: {flow.name} ({flow.agency}, {flow.version})",
        key=f"dataflows-{digest_of(list(map(str, flows)))[:16]}",
        select_all=False,
        placeholder=tr("Type to search"),
    )
    for listed in picked:
        try:
            if listed not in structures:
                with st.spinner(tr("Reading the structure")):
                    structures[listed] = read_structure(service, listed, view.settings.hosts)
            _ask_for_roles(listed, structures[listed])
        except InputError as error:
            st.html(note("error", tr("{name}: {error}", name=listed.id, error=str(error))))

    def connect() -> None:
        confirmed = [_confirmed(listed, structures[listed]) for listed in picked]
        first, *_ = dataflows.connect(view.editing, confirmed, view.settings.hosts) or [""]
        replace_state(_Dataflows())
        record = contents_of(view.workspace, view.editing.draft()).series.get(first)
        is_single = record is not None and len(confirmed) == 1
        show_data(DataPlace(table_of(record or {}), Section.NOTES) if is_single else DataPlace())

    is_ready = bool(picked) and all(listed in structures for listed in picked)
    controls.button(
        tr("Connect"),
        key="connect-dataflows",
        type="primary",
        disabled=not is_ready,
        on_click=run_slowly,
        args=(tr("Connecting"), connect),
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
        roles["time"] = (tr("Dimension of the period"), tr("Choose one"))
    names = {
        dimension: trn(
            "{dimension}: {title} ({count:,} code)",
            "{dimension}: {title} ({count:,} codes)",
            len(structure.codes[dimension]),
            dimension=dimension,
            title=structure.titles[dimension],
        )
        for dimension in flow.dimensions
    }
    with st.container(border=True):
        st.html(tag("h2", f"{listed.id}: {listed.name}", css="ms-title"))
        for column, (role, (title, blank_option)) in zip(
            st.columns(len(roles)), roles.items(), strict=True
        ):
            options = {"": translated(blank_option)} | names
            with column:
                drop_down.choose(title, options, f"{role}-{listed}", getattr(flow, role))
        st.caption(tr("The other dimensions become breakdowns."))
