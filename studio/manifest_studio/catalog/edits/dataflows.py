"""Connects a draft to the dataflows of SDMX services."""

from dataclasses import replace

from manifest_server.common.messages import tr, trn
from manifest_server.common.values import ABSENT, as_object
from manifest_server.common.words import listed
from manifest_server.outbound.hosts import Hosts
from manifest_server.sources.sdmx.flows import Flow
from manifest_server.sources.sdmx.replies import SdmxRow
from manifest_server.sources.tables.operations import SampleObservation
from manifest_server.statistics import NATIONAL, day_of_moment, usual_period_spelling
from manifest_server.statistics.sdmx_csv import period_of
from manifest_studio.catalog.bindings import statistics_source
from manifest_studio.catalog.contents import data_folder
from manifest_studio.catalog.edits import tables
from manifest_studio.design.draft import Draft
from manifest_studio.design.edits.items import free_name
from manifest_studio.ingest.sdmx import dataflows
from manifest_studio.ingest.sdmx.structures import (
    DataflowStructure,
    ListedDataflow,
    latest_rows,
    read_structure,
)
from manifest_studio.ingest.store import stored_plans
from manifest_studio.ingest.store.catalog import Catalog
from manifest_studio.ingest.store.stored_plans import StoredPlans
from manifest_studio.people import Role
from manifest_studio.workspace.editing import Editing


def connected_dataflows(draft: Draft) -> dict[str, Flow]:
    draft, source = statistics_source(draft)
    entries = as_object(draft.get((*source, "dataflows")))
    return {name: Flow.of(name, as_object(entry)) for name, entry in entries.items()}


def connect(editing: Editing, structures: list[DataflowStructure], hosts: Hosts) -> list[str]:
    """Enters the dataflows in one step, and returns the identifiers of their series."""
    editing.person.require(Role.EDITOR)
    start = editing.draft()
    data = data_folder(editing.workspace, tables.ready_for_real_data(start))
    catalog, plans = Catalog.read(data), StoredPlans.read(data)
    flows, sample = connected_dataflows(start), None
    idnos: list[str] = []
    for structure in structures:
        flow = structure.flow
        same = (
            name for name, connected in flows.items() if _identity(connected) == _identity(flow)
        )
        name = next(same, None) or free_name(flow.id, flows)
        latest = latest_rows(flow, hosts)
        entered = dataflows.enter_dataflow(catalog, plans, name, structure, latest)
        flows[name] = flow
        idnos += entered.values()
        sample = sample or _sample(flow, entered, latest)
    changes = catalog.changes() | {stored_plans.FILE_NAME: plans.as_file()}
    summary = trn(
        "Read the dataflow {names}",
        "Read the dataflows {names}",
        len(structures),
        names=listed((structure.flow.id for structure in structures), most=3),
    )

    def redesign(draft: Draft) -> Draft:
        return _with_flows(tables.ready_for_real_data(draft), flows)

    tables.replace_data(editing, summary, start, changes, redesign, sample)
    return idnos


def refresh(editing: Editing, name: str, hosts: Hosts) -> list[str]:
    """Reads a dataflow's names and codes again, and keeps the roles of its dimensions."""
    editing.person.require(Role.EDITOR)
    flow = connected_dataflows(editing.draft())[name]
    structure = read_structure(flow, ListedDataflow(flow.agency, flow.id, flow.version, ""), hosts)
    roles = {role: getattr(flow, role) for role in ("series", "area", "time")}
    kept = {
        role: dimension
        for role, dimension in roles.items()
        if dimension in ("", *structure.flow.dimensions)
    }
    return connect(editing, [replace(structure, flow=replace(structure.flow, **kept))], hosts)


def disconnect(editing: Editing, name: str) -> None:
    start = editing.draft()
    catalog = tables.catalog_of(editing.workspace, start)
    dataflows.remove_dataflow(catalog, name, keep=set())
    others = {other: flow for other, flow in connected_dataflows(start).items() if other != name}
    summary = tr("Removed the dataflow {name}", name=name)
    tables.replace_data(
        editing, summary, start, catalog.changes(), lambda draft: _with_flows(draft, others)
    )


def _identity(flow: Flow) -> tuple[str, str]:
    """A new version or a new address is still the same dataflow."""
    return flow.agency, flow.id


def _with_flows(draft: Draft, flows: dict[str, Flow]) -> Draft:
    draft, source = statistics_source(draft)
    entries = {name: flow.entry() for name, flow in flows.items()}
    draft = draft.set((*source, "kind"), "sdmx" if flows else "tables")
    return draft.set((*source, "dataflows"), entries or ABSENT)


def _sample(flow: Flow, idnos: dict[str, str], latest: list[SdmxRow]) -> SampleObservation | None:
    """Returns a real observation for the tools' example calls, if the latest rows have one."""
    for row in latest:
        idno = idnos.get(row.get(flow.series.upper(), ""))
        if idno and {"OBS_VALUE", flow.time.upper()} <= row.keys():
            period = day_of_moment(
                usual_period_spelling(period_of(row, flow.time.upper())[0] or "")
            )
            return SampleObservation(idno, row.get(flow.area.upper(), NATIONAL), period)
    return None
