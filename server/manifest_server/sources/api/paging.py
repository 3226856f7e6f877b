"""Following an API's pages, and knowing whether the last one was reached."""

from typing import Any, NamedTuple
from urllib.parse import urljoin

from manifest_server.common.errors import InputError
from manifest_server.common.values import ABSENT, JsonObject, as_object, as_text, value_at_pointer
from manifest_server.common.words import counted, listed
from manifest_server.outbound.hosts import origin_of
from manifest_server.outbound.web import Reply, ServiceOutage
from manifest_server.sources.api.replies import (
    Misshapen,
    document_of,
    pointers,
    require_figures,
    require_no_complaint,
    rows_in,
)
from manifest_server.sources.api.requests import Request

STYLES = ("page", "offset", "cursor", "link")
USUAL_PAGES = 5
MOST_PAGES = 50
MOST_ROWS = 1_000

_SIGNS_OF_MORE = (
    "/next",
    "/next_url",
    "/links/next",
    "/has_more",
    "/truncated",
    "/@odata.nextLink",
)
_OWN_NUMBER = ("/number", "/page", "/page/number")

Target = tuple[str, Any]
"""An address and a body."""


class Pages(NamedTuple):
    first: Any
    rows: list[Any]
    notice: str


class Pager:
    """Takes each reply in turn, and says what to ask for next. It can go to a worker and back."""

    def __init__(self, base: str, request: Request, described: JsonObject) -> None:
        self.target: Target = request.address(base), request.body
        self._base = base
        self._request = request
        self._described = described
        self._paging = as_object(described.get("paging"))
        self._style = self._paging.get("style")
        self._parameter = as_text(self._paging.get("parameter"))
        needs_a_parameter = self._style in ("page", "offset", "cursor")
        if self._style not in (None, *STYLES) or (needs_a_parameter and not self._parameter):
            raise InputError(f"Paging needs a style of {listed(STYLES, 'or')}, and its parameter.")
        self._first: Any = None
        self._last_page: list[Any] = []
        self._rows: list[Any] = []
        self._count = 0
        self._has_a_gap = False

    def take(self, reply: Reply) -> Pages | None:
        """Returns all the pages after the last one. Before it, `target` names the next."""
        if reply.status == 404 and self._count and self._is_feeling_its_way:
            return self._pages(has_more=False)
        document = document_of(reply, as_object(self._described.get("errors")))
        self._first = self._first if self._count else document
        if "rows" not in self._described:
            has_more = _signals_more(reply, document)
            return Pages(document, [], "This is only the first page." * has_more)
        page = rows_in(document, as_text(self._described["rows"]))
        if not page:
            require_no_complaint(document)
        require_figures(page, pointers(self._described, "row"))
        if page and page == self._last_page:  # the service pays no heed to the page asked for
            return self._pages(has_more=True)
        self._rows += page
        self._last_page = page
        self._count += 1
        if self._style is None:
            return self._pages(_signals_more(reply, document))
        following = self._next(reply, document, self.target[0], bool(page))
        most = min(_whole(self._paging.get("most_pages")) or USUAL_PAGES, MOST_PAGES)
        if following is None or self._count >= most or len(self._rows) >= MOST_ROWS:
            return self._pages(has_more=following is not None)
        self.target = following
        return None

    @property
    def _is_feeling_its_way(self) -> bool:
        """With no count to go by, the end shows only when a page is empty or not there."""
        counts = map(self._announced, ("total", "pages"))
        return self._style in ("page", "offset") and all(count is None for count in counts)

    def _announced(self, name: str) -> int | None:
        place = as_text(self._paging.get(name))
        return _whole(value_at_pointer(self._first, place)) if place else None

    def _next(self, reply: Reply, document: Any, address: str, has_rows: bool) -> Target | None:
        place = as_text(self._paging.get("next"))
        token = value_at_pointer(document, place) if place else reply.link_to_next
        if self._style in ("page", "offset"):
            self._has_a_gap = not has_rows and bool(self._announced("pages")) and self._count > 1
            token = self._next_number() if has_rows else None
        elif token is ABSENT or token is False or token == "":
            token = None
        if token is None:
            return None
        if self._style == "link" or (self._style == "cursor" and not place):
            return self._link(address, token), self._request.body
        in_body = self._paging.get("in") == "body"
        following = self._request.with_parameter(self._parameter, token, in_body)
        return following.address(self._base), following.body

    def _next_number(self) -> int | None:
        given = _whole(self._request.value_of(self._parameter))
        total, pages = self._announced("total"), self._announced("pages")
        if total is not None and len(self._rows) >= total:
            return None
        if self._style == "offset":
            return (given or 0) + len(self._rows)
        first = _whole(self._paging.get("first_page"))
        if first is None:
            first = (
                0
                if any(_whole(value_at_pointer(self._first, at)) == 0 for at in _OWN_NUMBER)
                else 1
            )
        page = (first if given is None else given) + self._count
        return None if pages is not None and page >= pages + first else page

    def _link(self, address: str, link: object) -> str:
        if not isinstance(link, str):
            raise Misshapen
        following = urljoin(address, link)
        if origin_of(following) != origin_of(self._base):
            raise ServiceOutage("points to another host for its next page")
        return following

    def _pages(self, has_more: bool) -> Pages:
        total, count = self._announced("total"), len(self._rows)
        is_from_the_start = self._request.value_of(self._parameter) is None
        if not count and (has_more or (total and is_from_the_start)):
            raise ServiceOutage("announced rows and sent none")
        if total is not None and total > count:
            extent = f"{count:,} of {total:,} rows"
        elif has_more or self._has_a_gap:
            extent = f"{counted(count, 'row')}, and there may be more"
        else:
            return Pages(self._first, self._rows, "" if count else "No data for these inputs.")
        stopped = f"Stopped after {counted(self._count, 'page')}, with {extent}."
        return Pages(self._first, self._rows, f"{stopped} Ask for less at a time.")


def _signals_more(reply: Reply, document: Any) -> bool:
    signs = (value_at_pointer(document, place) for place in _SIGNS_OF_MORE)
    return (
        bool(reply.link_to_next)
        or reply.status == 206
        or any(one is not ABSENT and one for one in signs)
    )


def _whole(value: object) -> int | None:
    """Counts often come as text."""
    text = str(value).strip()
    return int(text) if text.isascii() and text.isdigit() and len(text) < 18 else None
