"""Follows an API's pages, and knows whether the last one was reached."""

from enum import StrEnum
from typing import Any, NamedTuple
from urllib.parse import urljoin

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.values import ABSENT, JsonObject, as_object, as_text, value_at_pointer
from manifest_server.common.words import listed
from manifest_server.outbound.hosts import origin_of
from manifest_server.outbound.web import Reply, ServiceOutage
from manifest_server.sources.api.replies import (
    UnexpectedReply,
    document_of,
    pointers,
    require_figures,
    require_no_complaint,
    rows_in,
)
from manifest_server.sources.api.requests import Placement, Request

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
_PAGE_NUMBER_POINTERS = ("/number", "/page", "/page/number")

Target = tuple[str, Any]
"""Holds the address and the body of a request."""


class PagingStyle(StrEnum):
    """Says how an API is asked for its next page."""

    PAGE = "page"
    OFFSET = "offset"
    CURSOR = "cursor"
    LINK = "link"


_NUMBERED = (PagingStyle.PAGE, PagingStyle.OFFSET)
STYLES_WITH_A_PARAMETER = (*_NUMBERED, PagingStyle.CURSOR)


class Pages(NamedTuple):
    """Holds the first reply, the rows of all pages, and a notice if there may be more."""

    first: Any
    rows: list[Any]
    notice: str


class Pager:
    """Takes each reply in turn, and says what to ask for next. It can go to a worker and back."""

    def __init__(self, base: str, request: Request, definition: JsonObject) -> None:
        self.target: Target = request.address(base), request.body
        self._base = base
        self._request = request
        self._definition = definition
        self._paging = as_object(definition.get("paging"))
        self._style = self._paging.get("style")
        self._parameter = as_text(self._paging.get("parameter"))
        needs_a_parameter = self._style in STYLES_WITH_A_PARAMETER
        if self._style not in (None, *PagingStyle) or (needs_a_parameter and not self._parameter):
            styles = listed((style.value for style in PagingStyle), "or")
            raise InputError(
                tr("Paging needs a style of {styles}, and its parameter.", styles=styles)
            )
        self._first_reply: Any = None
        self._last_page: list[Any] = []
        self._rows: list[Any] = []
        self._page_count = 0
        self._has_a_gap = False

    def take(self, reply: Reply) -> Pages | None:
        """Returns all the pages after the last one. Before it, `target` names the next."""
        if reply.status == 404 and self._page_count and self._has_no_known_end:
            return self._finish(has_more=False)
        document = document_of(reply, as_object(self._definition.get("errors")))
        if not self._page_count:
            self._first_reply = document
        if "rows" not in self._definition:
            has_more = _signals_more(reply, document)
            return Pages(document, [], "This is only the first page." if has_more else "")
        page = rows_in(document, as_text(self._definition["rows"]))
        if not page:
            require_no_complaint(document)
        require_figures(page, pointers(self._definition, "row"))
        if page and page == self._last_page:  # the service pays no heed to the page asked for
            return self._finish(has_more=True)
        self._rows += page
        self._last_page = page
        self._page_count += 1
        if self._style is None:
            return self._finish(_signals_more(reply, document))
        following = self._next_target(reply, document, self.target[0], bool(page))
        most = min(_whole_number(self._paging.get("most_pages")) or USUAL_PAGES, MOST_PAGES)
        if following is None or self._page_count >= most or len(self._rows) >= MOST_ROWS:
            return self._finish(has_more=following is not None)
        self.target = following
        return None

    @property
    def _has_no_known_end(self) -> bool:
        """Tells whether the end shows only when a page is empty or is not there."""
        counts = map(self._announced, ("total", "pages"))
        return self._style in _NUMBERED and all(count is None for count in counts)

    def _announced(self, name: str) -> int | None:
        """Returns the total of rows or of pages that the first reply gave, if any."""
        pointer = as_text(self._paging.get(name))
        return _whole_number(value_at_pointer(self._first_reply, pointer)) if pointer else None

    def _next_target(
        self, reply: Reply, document: Any, address: str, has_rows: bool
    ) -> Target | None:
        """Returns the request for the next page, or None after the last."""
        pointer = as_text(self._paging.get("next"))
        token = value_at_pointer(document, pointer) if pointer else reply.link_to_next
        if self._style in _NUMBERED:
            self._has_a_gap = (
                not has_rows and bool(self._announced("pages")) and self._page_count > 1
            )
            token = self._next_number() if has_rows else None
        elif token is ABSENT or token is False or token == "":
            token = None
        if token is None:
            return None
        if self._style == PagingStyle.LINK or (self._style == PagingStyle.CURSOR and not pointer):
            return self._link(address, token), self._request.body
        in_body = self._paging.get("in") == Placement.BODY
        following = self._request.with_parameter(self._parameter, token, in_body)
        return following.address(self._base), following.body

    def _next_number(self) -> int | None:
        """Returns the next page number or offset, or None if the announced end is reached."""
        given = _whole_number(self._request.value_of(self._parameter))
        total, pages = self._announced("total"), self._announced("pages")
        if total is not None and len(self._rows) >= total:
            return None
        if self._style == PagingStyle.OFFSET:
            return (given or 0) + len(self._rows)
        first = _whole_number(self._paging.get("first_page"))
        if first is None:
            numbers = (
                _whole_number(value_at_pointer(self._first_reply, pointer))
                for pointer in _PAGE_NUMBER_POINTERS
            )
            first = 0 if 0 in numbers else 1
        page = (first if given is None else given) + self._page_count
        return None if pages is not None and page >= pages + first else page

    def _link(self, address: str, link: object) -> str:
        if not isinstance(link, str):
            raise UnexpectedReply
        following = urljoin(address, link)
        if origin_of(following) != origin_of(self._base):
            raise ServiceOutage("The data service points to another host for its next page.")
        return following

    def _finish(self, has_more: bool) -> Pages:
        """Returns the pages so far, with a notice if they are not all."""
        total, count = self._announced("total"), len(self._rows)
        is_from_the_start = self._request.value_of(self._parameter) is None
        if not count and (has_more or (total and is_from_the_start)):
            raise ServiceOutage("The data service announced rows and sent none.")
        if total is not None and total > count:
            extent = f"{count:,} of {total:,} rows"
        elif has_more or self._has_a_gap:
            extent = f"{count:,} {'row' if count == 1 else 'rows'}, and there may be more"
        else:
            return Pages(
                self._first_reply, self._rows, "" if count else "No data for these inputs."
            )
        pages = "1 page" if self._page_count == 1 else f"{self._page_count} pages"
        stopped = f"Stopped after {pages}, with {extent}."
        return Pages(self._first_reply, self._rows, f"{stopped} Ask for less at a time.")


def _signals_more(reply: Reply, document: Any) -> bool:
    signs = (value_at_pointer(document, pointer) for pointer in _SIGNS_OF_MORE)
    return (
        bool(reply.link_to_next)
        or reply.status == 206
        or any(sign is not ABSENT and sign for sign in signs)
    )


def _whole_number(value: object) -> int | None:
    """Reads a count, which often comes as text."""
    text = str(value).strip()
    return int(text) if text.isascii() and text.isdigit() and len(text) < 18 else None
