"""Enters a dataflow's structure in the catalog, as series and code lists."""

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.sources.sdmx.digest import OTHER_NAMES
from manifest_server.sources.sdmx.flows import Flow
from manifest_server.sources.sdmx.replies import SdmxRow
from manifest_server.statistics import NATIONAL
from manifest_studio.ingest.metadata import SeriesMetadata
from manifest_studio.ingest.sdmx.structures import DataflowStructure, ParentCode, Texts
from manifest_studio.ingest.store.catalog import Catalog
from manifest_studio.ingest.store.descriptions import describe_series
from manifest_studio.ingest.store.stored_plans import StoredPlans


def enter_dataflow(
    catalog: Catalog,
    stored: StoredPlans,
    name: str,
    structure: DataflowStructure,
    latest: list[SdmxRow],
) -> dict[str, str]:
    """Replaces what the catalog had of it, and keeps the officer's wording.

    Returns the identifier of each series by its code.
    """
    flow = structure.flow
    chosen = [component for component in (flow.series, flow.area, flow.time) if component]
    if not flow.time or len(set(chosen)) < len(chosen):
        raise InputError(
            tr(
                "{dataflow} needs a dimension for the period, and the series, the area and the "
                "period must be different dimensions.",
                dataflow=flow.id,
            )
        )
    idnos = _enter_series(catalog, stored, name, structure, latest)
    remove_dataflow(catalog, name, keep=set(idnos.values()))
    for dimension in flow.dimensions:
        if dimension not in (flow.series, flow.time):
            codelist, codes = flow.codelist_of(dimension), structure.codes[dimension]
            entry = {"dataflow": name, "codelist": codelist}
            catalog.dimensions += [entry | {"code": code} for code in codes] or [entry]
            _enter_labels(catalog, codelist, codes)
            for code in codes:
                _enter_ancestors(catalog, codelist, code, structure.parents.get(dimension, {}))
    if not flow.area:
        catalog.dimensions.append({"dataflow": name, "codelist": "REF_AREA", "code": NATIONAL})
    for attribute in sorted(structure.codes.keys() - set(flow.dimensions)):
        codelist, codes = (
            OTHER_NAMES.get(attribute.upper(), attribute.upper()),
            structure.codes[attribute],
        )
        if codelist not in ("OBS_STATUS", "UNIT_MEASURE"):
            # An attribute's list may have thousands of codes that this dataflow never uses.
            used = {row.get(attribute.upper()) for row in latest}
            codes = {code: labels for code, labels in codes.items() if code in used}
        if codelist not in ("REF_AREA", "UNIT_MULT", "DECIMALS", "CONF_STATUS"):
            _enter_labels(catalog, codelist, codes)
    return idnos


def remove_dataflow(catalog: Catalog, name: str, keep: set[str]) -> None:
    catalog.series = {
        idno: record
        for idno, record in catalog.series.items()
        if record.get("dataflow") != name or idno in keep
    }
    catalog.dimensions = [row for row in catalog.dimensions if row["dataflow"] != name]


def _enter_series(
    catalog: Catalog,
    stored: StoredPlans,
    name: str,
    structure: DataflowStructure,
    latest: list[SdmxRow],
) -> dict[str, str]:
    flow, metadata, idnos = structure.flow, SeriesMetadata(), {}
    for code, names in _series_of(structure, latest).items():
        idno = code or flow.id
        if catalog.series.get(idno, {"dataflow": name}).get("dataflow") != name:
            idno = f"{name}.{idno}"
        idnos[code] = idno
        catalog.series.setdefault(idno, {}).update({"dataflow": name, "dataflow_code": code})
        for field, texts in (
            ("name", names),
            ("definition_long", {} if code else structure.descriptions),
        ):
            for rank, (language, text) in enumerate(texts.items()):
                metadata.describe(idno, f"{field}@{language}" if rank else field, text)
        metadata.describe(idno, "database_id", f"{flow.agency}:{flow.id}")
        metadata.describe(idno, "measurement_unit", _only_unit(structure, code, latest))
        metadata.describe(idno, "RELEASE", structure.updated[:10])
    describe_series(catalog, stored, [metadata], {}, ())
    return idnos


def _series_of(structure: DataflowStructure, latest: list[SdmxRow]) -> dict[str, Texts]:
    flow = structure.flow
    if not flow.series:
        return {"": structure.names}
    codes = structure.codes[flow.series]
    # A code list is often shared by all of an agency's dataflows.
    if latest and flow.series not in structure.narrowed:
        used = dict.fromkeys(filter(None, (row.get(flow.series.upper()) for row in latest)))
        codes = {code: codes.get(code, {}) for code in used} or codes
    if not codes:
        raise InputError(
            tr(
                "The service lists no codes for {dimension}. Choose another dimension.",
                dimension=flow.series,
            )
        )
    return codes


def _only_unit(structure: DataflowStructure, code: str, latest: list[SdmxRow]) -> str:
    flow: Flow = structure.flow
    name = next(
        (
            component
            for component in structure.codes
            if component.upper() in ("UNIT_MEASURE", "UNIT")
        ),
        "",
    )
    rows = (row for row in latest if not code or row.get(flow.series.upper()) == code)
    units = {row.get(name.upper(), "") for row in rows}
    if not name or len(units) != 1:
        return ""
    return next(iter(structure.codes[name].get(unit := units.pop(), {}).values()), unit)


def _enter_ancestors(
    catalog: Catalog, codelist: str, code: str, parents: dict[str, ParentCode]
) -> None:
    """Places a code as the service does, unless it has been placed, or that would make a circle."""
    while (parent := parents.get(code)) and not catalog.labels[codelist, code].get("parent"):
        ancestor, seen = parent.code, {code}
        while ancestor and ancestor not in seen:
            seen.add(ancestor)
            ancestor = catalog.labels.get((codelist, ancestor), {}).get("parent", "")
        if ancestor:
            return
        _enter_labels(catalog, codelist, {parent.code: parent.labels})
        catalog.labels[codelist, code]["parent"] = parent.code
        code = parent.code


def _enter_labels(catalog: Catalog, codelist: str, codes: dict[str, Texts]) -> None:
    for code, labels in codes.items():
        known = catalog.labels.setdefault((codelist, code), {})
        for language, label in labels.items():
            known.setdefault(f"label@{language}", label)
