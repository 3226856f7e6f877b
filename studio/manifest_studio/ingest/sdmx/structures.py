"""Reads an SDMX service's structures with sdmx1, into plain values."""

import asyncio
import io
import logging
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from manifest_server.common.errors import CallError, InputError
from manifest_server.common.messages import sentences, tr
from manifest_server.outbound.hosts import Hosts, service_address
from manifest_server.outbound.web import ReplyTooLarge, ServiceOutage, WebClient
from manifest_server.sources.sdmx.client import SdmxClient
from manifest_server.sources.sdmx.flows import APIS, Flow, Service
from manifest_server.sources.sdmx.replies import SdmxRow
from manifest_studio.ingest.notation.periods import is_period
from manifest_studio.ingest.notation.titles import rank_of, role_by_title
from manifest_studio.ingest.roles import LevelRole

Texts = dict[str, str]
"""Holds one text in each of its languages."""

# Eurostat's list of dataflows is 37 MB, and slow to come.
_SECONDS = 180
_MOST_BYTES = 100_000_000


class ListedDataflow(NamedTuple):
    agency: str
    id: str
    version: str
    name: str


class ParentCode(NamedTuple):
    code: str
    labels: Texts


@dataclass(frozen=True)
class DataflowStructure:
    """Holds a dataflow's names, dimensions and code lists, as its service describes them."""

    flow: Flow
    """It has a proposal for the series, the area and the time."""
    names: Texts
    descriptions: Texts
    titles: dict[str, str]
    codes: dict[str, dict[str, Texts]]
    """Holds the codes of each dimension and coded attribute, or none if the service lists none."""
    narrowed: set[str] = field(default_factory=set)
    """Holds the dimensions whose codes are only those that the service says it has."""
    updated: str = ""
    parents: dict[str, dict[str, ParentCode]] = field(default_factory=dict)
    """Holds each code's parent, if it has one, for each dimension's whole code list."""


def find_dataflows(address: str, hosts: Hosts) -> tuple[Service, list[ListedDataflow]]:
    """Lists a service's dataflows, by whichever version of the REST API answers."""
    address, failures = service_address(address), []
    for api in APIS:
        service = Service(address, api)
        try:
            message = _message(service, service.structure_address(), hosts)
        except _NoStructures as failure:
            failures.append(failure)
            continue
        flows = (
            ListedDataflow(
                dataflow.maintainer.id,
                dataflow.id,
                str(dataflow.version),
                _in_english(dataflow.name),
            )
            for dataflow in message.dataflow.values()
        )
        return service, sorted(flows, key=lambda dataflow: dataflow.id)
    raise InputError(
        tr(
            "No list of dataflows was found at {address}: {cause} Give the part of the address "
            "that comes before /data or /dataflow.",
            address=address,
            cause=str(failures[0]),
        )
    )


def read_structure(service: Service, listed: ListedDataflow, hosts: Hosts) -> DataflowStructure:
    # Only "all" brings the constraints, and Eurostat refuses it.
    try:
        message = _message(service, service.structure_address(*listed[:3], "all"), hosts)
    except InputError:
        message = _message(service, service.structure_address(*listed[:3], "descendants"), hosts)
    dataflow = next(
        (candidate for candidate in message.dataflow.values() if candidate.id == listed.id), None
    )
    if dataflow is None or not len(dataflow.structure.dimensions):
        raise InputError(
            tr("The service does not describe the dimensions of {dataflow}.", dataflow=listed.id)
        )
    dimensions = sorted(
        dataflow.structure.dimensions.components, key=lambda dimension: dimension.order or 0
    )
    timed = [
        dimension.id for dimension in dimensions if type(dimension).__name__ == "TimeDimension"
    ]
    components = [*dimensions, *dataflow.structure.attributes.components]
    codes = {
        component.id: _codes_of(component) for component in components if component.id not in timed
    }
    keyed = [dimension.id for dimension in dimensions if dimension.id not in timed]
    titles = {
        dimension.id: _in_english(getattr(dimension.concept_identity, "name", None))
        for dimension in dimensions
    }
    flow = Flow(service.address, service.api, *listed[:3], keyed)
    structure = DataflowStructure(
        _with_proposal(flow, timed, codes),
        _texts(dataflow.name),
        _texts(dataflow.description),
        titles,
        codes,
        updated=next((a.title or "" for a in dataflow.annotations if a.type == "UPDATE_DATA"), ""),
        parents={dimension.id: _parents_of(dimension) for dimension in dimensions},
    )
    for constraint in message.constraint.values():
        if any(getattr(constrained, "id", "") == listed.id for constrained in constraint.content):
            structure = _apply_constraint(structure, constraint)
    with suppress(InputError):  # many services lack it
        for constraint in _message(service, flow.availability_address, hosts).constraint.values():
            structure = _apply_constraint(structure, constraint)
    return structure


