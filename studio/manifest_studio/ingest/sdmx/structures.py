"""An SDMX service's structures, read with sdmx1 into plain values."""

import asyncio
import io
import logging
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from manifest_server.common.errors import CallError, InputError
from manifest_server.outbound.hosts import Hosts, service_address
from manifest_server.outbound.web import ReplyTooLarge, ServiceOutage, WebClient
from manifest_server.sources.sdmx.client import SdmxClient
from manifest_server.sources.sdmx.flows import APIS, Flow, Service
from manifest_server.sources.sdmx.replies import SdmxRow
from manifest_studio.ingest.notation.periods import is_period
from manifest_studio.ingest.notation.titles import rank_of, role_by_title

Texts = dict[str, str]
"""By language."""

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
    flow: Flow
    """With a proposal for the series, the area and the time."""
    names: Texts
    descriptions: Texts
    titles: dict[str, str]
    codes: dict[str, dict[str, Texts]]
    """Of each dimension and coded attribute. Empty where the service did not list them."""
    narrowed: set[str] = field(default_factory=set)
    """The dimensions whose codes are only those that the service says it has."""
    updated: str = ""
    parents: dict[str, dict[str, ParentCode]] = field(default_factory=dict)
    """By dimension, the parent of each code in its whole code list that has one."""


def find_dataflows(address: str, hosts: Hosts) -> tuple[Service, list[ListedDataflow]]:
    """Whichever version of the REST API answers."""
    address, failures = service_address(address), []
    for api in APIS:
        service = Service(address, api)
        try:
            message = _message(service, service.structure_address(), hosts)
        except _NoStructures as failure:
            failures.append(failure)
            continue
        flows = (
            ListedDataflow(one.maintainer.id, one.id, str(one.version), _in_english(one.name))
            for one in message.dataflow.values()
        )
        return service, sorted(flows, key=lambda one: one.id)
    raise InputError(
        f"No list of dataflows was found at {address}: {failures[0]} Give the part of the address "
        "that comes before /data or /dataflow."
    )


def read_structure(service: Service, listed: ListedDataflow, hosts: Hosts) -> DataflowStructure:
    # Only "all" brings the constraints, and Eurostat refuses it.
    try:
        message = _message(service, service.structure_address(*listed[:3], "all"), hosts)
    except InputError:
        message = _message(service, service.structure_address(*listed[:3], "descendants"), hosts)
    dataflow = next((one for one in message.dataflow.values() if one.id == listed.id), None)
    if dataflow is None or not len(dataflow.structure.dimensions):
        raise InputError(f"The service does not describe the dimensions of {listed.id}.")
    dimensions = sorted(dataflow.structure.dimensions.components, key=lambda one: one.order or 0)
    timed = [one.id for one in dimensions if type(one).__name__ == "TimeDimension"]
    components = [*dimensions, *dataflow.structure.attributes.components]
    codes = {one.id: _codes_of(one) for one in components if one.id not in timed}
    keyed = [one.id for one in dimensions if one.id not in timed]
    titles = {
        one.id: _in_english(getattr(one.concept_identity, "name", None)) for one in dimensions
    }
    flow = Flow(service.address, service.api, *listed[:3], keyed)
    structure = DataflowStructure(
        _with_proposal(flow, timed, codes),
        _texts(dataflow.name),
        _texts(dataflow.description),
        titles,
        codes,
        updated=next((a.title or "" for a in dataflow.annotations if a.type == "UPDATE_DATA"), ""),
        parents={one.id: _parents_of(one) for one in dimensions},
    )
    for constraint in message.constraint.values():
        if any(getattr(one, "id", "") == listed.id for one in constraint.content):
            structure = _apply_constraint(structure, constraint)
    with suppress(InputError):  # many services lack it
        for constraint in _message(service, flow.availability_address, hosts).constraint.values():
            structure = _apply_constraint(structure, constraint)
    return structure


def latest_rows(flow: Flow, hosts: Hosts) -> list[SdmxRow]:
    """The latest figure of every line of a dataflow, if the service will give that many."""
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
        raise InputError(f"The service {outage.cause}.") from None
    except ReplyTooLarge:
        raise InputError(f"The service sent more than {_MOST_BYTES // 10**6} MB.") from None
    if reply.status != 200:
        advice = (
            " It may need a key, which the operator sets." if reply.status in (401, 403) else ""
        )
        raise _NoStructures(f"The service answered with HTTP {reply.status}.{advice}")
    # sdmx1 resolves entities, and prints whatever it cannot parse.
    if b"<!DOCTYPE" in reply.body or b"Structures" not in reply.body:
        raise _NoStructures("The service did not answer with SDMX structures.")
    logging.getLogger("sdmx").setLevel(logging.ERROR)
    try:
        return sdmx.read_sdmx(io.BytesIO(reply.body))
    except Exception as error:  # it raises whatever its parser meets
        raise InputError(
            f"The service's structures cannot be read ({type(error).__name__})."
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
    def titled(role: str) -> str:
        return min(
            (one for one in flow.dimensions if role_by_title(one) == role), key=rank_of, default=""
        )

    periodic = (one for one in flow.dimensions if any(map(is_period, codes[one])))
    time = timed[0] if timed else titled("period") or next(periodic, "")
    return replace(flow, time=time, series=titled("series"), area=titled("area"))


def _apply_constraint(structure: DataflowStructure, constraint: Any) -> DataflowStructure:
    allowed: dict[str, list[set[str]]] = {}
    # sdmx1 gives the attribute as it was written.
    regions = [one for one in constraint.data_content_region if one.included in (True, "true")]
    for region in regions:
        for component, selection in region.member.items():
            values = {getattr(one, "value", None) for one in selection.values}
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
