"""Answers calls from a JSON API."""

from typing import Any

import anyio

from manifest_server.common import slow_work
from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.values import (
    JsonObject,
    JsonPath,
    as_object,
    compact,
    value_at_pointer,
    walk,
    with_value,
)
from manifest_server.common.words import listed, quoted
from manifest_server.outbound.hosts import address_in
from manifest_server.outbound.web import (
    MOST_BYTES_READ_IN_PLACE,
    Reply,
    ReplyTooLarge,
    ServiceOutage,
    WebClient,
)
from manifest_server.sources.api.operations import WHOLE_REPLY, list_name
from manifest_server.sources.api.paging import Pager
from manifest_server.sources.api.replies import (
    as_output,
    map_outputs,
    never_sent,
    pointers,
    require_no_complaint,
    withholding_mark,
)
from manifest_server.sources.api.requests import request_for
from manifest_server.sources.base import (
    MOST_ANSWER_CHARACTERS,
    NO_CAPABILITIES,
    Call,
    SourceCapabilities,
)
from manifest_server.statistics import StatusScheme

_SECONDS_FOR_ALL_PAGES = 50
_CHANGE_THE_MEANING = ("SERIES", "REF_AREA", "UNIT_MEASURE", "UNIT_MULT", "CONF_STATUS")


class ApiSource:
    """Makes the request that a call is bound to, follows its pages, and maps the reply."""

    def __init__(self, settings: JsonObject, web: WebClient) -> None:
        self._base = address_in(settings)
        self._operations = as_object(settings.get("operations"))
        self._web = web

    def capabilities(self) -> SourceCapabilities:
        return NO_CAPABILITIES

    async def answer(self, call: Call) -> JsonObject:
        definition = as_object(self._operations[call.operation])
        request = request_for(definition, call)
        progress: Pager | JsonObject = Pager(self._base, request, definition)
        with anyio.move_on_after(_SECONDS_FOR_ALL_PAGES):
            while isinstance(progress, Pager):
                address, body = progress.target
                reply = await self._web.fetch(address, "application/json", body, request.headers)
                if len(reply.body) > MOST_BYTES_READ_IN_PLACE:
                    progress = await slow_work.run(_after_page, progress, reply, definition)
                else:
                    progress = _after_page(progress, reply, definition)
            return progress
        raise ServiceOutage(
            f"The data service did not send its pages within {_SECONDS_FOR_ALL_PAGES} seconds."
        )

    async def read(self, operation: str) -> JsonObject:
        raise InputError(tr("An API serves no resources."))

    def close(self) -> None:
        """Does nothing, because each request has its own connection."""


def _after_page(pager: Pager, reply: Reply, definition: JsonObject) -> Pager | JsonObject:
    """Returns the answer after the last page, and until then the pager."""
    if (pages := pager.take(reply)) is None:
        return pager
    outputs = as_object(definition.get("outputs"))
    notices = [pages.notice]
    if outputs or "rows" in definition:
        answer = _mapped_answer(definition, outputs, pages.first, pages.rows, notices)
    else:
        answer = pages.first if isinstance(pages.first, dict) else {WHOLE_REPLY: pages.first}
        api_notice = answer.get("notice") or ""
        notices.insert(0, api_notice if isinstance(api_notice, str) else compact(api_notice))
    answer = _cut_to_limit(answer, notices)
    return answer | {"notice": notice} if (notice := " ".join(filter(None, notices))) else answer


def _mapped_answer(
    definition: JsonObject, outputs: JsonObject, reply: Any, rows: list[Any], notices: list[str]
) -> JsonObject:
    """Returns the outputs that the binding maps, and adds to `notices` what may mislead."""
    row_pointers, reply_pointers = pointers(definition, "row"), pointers(definition, "reply")
    scheme = (
        StatusScheme.GRADES
        if definition.get("statuses") == StatusScheme.GRADES
        else StatusScheme.USUAL
    )
    fixed = {name: as_output(name, text) for name, text in outputs.items() if isinstance(text, str)}
    answer = (
        dict.fromkeys(outputs.keys() - row_pointers)
        | map_outputs([reply], reply_pointers, scheme)[0]
        | fixed
    )
    if (
        "OBS_VALUE" in reply_pointers
        and value_at_pointer(reply, reply_pointers["OBS_VALUE"]) is None
    ):
        require_no_complaint(reply)
    records: list[JsonObject] = []
    if "rows" in definition and not row_pointers:
        answer[list_name(definition)] = [
            row if isinstance(row, dict) else {WHOLE_REPLY: row} for row in rows
        ]
    elif "rows" in definition:
        if absent := [
            name for name in never_sent(rows, row_pointers) if name in _CHANGE_THE_MEANING
        ]:
            notices.append(
                f"The service did not send {listed(absent)}, so the figures cannot be read with "
                "certainty."
            )
        records = answer[list_name(definition)] = map_outputs(rows, row_pointers, scheme)
        keys = {
            compact({name: value for name, value in row.items() if not name.startswith("OBS_")})
            for row in records
        }
        if "OBS_VALUE" in row_pointers and len(keys) < len(set(map(compact, records))):
            notices.append(
                "Some rows differ in something that is not shown here, so none of them can be "
                "taken for the total."
            )
    marks = {
        withholding_mark(record, scheme) for record in (answer, *records) if "OBS_VALUE" in record
    }
    if shown := [quoted(mark) for mark in sorted(marks - {""})]:
        notices.append(
            f"Figures marked {listed(shown, 'or')} are given as null, because that mark may make "
            "them confidential."
        )
    return answer


def _cut_to_limit(answer: JsonObject, notices: list[str]) -> JsonObject:
    """Shortens the largest list until the answer fits."""
    size = len(compact(answer))
    if size <= MOST_ANSWER_CHARACTERS:
        return answer
    lists: list[tuple[JsonPath, list[Any]]] = [
        (path, value) for path, value in walk(answer) if isinstance(value, list) and len(path) < 4
    ]
    path, items = max(lists, key=lambda pair: len(pair[1]), default=((), []))
    # A list of bare values is a cube's cells, which mean nothing without the others.
    if not all(isinstance(item, dict | list) for item in items):
        raise ReplyTooLarge
    kept = len(items)
    while kept and size > MOST_ANSWER_CHARACTERS:
        kept -= 1
        size -= len(compact(items[kept])) + 1
    if not kept:
        raise ReplyTooLarge
    notices.append(f"Cut after {kept:,} of {len(items):,} rows. Ask for less at a time.")
    return dict(with_value(answer, path, items[:kept]))
