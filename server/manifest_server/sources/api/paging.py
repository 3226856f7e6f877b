"""Following an API's pages, and knowing whether the last one was reached."""

from typing import Any, NamedTuple
from urllib.parse import urljoin

from manifest_server.sources.api.replies import (
    Misshapen,
    document_of,
    pointers,
    require_figures,
    rows_in,
)
from manifest_server.sources.api.requests import Request
from manifest_server.sources.hosts import origin_of
from manifest_server.sources.web import Outage, Reply, Web
from manifest_server.values import ABSENT, JsonObject, as_object, as_text, at_pointer
from manifest_server.words import counted

USUAL_PAGES = 5
MOST_PAGES = 50
MOST_ROWS = 1_000


class Pages(NamedTuple):
    first: Any
    rows: list[Any]
    notice: str


async def fetch_pages(web: Web, base: str, request: Request, described: JsonObject) -> Pages:
    return await _Walk(web, base, request, described).run()


class _Walk:
    def __init__(self, web: Web, base: str, request: Request, described: JsonObject) -> None:
        self._web = web
        self._base = base
        self._request = request
        self._described = described
        self._paging = as_object(described.get("paging"))
        self._style = self._paging.get("style")
        self._parameter = as_text(self._paging.get("parameter"))
        self._rows: list[Any] = []
        self._count = 0

    async def run(self) -> Pages:
        most = min(_whole(self._paging.get("most_pages")) or USUAL_PAGES, MOST_PAGES)
        target: tuple[str, Any] | None = self._request.address(self._base), self._request.body
        first, earlier = ABSENT, None
        while target and self._count < most and len(self._rows) < MOST_ROWS:
            reply = await self._web.fetch(target[0], "application/json", target[1])
            document = document_of(reply, as_object(self._described.get("errors")))
            first = document if first is ABSENT else first
            if "rows" not in self._described:
                return Pages(first, [], "The service has more pages." * bool(reply.link_to_next))
            page = rows_in(document, as_text(self._described["rows"]))
            require_figures(page, pointers(self._described, "row"))
            if page == earlier:  # the service pays no heed to the page asked for
                break
            self._rows += page
            self._count += 1
            target, earlier = self._next(reply, document, target[0]) if page else None, page
        return Pages(first, self._rows, self._notice(first, has_more=target is not None))

    def _number_at(self, document: Any, name: str) -> int | None:
        place = as_text(self._paging.get(name))
        return _whole(at_pointer(document, place)) if place else None

    def _next(self, reply: Reply, document: Any, address: str) -> tuple[str, Any] | None:
        place = as_text(self._paging.get("next"))
        token = at_pointer(document, place) if place else reply.link_to_next
        token = None if token in (ABSENT, "") else token
        if self._style == "link":
            return None if token is None else (self._link(address, token), self._request.body)
        if self._style in ("page", "offset"):
            token = self._next_number(document)
        elif self._style != "cursor":
            return None
        if token is None:
            return None
        in_body = self._paging.get("in") == "body"
        following = self._request.with_parameter(self._parameter, token, in_body)
        return following.address(self._base), following.body

    def _next_number(self, document: Any) -> int | None:
        given = _whole(self._request.value_of(self._parameter))
        total, pages = self._number_at(document, "total"), self._number_at(document, "pages")
        if self._style == "offset":
            offset = (given or 0) + len(self._rows)
            return None if total is not None and offset >= total else offset
        first = _whole(self._paging.get("first_page"))
        page = (given if given is not None else 1 if first is None else first) + self._count
        is_past_the_last = pages is not None and page > pages - (first == 0)
        return (
            None if is_past_the_last or (total is not None and len(self._rows) >= total) else page
        )

    def _link(self, address: str, link: object) -> str:
        if not isinstance(link, str):
            raise Misshapen
        following = urljoin(address, link)
        if origin_of(following) != origin_of(self._base):
            raise Outage("points to another host for its next page")
        return following

    def _notice(self, first: Any, has_more: bool) -> str:
        total, count = self._number_at(first, "total"), len(self._rows)
        if not count:
            return "No data for these inputs."
        if total is not None and total > count:
            extent = f"{count:,} of {total:,} rows"
        elif has_more:
            extent = f"{counted(count, 'row')}, and there may be more"
        else:
            return ""
        return (
            f"Stopped after {counted(self._count, 'page')}, with {extent}. Ask for less at a time."
        )


def _whole(value: object) -> int | None:
    """Counts often come as text."""
    text = str(value).strip()
    return int(text) if text.isascii() and text.isdigit() and len(text) < 18 else None
