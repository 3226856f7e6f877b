"""Binds a tool to a JSON API: its request, a sample reply, and a proposal for reading it."""

import asyncio
from collections.abc import Iterator
from typing import Any

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.values import (
    ABSENT,
    JsonObject,
    as_list,
    as_object,
    compact,
    pointer,
    value_at_pointer,
)
from manifest_server.outbound.hosts import Hosts, address_in, service_address
from manifest_server.runtime import ANSWERED_BY
from manifest_server.sources.api.operations import list_name
from manifest_server.sources.base import Call
from manifest_server.sources.tables.operations import PROVENANCE
from manifest_server.statistics import VOCABULARY
from manifest_studio.design.draft import Address, Draft
from manifest_studio.design.edits.items import free_name
from manifest_studio.design.edits.renames import with_binding_spelt_out
from manifest_studio.importers.openapi import legal_name
from manifest_studio.ingest.notation.titles import field_by_title, role_by_title, says_code

_DEEPEST = 5
_ROWS_LOOKED_AT = 50
_OUTPUT_OF_ROLE = {
    "period": "TIME_PERIOD",
    "value": "OBS_VALUE",
    "status": "OBS_STATUS",
    "series": "SERIES",
    "area": "REF_AREA",
    "unit": "UNIT_MEASURE",
    "multiplier": "UNIT_MULT",
    "confidentiality": "CONF_STATUS",
}


def add_api(draft: Draft, address: str) -> Draft:
    sources = draft.binding.sources
    added = {free_name("api", sources): {"kind": "api", "address": service_address(address)}}
    return draft.set(("binding", "sources"), sources | added)


def remove_source(draft: Draft, name: str) -> Draft:
    """Removes a source. Whatever it answered is then answered by nothing."""
    for section in ("tools", "resources"):
        for key in draft.keys(section):
            if draft.get((section, key, ANSWERED_BY, "source")) == name:
                draft = draft.set((section, key, ANSWERED_BY), None)
    return draft.set(("binding", "sources", name), ABSENT)


def request_of(draft: Draft, tool_key: str) -> Address | None:
    """Returns the address of the request that answers a tool, if an API answers it."""
    bound = draft.binding.of_tool(draft.tool(tool_key))
    if bound is None or draft.binding.available[bound.source]["kind"] != "api":
        return None
    return "binding", "sources", bound.source, "operations", bound.operation.name


def new_request(draft: Draft, tool_key: str, source: str) -> Draft:
    operations = ("binding", "sources", source, "operations")
    name = free_name(draft.tool(tool_key).name, draft.keys(*operations))
    draft = draft.set((*operations, name), {"method": "GET", "path": ""})
    draft = draft.set(("tools", tool_key, ANSWERED_BY), {"source": source, "operation": name})
    return with_every_input_sent(draft, tool_key)


def with_every_input_sent(draft: Draft, tool_key: str) -> Draft:
    """Gives the tool's request a parameter for each input that has none."""
    draft = with_binding_spelt_out(draft, tool_key)
    request, bound = request_of(draft, tool_key), draft.binding.of_tool(draft.tool(tool_key))
    for name, key in draft.input_keys(tool_key).items():
        if request and bound and name not in bound.inputs:
            parameter = free_name(name, bound.operation.parameters)
            draft = draft.set((*request, "parameters", parameter), {})
            draft = draft.set(("tools", tool_key, ANSWERED_BY, "inputs", key), parameter)
    return draft


def fetch_sample(draft: Draft, tool_key: str, hosts: Hosts) -> Any:
    """Returns the first page of the reply to the tool's example call."""
    from manifest_server.outbound.web import WebClient
    from manifest_server.sources.api.replies import document_of
    from manifest_server.sources.api.requests import request_for

    tool, address = draft.tool(tool_key), request_of(draft, tool_key)
    if (bound := draft.binding.of_tool(tool)) is None or address is None:
        raise InputError(tr("No API answers this tool."))
    defaults = {
        name: entry.raw["default"] for name, entry in tool.inputs.items() if "default" in entry.raw
    }
    values = defaults | tool.example
    arguments = {bound.inputs[name]: values[name] for name in values if name in bound.inputs}
    for name, parameter in bound.operation.parameters.items():
        if parameter.required and name not in arguments:
            raise InputError(
                tr(
                    "Give {parameter} a value under Example call first.",
                    parameter=parameter.meaning,
                )
            )
    described = as_object(draft.get(address))
    request = request_for(described, Call(bound.operation.name, arguments, {}, {}))
    base = address_in(draft.binding.sources[bound.source])
    reply = asyncio.run(
        WebClient(hosts).fetch(
            request.address(base), "application/json", request.body, request.headers
        )
    )
    return document_of(reply, as_object(described.get("errors")))


