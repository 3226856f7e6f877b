"""Asking a service for data, in whichever format it takes, and telling "none" from "failed"."""

import time
from typing import NamedTuple

from manifest_server.errors import CallError
from manifest_server.sources.sdmx.flows import Flow
from manifest_server.sources.sdmx.replies import Row, Unreadable, rows_of
from manifest_server.sources.web import Outage, Reply, TooLarge, Web

KEPT_SECONDS = 60
_MOST_KEPT_ROWS = 50_000
# Besides 406, services answer a format that they lack with these.
_MAY_BE_THE_FORMAT = (400, 406, 415, 500, 501)


class Refused(Outage):
    """The service would not take the request as it was put."""


class _Kept(NamedTuple):
    at: float
    rows: list[Row]


class SdmxClient:
    def __init__(self, web: Web) -> None:
        self._web = web
        self._formats: dict[str, str] = {}
        self._kept: dict[str, _Kept] = {}

    async def rows(self, flow: Flow, address: str) -> list[Row]:
        now = time.monotonic()
        self._kept = {key: one for key, one in self._kept.items() if now - one.at < KEPT_SECONDS}
        if kept := self._kept.get(address):
            return kept.rows
        rows = await self._fetched(flow, address)
        if rows and len(rows) + sum(len(one.rows) for one in self._kept.values()) < _MOST_KEPT_ROWS:
            self._kept[address] = _Kept(now, rows)
        return rows

    async def _fetched(self, flow: Flow, address: str) -> list[Row]:
        known = [self._formats[flow.address]] if flow.address in self._formats else []
        failure: CallError = Unreadable()
        for accept in dict.fromkeys([*known, *flow.data_formats]):
            reply = await self._web.fetch(address, accept)
            try:
                rows = _rows(flow, reply)
            except Outage as error:
                if reply.status not in (200, *_MAY_BE_THE_FORMAT):
                    raise
                failure = failure if reply.status == 406 else error
                continue
            if rows:
                self._formats[flow.address] = accept
            return rows
        raise failure


def _rows(flow: Flow, reply: Reply) -> list[Row]:
    if reply.status == 200:
        return rows_of(reply.body, flow.time.upper())
    is_a_web_page = b"<html" in reply.body[:1000].lower()
    if reply.status == 204 or (reply.status == 404 and not is_a_web_page):
        return []
    if reply.status in (206, 413):
        raise TooLarge
    if reply.status >= 500 and reply.status != 501:  # SDMX's "not implemented"
        raise Outage(f"failed (HTTP {reply.status})")
    raise Refused(f"refused the request (HTTP {reply.status})")
