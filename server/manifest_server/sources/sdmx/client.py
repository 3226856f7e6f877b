"""Asks a service for data, in whichever format it takes, and tells "none" from "failed"."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple, TypeVar

from manifest_server.common import slow_work
from manifest_server.common.errors import CallError
from manifest_server.common.messages import tr
from manifest_server.outbound.web import (
    DATA_SERVICE,
    MOST_BYTES_READ_IN_PLACE,
    Reply,
    ReplyTooLarge,
    ServiceOutage,
    WebClient,
)
from manifest_server.sources.sdmx.failures import QueryRejected, RequestRefused, UnreadableReply
from manifest_server.sources.sdmx.flows import Flow
from manifest_server.sources.sdmx.replies import SdmxRow, is_xml, rows_of

_Result = TypeVar("_Result")
Reader = Callable[[Iterator[SdmxRow]], _Result]
"""Reads every row. It may run in a worker process, so it and its result must pickle."""

KEPT_SECONDS = 60
_MOST_KEPT_BYTES = 10_000_000
_MOST_KEPT_REPLIES = 1_000
# Besides 406, services answer a format that they lack with these.
_MAY_BE_THE_FORMAT = (400, 406, 415, 500, 501)


class _KeptReply(NamedTuple):
    since: float
    reply: Reply


class SdmxClient:
    """Remembers the format that each service takes, and the replies of the last minute."""

    def __init__(self, web: WebClient, uses_workers: bool = True) -> None:
        self._web = web
        self._uses_workers = uses_workers
        self._formats: dict[str, str] = {}
        self._kept: dict[str, _KeptReply] = {}
        self.with_reporting_years: set[str] = set()
        """The dataflows that are known to count periods from another day than 1 January."""

    async def rows(self, flow: Flow, address: str) -> list[SdmxRow]:
        return await self.read(flow, address, list)

    async def read(self, flow: Flow, address: str, reader: Reader[_Result]) -> _Result:
        """Returns what the reader makes of the rows at an address, whose reply is kept a minute."""
        now = time.monotonic()
        self._kept = {
            key: kept for key, kept in self._kept.items() if now - kept.since < KEPT_SECONDS
        }
        if kept := self._kept.get(address):
            return await self._read(flow, kept.reply, reader)
        known = [self._formats[flow.address]] if flow.address in self._formats else []
        failure: CallError = UnreadableReply()
        for accept in dict.fromkeys([*known, *flow.data_formats]):
            reply = await self._web.fetch(address, accept)
            try:
                result = await self._read(flow, reply, reader)
            except QueryRejected:
                self._keep(address, reply)
                raise
            except (UnreadableReply, RequestRefused, _ServerFailure) as error:
                if reply.status not in (200, *_MAY_BE_THE_FORMAT):
                    raise
                failure = failure if reply.status == 406 else error
                continue
            if reply.status == 200 and reply.body:
                self._formats[flow.address] = accept
            self._keep(address, reply)
            return result
        raise failure

    async def _read(self, flow: Flow, reply: Reply, reader: Reader[_Result]) -> _Result:
        if self._uses_workers and len(reply.body) > MOST_BYTES_READ_IN_PLACE:
            return await slow_work.run(_result_of, reply, flow.time.upper(), reader)
        return _result_of(reply, flow.time.upper(), reader)

    def _keep(self, address: str, reply: Reply) -> None:
        """Keeps a reply if there is room, even an empty one, which counts against a quota too."""
        size = len(reply.body) + sum(len(kept.reply.body) for kept in self._kept.values())
        if size < _MOST_KEPT_BYTES and len(self._kept) < _MOST_KEPT_REPLIES:
            self._kept[address] = _KeptReply(time.monotonic(), reply)


class _ServerFailure(ServiceOutage):
    """Says that the service answered with a server error."""


def _result_of(reply: Reply, time: str, reader: Reader[_Result]) -> _Result:
    """Reads a reply's rows, or raises the failure that its status stands for."""
    if reply.status == 200:
        return reader(rows_of(reply.body, time))
    is_a_web_page = b"<html" in reply.body[:1000].lower()
    if reply.status == 204 or (reply.status == 404 and not is_a_web_page):
        return reader(iter(()))
    if reply.status in (206, 413):
        raise ReplyTooLarge
    if reply.status == 400 and is_xml(reply.body):
        with suppress(UnreadableReply):
            # This raises the fault that the message names, unless that is "no results".
            if not list(rows_of(reply.body, time)):
                return reader(iter(()))
    if reply.status >= 500 and reply.status != 501:  # SDMX's "not implemented"
        raise _ServerFailure(
            tr("{service} failed (HTTP {status}).", service=DATA_SERVICE, status=reply.status)
        )
    raise RequestRefused(
        tr(
            "{service} refused the request (HTTP {status}).",
            service=DATA_SERVICE,
            status=reply.status,
        )
    )
