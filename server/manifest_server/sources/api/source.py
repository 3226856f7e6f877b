"""A JSON API as a source."""

from typing import Any

import anyio

from manifest_server.common import slow_work
from manifest_server.common.errors import InputError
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
    mapped,
    never_sent,
    pointers,
    require_no_complaint,
    withholding_mark,
)
from manifest_server.sources.api.requests import request_for
from manifest_server.sources.base import (
    MOST_ANSWER_CHARACTERS,
    NOTHING_OFFERED,
    Call,
    SourceCapabilities,
)
from manifest_server.statistics import StatusScheme

_SECONDS_FOR_ALL_PAGES = 50
_CHANGE_THE_MEANING = ("SERIES", "REF_AREA", "UNIT_MEASURE", "UNIT_MULT", "CONF_STATUS")


class ApiSource:
    def __init__(self, settings: JsonObject, web: WebClient) -> None:
        self._base = address_in(settings)
        self._operations = as_object(settings.get("operations"))
        self._web = web

    def offer(self) -> SourceCapabilities:
        return NOTHING_OFFERED

    async def answer(self, call: Call) -> JsonObject:
        described = as_object(self._operations[call.operation])
        request = request_for(described, call)
        progress: Pager | JsonObject = Pager(self._base, request, described)
        with anyio.move_on_after(_SECONDS_FOR_ALL_PAGES):
            while isinstance(progress, Pager):
                address, body = progress.target
                reply = await self._web.fetch(address, "application/json", body, request.headers)
                if len(reply.body) > MOST_BYTES_READ_IN_PLACE:
                    progress = await slow_work.run(_after_page, progress, reply, described)
                else:
                    progress = _after_page(progress, reply, described)
            return progress
        raise ServiceOutage(f"did not send its pages within {_SECONDS_FOR_ALL_PAGES} seconds")

    async def read(self, operation: str) -> JsonObject:
        raise InputError("An API serves no resources.")

    def close(self) -> None:
        """Each request has its own connection."""


def _after_page(pager: Pager, reply: Reply, described: JsonObject) -> Pager | JsonObject:
    """Returns the answer after the last page, and until then the pager."""
    if (pages := pager.take(reply)) is None:
        return pager
    outputs = as_object(described.get("outputs"))
    notices = [pages.notice]
    if outputs or "rows" in described:
        answer = _mapped_answer(described, outputs, pages.first, pages.rows, notices)
    else:
        answer = pages.first if isinstance(pages.first, dict) else {WHOLE_REPLY: pages.first}
        own = answer.get("notice") or ""
        notices.insert(0, own if isinstance(own, str) else compact(own))
    answer = _within_limit(answer, notices)
    return answer | {"notice": notice} if (notice := " ".join(filter(None, notices))) else answer


def _mapped_answer(
    described: JsonObject, outputs: JsonObject, reply: Any, rows: list[Any], notices: list[str]
) -> JsonObject:
    of_rows, of_reply = pointers(described, "row"), pointers(described, "reply")
    scheme = (
        StatusScheme.GRADES
        if described.get("statuses") == StatusScheme.GRADES
        else StatusScheme.USUAL
    )
    fixed = {name: as_output(name, text) for name, text in outputs.items() if isinstance(text, str)}
    answer = dict.fromkeys(outputs.keys() - of_rows) | mapped([reply], of_reply, scheme)[0] | fixed
    if "OBS_VALUE" in of_reply and value_at_pointer(reply, of_reply["OBS_VALUE"]) is None:
        require_no_complaint(reply)
    records: list[JsonObject] = []
    if "rows" in described and not of_rows:
        answer[list_name(described)] = [
            one if isinstance(one, dict) else {WHOLE_REPLY: one} for one in rows
        ]
    elif "rows" in described:
        if absent := [name for name in never_sent(rows, of_rows) if name in _CHANGE_THE_MEANING]:
            notices.append(
                f"The service did not send {listed(absent)}, so the figures cannot be read with "
                "certainty."
            )
        records = answer[list_name(described)] = mapped(rows, of_rows, scheme)
        keys = {
            compact({n: v for n, v in one.items() if not n.startswith("OBS_")}) for one in records
        }
        if "OBS_VALUE" in of_rows and len(keys) < len(set(map(compact, records))):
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


def _within_limit(answer: JsonObject, notices: list[str]) -> JsonObject:
    """Shortens the largest list until the answer fits."""
    size = len(compact(answer))
    if size <= MOST_ANSWER_CHARACTERS:
        return answer
    lists: list[tuple[JsonPath, list[Any]]] = [
        (path, value) for path, value in walk(answer) if isinstance(value, list) and len(path) < 4
    ]
    path, items = max(lists, key=lambda one: len(one[1]), default=((), []))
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