def lists_in(sample: Any) -> dict[str, int]:
    """Returns the length of each list that could be the rows, by its place, the longest first."""
    lengths = {
        pointer(path): len(value)
        for path, value in _parts(sample)
        if as_list(value)
        and all(isinstance(item, type(value[0])) for item in value)
        and isinstance(value[0], dict | list)
    }
    return dict(sorted(lengths.items(), key=lambda item: -item[1]))


def fields_in(sample: Any, outside: str | None = None) -> dict[str, Any]:
    """Returns the plain values by their places, apart from those under `outside`."""
    places = ((pointer(path), value) for path, value in _parts(sample))
    return {
        place: value
        for place, value in places
        if not isinstance(value, dict | list)
        and not (outside is not None and place.startswith(f"{outside}/"))
    }


def row_fields(sample: Any, rows: str) -> dict[str, list[Any]]:
    """Returns each field of the first rows, with its different values."""
    by_place: dict[str, dict[str, Any]] = {}
    for row in as_list(value_at_pointer(sample, rows))[:_ROWS_LOOKED_AT]:
        for place, value in fields_in(row).items():
            by_place.setdefault(place, {})[compact(value)] = value
    return {place: list(values.values()) for place, values in by_place.items()}


def _parts(
    value: Any, path: tuple[str | int, ...] = ()
) -> Iterator[tuple[tuple[str | int, ...], Any]]:
    """Yields each part with its path. Records are alike, so only a list's first few are entered."""
    yield path, value
    if len(path) < _DEEPEST and isinstance(value, dict | list):
        most = 3 if isinstance(value, list) and isinstance(next(iter(value), None), dict) else 100
        members = list(value.items() if isinstance(value, dict) else enumerate(value))
        for step, member in members[:most]:
            yield from _parts(member, (*path, step))


def with_proposal(draft: Draft, tool_key: str, sample: Any) -> Draft:
    """Proposes the rows, outputs and paging that a sample reply suggests.

    Every field of the rows is kept, so that nothing which tells two rows apart is lost.
    """
    request, rows = request_of(draft, tool_key), next(iter(lists_in(sample)), None)
    if request is None or rows is None:
        raise InputError(tr("The sample holds no list of rows. Pick its fields below."))
    earlier = as_object(draft.get((*request, "outputs")))
    outputs: JsonObject = {}
    places = [place for place in row_fields(sample, rows) if place != "/rowid"]
    for place in sorted(places, key=lambda place: (place.count("/"), not says_code(place))):
        outputs[free_name(_output_name(place, outputs), outputs)] = {"row": place}
    reply_fields = fields_in(sample, outside=rows)
    for place in reply_fields:
        if (name := field_by_title(place.rpartition("/")[2])) in ("RELEASE", "license"):
            outputs.setdefault(name, {"reply": place})
    outputs = {
        name: output for name, output in earlier.items() if isinstance(output, str)
    } | outputs
    described = as_object(draft.get(request)) | {"rows": rows, "outputs": outputs}
    if paging := _proposed_paging(reply_fields):
        described.setdefault("paging", paging)
    # Provenance that the reply lacks stays an output, for the officer to give a fixed text.
    provenance = PROVENANCE if "OBS_VALUE" in outputs else ()
    named = [
        name
        for name, output in outputs.items()
        if "row" not in as_object(output) or name in provenance
    ]
    output_names = list(dict.fromkeys([*provenance, *named, list_name(described)]))
    return draft.set(request, described).set(("tools", tool_key, "outputs"), output_names)


def _output_name(place: str, taken: JsonObject) -> str:
    steps = place.split("/")[1:]
    if len(steps) == 1 and steps[0] in VOCABULARY:
        return steps[0]
    title = steps[0] if steps[1:] in ([], ["id"], ["code"]) else ""
    name = _OUTPUT_OF_ROLE.get(role_by_title(title) or "")
    return name if name and name not in taken else legal_name("_".join(steps), keep_case=True)


def _proposed_paging(reply_fields: dict[str, Any]) -> JsonObject:
    def place_of(*names: str) -> str:
        return next(
            (
                place
                for name in names
                for place in reply_fields
                if place.rpartition("/")[2].lower() == name
            ),
            "",
        )

    total = place_of("filtered_table_rows_count", "total_count", "totalelements", "total", "count")
    pages, following = place_of("pages", "totalpages", "total_pages"), place_of("next_url", "next")
    paging = {"total": total}
    if pages:
        paging |= {"style": "page", "parameter": "page", "pages": pages}
    elif following and (reply_fields[following] is None or "/" in str(reply_fields[following])):
        paging |= {"style": "link", "next": following}
    return {key: value for key, value in paging.items() if value}