def latest_rows(flow: Flow, hosts: Hosts) -> list[SdmxRow]:
    """Returns the latest figure of every line of a dataflow, if the service will give that many."""
    with suppress(CallError):
        client = SdmxClient(WebClient(hosts), uses_workers=False)
        return asyncio.run(client.rows(flow, flow.data_address({}, latest=1)))
    return []


class _NoStructures(InputError):
    pass


def _message(service: Service, address: str, hosts: Hosts) -> Any:
    import sdmx

    web = WebClient(hosts, _SECONDS, _MOST_BYTES)
    try:
        reply = asyncio.run(web.fetch(address, service.structure_format))
        if reply.status in (406, 500):
            reply = asyncio.run(web.fetch(address, "*/*"))
    except ServiceOutage as outage:
        raise InputError(outage.about(tr("The service"))) from None
    except ReplyTooLarge:
        raise InputError(
            tr("The service sent more than {most} MB.", most=_MOST_BYTES // 10**6)
        ) from None
    if reply.status != 200:
        answer = tr("The service answered with HTTP {status}.", status=reply.status)
        advice = tr("It may need a key, which the operator sets.")
        raise _NoStructures(sentences(answer, advice) if reply.status in (401, 403) else answer)
    # sdmx1 resolves entities, and prints whatever it cannot parse.
    if b"<!DOCTYPE" in reply.body or b"Structures" not in reply.body:
        raise _NoStructures(tr("The service did not answer with SDMX structures."))
    logging.getLogger("sdmx").setLevel(logging.ERROR)
    try:
        return sdmx.read_sdmx(io.BytesIO(reply.body))
    except Exception as error:  # it raises whatever its parser meets
        raise InputError(
            tr("The service's structures cannot be read ({error}).", error=type(error).__name__)
        ) from None


def _texts(international: Any) -> Texts:
    localizations = getattr(international, "localizations", {})
    texts = {
        language.lower(): " ".join(text.split()) for language, text in localizations.items() if text
    }
    return dict(sorted(texts.items(), key=lambda item: item[0] != "en"))


def _in_english(international: Any) -> str:
    return next(iter(_texts(international).values()), "")


def _listed_codes(component: Any) -> list[Any]:
    concept = component.concept_identity
    for representation in (component.local_representation, concept and concept.core_representation):
        if representation and representation.enumerated is not None:
            return list(representation.enumerated.items.values())
    return []


def _codes_of(component: Any) -> dict[str, Texts]:
    return {code.id: _texts(code.name) for code in _listed_codes(component)}


def _parents_of(component: Any) -> dict[str, ParentCode]:
    # sdmx1 makes the code list itself the parent of a code that has none.
    return {
        code.id: ParentCode(code.parent.id, _texts(code.parent.name))
        for code in _listed_codes(component)
        if isinstance(code.parent, type(code))
    }


def _with_proposal(flow: Flow, timed: list[str], codes: dict[str, dict[str, Texts]]) -> Flow:
    def titled(role: LevelRole) -> str:
        return min(
            (dimension for dimension in flow.dimensions if role_by_title(dimension) is role),
            key=rank_of,
            default="",
        )

    periodic = (dimension for dimension in flow.dimensions if any(map(is_period, codes[dimension])))
    time = timed[0] if timed else titled(LevelRole.PERIOD) or next(periodic, "")
    return replace(flow, time=time, series=titled(LevelRole.SERIES), area=titled(LevelRole.AREA))


def _apply_constraint(structure: DataflowStructure, constraint: Any) -> DataflowStructure:
    allowed: dict[str, list[set[str]]] = {}
    # sdmx1 gives the attribute as it was written.
    regions = [
        region for region in constraint.data_content_region if region.included in (True, "true")
    ]
    for region in regions:
        for component, selection in region.member.items():
            values = {getattr(member, "value", None) for member in selection.values}
            if selection.included in (True, "true") and values and None not in values:
                allowed.setdefault(component.id, []).append(set(map(str, values)))
    codes = dict(structure.codes)
    # A dimension that one region leaves open is open.
    whole = {
        name: set().union(*sets) for name, sets in allowed.items() if len(sets) == len(regions)
    }
    for name in whole.keys() & codes.keys():
        known = codes[name] or {code: {} for code in sorted(whole[name])}
        codes[name] = {code: labels for code, labels in known.items() if code in whole[name]}
    return replace(structure, codes=codes, narrowed=structure.narrowed | whole.keys())
