"""All that a project publishes, as one list: its tables, services and documents."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from manifest_server.common.words import counted, fold
from manifest_server.sources.documents.files import SEARCHED
from manifest_studio.catalog.contents import DATAFLOW, Contents, PublishedTable, document_paths
from manifest_studio.design.draft import Draft


class PublishedKind(StrEnum):
    TABLE = "Table"
    DATAFLOW = "SDMX dataflow"
    API = "JSON API"
    SERVER = "MCP server"
    DOCUMENT = "Document"


_SERVICES = {"api": PublishedKind.API, "mcp": PublishedKind.SERVER}


@dataclass(frozen=True)
class PublishedItem:
    kind: PublishedKind
    id: str
    title: str
    detail: str = ""
    table: PublishedTable | None = None

    @property
    def order(self) -> tuple[int, str]:
        """Tables come first and documents last, and Table 2 stands before Table 10."""
        title = re.sub(r"\d+", lambda digits: digits[0].zfill(12), fold(self.title))
        return (0 if self.table else 2 if self.kind is PublishedKind.DOCUMENT else 1), title

    def matches(self, words: list[str], contents: Contents) -> bool:
        """Tells whether each of these folded words is in its title, or in one of its series."""
        own = fold(f"{self.title} {self.id} {self.kind}")
        if not (others := [word for word in words if word not in own]):
            return True
        return self.table is not None and bool(matching_series(others, contents, self.table))


def published_items_of(draft: Draft, contents: Contents) -> list[PublishedItem]:
    published = [
        PublishedItem(
            PublishedKind.DATAFLOW if table.id.startswith(DATAFLOW) else PublishedKind.TABLE,
            table.id,
            table.title,
            counted(len(table.series), "series", "series"),
            table,
        )
        for table in contents.tables
    ]
    services = [
        PublishedItem(_SERVICES[settings["kind"]], name, name, str(settings.get("address", "")))
        for name, settings in draft.binding.sources.items()
        if settings["kind"] in _SERVICES
    ]
    paths = (path for path in document_paths(draft) if path.lower().endswith(SEARCHED))
    return [
        *published,
        *services,
        *(PublishedItem(PublishedKind.DOCUMENT, path, path) for path in paths),
    ]


def matching_series(words: list[str], contents: Contents, table: PublishedTable) -> list[str]:
    """Gives the table's series that have each of these folded words in their name or identifier."""
    if not words:
        return table.series
    texts = _searched_texts(contents)
    return [idno for idno in table.series if all(word in texts[idno] for word in words)]


@lru_cache(maxsize=2)
def _searched_texts(contents: Contents) -> dict[str, str]:
    return {idno: fold(f"{idno} {own.get('name', '')}") for idno, own in contents.series.items()}
